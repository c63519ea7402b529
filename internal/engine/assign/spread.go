package assign

import (
	"cmp"
	"slices"
)

// Field is what a Spread groups clusters by.
type Field string

// The fields.
const (
	ByCluster  Field = "cluster"
	ByRegion   Field = "region"
	ByZone     Field = "zone"
	ByProvider Field = "provider"
	ByLabel    Field = "label"
)

// Spread bounds over how many groups of clusters an object lies.
type Spread struct {
	By Field
	// Label is the key, for ByLabel.
	Label string
	// A Max of zero is no limit.
	Min, Max int
}

func (s Spread) String() string {
	if s.By == ByLabel {
		return "label " + s.Label
	}
	return string(s.By)
}

// GroupsOf returns the groups that c is in. Only zones can be several.
func (s Spread) GroupsOf(c *Cluster) []string {
	var group string
	switch s.By {
	case ByZone:
		return c.Zones
	case ByCluster:
		group = c.Name
	case ByRegion:
		group = c.Region
	case ByProvider:
		group = c.Provider
	case ByLabel:
		group = c.Labels[s.Label]
	}
	if group == "" {
		return nil
	}
	return []string{group}
}

// span counts the groups that cs are in.
func (s Spread) span(cs []*candidate) int {
	if s.By == ByCluster {
		return len(cs)
	}
	seen := map[string]bool{}
	for _, c := range cs {
		for _, group := range s.GroupsOf(c.Cluster) {
			seen[group] = true
		}
	}
	return len(seen)
}

// missing counts the groups that cs lack for all the minimums.
func missing(cs []*candidate, spread []Spread) (groups int) {
	for _, s := range spread {
		groups += max(0, s.Min-s.span(cs))
	}
	return groups
}

// mostClusters is how many of n clusters the spread allows.
func mostClusters(spread []Spread, n int) int {
	for _, s := range spread {
		if s.By == ByCluster && s.Max > 0 {
			n = min(n, s.Max)
		}
	}
	return n
}

// settled reports whether the clusters that have the object are all that it may have, and will do.
func (t *trial) settled(held []*candidate, spread []Spread) bool {
	return !t.byRoom() && len(held) == mostClusters(spread, len(held)+1) && missing(held, spread) == 0 &&
		!slices.ContainsFunc(spread, func(s Spread) bool { return s.Max > 0 && s.span(held) > s.Max })
}

// spread chooses from pool. Each wider constraint keeps the fewest groups that will do,
// and then as many of their clusters are taken as are allowed.
func (t *trial) spread(pool []*candidate, spread []Spread) ([]*candidate, *Failure) {
	if failure := tooFew(pool, spread); failure != nil {
		return nil, failure
	}
	if mostClusters(spread, len(pool)) == len(pool) && !slices.ContainsFunc(spread, func(s Spread) bool { return s.By != ByCluster }) {
		return pool, nil
	}
	if held := heldOf(pool); t.settled(held, spread) {
		return held, nil
	}
	slices.SortStableFunc(pool, t.rank)
	for _, s := range spread {
		if s.By != ByCluster {
			pool = t.narrow(pool, s, spread)
		}
	}
	chosen := t.take(pool, spread)
	return chosen, tooFew(chosen, spread)
}

func tooFew(cs []*candidate, spread []Spread) *Failure {
	for _, s := range spread {
		if have := s.span(cs); have < s.Min {
			return &Failure{Cause: TooFew, Need: s.Min, Have: have, Spread: s}
		}
	}
	return nil
}

func (t *trial) rank(a, b *candidate) int {
	weights := 0
	if t.Strategy == Static && t.Weight != nil {
		weights = cmp.Compare(t.Weight(b.Cluster), t.Weight(a.Cluster))
	}
	return cmp.Or(first(a.held, b.held), cmp.Compare(a.tier, b.tier), weights, cmp.Compare(t.capacity(b), t.capacity(a)))
}

