package admission

import (
	"math"
	"slices"
	"time"

	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// The tests in this file tell, in a few steps, that a parked bucket is still
// refused. They may be wrong only by hoping too much.

// refusal is why a bucket was last parked.
type refusal struct {
	wait *Wait
	// version is the tree's when it was last tried.
	version  int
	blockers []quota.Amount
	restless bool
	// shield is what the first workload of a strict queue would take, if it is entitled to.
	shield []quota.Amount
	cramps []cramp
}

// gate stands for all of a queue's parked buckets: it has their least blockers
// and their highest priority, so most events need not look at any of them.
type gate struct {
	blockers []quota.Amount
	restless bool
	priority int32
	queued   time.Time
}

func (g *gate) widen(b *bucket, fresh bool) {
	w := b.First()
	if fresh {
		*g = gate{blockers: g.blockers[:0], priority: w.spec.Priority, queued: w.spec.Queued}
	}
	g.restless, g.priority = g.restless || b.Note.restless, max(g.priority, w.spec.Priority)
	if w.spec.Queued.Before(g.queued) {
		g.queued = w.spec.Queued
	}
	for _, blocker := range b.Note.blockers {
		if i := slices.IndexFunc(g.blockers, func(a quota.Amount) bool { return a.Cell == blocker.Cell }); i < 0 {
			g.blockers = append(g.blockers, blocker)
		} else {
			g.blockers[i].N = min(g.blockers[i].N, blocker.N)
		}
	}
}

func (e *Engine) opens(q *queue, g gate) bool {
	if g.restless {
		return true
	}
	for _, blocker := range g.blockers {
		if blocker.N <= q.node.Available(blocker.Cell) || e.mightPreempt(q, blocker, g.priority, g.queued) {
			return true
		}
	}
	return false
}

func (e *Engine) mightPreempt(q *queue, need quota.Amount, priority int32, queued time.Time) bool {
	t := q.tree
	if !q.preempts() {
		return false
	}
	own, leaving := q.ownVictims(need.Cell, priority, queued), int64(0)
	if len(t.evicting) > 0 {
		leaving = e.outlookOf(t).leaving.At(need.Cell)
	}
	if own+leaving > 0 && need.N-own-leaving <= q.node.Available(need.Cell) {
		return true
	}
	if q.spec.Reclaim == Never {
		return false
	}
	view := e.outlookOf(t)
	if view.losing[q.node] {
		own += leaving
	}
	if need.N -= own; len(view.borrowers) == 0 || q.spec.Reclaim != Any && view.lowest >= priority {
		return false
	}
	if need.N <= 0 || q.node.Holder(need).Parent != nil {
		return true
	}
	if !e.fair() {
		return q.spec.ReclaimWhileBorrowing && view.lowest < priority
	}
	if own > 0 || view.losing[q.node] {
		return true
	}
	usage := []quota.Amount{need}
	q.node.Charge(usage, 1)
	defer q.node.Charge(usage, -1)
	for n := q.node; n.Parent != nil; n = n.Parent {
		if n.Share() < view.topShare[n.Parent] {
			return true
		}
	}
	return false
}

// weakest sums up the workloads that a queue has charged.
type weakest struct {
	known    bool
	priority int32
	queued   time.Time // the latest
	below    map[bound]int64
}

type bound struct {
	cell     quota.Cell
	priority int64
}

func (q *queue) survey() *weakest {
	s := &q.weakest
	if !s.known {
		*s = weakest{known: true, priority: math.MaxInt32}
		for w := range q.charged {
			if s.priority = min(s.priority, w.spec.Priority); w.spec.Queued.After(s.queued) {
				s.queued = w.spec.Queued
			}
		}
	}
	return s
}

// ownVictims returns at least as much of a cell as preemption within the queue could free.
func (q *queue) ownVictims(cell quota.Cell, priority int32, queued time.Time) int64 {
	if q.spec.Within == Never {
		return 0
	}
	s, key := q.survey(), bound{cell, int64(priority)}
	if q.spec.Within == LowerOrNewerEqual && s.queued.After(queued) {
		key.priority++
	}
	if int64(s.priority) >= key.priority {
		return 0
	}
	sum, known := s.below[key]
	if !known {
		for w := range q.charged {
			if int64(w.spec.Priority) < key.priority {
				sum += amountOf(w.charge, cell)
			}
		}
		if s.below == nil {
			s.below = map[bound]int64{}
		}
		s.below[key] = sum
	}
	return sum
}

// outlook sums up who borrows in a tree.
type outlook struct {
	version   int
	borrowers []*queue
	leaving   vector.Vector           // by cell: what is being evicted
	losing    map[*quota.Node]bool    // the queues whose side of the tree that is in
	lowest    int32                   // priority among the workloads of queues that borrow
	topShare  map[*quota.Node]float64 // the highest among each cohort's children
}

// side returns the root's child that leads to n.
func side(n *quota.Node) *quota.Node {
	for n.Parent != nil && n.Parent.Parent != nil {
		n = n.Parent
	}
	return n
}

func (e *Engine) outlookOf(t *tree) *outlook {
	view := &t.outlook
	if view.version == t.version {
		return view
	}
	*view = outlook{version: t.version, lowest: math.MaxInt32, topShare: map[*quota.Node]float64{}, losing: map[*quota.Node]bool{}}
	for _, q := range t.queues {
		if q.node.Borrows() {
			view.borrowers, view.lowest = append(view.borrowers, q), min(view.lowest, q.survey().priority)
		}
	}
	sides := map[*quota.Node]bool{}
	for w := range t.evicting {
		addTo(&view.leaving, w.charge, 1)
		sides[side(w.queue.node)] = true
	}
	for _, q := range t.queues {
		if len(sides) > 0 && sides[side(q.node)] {
			view.losing[q.node] = true
		}
	}
	var visit func(n *quota.Node)
	visit = func(n *quota.Node) {
		top := 0.0
		for _, child := range n.Children {
			if top = max(top, child.Share()); child.Cohort {
				visit(child)
			}
		}
		view.topShare[n] = top
	}
	if e.fair() {
		visit(t.root)
	}
	return view
}
