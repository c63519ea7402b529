package schedule

import (
	"slices"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// loss is what a search has taken from one gang.
type loss struct {
	pods, wholes int
	byRole       map[string]int
	byUnit       map[UnitKey]int
	units        map[string]int // whole subgroups, by kind
}

// take adds a bundle to the victims, if its gang, its queue and its budgets can bear that.
func (c *clearing) take(b *bundle) {
	if c.losses[b.gang] == nil {
		c.losses[b.gang] = &loss{}
	}
	if b.taken || !b.whole && !c.losses[b.gang].spares(b) {
		return
	}
	var request vector.Vector
	debits := map[string]int{}
	for _, p := range b.pods {
		if p.claims > 0 {
			continue
		}
		request.Add(p.spec.Shape.Request, 1)
		for _, budget := range c.budgetsOf(p.ID()) {
			if debits[budget.Name]++; debits[budget.Name]+c.spent[budget.Name]+c.debts[budget.Name] > budget.Allowed {
				return
			}
		}
	}
	if from := b.gang.queue.account; b.ground == Reclaimed && (!from.Keeps(request) || !slices.ContainsFunc(c.owed, func(d vector.Dim) bool {
		return request.At(d) > 0 && from.Excess(d, c.claimant.queue.account, c.policy.Ancestors) > 0
	})) {
		return
	}
	c.mark(b, 1)
	c.taken = append(c.taken, b)
}

// spares reports whether the gang keeps all its minimums without the bundle.
func (l *loss) spares(b *bundle) bool {
	g, first := b.gang, b.pods[0]
	if l.wholes > 0 || g.counted()-l.pods-len(b.pods) < g.spec.MinPods || slices.ContainsFunc(b.pods, func(p *Pod) bool { return p.claims > 0 }) {
		return false
	}
	for _, role := range g.roles {
		left := g.byRole[role] - l.byRole[role]
		for _, p := range b.pods {
			left -= btoi(p.spec.Role == role)
		}
		if left < g.spec.MinByRole[role] {
			return false
		}
	}
	key := first.spec.Unit
	if !b.unit {
		return g.spec.Units[key.Kind].Size == 0 || g.units[key].counted-l.byUnit[key] > g.spec.Units[key.Kind].Size
	}
	complete, _ := g.unitsOf(key.Kind)
	return complete-l.units[key.Kind] > g.spec.Units[key.Kind].Min
}

func (c *clearing) putBack(b *bundle) {
	if b.taken {
		c.mark(b, -1)
	}
}

// mark counts a bundle as gone or, with a sign of -1, as back. A pod may be in a spare bundle and in its gang's.
func (c *clearing) mark(b *bundle, sign int) {
	l, g := c.losses[b.gang], b.gang
	bump := func(counts *map[string]int, key string) {
		if *counts == nil {
			*counts = map[string]int{}
		}
		(*counts)[key] += sign
	}
	if b.taken = sign > 0; b.whole {
		l.wholes += sign
	} else if b.unit {
		bump(&l.units, b.pods[0].spec.Unit.Kind)
	}
	var request vector.Vector
	for _, p := range b.pods {
		if p.claims += sign; p.claims != max(sign, 0) {
			continue
		}
		c.gauge.Release(&p.placed, int64(sign))
		request.Add(p.spec.Shape.Request, 1)
		if l.pods += sign; len(g.roles) > 0 {
			bump(&l.byRole, p.spec.Role)
		}
		if len(g.kinds) > 0 {
			if l.byUnit == nil {
				l.byUnit = map[UnitKey]int{}
			}
			l.byUnit[p.spec.Unit] += sign
		}
		for _, budget := range c.budgetsOf(p.ID()) {
			c.spent[budget.Name] += sign
		}
	}
	g.queue.account.Suppose(request, int64(sign))
}
