package schedule

import (
	"slices"
	"time"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
)

// Almost any event might satisfy a pod's Rules, and asking them is slow, so a
// gang that they keep refusing is asked less and less often.
const (
	minRetryDelay = 20 * time.Millisecond
	maxRetryDelay = 2 * time.Second
)

// wake puts back in line the parked buckets that the news could help.
func (e *Engine) wake() {
	due := func(b *bucket) bool {
		if !e.helps(b) {
			return false
		}
		g, shortage := b.First(), b.Note.wait.Shortage
		if shortage != nil && shortage.Particular && e.now.Before(g.retryAt) {
			e.revisit(g, g.retryAt)
			return false
		}
		return true
	}
	for _, q := range e.queues {
		q.lines[entering].Wake(due)
		q.lines[placing].Wake(due)
	}
	if len(e.news.freed) > 0 {
		e.news.freed = map[*placement.Node]struct{}{}
	}
	e.news = news{freed: e.news.freed}
}

func (e *Engine) helps(b *bucket) bool {
	account, wait := b.First().queue.account, b.Note.wait
	switch wait.Cause {
	case NotAdmitted:
		return eased(wait.Denial, account.Admit(b.First().spec.MinResources, e.nodes.Used(), b.First().softest()))
	case OverQuota:
		return eased(wait.Denial, account.Allow(b.Note.least, wait.Denial.Bound))
	case NoRoom:
		return e.news.nodesChanged || !wait.Shortage.Never && e.makesRoom(b)
	default:
		return false
	}
}

// eased reports whether a denial has lifted, or what it says of the limit is out of date.
func eased(was, is *quota.Denial) bool {
	return is == nil || is.Bound != was.Bound || is.Bound != quota.Share && is.Bound != quota.Guarantees && is.Limit != was.Limit
}

func (e *Engine) makesRoom(b *bucket) bool {
	shortage := b.Note.wait.Shortage
	if shortage.Particular && (len(e.news.freed) > 0 || e.news.disturbed || e.news.arrived && b.First().sociable > 0) {
		return true
	}
	if shortage.Unaffordable != nil && b.First().queue.account.Allow(shortage.Unaffordable, b.First().softest()) == nil {
		return true
	}
	for n := range e.news.freed {
		if slices.ContainsFunc(b.Note.shapes, func(s *placement.Shape) bool { return e.nodes.Fits(s, n) }) {
			return true
		}
	}
	return false
}
