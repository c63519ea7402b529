package admission

import (
	"slices"
	"time"

	"fairlead.dev/fairlead/internal/engine/placement"
)

// cramp is a demand that was part of a plan with no room.
type cramp struct {
	placement.Demand
	// never is true if only a change to the nodes themselves can help.
	never bool
}

// lacksRoom reports whether a layout has no room now, and whether it never could. It notes why.
func (e *Engine) lacksRoom(p *plan, l layout) (lacks, never bool) {
	if e.overlay.Fits(l.demands) {
		return false, false
	}
	_, unmet := e.overlay.Allot(l.demands)
	p.wait.Misfits = append(p.wait.Misfits, l.misfit(p.workload, unmet))
	for _, d := range l.demands {
		p.cramps = append(p.cramps, cramp{d, unmet.Never})
	}
	return true, unmet.Never
}

func (q *queue) preempts() bool { return q.spec.Within != Never || q.spec.Reclaim != Never }

// mayGainVictims reports whether a change of quota or of time alone could let a plan with no room preempt.
func (p *plan) mayGainVictims() bool {
	q := p.workload.queue
	return (p.wait.Protected || q.spec.Reclaim != Never && len(q.tree.queues) > 1) && slices.ContainsFunc(p.cramps, func(c cramp) bool { return !c.never })
}

// watchNodes gives another try to those that room which has come free could help,
// first of all to reservations. It reports whether any tree has more to do.
func (e *Engine) watchNodes() (woke bool) {
	if len(e.sites) == 0 {
		return false
	}
	freed, reshaped := e.overlay.Freed()
	anew := reshaped || e.reranked
	e.reranked = false
	if e.placeReserved(anew || len(freed) > 0) {
		more, _ := e.overlay.Freed()
		freed = append(freed, more...)
	}
	if !anew && len(freed) == 0 {
		return false
	}
	for _, t := range e.trees {
		if slices.ContainsFunc(t.holders, func(w *Workload) bool { return w.promise != nil }) {
			t.dirty, woke = true, true
		}
	}
	for q := range e.cramped {
		left := false
		q.line.Wake(func(b *bucket) bool {
			helped := slices.ContainsFunc(b.Note.cramps, func(c cramp) bool {
				return anew || !c.never && slices.ContainsFunc(freed, func(n *placement.Node) bool { return e.overlay.Takes(c.Demand, n, q.preempts()) })
			})
			if left = left || !helped && len(b.Note.cramps) > 0; helped {
				q.stirred()
				woke = true
			}
			return helped
		})
		if !left {
			delete(e.cramped, q)
		}
	}
	return woke
}

// holdPatience is how long room is held while pods that have given up their quota are still on it.
const holdPatience = 5 * time.Minute

// awaitsPods reports whether a hold's room may yet come free, though no quota will.
func (e *Engine) awaitsPods(w *Workload) bool {
	p := w.hold
	for _, a := range p.allotments {
		if e.now.Before(p.heldUntil) && slices.ContainsFunc(a.Awaited, func(pod *placement.Pod) bool { return pod.Node() != nil }) {
			w.queue.tree.retryBy(p.heldUntil)
			return true
		}
	}
	return false
}

func (t *tree) retryBy(at time.Time) {
	if t.retryAt.IsZero() || at.Before(t.retryAt) {
		t.retryAt = at
	}
}
