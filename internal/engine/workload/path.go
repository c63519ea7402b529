package workload

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Path leads into an object, as in spec.tasks[0].template. Where several places
// make sense, * or [*] stands for every member of a list or map. The empty Path
// leads nowhere.
type Path string

const wildcard = "*"

func (p Path) steps() []string {
	return strings.FieldsFunc(string(p), func(c rune) bool { return c == '.' || c == '[' || c == ']' })
}

func (p Path) join(rest Path) Path { return Path(strings.Trim(string(p+"."+rest), ".")) }

// Field returns p for use in errors.
func (p Path) Field() *field.Path { return field.NewPath(string(p)) }

func child(value any, step string) any {
	if list, ok := value.([]any); ok {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			return list[i]
		}
	}
	members, _ := value.(Object)
	return members[step]
}

// Get returns the value at p, or nil.
func (p Path) Get(value any) any {
	if p == "" {
		return nil
	}
	for _, step := range p.steps() {
		value = child(value, step)
	}
	return value
}

// Set stores value at p and makes the objects on the way. nil removes the field.
func (p Path) Set(obj Object, value any) {
	steps := p.steps()
	var at any = obj
	for i, step := range steps {
		members, isObject := at.(Object)
		switch {
		case !isObject:
		case i == len(steps)-1 && value == nil:
			delete(members, step)
		case i == len(steps)-1:
			members[step] = value
		case members[step] == nil && value != nil:
			members[step] = Object{}
		}
		at = child(at, step)
	}
}

func (p Path) text(value any) string {
	text, _ := p.Get(value).(string)
	return text
}

func (p Path) list(value any) []any {
	list, _ := p.Get(value).([]any)
	return list
}

// tally reads a number of a status, where anything else counts as none.
func (p Path) tally(value any) int32 {
	number, _ := p.Get(value).(int64)
	return int32(min(max(number, 0), math.MaxInt32))
}

// count reads a number of a spec.
func (p Path) count(obj Object, absent int32) (int32, error) {
	value := p.Get(obj)
	if value == nil {
		return absent, nil
	}
	if number, ok := value.(int64); ok && number >= 0 && number <= math.MaxInt32 {
		return int32(number), nil
	}
	return 0, field.Invalid(p.Field(), fmt.Sprintf("%.80v", fmt.Sprint(value)), "must be a 32-bit integer that is not negative")
}

// match is one of the places that a Path with wildcards stands for.
type match struct {
	path  Path
	key   string // the last step
	value any
}

// matches lists the places that hold a value, in order of index or key.
func (p Path) matches(obj Object) []match {
	found := []match{{value: obj}}
	for _, step := range p.steps() {
		var next []match
		for _, m := range found {
			keys, format := []string{step}, "%s.%s"
			switch value := m.value.(type) {
			case []any:
				if format = "%s[%s]"; step == wildcard {
					keys = nil
					for i := range value {
						keys = append(keys, strconv.Itoa(i))
					}
				}
			case Object:
				if step == wildcard {
					keys = slices.Sorted(maps.Keys(value))
				}
			}
			for _, key := range keys {
				if value := child(m.value, key); value != nil {
					next = append(next, match{Path(strings.TrimPrefix(fmt.Sprintf(format, m.path, key), ".")), key, value})
				}
			}
		}
		found = next
	}
	return found
}
