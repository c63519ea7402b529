package schedule

import (
	"maps"
	"slices"
)

// journal is what a Rehearsal needs in order to take itself back: each pod and
// gang as it was before its first change, and the few things that are the engine's own.
type journal struct {
	pods       []was[Pod]
	gangs      []was[Gang]
	notedPods  map[*Pod]struct{}
	notedGangs map[*Gang]struct{}

	claims    []claim
	nominees  []*Gang
	alarms    []alarm
	debts     map[string]int
	scouts    map[string][]*Gang
	workloads func()
}

type was[T Pod | Gang] struct {
	it     *T
	before T
}

func (e *Engine) openJournal() journal {
	j := journal{
		notedPods: map[*Pod]struct{}{}, notedGangs: map[*Gang]struct{}{}, scouts: map[string][]*Gang{},
		nominees: slices.Clone(e.nominees), alarms: slices.Clone(e.alarms.Items()), debts: maps.Clone(e.debts),
		workloads: e.Workloads.Checkpoint(),
	}
	for _, c := range e.claims {
		j.claims = append(j.claims, *c)
	}
	for _, q := range e.byName {
		j.scouts[q.name] = slices.Clone(q.scouts)
	}
	return j
}

// notePod comes before any change to a pod. r is nil outside a rehearsal.
func (r *Rehearsal) notePod(p *Pod) {
	if r == nil {
		return
	}
	if _, noted := r.notedPods[p]; !noted {
		r.notedPods[p], r.pods = struct{}{}, append(r.pods, was[Pod]{p, *p})
	}
}

// noteGang comes before any change to a gang but that of its wait, which its next turn puts right.
func (r *Rehearsal) noteGang(g *Gang) {
	if r == nil {
		return
	}
	if _, noted := r.notedGangs[g]; !noted {
		before := *g
		before.awaited = slices.Clone(g.awaited)
		r.notedGangs[g], r.gangs = struct{}{}, append(r.gangs, was[Gang]{g, before})
	}
}

// End takes back the rehearsal. Every waiting gang has another turn in the next Run.
func (r *Rehearsal) End() {
	e := r.e
	e.nodes.Terse = false
	for _, exam := range slices.Backward(r.exams) {
		exam.Unreserve()
	}
	for len(e.claims) > 0 {
		e.dropClaim(e.claims[0])
	}
	r.restorePods()
	for i := range r.gangs {
		e.restore(r.gangs[i].it, &r.gangs[i].before)
	}
	for e.alarms.Len() > 0 {
		e.alarms.Pop()
	}
	for _, alarm := range r.alarms {
		e.alarms.Push(alarm)
	}
	e.rehearsal, e.now, e.nominees, e.debts = nil, r.began, r.nominees, r.debts
	e.reviewDirty()
	for _, c := range r.claims {
		e.claims = append(e.claims, &c)
		e.nodes.Hold(c.spots, 1)
	}
	for _, q := range e.byName {
		q.scouts = r.scouts[q.name]
		for _, l := range q.lines {
			l.Wake(func(*bucket) bool { return true })
		}
	}
	r.workloads()
}

func (r *Rehearsal) restorePods() {
	// The pods that came go first, since one may have the ID of a pod that went.
	for i := range r.pods {
		if p := r.pods[i].it; r.pods[i].before.spec.Shape == nil && r.e.pods[p.ID()] == p {
			r.e.RemovePod(p.ID())
		}
	}
	for i := range r.pods {
		if p, before := r.pods[i].it, &r.pods[i].before; before.spec.Shape != nil {
			r.e.pods[p.ID()] = p
			r.e.change(p, before.spec)
			p.evictor, p.debts = before.evictor, before.debts
		}
	}
}

// restore gives a gang, whose pods are back, its description and all that it remembers.
func (e *Engine) restore(g, before *Gang) {
	e.touch(g)
	if before.queue == nil {
		e.leaveQueue(g)
	} else if g.queue != before.queue || !g.spec.equal(before.spec) {
		g.declared = false
		e.SetGang(g.Name, before.spec, Queued)
	}
	g.spec, g.declared, g.admitted, g.started, g.spent = before.spec, before.declared, before.admitted, before.started, before.spent
	g.priority, g.mixed, g.wait, g.refused = before.priority, before.mixed, before.wait, before.refused
	g.alarm, g.incompleteSince, g.partialSince = before.alarm, before.incompleteSince, before.partialSince
	g.restUntil, g.rest, g.restCause = before.restUntil, before.rest, before.restCause
	g.retryAt, g.retryDelay, g.futileUntil = before.retryAt, before.retryDelay, before.futileUntil
	g.nominated, g.awaited, g.lender = before.nominated, before.awaited, before.lender
	g.evictAfter, g.evictDelay = before.evictAfter, before.evictDelay
}
