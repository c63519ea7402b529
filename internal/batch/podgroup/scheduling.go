// Package podgroup translates Volcano's PodGroups and Queues for the scheduler,
// and the scheduler's decisions back into PodGroup status.
package podgroup

import (
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	prioritylisters "k8s.io/client-go/listers/scheduling/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/advice"
	"fairlead.dev/fairlead/internal/batch/grant"
	"fairlead.dev/fairlead/internal/batch/hypernode"
	"fairlead.dev/fairlead/internal/batch/lineage"
	"fairlead.dev/fairlead/internal/batch/settings"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler"
	"fairlead.dev/fairlead/internal/scheduler/filters"
)

// Scheduling is the scheduler as Volcano's controllers see it. Its listeners
// are added before the cluster's next Start.
type Scheduling struct {
	cluster    *kube.Cluster
	scheduler  *scheduler.Scheduler
	groups     *kube.Store[*schedulingv1beta1.PodGroup]
	queues     *kube.Store[*schedulingv1beta1.Queue]
	pods       *kube.Store[*corev1.Pod]
	tree       lineage.Tree
	priorities prioritylisters.PriorityClassLister
	reporter   *kube.Reporter
	grants     grant.Source

	latest   atomic.Pointer[settings.Settings]
	admitted sync.Map // of types.UID

	// These belong to the scheduler's Update and View.
	known       map[kube.Key]*record
	settings    *settings.Settings
	tiers       map[string]int
	constraints map[string]filters.Constraint // by queue
	advisor     advice.Advisor
	quotas      namespaceQuotas

	onAdmitted  []func(kube.Key)
	onAllocated []func(queue string)
}

// record is the PodGroup that a gang stands for.
type record struct {
	group     *schedulingv1beta1.PodGroup
	subgroups []subgroups
	advice    advice.Group
	barred    string
	// said is the explanation last put in its status, or found there to be good enough.
	said explain.Text
}

// Setup makes PodGroups the gangs of core, which then also answers to "volcano".
func Setup(c *kube.Cluster, core *scheduler.Scheduler, grants grant.Source) *Scheduling {
	s := &Scheduling{cluster: c, scheduler: core, grants: grants, groups: kube.Watch[*schedulingv1beta1.PodGroup](c), known: map[kube.Key]*record{}}
	s.queues, s.pods, s.constraints = kube.Watch[*schedulingv1beta1.Queue](c), kube.Watch[*corev1.Pod](c), map[string]filters.Constraint{}
	s.tree = lineage.Cached(s.queues)
	core.Group(s, "volcano")
	core.OnOutcome(s.decided)
	core.OnOutcome(s.checkQuotas)
	// The settings go first, since all that follows reads them.
	s.watchSettings()
	s.watchQuotas()
	hypernode.Setup(c, core, s.setTopology)
	s.reporter = kube.NewReporter(s.groups, "podgroup-status", s.report)
	s.groups.OnChange(func(old, group *schedulingv1beta1.PodGroup) {
		s.scheduler.Update(func(state scheduler.State) { s.groupChanged(state, old, group) })
	})
	s.queues.OnChange(func(old, queue *schedulingv1beta1.Queue) {
		s.scheduler.Update(func(state scheduler.State) { s.queueChanged(state, old, queue) })
	})
	s.watchGrants()
	s.watchPriorities()
	return s
}

func (s *Scheduling) decided(_ scheduler.State, outcome schedule.Outcome) {
	for _, g := range outcome.Admitted {
		key := scheduler.KeyOf(g)
		s.admitted.Store(s.known[key].group.UID, true)
		for _, listen := range s.onAdmitted {
			listen(key)
		}
	}
	for _, g := range outcome.Gangs {
		s.reporter.Touch(scheduler.KeyOf(g))
	}
	if len(outcome.Queues) > 0 {
		for _, queue := range append(outcome.Queues, schedulingv1beta1.RootQueue) {
			for _, listen := range s.onAllocated {
				listen(queue)
			}
		}
	}
}

// Explainable implements scheduler.Dialect.
func (s *Scheduling) Explainable(gang kube.Key) { s.reporter.Touch(gang) }

// Admitted reports whether a group may have pods, which its status shows only later.
func (s *Scheduling) Admitted(group *schedulingv1beta1.PodGroup) bool {
	_, admitted := s.admitted.Load(group.UID)
	return admitted || storedPhase(group) != schedule.Queued
}

// OnAdmitted calls listen, which must not block, for each group that is admitted.
func (s *Scheduling) OnAdmitted(listen func(group kube.Key)) {
	s.onAdmitted = append(s.onAdmitted, listen)
}

// Allocated returns what a queue's pods take up, with those of the queues below it.
func (s *Scheduling) Allocated(queue string) (allocated corev1.ResourceList) {
	s.scheduler.View(func(state scheduler.State) {
		allocated = resources.List(state.Space, s.used(state, queue))
	})
	return allocated
}

// OnAllocated calls listen, which must not block, when Allocated changes.
func (s *Scheduling) OnAllocated(listen func(queue string)) {
	s.onAllocated = append(s.onAllocated, listen)
}
