package admission

import (
	"slices"
	"sort"
	"time"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// mode is how well a flavor, or a whole workload, fits. Higher is better.
type mode int

const (
	noFit      mode = iota
	noVictims       // it would be entitled to preempt, but nobody can be
	preempting      // some victims are of its own queue
	reclaiming      // all victims are of other queues
	fitting
)

// fit is a mode, and what it takes.
type fit struct {
	mode    mode
	level   int // the height of the cohort that it borrows from
	victims []victim
	// allotments are for its layout, once the victims have gone.
	allotments []placement.Allotment
}

func (f fit) usable() bool { return f.mode > noVictims }

// plan is the flavors chosen for one workload.
type plan struct {
	fit
	workload *Workload
	counts   []int
	choices  []choice
	usage    []quota.Amount // less what it inherits
	credit   []quota.Amount
	layout   layout
	// heldUntil is when a hold stops waiting for pods that have no quota any more.
	heldUntil time.Time

	// If it is not usable: why, and the amounts of which at least one must come free first.
	wait     Wait
	blockers []quota.Amount
	restless bool // no such amounts are known
	cramps   []cramp
}

type choice struct{ set, group, flavor int }

// plan finds flavors for all of w's pods or, if it would settle for fewer, for as many as can go.
func (e *Engine) plan(w *Workload) *plan {
	full := e.planFor(w, -1, 0)
	flexible := slices.IndexFunc(w.spec.PodSets, func(s PodSet) bool { return s.MinCount > 0 && s.MinCount < s.Count })
	if full.usable() || flexible < 0 {
		return full
	}
	set := w.spec.PodSets[flexible]
	best := e.planFor(w, flexible, set.MinCount)
	if best.usable() {
		sort.Search(set.Count-set.MinCount-1, func(i int) bool {
			p := e.planFor(w, flexible, set.MinCount+1+i)
			if p.usable() && p.counts[flexible] > best.counts[flexible] {
				best = p
			}
			return !p.usable()
		})
	}
	return best
}

// discard keeps a plan's memory for the next. Quota that comes free has every queue of a cohort make one, and few are used.
func (e *Engine) discard(p *plan) {
	*p = plan{counts: p.counts[:0], choices: p.choices[:0], usage: p.usage[:0]}
	e.blanks = append(e.blanks, p)
}

func (e *Engine) blankPlan() (p *plan) {
	last := len(e.blanks) - 1
	if last < 0 {
		return &plan{}
	}
	p, e.blanks = e.blanks[last], e.blanks[:last]
	return p
}

func (e *Engine) planFor(w *Workload, flexible, count int) *plan {
	q := w.queue
	p := e.blankPlan()
	p.workload, p.mode, p.credit = w, fitting, e.credit(w)
	preempts, simulated := false, false
	for i := range w.spec.PodSets {
		if p.counts = append(p.counts, w.spec.PodSets[i].Count); i == flexible {
			p.counts[i] = count
		}
	}
	for i := range w.spec.PodSets {
		set, mate := &w.spec.PodSets[i], w.mate(i)
		for resource := range set.Request.All {
			if int(resource) >= len(q.covered) || !q.covered[resource] {
				p.mode, p.wait = noFit, Wait{Cause: NoFlavor, PodSet: set.Name, Misfits: []Misfit{{Resource: resource}}}
				return p
			}
		}
		if mate >= 0 && mate < i {
			continue // the two chose together
		}
		chosen := len(p.choices)
		for g := range q.groups {
			if !slices.ContainsFunc(q.groups[g].Resources, func(r vector.Dim) bool { return p.wants(i, r) }) {
				continue
			}
			best, flavor := e.chooseFlavor(p, i, g)
			if flavor >= 0 {
				if p.choices = append(p.choices, choice{i, g, flavor}); mate >= 0 {
					p.choices = append(p.choices, choice{mate, g, flavor})
				}
				p.usage = p.with(i, &q.groups[g], flavor, p.usage)
			}
			if !best.usable() {
				p.fit, p.wait.Cause, p.wait.PodSet = best, NoFlavor, set.Name
				// Other flavors for the earlier pod sets might leave room.
				p.restless = p.restless || len(p.choices) > 1 && (preempts || slices.ContainsFunc(q.groups, func(g group) bool { return len(g.Flavors) > 1 }))
				return p
			}
			simulated = best.mode != fitting
			preempts = preempts || simulated
			p.mode, p.level, p.victims = min(p.mode, best.mode), max(p.level, best.level), best.victims
		}
		if set.Topology != nil && p.counts[i] > 0 && len(p.choices) == chosen {
			refusal := "it requests no resource, so it gets no flavor and no topology"
			p.mode, p.wait = noFit, Wait{Cause: NoFlavor, PodSet: set.Name, Misfits: []Misfit{{Refusal: refusal}}}
			return p
		}
	}
	p.usage, p.layout = subtract(p.usage, p.credit), e.layOutPlan(p)
	if preempts && !simulated {
		// What came later may change whom it is entitled to preempt.
		if p.fit = e.findVictims(w, p.usage, p.layout, &p.wait); !p.usable() {
			p.wait.Cause, p.restless = NoFlavor, true
		}
	}
	return p
}

func perPod(set *PodSet, resource vector.Dim) int64 {
	if resource == vector.Pods {
		return 1
	}
	return set.Request.At(resource)
}

// asked returns how much of a resource a pod set and its mate take, and whether their pods request any.
func (p *plan) asked(set int, resource vector.Dim) (total int64, wanted bool) {
	for _, member := range [...]int{set, p.workload.mate(set)} {
		if member >= 0 {
			each := perPod(&p.workload.spec.PodSets[member], resource)
			total, wanted = total+vector.Times(each, p.counts[member]), wanted || each > 0
		}
	}
	return total, wanted
}

func (p *plan) wants(set int, resource vector.Dim) bool {
	_, wanted := p.asked(set, resource)
	return wanted
}

// with adds to usage what a pod set and its mate take of one flavor.
func (p *plan) with(set int, g *group, flavor int, usage []quota.Amount) []quota.Amount {
	for k, resource := range g.Resources {
		if total, wanted := p.asked(set, resource); wanted {
			usage = add(usage, g.cells[flavor][k], total)
		}
	}
	return usage
}

// chooseFlavor stops at the first flavor that the queue's policy settles for,
// and otherwise returns the best. The flavor is -1 if none came close.
func (e *Engine) chooseFlavor(p *plan, set, g int) (best fit, flavor int) {
	spec := &p.workload.queue.spec
	flavor = -1
	// Only the reasons of the last pod set and group tried are of interest.
	if p.mode == fitting {
		p.wait.Misfits, p.blockers = p.wait.Misfits[:0], p.blockers[:0]
	}
	for i := range p.workload.queue.groups[g].Flavors {
		f := e.tryFlavor(p, choice{set, g, i})
		if f.usable() && (f.level == 0 || !spec.SkipBorrowing) && (f.mode == fitting || !spec.SkipPreempting) {
			return f, i
		}
		better := f.mode > best.mode || f.mode == best.mode && f.level < best.level
		if spec.PreferPreempting && f.usable() && best.usable() && f.level != best.level {
			better = f.level < best.level
		}
		if better {
			best, flavor = f, i
		}
	}
	return best, flavor
}

func (e *Engine) tryFlavor(p *plan, c choice) fit {
	w, q, set, flavor := p.workload, p.workload.queue, c.set, c.flavor
	g := &q.groups[c.group]
	name := g.Flavors[flavor]
	if refusal := e.refuseFlavor(p, set, g, name); refusal != "" {
		p.wait.Misfits = append(p.wait.Misfits, Misfit{Flavor: name, Refusal: refusal})
		return fit{}
	}
	result, hopeless := fit{mode: fitting}, false
	var blocker quota.Amount
	for k, resource := range g.Resources {
		cell := g.cells[flavor][k]
		total, wanted := p.asked(set, resource)
		total += amountOf(p.usage, cell)
		more := quota.Amount{Cell: cell, N: total - amountOf(p.credit, cell)}
		if !wanted || more.N <= 0 {
			continue
		}
		holder, available := q.node.Holder(more), q.node.Available(cell)
		if result.level = max(result.level, holder.Height); more.N <= available {
			continue
		}
		capacity := q.node.Capacity(cell)
		p.wait.Misfits = append(p.wait.Misfits, Misfit{Flavor: name, Resource: resource, Asked: total, Available: max(0, available) + total - more.N, Capacity: capacity})
		blocker, hopeless = more, hopeless || total > capacity
		entitled := total <= q.node.Quota(cell) || holder.Parent != nil || q.spec.ReclaimWhileBorrowing || e.fair() && q.spec.Reclaim != Never
		if result.mode = min(result.mode, noVictims); hopeless || !entitled {
			result.mode = noFit
		}
	}
	if result.mode != fitting && !hopeless {
		p.blockers = append(p.blockers, blocker)
	}
	if result.mode == noFit || result.mode == noVictims && !q.preempts() {
		return result
	}
	l := e.layOutPlan(p, c)
	if l.has(set) || l.has(w.mate(set)) {
		if lacks, never := e.lacksRoom(p, l); never || lacks && !q.preempts() {
			return fit{}
		} else if lacks {
			result.mode = noVictims
		}
	}
	if result.mode == noVictims {
		if f := e.findVictims(w, subtract(p.with(set, g, flavor, slices.Clone(p.usage)), p.credit), l, &p.wait); f.usable() {
			return f
		}
	}
	return result
}

func (e *Engine) refuseFlavor(p *plan, set int, g *group, flavor string) string {
	w := p.workload
	if old := e.replaced(w); old != nil && set < len(old.spec.Reservation.PodSets) {
		for _, use := range old.spec.Reservation.PodSets[set].Uses {
			if use.Flavor != flavor && slices.Contains(g.Resources, use.Resource) {
				return "the workload already runs on flavor " + use.Flavor
			}
		}
	}
	for _, member := range [...]int{set, w.mate(set)} {
		if member < 0 || w.spec.PodSets[member].Eligible == nil {
			continue
		} else if refusal := w.spec.PodSets[member].Eligible(flavor); refusal != "" {
			return refusal
		}
	}
	return e.refuseSite(p, set, g, flavor)
}

func (e *Engine) assignments(p *plan) []Assignment {
	sets := make([]Assignment, len(p.counts))
	for i, count := range p.counts {
		sets[i].Count = count
	}
	for _, c := range p.choices {
		g := &p.workload.queue.groups[c.group]
		for _, resource := range g.Resources {
			if each := perPod(&p.workload.spec.PodSets[c.set], resource); each > 0 {
				use := Use{quota.CellName{Flavor: g.Flavors[c.flavor], Resource: resource}, vector.Times(each, p.counts[c.set])}
				sets[c.set].Uses = append(sets[c.set].Uses, use)
			}
		}
	}
	if p.workload.sited() {
		for i, flavors := range p.flavors() {
			sets[i].Delayed = sets[i].Count > 0 && e.hasTopology(e.siteAmong(flavors))
		}
		e.record(p.layout, p.allotments, sets)
	}
	return sets
}
