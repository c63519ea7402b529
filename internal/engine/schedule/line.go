package schedule

import (
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/schedule/line"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// stage is what the gangs of a line wait to do.
type stage int

const (
	entering stage = iota // be admitted
	placing               // get nodes
	stages
)

type (
	gangLine = line.Line[*Gang, refusal]
	bucket   = line.Bucket[*Gang, refusal]
)

// refusal is why a bucket was last parked, and what its first gang asked for then.
type refusal struct {
	wait   *Wait
	least  vector.Vector
	shapes []*placement.Shape
}

// fifoKey is the one bucket for all gangs of a FIFO queue that have not started.
const fifoKey = "\xff"

func newLine() *gangLine {
	return line.New(ahead, func(g *Gang) *line.Place[*Gang, refusal] { return &g.place })
}

func (g *Gang) file(at stage, key string) { g.queue.lines[at].Add(g, key) }

func (g *Gang) unfile() {
	if b := g.place.Bucket; b != nil {
		b.Remove(g)
	}
}

// park sets b aside until an event could help it.
func (e *Engine) park(b *bucket, wait *Wait) {
	others := wait
	if b.Key == fifoKey {
		others = &Wait{Cause: Behind}
	}
	b.Park(b.Key != fifoKey && !wait.like(b.Note.wait), func(g *Gang) {
		e.tell(g, others)
		e.reviewClaim(g)
	})
	b.Note.wait = wait
	e.tell(b.First(), wait)
	e.reviewClaim(b.First())
}
