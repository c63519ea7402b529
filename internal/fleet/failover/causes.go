package failover

import (
	"cmp"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/eviction"
	"fairlead.dev/fairlead/internal/kube"
)

const defaultTolerationSeconds = 300

// tainted returns a task for each cluster that has a NoExecute taint which the binding no longer tolerates.
func (c *controller) tainted(p *pass) (tasks []work.GracefulEvictionTask) {
	if !c.settings.Failover || p.Spec.Placement == nil {
		return nil
	}
	behavior := &policy.ClusterFailoverBehavior{}
	if p.Spec.Failover != nil {
		behavior = cmp.Or(p.Spec.Failover.Cluster, behavior)
	}
	for _, target := range p.Spec.Clusters {
		member, ok := c.clusters.Get(kube.Key{Name: target.Name})
		if !ok {
			continue
		}
		for _, taint := range member.Spec.Taints {
			until, tolerated := eviction.Tolerance(taint, p.Spec.Placement.ClusterTolerations)
			if taint.Effect == corev1.TaintEffectNoExecute && (!tolerated || !until.IsZero() && p.reached(until)) {
				task := p.task(target, behavior.PurgeMode, behavior.StatePreservation, "the taint "+taint.ToString()+" is not tolerated")
				task.Reason, task.Producer = work.EvictionReasonTaintUntolerated, "TaintManager"
				tasks = append(tasks, task)
				break
			}
		}
	}
	if !c.turnHasCome(p, len(tasks) > 0) {
		return nil
	}
	return tasks
}

// turnHasCome paces evictions, so that a taint set in error can be taken back before everything has moved.
func (c *controller) turnHasCome(p *pass, wanted bool) bool {
	key := kube.KeyOf(p)
	type turn struct {
		at     time.Time
		cancel func()
	}
	known, ok := c.turns.Load(key)
	if !wanted {
		if c.turns.Delete(key); ok {
			known.(turn).cancel()
		}
		return false
	}
	if !ok {
		reservation := c.pace.ReserveN(p.now, 1)
		known = turn{p.now.Add(reservation.DelayFrom(p.now)), reservation.Cancel}
		c.turns.Store(key, known)
	}
	return p.reached(known.(turn).at)
}

// unhealthy returns a task for each cluster in which the copy has been unhealthy for too long.
func (c *controller) unhealthy(p *pass) (tasks []work.GracefulEvictionTask) {
	key := kube.KeyOf(p)
	known, _ := c.ailing.LoadAndDelete(key)
	if p.Spec.Failover == nil || p.Spec.Failover.Application == nil {
		return nil
	}
	behavior, ailing := p.Spec.Failover.Application, map[string]time.Time{}
	before, _ := known.(map[string]time.Time)
	toleration := time.Duration(ptr.Deref(behavior.DecisionConditions.TolerationSeconds, defaultTolerationSeconds)) * time.Second
	for _, target := range p.Spec.Clusters {
		if p.report(target.Name).Health != work.ResourceUnhealthy {
			continue
		}
		ailing[target.Name] = cmp.Or(before[target.Name], p.now)
		if !p.reached(ailing[target.Name].Add(toleration)) {
			continue
		}
		task := p.task(target, behavior.PurgeMode, behavior.StatePreservation, fmt.Sprintf("the copy has been unhealthy for %s", toleration))
		task.Reason, task.Producer = work.EvictionReasonApplicationFailure, "resource-binding-application-failover-controller"
		if task.GracePeriodSeconds = behavior.GracePeriodSeconds; task.PurgeMode == policy.PurgeModeNever {
			task.SuppressDeletion = new(true)
		}
		tasks = append(tasks, task)
	}
	if len(ailing) > 0 {
		c.ailing.Store(key, ailing)
	}
	return tasks
}