// lack is how far some clusters are from being enough: in groups, and then in replicas.
type lack [2]int

func (l lack) less(other lack) bool { return slices.Compare(l[:], other[:]) < 0 }

func (t *trial) lackOf(cs []*candidate, spread []Spread) lack {
	l := lack{missing(cs, spread)}
	if t.byRoom() {
		capacities := make([]int, len(cs))
		for i, c := range cs {
			capacities[i] = t.capacity(c)
		}
		slices.Sort(capacities)
		l[1] = t.Replicas
		for _, capacity := range capacities[len(cs)-mostClusters(spread, len(cs)):] {
			l[1] = max(0, l[1]-capacity)
		}
	}
	return l
}

// mend swaps the first n items, last first, for whichever of the others leaves the least lack.
func mend[T comparable](items []T, n int, fixed func(T) bool, lackOf func([]T) lack) {
	least := lackOf(items[:n])
	for in := n - 1; in >= 0 && least != (lack{}); in-- {
		if fixed(items[in]) {
			continue
		}
		best, was := in, items[in]
		for out := n; out < len(items); out++ {
			items[in] = items[out]
			if l := lackOf(items[:n]); l.less(least) {
				best, least = out, l
			}
		}
		items[in] = was
		items[in], items[best] = items[best], items[in]
	}
}

// narrow keeps the clusters of some groups of s. pool is ranked, and stays so.
func (t *trial) narrow(pool []*candidate, s Spread, spread []Spread) []*candidate {
	var groups []string
	members := map[string][]*candidate{}
	for _, c := range pool {
		for _, group := range s.GroupsOf(c.Cluster) {
			if members[group] == nil {
				groups = append(groups, group)
			}
			members[group] = append(members[group], c)
		}
	}
	within := func(groups []string) []*candidate {
		return slices.DeleteFunc(slices.Clone(pool), func(c *candidate) bool {
			return !slices.ContainsFunc(s.GroupsOf(c.Cluster), func(group string) bool { return slices.Contains(groups, group) })
		})
	}
	slices.SortStableFunc(groups, func(a, b string) int {
		bestA, bestB := members[a][0], members[b][0]
		order := cmp.Or(first(bestA.held, bestB.held), cmp.Compare(bestA.tier, bestB.tier))
		if order != 0 || !t.byRoom() {
			return order // a full copy needs one good cluster, so the best of each decides
		}
		return cmp.Compare(sum(members[b], t.capacity), sum(members[a], t.capacity))
	})
	lackOf := func(groups []string) lack { return t.lackOf(within(groups), spread) }
	limit := min(cmp.Or(s.Max, len(groups)), len(groups))
	n := min(max(s.Min, 1), limit)
	for n < limit && (members[groups[n]][0].held || lackOf(groups[:n]) != lack{}) {
		n++
	}
	mend(groups, n, func(group string) bool { return slices.ContainsFunc(members[group], t.anchored) }, lackOf)
	return within(groups[:n])
}

// take returns as many clusters of the ranked pool as are allowed: first those that the
// minimums need, and then the best of the rest.
func (t *trial) take(pool []*candidate, spread []Spread) []*candidate {
	n := mostClusters(spread, len(pool))
	if n == len(pool) {
		return pool
	}
	wider := slices.DeleteFunc(slices.Clone(spread), func(s Spread) bool { return s.By == ByCluster })
	var seeds, rest []*candidate
	for _, c := range pool {
		if len(seeds) < n && missing(append(seeds, c), wider) < missing(seeds, wider) {
			seeds = append(seeds, c)
		} else {
			rest = append(rest, c)
		}
	}
	pool = append(seeds, rest...)
	// Those outside are in rank order, so among clusters that are equally sufficient the roomiest comes in.
	mend(pool, n, t.anchored, func(cs []*candidate) lack { return t.lackOf(cs, spread) })
	return pool[:n]
}
