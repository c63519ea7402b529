package interpret

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// patience is how many calls in a row may stall before a rule is rested.
	patience = 3
	rest     = 10 * time.Second
)

// stalled marks a failure that kept its caller waiting.
type stalled struct{ error }

func (s stalled) Unwrap() error { return s.error }

// guard keeps a rule that hangs from tying up the workers that all kinds share.
// Once it has stalled often enough, its callers fail at once, but for one in each rest.
type guard struct {
	slots chan struct{}

	mu      sync.Mutex
	stalls  int
	last    error
	resting time.Time // until when
}

func newGuard(atOnce int) *guard { return &guard{slots: make(chan struct{}, atOnce)} }

func (g *guard) do(ctx context.Context, call func() error) error {
	select {
	case g.slots <- struct{}{}:
		defer func() { <-g.slots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := g.admit(time.Now()); err != nil {
		return err
	}
	err := call()
	if ctx.Err() == nil {
		g.record(err, time.Now())
	}
	return err
}

func (g *guard) admit(now time.Time) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.stalls < patience {
		return nil
	} else if now.Before(g.resting) {
		return fmt.Errorf("not asked for now, after failing repeatedly: %w", g.last)
	}
	g.resting = now.Add(rest)
	return nil
}

func (g *guard) record(err error, now time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if _, slow := errors.AsType[stalled](err); slow {
		g.stalls, g.last, g.resting = g.stalls+1, err, now.Add(rest)
	} else {
		g.stalls = 0
	}
}
