package schedule

import (
	"cmp"
	"math"
	"time"

	"fairlead.dev/fairlead/internal/engine/quota"
)

// rank is a gang's place in line. It is fixed while the gang is in one.
type rank struct {
	partial  bool // it holds nodes and is below its minimum
	whole    bool // it has its minimum, and asks for spare pods
	keys     [criteria]float64
	created  time.Time
	sequence uint64
	runTime  time.Duration // the longest of its waiting pods', or zero if any declares none
}

func (e *Engine) rank(g *Gang, need int) rank {
	r := rank{partial: need > 0 && g.live() > 0, whole: need == 0, created: g.spec.Created, sequence: g.spec.Sequence, runTime: g.spec.RunTime}
	for i, criterion := range e.policy.Order {
		switch criterion {
		case ByPriority:
			r.keys[i] = -float64(g.spec.Priority)
		case MinimumFirst:
			r.keys[i] = float64(btoi(r.whole))
		case ByShare:
			for d, used := range g.used.All {
				r.keys[i] = max(r.keys[i], float64(used)/float64(max(e.total.At(d), 1)))
			}
		case ByDeadline:
			if r.keys[i] = math.Inf(1); !g.spec.Deadline.IsZero() {
				r.keys[i] = float64(g.spec.Deadline.UnixMilli())
			}
		}
	}
	var longest time.Duration
	for key := range g.parts {
		if key.runTime == 0 {
			return r
		}
		longest = max(longest, key.runTime)
	}
	if r.runTime == 0 || longest > 0 && longest < r.runTime {
		r.runTime = longest
	}
	return r
}

func (g *Gang) overdue(now time.Time) bool {
	return !g.spec.Deadline.IsZero() && !now.Before(g.spec.Deadline)
}

// ahead orders the gangs of one queue.
func ahead(a, b *Gang) bool {
	x, y := &a.rank, &b.rank
	if x.partial != y.partial {
		return x.partial
	}
	for i, key := range x.keys {
		if key != y.keys[i] {
			return key < y.keys[i]
		}
	}
	if order := cmp.Or(x.created.Compare(y.created), cmp.Compare(x.sequence, y.sequence)); order != 0 {
		return order < 0
	}
	return a.Name < b.Name
}

// precedes orders gangs across queues, whose shares must be up to date.
func precedes(a, b *Gang) bool {
	p, q := a.queue, b.queue
	if p == q || a.rank.partial != b.rank.partial {
		return ahead(a, b)
	}
	mine, theirs := p.share, q.share
	if p.parent != q.parent {
		x, y := quota.Parting(p.account, q.account)
		mine, theirs = x.Share(false), y.Share(false)
	}
	return cmp.Or(cmp.Compare(q.spec.Priority, p.spec.Priority), cmp.Compare(mine, theirs), a.rank.created.Compare(b.rank.created), cmp.Compare(p.name, q.name)) < 0
}
