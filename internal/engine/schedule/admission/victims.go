package admission

import (
	"cmp"
	"slices"

	"fairlead.dev/fairlead/internal/engine/quota"
)

type victim struct {
	*Workload
	ground Ground
}

// search looks for victims by taking their charges off the tree, and puts them all back.
type search struct {
	*Engine
	preemptor *Workload
	queue     *queue
	usage     []quota.Amount
	layout    layout
	contested []quota.Cell
	borrowers []*queue
	taken     []victim
	barredBy  string // the last budget that spared a candidate
}

// maxPreemptions bounds how often one workload preempts while nothing in its
// tree ends. The policies alone allow cycles: a high priority that borrows may
// push a queue below its quota, which then reclaims, borrows again, and so on.
const maxPreemptions = 3

// findVictims returns the fewest workloads whose eviction lets usage and a layout
// fit, in the sense that none of them can be spared. Workloads that are already
// leaving count as gone, so there may be none.
func (e *Engine) findVictims(w *Workload, usage []quota.Amount, l layout, wait *Wait) fit {
	if w.queue.tree.preemptions[w] >= maxPreemptions {
		wait.Restrained = true
		return fit{mode: noVictims}
	}
	s := &search{Engine: e, preemptor: w, queue: w.queue, usage: usage, layout: l, borrowers: e.outlookOf(w.queue.tree).borrowers}
	for leaving := range s.queue.tree.evicting {
		s.count(leaving, -1)
		defer s.count(leaving, 1)
	}
	if len(l.demands) > 0 {
		defer e.overlay.SupposeLeft()()
	}
	roomy := s.hasRoom()
	for _, amount := range usage {
		if amount.N > 0 && (amount.N > s.queue.node.Available(amount.Cell) || !roomy && e.sites[e.forest.Name(amount.Cell).Flavor] != nil) {
			s.contested = append(s.contested, amount.Cell)
		}
	}
	if len(s.contested) > 0 || !roomy {
		own, others := s.candidates(wait)
		if e.sparing {
			wait.Spared = wait.Spared || len(own)+len(others) > 0
			return fit{mode: noVictims}
		}
		if e.fair() && !s.shareFairly(own, others) || !e.fair() && !s.classic(own, others) {
			wait.Budget = cmp.Or(s.barredBy, wait.Budget)
			return fit{mode: noVictims}
		}
	}
	result := fit{mode: reclaiming, victims: slices.Clone(s.taken)}
	for _, amount := range usage {
		result.level = max(result.level, s.queue.node.Holder(amount).Height)
	}
	if slices.ContainsFunc(s.taken, func(v victim) bool { return v.queue == s.queue }) {
		result.mode = preempting
	}
	if len(l.demands) > 0 {
		result.allotments, _ = e.overlay.Allot(l.demands) // the search has shown that there is room
	}
	s.restore()
	return result
}

// candidates returns, in the order in which they would go, the workloads that
// the policies allow: of the preemptor's queue, and of queues that borrow.
func (s *search) candidates(wait *Wait) (own, others []*Workload) {
	collect := func(q *queue, policy Policy, into *[]*Workload) {
		for w := range q.charged {
			if w.evicting || w.ID == s.preemptor.spec.Replaces || !allows(policy, s.preemptor, w) ||
				!slices.ContainsFunc(s.contested, func(cell quota.Cell) bool { return amountOf(w.charge, cell) > 0 }) {
				continue
			}
			if r := w.spec.Reservation; r != nil && !r.Admitted.IsZero() && q.spec.MinRunTime > 0 {
				if until := r.Admitted.Add(q.spec.MinRunTime); s.now.Before(until) {
					wait.Protected = true
					q.tree.retryBy(until)
					continue
				}
			}
			*into = append(*into, w)
		}
	}
	if policy := s.queue.spec.Within; policy != Never {
		collect(s.queue, policy, &own)
	}
	// Under classic rules, only a request that its own side of the tree has quota for can reclaim.
	entitled := s.fair() || s.queue.spec.ReclaimWhileBorrowing || len(own) > 0 || s.heldBy(side(s.queue.node))
	if policy := s.queue.spec.Reclaim; policy != Never && entitled {
		borrowers := s.borrowers
		if s.fair() && len(own) == 0 {
			borrowers = s.outranked(borrowers...)
		}
		for _, q := range borrowers {
			if before := len(others); q != s.queue && s.overdrawn(q) {
				if collect(q, policy, &others); s.fair() { // which chooses among queues by their shares
					slices.SortFunc(others[before:], expendable)
				}
			}
		}
	}
	if !s.fair() {
		slices.SortFunc(others, expendable)
	}
	slices.SortFunc(own, func(a, b *Workload) int {
		if s.byUsage(s.queue) && a.local.usage != b.local.usage && (a.hold == nil) == (b.hold == nil) {
			return cmp.Compare(b.local.usage, a.local.usage)
		}
		return expendable(a, b)
	})
	return own, others
}

