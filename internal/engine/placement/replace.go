package placement

import (
	"cmp"
	"math"
	"slices"
)

// Replace finds other room for the pods that allotments have in a failed leaf,
// within their demands' bounds and as near the rest as it can. Every slice keeps
// its ranks, so a leaf may come to be listed twice. It promises nothing.
func (o *Overlay) Replace(demands []Demand, allotments []Allotment, failed string) ([]Allotment, bool) {
	o.refresh()
	// The site may not have heard of the failure yet.
	for _, d := range demands {
		if leaf := d.Site.leaves[failed]; leaf != nil {
			for n := range o.cluster.nodesIn(d.Site.topology, leaf) {
				if b := o.berth(n); !d.Site.down[n.Name] {
					d.Site.down[n.Name] = true
					o.touch(b)
					defer o.touch(b)
					defer delete(d.Site.down, n.Name)
				}
			}
		}
	}
	replaced, unmet := o.inTurn(demands, 0, func(i int) (Allotment, bool) { return o.replace(demands[i], allotments[i], failed) })
	return replaced, unmet == nil
}

func (o *Overlay) replace(d Demand, old Allotment, failed string) (a Allotment, ok bool) {
	d.Site.topology.Top()
	all := slices.Concat(old.Lots, old.Leader)
	survivor := slices.IndexFunc(all, func(lot Lot) bool { return lot.Leaf != failed })
	if survivor < 0 {
		return o.allot(d)
	}
	anchor := d.Site.leaves[all[survivor].Leaf]
	leader := d
	leader.Shape, leader.Slices = d.Leader, nil
	if a.Lots, ok = o.mend(&a, d, old.Lots, failed, anchor); ok {
		a.Leader, ok = o.mend(&a, leader, old.Leader, failed, anchor)
	}
	if !ok {
		o.charge(-1, a.seats...)
	}
	return a, ok
}

// mend returns lots with others in place of the failed leaf's, whose seats it adds to a.
func (o *Overlay) mend(a *Allotment, d Demand, lots []Lot, failed string, anchor *Domain) (mended []Lot, ok bool) {
	runs, rank := []*run{}, 0
	for i, lot := range lots {
		if lot.Leaf != failed {
			runs = append(runs, &run{lots: lots[i : i+1]})
		} else {
			h := hole{last: i+1 == len(lots), end: rank + lot.Count}
			if i > 0 {
				h.before = d.Site.leaves[lots[i-1].Leaf]
			}
			if !h.last {
				h.after = d.Site.leaves[lots[i+1].Leaf]
			}
			runs = h.cut(runs, run{start: rank, end: h.end, slices: d.Slices, near: cmp.Or(h.before, anchor), tier: d.widest()})
		}
		rank += lot.Count
	}
	// Those with the least choice go first.
	for _, r := range slices.SortedStableFunc(slices.Values(runs), func(x, y *run) int { return cmp.Compare(x.tier, y.tier) }) {
		if r.lots != nil {
			continue
		} else if r.near == nil && r.tier != TopTier {
			return nil, false
		}
		near := cmp.Or(r.near, d.Site.topology.Top())
		filled, ok := o.fillNear(Demand{Site: d.Site, Shape: d.Shape, Count: r.end - r.start, Closeness: Preferred, Slices: r.slices}, near, near.at(r.tier))
		if !ok {
			return nil, false
		}
		r.lots, a.seats = filled.Lots, append(a.seats, filled.seats...)
	}
	for _, r := range runs {
		mended = append(mended, r.lots...)
	}
	return d.tidy(mended), true
}

// tidy puts the leaves of each narrowest slice, or of all the pods, in the site's
// order. No rank leaves its slice, so a pod that is made again breaks no bound.
func (d Demand) tidy(lots []Lot) (tidied []Lot) {
	size := math.MaxInt
	if n := len(d.Slices); n > 0 {
		size = d.Slices[n-1].Size
	}
	position := func(lot Lot) int {
		if leaf := d.Site.leaves[lot.Leaf]; leaf != nil {
			return leaf.index
		}
		return -1
	}
	for lots = slices.Clone(lots); len(lots) > 0; {
		var slice []Lot
		for left := size; left > 0 && len(lots) > 0; {
			n := min(left, lots[0].Count)
			slice, left = append(slice, Lot{lots[0].Leaf, n}), left-n
			if lots[0].Count -= n; lots[0].Count == 0 {
				lots = lots[1:]
			}
		}
		slices.SortStableFunc(slice, func(a, b Lot) int { return cmp.Compare(position(a), position(b)) })
		for _, next := range slice {
			if last := len(tidied) - 1; last >= 0 && tidied[last].Leaf == next.Leaf {
				tidied[last].Count += next.Count
			} else {
				tidied = append(tidied, next)
			}
		}
	}
	return tidied
}

// run is the pods of some ranks. Until it has lots, they need room in whole
// slices, in the domain of the tier that has near, which is nil if that leaf is gone too.
type run struct {
	lots       []Lot
	start, end int
	slices     []Slice
	near       *Domain
	tier       int
}

// hole is a failed lot, with the leaves of the lots on either side.
type hole struct {
	before, after *Domain
	end           int
	last          bool
}

// cut divides r where slices end. A part of a slice is tied to the neighbour that has the rest.
func (h hole) cut(runs []*run, r run) []*run {
	if r.start == r.end {
		return runs
	} else if len(r.slices) == 0 {
		return append(runs, &r)
	}
	layer := r.slices[0]
	from, to := min(r.end, (r.start+layer.Size-1)/layer.Size*layer.Size), r.end-r.end%layer.Size
	if to < from || h.last && r.end == h.end {
		to = max(from, r.end)
	}
	runs = h.cut(runs, run{start: r.start, end: from, slices: r.slices[1:], near: h.before, tier: layer.Tier})
	if from < to {
		runs = append(runs, &run{start: from, end: to, slices: r.slices, near: r.near, tier: r.tier})
	}
	return h.cut(runs, run{start: to, end: r.end, slices: r.slices[1:], near: h.after, tier: layer.Tier})
}
