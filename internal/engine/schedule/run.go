package schedule

import (
	"cmp"
	"time"

	"fairlead.dev/fairlead/internal/engine/heap"
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// Run admits and places everything that can go.
func (e *Engine) Run(now time.Time) Outcome {
	e.now = now
	e.ringAlarms()
	if e.news.nodesChanged {
		e.total = e.nodes.Total()
		e.pool.SetTotal(e.total)
	}
	for {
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
	if e.alarms.Len() > 0 {
		outcome.Next = e.alarms.Top().at
	}
	return outcome
}

// serve gives turns, one at a time, to the first bucket of the first queue. try
// either moves that bucket's first gang on or parks the bucket.
func (e *Engine) serve(at stage, try func(*bucket)) (served bool) {
	order := heap.New(func(a, b *queue) bool { return a.before(b, at) }, nil)
	offer := func(q *queue) {
		if q.lines[at].ready.Len() == 0 {
			return
		}
		if q.share = q.account.Share(); at == entering {
			q.share = q.account.Commitment()
		}
		order.Push(q)
	}
	for _, q := range e.queues {
		offer(q)
	}
	for order.Len() > 0 {
		q := order.Pop()
		try(q.lines[at].ready.Top())
		e.reviewDirty()
		offer(q)
		served = true
	}
	return served
}

func (q *queue) before(other *queue, at stage) bool {
	mine, theirs := q.lines[at].ready.Top().gangs.Top(), other.lines[at].ready.Top().gangs.Top()
	if mine.rank.partial != theirs.rank.partial {
		return mine.rank.partial
	}
	return cmp.Or(
		cmp.Compare(other.spec.Priority, q.spec.Priority), cmp.Compare(q.share, other.share),
		mine.rank.created.Compare(theirs.rank.created), cmp.Compare(q.name, other.name)) < 0
}

func (e *Engine) tryAdmit(b *bucket) {
	g := b.gangs.Top()
	if denial := b.queue.account.Admit(g.spec.MinResources, e.nodes.Used()); denial != nil {
		e.park(b, &Wait{Cause: NotAdmitted, Denial: denial})
		return
	}
	e.touch(g)
	e.admit(g)
}

// tryPlace looks for the cheapest refusal first, in the order that names the
// real obstacle: more nodes would not lift a capability, but would raise a share.
func (e *Engine) tryPlace(b *bucket, softest quota.Bound) {
	g, account := b.gangs.Top(), b.queue.account
	if missing := g.missingPods(); missing != nil {
		e.park(b, missing)
		return
	}
	if g.rank.partial {
		softest = quota.Capability
	}
	ask := g.ask()
	b.least, b.shapes = ask.Least(), b.shapes[:0]
	for _, part := range ask.Parts {
		b.shapes = append(b.shapes, part.Pods[0].Shape)
	}
	wait := &Wait{Cause: OverQuota, Spare: g.rank.whole}
	if wait.Denial = account.Allow(b.least, quota.Capability); wait.Denial != nil {
		e.park(b, wait)
		return
	}
	if wait.Shortage = e.nodes.Count(ask); wait.Shortage != nil {
		wait.Cause = NoRoom
		e.park(b, wait)
		return
	}
	if g.wait.hopeless() {
		e.tell(g, nil) // its demand counts again
	}
	if wait.Denial = account.Allow(b.least, softest); wait.Denial != nil {
		e.park(b, wait)
		return
	}
	if len(ask.Parts) > 1 {
		ask.Affordable = func(total vector.Vector) bool { return account.Allow(total, softest) == nil }
	}
	trial, shortage := e.nodes.Place(ask)
	if shortage == nil {
		e.keep(g, trial)
		return
	}
	if shortage.Pod == nil {
		b.least, wait.Denial = shortage.Unaffordable, account.Allow(shortage.Unaffordable, softest)
	} else {
		wait.Cause, wait.Shortage = NoRoom, shortage
	}
	if shortage.Exam != nil {
		e.outcome.Refused = append(e.outcome.Refused, shortage.Exam)
	}
	if shortage.Particular {
		b = e.isolate(g)
		g.retryDelay = min(max(2*g.retryDelay, minRetryDelay), maxRetryDelay)
		g.retryAt = e.now.Add(g.retryDelay)
	}
	e.park(b, wait)
}

// isolate gives g a bucket of its own, since its refusal says nothing of the others.
func (e *Engine) isolate(g *Gang) *bucket {
	shared := g.bucket
	if shared.key != fifoKey {
		e.unfile(g)
		e.file(g, placing, "\xfe"+g.Name)
		g.bucket.least, g.bucket.shapes, shared.shapes = shared.least, shared.shapes, nil
	}
	return g.bucket
}

func (e *Engine) keep(g *Gang, trial *placement.Trial) {
	for _, assignment := range trial.Assignments() {
		p := e.pods[assignment.Pod.ID]
		spec := p.spec
		spec.State, spec.Node = Binding, assignment.Pod.Node().Name
		e.regroup(p, spec)
	}
	g.wait, g.retryDelay, e.news.arrived = nil, 0, true
	e.outcome.Placements = append(e.outcome.Placements, Placement{g, trial.Assignments()})
}

// breakStalemate lets one gang exceed its queue's share if the queues that wait
// for their shares all hold nothing: they would wait for each other forever.
func (e *Engine) breakStalemate() bool {
	if e.assembling > 0 {
		return false
	}
	var first *bucket
	for b := range e.parked {
		if b.wait.Cause != OverQuota || b.wait.Denial.Bound != quota.Share {
			continue
		}
		if !b.queue.account.Used().Equal(nil) {
			return false
		}
		if first == nil || b.queue.spec.Priority > first.queue.spec.Priority ||
			b.queue.spec.Priority == first.queue.spec.Priority && ahead(b.gangs.Top(), first.gangs.Top()) {
			first = b
		}
	}
	if first != nil {
		e.unpark(first)
		e.tryPlace(first, quota.Guarantees)
	}
	return first != nil
}
