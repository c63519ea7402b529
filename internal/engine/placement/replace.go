package placement

import "slices"

// Replace finds other room for the pods that allotments have in a failed leaf,
// within their demands' bounds and as near the rest as it can. Every pod keeps
// its rank, so a leaf may come to be listed twice. It promises nothing.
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
	rank := 0
	for i, lot := range lots {
		substitutes := []Lot{lot}
		if lot.Leaf == failed {
			gap, near, tier := d.gap(lots, i, rank, anchor)
			if near == nil && tier != TopTier {
				return nil, false
			} else if near == nil {
				near = d.Site.topology.Top()
			}
			filled, ok := o.fillNear(gap, near, near.at(tier))
			if !ok {
				return nil, false
			}
			substitutes, a.seats = filled.Lots, append(a.seats, filled.seats...)
		}
		for _, next := range substitutes {
			if last := len(mended) - 1; last >= 0 && mended[last].Leaf == next.Leaf {
				mended[last].Count += next.Count
			} else {
				mended = append(mended, next)
			}
		}
		rank += lot.Count
	}
	return mended, true
}

// gap describes the pods of lots[i], the first of which has the given rank. They
// must be in the domain of the tier that has near, which is nil if that leaf is gone too.
func (d Demand) gap(lots []Lot, i, rank int, anchor *Domain) (gap Demand, near *Domain, tier int) {
	gap = Demand{Site: d.Site, Shape: d.Shape, Count: lots[i].Count, Closeness: Preferred, Slices: d.Slices}
	near, tier = anchor, d.widest()
	if i > 0 && d.Site.leaves[lots[i-1].Leaf] != nil {
		near = d.Site.leaves[lots[i-1].Leaf]
	}
	// A slice that the lot shares with a neighbour ties it to that one's domain.
	for depth, layer := range d.Slices {
		if rank%layer.Size != 0 {
			near = d.Site.leaves[lots[i-1].Leaf]
		} else if (rank+gap.Count)%layer.Size != 0 && i+1 < len(lots) {
			near = d.Site.leaves[lots[i+1].Leaf]
		} else {
			break
		}
		tier, gap.Slices = layer.Tier, d.Slices[depth+1:]
	}
	return gap, near, tier
}
