package schema

import (
	"path"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"sigs.k8s.io/kustomize/kyaml/openapi"
)

const kindExtension = "x-kubernetes-group-version-kind"

// ForKustomize returns the OpenAPI document for a kustomization's openapi.path.
// That replaces kustomize's own, so it holds all that kustomize knows of Kubernetes' kinds too.
func ForKustomize() *spec.Swagger {
	b := builder{definitions: spec.Definitions{}, finish: mergeByName}
	for name, definition := range openapi.Schema().Definitions {
		properties := map[string]spec.Schema{}
		for field, property := range definition.Properties {
			property.Description = ""
			properties[field] = property
		}
		definition.Description, definition.Properties = "", properties
		b.definitions[name] = definition
	}
	// By the paths kustomize tells which kinds get a namespace.
	paths := map[string]spec.PathItem{}
	for _, kind := range Kinds() {
		name, definition, read := metav1.GroupVersionKind(kind.GroupVersionKind), b.schema(kind.Shape), &spec.Operation{}
		definition.AddExtension(kindExtension, []metav1.GroupVersionKind{name})
		b.definitions[kind.key()] = definition
		read.AddExtension(kindExtension, name)
		scope := map[bool]string{true: "namespaces/{namespace}"}[kind.Namespaced]
		paths[path.Join("/apis", kind.Group, kind.Version, scope, kind.Names.Plural, "{name}")] = spec.PathItem{PathItemProps: spec.PathItemProps{Get: read}}
	}
	return &spec.Swagger{SwaggerProps: spec.SwaggerProps{
		Swagger: "2.0", Info: &spec.Info{InfoProps: spec.InfoProps{Title: "Fairlead", Version: "v1"}},
		Definitions: b.definitions, Paths: &spec.Paths{Paths: paths},
	}}
}

func (k Kind) key() string { return k.Group + "." + k.Version + "." + k.Kind }

// mergeByName marks the lists that make up a pod, or lead to one. Others stay
// whole: kustomize reorders what it merges, and a list of flavors is an order of preference.
func mergeByName(s Shape, out *spec.Schema) {
	if out.Items == nil {
		return
	}
	if item := s.Element(); (holdsContainers(item) || item.Type == reflect.TypeFor[corev1.Volume]()) && named(item) {
		out.AddExtension("x-kubernetes-patch-strategy", "merge")
		out.AddExtension("x-kubernetes-patch-merge-key", "name")
	}
}

func named(s Shape) bool {
	return s.Type.Kind() == reflect.Struct &&
		slices.ContainsFunc(s.Fields(), func(field Field) bool { return field.Name == "name" || field.Name == "" && named(field.Shape) })
}
