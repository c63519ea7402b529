// Package backlog keeps changes from waiting behind a sweep over objects that
// are probably in order, such as follows a restart.
package backlog

import (
	"context"
	"sync"
	"time"

	"fairlead.dev/fairlead/internal/kube"
)

// Reconcile brings one object into order.
type Reconcile = func(context.Context, kube.Key) error

// Starter makes a controller, as member.Member's NewController does.
type Starter = func(name string, workers int, reconcile Reconcile) *kube.Controller

// On returns the Starter of a manager's own cluster.
func On(c *kube.Cluster) Starter {
	return func(name string, workers int, reconcile Reconcile) *kube.Controller {
		return kube.NewController(c, name, workers, reconcile)
	}
}

// Queue is two controllers that never work on the same key at once.
type Queue struct {
	changes, sweep *kube.Controller
	reconcile      Reconcile

	mu   sync.Mutex
	busy map[kube.Key]bool // true if the key came up again meanwhile
}

type sweeping struct{}

// New declares a Queue, whose sweep has a quarter as many workers as its changes.
func New(start Starter, name string, workers int, reconcile Reconcile) *Queue {
	q := &Queue{reconcile: reconcile, busy: map[kube.Key]bool{}}
	q.changes = start(name, workers, q.exclusively)
	q.sweep = start(name+"-sweep", max(workers/4, 1), func(ctx context.Context, key kube.Key) error {
		return q.exclusively(context.WithValue(ctx, sweeping{}, true), key)
	})
	return q
}

// Now is for a key whose object has changed.
func (q *Queue) Now(key kube.Key) { q.changes.Enqueue(key) }

// Later is for one of many keys that need checking.
func (q *Queue) Later(key kube.Key) { q.sweep.Enqueue(key) }

// After is Later, with a delay.
func (q *Queue) After(key kube.Key, delay time.Duration) { q.sweep.EnqueueAfter(key, delay) }

// Next is Later if ctx belongs to any Queue's sweep, and otherwise Now.
func (q *Queue) Next(ctx context.Context, key kube.Key) {
	if ctx.Value(sweeping{}) != nil {
		q.Later(key)
	} else {
		q.Now(key)
	}
}

func (q *Queue) exclusively(ctx context.Context, key kube.Key) error {
	q.mu.Lock()
	_, taken := q.busy[key]
	q.busy[key] = taken
	q.mu.Unlock()
	if taken {
		return nil
	}
	defer func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		if q.busy[key] {
			q.Now(key)
		}
		delete(q.busy, key)
	}()
	return q.reconcile(ctx, key)
}
