package quota

import "fairlead.dev/fairlead/internal/engine/vector"

// Bound is one of the things that limit a queue.
type Bound int

// The bounds, from the firmest to the softest.
const (
	// Capability is the queue's own cap.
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
}

// overcommitPercent is how much more may be admitted than there is room for, so that pods
// are ready when room comes free.
const overcommitPercent = 20

// Admit checks whether a job with this minimum may create its pods. busy is
// what all pods on the nodes use, the queues' and others'.
//
// Promises that will not be taken up keep out no job that fits in room that is
// really free: those of jobs that are stuck, and those beyond a queue's share.
func (q *Queue) Admit(minimum, busy vector.Vector, softest Bound) *Denial {
	p := q.pool
	denial := q.admit(minimum, softest, func(d vector.Dim) (own, all, limit int64) {
		total := p.total.At(d)
		return q.charge.Held.At(d) + q.charge.Idle.At(d), busy.At(d) + p.charge.Held.At(d) + p.charge.Idle.At(d), total + total*overcommitPercent/100
	})
	if denial != nil && q.admit(minimum, softest, func(d vector.Dim) (own, all, limit int64) {
		return q.charge.Held.At(d), busy.At(d) + p.entitledHolds().At(d) - q.entitledHold(d) + q.charge.Held.At(d), p.total.At(d)
	}) == nil {
		return nil
	}
	return denial
}

// admit checks minimum beside what promised says is taken: the queue's own
// promises, everything in the cluster, and the limit on the latter.
func (q *Queue) admit(minimum vector.Vector, softest Bound, promised func(vector.Dim) (own, all, limit int64)) *Denial {
	for d, asked := range minimum.All {
		own, all, limit := promised(d)
		own += q.charge.Used.At(d) - q.charge.Elastic.At(d)
		for _, denial := range [...]Denial{
			{Capability, d, asked, own, q.capability(d)},
			{Cluster, d, asked, own, q.pool.total.At(d)},
			{Guarantees, d, asked, own, q.reach(d)},
			{Cluster, d, asked, all, limit},
		} {
			if denial.Bound <= softest && asked+denial.Taken > denial.Limit {
				return new(denial)
			}
		}
	}
	return nil
}

func (q *Queue) entitledHold(d vector.Dim) int64 {
	return min(q.charge.Held.At(d), max(0, q.Deserved().At(d)-q.charge.Used.At(d)))
}

func (p *Pool) entitledHolds() vector.Vector {
	if p.divide(); p.entitled == nil {
		p.entitled = make(vector.Vector, len(p.charge.Held))
		for _, q := range p.queues {
			for d := range q.charge.Held.All {
				p.entitled[d] += q.entitledHold(d)
			}
		}
	}
	return p.entitled
}

// Allow checks whether the queue's pods may take up this much more, against the
// bounds up to and including softest. Whether the nodes have room is not its concern.
func (q *Queue) Allow(more vector.Vector, softest Bound) *Denial {
	p := q.pool
	for d, asked := range more.All {
		used := q.charge.Used.At(d)
		if limit := q.capability(d); used+asked > limit {
			return &Denial{Capability, d, asked, used, limit}
		}
		own := q.terms.Guarantee.At(d)
		if others := p.unclaimed.At(d) - max(0, own-used); softest >= Guarantees && others > 0 {
			if limit := max(own, p.total.At(d)-others-(p.charge.Used.At(d)-used)); used+asked > limit {
				return &Denial{Guarantees, d, asked, used, limit}
			}
		}
		if softest >= Share && used+asked > q.Deserved().At(d) {
			return &Denial{Share, d, asked, used, q.deserved.At(d)}
		}
	}
	return nil
}
