package schedule

import (
	"time"

	"fairlead.dev/fairlead/internal/engine/heap"
	"fairlead.dev/fairlead/internal/engine/quota"
)

// Run admits and places everything that can go.
func (e *Engine) Run(now time.Time) Outcome {
	e.now, e.runs = now, e.runs+1
	e.outcome.Workloads = e.Workloads.Run(now)
	e.ringAlarms()
	e.measure()
	for _, c := range e.claims {
		if e.news.nodesChanged {
			e.unplan(c)
		}
	}
	for {
		e.reviewDirty()
		e.settleNominees()
		e.reviewDirty()
		e.wake()
		entered := e.serve(entering, e.tryAdmit)
		placed := e.serve(placing, func(b *bucket) { e.tryPlace(b, quota.Share) })
		if !entered && !placed && !e.breakStalemate() {
			break
		}
	}
	outcome := e.outcome
	e.outcome = Outcome{}
	for _, g := range outcome.Gangs {
		g.reported = false
	}
	for _, name := range outcome.Queues {
		if q := e.queues[name]; q != nil {
			q.reported = false
		}
	}
	if outcome.Next = outcome.Workloads.Next; e.alarms.Len() > 0 && (outcome.Next.IsZero() || e.alarms.Top().at.Before(outcome.Next)) {
		outcome.Next = e.alarms.Top().at
	}
	return outcome
}

// serve gives turns, one at a time, to the first bucket of the first queue. try
// either moves that bucket's first gang on or parks the bucket.
func (e *Engine) serve(at stage, try func(*bucket)) (served bool) {
	order := heap.New(func(a, b *queue) bool { return precedes(a.lines[at].Ready().First(), b.lines[at].Ready().First()) }, nil)
	offer := func(q *queue) {
		if q.lines[at].Ready() == nil {
			return
		}
		q.share = q.account.Share(at == entering)
		order.Push(q)
	}
	for _, q := range e.byName {
		offer(q)
	}
	for order.Len() > 0 {
		q, evictions := order.Pop(), len(e.outcome.Evictions)
		try(q.lines[at].Ready())
		if e.reviewDirty(); len(e.outcome.Evictions) > evictions {
			return true // other queues' lines have changed
		}
		if q.parent != nil {
			order.Reorder()
		}
		offer(q)
		served = true
	}
	return served
}
