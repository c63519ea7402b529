package admission

import (
	"slices"
	"sort"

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

	// If it is not usable: why, and the amounts of which at least one must come free first.
	wait     Wait
	blockers []quota.Amount
	restless bool // no such amounts are known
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

func (e *Engine) planFor(w *Workload, flexible, count int) *plan {
	q := w.queue
	p := &plan{workload: w, fit: fit{mode: fitting}, credit: e.credit(w), counts: make([]int, len(w.spec.PodSets))}
	preempts, simulated := false, false
	for i := range w.spec.PodSets {
		set := &w.spec.PodSets[i]
		if p.counts[i] = set.Count; i == flexible {
			p.counts[i] = count
		}
		for resource := range set.Request.All {
			if int(resource) >= len(q.covered) || !q.covered[resource] {
				p.mode, p.wait = noFit, Wait{Cause: NoFlavor, PodSet: set.Name, Misfits: []Misfit{{Resource: resource}}}
				return p
			}
		}
		for g := range q.groups {
			if !slices.ContainsFunc(q.groups[g].Resources, func(r vector.Dim) bool { return perPod(set, r) > 0 }) {
				continue
			}
			best, flavor := e.chooseFlavor(p, i, &q.groups[g])
			if flavor >= 0 {
				p.choices = append(p.choices, choice{i, g, flavor})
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
	}
	p.usage = subtract(p.usage, p.credit)
	if preempts && !simulated {
		// What came later may change whom it is entitled to preempt.
		if p.fit = e.findVictims(w, p.usage, &p.wait); !p.usable() {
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

// with adds to usage what a pod set takes of one flavor.
func (p *plan) with(set int, g *group, flavor int, usage []quota.Amount) []quota.Amount {
	for k, resource := range g.Resources {
		if each := perPod(&p.workload.spec.PodSets[set], resource); each > 0 {
			usage = add(usage, g.cells[flavor][k], vector.Times(each, p.counts[set]))
		}
	}
	return usage
}

// chooseFlavor stops at the first flavor that the queue's policy settles for,
// and otherwise returns the best. The flavor is -1 if none came close.
func (e *Engine) chooseFlavor(p *plan, set int, g *group) (best fit, flavor int) {
	spec := &p.workload.queue.spec
	flavor = -1
	// Only the reasons of the last pod set and group tried are of interest.
	if p.mode == fitting {
		p.wait.Misfits, p.blockers = p.wait.Misfits[:0], p.blockers[:0]
	}
	for i := range g.Flavors {
		f := e.tryFlavor(p, set, g, i)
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

func (e *Engine) tryFlavor(p *plan, set int, g *group, flavor int) fit {
	w, name := p.workload, g.Flavors[flavor]
	q := w.queue
	if refusal := e.refuseFlavor(w, set, g, name); refusal != "" {
		p.wait.Misfits = append(p.wait.Misfits, Misfit{Flavor: name, Refusal: refusal})
		return fit{}
	}
	result, hopeless := fit{mode: fitting}, false
	var blocker quota.Amount
	for k, resource := range g.Resources {
		cell, each := g.cells[flavor][k], perPod(&w.spec.PodSets[set], resource)
		total := vector.Times(each, p.counts[set]) + amountOf(p.usage, cell)
		more := quota.Amount{Cell: cell, N: total - amountOf(p.credit, cell)}
		if each == 0 || more.N <= 0 {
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
	if result.mode == noVictims && (q.spec.Within != Never || q.spec.Reclaim != Never) {
		if f := e.findVictims(w, subtract(p.with(set, g, flavor, slices.Clone(p.usage)), p.credit), &p.wait); f.usable() {
			return f
		}
	}
	return result
}

func (e *Engine) refuseFlavor(w *Workload, set int, g *group, flavor string) string {
	if old := e.replaced(w); old != nil && set < len(old.spec.Reservation.PodSets) {
		for _, use := range old.spec.Reservation.PodSets[set].Uses {
			if use.Flavor != flavor && slices.Contains(g.Resources, use.Resource) {
				return "the workload already runs on flavor " + use.Flavor
			}
		}
	}
	if eligible := w.spec.PodSets[set].Eligible; eligible != nil {
		return eligible(flavor)
	}
	return ""
}

func (p *plan) assignments() []Assignment {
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
	return sets
}
