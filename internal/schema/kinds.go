// Package schema describes Fairlead's kinds in full. The CRDs leave pod templates
// open, to keep writes cheap, so this joins each with the Go type that fills the gaps.
package schema

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"fairlead.dev/fairlead/api"
	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/crds"
)

// Kind is one served version of a kind.
type Kind struct {
	runtimeschema.GroupVersionKind
	Shape
	Names              apiextensionsv1.CustomResourceDefinitionNames
	Namespaced, Stored bool
}

// Kinds lists them by group, and then by name.
func Kinds() (kinds []Kind) {
	types := api.NewScheme().AllKnownTypes()
	for _, crd := range crds.For() {
		if crd.Spec.Group == cluster.StoredGroupName {
			crd.Spec.Group = cluster.GroupName
		}
		for _, version := range crd.Spec.Versions {
			name := runtimeschema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}
			if version.Served && types[name] != nil {
				shape := Shape{types[name], *version.Schema.OpenAPIV3Schema}
				kinds = append(kinds, Kind{name, shape, crd.Spec.Names, crd.Spec.Scope == apiextensionsv1.NamespaceScoped, version.Storage})
			}
		}
	}
	return kinds
}

// Shape is a value's type, which is never a pointer, and what the CRD says of it, which may be nothing.
type Shape struct {
	Type  reflect.Type
	Rules apiextensionsv1.JSONSchemaProps
}

func shapeOf(t reflect.Type, rules *apiextensionsv1.JSONSchemaProps) Shape {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return Shape{t, *cmp.Or(rules, &apiextensionsv1.JSONSchemaProps{})}
}

// Borrowed reports whether the type is Kubernetes' own.
func (s Shape) Borrowed() bool { return strings.HasPrefix(s.Type.PkgPath(), "k8s.io/") }

// Scalar returns the JSON types of a value that has no parts. A value that may be anything has none.
func (s Shape) Scalar() (types []string, ok bool) {
	if reflect.PointerTo(s.Type).Implements(reflect.TypeFor[json.Unmarshaler]()) && s.Borrowed() {
		return map[string][]string{
			"Quantity": {"string", "number"}, "IntOrString": {"string", "integer"},
			"Time": {"string", "null"}, "MicroTime": {"string", "null"}, "Duration": {"string"},
		}[s.Type.Name()], true
	}
	switch value := reflect.Zero(s.Type); {
	case s.Type.Kind() == reflect.String || s.Type == reflect.TypeFor[[]byte]():
		return []string{"string"}, true
	case s.Type.Kind() == reflect.Bool:
		return []string{"boolean"}, true
	case value.CanInt() || value.CanUint():
		return []string{"integer"}, true
	case value.CanFloat():
		return []string{"number"}, true
	}
	return nil, s.Type.Kind() == reflect.Interface
}

// Element is the shape of a list's items, or of a map's values.
func (s Shape) Element() Shape {
	switch {
	case s.Rules.Items != nil:
		return shapeOf(s.Type.Elem(), s.Rules.Items.Schema)
	case s.Rules.AdditionalProperties != nil:
		return shapeOf(s.Type.Elem(), s.Rules.AdditionalProperties.Schema)
	}
	return shapeOf(s.Type.Elem(), nil)
}

// Field is one field of an object. With no Name, its own fields stand in its place.
type Field struct {
	Name string
	Shape
}

// Fields lists an object's, in the order of the Go type.
func (s Shape) Fields() (fields []Field) {
	for field := range s.Type.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "-" || !field.IsExported() && !field.Anonymous:
		case name == "" && field.Anonymous:
			fields = append(fields, Field{"", shapeOf(field.Type, &s.Rules)})
		default:
			name = cmp.Or(name, field.Name)
			fields = append(fields, Field{name, shapeOf(field.Type, new(s.Rules.Properties[name]))})
		}
	}
	return fields
}
