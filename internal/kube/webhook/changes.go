package webhook

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"gomodules.xyz/jsonpatch/v2"
	kjson "sigs.k8s.io/json"

	"fairlead.dev/fairlead/internal/kube"
)

// changes returns the patch of raw that makes the hook's changes and no others.
// A trip through a Go type alone also respells quantities, adds empty fields and
// drops those of a newer Kubernetes.
func changes(raw []byte, before, after kube.Object) ([]jsonpatch.Operation, error) {
	var trees [3]any
	for i, source := range []any{json.RawMessage(raw), before, after} {
		encoded, err := json.Marshal(source)
		if err == nil {
			err = kjson.UnmarshalCaseSensitivePreserveInts(encoded, &trees[i])
		}
		if err != nil {
			return nil, err
		}
	}
	changed, err := json.Marshal(carry(trees[0], trees[1], trees[2]))
	if err != nil {
		return nil, err
	}
	return jsonpatch.CreatePatch(raw, changed)
}

// carry does to raw what turned before into after.
func carry(raw, before, after any) any {
	switch after := after.(type) {
	case map[string]any:
		was, _ := before.(map[string]any)
		sent, _ := raw.(map[string]any)
		result := map[string]any{}
		maps.Copy(result, sent)
		for key := range was {
			if _, kept := after[key]; !kept {
				delete(result, key)
			}
		}
		for key, value := range after {
			if old, had := was[key]; !had || !reflect.DeepEqual(old, value) {
				result[key] = carry(sent[key], old, value)
			}
		}
		return result
	case []any:
		was, _ := before.([]any)
		sent, _ := raw.([]any)
		result := slices.Clone(after)
		for i, item := range after {
			if j := origin(was, after, i); j >= 0 && len(sent) == len(was) {
				if result[i] = sent[j]; !reflect.DeepEqual(was[j], item) {
					result[i] = carry(sent[j], was[j], item)
				}
			}
		}
		return result
	}
	return after
}

// origin finds the item of before that after[i] was made from, or returns -1.
func origin(before, after []any, i int) int {
	if i < len(before) && reflect.DeepEqual(before[i], after[i]) {
		return i
	}
	if j := slices.IndexFunc(before, func(item any) bool { return reflect.DeepEqual(item, after[i]) }); j >= 0 {
		return j
	}
	nameOf := func(item any) string {
		fields, _ := item.(map[string]any)
		name, _ := fields["name"].(string)
		return name
	}
	if len(before) == len(after) && (nameOf(before[i]) == "" || nameOf(before[i]) == nameOf(after[i])) {
		return i
	}
	return slices.IndexFunc(before, func(item any) bool { return nameOf(item) != "" && nameOf(item) == nameOf(after[i]) })
}
