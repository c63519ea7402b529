package scheduling

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/room"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/fleet/twin"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

const (
	// gather lets a burst of changes share one pass over the bindings.
	gather = 250 * time.Millisecond
	// renumber is how often a waiting binding's message may be rewritten for its numbers alone.
	renumber = 30 * time.Second
)

// The sweeper's two jobs.
var sweepAll, sweepParked = kube.Key{Name: "all"}, kube.Key{Name: "parked"}

// Lead declares the controller that reschedules stored bindings.
func Lead(hub *kube.Cluster, config settings.Settings) {
	s := For(hub)
	s.settings, s.bindings, s.gauge = config, twin.WatchBindings(hub), room.New(member.For(hub), s.wake)
	s.controller = kube.NewController(hub, "scheduling", kube.Parallelism/3, s.attend)
	s.sweeper = kube.NewController(hub, "scheduling-sweep", 1, s.sweep)
	if config.EnforceQuota {
		quotas := kube.Watch[*policy.FederatedResourceQuota](hub)
		s.quotas = quotas.InNamespace()
		quotas.OnChange(func(old, current *policy.FederatedResourceQuota) {
			if old == nil || current == nil || old.Generation != current.Generation {
				s.wake()
			}
		})
	}
	kube.Watch[*cluster.Cluster](hub).OnChange(func(old, current *cluster.Cluster) {
		next, matters := s.fleet.Load().with(kube.Either(old, current).Name, current)
		s.fleet.Store(next)
		if matters {
			s.sweeper.EnqueueAfter(sweepAll, gather)
		} else {
			s.wake()
		}
		if current == nil {
			s.gauge.Forget(old.Name)
		}
	})
	s.bindings.OnChange(func(old, current *work.ResourceBinding) {
		key := kube.KeyOf(kube.Either(old, current))
		if old != nil && current != nil && old.Generation == current.Generation && OverQuota(old.Annotations) == OverQuota(current.Annotations) {
			return
		}
		if s.ledger.set(key, s.entryOf(current), time.Time{}) {
			s.entered(key)
		}
		s.controller.Enqueue(key)
	})
}

// wait is what is remembered of a parked binding.
type wait struct {
	uid        types.UID
	generation int64
	// written is when its status last was.
	written time.Time
	// announced is the reason that an Event last gave.
	announced string
}

// attend sends a binding that is still waiting for the same thing to its place in line.
func (s *Scheduler) attend(ctx context.Context, key kube.Key) error {
	parked, _ := s.parked.Load(key)
	w, _ := parked.(wait)
	if b, ok := s.bindings.Get(key); ok && w.uid == b.UID && w.generation == b.Generation && s.controller.Failures(key) == 0 {
		s.wake()
		return nil
	}
	return s.reconcile(ctx, key)
}

// announce records on a binding and its template why it is now in the clusters that it names.
func (s *Scheduler) announce(b *work.ResourceBinding, reason, why string) {
	var names []string
	for _, target := range b.Spec.Clusters {
		names = append(names, target.Name)
	}
	for _, obj := range twin.Concerned(s.bindings, b) {
		s.hub.Note(obj, reason, why+"; its clusters are "+cmp.Or(strings.Join(names, ", "), "none"))
	}
}

// wake has the waiting bindings tried again soon.
func (s *Scheduler) wake() { s.sweeper.EnqueueAfter(sweepParked, gather) }

// entered announces a change in the ledger.
func (s *Scheduler) entered(key kube.Key) {
	s.wake()
	if handle := s.onUse.Load(); handle != nil {
		(*handle)(key.Namespace)
	}
}

func priority(b *work.ResourceBinding) int32 {
	if b.Spec.SchedulePriority == nil {
		return 0
	}
	return b.Spec.SchedulePriority.Priority
}

func (s *Scheduler) sweep(ctx context.Context, job kube.Key) error {
	var waiting []*work.ResourceBinding
	for key := range s.parked.Range {
		if b, ok := s.bindings.Get(key.(kube.Key)); ok {
			waiting = append(waiting, b)
		}
	}
	// One at a time, so that what has come free goes to the first in line.
	slices.SortFunc(waiting, func(a, b *work.ResourceBinding) int {
		return cmp.Or(cmp.Compare(priority(b), priority(a)), a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	for _, b := range waiting {
		if key := kube.KeyOf(b); s.reconcile(ctx, key) != nil {
			s.parked.Delete(key) // the controller retries it, with backoff
			s.controller.Enqueue(key)
		}
	}
	if job == sweepAll {
		for _, b := range s.bindings.List() {
			s.controller.Enqueue(kube.KeyOf(b))
		}
	}
	return nil
}

func (s *Scheduler) reconcile(ctx context.Context, key kube.Key) error {
	// The sweeper calls this too, and an older look at a binding must not unpark it after a newer one.
	defer s.looks.Take(&metav1.ObjectMeta{UID: types.UID(key.String())})()
	b, ok := s.bindings.Get(key)
	if until := s.ledger.assumedUntil(key); time.Now().Before(until) {
		s.controller.EnqueueAfter(key, time.Until(until))
	} else if !until.IsZero() && s.ledger.set(key, s.entryOf(b), time.Time{}) {
		s.entered(key)
	}
	if !ok || !active(b) {
		s.parked.Delete(key)
		return nil
	}
	// It is parked before it is tried, or it would miss what comes free meanwhile.
	parked, _ := s.parked.Load(key)
	w, _ := parked.(wait)
	w.uid, w.generation = b.UID, b.Generation
	s.parked.Store(key, w)
	o := s.decide(b, occasion{binding: true})
	if o.pending {
		return nil
	}
	b, err := s.store(ctx, b, o)
	if err != nil {
		return kube.UnlessGone(err)
	}
	stored := meta.FindStatusCondition(b.Status.Conditions, work.Scheduled)
	if o.reason == work.BindingReasonSuccess {
		if w.announced != "" {
			s.announce(b, "ScheduleBindingSucceed", "its wait is over")
		}
		// The first success shares a write with the news from the members.
		if s.parked.Delete(key); stored == nil {
			return nil
		}
	} else if w.announced != o.reason {
		w.announced = o.reason
		s.parked.Store(key, w)
		for _, obj := range twin.Concerned(s.bindings, b) {
			s.hub.Complain(obj, "ScheduleBindingFailed", o.reason+": the condition Scheduled of the binding "+b.Name+" says why")
		}
	}
	next, changed := *b, false
	if next.Status, changed = o.status(b); !changed {
		return nil
	}
	if o.reason != work.BindingReasonSuccess {
		if left := renumber - time.Since(w.written); stored != nil && stored.Reason == o.reason && left > 0 {
			s.controller.EnqueueAfter(key, left)
			return nil
		}
		w.written = time.Now()
		s.parked.Store(key, w)
	}
	_, err = s.bindings.UpdateStatus(kube.InLane(ctx, kube.Background), &next)
	return kube.UnlessGone(err)
}
