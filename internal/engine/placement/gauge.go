package placement

import (
	"slices"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// Gauge counts what room an ask would have if certain pods were gone, without
// touching the cluster, which must not change meanwhile. Like Count it ignores
// Rules, so it can only show that more must go; Without gives the last word.
type Gauge struct {
	cluster *Cluster
	ask     *Ask
	shapes  []*gauged
	zones   int
	zoneOf  []int32 // by slot; -1 outside every zone
	used    []vector.Vector
}

type gauged struct {
	shape *Shape
	open  []bool  // by slot: whether the class accepts the node
	slots []int32 // by slot
	rooms []int   // by zone
}

// Gauge starts with no pod gone. The ask must be met within one of its zones:
// the widest domains that a hard bound allows, or else the whole cluster.
func (c *Cluster) Gauge(a *Ask) *Gauge {
	g := &Gauge{cluster: c, ask: a, zones: 1, zoneOf: make([]int32, len(c.nodes)), used: make([]vector.Vector, len(c.nodes))}
	if a.Bound.hard() {
		for slot := range g.zoneOf {
			g.zoneOf[slot] = -1
		}
		widest := a.Bound.widest()
		for zone, d := range widest {
			for n := range c.nodesIn(a.Bound.Topology, d) {
				g.zoneOf[n.slot] = int32(zone)
			}
		}
		g.zones = len(widest)
	}
	for _, part := range a.Parts {
		if slices.ContainsFunc(g.shapes, func(s *gauged) bool { return s.shape.id == part.shape().id }) {
			continue
		}
		r := c.ranking(part.shape())
		s := &gauged{shape: part.shape(), open: make([]bool, len(c.nodes)), slots: slices.Clone(r.slots), rooms: make([]int, g.zones)}
		for _, n := range c.nodes {
			if zone := g.zoneOf[n.slot]; n.present && zone >= 0 && r.class.of(n).Refusal == "" {
				empty, _ := c.slots(s.shape, n, nil)
				s.open[n.slot] = empty > 0
				s.rooms[zone] += int(s.slots[n.slot])
			}
		}
		g.shapes = append(g.shapes, s)
	}
	return g
}

// Zones returns how many zones there are.
func (g *Gauge) Zones() int { return g.zones }

// Zone returns n's zone, or -1 if none of the ask's pods could ever go there.
func (g *Gauge) Zone(n *Node) int {
	for _, s := range g.shapes {
		if s.open[n.slot] {
			return int(g.zoneOf[n.slot])
		}
	}
	return -1
}

// Release counts a placed pod as gone or, with a sign of -1, as back.
func (g *Gauge) Release(p *Pod, sign int64) {
	n := p.node
	if g.used[n.slot] == nil {
		g.used[n.slot] = slices.Clone(n.used)
	}
	g.used[n.slot].Add(p.Shape.Request, -sign)
	for _, s := range g.shapes {
		if s.open[n.slot] {
			slots, _ := g.cluster.slots(s.shape, n, g.used[n.slot])
			s.rooms[g.zoneOf[n.slot]] += int(slots - s.slots[n.slot])
			s.slots[n.slot] = slots
		}
	}
}

// Slots returns how many pods would fit on n, adding up the ask's shapes.
func (g *Gauge) Slots(n *Node) (slots int) {
	for _, s := range g.shapes {
		slots += int(s.slots[n.slot])
	}
	return slots
}

// Lack returns for how many of the pods needed a zone would still have no room.
func (g *Gauge) Lack(zone int) int {
	if len(g.ask.Parts) == 1 {
		return max(0, g.ask.Need-g.shapes[0].rooms[zone])
	}
	fit, _ := g.ask.countable(func(shape *Shape) int {
		return g.shapes[slices.IndexFunc(g.shapes, func(s *gauged) bool { return s.shape.id == shape.id })].rooms[zone]
	})
	return max(0, g.ask.Need-fit)
}

// Spot is where a pod would go.
type Spot struct {
	Pod   *Pod
	Shape *Shape // as it was then
	Node  *Node
}

// Without returns where the ask's pods would go if the others were gone, or nil
// if they still would not fit, and whether any Rules had a say. It leaves the cluster as it was.
func (c *Cluster) Without(gone []*Pod, a *Ask) (spots []Spot, examined bool) {
	homes := make([]*Node, len(gone))
	for i, p := range gone {
		homes[i] = p.node
		c.leave(p)
	}
	if trial, shortage := c.Place(a); shortage != nil {
		examined = shortage.Particular
	} else {
		for _, placed := range trial.journal {
			spots, examined = append(spots, Spot{placed.Pod, placed.Pod.Shape, placed.Pod.node}), examined || placed.Exam != nil
		}
		trial.Rollback()
	}
	for i, p := range gone {
		c.enter(p, homes[i])
	}
	return spots, examined
}

// Hold keeps others from the room that each spot's pod needs, on top of what
// runs there now, or with a sign of -1 lets them have it again.
func (c *Cluster) Hold(spots []Spot, sign int64) {
	c.holds += int(sign) * len(spots)
	for _, spot := range spots {
		n := spot.Node
		c.countUsed(n, -1)
		n.used.Add(spot.Shape.Request, sign)
		n.held.Add(spot.Shape.Request, sign)
		c.countUsed(n, 1)
		c.changed(n)
	}
}
