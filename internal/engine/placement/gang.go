package placement

import (
	"cmp"
	"slices"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// maxAnchors bounds the fresh starts that one ask gets when its pods must keep together.
const maxAnchors = 16

// Count returns a Shortage if counting free room alone shows that the ask
// cannot be met. It places nothing and is nearly free.
func (c *Cluster) Count(a *Ask) *Shortage {
	fit, short := a.countable(func(s *Shape) int { return c.ranking(s).room })
	if fit >= a.Need {
		return nil
	}
	return c.diagnose(a, fit, &miss{pod: &Pod{Shape: short}})
}

// Place places the pods that the ask needs and no more, or none.
//
// It is exact for pods of one shape with no Rules. Otherwise it is greedy, and
// starts afresh in two ways that mend the usual mistakes: small pods that take
// the only room a large one has, and a first pod that draws the rest to a place
// too small for them.
func (c *Cluster) Place(a *Ask) (*Trial, *Shortage) {
	if shortage := c.Count(a); shortage != nil {
		return nil, shortage
	}
	var best *Shortage
	var avoid map[*Node]bool
	parts, reordered := a.Parts, len(a.Parts) == 1
	for range maxAnchors {
		try := attempt{Trial: &Trial{cluster: c}, ask: a, avoid: avoid}
		if try.fill(parts) {
			return try.Trial, nil
		}
		if best == nil || len(try.journal) > best.Fit {
			best = try.shortage()
		}
		drawn := try.miss != nil && try.miss.exam != nil && len(try.journal) > 0
		if drawn && reordered {
			avoid = try.reach(avoid)
		}
		try.Rollback()
		if !reordered {
			parts, reordered = c.hardestFirst(parts), true
		} else if !drawn {
			break
		}
	}
	return nil, best
}

func (c *Cluster) hardestFirst(parts []Part) []Part {
	parts = slices.Clone(parts)
	rooms := make(map[*Shape]int, len(parts))
	for _, part := range parts {
		rooms[part.shape()] = c.ranking(part.shape()).room
	}
	slices.SortStableFunc(parts, func(x, y Part) int { return cmp.Compare(rooms[x.shape()], rooms[y.shape()]) })
	return parts
}

// attempt is one greedy pass over an ask.
type attempt struct {
	*Trial
	ask   *Ask
	avoid map[*Node]bool

	spent        vector.Vector
	miss         *miss // the latest
	examined     bool  // some rule had a say
	unaffordable vector.Vector
}

func (t *attempt) fill(parts []Part) bool {
	// A pod may have to wait for one that it must sit beside, so passes repeat
	// for as long as they place something.
	roles := slices.Clone(t.ask.RoleNeeds)
	anyRole := t.ask.Need
	for _, need := range roles {
		anyRole -= need
	}
	for before := -1; len(t.journal) > before && (before < 0 || t.examined); {
		before = len(t.journal)
		var unmet *miss
		for _, part := range parts {
			if part.Role != NoRole && roles[part.Role] > 0 {
				if roles[part.Role] -= t.take(part, roles[part.Role]); roles[part.Role] > 0 {
					unmet = t.miss
				}
			}
		}
		for _, part := range parts {
			if part.Role == NoRole || roles[part.Role] == 0 {
				anyRole -= t.take(part, anyRole)
			}
		}
		if len(t.journal) == t.ask.Need {
			return true
		}
		if anyRole == 0 {
			t.miss = unmet
		}
	}
	return false
}

// take places up to want of the part's pods and returns how many it placed.
func (t *attempt) take(part Part, want int) (placed int) {
	var refused map[string]bool
	for _, p := range part.Pods {
		if placed == want {
			break
		}
		if p.node != nil || refused != nil && p.Rules != nil && refused[p.Rules.Kin()] {
			continue
		}
		if !t.spend(p.Shape.Request) {
			break
		}
		var avoid map[*Node]bool
		if len(t.journal) == 0 {
			avoid = t.avoid
		}
		missed := t.place(p, avoid)
		if missed == nil {
			t.examined = t.examined || t.journal[len(t.journal)-1].Exam != nil
			placed++
			continue
		}
		t.spent.Add(p.Shape.Request, -1)
		if t.miss = missed; missed.exam == nil && missed.refusal == "" {
			break // there is no room for this shape
		}
		if t.examined = true; refused == nil {
			refused = map[string]bool{}
		}
		refused[p.Rules.Kin()] = true
	}
	return placed
}

func (t *attempt) spend(request vector.Vector) bool {
	t.spent.Add(request, 1)
	if t.ask.Affordable == nil || t.ask.Affordable(t.spent) {
		return true
	}
	t.unaffordable = slices.Clone(t.spent)
	t.spent.Add(request, -1)
	return false
}

// reach adds to avoid the nodes that this attempt used or could have used: a
// first pod placed on any of them would end the same way.
func (t *attempt) reach(avoid map[*Node]bool) map[*Node]bool {
	if avoid == nil {
		avoid = map[*Node]bool{}
	}
	for _, placed := range t.journal {
		avoid[placed.Pod.node] = true
	}
	for _, n := range t.cluster.nodes {
		if n.present && t.miss.exam.Filter(n) == "" {
			avoid[n] = true
		}
	}
	return avoid
}

func (t *attempt) shortage() *Shortage {
	if t.miss == nil {
		return &Shortage{Need: t.ask.Need, Fit: len(t.journal), Unaffordable: t.unaffordable, Particular: t.examined}
	}
	shortage := t.cluster.diagnose(t.ask, len(t.journal), t.miss)
	shortage.Particular, shortage.Unaffordable = t.examined, t.unaffordable
	return shortage
}
