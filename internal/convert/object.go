package convert

import (
	"encoding/json"
	"maps"
	"slices"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// object is a JSON object whose members are not parsed.
type object map[string]json.RawMessage

// read parses a member, if it is there.
func (o object) read(name string, into any) error {
	if value, ok := o[name]; ok {
		return json.Unmarshal(value, into)
	}
	return nil
}

// text returns a member that is a string, or else "".
func (o object) text(name string) (value string) {
	_ = o.read(name, &value)
	return value
}

// encode is json.Marshal without its second pass over the members.
func (o object) encode() json.RawMessage {
	size := 2
	for name, value := range o {
		size += len(name) + len(value) + len(`"":,`)
	}
	out := append(make([]byte, 0, size), '{')
	for i, name := range slices.Sorted(maps.Keys(o)) {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, marshal(name)...), ':'), o[name]...)
	}
	return append(out, '}')
}

// marshal is for values that came from JSON, and so can go back.
func marshal[T any](value T) json.RawMessage {
	raw, err := json.Marshal(value)
	utilruntime.Must(err)
	return raw
}
