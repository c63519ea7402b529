package schedule

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"time"

	"fairlead.dev/fairlead/internal/engine/placement"
)

// part is a gang's waiting pods that are alike.
type part struct {
	partKey
	members map[*Pod]struct{}
	// sorted and placed list the members in order, or are nil.
	sorted []*Pod
	placed []*placement.Pod
}

type partKey struct {
	role     string
	shape    placement.ShapeID
	priority int32
	unit     UnitKey
	runTime  time.Duration
}

func keyOf(p *Pod) partKey {
	return partKey{p.spec.Role, p.spec.Shape.ID(), p.spec.Priority, p.spec.Unit, p.spec.RunTime}
}

func (g *Gang) enlist(p *Pod) {
	key := keyOf(p)
	if g.parts[key] == nil {
		if g.parts == nil {
			g.parts = map[partKey]*part{}
		}
		g.parts[key] = &part{partKey: key, members: map[*Pod]struct{}{}}
	}
	part := g.parts[key]
	part.members[p], part.sorted = struct{}{}, nil
}

func (g *Gang) delist(p *Pod) {
	part := g.parts[keyOf(p)]
	delete(part.members, p)
	switch {
	case len(part.members) == 0:
		if delete(g.parts, part.partKey); len(g.parts) == 0 {
			g.parts = nil
		}
	case len(part.sorted) > 0 && part.sorted[0] == p:
		part.sorted, part.placed = part.sorted[1:], part.placed[1:]
	default:
		part.sorted = nil
	}
}

func podOrder(a, b *Pod) int {
	return cmp.Or(cmp.Compare(b.spec.Priority, a.spec.Priority), cmp.Compare(a.spec.Index, b.spec.Index), cmp.Compare(a.spec.Name, b.spec.Name))
}

func (g *Gang) sortedParts() []*part {
	parts := slices.Collect(maps.Values(g.parts))
	for _, part := range parts {
		if part.sorted == nil {
			part.sorted = slices.SortedFunc(maps.Keys(part.members), podOrder)
			part.placed = make([]*placement.Pod, len(part.sorted))
			for i, p := range part.sorted {
				part.placed[i] = &p.placed
			}
		}
	}
	slices.SortFunc(parts, func(a, b *part) int { return podOrder(a.sorted[0], b.sorted[0]) })
	return parts
}

// Waiting lists the pods that are to be placed, in order.
func (g *Gang) Waiting() (pods []*Pod) {
	for _, part := range g.sortedParts() {
		pods = append(pods, part.sorted...)
	}
	return pods
}

func (g *Gang) shapes() (shapes []*placement.Shape) {
	for _, part := range g.sortedParts() {
		if !slices.ContainsFunc(shapes, func(s *placement.Shape) bool { return s.ID() == part.shape }) {
			shapes = append(shapes, part.placed[0].Shape)
		}
	}
	return shapes
}

// lacks returns how many more pods the gang needs, in all and for each of g.roles.
func (g *Gang) lacks() (need int, roleNeeds []int) {
	for _, role := range g.roles {
		roleNeeds = append(roleNeeds, max(0, g.spec.MinByRole[role]-g.byRole[role]))
		need += roleNeeds[len(roleNeeds)-1]
	}
	_, forUnits := g.unitNeeds()
	return max(need, forUnits, g.spec.MinPods-g.counted()), roleNeeds
}

func (g *Gang) counted() int {
	return g.live() + g.count[Nominated] + g.count[Binding] + g.count[Succeeded]
}

// missingPods returns a Wait if too few of the gang's pods exist to take its next step.
func (g *Gang) missingPods() *Wait {
	placeable := func(role string, all bool) (count int) {
		for _, part := range g.parts {
			if (all || part.role == role) && g.placeable(part) {
				count += len(part.members)
			}
		}
		return count
	}
	for _, kind := range g.kinds {
		if complete, lacks := g.unitsOf(kind); complete+len(lacks) < g.spec.Units[kind].Min {
			return &Wait{Cause: Incomplete, UnitKind: kind, Need: g.spec.Units[kind].Min, Have: complete + len(lacks)}
		}
	}
	waiting := placeable("", true)
	if have := g.counted() + waiting; have < max(g.spec.MinPods, 1) {
		return &Wait{Cause: Incomplete, Need: max(g.spec.MinPods, 1), Have: have}
	}
	for _, role := range g.roles {
		if have, need := g.byRole[role]+placeable(role, false), g.spec.MinByRole[role]; have < need {
			return &Wait{Cause: Incomplete, Role: role, Need: need, Have: have}
		}
	}
	if waiting == 0 && g.count[Waiting] > 0 {
		key := g.sortedParts()[0].unit
		return &Wait{Cause: Incomplete, Spare: true, Need: g.spec.Units[key.Kind].Size, Have: g.units[key].counted + g.units[key].waiting}
	}
	return nil
}

// ask returns the gang's next step: its minimum or, once it has that, any one spare pod or subgroup.
func (e *Engine) ask(g *Gang) *placement.Ask {
	need, roleNeeds := g.lacks()
	ask := &placement.Ask{Need: max(need, 1), RoleNeeds: roleNeeds}
	parts := slices.DeleteFunc(g.sortedParts(), func(p *part) bool { return !g.placeable(p) })
	if g == e.entitled && g.rank.whole && g.mixed && e.policy.Preempt {
		// A pod that gave way to a higher one of its own gang must not take the room back.
		if lower := slices.IndexFunc(parts, func(p *part) bool { return p.priority < e.lowest }); lower > 0 {
			parts = parts[:lower]
		}
	}
	for _, part := range parts {
		role, found := slices.BinarySearch(g.roles, part.role)
		if !found {
			role = placement.NoRole
		}
		ask.Parts = append(ask.Parts, placement.Part{Role: role, Pods: part.placed})
	}
	e.bind(g, ask, parts)
	return ask
}

// signature is equal for gangs of a queue of which the later cannot go if the earlier cannot, Rules aside.
func (e *Engine) signature(g *Gang) string {
	if len(g.kinds) > 0 || g.count[Nominated] > 0 || g.counted() > 0 && (g.spec.Bound.Set || e.policy.Preempt && g.mixed) || len(e.backfilled[g.Name]) > 0 {
		return "\xfe" + g.Name
	}
	key, ask := []byte{0}, e.ask(g)
	for i, set := range [...]bool{g.rank.whole, g.rank.partial, g.spec.Prepaid, g.spec.NeverEvicts, g.spec.Bound.Set} {
		key[0] |= byte(btoi(set)) << i
	}
	numbers := func(numbers ...int) {
		for _, n := range numbers {
			key = binary.AppendVarint(key, int64(n))
		}
	}
	numbers(g.spec.Bound.Tier, int(g.rank.runTime), ask.Need, len(ask.RoleNeeds))
	numbers(ask.RoleNeeds...)
	for _, part := range ask.Parts {
		shape := part.Pods[0].Shape.ID().Value()
		numbers(part.Role, min(len(part.Pods), ask.Need), len(shape))
		key = append(key, shape...)
	}
	return string(key)
}
