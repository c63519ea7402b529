package admission

import (
	"cmp"
	"slices"
	"time"

	"fairlead.dev/fairlead/internal/engine/quota"
)

// Run admits everything that fits, and starts the preemptions that are due.
func (e *Engine) Run(now time.Time) Outcome {
	e.now = now
	if e.reshaped {
		e.rebuild()
	}
	next := e.sample()
	e.watchNodes()
	// Trees share no quota, but room that one gives up may help another.
	for again := true; again; again = e.watchNodes() {
		for _, t := range e.trees {
			if !t.retryAt.IsZero() && !now.Before(t.retryAt) {
				t.retryAt = time.Time{}
				t.changed()
			}
			for t.dirty {
				t.dirty = false
				e.settleHolds(t)
				e.round(t)
			}
		}
	}
	for _, t := range e.trees {
		if !t.retryAt.IsZero() && (next.IsZero() || t.retryAt.Before(next)) {
			next = t.retryAt
		}
	}
	outcome := e.outcome
	outcome.Next, e.outcome = next, Outcome{}
	for _, w := range outcome.Waiting {
		w.told = false
	}
	for _, name := range outcome.Queues {
		if q := e.queues[name]; q != nil {
			q.ledger.reported = false
		}
	}
	for _, name := range outcome.LocalQueues {
		if local := e.locals[name]; local != nil {
			local.ledger.reported = false
		}
	}
	return outcome
}

func (e *Engine) fair() bool { return len(e.settings.FairSharing) > 0 }

// round gives each queue of the tree one turn: first those that stay within
// their own quota, then those that borrow. Whatever it changes makes the tree
// dirty, and so calls for another round.
func (e *Engine) round(t *tree) {
	var own, borrowing []*plan
	for _, q := range t.queues {
		if p := e.nominate(q); p != nil && p.level == 0 {
			own = append(own, p)
		} else if p != nil {
			borrowing = append(borrowing, p)
		}
	}
	version := t.version
	e.takeTurns(t, own, version)
	if len(borrowing) == 0 {
		return
	}
	shields := e.shields(t)
	for q, shield := range shields {
		q.node.Charge(shield, 1)
	}
	e.takeTurns(t, borrowing, version)
	for q, shield := range shields {
		q.node.Charge(shield, -1)
	}
}

// shields returns the quota of its own that each strict queue's first workload waits to have back.
func (e *Engine) shields(t *tree) (shields map[*queue][]quota.Amount) {
	for _, q := range t.queues {
		if parked := q.line.Parked(); q.spec.Strict && q.spec.Reclaim != Any && len(parked) > 0 {
			for _, amount := range parked[0].Note.shield {
				if n := min(amount.N, q.node.Unused(amount.Cell)); n > 0 {
					if shields == nil {
						shields = map[*queue][]quota.Amount{}
					}
					shields[q] = append(shields[q], quota.Amount{Cell: amount.Cell, N: n})
				}
			}
		}
	}
	return shields
}

// nominate returns a usable plan for the queue's first workload that has one, and parks those before it.
func (e *Engine) nominate(q *queue) *plan {
	for b := e.candidate(q); b != nil; b = e.candidate(q) {
		if cause := e.halt(q); cause != 0 {
			e.park(b, &plan{wait: Wait{Cause: cause}, restless: cause == Blocked || cause == Behind})
		} else if p := e.plan(b.First()); p.usable() {
			return p
		} else {
			e.park(b, p)
		}
	}
	// With one bucket for each local queue, a strict queue has more to hold up.
	for b := q.line.Ready(); b != nil; b = q.line.Ready() {
		e.park(b, &plan{wait: Wait{Cause: Behind}, restless: true})
	}
	return nil
}

func (e *Engine) halt(q *queue) Cause {
	switch {
	case !q.declared || q.spec.Halted:
		return Halted
	case q.node.Cyclic:
		return Cycle
	case e.unready > 0:
		return Blocked
	case q.spec.Strict && slices.ContainsFunc(q.tree.holders, func(w *Workload) bool {
		first := q.line.Ready()
		return w.queue == q && (first == nil || e.compare(q, w, first.First()) < 0)
	}):
		return Behind
	}
	return 0
}

// candidate returns the queue's first bucket that is worth a try.
func (e *Engine) candidate(q *queue) *bucket {
	ready, parked := q.line.Ready(), q.line.Parked()
	before := func(b *bucket) bool { return ready == nil || e.compare(q, b.First(), ready.First()) < 0 }
	if len(parked) == 0 {
		return ready
	}
	if q.spec.Strict && before(parked[0]) {
		ready, parked = nil, parked[:1]
	}
	if !e.opens(q, q.gate) {
		return ready
	}
	for _, b := range parked {
		if !before(b) {
			return ready
		}
		first := &b.First().spec
		if b.Note.version != q.tree.version && e.opens(q, gate{b.Note.blockers, b.Note.restless, first.Priority, first.Queued}) {
			return b
		}
	}
	for i, b := range q.line.Parked() {
		q.gate.widen(b, i == 0) // it was wider than need be
	}
	return ready
}

