package podgroup

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	quotav1 "k8s.io/apiserver/pkg/quota/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/gang"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler"
)

// unchecked bars a new group for the one pass in which it has yet to be compared with the others.
const unchecked = "its namespace's ResourceQuota has yet to be checked"

// namespaceQuotas keeps two gangs from each creating part of its pods under one ResourceQuota.
type namespaceQuotas struct {
	// in lists a namespace's quotas, but for those with scopes, which cover only some pods.
	in       func(namespace string) []*corev1.ResourceQuota
	groupsIn func(namespace string) []*schedulingv1beta1.PodGroup
	podsIn   func(namespace string) []*corev1.Pod
	outdated map[string]bool // belongs to the scheduler's Update
}

func (s *Scheduling) watchQuotas() {
	store := kube.Watch[*corev1.ResourceQuota](s.cluster)
	s.quotas = namespaceQuotas{
		in: store.Index("unscoped", func(q *corev1.ResourceQuota) []string {
			if len(q.Spec.Scopes) > 0 || q.Spec.ScopeSelector != nil {
				return nil
			}
			return []string{q.Namespace}
		}),
		groupsIn: s.groups.InNamespace(),
		podsIn:   s.pods.InNamespace(),
		outdated: map[string]bool{},
	}
	outdate := func(namespace string) {
		s.scheduler.Update(func(scheduler.State) {
			if s.settings.ResourceQuota {
				s.quotas.outdated[namespace] = true
			}
		})
	}
	store.OnChange(func(old, current *corev1.ResourceQuota) { outdate(kube.Either(old, current).Namespace) })
	s.pods.OnChange(func(old, current *corev1.Pod) {
		if kube.Live(old) && !kube.Live(current) && len(s.quotas.in(old.Namespace)) > 0 {
			outdate(old.Namespace)
		}
	})
}

// taken is the least that a quota's status will show once it has caught up with these pods.
func taken(pods []*corev1.Pod) (total corev1.ResourceList) {
	for _, pod := range pods {
		if kube.Live(pod) {
			total = gang.Add(total, &pod.Spec, 1)
		}
	}
	return total
}

func (s *Scheduling) underQuota(namespace string) bool {
	return s.settings.ResourceQuota && len(s.quotas.in(namespace)) > 0
}

// checkQuotas follows each pass, and asks for another if it changes anything.
func (s *Scheduling) checkQuotas(state scheduler.State, outcome schedule.Outcome) {
	for _, g := range outcome.Gangs {
		if namespace := scheduler.KeyOf(g).Namespace; s.underQuota(namespace) {
			s.quotas.outdated[namespace] = true
		}
	}
	for namespace := range s.quotas.outdated {
		if s.checkNamespace(state, namespace) {
			s.scheduler.Update(func(scheduler.State) {})
		}
	}
	clear(s.quotas.outdated)
}

// checkNamespace sets quota aside for the admitted gangs, then for the others in order, and bars those for which none is left.
func (s *Scheduling) checkNamespace(state scheduler.State, namespace string) (changed bool) {
	var quotas []*corev1.ResourceQuota
	if s.settings.ResourceQuota {
		quotas = s.quotas.in(namespace)
	}
	slices.SortFunc(quotas, func(a, b *corev1.ResourceQuota) int { return cmp.Compare(a.Name, b.Name) })
	var promised corev1.ResourceList
	var queued []*schedule.Gang
	for _, group := range s.quotas.groupsIn(namespace) {
		switch g := state.Gang(kube.KeyOf(group).String()); {
		case g == nil || s.known[kube.KeyOf(group)] == nil:
		case g.Phase() == schedule.Queued:
			queued = append(queued, g)
		case g.Phase() == schedule.Admitted && len(quotas) > 0:
			promised = quotav1.Add(promised, s.uncreated(g))
		}
	}
	slices.SortFunc(queued, func(a, b *schedule.Gang) int {
		x, y := a.Spec(), b.Spec()
		return cmp.Or(cmp.Compare(y.Priority, x.Priority), x.Created.Compare(y.Created), cmp.Compare(x.Sequence, y.Sequence), cmp.Compare(a.Name, b.Name))
	})
	counted := sync.OnceValue(func() corev1.ResourceList { return taken(s.quotas.podsIn(namespace)) })
	for _, g := range queued {
		key, needs := scheduler.KeyOf(g), s.uncreated(g)
		barred := exceeded(quotas, nil, promised, needs)
		// A promise ends when its pod is seen, which may be before the quota is seen to count it.
		if barred == "" && s.known[key].barred != "" && len(quotas) > 0 {
			barred = exceeded(quotas, counted(), promised, needs)
		}
		if barred == "" && !shutOut(g.Wait()) {
			promised = quotav1.Add(promised, needs)
		}
		if known := s.known[key]; known.barred != barred || g.Spec().Barred != barred {
			known.barred, changed = barred, true
			s.setGang(state, key, known)
		}
	}
	return changed
}

// shutOut is true of a gang that its queue will not admit, whatever ends.
func shutOut(w *schedule.Wait) bool {
	return w != nil && (w.Cause == schedule.NoQueue || w.Cause == schedule.QueueClosed || w.Denial != nil && w.Denial.Asked > w.Denial.Limit)
}

// uncreated is the part of a gang's minimum that no quota counts yet, for lack of pods.
func (s *Scheduling) uncreated(g *schedule.Gang) corev1.ResourceList {
	key := scheduler.KeyOf(g)
	needs := s.known[key].group.Spec.MinResources
	for p := range g.Pods {
		if pod, ok := s.pods.Get(kube.Key{Namespace: key.Namespace, Name: p.Spec().Name}); ok {
			needs = quotav1.SubtractWithNonNegativeResult(needs, gang.Usage(&pod.Spec))
		}
	}
	return quotav1.RemoveZeros(needs)
}

// exceeded leaves out what is in use, which would change the words with every pod.
func exceeded(quotas []*corev1.ResourceQuota, leastUsed, promised, needs corev1.ResourceList) string {
	for _, q := range quotas {
		total := quotav1.Mask(quotav1.Add(quotav1.Add(quotav1.Max(q.Status.Used, leastUsed), promised), needs), quotav1.ResourceNames(needs))
		if within, names := quotav1.LessThanOrEqual(total, q.Spec.Hard); !within {
			name := slices.Min(names)
			asked, hard := needs[name], q.Spec.Hard[name]
			return fmt.Sprintf("it needs %s %s, and ResourceQuota %s has less than that left of its %s", &asked, name, q.Name, &hard)
		}
	}
	return ""
}
