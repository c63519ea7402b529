package sidecarset

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/engine/rollout"
	"fairlead.dev/fairlead/internal/kube"
)

// roster holds the pods of one generation of a set, counted and in line for an
// upgrade. A change to a pod costs O(log n).
type roster struct {
	set      *set
	priority func(map[string]string) rollout.Priority
	scatter  []pub.UpdateScatterTerm

	members       map[string]*member
	line          *rollout.Set
	chores        map[string]*member
	editions      map[string]int // pods, by hash and by revision
	counts        v1beta1.SidecarSetStatus
	down, waiting int32
}

type member struct {
	standing
	pod              *corev1.Pod
	updated, serving bool
	// down is whether it uses up some of maxUnavailable.
	down bool
	// waiting is whether it is due for an upgrade, but out of line for now.
	waiting bool
	// blocked is whether it is due for an upgrade that only a new pod can get.
	blocked bool
}

func newRoster(s *set) *roster {
	return &roster{
		set: s, priority: template.Prioritizer(s.Spec.UpdateStrategy.PriorityStrategy),
		members: map[string]*member{}, chores: map[string]*member{}, editions: map[string]int{}, line: rollout.NewSet(nil),
	}
}

func (r *roster) rolling() bool {
	u := &r.set.Spec.UpdateStrategy
	return u.Type == v1beta1.RollingUpdateSidecarSetStrategyType && !u.Paused
}

// put adds or replaces a pod. Nothing is done to one that is held.
func (r *roster) put(pod *corev1.Pod, held bool) {
	name := kube.KeyOf(pod).String()
	r.drop(name)
	m := &member{standing: standingOf(r.set, pod), pod: pod}
	seen, _ := inplace.Observe(pod, rollout.Hooks{}, 0, time.Time{})
	m.updated, m.serving = m.hash == r.set.latest.hash, seen.Ready && !m.busy
	due := !m.updated && r.set.upgraded.Matches(labels.Set(pod.Labels))
	m.blocked, due = due && !m.upgradable, due && m.upgradable
	m.waiting = due && (held || m.retirable)
	// A pod that the last upgrade broke is not forgiven by the next edit.
	m.down = !m.serving && (m.updated || m.busy || due && m.touched)
	r.members[name] = m
	r.count(m, 1)

	if m.updated || due && !m.waiting {
		// The pod's own workload decides on its lifecycle and its deletion.
		seen.Name, seen.State, seen.Marked, seen.Updated, seen.Available = name, "", false, m.updated, m.serving
		seen.Priority, seen.Scatter = r.priority(pod.Labels), r.scatterOf(pod)
		r.line.Put(seen)
	}
	if r.rolling() && !held && (m.retirable || m.blocked != (verdictOn(pod, r.set.Name) == "false")) {
		r.chores[name] = m
	}
}

func (r *roster) drop(name string) {
	if m := r.members[name]; m != nil {
		r.count(m, -1)
		delete(r.members, name)
		delete(r.chores, name)
		r.line.Drop(name)
	}
}

func (r *roster) count(m *member, n int32) {
	add := func(counter *int32, counts bool) {
		if counts {
			*counter += n
		}
	}
	add(&r.counts.MatchedPods, true)
	add(&r.counts.UpdatedPods, m.updated)
	add(&r.counts.ReadyPods, m.serving)
	add(&r.counts.UpdatedReadyPods, m.updated && m.serving)
	add(&r.down, m.down)
	add(&r.waiting, m.waiting)
	if m.revision == "" {
		r.editions[m.hash] += int(n)
	} else {
		r.editions[m.revision] += int(n)
	}
}

// scatterOf gives each term its bit when the first pod matches it, since * stands for any number of terms.
func (r *roster) scatterOf(pod *corev1.Pod) uint64 {
	for _, term := range r.set.Spec.UpdateStrategy.ScatterStrategy {
		if value, ok := pod.Labels[term.Key]; ok && (term.Value == value || term.Value == "*") {
			if term.Value = value; len(r.scatter) < rollout.MaxScatterTerms && !slices.Contains(r.scatter, term) {
				r.scatter = append(r.scatter, term)
			}
		}
	}
	return template.Scatter(r.scatter, pod.Labels)
}

// next returns up to limit pods to upgrade now. Each must be put or dropped before the next call.
func (r *roster) next(limit int) (pods []*member) {
	if !r.rolling() {
		return nil
	}
	u, matched, lined := &r.set.Spec.UpdateStrategy, int(r.counts.MatchedPods), r.line.Counts()
	room := max(0, template.Amount(u.MaxUnavailable).Up(matched)-int(r.down))
	plan := r.line.Plan(rollout.Goal{
		Replicas:  lined.Pods,
		Partition: max(0, rollout.Partition(template.Amount(u.Partition), matched)-int(r.waiting)),
		// The pods belong to other workloads, whose own troubles are not this budget's.
		MaxUnavailable: room + lined.Pods - lined.Available,
	}, limit)
	for _, step := range plan.Steps {
		pods = append(pods, r.members[step.Pod.Name])
	}
	return pods
}
