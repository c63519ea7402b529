// Package podgroup translates Volcano's PodGroups and Queues for the scheduler,
// and the scheduler's decisions back into PodGroup status.
package podgroup

import (
	"cmp"
	"strconv"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	prioritylisters "k8s.io/client-go/listers/scheduling/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/grant"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler"
)

// Scheduling is the scheduler as Volcano's controllers see it. Its listeners
// are added before the cluster's next Start.
type Scheduling struct {
	cluster    *kube.Cluster
	scheduler  *scheduler.Scheduler
	groups     *kube.Store[*schedulingv1beta1.PodGroup]
	priorities prioritylisters.PriorityClassLister
	reporter   *kube.Reporter
	grants     grant.Source

	// known belongs to the scheduler's Update and View.
	known    map[kube.Key]*record
	admitted sync.Map // of types.UID

	onAdmitted  []func(kube.Key)
	onAllocated []func(queue string)
}

// record is the PodGroup that a gang stands for.
type record struct {
	uid types.UID
	// said is the explanation last put in its status, or found there to be good enough.
	said explain.Text
}

// Setup makes PodGroups the gangs of core, which then also answers to "volcano".
func Setup(c *kube.Cluster, core *scheduler.Scheduler, grants grant.Source) (*Scheduling, error) {
	s := &Scheduling{cluster: c, scheduler: core, grants: grants, groups: kube.Watch[*schedulingv1beta1.PodGroup](c), known: map[kube.Key]*record{}}
	core.Group(s, "volcano")
	core.OnOutcome(s.decided)
	s.reporter = kube.NewReporter(s.groups, "podgroup-status", s.report)
	s.groups.OnChange(func(old, group *schedulingv1beta1.PodGroup) {
		s.scheduler.Update(func(state scheduler.State) { s.groupChanged(state, old, group) })
	})
	kube.Watch[*schedulingv1beta1.Queue](c).OnChange(func(old, queue *schedulingv1beta1.Queue) {
		s.scheduler.Update(func(state scheduler.State) { queueChanged(state, old, queue) })
	})
	s.watchGrants()
	return s, s.watchPriorities()
}

// Membership implements scheduler.Dialect.
func (*Scheduling) Membership(pod *corev1.Pod) scheduler.Membership {
	member := scheduler.Membership{
		Gang: pod.Annotations[schedulingv1beta1.GroupNameAnnotation],
		Role: cmp.Or(pod.Annotations[batchv1alpha1.TaskSpecKey], pod.Labels[batchv1alpha1.TaskSpecKey]),
	}
	if pod.Spec.Priority != nil {
		member.Priority = *pod.Spec.Priority
	}
	// These order the pods of one gang only, so a tenant gains nothing by them.
	if text, set := pod.Annotations[schedulingv1beta1.TaskPriorityAnnotation]; set {
		if priority, err := strconv.ParseInt(text, 10, 32); err == nil {
			member.Priority = int32(priority)
		}
	}
	if text, set := pod.Annotations[batchv1alpha1.TaskIndexKey]; set {
		member.Index, _ = strconv.Atoi(text)
	}
	return member
}

func (s *Scheduling) decided(_ scheduler.State, outcome schedule.Outcome) {
	for _, g := range outcome.Admitted {
		key := scheduler.KeyOf(g)
		s.admitted.Store(s.known[key].uid, true)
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

// Allocated returns what a queue's pods take up; for the root, all queues' pods.
func (s *Scheduling) Allocated(queue string) (allocated corev1.ResourceList) {
	s.scheduler.View(func(state scheduler.State) {
		used := state.Used(queue)
		if queue == schedulingv1beta1.RootQueue {
			used = state.UsedByAll()
		}
		allocated = resources.List(state.Space, used)
	})
	return allocated
}

// OnAllocated calls listen, which must not block, when Allocated changes.
func (s *Scheduling) OnAllocated(listen func(queue string)) {
	s.onAllocated = append(s.onAllocated, listen)
}
