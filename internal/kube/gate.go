package kube

import (
	"context"
	"slices"
	"sync"
	"time"
)

// Lane is a write's place in line when the API server is busy.
type Lane int

// The lanes, most pressing first.
const (
	Awaited    Lane = iota // the few that a webhook's answer waits for, which has seconds
	Urgent                 // bindings and admissions, of which thousands may be in line
	Normal                 // creating, changing and deleting objects
	Background             // status
	Idle                   // Events
	lanes
)

type laneKey struct{}

// InLane makes the writes under ctx use lane. The default is Normal.
func InLane(ctx context.Context, lane Lane) context.Context {
	return context.WithValue(ctx, laneKey{}, lane)
}

func laneOf(ctx context.Context) Lane {
	if lane, ok := ctx.Value(laneKey{}).(Lane); ok {
		return lane
	}
	return Normal
}

// Parallelism is how many writes may be in flight. It stays within the 25
// connections that client-go keeps open to a host.
const Parallelism = 24

// gate limits writes in flight rather than per second, so the pace follows
// what the API server can take. The most pressing lane goes first, except that
// every lane may always have one write in flight: none starves.
type gate struct {
	mu      sync.Mutex
	flying  [lanes]int
	waiting [lanes][]chan struct{}
	pressed time.Time // when a write that cannot wait last came
	crowded time.Time // when one last found most of the slots taken
}

func (g *gate) enter(ctx context.Context, lane Lane) error {
	turn := make(chan struct{})
	g.mu.Lock()
	if g.waiting[lane] = append(g.waiting[lane], turn); lane < Background {
		if g.pressed = time.Now(); g.crowd() {
			g.crowded = g.pressed
		}
	}
	g.admit()
	g.mu.Unlock()
	select {
	case <-turn:
		return nil
	case <-ctx.Done():
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if i := slices.Index(g.waiting[lane], turn); i >= 0 {
		g.waiting[lane] = slices.Delete(g.waiting[lane], i, i+1)
	} else {
		g.free(lane)
	}
	return ctx.Err()
}

func (g *gate) crowd() bool {
	return g.flying[Awaited]+g.flying[Urgent]+g.flying[Normal] >= Parallelism/2
}

// lull is a pause in writes that is long enough to be no accident.
const lull = 250 * time.Millisecond

// Busy reports whether writes that cannot wait have been coming without a lull.
func (c *Cluster) Busy() bool {
	c.gate.mu.Lock()
	defer c.gate.mu.Unlock()
	return time.Since(c.gate.pressed) < lull
}

// Strained reports whether they have been coming faster than the API server takes them.
// A backlog that came all at once counts for as long as it lasts.
func (c *Cluster) Strained() bool {
	g := &c.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.crowd() || time.Since(g.crowded) < lull
}

// breather spaces out the writes that can wait while others are queueing. Status
// costs the API server more than a binding does, and what waits is merged.
const breather = 100 * time.Millisecond

func (g *gate) leave(lane Lane) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if lane >= Background && g.flying[lane] == 1 && g.crowd() {
		time.AfterFunc(breather, func() {
			g.mu.Lock()
			defer g.mu.Unlock()
			g.free(lane)
		})
		return
	}
	g.free(lane)
}

func (g *gate) free(lane Lane) {
	g.flying[lane]--
	g.admit()
}

func (g *gate) admit() {
	for lane := range lanes {
		for len(g.waiting[lane]) > 0 && g.open(lane) {
			close(g.waiting[lane][0])
			g.waiting[lane] = g.waiting[lane][1:]
			g.flying[lane]++
		}
	}
}

func (g *gate) open(lane Lane) bool {
	total := 0
	for _, n := range g.flying {
		total += n
	}
	// The lanes that can wait leave half of the slots for those that cannot.
	limit := Parallelism - int(lanes) + 1
	if lane >= Background {
		limit /= 2
	}
	return g.flying[lane] == 0 || total < limit
}
