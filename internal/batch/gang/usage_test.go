package gang

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/yaml"
)

func parse[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestAdd(t *testing.T) {
	spec := parse[corev1.PodSpec](t, `
initContainers: [{resources: {requests: {memory: 4Ei}}}]
containers:
- resources: {requests: {cpu: 500m}, limits: {cpu: 1, example.com/gpu: 2}}
- resources: {limits: {cpu: 2}}`)
	before := spec.DeepCopy()
	got := Add(Add(nil, &spec, 1), &spec, 3)
	// 16Ei is past what 64 bits hold.
	want := parse[corev1.ResourceList](t, `{pods: 4, count/pods: 4, cpu: 10, requests.cpu: 10, limits.cpu: 12,
memory: "18446744073709551616", requests.memory: "18446744073709551616", example.com/gpu: 8, requests.example.com/gpu: 8}`)
	if !equality.Semantic.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !equality.Semantic.DeepEqual(&spec, before) {
		t.Error("the spec was changed")
	}
}