func allows(policy Policy, preemptor, w *Workload) bool {
	mine, theirs := &preemptor.spec, &w.spec
	return policy == Any || theirs.Priority < mine.Priority ||
		policy == LowerOrNewerEqual && theirs.Priority == mine.Priority && theirs.Queued.After(mine.Queued)
}

// expendable puts first those that have not started, then lower priorities, then later reservations.
func expendable(a, b *Workload) int {
	x, y := a.spec.Reservation, b.spec.Reservation
	switch {
	case x == nil && y == nil:
		return seniority(b, a)
	case x == nil:
		return -1
	case y == nil:
		return 1
	}
	return cmp.Or(cmp.Compare(a.spec.Priority, b.spec.Priority), y.Since.Compare(x.Since), seniority(b, a))
}

// parting returns the children of two leaves' lowest common ancestor that lead to each.
func parting(a, b *quota.Node) (mine, theirs *quota.Node) {
	for mine = a; mine.Parent != nil; mine = mine.Parent {
		for theirs = b; theirs.Parent != nil; theirs = theirs.Parent {
			if mine.Parent == theirs.Parent {
				return mine, theirs
			}
		}
	}
	return nil, nil // not reached: they share a tree
}

// overdrawn reports whether q, and each cohort between it and the preemptor, borrows something contested.
func (s *search) overdrawn(q *queue) bool {
	borrows := func(n *quota.Node) bool {
		return slices.ContainsFunc(s.contested, func(cell quota.Cell) bool { return n.Unused(cell) < 0 })
	}
	if !borrows(q.node) {
		return false
	}
	_, top := parting(s.queue.node, q.node)
	for n := q.node; n != top; n = n.Parent {
		if !borrows(n.Parent) {
			return false
		}
	}
	return true
}

// heldBy reports whether n, or a node between it and the preemptor, has quota of its own for the whole request.
func (s *search) heldBy(n *quota.Node) bool {
	return !slices.ContainsFunc(s.usage, func(amount quota.Amount) bool { return s.queue.node.Holder(amount).Height > n.Height })
}

func (s *search) fits(mayBorrow bool) bool {
	return s.queue.node.Fits(s.usage) && (mayBorrow || s.heldBy(s.queue.node)) && s.hasRoom()
}

func (s *search) hasRoom() bool {
	return len(s.layout.demands) == 0 || s.overlay.Fits(s.layout.demands)
}

// count takes w's quota and room off the books or, with a sign of 1, puts them back.
func (s *search) count(w *Workload, sign int64) {
	if w.queue.node.Charge(w.charge, sign); len(s.layout.demands) > 0 {
		s.overlay.Suppose(w.job(), w.promise, int(sign))
	}
}

func (s *search) take(w *Workload, ground Ground) {
	s.count(w, -1)
	s.taken = append(s.taken, victim{w, ground})
}

// spare puts back, last first, each victim without whom the request still fits.
func (s *search) spare(mayBorrow bool) {
	for i, v := range slices.Backward(s.taken) {
		if s.count(v.Workload, 1); s.fits(mayBorrow) {
			s.taken = slices.Delete(s.taken, i, i+1)
		} else {
			s.count(v.Workload, -1)
		}
	}
}

func (s *search) restore() {
	for _, v := range s.taken {
		s.count(v.Workload, 1)
	}
	s.taken = nil
}
