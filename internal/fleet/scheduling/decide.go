package scheduling

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/engine/assign"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/fleet/eviction"
	"fairlead.dev/fairlead/internal/fleet/room"
	"fairlead.dev/fairlead/internal/kube"
)

// These are written together with spec.clusters. The status, which is written later, could be lost in a crash.
const (
	// groupAnnotation names the entry of clusterAffinities that is in use.
	groupAnnotation = "fairlead.dev/scheduled-affinity"
	// triggerAnnotation holds the rescheduleTriggeredAt that was last served.
	triggerAnnotation = "fairlead.dev/rescheduled-for"
	// overQuotaAnnotation holds, as JSON, what the copies of a binding that is held back still use.
	overQuotaAnnotation = "fairlead.dev/over-quota"
)

// outcome is what a binding should look like now.
type outcome struct {
	// pending says that nothing can be decided until a member has been read.
	pending         bool
	reason, message string
	targets         []work.TargetCluster
	annotations     map[string]string
	decision        assign.Decision
}

func (o outcome) stands(b *work.ResourceBinding) bool {
	return o.pending || slices.Equal(o.targets, b.Spec.Clusters) && maps.Equal(o.annotations, b.Annotations)
}

func (o *outcome) annotate(key, value string) {
	if o.annotations[key] == value {
		return
	}
	annotations := map[string]string{}
	maps.Copy(annotations, o.annotations)
	if annotations[key] = value; value == "" {
		delete(annotations, key)
	}
	o.annotations = annotations
}

// Handles reports whether a binding's clusters are Fairlead's to choose.
func Handles(spec *work.ResourceBindingSpec) bool {
	return spec.Placement != nil && cmp.Or(spec.SchedulerName, policy.DefaultScheduler) == policy.DefaultScheduler
}

func active(b *work.ResourceBinding) bool {
	suspension := b.Spec.Suspension
	return Handles(&b.Spec) && b.DeletionTimestamp == nil && (suspension == nil || suspension.Scheduling == nil || !*suspension.Scheduling)
}

// OverQuota reports whether a binding asks for more than its namespace may use. Its Works
// must stay as they are, since the template's latest form is what does not fit.
func OverQuota(annotations map[string]string) bool { return annotations[overQuotaAnnotation] != "" }

func stamp(b *work.ResourceBinding) string {
	return b.Spec.RescheduleTriggeredAt.UTC().Format(time.RFC3339)
}

func triggered(b *work.ResourceBinding) bool {
	if b.Spec.RescheduleTriggeredAt == nil {
		return false
	}
	if served, ok := b.Annotations[triggerAnnotation]; ok {
		return served != stamp(b)
	}
	return !b.Spec.RescheduleTriggeredAt.Before(b.Status.LastScheduledTime)
}

// appliedPlacement returns the annotation for the binding's placement: the stored one, if that says the same.
func appliedPlacement(b *work.ResourceBinding) string {
	encoded, _ := json.Marshal(b.Spec.Placement) // it has nothing that JSON lacks
	stored := b.Annotations[work.AppliedPlacementAnnotation]
	var applied policy.Placement
	if stored != string(encoded) && json.Unmarshal([]byte(stored), &applied) == nil && equality.Semantic.DeepEqual(&applied, b.Spec.Placement) {
		return stored
	}
	return string(encoded)
}

// whole reports whether a divided workload has all its replicas in clusters that are staying.
// Then it is left alone, since following every change of the fleet would restart pods that work.
func whole(spec *work.ResourceBindingSpec, f *fleet) bool {
	// Karmada sends all of a gang to every cluster, even under a policy that divides.
	copied := unitOf(spec) == assign.Gang && len(spec.Clusters) > 1 && len(spec.Placement.SpreadConstraints) == 0
	if unitOf(spec) != assign.Replicas && !copied || strategyOf(spec.Placement) == assign.Duplicated || len(spec.Clusters) == 0 {
		return false
	}
	left := int(spec.Replicas)
	for _, target := range spec.Clusters {
		if site := f.byName[target.Name]; site == nil || site.view.Leaving {
			return false
		}
		left -= int(target.Replicas)
	}
	return left == 0 || copied
}

// occasion is why a decision is made.
type occasion struct {
	// binding decisions keep the room, the quota and the place in a group that they count on.
	binding bool
	// thorough ones ask the engine even about a workload that is whole.
	thorough bool
	stuck    map[string]int
	// quotas, unless nil, stand in for those of the namespace.
	quotas []*policy.FederatedResourceQuota
}

