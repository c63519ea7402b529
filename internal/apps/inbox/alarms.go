package inbox

import (
	"time"

	"fairlead.dev/fairlead/internal/engine/heap"
)

type alarm struct {
	at  time.Time
	pod string
}

// Alarms has pods looked at again, even if they do not change. It is not safe for concurrent use.
type Alarms struct {
	pending *heap.Heap[alarm]
	soonest map[string]time.Time
}

// NewAlarms returns Alarms of which none is set.
func NewAlarms() *Alarms {
	return &Alarms{heap.New(func(a, b alarm) bool { return a.at.Before(b.at) }, nil), map[string]time.Time{}}
}

// Remind sets an alarm, unless at is zero or the pod has an earlier one.
func (a *Alarms) Remind(pod string, at time.Time) {
	if set, ok := a.soonest[pod]; !at.IsZero() && (!ok || at.Before(set)) {
		a.soonest[pod] = at
		a.pending.Push(alarm{at, pod})
	}
}

// Due returns the pods whose time has come, once.
func (a *Alarms) Due(now time.Time) (pods []string) {
	for a.pending.Len() > 0 && !a.pending.Top().at.After(now) {
		pod := a.pending.Pop().pod
		delete(a.soonest, pod)
		pods = append(pods, pod)
	}
	return pods
}

// Next returns the time of the next alarm, or zero.
func (a *Alarms) Next() time.Time {
	if a.pending.Len() == 0 {
		return time.Time{}
	}
	return a.pending.Top().at
}
