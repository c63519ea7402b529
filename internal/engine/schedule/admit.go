package schedule

import (
	"slices"

	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// maxScouts bounds, per queue, the gangs that are admitted for want of nodes.
const maxScouts = 8

func (e *Engine) tryAdmit(b *bucket) {
	g := b.First()
	b.Note.least = g.spec.MinResources
	wait, scout := e.admission(g)
	if wait != nil {
		e.park(b, wait)
		return
	}
	if scout {
		g.queue.scouts = append(g.queue.scouts, g)
	}
	e.touch(g)
	e.admit(g)
}

// admission says why g may not create its pods, or returns nil.
//
// The first gang of a queue that lacks only nodes is admitted all the same, as a
// scout: without pods it could neither have nodes held nor be seen by an autoscaler.
func (e *Engine) admission(g *Gang) (wait *Wait, scout bool) {
	q, minimum := g.queue, g.spec.MinResources
	if e.policy.AdmitAll || g.overdue(e.now) {
		return nil, false
	}
	denial := q.account.Admit(minimum, e.nodes.Used(), quota.Relief{}, g.softest())
	if denial != nil && (e.policy.Preempt || e.policy.Reclaim) && !g.spec.NeverEvicts &&
		q.account.Admit(minimum, e.nodes.Used(), e.evictable(g), g.softest()) == nil {
		return nil, false
	}
	if denial == nil && e.yieldsQuota(g, entering, minimum) {
		return &Wait{Cause: Yielding}, false
	} else if denial == nil {
		return nil, false
	}
	q.scouts = slices.DeleteFunc(q.scouts, func(s *Gang) bool { return s.started || !s.admitted || s.queue != q })
	if denial.Bound == quota.Cluster && len(q.scouts) < maxScouts && q.leads(g) && q.account.Admit(minimum, nil, quota.Relief{}, quota.Capability) == nil {
		return nil, true
	}
	return &Wait{Cause: NotAdmitted, Denial: denial}, false
}

// leads reports whether no admitted gang that could start is ahead of g.
func (q *queue) leads(g *Gang) bool {
	if ready := q.lines[placing].Ready(); q.assembling > 0 || ready != nil && ahead(ready.First(), g) {
		return false
	}
	return !slices.ContainsFunc(q.lines[placing].Parked(), func(b *bucket) bool { return !b.Note.wait.hopeless() && !b.Note.wait.Spare && ahead(b.First(), g) })
}

// evictable estimates what g could take from others. Left out of admission, it
// would keep an entitled gang from ever having pods to evict for.
func (e *Engine) evictable(g *Gang) (relief quota.Relief) {
	q := g.queue
	if e.policy.Preempt {
		relief.Own = q.usedBelow(g.spec.Priority)
	}
	if owed := e.owedTo(g, g.spec.MinResources); len(owed) > 0 {
		for _, other := range e.queues {
			if e.mayReclaim(other, q, owed) {
				relief.Others.Add(other.account.Used().Above(other.spec.Guarantee), 1)
			}
		}
	}
	return relief
}

// usedBelow returns what the queue's gangs of lower priority use.
func (q *queue) usedBelow(priority int32) (used vector.Vector) {
	for level, amount := range q.usedBy {
		if level < priority {
			used.Add(amount, 1)
		}
	}
	return used
}

func (q *queue) countUse(priority int32, used vector.Vector, sign int64) {
	if len(used) == 0 {
		return
	}
	sum := q.usedBy[priority]
	if sum.Add(used, sign); sum.Equal(nil) {
		delete(q.usedBy, priority)
	} else {
		q.usedBy[priority] = sum
	}
}
