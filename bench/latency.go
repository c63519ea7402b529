package main

import (
	"context"
	"math/rand/v2"
	"time"
)

// latency is how long one job takes on an idle cluster. Its rate means little.
func latency(ctx context.Context, r *rig, t trial) (result, error) {
	if err := r.warmUp(ctx); err != nil {
		return result{}, err
	}
	// Uneven gaps keep submissions out of step with a scheduler that works by the clock.
	gaps := rand.New(rand.NewPCG(1, 1))
	return r.measure(ctx, t, float64(t.jobs*t.size), perPod, func() error {
		for _, job := range r.jobsOf(t, plain) {
			if err := pause(ctx, time.Duration(100+gaps.IntN(1000))*time.Millisecond); err != nil {
				return err
			}
			if err := r.place(ctx, job); err != nil {
				return err
			}
		}
		return nil
	})
}
