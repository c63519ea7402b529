package placement

import (
	"cmp"
	"iter"
	"slices"
)

// Closeness is how much it matters that pods share a domain.
type Closeness int

// The degrees of closeness.
const (
	Unconstrained Closeness = iota // they fill gaps
	Preferred                      // one domain of the tier, or else of the lowest above it that has room
	Required                       // one domain of the tier
)

// Demand is a number of like pods that want room on a site.
type Demand struct {
	Site  *Site
	Shape *Shape
	// Count is above zero.
	Count int
	// Leader, unless nil, is one more pod that goes to the same domain.
	Leader    *Shape
	Closeness Closeness
	Tier      int
	// Slices come widest first, and none is wider than Tier. Each size divides the one before.
	Slices []Slice
}

// Slice says that each run of Size pods, by rank, shares a domain of Tier.
type Slice struct{ Tier, Size int }

// Lot is how many pods go to one leaf.
type Lot struct {
	Leaf  string
	Count int
}

// Allotment is where a demand's pods go, in order of rank.
type Allotment struct {
	Lots, Leader []Lot
	// Awaited is the pods on its nodes that were supposed gone.
	Awaited []*Pod

	seats []seat
}

// need is Count, with room for a last slice that is not full as if it were.
func (d Demand) need() int {
	if len(d.Slices) == 0 {
		return d.Count
	}
	size := d.Slices[0].Size
	return (d.Count + size - 1) / size * size
}

// widest is the tier of which one domain must have room.
func (d Demand) widest() int {
	if d.Closeness == Required {
		return d.Tier
	}
	return TopTier
}

// narrowest is the first tier to try.
func (d Demand) narrowest() int {
	switch {
	case d.Closeness != Unconstrained:
		return d.Tier
	case len(d.Slices) > 0:
		return d.Slices[0].Tier
	}
	return LeafTier
}

// Fits reports whether Allot would succeed.
func (o *Overlay) Fits(demands []Demand) bool {
	o.refresh()
	for _, d := range demands {
		if o.census(d.Site, d.Shape, d.Slices, false).most(d.widest()) < d.need() {
			return false
		}
	}
	if len(demands) == 1 && demands[0].Leader == nil {
		return true
	}
	_, unmet := o.allotAll(demands)
	return unmet == nil
}

// Unmet is the first of some demands that found no room. Its Fit counts whole
// slices in the roomiest domain allowed, and its Obstacles are for the whole site.
type Unmet struct {
	Demand int
	Shortage
}

// Allot finds room for all the demands or for none, and promises nothing. It is
// exact for one demand. Several take their turns, and then once more with the
// one that failed first.
func (o *Overlay) Allot(demands []Demand) ([]Allotment, *Unmet) {
	o.refresh()
	allotments, unmet := o.allotAll(demands)
	if unmet != nil {
		o.diagnose(demands[unmet.Demand], unmet)
	}
	for i, a := range allotments {
		for _, s := range a.seats {
			for _, t := range o.berth(s.node).tenants {
				if o.absent[t.pod] > 0 {
					allotments[i].Awaited = append(allotments[i].Awaited, t.pod)
				}
			}
		}
	}
	return allotments, unmet
}

func (o *Overlay) allotAll(demands []Demand) ([]Allotment, *Unmet) {
	fresh := func(i int) (Allotment, bool) { return o.allot(demands[i]) }
	allotments, unmet := o.inTurn(demands, 0, fresh)
	if unmet != nil && unmet.Demand > 0 {
		if again, still := o.inTurn(demands, unmet.Demand, fresh); still == nil {
			return again, nil
		}
	}
	return allotments, unmet
}

// inTurn serves each demand, starting with first, with those before it seated. It leaves none seated.
func (o *Overlay) inTurn(demands []Demand, first int, serve func(int) (Allotment, bool)) ([]Allotment, *Unmet) {
	allotments := make([]Allotment, len(demands))
	defer func() {
		for _, a := range allotments {
			o.charge(-1, a.seats...)
		}
	}()
	for turn := range demands {
		i := (first + turn) % len(demands)
		a, ok := serve(i)
		if d := demands[i]; !ok {
			fit := o.census(d.Site, d.Shape, d.Slices, false).most(d.widest())
			return nil, &Unmet{i, Shortage{Need: d.Count, Fit: min(fit, d.Count)}}
		}
		allotments[i] = a
	}
	return allotments, nil
}

// allot leaves the pods seated.
func (o *Overlay) allot(d Demand) (Allotment, bool) {
	c := o.census(d.Site, d.Shape, d.Slices, false)
	for home := range c.homes(d) {
		if d.Leader == nil {
			a, _ := o.fill(d, home)
			return a, true
		} else if a, ok := o.fillWithLeader(d, home); ok {
			return a, true
		}
	}
	return Allotment{}, false
}

