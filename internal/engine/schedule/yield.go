package schedule

import (
	"cmp"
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
	var pods []*Pod
	for g := range q.gangs {
		for p := range g.pods {
			if p.spec.State.onNode() && !p.ends().IsZero() && p.spec.Shape.Request.At(d) > 0 {
				pods = append(pods, p)
			}
		}
	}
	slices.SortFunc(pods, func(a, b *Pod) int { return cmp.Or(a.ends().Compare(b.ends()), podOrder(a, b)) })
	for _, p := range pods {
		if amount <= 0 {
			break
		}
		when, amount = p.ends(), amount-p.spec.Shape.Request.At(d)
	}
	return when
}
