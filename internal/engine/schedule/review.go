package schedule

import (
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"fairlead.dev/fairlead/internal/engine/quota"
)

const (
	// AssemblyTime is how long an admitted gang may lack pods before what it
	// was promised stops keeping others out.
	AssemblyTime = time.Minute
	// PartialTime is how long a gang that never started may hold nodes below
	// its minimum before it is released whole.
	PartialTime = time.Minute
)

// touch takes g out of line until the next review, so that it may be changed.
func (e *Engine) touch(g *Gang) {
	if !g.dirty {
		e.rehearsal.noteGang(g)
		g.dirty = true
		g.unfile()
		e.dirty = append(e.dirty, g)
	}
}

func (e *Engine) reviewDirty() {
	for _, g := range e.dirty {
		g.dirty, g.due = false, time.Time{}
		e.review(g)
	}
	clear(e.dirty)
	e.dirty = e.dirty[:0]
}

// review works out what g needs next and puts it in line for that.
func (e *Engine) review(g *Gang) {
	e.advance(g)
	need, _ := g.lacks()
	missing := g.missingPods()
	e.timeAssembly(g, missing != nil)
	e.timePartial(g, need)
	g.rank = e.rank(g, need)

	// What the gang was told in line stands until its turn comes again.
	var wait *Wait
	if g.wait != nil && (g.wait.Denial != nil || g.wait.Shortage != nil || g.wait.Cause == Behind) {
		wait = g.wait
	}
	inOrder := g.declared && g.queue.spec.FIFO && !g.started && need > 0
	switch {
	case g.count[Waiting] == 0 && g.count[Nominated] > 0:
		wait = &Wait{Cause: Victims, Spare: g.started}
	case g.count[Waiting] == 0 && (!g.declared || g.started && (missing == nil || g.live() == 0 || g.settled()) || g.admitted && missing == nil):
		wait = nil
	case !g.declared:
		wait = &Wait{Cause: NoGang}
	case !g.queue.declared:
		wait = &Wait{Cause: NoQueue, Spare: g.admitted && need == 0}
	case g.queue.spec.Closed:
		wait = &Wait{Cause: QueueClosed, Spare: g.admitted && need == 0}
	case !g.admitted && g.spec.Barred != "":
		wait = &Wait{Cause: Barred, Detail: g.spec.Barred}
	case !g.admitted && g.queue.spec.FIFO:
		g.file(entering, fifoKey)
	case !g.admitted:
		key := fmt.Append(nil, g.spec.Prepaid, g.spec.NeverEvicts, g.overdue(e.now), g.spec.RunTime)
		for _, amount := range g.spec.MinResources {
			key = binary.AppendVarint(key, amount)
		}
		g.file(entering, string(key))
	case e.now.Before(g.restUntil):
		wait = &Wait{Cause: NotBound, Detail: g.restCause, Spare: need == 0}
		e.revisit(g, g.restUntil)
	case inOrder && (missing == nil || g.assembling):
		g.file(placing, fifoKey)
	case missing != nil:
		wait = missing
	default:
		g.file(placing, e.signature(g))
	}
	if !g.admitted && g.declared && e.now.Before(g.spec.Deadline) {
		e.revisit(g, g.spec.Deadline)
	}
	e.tell(g, wait)
	e.reviewClaim(g)
	e.news.reviewed = true
	if !g.declared && len(g.pods) == 0 && e.gangs[g.Name] == g && e.rehearsal == nil {
		e.leaveQueue(g)
		delete(e.gangs, g.Name)
	}
}

// advance notes what the gang's pods prove about it.
func (e *Engine) advance(g *Gang) {
	if !g.declared {
		return
	}
	if !g.admitted && g.live() > 0 {
		e.admit(g) // it was admitted, but that was never recorded
	}
	if g.spent = g.Phase() == Finished; g.settled() || g.spent {
		g.started = true
	} else if g.counted() == 0 {
		g.started = false
	}
	if g.count[Waiting]+g.count[Binding] == 0 {
		g.rest = 0
	}
}

func (e *Engine) admit(g *Gang) {
	g.admitted, g.wait = true, nil
	e.outcome.Admitted = append(e.outcome.Admitted, g)
}

