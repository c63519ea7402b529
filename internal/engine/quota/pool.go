// Package quota decides what a tenant may use. A Pool shares a cluster among
// queues by weight or by stated amounts; a Forest lets queues borrow and lend.
package quota

import (
	"math"
	"slices"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// Sharing is how a Pool finds what each queue deserves.
type Sharing int

// The ways of sharing.
const (
	// Proportion splits the cluster by weight and demand. No queue goes beyond its part.
	Proportion Sharing = iota
	// Capacity takes the amounts from the Terms. A queue may borrow beyond them.
	Capacity
	// Unshared sets no limit of any kind.
	Unshared
)

// Terms is what an administrator grants a queue.
type Terms struct {
	Weight              int
	Guarantee, Deserved vector.Vector
	// Capability has an entry for each resource that is capped.
	Capability map[vector.Dim]int64
}

// Charge is what one job, or a whole queue, has and wants.
type Charge struct {
	// Used is the requests of pods on nodes. Elastic is the part of it above each
	// job's minimum, and Leaving the part that is on its way out.
	Used, Elastic, Leaving vector.Vector
	// Wanted is what waiting jobs would take if they could.
	Wanted vector.Vector
	// Held is what admitted jobs were promised and have not taken. Idle is the
	// same for jobs that cannot take it for now.
	Held, Idle vector.Vector
}

func (c *Charge) add(other Charge, sign int64) {
	c.Used.Add(other.Used, sign)
	c.Elastic.Add(other.Elastic, sign)
	c.Leaving.Add(other.Leaving, sign)
	c.Wanted.Add(other.Wanted, sign)
	c.Held.Add(other.Held, sign)
	c.Idle.Add(other.Idle, sign)
}

// Queue is one tenant's account in a Pool. Its charge includes its descendants'.
type Queue struct {
	pool     *Pool
	parent   *Queue // nil for the pool's root
	terms    Terms
	charge   Charge
	deserved vector.Vector
	// The children's guarantees, and the part of them that is not in use.
	guaranteed, unclaimed vector.Vector
}

// Pool shares a cluster among queues. It is not safe for concurrent use.
type Pool struct {
	sharing    Sharing
	overcommit float64
	root       *Queue
	queues     []*Queue
	total      vector.Vector
	usable     vector.Vector
	divided    bool
	entitled   vector.Vector // nil, or what is Held within each queue's share
}

// NewPool returns a pool with no queues.
func NewPool() *Pool {
	p := &Pool{overcommit: 1}
	p.root = &Queue{pool: p}
	return p
}

// Configure chooses how to share, and how many times the cluster may be
// admitted, so that pods are ready when room comes free. 0 sets no such limit.
func (p *Pool) Configure(sharing Sharing, overcommit float64) {
	p.sharing, p.overcommit, p.divided = sharing, overcommit, false
}

// Used returns what all queues use.
func (p *Pool) Used() vector.Vector { return p.root.charge.Used }

// SetTotal says how much the nodes have, and how much of that the queues' pods could use.
func (p *Pool) SetTotal(total, usable vector.Vector) {
	if !p.total.Equal(total) || !p.usable.Equal(usable) {
		p.total, p.usable, p.divided = total, usable, false
	}
}

// Add opens an account with no terms and no parent.
func (p *Pool) Add() *Queue {
	q := &Queue{pool: p, parent: p.root}
	p.queues = append(p.queues, q)
	return q
}

// Remove closes an account that has no charges and no children.
func (p *Pool) Remove(q *Queue) {
	q.SetTerms(Terms{})
	p.queues = slices.DeleteFunc(p.queues, func(other *Queue) bool { return other == q })
}

// SetTerms changes what the queue is granted. It takes nothing from running jobs.
func (q *Queue) SetTerms(terms Terms) {
	q.countGuarantee(-1)
	q.terms = terms
	q.countGuarantee(1)
	q.pool.divided = false
}

// SetParent moves the queue under another, or with nil to the top. It refuses a move that makes a cycle.
func (q *Queue) SetParent(parent *Queue) bool {
	if parent == nil {
		parent = q.pool.root
	}
	for above := parent; above != nil; above = above.parent {
		if above == q {
			return false
		}
	}
	q.countGuarantee(-1)
	q.parent.Recharge(q.charge, Charge{})
	q.parent = parent
	q.parent.Recharge(Charge{}, q.charge)
	q.countGuarantee(1)
	q.pool.divided = false
	return true
}

func (q *Queue) countGuarantee(sign int64) {
	if q.parent != nil && len(q.terms.Guarantee) > 0 {
		q.parent.guaranteed.Add(q.terms.Guarantee, sign)
		q.parent.unclaimed.Add(q.terms.Guarantee.Above(q.charge.Used), sign)
	}
}

// Recharge replaces one job's charge.
func (q *Queue) Recharge(old, current Charge) {
	for above := q; above != nil; above = above.parent {
		above.countGuarantee(-1)
		above.charge.add(old, -1)
		above.charge.add(current, 1)
		above.countGuarantee(1)
	}
	q.pool.entitled = nil
	// A placement turns Wanted into Used and moves nobody's share.
	for d := range vector.Dim(max(len(q.charge.Used), len(q.charge.Wanted))) {
		if q.pool.sharing == Proportion && old.Used.At(d)+old.Wanted.At(d) != current.Used.At(d)+current.Wanted.At(d) {
			q.pool.divided = false
			return
		}
	}
}

// Charge returns what the queue has and wants. The caller must not change it.
func (q *Queue) Charge() Charge { return q.charge }

// Used returns what the queue's pods take up.
func (q *Queue) Used() vector.Vector { return q.charge.Used }

// Deserved returns the queue's share of the cluster, as demand now stands.
func (q *Queue) Deserved() vector.Vector {
	q.pool.divide()
	return q.deserved
}

// Share is the largest fraction of its deserved amounts that the queue uses.
// With promised, what admitted jobs are yet to take counts as used.
func (q *Queue) Share(promised bool) (share float64) {
	deserved := q.Deserved()
	if q.pool.sharing == Capacity && deserved.Equal(nil) {
		return 1
	}
	for d, amount := range deserved.All {
		used := q.charge.Used.At(d)
		if promised {
			used += q.charge.Held.At(d) + q.charge.Idle.At(d)
		}
		share = max(share, float64(used)/float64(amount))
	}
	return share
}

// Parting returns the ancestors of two queues, or the queues themselves, that are siblings.
func Parting(a, b *Queue) (*Queue, *Queue) {
	for x := a; x.parent != nil; x = x.parent {
		for y := b; y.parent != nil; y = y.parent {
			if x.parent == y.parent {
				return x, y
			}
		}
	}
	return a, b
}

// Depth is 1 for a queue at the top.
func (q *Queue) Depth() (depth int) {
	for ; q.parent != nil; q = q.parent {
		depth++
	}
	return depth
}

func (q *Queue) capability(d vector.Dim) int64 {
	if capped, ok := q.terms.Capability[d]; ok {
		return capped
	}
	return math.MaxInt64
}

// reach is all that its siblings' guarantees leave of its parent's limit.
func (q *Queue) reach(d vector.Dim) int64 {
	if q.parent == nil {
		return q.pool.total.At(d)
	}
	return max(0, q.parent.Limit(d)-q.parent.guaranteed.At(d)) + q.terms.Guarantee.At(d)
}

// Limit returns the most of a resource that the queue could ever have.
func (q *Queue) Limit(d vector.Dim) int64 { return min(q.capability(d), q.reach(d)) }
