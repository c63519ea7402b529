package pods

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/topology"
)

// podSetOf describes count pods like this one.
func podSetOf(name string, count int32, pod *corev1.Pod) kueue.PodSet {
	return podSetFrom(name, count, &corev1.PodTemplateSpec{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec}, kueue.PodGroupPodIndexLabel)
}

func podSetFrom(name string, count int32, template *corev1.PodTemplateSpec, indexLabel string) kueue.PodSet {
	set := kueue.PodSet{
		Name: name, Count: count, Template: corev1.PodTemplateSpec{Spec: *template.Spec.DeepCopy()},
		TopologyRequest: topology.Request(template.Annotations, workload.Ranks{IndexLabel: indexLabel}),
	}
	set.Template.Spec.SchedulingGates = slices.DeleteFunc(set.Template.Spec.SchedulingGates, ownGate)
	claim.DropRepeatedEnv(&set.Template.Spec)
	return set
}

// ownGate includes the topology gate, which Kueue puts on every pod that it holds back.
func ownGate(gate corev1.PodSchedulingGate) bool {
	return gate.Name == kueue.AdmissionGate || gate.Name == kueue.TopologyGate
}

// spokesmen returns the pods whose terms count for all, and those terms. The pods
// must agree on queue and size. Otherwise one that says something outranks one that does not.
func spokesmen(pods roster) (chosen roster, said terms, problem string) {
	first := true
	for t := range pods {
		switch {
		case first:
			said, first = t.terms, false
		case t.terms.queue != said.queue || t.terms.total != said.total:
			return nil, terms{}, "The pods of the group disagree on " + kueue.QueueNameLabel + " or " + kueue.PodGroupTotalCountAnnotation
		case t.terms.rank() > said.rank():
			said = t.terms
		}
	}
	return pods.where(func(t trait) bool { return t.terms == said }), said, ""
}

func (t terms) rank() string {
	return strings.Join([]string{t.gatedBy, t.priorityClass, t.maxTime, fmt.Sprint(t.fast, t.serving, t.prebuilt)}, "\n")
}

// composeGroup returns the pod sets for a group's waiting and succeeded pods. It
// returns none while some have yet to be created, or if there is a problem.
func composeGroup(pods roster) (sets []kueue.PodSet, problem string) {
	_, said, problem := spokesmen(pods)
	if problem != "" || len(pods) == 0 || !said.fast && pods.count() < said.total {
		return nil, problem
	}
	if said.fast {
		lead := pods.oldest(1)[0]
		return []kueue.PodSet{podSetOf(roleOf(lead), said.total, lead)}, ""
	}
	done := pods.at(succeeded)
	for _, pod := range slices.Concat(done.list(), pods.at(waiting).oldest(said.total-done.count())) {
		role := roleOf(pod)
		i := slices.IndexFunc(sets, func(set kueue.PodSet) bool { return set.Name == role })
		switch {
		case i >= 0:
			sets[i].Count++
		case len(sets) == kueue.MaxPodSets:
			return nil, fmt.Sprintf("A pod group can have at most %d roles", kueue.MaxPodSets)
		default:
			sets = append(sets, podSetOf(role, 1, pod))
		}
		if i >= 0 && !fits(pod, &sets[i]) {
			return nil, fmt.Sprintf("Pod %s asks for more than the earlier pods of its role %s", pod.Name, role)
		}
	}
	slices.SortFunc(sets, func(a, b kueue.PodSet) int { return strings.Compare(a.Name, b.Name) })
	return sets, ""
}

func roleOf(pod *corev1.Pod) string {
	if role := pod.Annotations[kueue.RoleHashAnnotation]; role != "" {
		return role
	}
	return roleHash(&pod.Spec)
}

func total(sets []kueue.PodSet) (n int32) {
	for _, set := range sets {
		n += set.Count
	}
	return n
}
