package schema

import (
	"slices"

	"k8s.io/kube-openapi/pkg/validation/spec"
)

const draft = "http://json-schema.org/draft-07/schema#"

// ForEditors returns a JSON Schema that checks a document of any of the kinds, and lets any other pass.
func ForEditors(kinds ...Kind) *spec.Schema {
	b := builder{definitions: spec.Definitions{}, finish: constrain}
	all := &spec.Schema{}
	for _, kind := range kinds {
		b.definitions[kind.key()] = b.schema(kind.Shape)
		is := new(spec.Schema).WithRequired("apiVersion", "kind").
			SetProperty("apiVersion", *new(spec.Schema).WithEnum(kind.GroupVersion().String())).SetProperty("kind", *new(spec.Schema).WithEnum(kind.Kind))
		all.AllOf = append(all.AllOf, spec.Schema{ExtraProps: map[string]any{"if": is, "then": spec.RefSchema("#/definitions/" + kind.key())}})
	}
	all.Schema, all.Definitions = draft, b.definitions
	return all
}

// constrain adds the CRD's rules, and refuses unknown fields.
func constrain(s Shape, out *spec.Schema) {
	rules := s.Rules
	out.Description, out.Pattern = rules.Description, rules.Pattern
	out.Minimum, out.Maximum, out.MinLength, out.MaxLength, out.MinItems, out.MaxItems = rules.Minimum, rules.Maximum, rules.MinLength, rules.MaxLength, rules.MinItems, rules.MaxItems
	for _, value := range rules.Enum {
		out.Enum = append(out.Enum, value)
	}
	if rules.Default != nil {
		out.Default = rules.Default
	}
	if out.Properties != nil {
		out.AdditionalProperties = &spec.SchemaOrBool{Allows: false}
		out.Required = slices.DeleteFunc(slices.Clone(rules.Required), func(name string) bool { return rules.Properties[name].Default != nil })
	}
}
