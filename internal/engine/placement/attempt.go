package placement

import (
	"slices"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// attempt is one greedy pass over an ask.
type attempt struct {
	*Trial
	ask   *Ask
	start int // in the journal
	top   *Domain
	stops [][]*Node
	avoid map[*Node]bool

	roles        []int // still needed
	unitsTried   []bool
	unitsMet     []bool
	miss         *miss // the latest
	examined     bool  // some rule had a say
	unaffordable vector.Vector
}

func (t *attempt) placed() int { return len(t.journal) - t.start }

// spare returns how many more pods of any role are needed.
func (t *attempt) spare() int {
	need := t.ask.Need - t.placed()
	for _, left := range t.roles {
		need -= max(0, left)
	}
	return max(0, need)
}

func (t *attempt) wanted(part Part) int {
	if part.Role == NoRole {
		return 0
	}
	return max(0, t.roles[part.Role])
}

func (t *attempt) fill(parts []Part) bool {
	t.roles, t.unitsTried = slices.Clone(t.ask.RoleNeeds), make([]bool, len(t.ask.Units))
	t.unitsMet = make([]bool, len(t.ask.Units))
	kinds := slices.Clone(t.ask.UnitNeeds)
	for i, unit := range t.ask.Units {
		if unit.Kind != NoKind && kinds[unit.Kind] > 0 && t.takeUnit(i) {
			kinds[unit.Kind]--
		}
	}
	if slices.ContainsFunc(kinds, func(left int) bool { return left > 0 }) {
		return false
	}
	// A pod may have to wait for one that it must sit beside, so passes repeat
	// for as long as they place something.
	for before := -1; t.placed() > before && (before < 0 || t.examined); {
		before = t.placed()
		var unmet *miss
		for _, part := range parts {
			if t.take(part, t.wanted(part)); t.wanted(part) > 0 {
				unmet = t.miss
			}
		}
		for _, part := range parts {
			if t.wanted(part) == 0 {
				t.take(part, t.spare())
			}
		}
		for _, part := range parts {
			t.enlarge(part, t.wanted(part))
		}
		for _, part := range parts {
			t.enlarge(part, t.spare())
		}
		if t.placed() >= t.ask.Need && !slices.ContainsFunc(t.roles, func(left int) bool { return left > 0 }) {
			return true
		}
		if t.spare() == 0 {
			t.miss = unmet
		}
	}
	return false
}

// takeUnit places what a unit needs within its own bound, once, and reports whether it could.
func (t *attempt) takeUnit(index int) bool {
	if t.unitsTried[index] {
		return false
	}
	t.unitsTried[index] = true
	unit := t.ask.Units[index]
	if !t.meetUnit(t.ask.inner(unit)) {
		return false
	}
	for _, i := range unit.Parts {
		for _, p := range t.ask.Parts[i].Pods {
			if role := t.ask.Parts[i].Role; role != NoRole && p.node != nil {
				t.roles[role]--
			}
		}
	}
	t.unitsMet[index] = true
	return true
}

// enlarge adds up to want of the part's pods to their unit, if that is complete:
// a gang may need more of its pods than the unit itself does.
func (t *attempt) enlarge(part Part, want int) {
	if want == 0 || part.Unit == 0 || !t.unitsMet[part.Unit-1] {
		return
	}
	unit := t.ask.Units[part.Unit-1]
	bound := unit.Bound
	bound.Anchors = slices.Clone(bound.Anchors)
	for _, i := range unit.Parts {
		for _, p := range t.ask.Parts[i].Pods {
			if p.node != nil {
				bound.Anchors = append(bound.Anchors, p.node)
			}
		}
	}
	for i, p := range part.Pods {
		if p.node != nil {
			continue
		}
		if want == 0 || !t.meetUnit(&Ask{Need: 1, Bound: bound, Parts: []Part{{Role: NoRole, Pods: part.Pods[i : i+1]}}}) {
			return
		}
		if want, bound.Anchors = want-1, append(bound.Anchors, p.node); part.Role != NoRole {
			t.roles[part.Role]--
		}
	}
}

// meetUnit places pods of one unit, or notes why it cannot.
func (t *attempt) meetUnit(inner *Ask) bool {
	inner.Affordable = t.ask.Affordable
	shortage := t.meet(inner, t.top, t.stops)
	if shortage == nil {
		return true
	}
	if t.examined = t.examined || shortage.Particular; shortage.Pod != nil {
		t.miss = &miss{pod: shortage.Pod, refusal: shortage.Refusal}
		if shortage.Refusal == "" && inner.Bound.hard() {
			t.miss.refusal = "a subgroup finds no domain of its tier that takes it whole"
		}
	} else {
		t.unaffordable = shortage.Unaffordable
	}
	return false
}

// take places up to want of the part's pods or, if they belong to a unit, that.
func (t *attempt) take(part Part, want int) {
	if want > 0 && part.Unit > 0 {
		t.takeUnit(part.Unit - 1)
		return
	}
	var refused map[string]bool
	stops := t.stops
	for _, p := range part.Pods {
		if want == 0 {
			break
		}
		if p.node != nil || refused != nil && p.Rules != nil && refused[p.Rules.Kin()] {
			continue
		}
		if !t.affords(p.Shape.Request) {
			break
		}
		var avoid map[*Node]bool
		if t.placed() == 0 {
			avoid = t.avoid
		}
		missed := t.place(p, &stops, avoid)
		if missed == nil {
			t.examined = t.examined || t.journal[len(t.journal)-1].Exam != nil
			if want--; part.Role != NoRole {
				t.roles[part.Role]--
			}
			continue
		}
		if t.miss = missed; missed.exam == nil && missed.refusal == "" {
			break // there is no room for this shape
		}
		if t.examined = true; refused == nil {
			refused = map[string]bool{}
		}
		refused[p.Rules.Kin()] = true
	}
}

func (t *attempt) affords(request vector.Vector) bool {
	if t.ask.Affordable == nil {
		return true
	}
	t.spent.Add(request, 1)
	defer t.spent.Add(request, -1)
	if t.ask.Affordable(t.spent) {
		return true
	}
	t.unaffordable = slices.Clone(t.spent)
	return false
}

// reach adds to avoid the nodes that this attempt used or could have used: a
// first pod placed on any of them would end the same way.
func (t *attempt) reach(avoid map[*Node]bool) map[*Node]bool {
	if avoid == nil {
		avoid = map[*Node]bool{}
	}
	for _, placed := range t.journal[t.start:] {
		avoid[placed.Pod.node] = true
	}
	for n := range t.cluster.nodesIn(t.ask.Bound.Topology, t.top) {
		if t.miss.exam.Filter(n) == "" {
			avoid[n] = true
		}
	}
	return avoid
}

func (t *attempt) shortage() *Shortage {
	fit := min(t.placed(), t.ask.Need-1)
	if t.miss == nil && t.unaffordable == nil {
		t.miss = &miss{pod: t.ask.Parts[0].Pods[0], refusal: "its subgroups do not add up to the gang's minimum"}
	}
	if t.miss == nil {
		return &Shortage{Need: t.ask.Need, Fit: fit, Unaffordable: t.unaffordable, Particular: t.examined}
	}
	shortage := t.cluster.diagnose(t.ask, fit, t.miss, t.top)
	shortage.Particular, shortage.Unaffordable = t.examined, t.unaffordable
	return shortage
}
