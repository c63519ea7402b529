package placement

import (
	"cmp"
	"slices"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// MaxSlices is how many layers of slices a Demand may have.
const MaxSlices = 3

// maxCensuses bounds memory at some 16 MB for 10,000 nodes.
const maxCensuses = 128

// census counts how many pods of one shape each domain of a site has room for,
// in whole slices. A changed node costs it the depth of the tree.
type census struct {
	censusKey
	shape   *Shape
	class   *judgements
	version int
	slots   []int32 // by slot
	sums    []int   // by Index, before rounding down to the domain's own slices
}

type censusKey struct {
	site    *Site
	id      ShapeID
	slices  [MaxSlices]Slice
	emptied bool // as if nothing ran or were promised
}

func (o *Overlay) census(site *Site, shape *Shape, layers []Slice, emptied bool) *census {
	key := censusKey{site: site, id: shape.id, emptied: emptied}
	copy(key.slices[:], layers)
	c := o.censuses[key]
	if c == nil {
		if len(o.censuses) == maxCensuses {
			clear(o.censuses)
		}
		site.topology.Top()
		c = &census{
			censusKey: key, shape: shape, class: o.cluster.ranking(shape).class, version: -1,
			sums: make([]int, len(site.topology.domains)),
		}
		o.censuses[key] = c
	}
	return c.catchUp()
}

func (c *census) catchUp() *census {
	o := c.site.overlay
	c.slots = append(c.slots, make([]int32, len(o.cluster.nodes)-len(c.slots))...)
	if c.version < 0 || c.version < o.changesBase && !c.emptied {
		for _, n := range o.cluster.nodes {
			c.recount(n)
		}
	} else if !c.emptied {
		for _, slot := range o.changes[c.version-o.changesBase:] {
			c.recount(o.cluster.nodes[slot])
		}
	}
	c.version = o.changesBase + len(o.changes)
	return c
}

func (c *census) recount(n *Node) {
	d := c.site.topology.Home(n)
	if d == nil {
		return
	}
	slots, _ := c.on(n)
	change := int(slots - c.slots[n.slot])
	for c.slots[n.slot] = slots; d != nil && change != 0; d = d.Parent {
		before := c.room(d)
		c.sums[d.index] += change
		change = c.room(d) - before
	}
}

// on returns how many pods fit on n, and what keeps off the next.
func (c *census) on(n *Node) (int32, Obstacle) {
	if c.site.down[n.Name] {
		return 0, Obstacle{Refusal: "are not ready"}
	} else if refusal := c.class.of(n).Refusal; refusal != "" {
		return 0, Obstacle{Refusal: refusal}
	}
	var load vector.Vector
	if !c.emptied {
		load = c.site.overlay.load(n)
	}
	slots, scarce := c.site.overlay.cluster.slots(c.shape, n, load)
	return slots, Obstacle{Resource: scarce}
}

func (c *census) room(d *Domain) int {
	sum := c.sums[d.index]
	for _, layer := range c.slices {
		if layer.Size > 0 && layer.Tier <= d.Tier {
			return sum - sum%layer.Size
		}
	}
	return sum
}

// most returns the room of the roomiest domain of a tier.
func (c *census) most(tier int) (room int) {
	for _, d := range c.site.tiers[tier] {
		room = max(room, c.room(d))
	}
	return room
}

func (c *census) tighter(a, b *Domain) int { return cmp.Compare(c.room(a), c.room(b)) }

// portion is a Lot, for as long as its site is not arranged anew.
type portion struct {
	leaf  *Domain
	count int
}

// spread divides need among the leaves of d, which has room for it, so as to use few domains.
func (c *census) spread(portions []portion, d *Domain, need int) []portion {
	if len(d.Children) == 0 {
		return append(portions, portion{d, need})
	}
	rooms := make([]int, len(d.Children))
	for i, child := range d.Children {
		rooms[i] = c.room(child)
	}
	return c.descend(portions, d.Children, Split(rooms, need))
}

// pack divides need among the domains of a tier, the fullest first, so as to leave the roomy ones whole.
func (c *census) pack(tier, need int) []portion {
	domains := slices.DeleteFunc(slices.Clone(c.site.tiers[tier]), func(d *Domain) bool { return c.room(d) == 0 })
	order := make([]Share, len(domains))
	for place, d := range domains {
		order[place] = Share{place, c.room(d)}
	}
	slices.SortFunc(order, func(a, b Share) int { return cmp.Or(a.Count-b.Count, a.Place-b.Place) })
	taken := 0
	for ; need > 0; taken++ {
		order[taken].Count = min(order[taken].Count, need)
		need -= order[taken].Count
	}
	return c.descend(nil, domains, order[:taken])
}

// descend keeps the order of the tree, so that neighbours by rank are neighbours in it.
func (c *census) descend(portions []portion, places []*Domain, shares []Share) []portion {
	slices.SortFunc(shares, func(a, b Share) int { return a.Place - b.Place })
	for _, share := range shares {
		portions = c.spread(portions, places[share.Place], share.Count)
	}
	return portions
}
