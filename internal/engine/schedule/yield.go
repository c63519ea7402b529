package schedule

import (
	"slices"
	"time"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// QuotaPatience is how long a gang waits for its queue's quota before later gangs must leave it free.
const QuotaPatience = 5 * time.Minute

// yieldsQuota reports whether g, by taking this much, would keep an earlier gang
// of its queue from quota that it has long waited for.
func (e *Engine) yieldsQuota(g *Gang, at stage, amount vector.Vector) bool {
	if !e.policy.Reserve || g.rank.partial || g == e.entitled {
		return false
	}
	account := g.queue.account
	for _, b := range g.queue.lines[at].Parked() {
		first, wait := b.First(), b.Note.wait
		if !ahead(first, g) {
			break
		}
		if wait.hopeless() || wait.Spare || wait.Denial == nil && wait.Shortage == nil || e.now.Sub(first.spec.Created) < QuotaPatience {
			continue
		}
		var both vector.Vector
		for d, n := range amount.All {
			if both.Set(d, n+b.Note.least.At(d)); at == entering {
				both[d] += account.Charge().Held.At(d)
			}
		}
		// A limit that is the whole cluster is a matter of nodes, and those are held apart.
		denial := account.Allow(both, g.softest())
		if denial == nil || denial.Limit >= e.total.At(denial.Resource) {
			return false
		}
		needed := b.Note.least.At(denial.Resource)
		return needed > 0 && needed <= denial.Limit && (g.rank.runTime == 0 || !e.endsBy(g, g.queue.freesBy(denial.Resource, denial.Taken+needed-denial.Limit)))
	}
	return false
}

// freesBy returns when declared run times free this much of the queue's quota, as far as they go.
func (q *queue) freesBy(d vector.Dim, amount int64) (when time.Time) {
	for _, r := range q.releases() {
		if amount <= 0 {
			break
		} else if freed := r.request.At(d); freed > 0 {
			when, amount = r.at, amount-freed
		}
	}
	return when
}

// release is quota that comes free at a declared time.
type release struct {
	at      time.Time
	request vector.Vector
}

// releases lists them in order. Every parked bucket may ask, so the list is kept until one of the queue's pods changes.
func (q *queue) releases() []release {
	if q.ending == nil {
		q.ending = []release{}
		for g := range q.gangs {
			if len(g.used) == 0 {
				continue
			}
			for p := range g.pods {
				if at := p.ends(); p.spec.State.onNode() && !at.IsZero() {
					q.ending = append(q.ending, release{at, p.spec.Shape.Request})
				}
			}
		}
		slices.SortFunc(q.ending, func(a, b release) int { return a.at.Compare(b.at) })
	}
	return q.ending
}

// outdateReleases is for when one of g's pods on a node changes, or g itself does.
func (g *Gang) outdateReleases() {
	if g.queue != nil && len(g.used) > 0 {
		g.queue.ending = nil
	}
}
