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
	for b := range e.parked {
		if !e.helps(b) {
			continue
		}
		if g := b.gangs.Top(); b.wait.Shortage != nil && b.wait.Shortage.Particular && e.now.Before(g.retryAt) {
			e.revisit(g, g.retryAt)
		} else {
			e.unpark(b)
		}
	}
	if len(e.news.freed) > 0 {
		e.news.freed = map[*placement.Node]struct{}{}
	}
	e.news = news{freed: e.news.freed}
}

func (e *Engine) helps(b *bucket) bool {
	account, wait := b.queue.account, b.wait
	switch wait.Cause {
	case NotAdmitted:
		return eased(wait.Denial, account.Admit(b.gangs.Top().spec.MinResources, e.nodes.Used()))
	case OverQuota:
		return eased(wait.Denial, account.Allow(b.least, wait.Denial.Bound))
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
	shortage := b.wait.Shortage
	if shortage.Particular && (len(e.news.freed) > 0 || e.news.disturbed || e.news.arrived && b.gangs.Top().sociable > 0) {
		return true
	}
	if shortage.Unaffordable != nil && b.queue.account.Allow(shortage.Unaffordable, quota.Share) == nil {
		return true
	}
	for n := range e.news.freed {
		if slices.ContainsFunc(b.shapes, func(s *placement.Shape) bool { return e.nodes.Fits(s, n) }) {
			return true
		}
	}
	return false
}
