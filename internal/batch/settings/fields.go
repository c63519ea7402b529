package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// maxWeight keeps a sum of scores far from overflow.
const maxWeight = 1_000_000

// fields is a map of switches or arguments. Each is taken out as it is read, so
// that whatever nothing has read can be refused.
type fields struct {
	left     map[string]json.RawMessage
	path     *field.Path
	problems *field.ErrorList
}

func (f fields) refuse(key, why string) {
	*f.problems = append(*f.problems, field.Forbidden(f.path.Key(key), why))
}

func (f fields) finish() {
	for _, key := range slices.Sorted(maps.Keys(f.left)) {
		f.refuse(key, "Fairlead has no such setting here")
	}
}

func take[T any](f fields, key string, value T) T {
	raw, set := f.left[key]
	if delete(f.left, key); !set {
		return value
	}
	// Charts quote their values, and Volcano reads "true" as true.
	var quoted string
	if reflect.TypeFor[T]().Kind() != reflect.String && json.Unmarshal(raw, &quoted) == nil {
		raw = json.RawMessage(strings.ToLower(quoted))
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&value); err != nil {
		*f.problems = append(*f.problems, field.Invalid(f.path.Key(key), string(raw), err.Error()))
	}
	return value
}

func (f fields) on(key string) bool { return take(f, key, true) }

// always refuses to turn off what cannot be.
func (f fields) always(why string, keys ...string) {
	for _, key := range keys {
		if !f.on(key) {
			f.refuse(key, "cannot be false: "+why)
		}
	}
}

// never refuses to turn on what Fairlead lacks.
func (f fields) never(why string, keys ...string) {
	for _, key := range keys {
		if take(f, key, false) {
			f.refuse(key, "cannot be true: "+why)
		}
	}
}

func (f fields) fixed(key string, value int) {
	if take(f, key, value) != value {
		f.refuse(key, fmt.Sprintf("can only be %d", value))
	}
}

func (f fields) weight(key string, value int) int { return f.checkWeight(key, take(f, key, value)) }

func (f fields) checkWeight(key string, value int) int {
	if value < 0 || value > maxWeight {
		f.refuse(key, fmt.Sprintf("must be from 0 to %d", maxWeight))
	}
	return value
}

// resourceWeights reads PREFIX.cpu, PREFIX.memory, the list PREFIX.resources and a PREFIX.resources.NAME for each in it.
func (f fields) resourceWeights(prefix string) Weights {
	weights := Weights{"cpu": f.weight(prefix+".cpu", 1), "memory": f.weight(prefix+".memory", 1)}
	for _, name := range List(take(f, prefix+".resources", "")) {
		weights[name] = f.weight(prefix+".resources."+name, 1)
	}
	return weights
}

// List splits names at commas.
func List(text string) (names []string) {
	for name := range strings.SplitSeq(text, ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}
