package placement

import (
	"cmp"
	"slices"
)

// maxAnchors bounds the fresh starts that one ask gets when its pods must keep together.
const maxAnchors = 16

// Count returns a Shortage if counting free room alone shows that the ask
// cannot be met. It places nothing and is nearly free.
func (c *Cluster) Count(a *Ask) *Shortage {
	var within *Domain
	fit, short := a.countable(func(s *Shape) int { return c.ranking(s).room })
	if a.Bound.hard() {
		within, fit, short = c.rooms(a.Bound.Topology, a.Bound.Topology.Top(), slotsNow).best(a)
	}
	if fit >= a.Need {
		return nil
	}
	return c.diagnose(a, fit, &miss{pod: &Pod{Shape: short}}, within)
}

// Place places the pods that the ask needs, or none. It places more only to
// keep a Unit whole.
//
// It is exact for pods of one shape with no Rules, in Units of one size if any.
// Otherwise it is greedy, and starts afresh in two ways that mend the usual
// mistakes: small pods that take the only room a large one has, and a first pod
// that draws the rest to a place too small for them.
func (c *Cluster) Place(a *Ask) (*Trial, *Shortage) {
	if shortage := c.Count(a); shortage != nil {
		return nil, shortage
	}
	trial := &Trial{cluster: c}
	if shortage := trial.meet(a, nil, nil); shortage != nil {
		return nil, shortage
	}
	return trial, nil
}

// meet adds the ask's pods to the trial, inside top and along stops if those are
// set, or leaves the trial as it was.
func (t *Trial) meet(a *Ask, top *Domain, stops [][]*Node) (best *Shortage) {
	if a.Bound.Topology == nil {
		return t.meetAlong(a, top, stops)
	}
	met := false
	t.cluster.sites(a, cmp.Or(top, a.Bound.Topology.Top()), func(d *Domain, stops [][]*Node) bool {
		if d.Parent == nil && len(d.Children) == 0 {
			stops = nil // the ranking is quicker
		}
		shortage := t.meetAlong(a, d, stops)
		if met = shortage == nil; !met && (best == nil || shortage.Fit > best.Fit) {
			best = shortage
		}
		return !met
	})
	switch {
	case met:
		return nil
	case best == nil:
		return &Shortage{Need: a.Need, Pod: a.Parts[0].Pods[0], Refusal: "a subgroup finds no domain of its tier with room for it whole"}
	}
	return best
}

func (t *Trial) meetAlong(a *Ask, top *Domain, stops [][]*Node) (best *Shortage) {
	var avoid map[*Node]bool
	parts, reordered := a.Parts, len(a.Parts) == 1 || a.byCount()
	for range maxAnchors {
		try := attempt{Trial: t, ask: a, start: len(t.journal), top: top, stops: stops, avoid: avoid}
		if try.fill(parts) {
			return nil
		}
		if best == nil || try.placed() > best.Fit {
			best = try.shortage()
		}
		drawn := try.miss != nil && try.miss.exam != nil && try.placed() > 0 && len(a.Units) == 0
		if drawn && reordered {
			avoid = try.reach(avoid)
		}
		t.rollbackTo(try.start)
		if !reordered {
			parts, reordered = t.cluster.hardestFirst(parts), true
		} else if !drawn {
			break
		}
	}
	return best
}

func (c *Cluster) hardestFirst(parts []Part) []Part {
	parts = slices.Clone(parts)
	rooms := make(map[*Shape]int, len(parts))
	for _, part := range parts {
		rooms[part.shape()] = c.ranking(part.shape()).room
	}
	slices.SortStableFunc(parts, func(x, y Part) int { return cmp.Compare(rooms[x.shape()], rooms[y.shape()]) })
	return parts
}
