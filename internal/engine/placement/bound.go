package placement

import (
	"cmp"
	"math"
	"slices"
)

// Bound keeps pods close together: in one domain, of the lowest tier that has room.
type Bound struct {
	// Topology is nil for pods that may be anywhere.
	Topology *Topology
	// Tier is the highest allowed. TopTier makes closeness a mere preference.
	Tier int
	// Anchors are the nodes of the pods that the new ones must join.
	Anchors []*Node
}

// maxDomains bounds the domains that are tried, of those that have room by count.
const maxDomains = 64

func (b Bound) hard() bool { return b.Topology != nil && b.Tier < TopTier }

// allowed lists the domains within top that satisfy the bound.
func (b Bound) allowed(top *Domain) (domains []*Domain) {
	around := b.Topology.around(b.Anchors)
	for _, d := range b.Topology.Within(top) {
		if d.Tier <= b.Tier && (around == nil || d.Contains(around)) {
			domains = append(domains, d)
		}
	}
	return domains
}

// widest lists those of them that lie in no other.
func (b Bound) widest() []*Domain {
	return slices.DeleteFunc(b.allowed(b.Topology.Top()), func(d *Domain) bool { return d.Parent != nil && d.Parent.Tier <= b.Tier })
}

// rooms counts, lazily by shape, how many pods fit in each domain.
type rooms struct {
	count func(*Shape) []int
	known map[ShapeID][]int
}

func (c *Cluster) rooms(t *Topology, within *Domain, slots func(*ranking, *Node) int) *rooms {
	return &rooms{known: map[ShapeID][]int{}, count: func(s *Shape) []int {
		r := c.ranking(s)
		return t.Sum(within, func(n *Node) int { return slots(r, n) })
	}}
}

func slotsNow(r *ranking, n *Node) int { return int(r.slots[n.slot]) }

func (r *rooms) of(s *Shape) []int {
	if r.known[s.id] == nil {
		r.known[s.id] = r.count(s)
	}
	return r.known[s.id]
}

func (r *rooms) fit(a *Ask, d *Domain) (int, *Shape) {
	if len(a.Parts) == 1 {
		s := a.Parts[0].shape()
		return min(r.of(s)[d.index], len(a.Parts[0].Pods)), s
	}
	return a.countable(func(s *Shape) int { return r.of(s)[d.index] })
}

// best returns the domain that comes nearest to meeting a hard bound, or nil if there is none.
func (r *rooms) best(a *Ask) (best *Domain, fit int, short *Shape) {
	short = a.Parts[0].shape()
	for _, d := range a.Bound.widest() {
		if n, s := r.fit(a, d); best == nil || n > fit {
			best, fit, short = d, n, s
		}
	}
	return best, fit, short
}

// sites yields the domains within top in which to try the ask, and how to tour
// each. Those with room for all of its pods come before those with room for
// just the minimum; then lower tiers, then tighter fits, then fuller domains.
func (c *Cluster) sites(a *Ask, top *Domain, yield func(*Domain, [][]*Node) bool) {
	t := a.Bound.Topology
	rooms := c.rooms(t, top, slotsNow)
	main, all := a.mainPart()
	sums, loads := rooms.of(main), t.Sum(top, main.load)
	domains := slices.DeleteFunc(a.Bound.allowed(top), func(d *Domain) bool {
		fit, _ := rooms.fit(a, d)
		return fit < a.Need
	})
	slices.SortStableFunc(domains, func(x, y *Domain) int {
		return cmp.Or(cmp.Compare(min(sums[y.index]/all, 1), min(sums[x.index]/all, 1)), cmp.Compare(x.Tier, y.Tier),
			cmp.Compare(sums[x.index], sums[y.index]), cmp.Compare(loads[y.index], loads[x.index]))
	})
	// However many small domains fail, the ones around them are still tried.
	perTier := map[int]int{}
	for _, d := range domains {
		if perTier[d.Tier]++; (perTier[d.Tier] <= maxDomains || a.byCount()) && !yield(d, t.tour(d, min(all, sums[d.index]), sums)) {
			return
		}
	}
}

// load is how full n is of what the shape requests, in thousandths of each resource.
func (s *Shape) load(n *Node) (load int) {
	if len(n.pods) == 0 {
		return 0
	}
	for d := range s.Request.All {
		if all := n.allocatable.At(d); all > 0 {
			load += int(1000 * float64(n.used.At(d)) / float64(all))
		}
	}
	return load
}

// mainPart returns the shape that most of the ask's pods have, and how many do.
func (a *Ask) mainPart() (main *Shape, count int) {
	counts := map[ShapeID]int{}
	for _, part := range a.Parts {
		s := part.shape()
		if counts[s.id] += len(part.Pods); counts[s.id] > count {
			main, count = s, counts[s.id]
		}
	}
	return main, count
}

// byCount reports whether all pods have one shape.
func (a *Ask) byCount() bool {
	return !slices.ContainsFunc(a.Parts, func(p Part) bool { return p.shape().id != a.Parts[0].shape().id })
}

// outgrown reports whether too few of the ask's units would find a domain even with nothing else running.
func (c *Cluster) outgrown(a *Ask) bool {
	var empty *rooms
	for kind, need := range a.UnitNeeds {
		possible, least, bound := 0, math.MaxInt, Bound{}
		for _, unit := range a.Units {
			if unit.Kind != kind || !unit.Bound.hard() {
				continue
			}
			if bound = (Bound{Topology: unit.Bound.Topology, Tier: unit.Bound.Tier}); empty == nil {
				empty = c.rooms(bound.Topology, bound.Topology.Top(), slotsEmpty)
			}
			if _, fit, _ := empty.best(a.inner(unit)); fit >= unit.Need {
				possible, least = possible+1, min(least, unit.Need)
			}
		}
		if !bound.hard() {
			continue
		}
		if a.byCount() {
			together := 0
			for _, d := range bound.widest() {
				together += empty.of(a.Parts[0].shape())[d.index] / least
			}
			possible = min(possible, together)
		}
		if possible < need {
			return true
		}
	}
	return false
}

// inner returns what one of the ask's units asks for.
func (a *Ask) inner(unit Unit) *Ask {
	inner := &Ask{Need: unit.Need, Bound: unit.Bound}
	for _, i := range unit.Parts {
		inner.Parts = append(inner.Parts, Part{Role: NoRole, Pods: a.Parts[i].Pods})
	}
	return inner
}
