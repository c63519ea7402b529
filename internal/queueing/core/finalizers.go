package core

import (
	"context"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler"
)

// guardDeletions keeps a ClusterQueue for as long as a Workload has quota in it,
// a flavor or a check for as long as a ClusterQueue names it, and a Topology for
// as long as a flavor does.
func (c *core) guardDeletions() {
	c.queueGuard = guard(c.cluster, c.clusterQueues, func(name string) (used bool) {
		c.scheduler.View(func(s scheduler.State) {
			// An engine that has not heard of the deletion may yet admit.
			used = c.verdicts[name].reason != kueue.ReasonTerminating || s.Workloads.Tally(name).Reserving > 0
		})
		return used
	})
	flavors := guard(c.cluster, c.flavors, func(name string) bool { return len(c.usingFlavor(name)) > 0 })
	checks := guard(c.cluster, c.checks, func(name string) bool { return len(c.usingCheck(name)) > 0 })
	topologies := guard(c.cluster, c.topologies, func(name string) bool { return len(c.usingTopology(name)) > 0 })
	c.flavors.OnChange(func(old, flavor *kueue.ResourceFlavor) {
		if flavor == nil && old.Spec.TopologyName != "" {
			topologies.Enqueue(kube.Key{Name: old.Spec.TopologyName})
		}
	})
	c.clusterQueues.OnChange(func(old, cq *kueue.ClusterQueue) {
		if old == nil || !respecified(old, cq) {
			return
		}
		for _, name := range flavorsOf(old) {
			flavors.Enqueue(kube.Key{Name: name})
		}
		for _, name := range checksOf(old) {
			checks.Enqueue(kube.Key{Name: name})
		}
	})
}

// guard puts the finalizer on every object at once, since a first use could race
// with its deletion, and takes it off one that is deleted and unused.
func guard[T interface {
	kube.Object
	comparable
}](cluster *kube.Cluster, store *kube.Store[T], used func(name string) bool) *kube.Controller {
	controller := kube.NewController(cluster, store.Name()+"-in-use", 2, func(ctx context.Context, key kube.Key) error {
		obj, ok := store.Get(key)
		if !ok || obj.GetDeletionTimestamp() != nil && used(key.Name) {
			return nil
		}
		return store.SetFinalizer(ctx, obj, kueue.ResourceInUseFinalizer, obj.GetDeletionTimestamp() == nil)
	})
	store.OnChange(func(old, current T) { controller.Enqueue(kube.KeyOf(kube.Either(old, current))) })
	return controller
}
