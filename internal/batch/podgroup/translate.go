package podgroup

import (
	"cmp"
	"maps"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler"
)

var phases = map[schedule.Phase]schedulingv1beta1.PodGroupPhase{
	schedule.Queued:   schedulingv1beta1.PodGroupPending,
	schedule.Admitted: schedulingv1beta1.PodGroupInqueue,
	schedule.Started:  schedulingv1beta1.PodGroupRunning,
	schedule.Short:    schedulingv1beta1.PodGroupUnknown,
	schedule.Finished: schedulingv1beta1.PodGroupCompleted,
}

func storedPhase(group *schedulingv1beta1.PodGroup) schedule.Phase {
	for phase, name := range phases {
		if name == group.Status.Phase {
			return phase
		}
	}
	return schedule.Queued
}

func (s *Scheduling) groupChanged(state scheduler.State, old, group *schedulingv1beta1.PodGroup) {
	key := kube.KeyOf(kube.Either(old, group))
	if group == nil {
		state.RemoveGang(key.String())
		s.admitted.Delete(old.UID)
		delete(s.known, key)
		return
	}
	if s.known[key] == nil {
		s.known[key] = &record{uid: group.UID}
	}
	spec := schedule.GangSpec{
		Queue:    cmp.Or(group.Spec.Queue, schedulingv1beta1.DefaultQueue),
		Priority: s.priority(group.Spec.PriorityClassName),
		Created:  group.CreationTimestamp.Time,
		Prepaid:  s.prepaid(group),
		MinPods:  int(group.Spec.MinMember),
	}
	// Creation times are in whole seconds.
	spec.Sequence, _ = strconv.ParseUint(group.ResourceVersion, 10, 64)
	if len(group.Spec.MinTaskMember) > 0 {
		spec.MinByRole = make(map[string]int, len(group.Spec.MinTaskMember))
		for role, minimum := range group.Spec.MinTaskMember {
			spec.MinByRole[role] = max(0, int(minimum))
		}
	}
	minimum := maps.Clone(group.Spec.MinResources)
	maps.DeleteFunc(minimum, func(name corev1.ResourceName, _ resource.Quantity) bool { return quotaStyle(string(name)) })
	spec.MinResources = resources.Vector(state.Space, minimum)
	state.SetGang(key.String(), spec, storedPhase(group))
	s.reporter.Touch(key) // a client's update replaces the status too
}

// quotaStyle is true for the keys that mean something to a ResourceQuota and nothing to a node.
func quotaStyle(name string) bool {
	return strings.HasPrefix(name, "count/") || strings.HasPrefix(name, "requests.") || strings.HasPrefix(name, "limits.")
}

func (s *Scheduling) priority(class string) int32 {
	if named, err := s.priorities.Get(class); err == nil {
		return named.Value
	}
	classes, _ := s.priorities.List(labels.Everything()) // a cache's List does not fail
	var lowest *int32
	for _, c := range classes {
		if c.GlobalDefault && (lowest == nil || c.Value < *lowest) {
			lowest = &c.Value
		}
	}
	return *cmp.Or(lowest, new(int32))
}

func (s *Scheduling) watchPriorities() error {
	classes := s.cluster.Informers.Scheduling().V1().PriorityClasses()
	s.priorities = classes.Lister()
	_, err := classes.Informer().AddEventHandler(kube.OnAnyChange(func() {
		s.scheduler.Update(func(state scheduler.State) {
			for key := range s.known {
				if group, ok := s.groups.Get(key); ok && group.UID == s.known[key].uid {
					spec := state.Gang(key.String()).Spec()
					spec.Priority = s.priority(group.Spec.PriorityClassName)
					state.SetGang(key.String(), spec, storedPhase(group))
				}
			}
		})
	}))
	return err
}

func queueChanged(state scheduler.State, old, queue *schedulingv1beta1.Queue) {
	if queue == nil {
		state.RemoveQueue(old.Name)
		return
	}
	if queue.Name == schedulingv1beta1.RootQueue {
		// The root stands for the whole cluster, and holds no jobs.
		state.SetQueue(queue.Name, schedule.QueueSpec{Closed: true})
		return
	}
	terms := quota.Terms{
		Weight:     int(queue.Spec.Weight),
		Guarantee:  resources.Offered(state.Space, queue.Spec.Guarantee.Resource),
		Capability: map[vector.Dim]int64{},
	}
	for name, quantity := range queue.Spec.Capability {
		if !quantity.IsZero() || name != corev1.ResourceCPU && name != corev1.ResourceMemory {
			terms.Capability[state.Space.Dim(string(name))] = resources.Amount(name, quantity)
		}
	}
	state.SetQueue(queue.Name, schedule.QueueSpec{
		Terms:    terms,
		Priority: int(queue.Spec.Priority),
		Closed:   queue.State() != schedulingv1beta1.QueueOpen,
		FIFO:     queue.Spec.DequeueStrategy == schedulingv1beta1.DequeueStrategyFIFO,
	})
}
