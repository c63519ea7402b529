package core

import (
	"context"
	"time"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler"
)

// longestLag is how far a queue's counts may fall behind while they keep changing.
const longestLag = 10 * time.Second

// reports writes the status of one kind of queue. Unlike a kube.Reporter it
// waits for a lull, since a busy queue changes with every admission.
type reports struct {
	controller *kube.Controller
	spells     map[kube.Key]spell // belongs to the scheduler's Update and View
}

// spell is a run of changes that have not been written.
type spell struct{ first, last time.Time }

// A render returns obj with its status up to date and says how much that matters.
type render[T kube.Object] func(s scheduler.State, obj T) (T, difference)

type difference int

const (
	same     difference = iota
	counts              // may wait for a lull
	standing            // whether it is active
)

func newReports[T kube.Object](c *core, store *kube.Store[T], name string, render render[T]) *reports {
	r := &reports{spells: map[kube.Key]spell{}}
	r.controller = kube.NewController(c.cluster, name, kube.Parallelism/6, func(ctx context.Context, key kube.Key) error {
		var obj T
		change := same
		c.scheduler.View(func(s scheduler.State) {
			if cached, ok := store.Get(key); ok {
				obj, change = render(s, cached)
			}
			spell := r.spells[key]
			if delay := min(time.Until(spell.last.Add(lull)), time.Until(spell.first.Add(longestLag))); change == counts && delay > 0 {
				change = same
				r.controller.EnqueueAfter(key, delay)
			} else {
				delete(r.spells, key)
			}
		})
		if change == same {
			return nil
		}
		_, err := store.UpdateStatus(kube.InLane(ctx, kube.Background), obj)
		return kube.UnlessGone(err)
	})
	return r
}

// changed says, on the scheduler's goroutine, that an object's counts have moved.
func (r *reports) changed(key kube.Key, now time.Time) {
	s, begun := r.spells[key]
	if !begun {
		s.first = now
		r.controller.EnqueueAfter(key, lull)
	}
	r.spells[key] = spell{s.first, now}
}

// review has an object's status compared with the truth.
func (r *reports) review(key kube.Key) { r.controller.EnqueueAfter(key, kube.ReportDelay) }
