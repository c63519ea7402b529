package ordinal

import (
	"cmp"

	"fairlead.dev/fairlead/internal/engine/ranking"
	"fairlead.dev/fairlead/internal/engine/rollout"
)

// Set holds the pods that are steered towards one Goal. A change to a pod costs
// O(log n), and a Plan visits only the pods that it acts on or is waiting for.
type Set struct {
	*Goal
	kept Ordinals
	pods map[int]*Pod
	// gaps are the wanted ordinals that have no pod.
	gaps ranking.Ranking[Range]
	// serving is the budget as clients see it. busy also counts the pods whose claims are growing.
	serving, busy rollout.Allowance
	// old counts the wanted pods that are live and stale.
	old int
	// These are highest first. going pods must go whatever their revision. ailing are the surplus that are not available.
	surplus, trimmable, ailing, unavailable, going, preparing ranking.Ranking[*Pod]
	// due is in the order of updates, with the pods that stay old at the back. pressing are those that may go out of turn.
	due      ranking.Split[*Pod]
	pressing ranking.Ranking[*Pod]
}

// NewSet returns a Set with no pods.
func NewSet(goal *Goal) *Set {
	replicas, order := goal.Ordinals.Len(), highestFirst
	if goal.Unordered {
		order = byUrgency
	}
	s := &Set{
		Goal: goal, kept: goal.Ordinals.Lowest(goal.Partition), pods: map[int]*Pod{},
		gaps:    ranking.New(func(a, b Range) int { return cmp.Compare(a.Last, b.Last) }),
		serving: rollout.Allowance{Max: goal.MaxUnavailable, Unavailable: replicas, Dark: replicas},
		surplus: ranking.New(highestFirst), trimmable: ranking.New(highestFirst), ailing: ranking.New(highestFirst), unavailable: ranking.New(highestFirst),
		going: ranking.New(highestFirst), preparing: ranking.New(highestFirst), due: ranking.NewSplit(order), pressing: ranking.New(order),
	}
	s.busy = s.serving
	for _, r := range goal.Ordinals {
		s.gaps.File(r, 1)
	}
	return s
}

func highestFirst(a, b *Pod) int { return cmp.Compare(b.Ordinal, a.Ordinal) }

func byUrgency(a, b *Pod) int {
	begun := func(pod *Pod) bool { return pod.Preparing() || pod.Growing }
	return cmp.Or(rollout.FalseFirst(begun(b), begun(a)), a.Priority.Compare(b.Priority), rollout.FalseFirst(a.Available, b.Available), highestFirst(a, b))
}

// Put adds a pod, or replaces the one of its ordinal. The pod must not change afterwards.
func (s *Set) Put(pod *Pod) {
	s.Drop(pod.Ordinal)
	s.pods[pod.Ordinal] = pod
	s.file(pod, 1)
	if !s.Ordinals.Has(pod.Ordinal) {
		return
	}
	var gap Range
	for gap = range s.gaps.After(Range{Last: pod.Ordinal - 1}) {
		break
	}
	s.gaps.File(gap, -1)
	for _, left := range [...]Range{{gap.First, pod.Ordinal - 1}, {pod.Ordinal + 1, gap.Last}} {
		if left.First <= left.Last {
			s.gaps.File(left, 1)
		}
	}
}

// Drop forgets the pod of an ordinal, if there is one.
func (s *Set) Drop(n int) {
	pod := s.pods[n]
	if pod == nil {
		return
	}
	delete(s.pods, n)
	if s.file(pod, -1); s.Ordinals.Has(n) {
		s.gaps.File(Range{n, n}, 1)
	}
}

func (s *Set) file(pod *Pod, sign int) {
	under := func(r ranking.Ranking[*Pod], belongs bool) {
		if belongs {
			r.File(pod, sign)
		}
	}
	if !s.Ordinals.Has(pod.Ordinal) {
		s.surplus.File(pod, sign)
		under(s.trimmable, !pod.Leaving && pod.Heeds(rollout.Delete))
		under(s.ailing, !pod.Available)
		return
	}
	if s.serving.Count(&pod.Pod, sign); !pod.Growing {
		s.busy.Count(&pod.Pod, sign)
	}
	if pod.live() && pod.stale() {
		s.old += sign
	}
	switch under(s.unavailable, !pod.Available); {
	case pod.Leaving:
	case pod.finished() || pod.Marked:
		s.going.File(pod, sign)
	default:
		if under(s.preparing, pod.Preparing()); !s.Manual && pod.stale() && (s.Unordered || !s.kept.Has(pod.Ordinal)) {
			s.due.File(pod, sign)
			// A pod that an abandoned revision has broken holds the budget, and has to be mended out of turn.
			under(s.pressing, pod.Preparing() || !pod.Serving() && (pod.Stray || s.Unordered))
		}
	}
}
