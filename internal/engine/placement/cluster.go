// Package placement decides which nodes a group of pods gets, whole or not at
// all. It counts resources itself; every other constraint comes from outside,
// through Class and Rules.
package placement

import (
	"iter"
	"slices"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// Node is a machine and what is charged to it.
type Node struct {
	Name string

	slot        int32
	present     bool   // false for a node that only its pods still mention
	generation  uint32 // moves when the node itself changes, not its load
	allocatable vector.Vector
	used        vector.Vector
	held        vector.Vector // the part of used that is only held
	padded      [2]int64      // CPU and memory as scoring counts them
	pods        []*Pod
}

// Allocatable returns what the node offers.
func (n *Node) Allocatable() vector.Vector { return n.allocatable }

// Used returns the sum of its pods' requests.
func (n *Node) Used() vector.Vector { return n.used.Above(n.held) }

// Pods returns its pods in no particular order. It is valid until the next change.
func (n *Node) Pods() []*Pod { return n.pods }

// like reports whether both nodes are there, and have all in common that a rank counts.
func (n *Node) like(other *Node) bool {
	return n.padded == other.padded && n.present && other.present && slices.Equal(n.used, other.used) && slices.Equal(n.allocatable, other.allocatable)
}

// Pod is something that takes room on a node.
type Pod struct {
	ID    string
	Shape *Shape
	// Rules is nil for a pod that neither has constraints nor imposes any.
	Rules Rules

	node     *Node
	position int // in node.pods
}

// Node returns where the pod is, or nil.
func (p *Pod) Node() *Node { return p.node }

// Cluster is the nodes and their load. It is not safe for concurrent use.
type Cluster struct {
	// Terse leaves Obstacles, which cost a look at every node, out of shortages that nobody will read.
	Terse bool

	scoring   Scoring
	nodes     []*Node // by slot
	byName    map[string]*Node
	vacant    []int32
	holds     int
	total     vector.Vector
	used      vector.Vector
	delegated []vector.Dim

	// Rankings catch up by reading which nodes changed since they last looked.
	changes     []int32
	changesBase int
	generation  uint32
	rankings    rankingCache
}

// NewCluster returns a cluster with no nodes.
func NewCluster(scoring Scoring) *Cluster {
	return &Cluster{scoring: scoring, byName: map[string]*Node{}}
}

// Total returns what all nodes offer. A delegated resource is unlimited.
func (c *Cluster) Total() vector.Vector {
	total := slices.Clone(c.total)
	for _, d := range c.delegated {
		total.Set(d, vector.Unlimited)
	}
	return total
}

// Used returns how much of Total is taken. A node counts for no more than it offers.
func (c *Cluster) Used() vector.Vector { return c.used }

// Node returns the named node, or nil.
func (c *Cluster) Node(name string) *Node { return c.byName[name] }

// SetNode adds a node, or says that something about it has changed: every
// Class judges it anew.
func (c *Cluster) SetNode(name string, allocatable vector.Vector) *Node {
	n := c.mention(name)
	n.present = true
	c.resize(n, allocatable)
	return n
}

// RemoveNode takes a node away. Its pods stay charged to it until they leave.
func (c *Cluster) RemoveNode(name string) {
	if n := c.byName[name]; n != nil && n.present {
		n.present = false
		c.resize(n, nil)
		c.retire(n)
	}
}

// Delegate names the resources that a node which offers none may still supply
// in some other way, which the pods' Rules then check.
func (c *Cluster) Delegate(dims []vector.Dim) (changed bool) {
	if changed = !slices.Equal(c.delegated, dims); changed {
		c.delegated, c.rankings = dims, rankingCache{}
	}
	return changed
}

// Occupy records that p is on the named node, whether or not it fits there.
func (c *Cluster) Occupy(p *Pod, node string) { c.enter(p, c.mention(node)) }

// Vacate takes p off its node.
func (c *Cluster) Vacate(p *Pod) {
	n := p.node
	c.leave(p)
	c.retire(n)
}

// Fits reports whether a pod of this shape has the resources it needs on n now, holds aside.
func (c *Cluster) Fits(s *Shape, n *Node) bool {
	used := n.used
	if !n.held.Equal(nil) {
		used = n.Used()
	}
	room, _ := c.slots(s, n, used)
	return n.present && room > 0
}

// Room returns how many more pods of a shape would fit.
func (c *Cluster) Room(s *Shape) int { return c.ranking(s).room }

// Suits reports whether a pod of this shape could run on n if nothing else did.
func (c *Cluster) Suits(s *Shape) func(n *Node) bool {
	r := c.ranking(s)
	return func(n *Node) bool { return slotsEmpty(r, n) > 0 }
}

// SetScoring changes how nodes are ranked from now on.
func (c *Cluster) SetScoring(scoring Scoring) { c.scoring, c.rankings = scoring, rankingCache{} }

// Nodes yields the nodes in no particular order.
func (c *Cluster) Nodes(yield func(*Node) bool) {
	for _, n := range c.nodes {
		if n.present && !yield(n) {
			return
		}
	}
}

// nodesIn yields the nodes of a domain or, if either argument is nil, all.
func (c *Cluster) nodesIn(t *Topology, d *Domain) iter.Seq[*Node] {
	if t == nil || d == nil {
		return c.Nodes
	}
	return func(yield func(*Node) bool) {
		for _, below := range t.Within(d) {
			for _, n := range below.nodes {
				if !yield(n) {
					return
				}
			}
		}
	}
}

func (c *Cluster) mention(name string) *Node {
	if n := c.byName[name]; n != nil {
		return n
	}
	n := &Node{Name: name, slot: int32(len(c.nodes))}
	if last := len(c.vacant) - 1; last >= 0 {
		n.slot, c.vacant = c.vacant[last], c.vacant[:last]
		c.nodes[n.slot] = n
	} else {
		c.nodes = append(c.nodes, n)
	}
	c.byName[name] = n
	return n
}

func (c *Cluster) retire(n *Node) {
	if !n.present && len(n.pods) == 0 {
		delete(c.byName, n.Name)
		c.vacant = append(c.vacant, n.slot)
	}
}

func (c *Cluster) resize(n *Node, allocatable vector.Vector) {
	c.countUsed(n, -1)
	defer c.countUsed(n, 1)
	c.total.Add(n.allocatable, -1)
	c.total.Add(allocatable, 1)
	c.generation++
	n.allocatable, n.generation = allocatable, c.generation
	c.changed(n)
}

func (c *Cluster) enter(p *Pod, n *Node) {
	p.node, p.position, n.pods = n, len(n.pods), append(n.pods, p)
	c.charge(p.Shape, n, 1)
	if p.Rules != nil {
		p.Rules.Enter(n)
	}
}

func (c *Cluster) leave(p *Pod) {
	if p.Rules != nil {
		p.Rules.Leave(p.node)
	}
	n := p.node
	c.charge(p.Shape, n, -1)
	last := n.pods[len(n.pods)-1]
	n.pods[p.position], last.position = last, p.position
	n.pods, p.node = slices.Delete(n.pods, len(n.pods)-1, len(n.pods)), nil
}

func (c *Cluster) charge(s *Shape, n *Node, sign int64) {
	c.countUsed(n, -1)
	n.used.Add(s.Request, sign)
	c.countUsed(n, 1)
	n.padded[0] += sign * s.padded[0]
	n.padded[1] += sign * s.padded[1]
	c.changed(n)
}

func (c *Cluster) countUsed(n *Node, sign int64) {
	for d, used := range n.used.All {
		c.used.Set(d, c.used.At(d)+sign*min(used-n.held.At(d), n.allocatable.At(d)))
	}
}

func (c *Cluster) changed(n *Node) {
	// Past this length, rebuilding a ranking is cheaper than catching it up.
	if keep := len(c.nodes) + 64; len(c.changes) >= 2*keep {
		drop := len(c.changes) - keep
		c.changes = c.changes[:copy(c.changes, c.changes[drop:])]
		c.changesBase += drop
	}
	c.changes = append(c.changes, n.slot)
}

func (c *Cluster) version() int { return c.changesBase + len(c.changes) }

// slots returns how many pods of a shape fit on n beside used, and which
// resource runs out first.
func (c *Cluster) slots(s *Shape, n *Node, used vector.Vector) (room int32, scarce vector.Dim) {
	fit := int64(1 << 20)
	for _, need := range s.needs {
		offered := n.allocatable.At(need.dim)
		if offered == 0 && slices.Contains(c.delegated, need.dim) {
			continue
		}
		if count := (offered - used.At(need.dim)) / need.amount; count < fit {
			fit, scarce = count, need.dim
		}
	}
	return int32(max(fit, 0)), scarce
}
