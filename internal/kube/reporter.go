package kube

import (
	"context"
	"time"
)

// ReportDelay is how long a change waits for others to share its write.
const ReportDelay = 500 * time.Millisecond

// Reporter writes what Fairlead merely observes: counts, conditions, passing
// phases. It renders an object only when its turn comes, behind more pressing
// writes, so a burst of changes costs one write. Whatever must survive a crash
// is written directly instead.
type Reporter struct{ controller *Controller }

// NewReporter declares a Reporter. report gets the cached object and writes it
// only if it is out of date.
func NewReporter[T Object](store *Store[T], name string, report func(context.Context, T) error) *Reporter {
	return &Reporter{NewController(store.cluster, name, Parallelism/3, func(ctx context.Context, key Key) error {
		obj, ok := store.Get(key)
		if !ok {
			return nil
		}
		return UnlessGone(report(InLane(ctx, Background), obj))
	})}
}

// Touch says that the report on key may be out of date.
func (r *Reporter) Touch(key Key) { r.controller.EnqueueAfter(key, ReportDelay) }
