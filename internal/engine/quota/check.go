package quota

import (
	"math"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// Bound is one of the things that limit a queue.
type Bound int

// The bounds, from the firmest to the softest.
const (
	// Capability is the cap of the queue, or of an ancestor.
	Capability Bound = iota
	// Cluster is how much the nodes have.
	Cluster
	// Guarantees is what stays free for other queues.
	Guarantees
	// Share is the queue's deserved amount.
	Share
)

// Denial says that Asked more of a resource, beside Taken, would pass Limit.
type Denial struct {
	Bound               Bound
	Resource            vector.Dim
	Asked, Taken, Limit int64
	// Above is how many levels above the queue the limit lies.
	Above int
}

// Relief is usage to leave out of a check, since it is leaving or could be made to.
type Relief struct {
	// Own is in the queue itself, and Others in any other.
	Own, Others vector.Vector
}

// Admit checks whether a job with this minimum may create its pods, against the
// bounds up to and including softest. busy is what all pods on the nodes use,
// the queues' and others'.
//
// Promises that will not be taken up keep out no job that fits in room that is
// really free: those of jobs that are stuck, and those beyond a queue's share.
func (q *Queue) Admit(minimum, busy vector.Vector, relief Relief, softest Bound) *Denial {
	denial := q.admit(minimum, busy, relief, softest, true)
	if denial != nil && q.admit(minimum, busy, relief, softest, false) == nil {
		return nil
	}
	return denial
}

func (q *Queue) admit(minimum, busy vector.Vector, relief Relief, softest Bound, allPromises bool) *Denial {
	p := q.pool
	for d, asked := range minimum.All {
		promised := func(q *Queue) int64 {
			if allPromises {
				return q.charge.Held.At(d) + q.charge.Idle.At(d)
			}
			return q.charge.Held.At(d)
		}
		check := func(bound Bound, taken, limit int64, above int) *Denial {
			if bound <= softest && asked+taken > limit {
				return &Denial{bound, d, asked, taken, limit, above}
			}
			return nil
		}
		taken := func(level *Queue) int64 {
			spared := max(level.charge.Elastic.At(d), relief.Own.At(d))
			if level != q {
				spared = max(spared, relief.Own.At(d)+relief.Others.At(d))
			}
			return max(0, level.charge.Used.At(d)-spared) + promised(level)
		}
		for _, bound := range [...]Bound{Capability, Cluster, Guarantees} {
			for level, above := q, 0; level.parent != nil && p.sharing != Unshared; level, above = level.parent, above+1 {
				limit := [...]int64{level.capability(d), p.total.At(d), level.reach(d)}[bound]
				if denial := check(bound, taken(level), limit, above); denial != nil {
					return denial
				}
			}
		}
		if p.overcommit > 0 {
			all, limit := busy.At(d)-relief.Own.At(d)-relief.Others.At(d), p.total.At(d)
			if allPromises {
				all, limit = all+promised(p.root), int64(math.Round(float64(limit)*p.overcommit))
			} else {
				all += p.entitledHolds().At(d) - q.entitledHold(d) + promised(q)
			}
			if denial := check(Cluster, all, limit, 0); denial != nil {
				return denial
			}
		}
	}
	return nil
}

func (q *Queue) entitledHold(d vector.Dim) int64 {
	if q.pool.sharing == Unshared {
		return q.charge.Held.At(d)
	}
	return min(q.charge.Held.At(d), max(0, q.Deserved().At(d)-q.charge.Used.At(d)))
}

func (p *Pool) entitledHolds() vector.Vector {
	if p.divide(); p.entitled == nil {
		p.entitled = make(vector.Vector, len(p.root.charge.Held))
		for _, q := range p.queues {
			for d := range q.charge.Held.All {
				if q.parent == p.root {
					p.entitled[d] += q.entitledHold(d)
				}
			}
		}
	}
	return p.entitled
}

// Allow checks whether the queue's pods may take up this much more, against the
// bounds up to and including softest. Whether the nodes have room is not its concern.
func (q *Queue) Allow(more vector.Vector, softest Bound) *Denial {
	if q.pool.sharing == Unshared {
		return nil
	}
	for d, asked := range more.All {
		for level, above := q, 0; level.parent != nil; level, above = level.parent, above+1 {
			parent, used := level.parent, level.charge.Used.At(d)
			if limit := level.capability(d); used+asked > limit {
				return &Denial{Capability, d, asked, used, limit, above}
			}
			own := level.terms.Guarantee.At(d)
			if others := parent.unclaimed.At(d) - max(0, own-used); softest >= Guarantees && others > 0 {
				if limit := max(own, parent.Limit(d)-others-(parent.charge.Used.At(d)-used)); used+asked > limit {
					return &Denial{Guarantees, d, asked, used, limit, above}
				}
			}
		}
		if used := q.charge.Used.At(d); softest >= Share && q.pool.sharing == Proportion && used+asked > q.Deserved().At(d) {
			return &Denial{Share, d, asked, used, q.deserved.At(d), 0}
		}
	}
	return nil
}

// Suppose counts used as gone from the queue or, with a sign of -1, as back.
// Shares stay as they are, since the evicted will ask for it again.
func (q *Queue) Suppose(used vector.Vector, sign int64) {
	was, is := Charge{Used: used}, Charge{Wanted: used}
	if sign < 0 {
		was, is = is, was
	}
	q.Recharge(was, is)
}

// Owed lists the resources in which the queue, and this many of its ancestors,
// would stay within what they deserve with this much more.
func (q *Queue) Owed(more vector.Vector, ancestors int) (owed []vector.Dim) {
	for d, asked := range more.All {
		within := q.pool.sharing != Unshared
		for level, left := q, ancestors; within && level.parent != nil && left >= 0; level, left = level.parent, left-1 {
			within = level.staying(d)+asked <= level.Deserved().At(d)
		}
		if within {
			owed = append(owed, d)
		}
	}
	return owed
}

func (q *Queue) staying(d vector.Dim) int64 { return q.charge.Used.At(d) - q.charge.Leaving.At(d) }

// Excess returns how much more of a resource the queue has than it deserves,
// and no more than its ancestors do, this many up and short of the claimant's.
func (q *Queue) Excess(d vector.Dim, claimant *Queue, ancestors int) int64 {
	excess := q.staying(d) - q.Deserved().At(d)
	top, _ := Parting(q, claimant)
	for level := q; level != top && ancestors > 0; ancestors-- {
		level = level.parent
		excess = min(excess, level.staying(d)-level.Deserved().At(d))
	}
	return max(0, excess)
}

// Keeps reports whether the queue would keep its guarantee without this much.
func (q *Queue) Keeps(less vector.Vector) bool {
	for d, amount := range less.All {
		if q.staying(d)-amount < q.terms.Guarantee.At(d) {
			return false
		}
	}
	return true
}
