package placement

import (
	"cmp"
	"slices"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// Shortage is why an ask cannot be met, in numbers.
type Shortage struct {
	// Fit of the Need pods have room.
	Need, Fit int
	// Never is true if they would not fit even with nothing else running.
	Never bool
	// Particular is true if Rules had a say, so that other pods of the same
	// shapes may fare differently.
	Particular bool
	// Unaffordable, if set, is a total that Ask.Affordable refused.
	Unaffordable vector.Vector

	// Held is true if room that is held for others would have helped.
	Held bool
	// If the ask is Bounded to a Tier, the numbers are for its best Domain, which
	// is nil if there is none. Anchored is true if placed pods limit the choice.
	Bounded, Anchored bool
	Tier              int
	Domain            *Domain

	// The rest describes the next pod, once those that fit are in.
	Pod *Pod
	// Exam is set if Rules filtered the nodes for it.
	Exam Exam
	// Refusal is set if it is refused whatever the node.
	Refusal Refusal
	// Obstacles says, most common first, what keeps it off each of the Nodes.
	Obstacles []Obstacle
	Nodes     int
}

// Obstacle counts the nodes that one thing rules out: a Refusal, or else too
// little of a resource.
type Obstacle struct {
	Refusal  Refusal
	Resource vector.Dim
	Nodes    int
}

func (c *Cluster) diagnose(a *Ask, fit int, m *miss, within *Domain) *Shortage {
	// Jobs that ask for the same share the shortage, so it outlives the pod.
	shortage := &Shortage{Need: a.Need, Fit: fit, Pod: &Pod{ID: m.pod.ID, Shape: m.pod.Shape}, Exam: m.exam, Refusal: m.refusal}
	could, _ := a.countable(func(s *Shape) int { return c.ranking(s).emptyRoom() })
	if b := a.Bound; b.hard() {
		_, could, _ = c.rooms(b.Topology, b.Topology.Top(), slotsEmpty).best(a)
		shortage.Bounded, shortage.Tier, shortage.Domain, shortage.Anchored = true, b.Tier, within, len(b.Anchors) > 0
	}
	shortage.Never = could < a.Need || c.outgrown(a)
	total := c.Total()
	for d, amount := range a.Least().All {
		shortage.Never = shortage.Never || amount > total.At(d)
	}
	if m.refusal != "" || shortage.Bounded && within == nil {
		return shortage
	}
	if shortage.Held = c.holds > 0 && (c.Terse || shortage.Bounded || len(a.Parts) > 1); c.Terse {
		return shortage
	}
	class := c.ranking(m.pod.Shape).class
	for n := range c.nodesIn(a.Bound.Topology, within) {
		shortage.Nodes++
		obstacle := Obstacle{Refusal: class.of(n).Refusal}
		if obstacle.Refusal == "" {
			room, scarce := c.slots(m.pod.Shape, n, n.used)
			if room > 0 && m.exam != nil {
				obstacle.Refusal = m.exam.Filter(n)
			}
			if room == 0 && !n.held.Equal(nil) && c.Fits(m.pod.Shape, n) {
				obstacle.Refusal, shortage.Held = "are held for a job that is ahead in line", true
			}
			if obstacle.Refusal == "" {
				obstacle.Resource = scarce
			}
		}
		shortage.count(obstacle)
	}
	slices.SortFunc(shortage.Obstacles, func(x, y Obstacle) int {
		return cmp.Or(cmp.Compare(y.Nodes, x.Nodes), cmp.Compare(x.Refusal, y.Refusal), cmp.Compare(x.Resource, y.Resource))
	})
	return shortage
}

func (s *Shortage) count(obstacle Obstacle) {
	for i, known := range s.Obstacles {
		if known.Refusal == obstacle.Refusal && known.Resource == obstacle.Resource {
			s.Obstacles[i].Nodes++
			return
		}
	}
	obstacle.Nodes = 1
	s.Obstacles = append(s.Obstacles, obstacle)
}
