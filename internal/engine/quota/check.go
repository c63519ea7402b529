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

// overcommitPercent lets more be admitted than there is room for, so that pods
// are ready when room comes free.
const overcommitPercent = 120

// Admit checks whether a job with this minimum may create its pods. busy is
// what all pods on the nodes use, the queues' and others'.
//
// Jobs that cannot use what they were promised do not keep out one that can:
// their holds are passed over if the newcomer fits in room that is really free.
func (q *Queue) Admit(minimum, busy vector.Vector, softest Bound) *Denial {
	if q.admit(minimum, busy, softest, 0, 100) == nil {
		return nil
	}
	return q.admit(minimum, busy, softest, 1, overcommitPercent)
}

func (q *Queue) admit(minimum, busy vector.Vector, softest Bound, idle, percent int64) *Denial {
	p := q.pool
	for d, asked := range minimum.All {
		own := q.charge.Used.At(d) - q.charge.Elastic.At(d) + q.charge.Held.At(d) + idle*q.charge.Idle.At(d)
		all := busy.At(d) + p.held.At(d) + idle*p.idle.At(d)
		total := p.total.At(d)
		for _, denial := range [...]Denial{
			{Capability, d, asked, own, q.capability(d)},
			{Cluster, d, asked, own, total},
			{Guarantees, d, asked, own, q.reach(d)},
			{Cluster, d, asked, all, total + total*(percent-100)/100},
		} {
			if denial.Bound <= softest && asked+denial.Taken > denial.Limit {
				return new(denial)
			}
		}
	}
	return nil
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
