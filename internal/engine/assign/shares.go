package assign

import (
	"cmp"
	"slices"

	"fairlead.dev/fairlead/internal/engine/divide"
)

// deal adds total replicas to the shares of cs, by weight.
func (t *trial) deal(total int, cs []*candidate, weight func(*candidate) int64) {
	cs = slices.SortedFunc(slices.Values(cs), func(a, b *candidate) int { return cmp.Compare(a.Name, b.Name) })
	if t.Descending {
		slices.Reverse(cs)
	}
	weights := make([]int64, len(cs))
	for i, c := range cs {
		weights[i] = weight(c)
	}
	for i, share := range divide.Weighted(total, weights) {
		cs[i].share += share
	}
}

func (t *trial) divideByWeight(chosen []*candidate) {
	weight := func(c *candidate) int64 { return t.Weight(c.Cluster) }
	if t.Weight == nil || !slices.ContainsFunc(chosen, func(c *candidate) bool { return weight(c) > 0 }) {
		weight = func(*candidate) int64 { return 1 }
	}
	for _, c := range chosen {
		if weight(c) <= 0 {
			c.chosen, c.passed = false, Unweighted
		}
	}
	t.deal(t.Replicas, chosen, weight)
}

func current(c *candidate) int { return c.current }

// divideByRoom moves no replica that it need not: growth fills the tiers in order,
// and shrinking empties them from the last.
func (t *trial) divideByRoom(chosen []*candidate) *Failure {
	tiers := make([][]*candidate, len(t.group.Tiers))
	for _, c := range chosen {
		tiers[c.tier] = append(tiers[c.tier], c)
	}
	left, offer := t.Replicas, t.capacity
	if !t.Fresh {
		for _, tier := range tiers {
			left -= t.fill(tier, left, current, false)
		}
		offer = t.free
	}
	for _, tier := range tiers {
		left -= t.fill(tier, left, offer, !t.Fresh)
	}
	if left > 0 {
		return &Failure{Cause: NoRoom, Need: t.Replicas, Have: t.Replicas - left}
	}
	t.unstick(chosen, tiers)
	return nil
}

// fill deals out up to wanted replicas, as far as the clusters offer, and returns how many.
func (t *trial) fill(cs []*candidate, wanted int, offer func(*candidate) int, usedFirst bool) int {
	if wanted == 0 {
		return 0
	}
	wanted = min(wanted, sum(cs, offer))
	if t.Strategy == Aggregated {
		slices.SortFunc(cs, func(a, b *candidate) int {
			return cmp.Or(first(usedFirst && a.share > 0, usedFirst && b.share > 0), cmp.Compare(offer(b), offer(a)), cmp.Compare(a.Name, b.Name))
		})
		n := 0
		for offered := 0; offered < wanted; n++ {
			offered += offer(cs[n])
		}
		cs = cs[:n]
	}
	t.deal(wanted, cs, func(c *candidate) int64 { return int64(offer(c)) })
	return wanted
}

// unstick moves as many stuck replicas as other clusters have room for.
func (t *trial) unstick(chosen []*candidate, tiers [][]*candidate) {
	spare := func(c *candidate) int { return t.capacity(c) - max(c.share, c.current) }
	for _, from := range chosen {
		stuck := min(t.Stuck[from.Name], from.share)
		for _, tier := range tiers {
			moved := t.fill(tier, stuck, spare, true)
			from.share, stuck = from.share-moved, stuck-moved
		}
	}
}
