package gateway

import (
	"bytes"
	"encoding/json"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
)

// renaming moves JSON from one API group to another. It touches only the places
// where the API server names the group, never what users wrote.
type renaming struct{ from, to string }

var (
	inward  = renaming{cluster.GroupName, cluster.StoredGroupName}
	outward = renaming{cluster.StoredGroupName, cluster.GroupName}
)

// object takes an object, a list, a table, a watch event or a Status. Anything else is left for the API server to judge.
func (r renaming) object(raw json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(raw, &fields) != nil || fields == nil {
		return raw
	}
	isStatus := string(fields["kind"]) == `"Status"`
	for name, value := range fields {
		switch name {
		case "apiVersion":
			fields[name] = r.text(value)
		case "message", "details":
			if isStatus {
				fields[name] = r.text(value)
			}
		case "metadata", "object":
			fields[name] = r.object(value)
		case "items", "rows", "managedFields":
			fields[name] = r.each(value)
		}
	}
	return encode(fields)
}

func (r renaming) each(raw json.RawMessage) json.RawMessage {
	var items []json.RawMessage
	if json.Unmarshal(raw, &items) != nil {
		return raw
	}
	for i, item := range items {
		items[i] = r.object(item)
	}
	return encode(items)
}

func (r renaming) text(raw json.RawMessage) json.RawMessage {
	return bytes.ReplaceAll(raw, []byte(r.from), []byte(r.to))
}

// encode cannot fail on what was just decoded.
func encode[T []json.RawMessage | map[string]json.RawMessage](value T) json.RawMessage {
	raw, _ := json.Marshal(value)
	return raw
}