// homes yields the domains that have room for a demand, its leader aside: lower tiers first, then tighter fits.
func (c *census) homes(d Demand) iter.Seq[*Domain] {
	return func(yield func(*Domain) bool) {
		for tier := d.narrowest(); ; {
			var roomy []*Domain
			for _, domain := range c.catchUp().site.tiers[tier] {
				if c.room(domain) >= d.need() {
					roomy = append(roomy, domain)
				}
			}
			if d.Leader != nil {
				slices.SortStableFunc(roomy, c.tighter)
			} else if len(roomy) > 0 {
				roomy = []*Domain{slices.MinFunc(roomy, c.tighter)}
			}
			for _, domain := range roomy {
				if !yield(domain) {
					return
				}
			}
			if tier == d.widest() {
				return
			} else if tier = c.site.above(tier); d.Closeness == Unconstrained {
				tier = TopTier
			}
		}
	}
}

// fill seats a demand's pods in a domain that has room for them, and returns the first one's leaf too.
func (o *Overlay) fill(d Demand, home *Domain) (a Allotment, first *Domain) {
	var portions []portion
	if c := o.census(d.Site, d.Shape, d.Slices, false); d.Closeness == Unconstrained && home.Parent == nil {
		portions = c.pack(d.narrowest(), d.need())
	} else {
		portions = c.spread(nil, home, d.need())
	}
	left := d.Count
	for i, p := range portions {
		if portions[i].count = min(p.count, left); left > 0 {
			a.Lots, left = append(a.Lots, Lot{d.Site.names[p.leaf.index], portions[i].count}), left-portions[i].count
		}
	}
	a.seats = o.seat(d.Site, d.Shape, portions[:len(a.Lots)]...)
	return a, portions[0].leaf
}

// fillWithLeader puts the leader as near the first of the others as it can.
func (o *Overlay) fillWithLeader(d Demand, home *Domain) (Allotment, bool) {
	leader := Demand{Site: d.Site, Shape: d.Leader, Count: 1, Closeness: Preferred}
	if o.census(d.Site, d.Leader, nil, false).room(home) == 0 {
		return Allotment{}, false
	}
	a, first := o.fill(d, home)
	if led, ok := o.fillNear(leader, first, home); ok {
		a.Leader, a.seats = led.Lots, append(a.seats, led.seats...)
		return a, true
	}
	o.charge(-1, a.seats...)

	// The others took all the nodes that suit it. One of those may still be spared.
	for n := range o.cluster.nodesIn(d.Site.topology, home) {
		if o.census(d.Site, d.Leader, nil, false).slots[n.slot] == 0 {
			continue
		}
		spot := seat{n, d.Leader, 1}
		if o.charge(1, spot); o.census(d.Site, d.Shape, d.Slices, false).room(home) >= d.need() {
			a, _ = o.fill(d, home)
			a.Leader, a.seats = []Lot{{d.Site.names[d.Site.topology.Home(n).index], 1}}, append(a.seats, spot)
			return a, true
		}
		o.charge(-1, spot)
	}
	return Allotment{}, false
}

// fillNear seats a demand's pods in the lowest domain around near, up to limit, that has room.
func (o *Overlay) fillNear(d Demand, near, limit *Domain) (Allotment, bool) {
	for c := o.census(d.Site, d.Shape, d.Slices, false); limit.Contains(near); near = near.Parent {
		if c.room(near) >= d.need() {
			a, _ := o.fill(d, near)
			return a, true
		}
	}
	return Allotment{}, false
}

func (o *Overlay) diagnose(d Demand, unmet *Unmet) {
	unmet.Bounded, unmet.Tier = d.Closeness == Required, d.Tier
	shape, layers := d.Shape, d.Slices
	unmet.Never = o.census(d.Site, shape, layers, true).most(d.widest()) < d.need()
	if d.Leader != nil {
		unmet.Never = unmet.Never || o.census(d.Site, d.Leader, nil, true).most(TopTier) == 0
		if unmet.Need++; unmet.Fit == d.Count {
			shape, layers = d.Leader, nil
		}
	}
	c := o.census(d.Site, shape, layers, false)
	for n := range o.cluster.nodesIn(d.Site.topology, d.Site.topology.Top()) {
		_, obstacle := c.on(n)
		unmet.Nodes++
		unmet.count(obstacle)
	}
	slices.SortStableFunc(unmet.Obstacles, func(a, b Obstacle) int { return cmp.Compare(b.Nodes, a.Nodes) })
}
