package schedule

import (
	"fairlead.dev/fairlead/internal/engine/heap"
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// stage is what the gangs of a line wait to do.
type stage int

const (
	entering stage = iota // be admitted
	placing               // get nodes
	stages
)

// line is one queue's gangs at one stage. Gangs that ask for the same are kept
// in one bucket: when the first is refused, so are all, and one look at the
// bucket tells whether an event could help any of them. The cost of an event
// thus follows the number of different asks, not the length of the backlog.
type line struct {
	buckets map[string]*bucket
	ready   *heap.Heap[*bucket] // those not parked
}

type bucket struct {
	queue    *queue
	stage    stage
	key      string
	gangs    *heap.Heap[*Gang]
	position int

	parked bool
	wait   *Wait   // why it was last parked
	told   *Gang   // who was first then
	untold []*Gang // who has joined since
	// What the first gang asked for then.
	least  vector.Vector
	shapes []*placement.Shape
}

// fifoKey is the one bucket for all gangs of a FIFO queue that have not started.
const fifoKey = "\xff"

func newLine() line {
	return line{
		buckets: map[string]*bucket{},
		ready:   heap.New(func(a, b *bucket) bool { return ahead(a.gangs.Top(), b.gangs.Top()) }, func(b *bucket) *int { return &b.position }),
	}
}

func (b *bucket) line() *line { return &b.queue.lines[b.stage] }

func (e *Engine) file(g *Gang, at stage, key string) {
	l := &g.queue.lines[at]
	b := l.buckets[key]
	if b == nil {
		b = &bucket{queue: g.queue, stage: at, key: key, parked: true, gangs: heap.New(ahead, func(g *Gang) *int { return &g.position })}
		l.buckets[key] = b
	}
	g.bucket = b
	b.gangs.Push(g)
	if b.wait != nil {
		b.untold = append(b.untold, g)
	}
	e.unpark(b)
}

func (e *Engine) unfile(g *Gang) {
	b := g.bucket
	if b == nil {
		return
	}
	g.bucket = nil
	if b.gangs.Len() > 1 {
		b.gangs.Remove(g)
		e.unpark(b)
		return
	}
	if !b.parked {
		b.line().ready.Remove(b)
	}
	delete(e.parked, b)
	delete(b.line().buckets, b.key)
}

// unpark puts b in its place among the ready buckets.
func (e *Engine) unpark(b *bucket) {
	if b.parked {
		b.parked = false
		delete(e.parked, b)
		b.line().ready.Push(b)
	} else {
		b.line().ready.Fix(b)
	}
}

// park sets b aside until an event could help it. Gangs deep in the bucket keep
// the numbers they were last told, or each event would rewrite them all.
func (e *Engine) park(b *bucket, wait *Wait) {
	b.line().ready.Remove(b)
	b.parked, e.parked[b] = true, struct{}{}

	others, first := wait, b.gangs.Top()
	audience := append(b.untold, b.told)
	if b.key == fifoKey {
		others = &Wait{Cause: Behind}
	}
	if b.wait == nil || b.key != fifoKey && !wait.like(b.wait) {
		audience = b.gangs.Items()
	}
	for _, g := range audience {
		if g != first && g.bucket == b {
			e.tell(g, others)
		}
	}
	e.tell(first, wait)
	b.wait, b.told, b.untold = wait, first, nil
}
