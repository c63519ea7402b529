package placement

import (
	"cmp"
	"slices"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// Ask is a choice of pods, of which a minimum must be placed together.
type Ask struct {
	// Parts come in order of preference.
	Parts []Part
	// Need is how many pods to place in all, and RoleNeeds how many of them
	// must have each role. Need is at least their sum.
	Need      int
	RoleNeeds []int
	// Units are groups of parts that go whole or not at all. UnitNeeds says how
	// many of each kind must go; Need is at least what those take.
	Units     []Unit
	UnitNeeds []int
	Bound     Bound
	// Affordable, if set, says whether the pods placed may ask for this much in all.
	Affordable func(vector.Vector) bool
}

// Part is pods of one role and shape, in order of preference.
type Part struct {
	// Role indexes RoleNeeds. NoRole counts towards Need only.
	Role int
	Pods []*Pod
	// Unit, unless zero, is one more than an index of Units.
	Unit int
}

// Unit is a gang within the gang, with a bound of its own inside the gang's.
type Unit struct {
	// Kind indexes UnitNeeds. A unit of NoKind counts towards no such need.
	Kind int
	// Need of the pods in these Parts, given by index, must be placed.
	Need  int
	Parts []int
	Bound Bound
}

// NoKind is the kind of a unit that is already counted.
const NoKind = -1

// NoRole is the role of pods that have no minimum of their own.
const NoRole = -1

func (p Part) shape() *Shape { return p.Pods[0].Shape }

// Least returns, for each resource, the least that any choice of pods asks for.
func (a *Ask) Least() vector.Vector {
	var least vector.Vector
	for _, part := range a.Parts {
		least.Add(part.shape().Request, 0)
	}
	parts := slices.Clone(a.Parts)
	left := make([]int, len(parts))
	for d := range vector.Dim(len(least)) {
		slices.SortFunc(parts, func(x, y Part) int { return cmp.Compare(x.shape().Request.At(d), y.shape().Request.At(d)) })
		take := func(i, count int) int {
			count = min(count, left[i])
			left[i] -= count
			least[d] = min(vector.Unlimited, least[d]+vector.Times(parts[i].shape().Request.At(d), count))
			return count
		}
		need, roles := a.Need, slices.Clone(a.RoleNeeds)
		for i, part := range parts {
			if left[i] = len(part.Pods); part.Role != NoRole {
				taken := take(i, roles[part.Role])
				need, roles[part.Role] = need-taken, roles[part.Role]-taken
			}
		}
		for i := range parts {
			need -= take(i, need)
		}
	}
	return least
}

// countable returns how many of the pods needed could be placed if each shape
// had room to itself, and the shape that falls shortest.
func (a *Ask) countable(room func(*Shape) int) (fit int, short *Shape) {
	shared := make(map[ShapeID]int, len(a.Parts)) // room not yet given to a part
	roleRoom := make(map[ShapeID]int)
	roles := slices.Clone(a.RoleNeeds)
	var total, worst int
	for _, part := range a.Parts {
		s := part.shape()
		if _, seen := shared[s.id]; !seen {
			shared[s.id] = room(s)
			roleRoom[s.id] = shared[s.id]
		}
		placed := min(len(part.Pods), shared[s.id])
		shared[s.id] -= placed
		total += placed
		if part.Role != NoRole {
			roles[part.Role] -= min(len(part.Pods), roleRoom[s.id], roles[part.Role])
		}
		if lack := len(part.Pods) - placed; lack > worst {
			worst, short = lack, s
		}
	}
	unmet := 0
	for _, part := range a.Parts {
		if part.Role != NoRole && roles[part.Role] > 0 && len(part.Pods) > roleRoom[part.shape().id] {
			unmet, short = unmet+roles[part.Role], part.shape()
			roles[part.Role] = 0
		}
	}
	return min(total, a.Need-unmet), short
}
