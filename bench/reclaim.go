package main

import (
	"context"
	"fmt"

	batch "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	scheduling "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
)

var wholeNode = shape{milliCPUs: 64_000, mebibytes: 512 << 10, gpus: 8}

// reclaim is a storm of evictions. One queue has a pod on every node: a third of
// its gangs are rigid, and the rest need a quarter of their pods. Another with an
// equal share then asks for up to half the cluster. Each of its pods needs one victim.
func reclaim(ctx context.Context, r *rig, t trial) (result, error) {
	// The weight serves the proportion plugin, and the amounts the capacity plugin.
	half := wholeNode.times(r.nodes / 2)
	queues, err := r.addQueues(ctx, 2, func(int) scheduling.QueueSpec {
		return scheduling.QueueSpec{Weight: 1, Reclaimable: new(true), Deserved: half}
	})
	if err != nil {
		return result{}, err
	}
	outcome, err := r.displace(ctx, t, queues[0], func(job *batch.Job) { job.Spec.Queue = queues[1] })
	if err != nil {
		return outcome, fmt.Errorf("%w; does the scheduler's ConfigMap have the reclaim action?", err)
	}
	return outcome, nil
}

// displace fills the cluster from a queue, and measures jobs that entitle gives a claim to its nodes.
func (r *rig) displace(ctx context.Context, t trial, queue string, entitle func(*batch.Job)) (result, error) {
	if t.jobs*t.size > r.nodes/2 {
		return result{}, fmt.Errorf("--jobs × --size must be at most %d, half of the nodes", r.nodes/2)
	}
	if err := r.warmUp(ctx); err != nil {
		return result{}, err
	}
	var fillers []*batch.Job
	for left := r.nodes; left > 0; left -= t.size {
		job := r.job(min(left, t.size), wholeNode)
		if len(fillers)%3 != 2 {
			job.Spec.MinAvailable = max(1, job.Spec.MinAvailable/4)
		}
		job.Spec.Queue, job.Spec.Tasks[0].MinAvailable = queue, new(job.Spec.MinAvailable)
		r.progress.expect(job.Name, min(left, t.size)) // its spare pods too
		fillers = append(fillers, job)
	}
	if err := r.place(ctx, fillers...); err != nil {
		return result{}, fmt.Errorf("filling the cluster: %w", err)
	}
	before := r.departures.Load()
	claimants := r.jobsOf(t, wholeNode)
	for _, job := range claimants {
		entitle(job)
	}
	outcome, err := r.measure(ctx, t, float64(t.jobs*t.size), perPod, func() error { return r.place(ctx, claimants...) })
	outcome.Evicted = new(int(r.departures.Load() - before))
	return outcome, err
}
