package scheduling

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/room"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/fleet/twin"
	"fairlead.dev/fairlead/internal/kube"
)

// Scheduler decides for one hub.
type Scheduler struct {
	hub      *kube.Cluster
	settings settings.Settings
	bindings twin.Bindings
	// quotas is nil unless they are enforced.
	quotas func(namespace string) []*policy.FederatedResourceQuota

	fleet  atomic.Pointer[fleet]
	gauge  *room.Gauge
	ledger *ledger
	onUse  atomic.Pointer[func(namespace string)]
	turn   sync.Mutex

	controller, sweeper *kube.Controller
	looks               kube.Turns
	// parked holds a wait by key.
	parked sync.Map
}

// For returns the hub's one Scheduler. It works once Lead has been called and the hub has started.
func For(hub *kube.Cluster) *Scheduler {
	return kube.Shared(hub, func() *Scheduler {
		s := &Scheduler{hub: hub, ledger: newLedger()}
		s.fleet.Store(&fleet{})
		return s
	})
}

func assemble(m *metav1.ObjectMeta, spec *work.ResourceBindingSpec, status *work.ResourceBindingStatus) *work.ResourceBinding {
	return &work.ResourceBinding{ObjectMeta: *m, Spec: *spec, Status: *status}
}

// Schedule brings up to date the clusters and annotations of a binding that is about to
// be written. It replaces the slice and the map, so a shallow copy will do.
func (s *Scheduler) Schedule(m *metav1.ObjectMeta, spec *work.ResourceBindingSpec, status *work.ResourceBindingStatus) {
	if b := assemble(m, spec, status); active(b) {
		o := s.decide(b, occasion{binding: true})
		spec.Clusters, m.Annotations = o.targets, o.annotations
	}
}

// Report fills in the scheduler's part of a stored binding's status. A shallow copy will do.
func (s *Scheduler) Report(m *metav1.ObjectMeta, spec *work.ResourceBindingSpec, status *work.ResourceBindingStatus) {
	b := assemble(m, spec, status)
	if !active(b) {
		return
	}
	if o := s.decide(b, occasion{}); !o.pending && o.stands(b) {
		*status, _ = o.status(b)
	}
}

// status returns what b should report, and whether its Scheduled condition says something else now.
func (o outcome) status(b *work.ResourceBinding) (status work.ResourceBindingStatus, changed bool) {
	status = b.Status
	status.Conditions = slices.Clone(status.Conditions)
	condition := metav1.Condition{Type: work.Scheduled, Status: metav1.ConditionFalse, Reason: o.reason, Message: o.message}
	if o.reason != work.BindingReasonSuccess {
		changed = meta.SetStatusCondition(&status.Conditions, condition)
		return status, changed
	}
	if condition.Status = metav1.ConditionTrue; !meta.IsStatusConditionTrue(status.Conditions, work.Scheduled) {
		changed = meta.SetStatusCondition(&status.Conditions, condition)
	}
	if changed || status.SchedulerObservedGeneration != b.Generation {
		status.SchedulerObservedGeneration, status.LastScheduledTime = b.Generation, new(metav1.NewTime(time.Now().Truncate(time.Second)))
	}
	if group := b.Annotations[groupAnnotation]; group != "" || len(b.Spec.Placement.ClusterAffinities) == 0 {
		status.SchedulerObservedAffinityName = group
	}
	return status, changed
}

// Settled reports whether a stored binding has all the clusters and replicas that it should.
func (s *Scheduler) Settled(b *work.ResourceBinding) bool {
	if !active(b) {
		return b.Status.SchedulerObservedGeneration == b.Generation
	}
	o := s.decide(b, occasion{})
	return !o.pending && o.stands(b) && o.reason == work.BindingReasonSuccess
}

// Move takes replicas that are stuck in some clusters to others, as far as those have room.
func (s *Scheduler) Move(ctx context.Context, b *work.ResourceBinding, stuck map[string]int) error {
	if !active(b) {
		return nil
	}
	o := s.decide(b, occasion{binding: true, thorough: true, stuck: stuck})
	if o.reason != work.BindingReasonSuccess || o.stands(b) {
		return nil
	}
	b, err := s.store(ctx, b, o)
	if err == nil {
		s.announce(b, "DescheduleBindingSucceed", "replicas that found no node have moved")
	}
	return err
}

// store writes an outcome, unless the binding has it already.
func (s *Scheduler) store(ctx context.Context, b *work.ResourceBinding, o outcome) (*work.ResourceBinding, error) {
	if o.stands(b) {
		return b, nil
	}
	next := *b
	next.Spec.Clusters, next.Annotations = o.targets, o.annotations
	return s.bindings.Update(ctx, &next)
}
