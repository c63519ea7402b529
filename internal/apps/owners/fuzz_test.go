package owners

import (
	"strings"
	"testing"

	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
)

// FuzzReplicaPaths demands that a WorkloadSpread and a queue find the same number at a path.
func FuzzReplicaPaths(f *testing.F) {
	const object = `{"spec": {"replicas": 3, "groups": [{"size": 1}, null, {"size": "2"}, [4]], "0": 1.5}}`
	for _, path := range []string{"spec.replicas", "spec.groups.0.size", "spec.groups.3.0", "spec.groups.-1", "spec.groups[2].size", "spec..0"} {
		f.Add(object, path)
	}
	f.Fuzz(func(t *testing.T, text, path string) {
		obj := &kube.Unstructured{}
		if kube.Decode([]byte(text), &obj.Object) != nil || obj.Object == nil {
			return
		}
		n, found := Number(obj, path)
		want, there := workload.Path(path).Get(obj.Object).(int64)
		if dotted := !strings.ContainsAny(path, "[]") && !strings.Contains("."+path+".", ".."); dotted && (found != there || n != int(want)) {
			t.Fatalf("got %d, %t; want %d, %t", n, found, want, there)
		}
	})
}
