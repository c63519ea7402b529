package workload

import (
	"fmt"
	"slices"
)

// Test is a question about an object. It sets one of Condition, Path, All, Any and Not.
type Test struct {
	// Condition holds if status.conditions has one of this type that is True.
	Condition string `json:"condition,omitempty"`
	// Path holds if some value there is one of In, or without In, if some value
	// there is other than false, 0 and empty.
	Path Path     `json:"path,omitempty"`
	In   []string `json:"in,omitempty"`

	All []Test `json:"all,omitempty"`
	Any []Test `json:"any,omitempty"`
	Not *Test  `json:"not,omitempty"`
}

// Holds answers the question. A nil Test never holds.
func (t *Test) Holds(obj Object) bool {
	switch {
	case t == nil:
		return false
	case t.Condition != "":
		return condition(obj, t.Condition) != nil
	case t.Path != "":
		return slices.ContainsFunc(t.Path.matches(obj), t.accepts)
	case t.Not != nil:
		return !t.Not.Holds(obj)
	case len(t.All) > 0:
		return !slices.ContainsFunc(t.All, func(part Test) bool { return !part.Holds(obj) })
	default:
		return slices.ContainsFunc(t.Any, func(part Test) bool { return part.Holds(obj) })
	}
}

func (t *Test) accepts(m match) bool {
	if len(t.In) > 0 {
		return slices.Contains(t.In, fmt.Sprint(m.value))
	}
	switch value := m.value.(type) {
	case []any:
		return len(value) > 0
	case Object:
		return len(value) > 0
	default:
		return value != false && value != "" && value != int64(0) && value != 0.0
	}
}

// condition returns the condition of a type if it is True, or else nil.
func condition(obj Object, kind string) any {
	for _, c := range Path("status.conditions").list(obj) {
		if child(c, "type") == kind && child(c, "status") == "True" {
			return c
		}
	}
	return nil
}
