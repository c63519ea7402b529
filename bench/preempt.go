package main

import (
	"context"
	"fmt"

	schedulingv1 "k8s.io/api/scheduling/v1"

	batch "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

// preempt is reclaim within one queue: the jobs that arrive have a higher priority.
func preempt(ctx context.Context, r *rig, t trial) (result, error) {
	class := &schedulingv1.PriorityClass{ObjectMeta: r.meta(r.uniqueName()), Value: 1000}
	if err := provide(ctx, r, kube.ClientFor[*schedulingv1.PriorityClass](r.driver), class); err != nil {
		return result{}, err
	}
	outcome, err := r.displace(ctx, t, "", func(job *batch.Job) {
		job.Spec.PriorityClassName, job.Spec.Tasks[0].Template.Spec.PriorityClassName = class.Name, class.Name
	})
	if err != nil {
		return outcome, fmt.Errorf("%w; does the scheduler's ConfigMap have the preempt action?", err)
	}
	return outcome, nil
}
