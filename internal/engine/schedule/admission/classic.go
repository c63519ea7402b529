package admission

import (
	"slices"

	"fairlead.dev/fairlead/internal/engine/quota"
)

// classic preempts by ownership and priority.
func (s *search) classic(own, others []*Workload) bool {
	// Quota that belongs to the preemptor's side of the tree is reclaimed first.
	var owed, rest []*Workload
	for _, w := range others {
		if mine, _ := parting(s.queue.node, w.queue.node); s.heldBy(mine) {
			owed = append(owed, w)
		} else {
			rest = append(rest, w)
		}
	}
	spec := &s.queue.spec
	underQuota := !slices.ContainsFunc(s.contested, func(cell quota.Cell) bool { return s.queue.node.Unused(cell) <= 0 })
	tries := []bool{true, false}
	if len(others) == 0 || !spec.ReclaimWhileBorrowing && !underQuota {
		tries = tries[:1]
	} else if !spec.ReclaimWhileBorrowing && len(owed) == 0 {
		slices.Reverse(tries)
	}
	for _, mayBorrow := range tries {
		if s.takeInOrder(owed, rest, own, mayBorrow) {
			s.spare(mayBorrow)
			// Staying within its quota was only ever the price of reclaiming.
			if !slices.ContainsFunc(s.taken, func(v victim) bool { return v.queue != s.queue }) {
				s.spare(true)
			}
			return true
		}
		s.restore()
	}
	return false
}

func (s *search) takeInOrder(owed, rest, own []*Workload, mayBorrow bool) bool {
	spec := &s.queue.spec
	for i, w := range slices.Concat(owed, rest, own) {
		ground := Reclamation
		switch {
		case !s.affords(w):
			continue
		case w.queue == s.queue:
			ground = InQueue
		case !s.overdrawn(w.queue):
			continue
		case i < len(owed):
		case spec.ReclaimWhileBorrowing && w.spec.Priority < s.preemptor.spec.Priority &&
			(spec.BorrowThreshold == nil || w.spec.Priority <= *spec.BorrowThreshold):
			ground = ReclaimWhileBorrowing
		case mayBorrow:
			continue
		}
		if s.take(w, ground); s.fits(mayBorrow) {
			return true
		}
	}
	return false
}
