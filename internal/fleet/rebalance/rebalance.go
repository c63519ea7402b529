// Package rebalance serves WorkloadRebalancer.
package rebalance

import (
	"cmp"
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	apps "fairlead.dev/fairlead/api/apps.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/scheduling"
	"fairlead.dev/fairlead/internal/fleet/twin"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// Hooks declares admission.
func Hooks(hub *kube.Cluster) []webhook.Hook {
	return []webhook.Hook{webhook.For(hub, func(_ context.Context, r webhook.Request[*apps.WorkloadRebalancer]) (problems field.ErrorList, _ error) {
		if ttl := r.Object.Spec.TTLSecondsAfterFinished; ttl != nil && *ttl < 0 {
			problems = append(problems, field.Invalid(field.NewPath("spec", "ttlSecondsAfterFinished"), *ttl, "must not be negative"))
		}
		return problems, nil
	}, webhook.Create, webhook.Update)}
}

type controller struct {
	*kube.Controller
	rebalancers *kube.Store[*apps.WorkloadRebalancer]
	bindings    twin.Bindings
	scheduler   *scheduling.Scheduler
}

// Lead declares the controller.
func Lead(hub *kube.Cluster) {
	c := &controller{rebalancers: kube.Watch[*apps.WorkloadRebalancer](hub), bindings: twin.WatchBindings(hub), scheduler: scheduling.For(hub)}
	c.Controller = kube.NewController(hub, "rebalancing", 2, c.reconcile)
	c.rebalancers.OnChange(func(old, current *apps.WorkloadRebalancer) { c.Enqueue(kube.KeyOf(kube.Either(old, current))) })
}

func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	r, ok := c.rebalancers.Get(key)
	switch {
	case !ok || r.DeletionTimestamp != nil:
		return nil
	case r.Status.ObservedGeneration != r.Generation || r.Status.FinishTime == nil:
		return c.run(ctx, r)
	case r.Spec.TTLSecondsAfterFinished == nil:
		return nil
	}
	if left := time.Until(r.Status.FinishTime.Add(time.Duration(*r.Spec.TTLSecondsAfterFinished) * time.Second)); left > 0 {
		c.EnqueueAfter(key, left)
		return nil
	}
	return c.rebalancers.DeleteUnchanged(ctx, r)
}

// run triggers the workloads that have no result yet. A success stays on record even if its workload leaves the list.
func (c *controller) run(ctx context.Context, r *apps.WorkloadRebalancer) error {
	results, listed := map[apps.ObjectReference]apps.ObservedWorkload{}, map[apps.ObjectReference]bool{}
	for _, workload := range r.Spec.Workloads {
		listed[workload] = true
	}
	for _, result := range r.Status.ObservedWorkloads {
		if result.Result == apps.RebalanceSuccessful || result.Result != "" && listed[result.Workload] {
			results[result.Workload] = result
		}
	}
	next := *r
	for _, workload := range r.Spec.Workloads {
		if _, done := results[workload]; !done {
			result, err := c.trigger(ctx, workload, r.CreationTimestamp)
			if err != nil {
				return err
			}
			results[workload], next.Status.FinishTime = result, nil
		}
	}
	next.Status = apps.WorkloadRebalancerStatus{ObservedGeneration: r.Generation, FinishTime: cmp.Or(next.Status.FinishTime, new(metav1.Now()))}
	for _, result := range results {
		next.Status.ObservedWorkloads = append(next.Status.ObservedWorkloads, result)
	}
	slices.SortFunc(next.Status.ObservedWorkloads, func(x, y apps.ObservedWorkload) int {
		a, b := x.Workload, y.Workload
		return slices.Compare([]string{a.APIVersion, a.Kind, a.Namespace, a.Name}, []string{b.APIVersion, b.Kind, b.Namespace, b.Name})
	})
	_, err := c.rebalancers.UpdateStatus(ctx, &next)
	return kube.UnlessGone(err)
}

func (c *controller) trigger(ctx context.Context, workload apps.ObjectReference, at metav1.Time) (apps.ObservedWorkload, error) {
	b, ok := c.bindings.Get(kube.Key{Namespace: workload.Namespace, Name: works.BindingName(workload.Kind, workload.Name)})
	if !ok {
		return apps.ObservedWorkload{Workload: workload, Result: apps.RebalanceFailed, Reason: apps.RebalanceObjectNotFound}, nil
	}
	var err error
	if b.Spec.RescheduleTriggeredAt == nil || b.Spec.RescheduleTriggeredAt.Before(&at) {
		next := *b
		next.Spec.RescheduleTriggeredAt = &at
		c.scheduler.Schedule(&next.ObjectMeta, &next.Spec, &next.Status)
		_, err = c.bindings.Update(ctx, &next)
	}
	return apps.ObservedWorkload{Workload: workload, Result: apps.RebalanceSuccessful}, err
}
