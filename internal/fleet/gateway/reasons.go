package gateway

import "encoding/json"

// withReasons gives a reason to each of a Cluster's conditions that has none.
// Karmada takes such conditions, and the stored kind's schema does not.
// Anything else is left for the API server to judge.
func withReasons(raw json.RawMessage) json.RawMessage {
	var object, status map[string]json.RawMessage
	var conditions []json.RawMessage
	if json.Unmarshal(raw, &object) != nil || json.Unmarshal(object["status"], &status) != nil || json.Unmarshal(status["conditions"], &conditions) != nil {
		return raw
	}
	for i, condition := range conditions {
		var fields map[string]json.RawMessage
		if json.Unmarshal(condition, &fields) != nil || fields == nil {
			return raw
		}
		if reason := string(fields["reason"]); reason == "" || reason == `""` {
			fields["reason"] = json.RawMessage(`"Unspecified"`)
			conditions[i] = encode(fields)
		}
	}
	status["conditions"] = encode(conditions)
	object["status"] = encode(status)
	return encode(object)
}
