package schema

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// builder makes schemas that refer to Kubernetes' types by their usual names.
type builder struct {
	// definitions gains each such type that it lacks.
	definitions spec.Definitions
	// finish adds what one kind of reader needs.
	finish func(Shape, *spec.Schema)
}

var modelName = strings.NewReplacer("k8s.io/", "io.k8s.", "/", ".")

func (b builder) schema(s Shape) (out spec.Schema) {
	switch types, scalar := s.Scalar(); {
	case scalar:
		out.Type = types
	case s.Type.Kind() == reflect.Slice:
		out = *spec.ArrayProperty(new(b.schema(s.Element())))
	case s.Type.Kind() == reflect.Map:
		out = *spec.MapProperty(new(b.schema(s.Element())))
	case s.Borrowed():
		out = *spec.RefSchema("#/definitions/" + b.define(s))
	default:
		out = b.object(s)
	}
	b.finish(s, &out)
	return out
}

func (b builder) define(borrowed Shape) (name string) {
	name = modelName.Replace(borrowed.Type.PkgPath()) + "." + borrowed.Type.Name()
	if _, defined := b.definitions[name]; !defined {
		b.definitions[name] = spec.Schema{} // for a type that holds itself
		bare := Shape{Type: borrowed.Type}
		definition := b.object(bare)
		b.finish(bare, &definition)
		b.definitions[name] = definition
	}
	return name
}

func (b builder) object(s Shape) (out spec.Schema) {
	out.Type, out.Properties = []string{"object"}, map[string]spec.Schema{}
	for _, field := range s.Fields() {
		switch {
		case field.Name != "":
			out.Properties[field.Name] = b.schema(field.Shape)
		case field.Borrowed():
			maps.Copy(out.Properties, b.definitions[b.define(field.Shape)].Properties)
		default:
			maps.Copy(out.Properties, b.object(field.Shape).Properties)
		}
	}
	return out
}

// holdsContainers reports whether a value of this shape can have a container in it.
func holdsContainers(s Shape) bool {
	if _, scalar := s.Scalar(); scalar {
		return false
	} else if s.Type.Kind() != reflect.Struct {
		return holdsContainers(s.Element())
	}
	return s.Type == reflect.TypeFor[corev1.Container]() || s.Type == reflect.TypeFor[corev1.EphemeralContainer]() ||
		slices.ContainsFunc(s.Fields(), func(field Field) bool { return holdsContainers(field.Shape) })
}
