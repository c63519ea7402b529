package gang

import (
	"math"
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
initContainers: [{resources: {requests: {memory: 1Ei}}}]
containers:
- resources: {requests: {cpu: 500m}, limits: {cpu: 1, example.com/gpu: 2}}
- resources: {limits: {cpu: 2}}`)
	before := spec.DeepCopy()
	got := Add(Add(nil, &spec, 1), &spec, 3)
	want := parse[corev1.ResourceList](t, `{pods: 4, count/pods: 4, cpu: 10, requests.cpu: 10, limits.cpu: 12,
memory: 4Ei, requests.memory: 4Ei, example.com/gpu: 8, requests.example.com/gpu: 8}`)
	if !equality.Semantic.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !equality.Semantic.DeepEqual(&spec, before) {
		t.Error("the spec was changed")
	}
}

func TestHugeSumsStayHugeWhenStored(t *testing.T) {
	for _, amount := range []string{"1E", "1Ei", `"9e99"`} {
		spec := parse[corev1.PodSpec](t, "containers: [{resources: {limits: {memory: "+amount+"}}}]")
		for _, count := range []int32{1000, 1024} {
			stored, err := yaml.Marshal(Add(nil, &spec, count))
			if err != nil {
				t.Fatal(err)
			}
			if got := parse[corev1.ResourceList](t, string(stored))[corev1.ResourceMemory]; got.CmpInt64(math.MaxInt64) != 0 {
				t.Errorf("%d pods of %s were stored as %s", count, amount, &got)
			}
		}
	}
}
