package schedule

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// trialBudget bounds the pods that one search moves in trials made only to spare victims.
const trialBudget = 100_000

// clearing searches for the victims that let one ask be placed: spare pods
// first, then as few whole gangs as it can, and none that is not needed.
type clearing struct {
	*Engine
	claimant *Gang
	ask      *placement.Ask
	least    vector.Vector
	softest  quota.Bound
	owed     []vector.Dim

	gauge     *placement.Gauge
	zone      int
	overQuota bool // victims must free quota too
	taken     []*bundle
	losses    map[*Gang]*loss
	spent     map[string]int // of budgets
	trialCost int
}

// clearance is a search's result.
type clearance struct {
	bundles []*bundle
	spots   []placement.Spot
	awaited []*Pod // that were already leaving
}

func (c *clearance) cost() (gangs, pods int) {
	for _, b := range c.bundles {
		if pods += len(b.pods); b.whole {
			gangs++
		}
	}
	return gangs, pods
}

func (c *clearing) search(candidates []*bundle) (best *clearance) {
	if len(candidates)+len(c.leaving) == 0 {
		return nil
	}
	c.gauge, c.losses, c.spent = c.nodes.Gauge(c.ask), map[*Gang]*loss{}, map[string]int{}
	c.overQuota = c.claimant.queue.account.Allow(c.least, c.softest) != nil
	for p := range c.leaving {
		c.gauge.Release(&p.placed, 1)
	}
	byZone, lacks := c.appraise(candidates)
	var zones []int
	for zone, lack := range lacks {
		if lack == 0 {
			zones = append(zones, zone)
		}
	}
	slices.SortStableFunc(zones, func(a, b int) int { return cmp.Compare(c.gauge.Lack(a), c.gauge.Lack(b)) })
	compared := 0
	for _, zone := range zones {
		c.zone = zone
		plan := c.clear(byZone[zone], candidates)
		for len(c.taken) > 0 {
			c.putBack(c.taken[len(c.taken)-1])
			c.taken = c.taken[:len(c.taken)-1]
		}
		if plan == nil {
			continue
		}
		gangs, pods := plan.cost()
		if best == nil {
			best = plan
		} else if bestGangs, bestPods := best.cost(); gangs < bestGangs || gangs == bestGangs && pods < bestPods {
			best = plan
		}
		if compared++; compared >= c.policy.MaxDomains {
			break
		}
	}
	return best
}

// yield is what evicting every candidate would gain on one node.
type yield struct {
	node         *placement.Node
	pods, spares int
	gain         int // in slots
	spareGain    int // from spare pods alone
}

// offer is a bundle as one zone sees it.
type offer struct {
	*bundle
	credit float64 // an estimate of the slots that it gains
	site   *yield  // the node of its first pod there
}

// appraise sorts the candidates by zone, and says what each zone would still lack with all gone.
func (c *clearing) appraise(candidates []*bundle) (byZone [][]offer, lacks []int) {
	yields := map[*placement.Node]*yield{}
	var released []*Pod
	for _, wholes := range []bool{false, true} {
		for _, b := range candidates {
			for _, p := range b.pods {
				n := p.placed.Node()
				if b.whole != wholes || p.supposed || c.gauge.Zone(n) < 0 {
					continue
				}
				y := yields[n]
				if y == nil {
					y = &yield{node: n}
					yields[n] = y
				}
				before := c.gauge.Slots(n)
				c.gauge.Release(&p.placed, 1)
				p.supposed, released = true, append(released, p)
				if y.pods, y.gain = y.pods+1, y.gain+c.gauge.Slots(n)-before; !wholes {
					y.spares, y.spareGain = y.pods, y.gain
				}
			}
		}
	}
	byZone, lacks = make([][]offer, c.gauge.Zones()), make([]int, c.gauge.Zones())
	for zone := range lacks {
		lacks[zone] = c.gauge.Lack(zone)
	}
	for _, p := range released {
		p.supposed = false
		c.gauge.Release(&p.placed, -1)
	}
	for _, b := range candidates {
		for _, p := range b.pods {
			y := yields[p.placed.Node()]
			if y == nil {
				continue
			}
			offers := &byZone[c.gauge.Zone(y.node)]
			if len(*offers) == 0 || (*offers)[len(*offers)-1].bundle != b {
				*offers = append(*offers, offer{bundle: b, site: y})
			}
			o := &(*offers)[len(*offers)-1]
			if o.credit += float64(y.gain) / float64(y.pods); y.node.Name < o.site.node.Name {
				o.site = y
			}
		}
	}
	return byZone, lacks
}

