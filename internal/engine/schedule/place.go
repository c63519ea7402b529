package schedule

import (
	"cmp"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// softest is the last of its queue's bounds that applies to g.
func (g *Gang) softest() quota.Bound {
	if g.spec.Prepaid || g.rank.partial {
		return quota.Capability
	}
	return quota.Share
}

// tryPlace takes the bucket's first gang a step further, or parks the bucket.
func (e *Engine) tryPlace(b *bucket, softest quota.Bound) {
	g := b.First()
	e.rehearsal.noteGang(g)
	if missing := g.missingPods(); missing != nil {
		e.park(b, missing)
		return
	}
	ask := e.ask(g)
	b.Note.least, b.Note.shapes = ask.Least(), b.Note.shapes[:0]
	for _, part := range ask.Parts {
		if shape := part.Pods[0].Shape; len(b.Note.shapes) == 0 || b.Note.shapes[len(b.Note.shapes)-1].ID() != shape.ID() {
			b.Note.shapes = append(b.Note.shapes, shape)
		}
	}
	if g == e.entitled {
		softest = quota.Capability
	}
	wait := e.attempt(g, ask, &b.Note.least, min(softest, g.softest()))
	if wait == nil {
		return
	}
	wait.Spare, g.refused = g.rank.whole, b.Note.least
	if shortage := wait.Shortage; shortage != nil {
		if shortage.Exam != nil {
			e.outcome.Refused = append(e.outcome.Refused, shortage.Exam)
		}
		if shortage.Particular {
			b = g.isolate()
			g.delayRetry(e.now)
		}
	}
	e.park(b, wait)
}

// attempt places or nominates the ask's pods, or says why not. It looks for the
// cheapest refusal first, in the order that names the real obstacle: more nodes
// would not lift a capability, but would raise a share.
func (e *Engine) attempt(g *Gang, ask *placement.Ask, least *vector.Vector, softest quota.Bound) *Wait {
	account := g.queue.account
	passed := e.pass(g)
	defer func() { e.hold(passed, 1) }()
	// Only when g is about to take room is it worth working out what must be held against it.
	updateHolds := func() (updated bool) {
		if updated = e.claimsDue(g); updated {
			e.hold(passed, 1)
			e.planClaims(g)
			passed = e.pass(g)
		}
		return updated
	}

	wait := &Wait{Cause: OverQuota, Denial: account.Allow(*least, quota.Capability)}
	if wait.Denial == nil {
		if wait.Shortage = e.nodes.Count(ask); wait.Shortage != nil {
			wait.Cause = NoRoom
		}
	}
	if g.wait.hopeless() && !wait.hopeless() {
		e.tell(g, nil) // its demand counts again
	}
	if wait.Denial == nil && wait.Shortage == nil {
		wait.Denial = account.Allow(*least, softest)
	}
	if wait.Denial == nil && wait.Shortage == nil {
		if e.yieldsQuota(g, placing, *least) {
			return &Wait{Cause: Yielding}
		}
		updateHolds()
		if len(ask.Parts) > 1 || len(ask.Units) > 0 {
			ask.Affordable = func(total vector.Vector) bool { return account.Allow(total, softest) == nil }
		}
		trial, shortage := e.nodes.Place(ask)
		switch {
		case shortage == nil:
			e.keep(g, trial, passed)
			return nil
		case shortage.Pod == nil:
			*least, wait.Denial = shortage.Unaffordable, account.Allow(shortage.Unaffordable, softest)
		default:
			wait.Cause, wait.Shortage = NoRoom, shortage
		}
		ask.Affordable = nil
	}
	if wait.Denial != nil && wait.hopeless() || wait.Shortage != nil && wait.Shortage.Never {
		return wait
	}
	plan := e.victimsFor(g, ask, *least, softest, wait)
	if plan != nil && updateHolds() && e.holdsBeyond(passed) {
		plan = e.victimsFor(g, ask, *least, softest, wait)
	}
	if plan == nil {
		return wait
	}
	e.carryOut(g, plan, passed)
	return nil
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

func (e *Engine) keep(g *Gang, trial *placement.Trial, passed []*claim) {
	var spots []placement.Spot
	if g.count[Nominated]+len(passed) > 0 {
		for _, assignment := range trial.Assignments() {
			spots = append(spots, placement.Spot{Pod: assignment.Pod, Node: assignment.Pod.Node()})
		}
	}
	if g.count[Nominated] > 0 {
		// These must not be bound ahead of the pods that they are spare to.
		trial.Rollback()
		e.nominate(g, spots, nil, passed)
		return
	}
	placed := Placement{Gang: g, Pods: trial.Assignments(), Backfill: e.backfill(g, cmp.Or(e.lenderTo(g, spots, passed), e.lender))}
	for _, assignment := range placed.Pods {
		p := e.pods[assignment.Pod.ID]
		spec := p.spec
		spec.State, spec.Node, spec.Started, spec.Backfill = Binding, assignment.Pod.Node().Name, e.now, placed.Backfill
		e.regroup(p, spec)
	}
	g.wait, g.retryDelay, e.news.arrived = nil, 0, true
	e.outcome.Placements = append(e.outcome.Placements, placed)
}
