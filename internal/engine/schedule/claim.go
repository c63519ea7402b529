package schedule

import (
	"slices"
	"time"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
)

// claim holds nodes for the first gang in line that lacks them. Gangs that can
// use no node in common, as in separate pools, have a claim each.
//
// What to hold is worked out only when another gang is about to take room, so a
// cluster that is simply full pays nothing for it.
type claim struct {
	gang     *Gang
	spots    []placement.Spot
	outdated bool
	// start is when the declared run times let the gang start, as far as they go.
	start time.Time
}

// Backfill says that a gang was let onto room held for Claimant because it would end by Until.
type Backfill struct {
	Claimant string
	Until    time.Time
}

const (
	maxContenders = 32
	// futility is how long a gang for which no ending would make room is passed over.
	futility = 30 * time.Second
)

// outranks reports whether g may take what is held for claimant. Only finitely
// many gangs of equal priority can, so the claimant starts in the end.
func (e *Engine) outranks(g, claimant *Gang) bool {
	switch {
	case g == claimant || g == e.entitled || g.place.Bucket == claimant.place.Bucket:
		return true
	case g.rank.partial != claimant.rank.partial:
		return g.rank.partial
	case g.queue == claimant.queue:
		return ahead(g, claimant)
	case claimant.overShare():
		return true
	case g.queue.spec.Priority != claimant.queue.spec.Priority:
		return g.queue.spec.Priority > claimant.queue.spec.Priority
	case g.overdue(e.now) != claimant.overdue(e.now):
		return g.overdue(e.now)
	}
	return !g.rank.whole && g.rank.created.Before(claimant.rank.created)
}

// overShare reports whether a gang that was refused nodes must also wait for
// its own queue's jobs to end. Until then it holds nodes against those alone.
func (g *Gang) overShare() bool {
	return g.queue.account.Allow(g.refused, g.softest()) != nil
}

func (e *Engine) endsBy(g *Gang, start time.Time) bool {
	return g.rank.runTime > 0 && !e.now.Add(g.rank.runTime).After(start)
}

// pass lifts the holds that do not bind g, and returns their claims.
func (e *Engine) pass(g *Gang) (passed []*claim) {
	for _, c := range e.claims {
		if c.spots != nil && (e.outranks(g, c.gang) || e.endsBy(g, c.start)) {
			passed = append(passed, c)
		}
	}
	e.hold(passed, -1)
	return passed
}

func (e *Engine) hold(claims []*claim, sign int64) {
	for _, c := range claims {
		e.nodes.Hold(c.spots, sign)
	}
}

func (e *Engine) claimOf(g *Gang) *claim {
	if i := slices.IndexFunc(e.claims, func(c *claim) bool { return c.gang == g }); i >= 0 {
		return e.claims[i]
	}
	return nil
}

// HeldFor returns how many nodes are held for g, and when declared run times let it start.
func (e *Engine) HeldFor(g *Gang) (nodes int, start time.Time) {
	c := e.claimOf(g)
	if c == nil {
		return 0, start
	}
	distinct := map[*placement.Node]bool{}
	for _, spot := range c.spots {
		distinct[spot.Node] = true
	}
	return len(distinct), c.start
}

func contends(wait *Wait) bool {
	return wait != nil && wait.Cause == NoRoom && !wait.Spare && !wait.Shortage.Never
}

// reviewClaim is for when g has changed or been refused again.
func (e *Engine) reviewClaim(g *Gang) {
	c := e.claimOf(g)
	switch {
	case c != nil && (g.place.Bucket == nil || !contends(g.wait) || g.rank.whole):
		e.dropClaim(c)
	case c != nil:
		c.outdated = true
	default:
		e.contested = e.contested || contends(g.wait)
	}
}

func (e *Engine) dropClaim(c *claim) {
	e.unplan(c)
	e.claims, e.contested = slices.DeleteFunc(e.claims, func(other *claim) bool { return other == c }), true
}

func (e *Engine) unplan(c *claim) {
	e.nodes.Hold(c.spots, -1)
	e.news.unheld = e.news.unheld || c.spots != nil
	c.spots, c.outdated = nil, true
}