func (e *Engine) park(b *bucket, p *plan) {
	q := b.First().queue
	wait, others := new(p.wait), new(p.wait)
	if q.spec.Strict && wait.Cause != Halted && wait.Cause != Cycle {
		others = &Wait{Cause: Behind}
	}
	was := b.Note.wait
	b.Park(!wait.like(was) && (!q.spec.Strict || was == nil || min(wait.Cause, was.Cause) <= Cycle), func(w *Workload) { e.tell(w, others) })
	b.Note = refusal{wait: wait, version: q.tree.version, blockers: p.blockers, restless: p.restless || wait.Restrained}
	if len(p.cramps) > 0 {
		b.Note.cramps, b.Note.restless, e.cramped[q] = p.cramps, b.Note.restless || p.mayGainVictims(), struct{}{}
	}
	if p.mode == noVictims {
		b.Note.shield = p.usage
	}
	q.gate.widen(b, len(q.line.Parked()) == 1)
	e.tell(b.First(), wait)
	e.report(q, nil)
}

// takeTurns carries out plans in order. One that an earlier turn has spoiled waits for the next round.
func (e *Engine) takeTurns(t *tree, plans []*plan, version int) {
	for len(plans) > 0 {
		first := 0
		if e.fair() && len(plans) > 1 {
			first = tournament(t.root, plans)
		} else {
			for i, p := range plans {
				if i > 0 && cmp.Or(cmp.Compare(p.level, plans[first].level), seniority(p.workload, plans[first].workload)) < 0 {
					first = i
				}
			}
		}
		p := plans[first]
		plans[first], plans = plans[len(plans)-1], plans[:len(plans)-1]
		e.carryOut(p, version)
		if t.version != version {
			plans = slices.DeleteFunc(plans, func(p *plan) bool {
				spoiled := len(p.victims) == 0 && !p.workload.queue.node.Fits(p.usage)
				if spoiled {
					e.discard(p)
				}
				return spoiled
			})
		}
	}
}

func (e *Engine) carryOut(p *plan, version int) {
	w := p.workload
	q, b := w.queue, w.place.Bucket
	if p.mode != fitting {
		p.fit = e.findVictims(w, p.usage, p.layout, &p.wait) // as things stand now, shields included
	}
	switch {
	case e.unready > 0:
	case p.mode == fitting && q.node.Fits(p.usage) && e.allot(p):
		e.admit(p)
	case p.mode != fitting && p.usable():
		e.preempt(p)
	case q.tree.version == version:
		e.park(b, &plan{wait: Wait{Cause: Shielded}, restless: true})
		q.tree.dirty = true
	}
}

func (e *Engine) admit(p *plan) {
	w := p.workload
	reservation := &Reservation{PodSets: e.assignments(p), Since: e.now, Unready: true}
	e.update(w, func() { w.spec.Reservation, w.assumed = reservation, true })
	e.penalize(w)
	e.outcome.Admissions = append(e.outcome.Admissions, Admission{w, reservation.PodSets})
}

// preempt charges the preemptor at once, beside its victims, so that what they free can go to nobody else.
func (e *Engine) preempt(p *plan) {
	w, t := p.workload, p.workload.queue.tree
	for _, v := range p.victims {
		if v.hold != nil {
			e.recharge(v.Workload)
			continue
		}
		v.evicting, t.evicting[v.Workload] = true, struct{}{}
		e.outcome.Preemptions = append(e.outcome.Preemptions, Preemption{v.Workload, w, v.ground})
	}
	// A hold that is only renewed, while victims are still leaving, is no further preemption.
	if len(p.victims) > 0 || len(t.evicting) == 0 {
		t.preemptions[w]++
	}
	w.place.Bucket.Remove(w)
	w.hold, w.charge, t.holders = p, p.usage, append(t.holders, w)
	e.charge(w, 1)
	if len(p.allotments) > 0 {
		w.promise, p.heldUntil = e.overlay.Hold(p.allotments), e.now.Add(holdPatience)
	}
	wait := p.wait
	wait.Cause = Victims
	e.tell(w, &wait)
}

// settleHolds admits the preemptors whose victims have left. Each may take
// quota that is really free even if another's victims freed it, since in the
// end there is room for all of them.
func (e *Engine) settleHolds(t *tree) {
	if len(t.holders) == 0 {
		return
	}
	holders := slices.Clone(t.holders)
	setAside := func(ws []*Workload, sign int64) {
		for _, w := range ws {
			if w.hold != nil {
				w.queue.node.Charge(w.charge, -sign)
			}
		}
	}
	setAside(holders, 1)
	for _, w := range holders {
		if p := w.hold; p != nil && e.unready == 0 && w.queue.node.Fits(p.usage) && slices.Equal(p.credit, e.credit(w)) && e.allot(p) {
			w.queue.node.Charge(w.charge, 1)
			e.admit(p)
		}
	}
	setAside(holders, -1)
	for _, w := range holders {
		if w.hold != nil && len(t.evicting) == 0 && e.unready == 0 && !e.awaitsPods(w) {
			e.recharge(w) // nothing more will come free
		}
	}
}
