package chart

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
)

// Values override the chart's values.yaml, as Helm's do.
type Values map[string]any

// With returns v overridden by other. Maps are merged, and all else is replaced.
func (v Values) With(other Values) Values { return loader.MergeMaps(v, other) }

// Set returns v with one value replaced, at a path such as "hub.enabled".
func (v Values) Set(path string, value any) Values {
	for _, key := range slices.Backward(strings.Split(path, ".")) {
		value = map[string]any{key: value}
	}
	return v.With(value.(map[string]any))
}

// Hub reports whether the values ask for a hub.
func (v Values) Hub() bool {
	hub, _ := v["hub"].(map[string]any)
	return hub["enabled"] == true
}

// withoutNulls drops the keys that were set to null, which is how Helm's users remove a default.
func (v Values) withoutNulls() Values {
	kept := Values{}
	for key, value := range v {
		if inner, ok := value.(map[string]any); ok {
			kept[key] = map[string]any(Values(inner).withoutNulls())
		} else if value != nil {
			kept[key] = value
		}
	}
	return kept
}

// check uses Kubernetes' validator, since Helm's compiles its drafts whenever the program starts.
func (v Values) check(schemaText []byte) error {
	var schema spec.Schema
	var plain any
	text, err := json.Marshal(v)
	if err := errors.Join(err, json.Unmarshal(text, &plain), json.Unmarshal(schemaText, &schema)); err != nil {
		return err
	}
	var problems []string
	for _, problem := range validate.NewSchemaValidator(&schema, nil, "", strfmt.Default).Validate(plain).Errors {
		text := strings.NewReplacer(" in body", "", "is a forbidden property", "is not a value of the chart").Replace(problem.Error())
		problems = append(problems, strings.TrimPrefix(text, "."))
	}
	if slices.Sort(problems); len(problems) > 0 {
		return errors.New(strings.Join(problems, "\n"))
	}
	return nil
}
