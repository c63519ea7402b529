package placement

import (
	"slices"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// Owner is the job that a pod belongs to, and its set of pods there. It is zero for none.
type Owner struct{ Job, Set string }

// Registry knows what the cluster does not about placed pods.
type Registry interface {
	Owner(*Pod) Owner
	// Leaving reports whether the pod has been told to go.
	Leaving(*Pod) bool
}

// Overlay is the room that is promised to pods which are not on a node yet. Only
// allotting sees it, since the promised pods must find their room free when
// they come to be placed. It follows the cluster by reading which nodes changed.
type Overlay struct {
	cluster  *Cluster
	registry Registry
	berths   []*berth // by slot
	jobs     map[string]*job
	// unseated promises are not charged as they should be. Open ones have pods to come.
	unseated []*Promise
	open     map[*Promise]struct{}
	absent   map[*Pod]int // how many times each is supposed gone

	version    int
	generation uint32
	delegated  []vector.Dim
	rearranged bool

	censuses    map[censusKey]*census
	changes     []int32 // slots, for the censuses to catch up by
	changesBase int
	stirred     []*berth
	reshaped    bool
	scratch     vector.Vector
}

// berth is what the overlay knows of one node.
type berth struct {
	node    *Node
	extra   vector.Vector // promised, less what is supposed gone
	tenants []tenant
	// seen is the load at the last Freed. A hold may come and go between two, so that sets unheld.
	seen            vector.Vector
	stirred, unheld bool
	floating        map[*Promise]struct{} // those that could sit on another node instead
}

type tenant struct {
	Owner
	pod  *Pod
	node *Node
}

type job struct {
	tenants  map[tenant]struct{}
	bound    map[string]map[*Node]int // by set
	promises []*Promise
}

// NewOverlay returns an overlay with nothing promised.
func (c *Cluster) NewOverlay(registry Registry) *Overlay {
	return &Overlay{
		cluster: c, registry: registry, version: -1,
		jobs: map[string]*job{}, open: map[*Promise]struct{}{}, absent: map[*Pod]int{}, censuses: map[censusKey]*census{},
	}
}

// refresh takes in what has happened to the cluster, its sites and the promises.
func (o *Overlay) refresh() {
	c := o.cluster
	if o.version < c.changesBase {
		for _, n := range c.nodes {
			o.rescan(n)
		}
	} else {
		for _, slot := range slices.Compact(slices.Sorted(slices.Values(c.changes[o.version-c.changesBase:]))) {
			o.rescan(c.nodes[slot])
		}
	}
	if o.version = c.version(); o.rearranged || o.generation != c.generation || !slices.Equal(o.delegated, c.delegated) {
		clear(o.censuses)
		for p := range o.open {
			o.unseat(p)
		}
		for _, j := range o.jobs {
			if o.rearranged {
				o.unseat(j.promises...)
			}
		}
		o.generation, o.delegated, o.rearranged, o.reshaped = c.generation, c.delegated, false, true
	}
	o.seatPromises()
}

func (o *Overlay) rescan(n *Node) {
	if missing := int(n.slot) + 1 - len(o.berths); missing > 0 {
		o.berths = append(o.berths, make([]*berth, missing)...)
	}
	var before, now []tenant
	b := o.berths[n.slot]
	if b != nil {
		before = b.tenants
	}
	if b == nil || b.node != n {
		b = &berth{node: n}
		o.berths[n.slot] = b
	}
	for _, p := range n.pods {
		if owner := o.registry.Owner(p); owner.Job != "" {
			now = append(now, tenant{owner, p, n})
		}
	}
	if b.tenants = now; !slices.Equal(before, now) {
		o.lodge(before, -1)
		o.lodge(now, 1)
	}
	for p := range b.floating {
		o.unseat(p)
	}
	o.touch(b)
}

func (o *Overlay) lodge(tenants []tenant, sign int) {
	for _, t := range tenants {
		j := o.job(t.Job)
		if j.bound[t.Set] == nil {
			j.bound[t.Set] = map[*Node]int{}
		}
		if j.bound[t.Set][t.node] += sign; j.bound[t.Set][t.node] == 0 {
			delete(j.bound[t.Set], t.node)
		}
		if sign > 0 {
			j.tenants[t] = struct{}{}
		} else {
			delete(j.tenants, t)
		}
		o.unseat(j.promises...)
		o.retire(t.Job)
	}
}

func (o *Overlay) job(name string) *job {
	if o.jobs[name] == nil {
		o.jobs[name] = &job{tenants: map[tenant]struct{}{}, bound: map[string]map[*Node]int{}}
	}
	return o.jobs[name]
}

func (o *Overlay) retire(name string) {
	if j := o.jobs[name]; len(j.tenants)+len(j.promises) == 0 {
		delete(o.jobs, name)
	}
}

// berth returns nil for a node whose slot has gone to another.
func (o *Overlay) berth(n *Node) *berth {
	if b := o.berths[n.slot]; b.node == n {
		return b
	}
	return nil
}

func (o *Overlay) touch(b *berth) {
	if len(o.changes) > 4*len(o.berths)+64 {
		o.changes, o.changesBase = o.changes[:0], o.changesBase+len(o.changes)
	}
	if o.changes = append(o.changes, b.node.slot); !b.stirred {
		b.stirred, o.stirred = true, append(o.stirred, b)
	}
}

// seat is some pods of one shape on one node.
type seat struct {
	node  *Node
	shape *Shape
	count int
}

func (o *Overlay) charge(sign int, seats ...seat) {
	for _, s := range seats {
		if b := o.berth(s.node); b != nil {
			b.extra.Add(s.shape.Request, int64(sign*s.count))
			o.touch(b)
		}
	}
}

// load returns what is used or promised on n. It is valid until the next call.
func (o *Overlay) load(n *Node) vector.Vector {
	extra := o.berths[n.slot].extra
	if extra == nil {
		return n.used
	}
	o.scratch = append(o.scratch[:0], n.used...)
	o.scratch.Add(extra, 1)
	return o.scratch
}

// Freed returns the nodes that have more of something than at the last call, and
// whether nodes or sites have themselves changed since.
func (o *Overlay) Freed() (freed []*Node, reshaped bool) {
	o.refresh()
	for _, b := range o.stirred {
		if o.berth(b.node) != b {
			continue
		}
		load, eased := o.load(b.node), b.unheld
		for d, amount := range b.seen.All {
			eased = eased || load.At(d) < amount
		}
		if b.seen, b.stirred, b.unheld = append(b.seen[:0], load...), false, false; eased {
			freed = append(freed, b.node)
		}
	}
	o.stirred, reshaped, o.reshaped = o.stirred[:0], o.reshaped, false
	return freed, reshaped
}

// Takes reports whether n has room for one of a demand's pods or, if emptied, could have.
func (o *Overlay) Takes(d Demand, n *Node, emptied bool) bool {
	if o.refresh(); d.Site.topology.Home(n) == nil || d.Site.down[n.Name] {
		return false
	}
	var load vector.Vector
	if !emptied {
		load = o.load(n)
	}
	return slices.ContainsFunc([]*Shape{d.Shape, d.Leader}, func(s *Shape) bool {
		if s == nil {
			return false
		}
		room, _ := o.cluster.slots(s, n, load)
		return room > 0 && (s.Class.Judge == nil || s.Class.Judge(n).Refusal == "")
	})
}
