package schedule

import (
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
)

// Cause is the kind of thing that a gang waits for.
type Cause int

// The causes.
const (
	NoGang      Cause = iota + 1 // its pods name a gang that does not exist
	NoQueue                      // its queue does not exist
	QueueClosed                  // its queue is closed
	Behind                       // an earlier gang of its FIFO queue cannot start
	NotAdmitted                  // see Denial
	Incomplete                   // only Have of the Need pods exist, of Role if that is set; or subgroups of UnitKind
	OverQuota                    // see Denial
	NoRoom                       // see Shortage
	Yielding                     // an earlier gang of its queue has long waited for the quota that it would take
	Victims                      // room is held for it while others leave
	Barred                       // see Detail
	NotBound                     // binding failed; see Detail
)

// Wait is why a gang cannot go on. Gangs that ask for the same share one.
type Wait struct {
	Cause Cause
	// Spare is true if the gang has its minimum, and only further pods wait.
	Spare bool

	Denial   *quota.Denial
	Shortage *placement.Shortage
	// Powerless is true if it may evict, but no victims would make it fit.
	Powerless bool
	// Spared is true if it would look for victims, but evictions are stopped.
	Spared         bool
	Role, UnitKind string
	Need, Have     int
	Detail         string
}

// hopeless reports whether nothing that other gangs do would end the wait. Such
// a gang's demand must not shrink the other queues' shares.
func (w *Wait) hopeless() bool {
	switch {
	case w == nil:
		return false
	case w.Denial != nil:
		return w.Denial.Bound != quota.Share && w.Denial.Asked > w.Denial.Limit
	case w.Shortage != nil:
		return w.Shortage.Never || w.Shortage.Particular
	default:
		return w.Cause == NoGang || w.Cause == NoQueue || w.Cause == QueueClosed || w.Cause == NotBound || w.Cause == Barred
	}
}

// like reports whether two waits differ at most in their numbers.
func (w *Wait) like(other *Wait) bool {
	return other != nil && w.Cause == other.Cause && w.hopeless() == other.hopeless() && w.Spared == other.Spared &&
		(w.Denial == nil || w.Denial.Bound == other.Denial.Bound)
}
