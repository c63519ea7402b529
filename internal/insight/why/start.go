package why

import (
	"time"

	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/twin"
)

const (
	// instant is how soon a start counts as now.
	instant = 5 * time.Second
	// allowance is the work, in steps times nodes and jobs, that is done however slow the machine is.
	allowance = 20000
	// undoing is the part of the patience that is kept for taking trials back.
	undoing = 0.3
)

// effort shares the patience among trials.
type effort struct {
	deadline time.Time
	size     int // what a step costs
	work     int
}

func newEffort(t *twin.Twin, patience time.Duration) *effort {
	e := &effort{deadline: time.Now().Add(time.Duration(float64(patience) * (1 - undoing))), size: 1}
	for range t.Nodes().Nodes {
		e.size++
	}
	for range t.Gangs {
		e.size++
	}
	if t.Queued != nil {
		e.size += t.Workloads.Len()
	}
	return e
}

// share returns the deadline for one of this many trials.
func (e *effort) share(trials int) time.Time {
	return time.Now().Add(time.Until(e.deadline) / time.Duration(trials))
}

// affords reports whether a step that takes this long may still begin.
func (e *effort) affords(deadline time.Time, takes time.Duration) bool {
	e.work += e.size
	return e.work < allowance || time.Now().Add(takes).Before(deadline)
}

// foresee runs a trial until the subject starts. If the deadline comes first, horizon is how far it got.
func (q *inquiry) foresee(t *twin.Trial, deadline time.Time) (start answer.Start, horizon time.Time) {
	for t.Settle(); !q.started(t); {
		if !q.effort.affords(deadline, 0) {
			start.Basis = "it is too far back in line to simulate in the time allowed (see --patience)"
			if t.Now.Sub(q.Now) > time.Minute {
				start.Basis = "not before " + answer.Clock(t.Now, q.Now) + " UTC; " + start.Basis
			}
			return start, t.Now
		}
		if more := t.Advance(); !more && q.Blocking().Step == answer.Checks {
			return answer.Start{Basis: "it is up to its admission checks"}, horizon
		} else if !more {
			return answer.Start{Basis: "nothing that is known to end would let it start"}, horizon
		}
	}
	switch {
	case t.Now.Sub(q.Now) < instant:
		return answer.Start{At: q.Now, Now: true}, horizon
	case t.Guessed:
		return answer.Start{At: t.Now, Basis: "from declared run times and earlier runs"}, horizon
	}
	return answer.Start{At: t.Now, Basis: "from declared run times"}, horizon
}
