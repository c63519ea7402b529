package override

import (
	"encoding/json"
	"testing"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

// FuzzOverrides demands that an accepted policy fails, or leaves a whole object of the same name.
func FuzzOverrides(f *testing.F) {
	for _, seed := range []string{
		`{"imageOverrider": [{"component": "Tag", "operator": "replace", "value": "2"}, {"predicate": {"path": "/spec/containers/0/image"}, "component": "Registry", "operator": "remove"}]}`,
		`{"argsOverrider": [{"containerName": "c", "operator": "remove", "value": ["-v"]}], "labelsOverrider": [{"operator": "add", "value": {"a": "b"}}]}`,
		`{"plaintext": [{"path": "/spec/containers/-", "operator": "add", "value": null}, {"path": "/spec/containers/1/name", "operator": "add", "value": "d"}]}`,
		`{"plaintext": [{"path": "/metadata", "operator": "replace", "value": {"name": "q"}}, {"path": "/spec/containers/-2", "operator": "remove"}]}`,
		`{"fieldOverrider": [{"fieldPath": "/spec/text", "json": [{"subPath": "/a/0", "operator": "replace", "value": 1}]}]}`,
		`{"fieldOverrider": [{"fieldPath": "/spec/text", "yaml": [{"subPath": "/b", "operator": "add", "value": {"c": []}}]}]}`,
	} {
		for _, text := range []string{`{"a": [0, null]}`, "null", "- &x 1\n- *x"} {
			f.Add(seed, text)
		}
	}
	f.Fuzz(func(t *testing.T, overriders, text string) {
		p := &policy.OverridePolicy{}
		if kube.Decode([]byte(overriders), &p.Spec.Overriders) != nil || len(admit("", &p.Spec)) > 0 {
			return
		}
		quoted, _ := json.Marshal(text)
		obj := &kube.Unstructured{}
		if err := obj.UnmarshalJSON([]byte(`{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p", "namespace": "n"},
"spec": {"text": ` + string(quoted) + `, "containers": [{"name": "c", "image": "r.io/app:1", "args": ["-v", {}]}]}}`)); err != nil {
			t.Fatal(err)
		}
		if _, err := apply([]*policy.OverridePolicy{p}, obj, &cluster.Cluster{}); err != nil {
			return
		}
		if raw, err := obj.DeepCopy().MarshalJSON(); err != nil || obj.GetAPIVersion()+obj.GetKind()+kube.KeyOf(obj).String() != "v1Podn/p" {
			t.Fatalf("got %s: %v", raw, err)
		}
	})
}
