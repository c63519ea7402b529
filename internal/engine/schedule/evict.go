package schedule

import (
	"cmp"
	"math"
	"slices"
	"time"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// Ground is the rule that allows an eviction.
type Ground int

// The grounds.
const (
	Preempted Ground = iota // by a higher priority of its queue
	Reclaimed               // by a queue that has less than it deserves
	Overran                 // it was backfilled, and its declared time is up
)

// Eviction is a pod that must go. Until it has, or Reprieve is called, the
// engine counts it as Leaving, and holds its room for Claimant.
type Eviction struct {
	Pod      *Pod
	Claimant *Gang
	Ground   Ground
}

// A claimant whose room was taken from it, or whose victims could not be
// evicted, waits this long and then ever longer before it evicts again.
const (
	minEvictDelay = time.Second
	maxEvictDelay = 2 * time.Minute
)

// Reprieve says that a pod could not be evicted. was is its state as last seen.
func (e *Engine) Reprieve(id string, was State, now time.Time) {
	p := e.pods[id]
	if p == nil || p.evictor == nil {
		return
	}
	claimant, spec := p.evictor, p.spec
	e.settleDebt(p)
	spec.State = was
	e.change(p, spec)
	e.denominate(claimant)
	claimant.delayEviction(now)
}

func (g *Gang) delayEviction(now time.Time) {
	if !now.Before(g.evictAfter) {
		g.evictDelay = min(max(2*g.evictDelay, minEvictDelay), maxEvictDelay)
		g.evictAfter = now.Add(g.evictDelay)
	}
}

// settleDebt is for when an eviction no longer needs to be counted against budgets: they show it themselves.
func (e *Engine) settleDebt(p *Pod) {
	e.rehearsal.notePod(p)
	for _, name := range p.debts {
		if e.debts[name]--; e.debts[name] == 0 {
			delete(e.debts, name)
		}
	}
	p.evictor, p.debts = nil, nil
}

// owedTo lists the resources for which g may reclaim this much.
func (e *Engine) owedTo(g *Gang, amount vector.Vector) []vector.Dim {
	if !e.policy.Reclaim || g.spec.Prepaid {
		return nil
	}
	account := g.queue.account
	owed, free := account.Owed(amount, e.policy.Ancestors), e.total.Above(e.nodes.Used())
	// Were it enough to be owed something else than what is scarce, two queues could reclaim from each other in turn.
	for d, asked := range amount.All {
		if !slices.Contains(owed, d) && (e.policy.Sharing == quota.Proportion || asked > free.At(d) && account.Deserved().At(d) > 0) {
			return nil
		}
	}
	return owed
}

func (e *Engine) mayReclaim(from, claimant *queue, owed []vector.Dim) bool {
	return from != claimant && from.spec.Reclaimable && len(from.usedBy) > 0 &&
		slices.ContainsFunc(owed, func(d vector.Dim) bool { return from.account.Excess(d, claimant.account, e.policy.Ancestors) > 0 })
}

func (e *Engine) mayPreemptOthers(g *Gang) bool { return !e.policy.MinimumOnly || !g.rank.whole }

// mightEvict is a quick test for whether g has anyone to evict.
func (e *Engine) mightEvict(g *Gang, least vector.Vector) bool {
	if g.spec.NeverEvicts || g.spec.Prepaid {
		return false
	}
	if e.policy.Preempt && (g.mixed && g.live() > 0 || e.mayPreemptOthers(g) && len(g.queue.usedBelow(g.spec.Priority)) > 0) {
		return true
	}
	if owed := e.owedTo(g, least); len(owed) > 0 {
		for _, q := range e.queues {
			if e.mayReclaim(q, g.queue, owed) {
				return true
			}
		}
		return len(e.leaving) > 0
	}
	return false
}

// victimsFor finds how to make room for the ask, if it may, or returns nil.
func (e *Engine) victimsFor(g *Gang, ask *placement.Ask, least vector.Vector, softest quota.Bound, wait *Wait) *clearance {
	if g == e.entitled {
		return nil
	}
	var tries [][]*bundle
	if overdue := e.overdueFor(g); len(overdue) > 0 {
		tries = append(tries, overdue)
	}
	mayEvict := e.mightEvict(g, least)
	if wait.Spared = e.sparing && (mayEvict || len(tries) > 0); wait.Spared {
		return nil
	}
	if (mayEvict || len(tries) > 0) && e.now.Before(g.evictAfter) {
		e.revisit(g, g.evictAfter)
		return nil
	}
	var owed []vector.Dim
	if mayEvict {
		// What others owe it comes before its own queue's work.
		owed = e.owedTo(g, least)
		reclaimed := e.reclaimable(g, owed)
		if tries = append(tries, reclaimed); e.policy.Preempt {
			if preempted := e.preemptable(g, ask); len(preempted) > 0 {
				tries = append(tries, slices.Concat(reclaimed, preempted))
			}
		}
	}
	for _, candidates := range tries {
		c := &clearing{Engine: e, claimant: g, ask: ask, least: least, softest: softest, owed: owed}
		if plan := c.search(candidates); plan != nil {
			// Subgroups and mixed pods can come to more than the least, and the queue must be entitled to it all.
			if more := demand(plan.spots).Above(least); !more.Equal(nil) {
				more.Add(least, 1)
				return e.victimsFor(g, ask, more, softest, wait)
			}
			return plan
		}
	}
	if wait.Powerless = len(tries) > 0; wait.Powerless {
		g.delayRetry(e.now)
	}
	return nil
}

func demand(spots []placement.Spot) (total vector.Vector) {
	for _, spot := range spots {
		total.Add(spot.Shape.Request, 1)
	}
	return total
}

func (e *Engine) carryOut(g *Gang, plan *clearance, passed []*claim) {
	for _, b := range plan.bundles {
		for _, p := range b.pods {
			spec := p.spec
			spec.State = Leaving
			e.change(p, spec)
			for _, budget := range e.budgetsOf(p.ID()) {
				e.debts[budget.Name]++
				p.debts = append(p.debts, budget.Name)
			}
			p.evictor, plan.awaited = g, append(plan.awaited, p)
			e.outcome.Evictions = append(e.outcome.Evictions, Eviction{p, g, b.ground})
		}
	}
	e.nominate(g, plan.spots, plan.awaited, passed)
}

// nominate charges pods to the nodes that they will get, beside those that are leaving them.
func (e *Engine) nominate(g *Gang, spots []placement.Spot, awaited []*Pod, passed []*claim) {
	g.lender = cmp.Or(g.lender, e.lenderTo(g, spots, passed))
	if !slices.Contains(e.nominees, g) {
		e.nominees = append(e.nominees, g)
	}
	g.awaited = append(g.awaited, awaited...)
	for _, spot := range spots {
		p := e.pods[spot.Pod.ID]
		spec := p.spec
		spec.State, spec.Node = Nominated, spot.Node.Name
		e.change(p, spec)
	}
	g.nominated, g.wait = g.count[Nominated], nil
}

func (e *Engine) denominate(g *Gang) {
	for _, p := range slices.Collect(g.Pods) {
		if spec := p.spec; spec.State == Nominated {
			spec.State, spec.Node = Waiting, ""
			e.change(p, spec)
		}
	}
	g.awaited, g.nominated, g.lender = nil, 0, nil
	e.nominees = slices.DeleteFunc(e.nominees, func(other *Gang) bool { return other == g })
}

// settleNominees gives the first turn to each claimant whose victims have gone,
// or that has room without them by now.
func (e *Engine) settleNominees() {
	for _, g := range slices.Clone(e.nominees) {
		e.rehearsal.noteGang(g)
		g.awaited = slices.DeleteFunc(g.awaited, func(p *Pod) bool { return p.spec.State != Leaving })
		cleared, pods := len(g.awaited) == 0, g.nominated
		if !cleared && g.count[Nominated] == pods && !e.news.nodesChanged && !e.hasRoomElsewhere(g) {
			continue
		}
		target := g.counted()
		if cleared {
			e.entitled, e.lender, e.lowest = g, g.lender, g.lowestNominated()
		}
		e.denominate(g)
		for e.reviewDirty(); g.admitted && g.counted() < target && g.place.Bucket != nil; e.reviewDirty() {
			before, b := g.counted(), g.isolate()
			if b.First() != g {
				break
			}
			if e.tryPlace(b, quota.Share); g.counted() == before {
				break
			}
		}
		if e.entitled, e.lender = nil, nil; cleared && g.counted() >= target {
			g.evictDelay = 0
		} else if cleared {
			g.delayEviction(e.now) // someone took the room
			e.revisit(g, g.evictAfter)
		}
	}
}

func (g *Gang) lowestNominated() int32 {
	lowest := int32(math.MaxInt32)
	for p := range g.pods {
		if p.spec.State == Nominated {
			lowest = min(lowest, p.spec.Priority)
		}
	}
	return lowest
}

func (e *Engine) hasRoomElsewhere(g *Gang) bool {
	if len(e.news.freed) == 0 {
		return false
	}
	wanted := map[placement.ShapeID]int{}
	for p := range g.pods {
		if p.spec.State == Nominated {
			if wanted[p.spec.Shape.ID()]++; wanted[p.spec.Shape.ID()] > e.nodes.Room(p.spec.Shape) {
				return false
			}
		}
	}
	return true
}