func (e *Engine) claimsDue(g *Gang) bool {
	return e.policy.Reserve && (e.contested || slices.ContainsFunc(e.claims, func(c *claim) bool { return c.outdated && !e.outranks(g, c.gang) }))
}

// planClaims brings up to date the claims that bind g.
func (e *Engine) planClaims(g *Gang) {
	for again := true; again; again = e.contested {
		e.elect()
		for _, c := range slices.Clone(e.claims) {
			if !c.outdated || e.outranks(g, c.gang) {
				continue
			}
			before, start := c.spots, c.start
			e.nodes.Hold(before, -1)
			c.spots, c.start = e.forecast(e.ask(c.gang))
			if !mayCome(c.gang.queue.account.Allow(demand(c.spots), c.gang.softest())) {
				c.spots = nil
			}
			e.nodes.Hold(c.spots, 1)
			e.news.unheld = e.news.unheld || before != nil && (!slices.Equal(before, c.spots) || !start.Equal(c.start))
			if c.outdated = false; c.spots == nil {
				e.rehearsal.noteGang(c.gang)
				c.gang.futileUntil = e.now.Add(futility)
				e.dropClaim(c)
			}
		}
	}
}

// elect gives claims to the first gangs that lack nodes and nothing else. One that has a claim keeps it unless outranked.
func (e *Engine) elect() {
	if !e.contested {
		return
	}
	var contenders []*Gang
	for _, q := range e.byName {
		for _, b := range q.lines[placing].Parked() {
			if g := b.First(); contends(b.Note.wait) && !e.now.Before(g.futileUntil) && e.claimOf(g) == nil && mayCome(q.account.Allow(g.refused, g.softest())) {
				q.share, contenders = q.account.Share(false), append(contenders, g)
			}
		}
	}
	slices.SortFunc(contenders, func(a, b *Gang) int {
		if precedes(a, b) {
			return -1
		}
		return 1
	})
	for _, g := range contenders[:min(len(contenders), maxContenders)] {
		rivals := slices.DeleteFunc(slices.Clone(e.claims), func(c *claim) bool { return !e.compete(g, c.gang) })
		if !slices.ContainsFunc(rivals, func(c *claim) bool { return !e.outranks(g, c.gang) || g.queue != c.gang.queue && g.overShare() }) {
			for _, c := range rivals {
				e.dropClaim(c)
			}
			e.claims = append(e.claims, &claim{gang: g, outdated: true})
		}
	}
	e.contested = false
}

// mayCome reports whether a denial, if there is one, would lift as the queue's own jobs end.
func mayCome(denial *quota.Denial) bool { return denial == nil || denial.Asked <= denial.Limit }

// compete reports whether some node could take pods of both gangs.
func (e *Engine) compete(a, b *Gang) bool {
	for _, x := range a.shapes() {
		for _, y := range b.shapes() {
			suitsX, suitsY := e.nodes.Suits(x), e.nodes.Suits(y)
			for n := range e.nodes.Nodes {
				if suitsX(n) && suitsY(n) {
					return true
				}
			}
		}
	}
	return false
}

// lenderTo returns the claimant whose room g gets at these spots only because it ends in time, or nil.
func (e *Engine) lenderTo(g *Gang, spots []placement.Spot, passed []*claim) *Gang {
	for _, c := range passed {
		if e.outranks(g, c.gang) {
			c.outdated = true
			continue
		}
		held := map[*placement.Node]bool{}
		for _, spot := range c.spots {
			held[spot.Node] = true
		}
		if slices.ContainsFunc(spots, func(spot placement.Spot) bool { return held[spot.Node] }) {
			return c.gang
		}
	}
	return nil
}

// backfill records that g starts now on room that lender, unless nil, has a claim to.
func (e *Engine) backfill(g, lender *Gang) Backfill {
	if lender == nil {
		return Backfill{}
	}
	until := e.now.Add(g.rank.runTime)
	e.revisit(lender, until)
	return Backfill{lender.Name, until}
}

// holdsBeyond reports whether room is held for other claims than these.
func (e *Engine) holdsBeyond(passed []*claim) bool {
	return slices.ContainsFunc(e.claims, func(c *claim) bool { return c.spots != nil && !slices.Contains(passed, c) })
}
