package claim

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestTheLastOfARepeatedVariableIsKept(t *testing.T) {
	written := []corev1.EnvVar{{Name: "A", Value: "old"}, {Name: "B"}, {Name: "A", Value: "new"}}
	job := corev1.PodSpec{InitContainers: []corev1.Container{{Env: slices.Clone(written)}}, Containers: []corev1.Container{{Env: slices.Clone(written)}}}
	spec := job
	DropRepeatedEnv(&spec)
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		if want := []corev1.EnvVar{written[2], written[1]}; !slices.Equal(c.Env, want) {
			t.Errorf("got %v, want %v", c.Env, want)
		}
	}
	if got := job.Containers[0].Env; !slices.Equal(got, written) {
		t.Errorf("the job's own became %v", got)
	}
}
