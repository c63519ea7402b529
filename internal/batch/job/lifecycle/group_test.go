package lifecycle

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
)

func TestGroupSpec(t *testing.T) {
	// A pod of low takes 1 CPU and a pod of high 10, so the sum shows which were counted.
	const tasks = `tasks:
- {name: low, replicas: 4, minAvailable: 2, template: {spec: {containers: [{resources: {requests: {cpu: 1}}}]}}}
- {name: high, replicas: 3, minAvailable: 1, template: {spec: {priorityClassName: high, containers: [{resources: {limits: {cpu: 10}}}]}}}`
	for _, c := range []struct {
		why          string
		minAvailable int32
		excused      map[string]int32
		want         string
	}{
		{"the tasks' minimums", 3, nil, "3 map[high:1 low:2] cpu=12"},
		{"spare replicas, by priority", 6, nil, "6 map[high:1 low:2] cpu=33"},
		{"whole tasks in turn, below the minimums", 2, nil, "2 map[high:1 low:2] cpu=20"},
		{"less the pods that succeeded and are gone", 3, map[string]int32{"high": 1}, "2 map[high:0 low:2] cpu=2"},
	} {
		job := &batchv1alpha1.Job{Spec: batchv1alpha1.JobSpec{MinAvailable: c.minAvailable}}
		if err := yaml.Unmarshal([]byte(tasks), &job.Spec); err != nil {
			t.Fatal(err)
		}
		group := GroupSpec(&job.Spec, c.excused, func(class string) int32 { return int32(len(class)) })
		cpu := group.MinResources[corev1.ResourceCPU]
		if err := expect(fmt.Sprintf("%d %v cpu=%s", group.MinMember, group.MinTaskMember, &cpu), c.want); err != nil {
			t.Errorf("%s: %v", c.why, err)
		}
	}
}
