package main

import (
	"context"
	"errors"
)

// atRest is the cost of jobs that just keep running.
func atRest(ctx context.Context, r *rig, t trial) (result, error) {
	if t.duration <= 0 {
		return result{}, errors.New("--duration must be more than 0")
	}
	if err := r.warmUp(ctx); err != nil {
		return result{}, err
	}
	if err := r.place(ctx, r.jobsOf(t, plain)...); err != nil {
		return result{}, err
	}
	return r.measure(ctx, t, t.duration.Seconds(), perSecond, func() error { return pause(ctx, t.duration) })
}
