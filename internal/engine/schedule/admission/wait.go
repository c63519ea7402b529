package admission

import (
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// Cause is the kind of thing that a workload waits for.
type Cause int

// The causes.
const (
	Halted   Cause = iota + 1 // its queue is missing or halted
	Cycle                     // its queue's cohorts form a cycle
	Behind                    // an earlier workload of its strict queue cannot start
	Blocked                   // another workload's pods are not ready
	NoFlavor                  // see PodSet and Misfits
	Shielded                  // it would borrow what the first workload of a strict queue waits for
	Victims                   // quota is held for it while others leave
)

// Wait is why a workload has no quota. Workloads that ask for the same share one.
type Wait struct {
	Cause Cause
	// PodSet is the one for which no flavor would do, and Misfits says why not.
	PodSet  string
	Misfits []Misfit
	// Protected is true if a minimum run time spared workloads that it might have preempted.
	Protected bool
	// Budget names a disruption budget that spared some of them.
	Budget string
	// Restrained is true if it has preempted too often since a workload last ended.
	Restrained bool
	// Spared is true if there are workloads that it might preempt, but evictions are stopped.
	Spared bool
}

// Misfit is what is wrong with one flavor. If Flavor and Refusal are empty, the queue does not cover Resource.
type Misfit struct {
	Flavor string
	// Refusal is why it does not suit, and Room is set if its nodes have too little. Otherwise the rest applies.
	Refusal  string
	Room     *Room
	Resource vector.Dim
	// Asked is more than Available, and may be more than Capacity, the most there could ever be.
	Asked, Available, Capacity int64
}

// Room is what a flavor's nodes lack for one pod set, with its mate if it has one.
type Room struct {
	placement.Shortage
	PodSet   string
	Topology *Topology
}

func (w *Wait) never() bool {
	for _, m := range w.Misfits {
		if m.Flavor != "" && m.Refusal == "" && m.Asked <= m.Capacity && (m.Room == nil || !m.Room.Never) {
			return false
		}
	}
	return true
}

// like reports whether two waits differ at most in their numbers.
func (w *Wait) like(other *Wait) bool {
	return other != nil && w.Cause == other.Cause && w.never() == other.never() && w.Spared == other.Spared
}

func (e *Engine) tell(w *Workload, wait *Wait) {
	if w.wait = wait; !w.told {
		w.told, e.outcome.Waiting = true, append(e.outcome.Waiting, w)
	}
}
