package main

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	older "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
)

// convert creates Workloads in the version that is not stored, and reads each back in it. Their queue does not exist.
func convert(ctx context.Context, r *rig, t trial) (result, error) {
	client := kube.ClientFor[*older.Workload](r.driver)
	r.undo = append(r.undo, removeAll[*older.Workload](r))
	roundTrip := func(ctx context.Context, _ int) error {
		name := r.nextName()
		_, err := client.Create(ctx, &older.Workload{
			ObjectMeta: metav1.ObjectMeta{Namespace: r.name, Name: name},
			Spec:       older.WorkloadSpec{QueueName: "none", PodSets: []older.PodSet{{Name: "main", Count: int32(t.size), Template: r.template(name, plain)}}},
		})
		if err == nil {
			_, err = client.Fetch(ctx, r.name, name)
		}
		return err
	}
	if err := retry(ctx, func(ctx context.Context) error { return roundTrip(ctx, 0) }); err != nil {
		return result{}, err
	}
	return r.measure(ctx, t, float64(t.jobs), perWorkload, func() error { return kube.Each(ctx, make([]int, t.jobs), roundTrip) })
}
