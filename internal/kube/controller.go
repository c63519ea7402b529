package kube

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
)

// Controller calls one function for each key that needs attention, never twice
// at once for the same key. A key that fails or panics is retried with backoff
// and holds up no other.
type Controller struct {
	cluster   *Cluster
	name      string
	queue     workqueue.TypedRateLimitingInterface[Key]
	reconcile func(context.Context, Key) error
}

// NewController declares a controller, which runs from the cluster's next Start.
func NewController(c *Cluster, name string, workers int, reconcile func(context.Context, Key) error) *Controller {
	if c.shadow != nil {
		return &Controller{name: name, queue: &tray{}, reconcile: reconcile}
	}
	backoff := workqueue.NewTypedItemExponentialFailureRateLimiter[Key](10*time.Millisecond, time.Minute)
	controller := &Controller{cluster: c, name: name, queue: workqueue.NewTypedRateLimitingQueue(backoff), reconcile: reconcile}
	c.Go(func(ctx context.Context) {
		context.AfterFunc(ctx, controller.queue.ShutDown)
		failures.WithLabelValues(name) // a series that starts at 0 shows its first rise
		for range workers {
			go controller.work(ctx)
		}
	})
	return controller
}

// Enqueue asks for key to be reconciled soon.
func (c *Controller) Enqueue(key Key) { c.queue.Add(key) }

// EnqueueAfter asks for key to be reconciled after a delay. Of several pending
// delays for one key, only the shortest is kept.
func (c *Controller) EnqueueAfter(key Key, delay time.Duration) { c.queue.AddAfter(key, delay) }

// Failures counts how often in a row reconciling key has failed.
func (c *Controller) Failures(key Key) int { return c.queue.NumRequeues(key) }

func (c *Controller) work(ctx context.Context) {
	for {
		key, stopped := c.queue.Get()
		if stopped || ctx.Err() != nil {
			return
		}
		start := time.Now()
		err := c.attempt(ctx, key)
		reconciles.WithLabelValues(c.name).Observe(time.Since(start).Seconds())
		backlog.WithLabelValues(c.name).Set(float64(c.queue.Len()))
		if c.note(key, err); err == nil {
			c.queue.Forget(key)
		} else {
			// A conflict only means that the cache was a moment behind.
			if !apierrors.IsConflict(err) && ctx.Err() == nil {
				failures.WithLabelValues(c.name).Inc()
				slog.Warn("will retry", "controller", c.name, "object", key.String(), "error", err)
			}
			c.queue.AddRateLimited(key)
		}
		c.queue.Done(key)
	}
}

func (c *Controller) attempt(ctx context.Context, key Key) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return c.reconcile(ctx, key)
}
