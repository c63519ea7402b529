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
	e.outcome.Workloads = e.Workloads.Run(now)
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
		try(q.lines[at].Ready())
		e.reviewDirty()
		offer(q)
		served = true
	}
	return served
}

// precedes orders gangs across queues, whose shares must be up to date.
func precedes(a, b *Gang) bool {
	if a.queue == b.queue || a.rank.partial != b.rank.partial {
		return ahead(a, b)
	}
	return cmp.Or(
		cmp.Compare(b.queue.spec.Priority, a.queue.spec.Priority), cmp.Compare(a.queue.share, b.queue.share),
		a.rank.created.Compare(b.rank.created), cmp.Compare(a.queue.name, b.queue.name)) < 0
}

// softest is the last of its queue's bounds that applies to g.
func (g *Gang) softest() quota.Bound {
	if g.spec.Prepaid || g.rank.partial {
		return quota.Capability
	}
	return quota.Share
}

func (e *Engine) tryAdmit(b *bucket) {
	g := b.First()
	if denial := g.queue.account.Admit(g.spec.MinResources, e.nodes.Used(), g.softest()); denial != nil {
		e.park(b, &Wait{Cause: NotAdmitted, Denial: denial})
		return
	}
	e.touch(g)
	e.admit(g)
}

// tryPlace looks for the cheapest refusal first, in the order that names the
// real obstacle: more nodes would not lift a capability, but would raise a share.
func (e *Engine) tryPlace(b *bucket, softest quota.Bound) {
	g, account := b.First(), b.First().queue.account
	if missing := g.missingPods(); missing != nil {
		e.park(b, missing)
		return
	}
	softest = min(softest, g.softest())
	ask := g.ask()
	b.Note.least, b.Note.shapes = ask.Least(), b.Note.shapes[:0]
	for _, part := range ask.Parts {
		b.Note.shapes = append(b.Note.shapes, part.Pods[0].Shape)
	}
	wait := &Wait{Cause: OverQuota, Spare: g.rank.whole}
	if wait.Denial = account.Allow(b.Note.least, quota.Capability); wait.Denial != nil {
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
	if wait.Denial = account.Allow(b.Note.least, softest); wait.Denial != nil {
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
		b.Note.least, wait.Denial = shortage.Unaffordable, account.Allow(shortage.Unaffordable, softest)
	} else {
		wait.Cause, wait.Shortage = NoRoom, shortage
	}
	if shortage.Exam != nil {
		e.outcome.Refused = append(e.outcome.Refused, shortage.Exam)
	}
	if shortage.Particular {
		b = g.isolate()
		g.retryDelay = min(max(2*g.retryDelay, minRetryDelay), maxRetryDelay)
		g.retryAt = e.now.Add(g.retryDelay)
	}
	e.park(b, wait)
}

// isolate gives g a bucket of its own, since its refusal says nothing of the others.
func (g *Gang) isolate() *bucket {
	if shared := g.place.Bucket; shared.Key != fifoKey {
		g.unfile()
		g.file(placing, "\xfe"+g.Name)
		g.place.Bucket.Note, shared.Note.shapes = shared.Note, nil
	}
	return g.place.Bucket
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
