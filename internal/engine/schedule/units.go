package schedule

import (
	"cmp"
	"maps"
	"slices"

	"fairlead.dev/fairlead/internal/engine/placement"
)

// BoundSpec keeps a gang's or a subgroup's pods in one domain.
type BoundSpec struct {
	Set bool
	// Tier is the highest allowed. placement.TopTier makes closeness a preference.
	Tier int
}

// UnitSpec describes one kind of subgroup.
type UnitSpec struct {
	// Size pods of a subgroup start together, and Min such subgroups with the gang.
	Size, Min int
	Bound     BoundSpec
}

// UnitKey names a pod's subgroup. A Kind that its gang does not have means none.
type UnitKey struct{ Kind, Name string }

type unit struct{ counted, waiting int }

func (g *Gang) tallyUnit(p *Pod, sign int) {
	key := p.spec.Unit
	if key.Kind == "" {
		return
	}
	u := g.units[key]
	if p.spec.State.counts() {
		u.counted += sign
	} else if p.spec.State == Waiting {
		u.waiting += sign
	}
	if u == (unit{}) {
		delete(g.units, key)
	} else if g.units == nil {
		g.units = map[UnitKey]unit{key: u}
	} else {
		g.units[key] = u
	}
}

// unitLack returns how many more pods a subgroup needs, and whether it has them waiting.
func (g *Gang) unitLack(key UnitKey) (lack int, formable bool) {
	lack = max(0, g.spec.Units[key.Kind].Size-g.units[key].counted)
	return lack, g.units[key].waiting >= lack
}

// unitsOf returns how many subgroups of a kind are complete, and what each that could be still lacks, least first.
func (g *Gang) unitsOf(kind string) (complete int, lacks []int) {
	for key := range g.units {
		if lack, formable := g.unitLack(key); key.Kind == kind && lack == 0 {
			complete++
		} else if key.Kind == kind && formable {
			lacks = append(lacks, lack)
		}
	}
	slices.Sort(lacks)
	return complete, lacks
}

// unitNeeds returns how many more subgroups of each of g.kinds are needed, and the fewest pods that takes.
func (g *Gang) unitNeeds() (needs []int, pods int) {
	for _, kind := range g.kinds {
		complete, lacks := g.unitsOf(kind)
		need := max(0, g.spec.Units[kind].Min-complete)
		for _, lack := range lacks[:min(need, len(lacks))] {
			pods += lack
		}
		needs, pods = append(needs, need), pods+max(0, need-len(lacks))
	}
	return needs, pods
}

// placeable reports whether a part's pods could be placed: in a subgroup, only if it can be completed.
func (g *Gang) placeable(p *part) bool {
	_, formable := g.unitLack(p.unit)
	return formable
}

// bind gives the ask its bounds and its units. parts matches ask.Parts.
func (e *Engine) bind(g *Gang, ask *placement.Ask, parts []*part) {
	if !g.spec.Bound.Set && len(g.kinds) == 0 {
		return
	}
	var all []*placement.Node
	anchors := map[UnitKey][]*placement.Node{}
	for p := range g.pods {
		if p.spec.State.onNode() && p.spec.State != Leaving {
			all, anchors[p.spec.Unit] = append(all, p.placed.Node()), append(anchors[p.spec.Unit], p.placed.Node())
		}
	}
	bound := func(spec BoundSpec, anchors []*placement.Node) placement.Bound {
		if !spec.Set {
			return placement.Bound{}
		}
		return placement.Bound{Topology: e.topology, Tier: spec.Tier, Anchors: anchors}
	}
	ask.Bound = bound(g.spec.Bound, all)
	ask.UnitNeeds, _ = g.unitNeeds()

	members := map[UnitKey][]int{}
	for i, part := range parts {
		if _, exists := g.spec.Units[part.unit.Kind]; exists {
			members[part.unit] = append(members[part.unit], i)
		}
	}
	// Those that have lost a pod are mended before new ones are begun.
	keys := slices.SortedFunc(maps.Keys(members), func(a, b UnitKey) int {
		return cmp.Or(cmp.Compare(g.units[b].counted, g.units[a].counted), cmp.Compare(members[a][0], members[b][0]))
	})
	for _, key := range keys {
		lack, _ := g.unitLack(key)
		kind, _ := slices.BinarySearch(g.kinds, key.Kind)
		if lack == 0 {
			kind = placement.NoKind
		}
		ask.Units = append(ask.Units, placement.Unit{Kind: kind, Need: max(lack, 1), Parts: members[key], Bound: bound(g.spec.Units[key.Kind].Bound, anchors[key])})
		for _, i := range members[key] {
			ask.Parts[i].Unit = len(ask.Units)
		}
	}
}
