package scheduler

import (
	"maps"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	podresources "k8s.io/component-helpers/resource"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler/filters"
)

func (s *Scheduler) nodeChanged(old, node *corev1.Node) {
	if node == nil {
		s.filters.RemoveNode(old.Name)
		s.state.RemoveNode(old.Name)
		return
	}
	s.filters.SetNode(node)
	if old == nil || !maps.Equal(old.Labels, node.Labels) || !reflect.DeepEqual(old.Spec, node.Spec) ||
		!equality.Semantic.DeepEqual(old.Status.Allocatable, node.Status.Allocatable) ||
		!reflect.DeepEqual(old.Status.Images, node.Status.Images) || !slices.Equal(old.Status.DeclaredFeatures, node.Status.DeclaredFeatures) {
		s.state.SetNode(node.Name, resources.Offered(s.state.Space, node.Status.Allocatable))
		s.state.Restrict(node.Name, node.Spec.Unschedulable || slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool {
			return t.Effect != corev1.TaintEffectPreferNoSchedule
		}))
	}
}

func (s *Scheduler) disturbed(state State) {
	var dims []vector.Dim
	for _, name := range s.filters.DeviceResources() {
		dims = append(dims, state.Space.Dim(string(name)))
	}
	state.Delegate(dims)
	state.Disturb()
}

func (s *Scheduler) podChanged(old, pod *corev1.Pod) {
	id := string(kube.Either(old, pod).UID)
	if pod == nil || pod.DeletionTimestamp != nil {
		s.commits.abandon(id)
	}
	var member Membership
	if s.dialect == nil {
		member = s.keepLoneGang(old, pod)
	} else if pod != nil {
		member = s.dialect.Membership(pod)
	}
	if pod == nil {
		s.state.RemovePod(id)
		return
	}
	spec := schedule.PodSpec{
		Role: member.Role, Priority: member.Priority, Index: member.Index, Name: pod.Name,
		Ours: slices.Contains(s.names, pod.Spec.SchedulerName), Node: pod.Spec.NodeName,
		Unit: member.Unit, Protected: member.Protected, ProtectedUntil: member.ProtectedUntil,
	}
	describeTimes(&spec, pod)
	if member.Gang != "" {
		spec.Gang = kube.Key{Namespace: pod.Namespace, Name: member.Gang}.String()
	}
	spec.State = stateOf(pod, spec.Ours && spec.Gang != "")
	if spec.Gang == "" && (spec.State == schedule.Held || spec.State >= schedule.Succeeded) {
		s.state.RemovePod(id)
		return
	}

	var class placement.Class
	var rules *filters.Pod
	if known := s.state.Pod(id); known == nil {
		rules = s.filters.NewPod(pod)
	} else if class, rules = known.Spec().Shape.Class, rulesOf(known); rules.Update(pod) {
		s.state.Reconsider(id)
	}
	if spec.State == schedule.Waiting {
		class = s.filters.Constrain(s.filters.Class(&pod.Spec), member.Constraint)
	}
	// As kube-scheduler does, charge the larger side of a resize under way.
	request := resources.Vector(s.state.Space, podresources.PodRequests(pod, podresources.PodResourcesOptions{
		UseStatusResources: true, InPlacePodLevelResourcesVerticalScalingEnabled: true,
	}))
	request.Set(vector.Pods, 1)
	spec.Shape, spec.Rules, spec.Sociable = placement.NewShape(class, request), rules, rules.Sociable()
	s.state.SetPod(id, spec)
}

// loneQueue holds the gangs of one that pods form when no dialect groups them.
const loneQueue = "(no queue)"

func (s *Scheduler) keepLoneGang(old, pod *corev1.Pod) (member Membership) {
	name := kube.KeyOf(kube.Either(old, pod)).String()
	if pod == nil || pod.Spec.SchedulerName != Name || pod.Spec.NodeName != "" {
		s.state.RemoveGang(name)
		return member
	}
	s.state.SetGang(name, schedule.GangSpec{
		Queue: loneQueue, Priority: corev1helpers.PodPriority(pod), Created: pod.CreationTimestamp.Time, MinPods: 1,
	}, schedule.Admitted)
	return Membership{Gang: pod.Name}
}

func stateOf(pod *corev1.Pod, placeable bool) schedule.State {
	bound, leaving := pod.Spec.NodeName != "", pod.DeletionTimestamp != nil
	switch phase := pod.Status.Phase; {
	case leaving && (!bound || phase == corev1.PodSucceeded || phase == corev1.PodFailed):
		return schedule.Held
	case leaving:
		return schedule.Leaving
	case phase == corev1.PodSucceeded:
		return schedule.Succeeded
	case phase == corev1.PodFailed:
		return schedule.Failed
	case bound && phase == corev1.PodRunning:
		return schedule.Running
	case bound:
		return schedule.Bound
	case placeable && len(pod.Spec.SchedulingGates) == 0:
		return schedule.Waiting
	default:
		return schedule.Held
	}
}

func rulesOf(p *schedule.Pod) *filters.Pod { return p.Spec().Rules.(*filters.Pod) }