// clear finds victims in the current zone, or returns nil.
func (c *clearing) clear(offers []offer, all []*bundle) *clearance {
	var spares, wholes []offer
	for _, o := range offers {
		if o.credit = math.Round(o.credit*64) / 64; o.whole {
			wholes = append(wholes, o)
		} else {
			spares = append(spares, o)
		}
	}
	// Going node by node, small victims add up to room for a large pod.
	bySite := func(a, b offer) int {
		if a.site == b.site {
			return cheaper(a.bundle, b.bundle)
		}
		return cmp.Compare(a.site.node.Name, b.site.node.Name)
	}
	slices.SortFunc(spares, func(a, b offer) int {
		x, y := a.site, b.site
		if order := cmp.Or(cmp.Compare(y.spareGain*x.spares, x.spareGain*y.spares), cmp.Compare(a.distance, b.distance), cmp.Compare(a.gang.spec.Priority, b.gang.spec.Priority)); order != 0 {
			return order
		} else if x.spareGain >= x.spares && y.spareGain >= y.spares {
			return cheaper(a.bundle, b.bundle) // each makes room by itself
		}
		return bySite(a, b)
	})
	slices.SortFunc(wholes, func(a, b offer) int {
		if order := cmp.Or(cmp.Compare(b.credit, a.credit), cmp.Compare(a.distance, b.distance), cmp.Compare(a.gang.spec.Priority, b.gang.spec.Priority), cmp.Compare(len(a.pods), len(b.pods))); order != 0 {
			return order
		} else if a.credit >= 1 {
			return cheaper(a.bundle, b.bundle)
		}
		return bySite(a, b)
	})
	for _, o := range spares {
		if c.gauge.Lack(c.zone) > 0 && o.credit > 0 {
			c.take(o.bundle)
		}
	}
	for i := 0; i < len(wholes) && c.gauge.Lack(c.zone) > 0; {
		// The smallest gang that is enough by itself, or else the one that makes most room.
		lack := float64(c.gauge.Lack(c.zone))
		enough := sort.Search(len(wholes)-i, func(j int) bool { return wholes[i+j].credit < lack })
		pick := i
		if enough > 0 {
			pick += sort.Search(enough, func(j int) bool { return wholes[i+j].credit <= wholes[i+enough-1].credit })
		}
		c.take(wholes[pick].bundle)
		if pick == i {
			i++
		} else {
			wholes = slices.Delete(wholes, pick, pick+1)
		}
	}
	if c.gauge.Lack(c.zone) > 0 {
		return nil
	}
	if c.overQuota {
		all = slices.SortedFunc(slices.Values(all), func(a, b *bundle) int {
			return cmp.Or(cmp.Compare(btoi(a.whole), btoi(b.whole)), cheaper(a, b))
		})
		for i := 0; !c.affordable(); i++ {
			if i == len(all) {
				return nil
			}
			c.take(all[i])
		}
	}
	// Rules may want more to go than counting does: a port's holder, say.
	rest := slices.Concat(spares, wholes)
	spots, examined := c.trial()
	for step := 1; spots == nil; step *= 2 {
		if rest = slices.DeleteFunc(rest, func(o offer) bool { return o.taken }); len(rest) == 0 {
			return nil
		}
		for _, o := range rest[:min(step, len(rest))] {
			c.take(o.bundle)
		}
		rest, examined = rest[min(step, len(rest)):], true
		spots, _ = c.trial()
	}
	return c.spare(spots, !examined && len(c.ask.Parts) == 1 && len(c.ask.Units) == 0)
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// spare puts back every bundle that the ask can do without, whole gangs first.
func (c *clearing) spare(spots []placement.Spot, countingIsExact bool) *clearance {
	order := slices.Clone(c.taken)
	slices.Reverse(order)
	slices.SortStableFunc(order, func(a, b *bundle) int { return cmp.Compare(btoi(b.whole), btoi(a.whole)) })
	for _, b := range order {
		c.putBack(b)
		spared := c.gauge.Lack(c.zone) == 0 && c.affordable()
		if spared && !countingIsExact {
			var without []placement.Spot
			if c.trialCost < trialBudget {
				without, _ = c.trial()
			}
			if spared = without != nil; spared {
				spots = without
			}
		}
		if !spared {
			c.mark(b, 1)
		}
	}
	c.taken = slices.DeleteFunc(c.taken, func(b *bundle) bool { return !b.taken })
	if countingIsExact {
		spots, _ = c.trial()
	}
	plan := &clearance{spots: spots}
	for _, b := range c.taken {
		if b.whole || c.losses[b.gang].wholes == 0 {
			plan.bundles = append(plan.bundles, b)
		}
	}
	used := map[*placement.Node]bool{}
	for _, spot := range spots {
		used[spot.Node] = true
	}
	for p := range c.leaving {
		if used[p.placed.Node()] || c.overQuota && p.gang != nil || !countingIsExact {
			plan.awaited = append(plan.awaited, p)
		}
	}
	if spots == nil || len(plan.bundles)+len(plan.awaited) == 0 {
		return nil
	}
	return plan
}

func (c *clearing) trial() (spots []placement.Spot, examined bool) {
	var gone []*placement.Pod
	for p := range c.leaving {
		gone = append(gone, &p.placed)
	}
	for _, b := range c.taken {
		if b.taken && (b.whole || c.losses[b.gang].wholes == 0) {
			for _, p := range b.pods {
				gone = append(gone, &p.placed)
			}
		}
	}
	c.trialCost += len(gone) + c.ask.Need
	return c.nodes.Without(gone, c.ask)
}

// affordable reports whether the claimant's queue could pay, once the victims and all that are leaving are gone.
func (c *clearing) affordable() bool {
	if !c.overQuota {
		return true
	}
	for _, q := range c.queues {
		if leaving := q.account.Charge().Leaving; len(q.gangs) > 0 && !leaving.Equal(nil) {
			leaving = slices.Clone(leaving)
			q.account.Suppose(leaving, 1)
			defer q.account.Suppose(leaving, -1)
		}
	}
	return c.claimant.queue.account.Allow(c.least, c.softest) == nil
}
