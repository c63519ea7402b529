// Package valid holds the rules for single fields that every API's admission needs.
// Each returns what is wrong, as problems of the field at path.
package valid

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// OneOf refuses a value that is not among those allowed.
func OneOf[T ~string](path *field.Path, value T, allowed ...T) field.ErrorList {
	if slices.Contains(allowed, value) {
		return nil
	}
	return field.ErrorList{field.NotSupported(path, value, allowed)}
}

// Unique refuses each value that comes a second time.
func Unique[T ~string](path *field.Path, values []T) (problems field.ErrorList) {
	seen := make(map[T]bool, len(values))
	for i, value := range values {
		if seen[value] {
			problems = append(problems, field.Duplicate(path.Index(i), value))
		}
		seen[value] = true
	}
	return problems
}

// NotNegative takes nil for a field that is left out.
func NotNegative[N int32 | int64 | float64](path *field.Path, value *N) field.ErrorList {
	if value != nil && *value < 0 {
		return field.ErrorList{field.Invalid(path, *value, "must not be negative")}
	}
	return nil
}

// Format reports the first complaint of a check such as content.IsLabelKey.
func Format[T ~string](path *field.Path, value T, format func(string) []string) field.ErrorList {
	if complaints := format(string(value)); len(complaints) > 0 {
		return field.ErrorList{field.Invalid(path, value, complaints[0])}
	}
	return nil
}

// Selector checks a label selector, which may be nil.
func Selector(path *field.Path, selector *metav1.LabelSelector) field.ErrorList {
	return metavalidation.ValidateLabelSelector(selector, metavalidation.LabelSelectorValidationOptions{}, path)
}

// Unsupported refuses a field that would otherwise be stored and ignored.
func Unsupported(path *field.Path, feature string) *field.Error {
	return field.Forbidden(path, "this release of Fairlead does not support "+feature)
}
