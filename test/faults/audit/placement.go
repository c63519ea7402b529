package audit

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	podresources "k8s.io/component-helpers/resource"

	volcano "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
)

// partialLimit is the minute after which a partly bound gang is released, and as long again for a new leader.
const partialLimit = 2 * time.Minute

func placedByFairlead(pod *corev1.Pod) bool {
	return pod.Spec.SchedulerName == "volcano" || pod.Spec.SchedulerName == "fairlead"
}

// checkRoom adds up the pods that Fairlead has placed. Other schedulers may race with it.
func (a *Auditor) checkRoom(invariant, where string, room corev1.ResourceList, bound *corev1.Pod, counts func(*corev1.Pod) bool) {
	used := corev1.ResourceList{}
	for pod := range all[*corev1.Pod](a.world, "") {
		if pod.Spec.NodeName != "" && !ended(pod) && placedByFairlead(pod) && counts(pod) {
			for name, amount := range podresources.PodRequests(pod, podresources.PodResourcesOptions{}) {
				amount.Add(used[name])
				used[name] = amount
			}
		}
	}
	for name := range podresources.PodRequests(bound, podresources.PodResourcesOptions{}) {
		if limit, limited := room[name]; limited && limit.Cmp(used[name]) < 0 {
			a.breach(invariant, "pod %s/%s takes %s to %s %s of %s", bound.Namespace, bound.Name, where, new(used[name]), name, &limit)
		}
	}
}

func (a *Auditor) checkNode(bound *corev1.Pod) {
	if node := get[*corev1.Node](a.world, "", bound.Spec.NodeName); node != nil {
		a.checkRoom("over-committed node", node.Name, node.Status.Allocatable, bound, func(pod *corev1.Pod) bool { return pod.Spec.NodeName == node.Name })
	}
}

func (w world) groupOf(pod *corev1.Pod) *volcano.PodGroup {
	return get[*volcano.PodGroup](w, pod.Namespace, pod.Annotations[volcano.GroupNameAnnotation])
}

func (w world) queueOf(pod *corev1.Pod) *volcano.Queue {
	if group := w.groupOf(pod); group != nil {
		return get[*volcano.Queue](w, "", group.Spec.Queue)
	}
	return nil
}

// A pod that is leaving has given its queue's share back, though not yet its node.
func (a *Auditor) checkCapability(bound *corev1.Pod) {
	if queue := a.world.queueOf(bound); queue != nil && len(queue.Spec.Capability) > 0 {
		a.checkRoom("over-committed quota", "Queue "+queue.Name, queue.Spec.Capability, bound, func(pod *corev1.Pod) bool {
			return present(pod) && a.world.queueOf(pod) == queue
		})
	}
}

// gang is the history of a PodGroup.
type gang struct {
	started bool
	partial time.Time // since when, if it is
}

func (a *Auditor) followGang(member *corev1.Pod, now time.Time) {
	group := a.world.groupOf(member)
	if group == nil || a.inherited[group.UID] {
		return
	}
	if a.gangs[group.UID] == nil {
		a.gangs[group.UID] = &gang{}
	}
	var bound, holding int32
	for pod := range all[*corev1.Pod](a.world, group.Namespace) {
		if pod.Spec.NodeName != "" && a.world.groupOf(pod) == group {
			if bound++; present(pod) && !ended(pod) {
				holding++
			}
		}
	}
	switch g := a.gangs[group.UID]; {
	case g.started:
	case bound >= group.Spec.MinMember:
		a.checked["gangs"]++
		*g = gang{started: true}
	case holding == 0:
		g.partial = time.Time{}
	case g.partial.IsZero():
		g.partial = now
	}
}

func (a *Auditor) checkGangs(now time.Time) {
	for uid, g := range a.gangs {
		if group := a.world.byUID[uid]; group == nil {
			delete(a.gangs, uid)
		} else if !g.partial.IsZero() && now.Sub(g.partial) > partialLimit {
			a.breach("lasting partial gang", "%s/%s has held nodes below its minimum for over %s", group.GetNamespace(), group.GetName(), partialLimit)
			*g = gang{started: true}
		}
	}
}
