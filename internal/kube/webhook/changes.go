package webhook

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"gomodules.xyz/jsonpatch/v2"
	"k8s.io/apimachinery/pkg/util/sets"
	kjson "sigs.k8s.io/json"

	"fairlead.dev/fairlead/internal/kube"
)

// changes returns the patch of raw that makes the hook's changes and no others.
// A trip through a Go type alone also respells quantities, adds empty fields and
// drops those of a newer Kubernetes.
func changes(raw []byte, before, after kube.Object) ([]jsonpatch.Operation, error) {
	was, err := json.Marshal(before)
	if err != nil {
		return nil, err
	}
	is, err := json.Marshal(after)
	if err != nil {
		return nil, err
	}
	return appendChanges(nil, "", [3]json.RawMessage{raw, was, is})
}

var escapeKey = strings.NewReplacer("~", "~0", "/", "~1").Replace

// appendChanges opens only the objects that have changed. The forms of the value at path are as sent, before and after; nil is absent.
func appendChanges(patch []jsonpatch.Operation, path string, forms [3]json.RawMessage) (_ []jsonpatch.Operation, err error) {
	switch {
	case bytes.Equal(forms[1], forms[2]), forms[0] == nil && forms[2] == nil:
		return patch, nil
	case forms[2] == nil:
		return append(patch, jsonpatch.NewOperation("remove", path, nil)), nil
	case slices.ContainsFunc(forms[:], func(form json.RawMessage) bool { return !bytes.HasPrefix(bytes.TrimSpace(form), []byte("{")) }):
		trees, err := open[any](forms)
		return append(patch, jsonpatch.NewOperation("add", path, carry(trees[0], trees[1], trees[2]))), err
	}
	fields, err := open[map[string]json.RawMessage](forms)
	for _, key := range sets.List(sets.KeySet(fields[1]).Union(sets.KeySet(fields[2]))) {
		if err == nil {
			patch, err = appendChanges(patch, path+"/"+escapeKey(key), [3]json.RawMessage{fields[0][key], fields[1][key], fields[2][key]})
		}
	}
	return patch, err
}

func open[T any](forms [3]json.RawMessage) (opened [3]T, err error) {
	for i, form := range forms {
		if form != nil && err == nil {
			err = kjson.UnmarshalCaseSensitivePreserveInts(form, &opened[i])
		}
	}
	return opened, err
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
