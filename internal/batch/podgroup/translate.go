package podgroup

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/advice"
	"fairlead.dev/fairlead/internal/engine/schedule"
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
		if s.underQuota(key.Namespace) {
			s.quotas.outdated[key.Namespace] = true
		}
		return
	}
	known := s.known[key]
	if known == nil {
		known = &record{}
		if s.known[key] = known; s.underQuota(key.Namespace) && storedPhase(group) == schedule.Queued {
			known.barred, s.quotas.outdated[key.Namespace] = unchecked, true
		}
	}
	regrouped := known.group == nil || known.group.Queue() != group.Queue() || !maps.Equal(known.group.Annotations, group.Annotations) ||
		!reflect.DeepEqual(known.group.Spec.SubGroupPolicy, group.Spec.SubGroupPolicy)
	if known.group = group; regrouped {
		known.subgroups, known.advice.Tasks = readSubgroups(group.Spec.SubGroupPolicy), advice.ReadTasks(group.Annotations)
	}
	known.advice.Bounded = group.Spec.NetworkTopology != nil || slices.ContainsFunc(known.subgroups, func(p subgroups) bool { return p.NetworkTopology != nil })
	if s.setGang(state, key, known); regrouped {
		s.scheduler.Refeed(key)
	}
	if s.cluster.IsShadow() {
		state.Believe(key.String(), storedPhase(group))
	}
	s.reporter.Touch(key) // a client's update replaces the status too
}

func (s *Scheduling) setGang(state scheduler.State, key kube.Key, known *record) {
	group := known.group
	class := s.priorityClass(group.Spec.PriorityClassName)
	spec := schedule.GangSpec{
		Queue:       group.Queue(),
		Priority:    class.Value,
		NeverEvicts: class.PreemptionPolicy != nil && *class.PreemptionPolicy == corev1.PreemptNever,
		Created:     group.CreationTimestamp.Time,
		Deadline:    s.deadline(group),
		RunTime:     scheduler.ExpectedRuntime(group),
		Barred:      known.barred,
		Bound:       s.bound(group.Spec.NetworkTopology),
		Units:       s.units(known.subgroups),
		MinPods:     int(group.Spec.MinMember),
	}
	var granted time.Duration
	if granted, spec.Prepaid = s.prepaid(group); granted > 0 && (spec.RunTime == 0 || granted < spec.RunTime) {
		spec.RunTime = granted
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
}

func (s *Scheduling) deadline(group *schedulingv1beta1.PodGroup) (deadline time.Time) {
	if !s.settings.Deadlines {
		return deadline
	}
	const key = schedulingv1beta1.WaitingTimeAnnotation
	own, _ := time.ParseDuration(cmp.Or(group.Annotations[schedulingv1beta1.KeyPrefix+key], group.Annotations[key]))
	if patience := cmp.Or(max(own, 0), s.settings.WaitingTime); patience > 0 {
		deadline = group.CreationTimestamp.Add(patience)
	}
	return deadline
}

// quotaStyle is true for the keys that mean something to a ResourceQuota and nothing to a node.
func quotaStyle(name string) bool {
	return strings.HasPrefix(name, "count/") || strings.HasPrefix(name, "requests.") || strings.HasPrefix(name, "limits.")
}

// priorityClass falls back on the cluster's default, and then on an empty class.
func (s *Scheduling) priorityClass(name string) *schedulingv1.PriorityClass {
	if named, err := s.priorities.Get(name); err == nil {
		return named
	}
	classes, _ := s.priorities.List(labels.Everything()) // a cache's List does not fail
	var lowest *schedulingv1.PriorityClass
	for _, c := range classes {
		if c.GlobalDefault && (lowest == nil || c.Value < lowest.Value) {
			lowest = c
		}
	}
	return cmp.Or(lowest, &noPriority)
}

var noPriority schedulingv1.PriorityClass

func (s *Scheduling) watchPriorities() {
	classes := s.cluster.Informers.Scheduling().V1().PriorityClasses()
	s.priorities = classes.Lister()
	kube.Listen(classes.Informer(), kube.OnAnyChange(func() { s.scheduler.Update(s.retranslate) }))
}

// retranslate is for when something that all gangs' specs draw on has changed.
func (s *Scheduling) retranslate(state scheduler.State) {
	for key, known := range s.known {
		s.setGang(state, key, known)
	}
}