func (s *Scheduler) decide(b *work.ResourceBinding, on occasion) outcome {
	f, key, placement := s.fleet.Load(), kube.KeyOf(b), appliedPlacement(b)
	o := outcome{reason: work.BindingReasonSuccess, message: "the clusters have been chosen", targets: b.Spec.Clusters, annotations: b.Annotations}
	// Decisions that compete for something take turns, from their first look at it until they have claimed it.
	release := func() {}
	defer func() { release() }()
	compete := sync.OnceFunc(func() {
		if on.binding {
			s.turn.Lock()
			release = s.turn.Unlock
			s.gauge.Release(ticketOf(b))
		}
	})
	if b.Spec.WorkloadAffinityGroups != nil || s.quotas != nil {
		compete()
	}
	refuse := func(reason, message string) outcome {
		o.reason, o.message, o.targets = reason, message, targetsOf(assign.Remaining(f.views, sharesOf(b.Spec.Clusters)))
		return o
	}

	fresh, readings := triggered(b), map[string]room.Reading{}
	asked := on.thorough || fresh || placement != b.Annotations[work.AppliedPlacementAnnotation] || !whole(&b.Spec, f)
	if asked {
		r, err := requestOf(&b.Spec)
		if err != nil {
			return refuse(work.BindingReasonSchedulerError, err.Error())
		}
		r.Group = cmp.Or(b.Annotations[groupAnnotation], b.Status.SchedulerObservedAffinityName)
		r.Fresh, r.Stuck, r.KeepEmpty, r.Bar = fresh, on.stuck, s.settings.PropagateEmpty, s.bar(b, f)
		r.Room = func(c *assign.Cluster) int {
			compete()
			reading := s.gauge.Read(f.byName[c.Name].object, b.Namespace, partsOf(&b.Spec, 1), r.Unit == assign.Gang)
			readings[c.Name], o.pending = reading, o.pending || reading.Pending
			return reading.Times
		}
		if o.decision = assign.Decide(f.views, r); o.pending {
			return o
		}
		o.targets = targetsOf(o.decision.Shares)
		if failure := o.decision.Failure; failure != nil {
			o.reason, o.message = work.BindingReasonUnschedulable, string(explain.Clusters(o.decision))
			if failure.Cause == assign.NoCluster {
				o.reason = work.BindingReasonNoClusterFit
				o.annotate(work.AppliedPlacementAnnotation, placement)
			}
		}
	}
	if s.quotas != nil {
		if on.quotas == nil {
			on.quotas = s.quotas(b.Namespace)
		}
		if excess, used := s.ledger.excess(key, usageOf(b, o.targets), on.quotas); excess != "" {
			o.annotate(overQuotaAnnotation, cmp.Or(b.Annotations[overQuotaAnnotation], encodeUsage(used)))
			return refuse(work.BindingReasonQuotaExceeded, excess)
		}
	}
	o.annotate(overQuotaAnnotation, "")
	if asked && o.decision.Failure == nil {
		o.annotate(work.AppliedPlacementAnnotation, placement)
		o.annotate(groupAnnotation, o.decision.Group)
		if fresh {
			o.annotate(triggerAnnotation, stamp(b))
		}
	}
	if on.binding {
		s.claim(b, o, readings)
	}
	return o
}

func ticketOf(b *work.ResourceBinding) room.Ticket {
	return room.Ticket{Binding: kube.KeyOf(b), Generation: b.Generation}
}

func (s *Scheduler) claim(b *work.ResourceBinding, o outcome, readings map[string]room.Reading) {
	key := kube.KeyOf(b)
	for _, target := range o.targets {
		reading, more := readings[target.Name], int(target.Replicas)
		had := slices.IndexFunc(b.Spec.Clusters, func(t work.TargetCluster) bool { return t.Name == target.Name })
		if had >= 0 {
			more -= int(b.Spec.Clusters[had].Replicas)
		}
		if reading.Times > 0 && (more > 0 || had < 0) {
			s.gauge.Claim(ticketOf(b), reading, partsOf(&b.Spec, min(more, reading.Times)), func() bool { return s.starting(key, target) })
		}
	}
	next := *b
	next.Spec.Clusters, next.Annotations = o.targets, o.annotations
	if s.ledger.set(key, s.entryOf(&next), time.Now().Add(room.ClaimLife)) {
		s.controller.EnqueueAfter(key, room.ClaimLife) // in case the write never comes
		s.entered(key)
	}
}

// starting reports whether a stored binding has a share that is not yet healthy, so that its pods may still come.
func (s *Scheduler) starting(key kube.Key, share work.TargetCluster) bool {
	b, ok := s.bindings.Get(key)
	return ok && awaits(b, share)
}

func awaits(b *work.ResourceBinding, share work.TargetCluster) bool {
	stands := func(t work.TargetCluster) bool { return t.Name == share.Name && t.Replicas >= share.Replicas }
	runs := func(item work.AggregatedStatusItem) bool {
		return item.ClusterName == share.Name && item.Health == work.ResourceHealthy
	}
	return b.DeletionTimestamp == nil && slices.ContainsFunc(b.Spec.Clusters, stands) && !slices.ContainsFunc(b.Status.AggregatedStatus, runs)
}

// bar rules out clusters. What is already in one stays, unless it is evicted.
func (s *Scheduler) bar(b *work.ResourceBinding, f *fleet) func(*assign.Cluster, bool) assign.Objection {
	now, spec := time.Now(), &b.Spec
	return func(c *assign.Cluster, held bool) assign.Objection {
		site := f.byName[c.Name]
		switch {
		case slices.ContainsFunc(spec.GracefulEvictionTasks, func(task work.GracefulEvictionTask) bool { return task.FromCluster == c.Name }):
			return assign.Objection{Reason: assign.Evicting}
		case held:
			return assign.Objection{}
		}
		for _, taint := range site.object.Spec.Taints {
			until, tolerated := eviction.Tolerance(taint, spec.Placement.ClusterTolerations)
			expired := s.settings.Failover && !until.IsZero() && !now.Before(until)
			if taint.Effect != corev1.TaintEffectPreferNoSchedule && (!tolerated || expired) {
				return assign.Objection{Reason: assign.Tainted, Detail: taint.ToString()}
			}
		}
		switch {
		case !site.kinds[kind{spec.Resource.APIVersion, spec.Resource.Kind}]:
			return assign.Objection{Reason: assign.Unserved, Detail: spec.Resource.APIVersion + " " + spec.Resource.Kind}
		case spec.WorkloadAffinityGroups != nil:
			return s.ledger.objection(kube.KeyOf(b), *spec.WorkloadAffinityGroups, c.Name)
		}
		return assign.Objection{}
	}
}
