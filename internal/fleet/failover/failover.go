// Package failover moves workloads off clusters that are tainted against them, or
// in which they stay unhealthy, and ends the eviction tasks that this leaves.
package failover

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/engine/moment"
	"fairlead.dev/fairlead/internal/evictions"
	"fairlead.dev/fairlead/internal/fleet/scheduling"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/fleet/twin"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

type controller struct {
	*kube.Controller
	hub       *kube.Cluster
	settings  settings.Settings
	bindings  twin.Bindings
	clusters  *kube.Store[*cluster.Cluster]
	works     *works.Store
	scheduler *scheduling.Scheduler
	evictions evictions.Switch

	// ailing holds, by binding, since when each of its copies has been unhealthy.
	// A restart begins the count anew, which can only delay an eviction.
	ailing sync.Map
	pace   *rate.Limiter
	// turns holds, by binding, when pace lets it leave its tainted clusters.
	turns sync.Map
}

// Lead declares the controller.
func Lead(hub *kube.Cluster, s settings.Settings) {
	c := &controller{
		hub: hub, settings: s, bindings: twin.WatchBindings(hub), clusters: kube.Watch[*cluster.Cluster](hub), works: kube.Watch[*v1alpha1.Work](hub),
		scheduler: scheduling.For(hub), evictions: evictions.For(hub), pace: rate.NewLimiter(rate.Limit(s.EvictionRate), 1),
	}
	c.Controller = kube.NewController(hub, "failover", kube.Parallelism/3, c.reconcile)
	evictions.OnResume(c.evictions, c.bindings.List, c.Controller)
	c.bindings.OnChange(func(old, current *work.ResourceBinding) {
		if b := kube.Either(old, current); len(b.Spec.GracefulEvictionTasks) > 0 || b.Spec.Failover != nil ||
			s.Failover && (old == nil || current == nil || old.Generation != current.Generation) {
			c.Enqueue(kube.KeyOf(b))
		}
	})
	c.works.OnChange(func(old, current *v1alpha1.Work) {
		if current == nil {
			if key, _ := works.Binding.Named(old); key.Name != "" {
				c.Enqueue(key)
			}
		}
	})
	if !s.Failover {
		return
	}
	sweeper := kube.NewController(hub, "failover-sweep", 1, func(_ context.Context, tainted kube.Key) error {
		for _, b := range c.bindings.List() {
			if slices.ContainsFunc(b.Spec.Clusters, named(tainted.Name)) {
				c.Enqueue(kube.KeyOf(b))
			}
		}
		return nil
	})
	c.clusters.OnChange(func(old, current *cluster.Cluster) {
		if old != nil && current != nil && !reflect.DeepEqual(old.Spec.Taints, current.Spec.Taints) &&
			slices.ContainsFunc(current.Spec.Taints, func(t corev1.Taint) bool { return t.Effect == corev1.TaintEffectNoExecute }) {
			sweeper.Enqueue(kube.KeyOf(current))
		}
	})
}

func named(name string) func(work.TargetCluster) bool {
	return func(target work.TargetCluster) bool { return target.Name == name }
}

// pass is one look at a binding.
type pass struct {
	*work.ResourceBinding
	now time.Time
	// again is when something falls due, if anything will.
	again time.Time
}

// reached reports whether a time has come, and otherwise asks for another pass then.
func (p *pass) reached(due time.Time) bool {
	if !p.now.Before(due) {
		return true
	}
	p.again = moment.Sooner(p.again, due)
	return false
}

// reconcile is the only writer of eviction tasks in Fairlead, and writes against the
// version that it read, so that it loses nobody else's.
func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	b, ok := c.bindings.Get(key)
	if !ok || b.DeletionTimestamp != nil {
		c.ailing.Delete(key)
		c.turns.Delete(key)
		return nil
	}
	if c.evictions.Stopped() {
		c.turns.Delete(key) // or all would go at once on resuming
		return nil
	}
	p := &pass{ResourceBinding: b, now: time.Now()}
	next := *b
	next.Spec.GracefulEvictionTasks = c.unfinished(p)
	begun := c.tainted(p)
	for _, task := range c.unhealthy(p) {
		if !slices.ContainsFunc(begun, func(other work.GracefulEvictionTask) bool { return other.FromCluster == task.FromCluster }) {
			begun = append(begun, task)
		}
	}
	if !p.again.IsZero() {
		c.EnqueueAfter(key, p.again.Sub(p.now))
	}
	for _, task := range begun {
		next.Spec.Clusters = slices.DeleteFunc(slices.Clone(next.Spec.Clusters), named(task.FromCluster))
		next.Spec.GracefulEvictionTasks = append(next.Spec.GracefulEvictionTasks, task)
	}
	if reflect.DeepEqual(next.Spec.GracefulEvictionTasks, b.Spec.GracefulEvictionTasks) {
		return nil
	}
	c.scheduler.Schedule(&next.ObjectMeta, &next.Spec, &next.Status)
	if _, err := c.bindings.Update(ctx, &next); err != nil {
		return kube.UnlessGone(err)
	}
	for _, task := range begun {
		for _, obj := range twin.Concerned(c.bindings, b) {
			c.hub.Warn(obj, "EvictWorkloadFromClusterSucceed", fmt.Sprintf("leaving cluster %s: %s", task.FromCluster, task.Message))
		}
	}
	return nil
}
