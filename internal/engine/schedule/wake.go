package schedule

import (
	"slices"
	"time"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
)

// Almost any event might satisfy a pod's Rules or turn up victims, and finding
// out is slow, so a gang that keeps failing at that is tried less and less often.
const (
	minRetryDelay = 20 * time.Millisecond
	maxRetryDelay = 2 * time.Second
)

func (g *Gang) delayRetry(now time.Time) {
	g.retryDelay = min(max(2*g.retryDelay, minRetryDelay), maxRetryDelay)
	g.retryAt = now.Add(g.retryDelay)
}

// wake puts back in line the parked buckets that the news could help.
func (e *Engine) wake() {
	var due []*bucket
	for _, q := range e.byName {
		for at, l := range q.lines {
			due = due[:0]
			for _, b := range l.Parked() {
				if e.isDue(b, stage(at)) {
					due = append(due, b)
				}
			}
			next := 0
			l.Wake(func(b *bucket) bool {
				if next == len(due) || due[next] != b {
					return false
				}
				next++
				return true
			})
		}
	}
	if len(e.news.freed) > 0 {
		e.news.freed = map[*placement.Node]struct{}{}
	}
	e.news = news{freed: e.news.freed}
}

func (e *Engine) isDue(b *bucket, at stage) bool {
	g, wait := b.First(), b.Note.wait
	helps, slow := e.helps(b, at), wait.Shortage != nil && wait.Shortage.Particular
	if happened := e.news.reviewed || e.news.disturbed || len(e.news.freed) > 0; !helps && happened &&
		(wait.Cause == NoRoom && !wait.Shortage.Never || wait.Cause == OverQuota && !wait.hopeless()) {
		helps, slow = len(e.backfilled[g.Name]) > 0 || e.mightEvict(g, b.Note.least), true
	}
	if helps && slow && e.now.Before(g.retryAt) {
		e.revisit(g, g.retryAt)
		return false
	}
	// Gangs that are refused can wake each other, as holds pass between them.
	// That must end even if none of them gets anywhere.
	if progress := [...]int{e.runs, len(e.outcome.Placements) + len(e.outcome.Admitted) + len(e.outcome.Evictions)}; g.wokenAt != progress {
		g.wokenAt, g.wakes = progress, 0
	}
	g.wakes += btoi(helps)
	return helps && g.wakes <= maxWakes
}

const maxWakes = 4

func (e *Engine) helps(b *bucket, at stage) bool {
	g, wait := b.First(), b.Note.wait
	switch wait.Cause {
	case NotAdmitted:
		is, _ := e.admission(g)
		return is == nil || eased(wait.Denial, is.Denial)
	case Yielding:
		return !e.yieldsQuota(g, at, b.Note.least)
	case OverQuota:
		// What it was promised may be more than the nodes now have.
		return e.news.nodesChanged || eased(wait.Denial, g.queue.account.Allow(b.Note.least, wait.Denial.Bound))
	case NoRoom:
		return e.news.nodesChanged || !wait.Shortage.Never && (wait.Shortage.Held && e.news.unheld || e.makesRoom(b))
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
