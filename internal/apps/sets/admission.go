package sets

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// OneOf refuses a value that is not among those allowed.
func OneOf[T ~string](path *field.Path, value T, allowed ...T) field.ErrorList {
	if slices.Contains(allowed, value) {
		return nil
	}
	return field.ErrorList{field.NotSupported(path, value, allowed)}
}
