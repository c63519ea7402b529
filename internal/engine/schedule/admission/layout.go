package admission

import (
	"slices"

	"fairlead.dev/fairlead/internal/engine/placement"
)

// layout is the room that a workload needs on nodes.
type layout struct {
	demands []placement.Demand
	parts   []part // of each demand
}

// part ties a demand to its pod sets. leader is -1 if there is none.
type part struct {
	set, leader int
	flavor      string
}

// layOut leaves out the pod sets that have no site among their flavors, and those with a count of zero.
func (e *Engine) layOut(w *Workload, counts []int, flavors [][]string) (l layout) {
	for i := range w.spec.PodSets {
		main, leader, flavor := i, w.mate(i), e.siteAmong(flavors[i])
		if flavor == "" || leader >= 0 && leader < i || w.spec.PodSets[i].Shape == nil {
			continue
		}
		if leader >= 0 && counts[leader] >= counts[main] {
			main, leader = leader, main
		}
		if counts[main] <= 0 {
			continue
		}
		s, set := e.sites[flavor], &w.spec.PodSets[main]
		d := placement.Demand{Site: s.Site, Shape: set.Shape(flavors[i]), Count: counts[main]}
		if t := set.Topology; t != nil && len(s.levels) > 0 {
			d.Closeness, d.Tier = t.Closeness, s.tier(t.Level)
			for _, layer := range t.Slices {
				d.Slices = append(d.Slices, placement.Slice{Tier: s.tier(layer.Level), Size: layer.Size})
			}
		}
		if leader >= 0 && counts[leader] > 0 {
			d.Leader = w.spec.PodSets[leader].Shape(flavors[i])
		} else {
			leader = -1
		}
		l.demands, l.parts = append(l.demands, d), append(l.parts, part{main, leader, flavor})
	}
	return l
}

func (l layout) has(set int) bool {
	return slices.ContainsFunc(l.parts, func(p part) bool { return set >= 0 && (p.set == set || p.leader == set) })
}

// flavors returns those chosen so far and the further ones, by pod set.
func (p *plan) flavors(further ...choice) [][]string {
	w := p.workload
	flavors := make([][]string, len(w.spec.PodSets))
	for _, c := range slices.Concat(p.choices, further) {
		flavors[c.set] = append(flavors[c.set], w.queue.groups[c.group].Flavors[c.flavor])
	}
	return flavors
}

// layOutPlan returns the room that p needs at once, with the further choices.
func (e *Engine) layOutPlan(p *plan, further ...choice) layout {
	w := p.workload
	if !w.sited() {
		return layout{}
	}
	counts, flavors, old := slices.Clone(p.counts), p.flavors(further...), e.replaced(w)
	for i := range counts {
		if w.queue.delays(flavors[i]) {
			counts[i] = 0
		} else if old != nil && i < len(old.spec.Reservation.PodSets) {
			counts[i] -= old.spec.Reservation.PodSets[i].Count
		}
	}
	return e.layOut(w, counts, flavors)
}

func (w *Workload) sited() bool { return len(w.spec.PodSets) > 0 && w.spec.PodSets[0].Shape != nil }

func (q *queue) delays(flavors []string) bool {
	return slices.ContainsFunc(flavors, func(flavor string) bool { return slices.Contains(q.spec.Delayed, flavor) })
}

// record puts allotments in the assignments of the pod sets that have a topology.
func (e *Engine) record(l layout, allotments []placement.Allotment, sets []Assignment) {
	for i, part := range l.parts {
		put := func(set int, lots []placement.Lot) {
			if levels := e.sites[part.flavor].levels; set >= 0 && len(levels) > 0 {
				sets[set].Levels, sets[set].Lots, sets[set].Delayed = levels, lots, false
			}
		}
		put(part.set, allotments[i].Lots)
		put(part.leader, allotments[i].Leader)
	}
}

// misfit words an unmet demand for the engine's callers.
func (l layout) misfit(w *Workload, unmet *placement.Unmet) Misfit {
	part := l.parts[unmet.Demand]
	set := &w.spec.PodSets[part.set]
	return Misfit{Flavor: part.flavor, Room: &Room{Shortage: unmet.Shortage, PodSet: set.Name, Topology: set.Topology}}
}

// allot finds room for a plan as things stand, with its own hold set aside.
func (e *Engine) allot(p *plan) bool {
	if len(p.layout.demands) == 0 {
		return true
	}
	if hold := p.workload.promise; hold != nil {
		e.overlay.Suppose("", hold, -1)
		defer e.overlay.Suppose("", hold, 1)
	}
	allotments, unmet := e.overlay.Allot(p.layout.demands)
	if unmet == nil {
		p.allotments = allotments
	}
	return unmet == nil
}

// reservedFlavors returns the flavors of each of w's pod sets, with those of its mate.
func (w *Workload) reservedFlavors() [][]string {
	sets := w.spec.Reservation.PodSets
	flavors := make([][]string, len(sets))
	for i := range sets {
		uses := sets[i].Uses
		if mate := w.mate(i); mate >= 0 {
			uses = slices.Concat(uses, sets[mate].Uses)
		}
		for _, use := range uses {
			flavors[i] = append(flavors[i], use.Flavor)
		}
		slices.Sort(flavors[i])
		flavors[i] = slices.Compact(flavors[i])
	}
	return flavors
}

// promise keeps a reservation's room until its pods are there.
func (e *Engine) promise(w *Workload) {
	if !w.sited() {
		return
	}
	var pledges []placement.Pledge
	reservation := w.spec.Reservation
	for i, flavors := range w.reservedFlavors() {
		s, got := e.sites[e.siteAmong(flavors)], reservation.PodSets[i]
		if s == nil {
			continue
		} else if len(s.levels) == 0 && (!reservation.Admitted.IsZero() || !w.queue.delays(flavors)) {
			got.Lots = []placement.Lot{{Leaf: onlyLeaf, Count: got.Count}}
		}
		set := &w.spec.PodSets[i]
		pledges = append(pledges, placement.Pledge{Set: set.Name, Site: s.Site, Shape: set.Shape(flavors), Lots: got.Lots, Count: got.Count})
	}
	w.promise = e.overlay.Promise(w.job(), pledges)
	if !w.evicting && (reservation.Due || reservation.Failed != "") {
		e.unplaced[w] = false
	}
}

func (w *Workload) job() string {
	if w.spec.Job != "" {
		return w.spec.Job
	}
	return w.ID
}
