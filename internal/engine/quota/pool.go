// Package quota decides what a tenant may use.
package quota

import (
	"cmp"
	"math"
	"slices"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// Terms is what an administrator grants a queue.
type Terms struct {
	Weight    int
	Guarantee vector.Vector
	// Capability has an entry for each resource that is capped.
	Capability map[vector.Dim]int64
}

// Charge is what one job, or a whole queue, has and wants.
type Charge struct {
	// Used is the requests of pods on nodes, and Elastic the part of it above
	// each job's minimum.
	Used, Elastic vector.Vector
	// Wanted is what waiting jobs would take if they could.
	Wanted vector.Vector
	// Held is what admitted jobs were promised and have not taken. Idle is the
	// same for jobs that cannot take it for now.
	Held, Idle vector.Vector
}

func (c *Charge) add(other Charge, sign int64) {
	c.Used.Add(other.Used, sign)
	c.Elastic.Add(other.Elastic, sign)
	c.Wanted.Add(other.Wanted, sign)
	c.Held.Add(other.Held, sign)
	c.Idle.Add(other.Idle, sign)
}

// Queue is one tenant's account in a Pool.
type Queue struct {
	pool     *Pool
	terms    Terms
	charge   Charge
	deserved vector.Vector
}

// Pool shares a cluster among queues by weight. It is not safe for concurrent use.
type Pool struct {
	queues     []*Queue
	total      vector.Vector
	charge     Charge
	guaranteed vector.Vector
	unclaimed  vector.Vector // the part of the guarantees that their owners are not using
	entitled   vector.Vector // nil, or what is Held within each queue's share
	divided    bool
}

// Used returns what all queues use.
func (p *Pool) Used() vector.Vector { return p.charge.Used }

// SetTotal says how much there is to share.
func (p *Pool) SetTotal(total vector.Vector) {
	if !p.total.Equal(total) {
		p.total = total
		p.divided = false
	}
}

// Add opens an account with no terms.
func (p *Pool) Add() *Queue {
	q := &Queue{pool: p}
	p.queues = append(p.queues, q)
	return q
}

// Remove closes an account that has no charges.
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

func (q *Queue) countGuarantee(sign int64) {
	q.pool.guaranteed.Add(q.terms.Guarantee, sign)
	q.pool.unclaimed.Add(q.terms.Guarantee.Above(q.charge.Used), sign)
}

// Recharge replaces one job's charge.
func (q *Queue) Recharge(old, current Charge) {
	q.countGuarantee(-1)
	for _, sum := range []*Charge{&q.charge, &q.pool.charge} {
		sum.add(old, -1)
		sum.add(current, 1)
	}
	q.countGuarantee(1)
	q.pool.entitled = nil
	// A placement turns Wanted into Used and moves nobody's share.
	for d := range vector.Dim(max(len(q.charge.Used), len(q.charge.Wanted))) {
		if old.Used.At(d)+old.Wanted.At(d) != current.Used.At(d)+current.Wanted.At(d) {
			q.pool.divided = false
			return
		}
	}
}

// Used returns what the queue's pods take up.
func (q *Queue) Used() vector.Vector { return q.charge.Used }

// Deserved returns the queue's share of the cluster, as demand now stands.
func (q *Queue) Deserved() vector.Vector {
	q.pool.divide()
	return q.deserved
}

// Share is the largest fraction of its deserved amounts that the queue uses.
func (q *Queue) Share() float64 { return q.fraction(q.charge.Used) }

// Commitment is Share with what admitted jobs were promised counted as used.
func (q *Queue) Commitment() float64 {
	committed := slices.Clone(q.charge.Used)
	committed.Add(q.charge.Held, 1)
	committed.Add(q.charge.Idle, 1)
	return q.fraction(committed)
}

func (q *Queue) fraction(amounts vector.Vector) (share float64) {
	deserved := q.Deserved()
	for d, used := range amounts.All {
		share = max(share, float64(used)/float64(cmp.Or(deserved.At(d), used)))
	}
	return share
}

func (q *Queue) capability(d vector.Dim) int64 {
	if capped, ok := q.terms.Capability[d]; ok {
		return capped
	}
	return math.MaxInt64
}

// reach is all that the other queues' guarantees leave for this one.
func (q *Queue) reach(d vector.Dim) int64 {
	return max(0, q.pool.total.At(d)-q.pool.guaranteed.At(d)) + q.terms.Guarantee.At(d)
}
