package assign

import (
	"cmp"
	"math"
	"slices"
)

// candidate is a cluster that nothing rules out.
type candidate struct {
	*Cluster
	tier     int
	held     bool
	current  int
	measured bool
	room     int

	chosen bool
	share  int
	// passed is why it gets nothing, if it comes to that.
	passed Reason
}

// trial is a request against one group.
type trial struct {
	*Request
	group      Group
	candidates []*candidate // by name
	rejected   []Rejection
}

func newTrial(clusters []*Cluster, r *Request, group Group) *trial {
	t := &trial{Request: r, group: group, rejected: make([]Rejection, 0, len(clusters))}
	current, tiers := byCluster(r.Current), group.Tiers
	if r.Unit == Plain {
		tiers = tiers[:1] // what takes no room never overflows
	}
	all := make([]candidate, len(clusters))
	for i, cluster := range clusters {
		c := &all[i]
		c.Cluster, c.passed = cluster, Outranked
		c.current, c.held = current[c.Name]
		c.tier = slices.IndexFunc(tiers, func(selects Selector) bool { return selects == nil || selects(cluster) })
		if objection := t.object(c); objection.Reason != Accepted {
			t.rejected = append(t.rejected, Rejection{c.Name, objection})
		} else {
			t.candidates = append(t.candidates, c)
		}
	}
	return t
}

func (t *trial) object(c *candidate) Objection {
	switch {
	case c.Leaving:
		return Objection{Reason: Leaving}
	case c.tier < 0:
		return Objection{Reason: Unselected}
	}
	for _, s := range t.Spread {
		if len(s.GroupsOf(c.Cluster)) == 0 {
			return Objection{Ungrouped, s.String()}
		}
	}
	if t.Bar == nil {
		return Objection{}
	}
	return t.Bar(c.Cluster, c.held)
}

// free is how much more c can take.
func (t *trial) free(c *candidate) int {
	if !c.measured && t.Unit != Plain {
		// A cluster that is only tolerated for what it has takes no more.
		closed := c.Away || t.Stuck[c.Name] > 0 || c.held && t.Bar != nil && t.Bar(c.Cluster, false).Reason != Accepted
		if c.measured = true; !closed {
			c.room = min(max(t.Room(c.Cluster), 0), math.MaxInt32)
		}
	}
	return c.room
}

// capacity is how much c can have in all.
func (t *trial) capacity(c *candidate) int { return c.current + t.free(c) }

// anchored reports whether lack of room must not cost c what it has.
func (t *trial) anchored(c *candidate) bool { return c.held && c.Away && !t.Fresh }

// byRoom reports whether the chosen clusters must have room for the replicas.
func (t *trial) byRoom() bool {
	return t.Unit == Replicas && (t.Strategy == Dynamic || t.Strategy == Aggregated)
}

func (t *trial) decide() Decision {
	d := Decision{Group: t.group.Name, Failure: t.settle()}
	for _, c := range t.candidates {
		switch {
		case d.Failure == nil && c.chosen && (c.share > 0 || t.Unit != Replicas || t.KeepEmpty):
			d.Shares = append(d.Shares, Share{c.Name, c.share})
		case c.measured && c.room == 0 && (t.byRoom() || c.passed == Full):
			c.passed = Full
			if c.Away {
				c.passed = Away
			}
			fallthrough
		case d.Failure == nil:
			t.rejected = append(t.rejected, Rejection{c.Name, Objection{Reason: c.passed}})
		}
	}
	slices.SortFunc(t.rejected, func(a, b Rejection) int { return cmp.Compare(a.Cluster, b.Cluster) })
	d.Rejected = t.rejected
	return d
}

func (t *trial) settle() *Failure {
	if len(t.candidates) == 0 {
		return &Failure{Cause: NoCluster}
	}
	chosen, failure := t.choose()
	if failure != nil {
		return failure
	}
	for _, c := range chosen {
		c.chosen, c.passed = true, Unneeded
	}
	switch {
	case t.byRoom():
		return t.divideByRoom(chosen)
	case t.Unit == Replicas && t.Strategy == Static:
		t.divideByWeight(chosen)
	case t.Unit != Plain:
		for _, c := range chosen {
			c.share = t.Replicas
		}
	}
	return nil
}

func (t *trial) choose() ([]*candidate, *Failure) {
	pool, spread := slices.Clone(t.candidates), t.Spread
	if t.Unit != Gang {
		if t.Strategy == Static {
			spread = nil
		}
		return t.spread(pool, spread)
	}
	limited := slices.ContainsFunc(spread, func(s Spread) bool { return s.Max > 0 })
	if t.Strategy == Duplicated && !limited {
		return t.spread(pool, spread) // the policy leaves no choice
	}
	if t.Strategy != Duplicated && !slices.ContainsFunc(spread, func(s Spread) bool { return s.By == ByCluster && s.Max > 0 }) {
		// A gang cannot be divided, so it goes to as few clusters as are allowed.
		least := 1
		for _, s := range spread {
			least = max(least, s.Min)
		}
		spread = append(slices.Clone(spread), Spread{By: ByCluster, Max: least})
	}
	if held := heldOf(pool); t.settled(held, spread) {
		return held, nil
	}
	pool = slices.DeleteFunc(pool, func(c *candidate) bool {
		if c.held || t.free(c) > 0 {
			return false
		}
		c.passed = Full
		return true
	})
	if len(pool) == 0 {
		return nil, &Failure{Cause: NoFit}
	}
	return t.spread(pool, spread)
}

func heldOf(pool []*candidate) []*candidate {
	return slices.DeleteFunc(slices.Clone(pool), func(c *candidate) bool { return !c.held })
}

func sum(cs []*candidate, of func(*candidate) int) (total int) {
	for _, c := range cs {
		total += of(c)
	}
	return total
}

// first orders true before false.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
