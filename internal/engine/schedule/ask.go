package schedule

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"fairlead.dev/fairlead/internal/engine/placement"
)

// part is a gang's waiting pods of one role, shape and priority.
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
}

func keyOf(p *Pod) partKey { return partKey{p.spec.Role, p.spec.Shape.ID(), p.spec.Priority} }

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

// lacks returns how many more pods the gang needs, in all and for each of g.roles.
func (g *Gang) lacks() (need int, roleNeeds []int) {
	for _, role := range g.roles {
		roleNeeds = append(roleNeeds, max(0, g.spec.MinByRole[role]-g.byRole[role]))
		need += roleNeeds[len(roleNeeds)-1]
	}
	return max(need, g.spec.MinPods-g.counted()), roleNeeds
}

func (g *Gang) counted() int { return g.live() + g.count[Binding] + g.count[Succeeded] }

// missingPods returns a Wait if too few of the gang's pods exist to meet its minimum.
func (g *Gang) missingPods() *Wait {
	if have := g.counted() + g.count[Waiting]; have < max(g.spec.MinPods, 1) {
		return &Wait{Cause: Incomplete, Need: max(g.spec.MinPods, 1), Have: have}
	}
	for _, role := range g.roles {
		have := g.byRole[role]
		for _, part := range g.parts {
			if part.role == role {
				have += len(part.members)
			}
		}
		if need := g.spec.MinByRole[role]; have < need {
			return &Wait{Cause: Incomplete, Role: role, Need: need, Have: have}
		}
	}
	return nil
}

// ask returns the gang's next step: its minimum or, once it has that, any one spare pod.
func (g *Gang) ask() *placement.Ask {
	need, roleNeeds := g.lacks()
	ask := &placement.Ask{Need: max(need, 1), RoleNeeds: roleNeeds}
	for _, part := range g.sortedParts() {
		role, found := slices.BinarySearch(g.roles, part.role)
		if !found {
			role = placement.NoRole
		}
		ask.Parts = append(ask.Parts, placement.Part{Role: role, Pods: part.placed})
	}
	return ask
}

// signature is equal for asks that resources and classes cannot tell apart.
func signature(ask *placement.Ask, traits ...bool) string {
	key := []byte{0}
	for i, set := range traits {
		if set {
			key[0] |= 1 << i
		}
	}
	key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(ask.Need)), uint64(len(ask.RoleNeeds)))
	for _, need := range ask.RoleNeeds {
		key = binary.AppendUvarint(key, uint64(need))
	}
	for _, part := range ask.Parts {
		shape := part.Pods[0].Shape.ID().Value()
		for _, n := range [...]int{part.Role, min(len(part.Pods), ask.Need), len(shape)} {
			key = binary.AppendVarint(key, int64(n))
		}
		key = append(key, shape...)
	}
	return string(key)
}
