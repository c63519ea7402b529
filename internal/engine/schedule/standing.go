package schedule

import (
	"cmp"
	"maps"
	"slices"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// Policy returns what Configure was last told.
func (e *Engine) Policy() Policy { return e.policy }

// Budgets returns those that cover a pod.
func (e *Engine) Budgets(p *Pod) []Budget { return e.budgetsOf(p.ID()) }

// Gangs yields the gangs in no particular order.
func (e *Engine) Gangs(yield func(*Gang) bool) { maps.Values(e.gangs)(yield) }

// Fellows yields the gangs of g's queue in no particular order.
func (g *Gang) Fellows(yield func(*Gang) bool) {
	if g.queue != nil {
		maps.Keys(g.queue.gangs)(yield)
	}
}

// Turn returns g's place, from 1, among the gangs of its queue that are in line
// for their minimum, and the first of them. It is 0 for a gang that is not.
func (g *Gang) Turn() (place, of int, first *Gang) {
	inLine := func(g *Gang) bool { return g.place.Bucket != nil && !g.rank.whole }
	if !inLine(g) {
		return 0, 0, nil
	}
	place, first = 1, g
	for other := range g.queue.gangs {
		if !inLine(other) {
			continue
		}
		if of++; ahead(other, g) {
			if place++; ahead(other, first) {
				first = other
			}
		}
	}
	return place, of, first
}

// Examine gives g a turn of its own, so that its Wait has present numbers even
// if it is deep in line, and works out what is held for whom.
func (r *Rehearsal) Examine(g *Gang) {
	e := r.e
	e.touch(g)
	r.Settle()
	if e.policy.Reserve && g.place.Bucket != nil {
		e.planClaims(g)
	}
}

// Way is where a gang would first have room, and who has that room now.
type Way struct {
	Nodes int
	// Held is true if the room is held for the gang as it comes free.
	Held bool
	// Pods must end first. They are in order of node, then of ending.
	Pods []*Pod
}

// WayFor is for a gang that lacks nodes. The Way is zero if no ending would make room.
func (r *Rehearsal) WayFor(g *Gang) (way Way) {
	e := r.e
	if g.count[Waiting] == 0 {
		return way
	}
	passed := e.pass(g)
	defer e.hold(passed, 1)
	spots, _ := e.forecast(e.ask(g))
	wanted := map[*placement.Node]vector.Vector{}
	for _, spot := range spots {
		sum := wanted[spot.Node]
		sum.Add(spot.Shape.Request, 1)
		wanted[spot.Node] = sum
	}
	way.Nodes, way.Held = len(wanted), len(wanted) > 0 && e.claimOf(g) != nil
	for _, n := range slices.SortedFunc(maps.Keys(wanted), func(a, b *placement.Node) int { return cmp.Compare(a.Name, b.Name) }) {
		wanted := wanted[n]
		wanted.Add(n.Used(), 1)
		lack := wanted.Above(n.Allocatable())
		for _, p := range r.byEnding(n) {
			if rest := lack.Above(p.spec.Shape.Request); !rest.Equal(lack) && p.gang != g {
				lack, way.Pods = rest, append(way.Pods, p)
			}
		}
	}
	return way
}

func (r *Rehearsal) byEnding(n *placement.Node) (pods []*Pod) {
	for _, placed := range n.Pods() {
		pods = append(pods, r.e.pods[placed.ID])
	}
	slices.SortFunc(pods, func(a, b *Pod) int {
		x, _ := r.Ends(a)
		y, _ := r.Ends(b)
		return cmp.Or(cmp.Compare(btoi(a.spec.Lasting), btoi(b.spec.Lasting)), cmp.Compare(btoi(x.IsZero()), btoi(y.IsZero())), x.Compare(y), cmp.Compare(a.ID(), b.ID()))
	})
	return pods
}

// Believe is for an engine that only rehearses: it takes over whether another has admitted a gang.
func (e *Engine) Believe(gang string, stored Phase) {
	if g := e.gangs[gang]; g != nil && g.declared && g.admitted != (stored >= Admitted) {
		e.touch(g)
		g.admitted = stored >= Admitted
	}
}

// Claimants returns the gangs that have a claim to nodes as they come free.
func (e *Engine) Claimants() (gangs []*Gang) {
	for _, c := range e.claims {
		gangs = append(gangs, c.gang)
	}
	return gangs
}
