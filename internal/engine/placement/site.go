package placement

import (
	"cmp"
	"slices"
	"strings"
)

// LeafTier is the tier of a Site's lowest domains. Each level above adds one.
const LeafTier = 1

// Address is where a node is in a Site.
type Address struct {
	Node string
	// Path names its domain at each level, widest first. All of a site's paths
	// have one length, and no step is empty or has a slash.
	Path []string
	// Leaf is what Lots call its lowest domain.
	Leaf string
	// Down nodes keep their pods and take no more.
	Down bool
}

// Site is a Topology whose nodes are all at the same depth, to whose leaves pods are allotted by count.
type Site struct {
	overlay  *Overlay
	topology *Topology
	tiers    map[int][]*Domain
	leaves   map[string]*Domain
	names    []string // of leaves, by Index
	down     map[string]bool
}

// NewSite returns a site with no nodes.
func (o *Overlay) NewSite() *Site {
	s := &Site{overlay: o}
	s.Arrange(nil)
	return s
}

// Arrange gives the site its nodes, present and future. Domains go in the order of their paths.
func (s *Site) Arrange(nodes []Address) {
	nodes = slices.SortedFunc(slices.Values(nodes), func(a, b Address) int {
		return cmp.Or(slices.Compare(a.Path, b.Path), cmp.Compare(a.Node, b.Node))
	})
	var specs []DomainSpec
	described, leafAt, leafOf := map[string]bool{}, map[string]int{}, map[string]string{}
	s.down = map[string]bool{}
	for _, a := range nodes {
		if a.Down {
			s.down[a.Node] = true
		}
		if _, known := leafAt[a.Leaf]; !known {
			parent := ""
			for depth := range a.Path {
				name := strings.Join(a.Path[:depth+1], "/")
				if !described[name] {
					described[name], specs = true, append(specs, DomainSpec{Name: name, Parent: parent, Tier: len(a.Path) - depth})
				}
				parent = name
			}
			leafAt[a.Leaf], leafOf[parent] = len(specs)-1, a.Leaf
		}
		leaf := &specs[leafAt[a.Leaf]]
		leaf.Nodes = append(leaf.Nodes, a.Node)
	}
	s.topology = s.overlay.cluster.NewTopology(specs, false)
	s.tiers, s.leaves, s.names = map[int][]*Domain{}, make(map[string]*Domain, len(leafAt)), make([]string, len(s.topology.domains))
	for _, d := range s.topology.domains {
		if s.tiers[d.Tier] = append(s.tiers[d.Tier], d); d.Tier == LeafTier {
			s.leaves[leafOf[d.Name]], s.names[d.index] = d, leafOf[d.Name]
		}
	}
	s.overlay.rearranged = true
}

// above returns the tier that follows one.
func (s *Site) above(tier int) int {
	if len(s.tiers[tier+1]) == 0 {
		return TopTier
	}
	return tier + 1
}

// at returns the domain of a tier that d lies in.
func (d *Domain) at(tier int) *Domain {
	for d.Tier < tier && d.Parent != nil {
		d = d.Parent
	}
	return d
}
