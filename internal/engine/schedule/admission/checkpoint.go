package admission

import (
	"slices"
	"time"
)

// Checkpoint returns a function that takes back what the engine remembers of
// later Runs: quota held for preemptors, and local queues' consumption. The
// workloads themselves are the caller's to describe back.
func (e *Engine) Checkpoint() (restore func()) {
	consumed, nextSample := map[string]Consumption{}, e.nextSample
	if e.settings.Usage.HalfLife > 0 {
		for name := range e.locals {
			consumed[name], _ = e.Consumed(name)
		}
	}
	return func() {
		e.FlavorsChanged()
		for _, t := range e.trees {
			t.retryAt = time.Time{}
			clear(t.preemptions)
		}
		e.nextSample = nextSample
		for name, was := range consumed {
			if local := e.locals[name]; local != nil {
				local.consumed = was
				e.weigh(local)
			}
		}
	}
}

// Len counts the workloads.
func (e *Engine) Len() int { return len(e.workloads) }

// Examine has a waiting workload told its reason anew at the next Run, however deep in line it is.
func (e *Engine) Examine(w *Workload) {
	if w.place.Bucket != nil {
		e.recharge(w)
	}
}

// Turn returns a waiting workload's place in its queue, from 1, and the first in line. It is 0 for one that is not in line.
func (e *Engine) Turn(w *Workload) (place, of int, first *Workload) {
	if w.place.Bucket == nil {
		return 0, 0, nil
	}
	place, first = 1, w
	for other := range w.queue.members {
		if other.place.Bucket == nil {
			continue
		}
		if of++; e.compare(w.queue, other, w) < 0 {
			if place++; e.compare(w.queue, other, first) < 0 {
				first = other
			}
		}
	}
	return place, of, first
}

// Rivals lists, in no particular order, the workloads that have quota of these flavors in w's tree.
func (e *Engine) Rivals(w *Workload, flavors []string) (rivals []*Workload) {
	if w.queue.tree == nil {
		return nil
	}
	for _, q := range w.queue.tree.queues {
		for other := range q.charged {
			if other.spec.Reservation != nil && (q == w.queue || q.node.Borrows()) && slices.ContainsFunc(other.spec.Reservation.PodSets, func(set Assignment) bool {
				return slices.ContainsFunc(set.Uses, func(use Use) bool { return slices.Contains(flavors, use.Flavor) })
			}) {
				rivals = append(rivals, other)
			}
		}
	}
	return rivals
}
