package main

import (
	"context"
	"fmt"
	"math/rand/v2"

	batch "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	scheduling "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
)

const mixedQueues = 6

// mixed denies a scheduler the luck of equal pods: each job has a leader and
// workers of a shape that few others share. --size is the mean.
func mixed(ctx context.Context, r *rig, t trial) (result, error) {
	queues, err := r.addQueues(ctx, mixedQueues, func(i int) scheduling.QueueSpec { return scheduling.QueueSpec{Weight: int32(1 + i%3)} })
	if err != nil {
		return result{}, err
	}
	random := rand.New(rand.NewPCG(1, 1))
	jobs := make([]*batch.Job, t.jobs)
	for i := range jobs {
		workers := shape{milliCPUs: 250 * (1 + random.Int64N(24)), mebibytes: 512 * (1 + random.Int64N(64)), gpus: []int64{0, 0, 0, 1, 2}[random.IntN(5)]}
		job := r.job(1+random.IntN(2*t.size-1), workers)
		job.Spec.Queue = queues[i%len(queues)]
		if job.Spec.MinAvailable > 1 {
			job.Spec.Tasks[0].Replicas--
			job.Spec.Tasks = append(job.Spec.Tasks, batch.TaskSpec{Name: "leader", Replicas: 1, Template: r.template(job.Name, plain)})
		}
		jobs[i] = job
	}
	return r.burst(ctx, t, jobs)
}

// addQueues makes open queues.
func (r *rig) addQueues(ctx context.Context, n int, spec func(i int) scheduling.QueueSpec) ([]string, error) {
	client := kube.ClientFor[*scheduling.Queue](r.driver)
	names := make([]string, n)
	for i := range names {
		names[i] = r.uniqueName()
		queue, err := client.Create(ctx, &scheduling.Queue{ObjectMeta: r.meta(names[i]), Spec: spec(i)})
		if err != nil {
			return nil, err
		}
		r.undo = append(r.undo, func(ctx context.Context) error { return client.Delete(ctx, queue) })
	}
	return names, kube.Each(ctx, names, func(ctx context.Context, name string) error {
		return retry(ctx, func(ctx context.Context) error {
			queue, err := client.Fetch(ctx, "", name)
			if err == nil && queue.Status.State != scheduling.QueueOpen {
				return fmt.Errorf("queue %s is not open", name)
			}
			return err
		})
	})
}
