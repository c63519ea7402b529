package main

import (
	"context"
	"fmt"

	"fairlead.dev/fairlead/internal/sandbox/kubelet"
)

// churn is how quickly freed room is used again. Each pod takes all of a node's
// GPUs for a second, and there are more pods than nodes.
func churn(ctx context.Context, r *rig, t trial) (result, error) {
	if t.size > r.nodes || t.jobs*t.size < 2*r.nodes {
		return result{}, fmt.Errorf("to fill %d nodes twice, --size must be at most %[1]d and --jobs × --size at least %d", r.nodes, 2*r.nodes)
	}
	jobs := r.jobsOf(t, shape{milliCPUs: 8000, mebibytes: 65536, gpus: 8})
	for _, job := range jobs {
		job.Spec.Tasks[0].Template.Annotations = map[string]string{kubelet.RunFor: "1s"}
	}
	return r.burst(ctx, t, jobs)
}
