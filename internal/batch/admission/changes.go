package admission

import (
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// forbidChanges refuses each field in which two structs differ, by its JSON name.
func forbidChanges[T any](old, current T, path *field.Path, why string) (problems field.ErrorList) {
	before, after := reflect.ValueOf(old), reflect.ValueOf(current)
	for i := range before.NumField() {
		if !equality.Semantic.DeepEqual(before.Field(i).Interface(), after.Field(i).Interface()) {
			name, _, _ := strings.Cut(before.Type().Field(i).Tag.Get("json"), ",")
			problems = append(problems, field.Forbidden(path.Child(name), why))
		}
	}
	return problems
}
