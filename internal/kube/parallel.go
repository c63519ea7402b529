package kube

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls write for every item, in order and as many at once as the writer
// allows. After a failure it starts no more, so a write that is bound to be
// refused is not sent a thousand times. It returns the first error.
func Each[T any](ctx context.Context, items []T, write func(context.Context, T) error) error {
	var group errgroup.Group
	var next atomic.Int64
	for range min(len(items), Parallelism) {
		group.Go(func() error {
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				if err := write(ctx, items[i]); err != nil {
					next.Store(int64(len(items)))
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
