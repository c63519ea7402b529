package admission

import (
	"slices"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// Topology is how close together a pod set asks to be. Levels go by name.
type Topology struct {
	Closeness placement.Closeness
	// Level is empty if Closeness is Unconstrained.
	Level  string
	Slices []Slice
	// Group is shared with one other pod set, which gets the same flavors and
	// domain. They ask for the same Level, and one of them has a single pod.
	Group string
}

// Slice says that each run of Size pods shares a domain of a Level.
type Slice struct {
	Level string
	Size  int
}

// site is the nodes of a flavor that is given only where its pods have room.
type site struct {
	*placement.Site
	// levels is empty for a flavor with no topology, whose nodes are all one leaf.
	levels []string
}

const onlyLeaf = "all"

// UseNodes gives the engine its cluster, before any SetSite.
func (e *Engine) UseNodes(cluster *placement.Cluster, registry placement.Registry) {
	e.overlay = cluster.NewOverlay(registry)
}

// SetSite has a flavor given only to pods that have room on its nodes. With
// levels, widest first, it has a topology, and admissions say where they go. With
// none, the addresses need no Path or Leaf. Reservations made on the flavor
// before it had a site count once they are described again.
func (e *Engine) SetSite(flavor string, levels []string, nodes []placement.Address) {
	s := e.sites[flavor]
	if s == nil || !slices.Equal(s.levels, levels) {
		e.RemoveSite(flavor)
		s = &site{e.overlay.NewSite(), levels}
		e.sites[flavor] = s
		e.FlavorsChanged()
	}
	if len(levels) == 0 {
		nodes = slices.Clone(nodes)
		for i := range nodes {
			nodes[i].Path, nodes[i].Leaf = []string{onlyLeaf}, onlyLeaf
		}
	}
	s.Arrange(nodes)
}

// RemoveSite makes a flavor mere quota again.
func (e *Engine) RemoveSite(flavor string) {
	if s := e.sites[flavor]; s != nil {
		s.Arrange(nil)
		delete(e.sites, flavor)
		e.FlavorsChanged()
	}
}

func (e *Engine) hasTopology(flavor string) bool {
	s := e.sites[flavor]
	return s != nil && len(s.levels) > 0
}

// tier returns 0 for a level that the site does not have.
func (s *site) tier(level string) int {
	if i := slices.Index(s.levels, level); i >= 0 {
		return len(s.levels) - i
	}
	return 0
}

// siteAmong returns the one of a pod set's flavors that it is placed by, or "".
func (e *Engine) siteAmong(flavors []string) (chosen string) {
	for _, flavor := range flavors {
		if e.hasTopology(flavor) {
			return flavor
		} else if chosen == "" && e.sites[flavor] != nil {
			chosen = flavor
		}
	}
	return chosen
}

// mate returns the other pod set of one's group, or -1.
func (w *Workload) mate(set int) int {
	if t := w.spec.PodSets[set].Topology; t != nil && t.Group != "" {
		for i, other := range w.spec.PodSets {
			if i != set && other.Topology != nil && other.Topology.Group == t.Group {
				return i
			}
		}
	}
	return -1
}

// refuseSite says why a flavor's topology, or its lack of one, does not suit a pod set, or returns "".
func (e *Engine) refuseSite(p *plan, set int, g *group, flavor string) string {
	asked, groups := p.workload.spec.PodSets[set].Topology, p.workload.queue.groups
	if !e.hasTopology(flavor) {
		elsewhere := func(other group) bool {
			return slices.ContainsFunc(other.Flavors, e.hasTopology) && slices.ContainsFunc(other.Resources, func(r vector.Dim) bool { return p.wants(set, r) })
		}
		if asked != nil && (slices.ContainsFunc(g.Flavors, e.hasTopology) || !slices.ContainsFunc(groups, elsewhere)) {
			return "it has no topology"
		}
		return ""
	}
	if other := e.siteAmong(p.flavors()[set]); e.hasTopology(other) {
		return "the pods are placed by the topology of flavor " + other
	}
	if asked != nil {
		return e.sites[flavor].refuse(asked)
	}
	for _, other := range groups {
		if slices.ContainsFunc(other.Flavors, func(flavor string) bool { return !e.hasTopology(flavor) }) {
			return "it is kept for pods that ask for a topology"
		}
	}
	return ""
}

func (s *site) refuse(asked *Topology) string {
	wider, levels := "", []string{asked.Level}
	for _, layer := range asked.Slices {
		levels = append(levels, layer.Level)
	}
	for _, level := range levels {
		switch {
		case level == "":
		case s.tier(level) == 0:
			return "its topology has no level " + level
		case wider != "" && s.tier(level) > s.tier(wider):
			return "in its topology " + level + " is wider than " + wider
		}
		wider = level
	}
	return ""
}
