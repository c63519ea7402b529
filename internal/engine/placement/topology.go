package placement

import (
	"cmp"
	"math"
	"slices"
)

// TopTier is the tier of the domain that spans a whole Topology.
const TopTier = math.MaxInt32

// DomainSpec describes a rack, a block or the like.
type DomainSpec struct {
	Name string
	// Parent is empty for a domain right under the top. One that names no other
	// domain, or is part of a cycle, is left out with all below it.
	Parent string
	// Tier is lower for domains whose nodes are closer, and below the parent's.
	Tier int
	// Nodes are those that are in none of its children.
	Nodes []string
}

// Domain is a subtree of a Topology.
type Domain struct {
	Name     string
	Tier     int
	Parent   *Domain
	Children []*Domain // in the order described

	names      []string
	nodes      []*Node
	index, end int // its subtree is domains[index:end]
}

// Index is the domain's position in the slices that Topology.Sum returns.
func (d *Domain) Index() int { return d.index }

// Contains reports whether other is d or lies below it.
func (d *Domain) Contains(other *Domain) bool {
	return other != nil && d.index <= other.index && other.index < d.end
}

// Topology is a tree of domains over a cluster's nodes.
type Topology struct {
	cluster    *Cluster
	spanning   bool
	domains    []*Domain // each before its children
	home       []*Domain // by slot
	generation uint32
}

// NewTopology arranges the cluster's nodes, present and future. If spanning, the
// top also has the nodes that no domain names. A node named twice stays where it is named first.
func (c *Cluster) NewTopology(specs []DomainSpec, spanning bool) *Topology {
	t := &Topology{cluster: c, spanning: spanning, generation: c.generation - 1}
	children := map[string][]DomainSpec{}
	for _, spec := range specs {
		if spec.Name != "" {
			children[spec.Parent] = append(children[spec.Parent], spec)
		}
	}
	var grow func(spec DomainSpec, parent *Domain) *Domain
	grow = func(spec DomainSpec, parent *Domain) *Domain {
		d := &Domain{Name: spec.Name, Tier: spec.Tier, Parent: parent, names: spec.Nodes, index: len(t.domains)}
		t.domains = append(t.domains, d)
		below := children[spec.Name]
		delete(children, spec.Name)
		for _, child := range below {
			d.Children = append(d.Children, grow(child, d))
		}
		d.end = len(t.domains)
		return d
	}
	grow(DomainSpec{Tier: TopTier}, nil)
	return t
}

// Top returns the domain that spans all others, with its nodes up to date.
func (t *Topology) Top() *Domain {
	if c := t.cluster; t.generation != c.generation {
		t.generation, t.home = c.generation, make([]*Domain, len(c.nodes))
		settle := func(n *Node, d *Domain) {
			if n != nil && n.present && t.home[n.slot] == nil {
				t.home[n.slot], d.nodes = d, append(d.nodes, n)
			}
		}
		for _, d := range t.domains {
			d.nodes = nil
			for _, name := range d.names {
				settle(c.byName[name], d)
			}
		}
		for _, n := range c.nodes {
			if t.spanning {
				settle(n, t.domains[0])
			}
		}
	}
	return t.domains[0]
}

// Within returns d and all the domains below it, each before its children.
func (t *Topology) Within(d *Domain) []*Domain { return t.domains[d.index:d.end] }

// Home returns the lowest domain that has n, or nil.
func (t *Topology) Home(n *Node) *Domain {
	if t.Top(); int(n.slot) < len(t.home) {
		return t.home[n.slot]
	}
	return nil
}

// Sum adds up a count, for within and each domain below it, by Index.
func (t *Topology) Sum(within *Domain, count func(*Node) int) []int {
	t.Top()
	sums := make([]int, len(t.domains))
	for _, d := range slices.Backward(t.Within(within)) {
		for _, n := range d.nodes {
			sums[d.index] += count(n)
		}
		if d != within {
			sums[d.Parent.index] += sums[d.index]
		}
	}
	return sums
}

// around returns the lowest domain that has all those of the nodes which still exist, or nil.
func (t *Topology) around(nodes []*Node) (around *Domain) {
	for _, n := range nodes {
		if home := t.Home(n); around == nil {
			around = home
		} else if home != nil {
			for !around.Contains(home) {
				around = around.Parent
			}
		}
	}
	return around
}

// Share is how much one of several places takes.
type Share struct{ Place, Count int }

// Split divides need among places that have the given room, so as to use few and
// waste little: it fills the roomiest, until the rest fits in one, and gives that
// to the tightest such. Ties go to the earlier place.
func Split(rooms []int, need int) (shares []Share) {
	order := make([]int, 0, len(rooms))
	for place, room := range rooms {
		if room > 0 {
			order = append(order, place)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rooms[b], rooms[a]) })
	for i, place := range order {
		if need <= 0 {
			break
		}
		for _, other := range order[i+1:] {
			if rooms[other] < need {
				break
			} else if rooms[other] < rooms[place] {
				place = other
			}
		}
		shares = append(shares, Share{place, min(need, rooms[place])})
		need -= rooms[place]
	}
	return shares
}

// tour lists the node groups within d in the order in which to fill them: first
// those that Split picks at each level, then the rest.
func (t *Topology) tour(d *Domain, need int, sums []int) (stops [][]*Node) {
	visited := map[*Domain]bool{}
	var descend func(d *Domain, need int)
	descend = func(d *Domain, need int) {
		rooms, own := make([]int, len(d.Children)+1), len(d.Children)
		rooms[own] = sums[d.index]
		for i, child := range d.Children {
			rooms[i], rooms[own] = sums[child.index], rooms[own]-sums[child.index]
		}
		for _, share := range Split(rooms, need) {
			if share.Place == own {
				stops, visited[d] = append(stops, d.nodes), true
			} else {
				descend(d.Children[share.Place], share.Count)
			}
		}
	}
	descend(d, need)
	for _, rest := range t.Within(d) {
		if !visited[rest] && len(rest.nodes) > 0 {
			stops = append(stops, rest.nodes)
		}
	}
	return stops
}