func (e *Engine) timeAssembly(g *Gang, incomplete bool) {
	g.setAssembling(e.within(g, &g.incompleteSince, g.admitted && !g.started && incomplete, AssemblyTime))
}

func (g *Gang) setAssembling(assembling bool) {
	if assembling != g.assembling {
		g.queue.assembling += btoi(assembling) - btoi(g.assembling)
		g.assembling = assembling
	}
}

func (e *Engine) timePartial(g *Gang, need int) {
	partial := g.declared && !g.started && need > 0 && g.live() > 0
	if g.count[Binding]+g.count[Nominated] > 0 && !g.started {
		return // the clock runs on through attempts to mend it
	}
	if e.within(g, &g.partialSince, partial, PartialTime) || !partial || e.sparing {
		return
	}
	before := len(e.outcome.Release)
	for p := range g.pods {
		if p.spec.Ours && (p.spec.State == Bound || p.spec.State == Running) {
			e.outcome.Release = append(e.outcome.Release, p)
		}
	}
	slices.SortFunc(e.outcome.Release[before:], podOrder)
	if len(e.outcome.Release) > before {
		// The rest must not be bound beside pods that are about to go.
		g.partialSince, g.restUntil, g.restCause = e.now, e.now.Add(maxRest/10), "its bound pods were released, since the others could not join them"
		e.revisit(g, e.now.Add(PartialTime))
	}
}

// within times a condition and reports whether it holds and has lasted less than limit.
func (e *Engine) within(g *Gang, since *time.Time, holds bool, limit time.Duration) bool {
	if !holds {
		*since = time.Time{}
		return false
	}
	if since.IsZero() {
		*since = e.now
	}
	deadline := since.Add(limit)
	if !e.now.Before(deadline) {
		return false
	}
	e.revisit(g, deadline)
	return true
}

// tell records why g waits, and charges its queue accordingly.
func (e *Engine) tell(g *Gang, wait *Wait) {
	if g.count[Nominated] > 0 && !g.started {
		wait = &Wait{Cause: Victims} // whatever its spare pods lack
	}
	g.wait = wait
	if !g.reported {
		g.reported = true
		e.outcome.Gangs = append(e.outcome.Gangs, g)
	}
	if g.queue == nil {
		return
	}
	charge := quota.Charge{Used: slices.Clone(g.used), Elastic: g.used.Above(g.spec.MinResources), Leaving: slices.Clone(g.leaving)}
	stuck := g.stuck() && (!g.rank.partial || !g.started || wait.Cause != Incomplete)
	// A gang that runs with its minimum keeps the rest of its promise: a driver
	// may yet ask for its executors. So does one that has lost a pod.
	promised := g.spec.MinResources.Above(g.used)
	if !g.declared || g.started && g.live() < max(g.spec.MinPods, 1) && (g.live() == 0 || g.count[Succeeded]+g.count[Failed] > 0) || g.admitted && !promised.Above(e.total).Equal(nil) {
		promised = nil
	}
	switch {
	case !g.admitted:
	case stuck || wait != nil && wait.Cause == NoRoom && !g.rank.partial:
		charge.Idle = promised
	default:
		charge.Held = promised
	}
	if !stuck && !g.spec.Prepaid {
		charge.Wanted = slices.Clone(g.waiting)
		charge.Wanted.Add(promised.Above(g.waiting), 1)
	}
	e.owed.Add(g.owed, -1)
	if g.owed = nil; g.started {
		g.owed = charge.Held
	}
	e.owed.Add(g.owed, 1)
	e.setCharge(g, charge)
}

func (e *Engine) setCharge(g *Gang, charge quota.Charge) {
	q := g.queue
	if !q.reported && !charge.Used.Equal(g.charge.Used) {
		q.reported = true
		e.outcome.Queues = append(e.outcome.Queues, q.name)
	}
	q.account.Recharge(g.charge, charge)
	q.countUse(g.chargedAs, g.charge.Used, -1)
	g.charge, g.chargedAs = charge, g.spec.Priority
	q.countUse(g.chargedAs, charge.Used, 1)
}
