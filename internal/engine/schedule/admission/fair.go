package admission

import (
	"cmp"
	"slices"

	"fairlead.dev/fairlead/internal/engine/quota"
)

// Strategy is a rule for preempting by share. It compares the two sides of the
// tree, the preemptor's with its request added.
type Strategy int

// The strategies.
const (
	AtMostFinalShare  Strategy = iota // no more than the victim's side has once the victim is gone
	BelowInitialShare                 // less than the victim's side has now
)

// tournament returns the index of the plan that goes first under fair sharing.
// In each cohort the children's winners meet, and the child whose share would be
// lowest with its winner admitted goes through.
func tournament(root *quota.Node, plans []*plan) int {
	type entry struct {
		index int
		share float64
	}
	winners := map[*quota.Node]entry{}
	meet := func(child *quota.Node, index int) {
		p := plans[index]
		node := p.workload.queue.node
		node.Charge(p.usage, 1)
		challenger := entry{index, child.Share()}
		node.Charge(p.usage, -1)
		holder, met := winners[child.Parent]
		if rival := plans[holder.index]; !met || cmp.Or(cmp.Compare(min(p.level, 1), min(rival.level, 1)),
			cmp.Compare(challenger.share, holder.share), seniority(p.workload, rival.workload)) < 0 {
			winners[child.Parent] = challenger
		}
	}
	for i, p := range plans {
		meet(p.workload.queue.node, i)
	}
	var climb func(n *quota.Node)
	climb = func(n *quota.Node) {
		for _, child := range n.Children {
			if child.Height > 0 {
				climb(child)
			}
		}
		if winner, met := winners[n]; met && n != root {
			meet(n, winner.index)
		}
	}
	climb(root)
	return winners[root].index
}

// shareFairly preempts from the queues with the highest shares.
//
// A victim in another queue may be justified only because some of the
// preemptor's own work goes too. If that work is then spared, the two would
// evict each other for ever. So the final set is checked, and if it fails, own
// and others' work are tried apart.
func (s *search) shareFairly(own, others []*Workload) bool {
	tries := [][]*Workload{slices.Concat(others, own)}
	if len(own) > 0 && len(others) > 0 {
		tries = append(tries, others, own)
	}
	for _, candidates := range tries {
		if s.takeByShare(candidates) {
			if s.spare(true); s.justified() {
				return true
			}
		}
		s.restore()
	}
	return false
}

func (s *search) takeByShare(candidates []*Workload) bool {
	for _, strategy := range s.settings.FairSharing {
		left := map[*queue][]*Workload{}
		for _, w := range candidates {
			left[w.queue] = append(left[w.queue], w)
		}
		candidates = nil // those that this strategy refuses get a try under the next
		for q := s.richest(left); q != nil; q = s.richest(left) {
			w := left[q][0]
			left[q] = left[q][1:]
			ground, allowed := s.groundFor(w, strategy)
			if !allowed {
				candidates = append(candidates, w)
			} else if s.take(w, ground); s.fits(true) {
				return true
			}
		}
	}
	return false
}

// richest descends by highest share to a queue that has candidates left.
func (s *search) richest(left map[*queue][]*Workload) (best *queue) {
	s.queue.node.Charge(s.usage, 1)
	defer s.queue.node.Charge(s.usage, -1)
	for q, candidates := range left {
		if len(candidates) == 0 {
			delete(left, q)
			continue
		}
		if best != nil {
			a, b := parting(q.node, best.node)
			order := cmp.Compare(b.Share(), a.Share())
			if order == 0 && (a.Cohort || b.Cohort) {
				order = cmp.Or(cmp.Compare(b.Height, a.Height), cmp.Compare(a.Name, b.Name))
			}
			if order > 0 || order == 0 && best != s.queue && (q == s.queue || expendable(candidates[0], left[best][0]) > 0) {
				continue
			}
		}
		best = q
	}
	return best
}

func (s *search) withinQuota() bool {
	return !slices.ContainsFunc(s.contested, func(cell quota.Cell) bool { return s.queue.node.Unused(cell) < amountOf(s.usage, cell) })
}

// outranked returns those of some queues from which any strategy could allow preempting as things stand.
func (s *search) outranked(queues ...*queue) (richer []*queue) {
	if s.withinQuota() {
		return queues
	}
	s.queue.node.Charge(s.usage, 1)
	defer s.queue.node.Charge(s.usage, -1)
	for _, q := range queues {
		if mine, theirs := parting(s.queue.node, q.node); q != s.queue && mine.Share() < theirs.Share() {
			richer = append(richer, q)
		}
	}
	return richer
}

// groundFor says whether w, which is still charged, may be preempted as things stand.
func (s *search) groundFor(w *Workload, strategy Strategy) (Ground, bool) {
	switch {
	case !s.affords(w):
		return 0, false
	case w.queue == s.queue:
		return InQueue, true
	// Were equal shares enough, the victim could come straight back and do the same.
	case !s.overdrawn(w.queue) || len(s.outranked(w.queue)) == 0:
		return 0, false
	case s.withinQuota():
		return Reclamation, true
	case strategy == BelowInitialShare:
		return FairShare, true
	}
	s.queue.node.Charge(s.usage, 1)
	defer s.queue.node.Charge(s.usage, -1)
	w.queue.node.Charge(w.charge, -1)
	defer w.queue.node.Charge(w.charge, 1)
	mine, theirs := parting(s.queue.node, w.queue.node)
	return FairShare, mine.Share() <= theirs.Share()
}

// justified replays the final victims, the preemptor's own first, and reports whether the rules allow each.
func (s *search) justified() bool {
	final := s.taken
	s.restore()
	for _, ours := range []bool{true, false} {
		for _, v := range final {
			if (v.queue == s.queue) == ours && !slices.ContainsFunc(s.settings.FairSharing, func(strategy Strategy) bool {
				ground, allowed := s.groundFor(v.Workload, strategy)
				if allowed {
					s.take(v.Workload, ground)
				}
				return allowed
			}) {
				return false
			}
		}
	}
	return true
}
