package pods

import (
	"encoding/json"
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/internal/engine/workload"
)

func TestStartKeepsUnknownFields(t *testing.T) {
	const stored = `{"metadata":{"name":"p","resourceVersion":"7","finalizers":["example.com/other"]},"spec":{"novel":1,
		"tolerations":[{"key":"old","novel":2}],
		"schedulingGates":[{"name":"kueue.x-k8s.io/admission"},{"name":"example.com/other"},{"name":"kueue.x-k8s.io/topology"}]}}`
	const want = `{"metadata":{"name":"p","resourceVersion":"7","finalizers":["example.com/other","kueue.x-k8s.io/managed"],"labels":{"a/b":"c"}},
		"spec":{"novel":1,"tolerations":[{"key":"old","novel":2},{"key":"new"}],"nodeSelector":{"pool":"x"},"schedulingGates":[{"name":"example.com/other"}]}}`
	pod := &corev1.Pod{}
	if err := json.Unmarshal([]byte(stored), pod); err != nil {
		t.Fatal(err)
	}
	directives := workload.DirectivesOf(&corev1.PodTemplateSpec{Spec: pod.Spec}).Overlay(workload.Directives{
		Labels: map[string]string{"a/b": "c"}, NodeSelector: map[string]string{"pool": "x"}, Tolerations: []corev1.Toleration{{Key: "new"}},
	})
	text, err := change{pod, directives}.patch()
	if err != nil {
		t.Fatal(err)
	}
	patch, err := jsonpatch.DecodePatch(text)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := patch.Apply([]byte(stored)); err != nil || !jsonpatch.Equal(got, []byte(want)) {
		t.Errorf("the patch %s gives %s, %v", text, got, err)
	}
}
