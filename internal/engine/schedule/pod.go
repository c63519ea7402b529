package schedule

import (
	"time"

	"fairlead.dev/fairlead/internal/engine/placement"
)

// State is where a pod is in its life.
type State int

// The states. From Nominated to Leaving a pod takes room on a node.
const (
	Held      State = iota // not to be placed: gated, or another scheduler's
	Waiting                // to be placed
	Nominated              // waiting for victims to leave its node
	Binding                // placed by Run, and not yet seen on its node
	Bound
	Running
	Leaving
	Succeeded
	Failed
	states
)

func (s State) onNode() bool { return s >= Nominated && s <= Leaving }

// counts reports whether the pod counts towards its gang's minimum.
func (s State) counts() bool { return s >= Nominated && s <= Running || s == Succeeded }

// PodSpec describes a pod.
type PodSpec struct {
	// Gang is empty for a pod that merely takes room.
	Gang string
	Role string
	// Within a gang, pods go by higher Priority, then lower Index, then Name.
	Priority int32
	Index    int
	Name     string
	// Ours is false for a pod that another scheduler placed, which is never released.
	Ours bool
	// Sociable is true if its Rules can be met by another pod's arrival.
	Sociable bool
	Unit     UnitKey

	// RunTime, unless zero, is the longest that it says it will run, from Started.
	RunTime time.Duration
	Started time.Time
	// Lasting is true for a pod that is not expected to end, such as a service's.
	Lasting  bool
	Backfill Backfill
	// Protected pods are not evicted, and no pod is before ProtectedUntil.
	Protected      bool
	ProtectedUntil time.Time

	Shape *placement.Shape
	Rules placement.Rules
	State State
	Node  string
}

// Pod is a pod that the engine knows.
type Pod struct {
	placed placement.Pod
	spec   PodSpec
	gang   *Gang

	evictor *Gang // until it is seen to be leaving
	debts   []string
	// For the search for victims.
	supposed bool
	claims   int
}

func (p *Pod) runTime() time.Duration {
	own := p.spec.RunTime
	if p.gang != nil && p.gang.spec.RunTime > 0 && (own == 0 || p.gang.spec.RunTime < own) {
		return p.gang.spec.RunTime
	}
	return own
}

// ends returns when a placed pod's declared time is up, or zero. One that was
// backfilled is held to what it declared then.
func (p *Pod) ends() time.Time {
	if p.spec.Backfill.Claimant != "" {
		return p.spec.Backfill.Until
	}
	if runTime := p.runTime(); runTime > 0 && !p.spec.Started.IsZero() {
		return p.spec.Started.Add(runTime)
	}
	return time.Time{}
}

// ID returns what SetPod called it.
func (p *Pod) ID() string { return p.placed.ID }

// Spec returns the pod as the engine sees it.
func (p *Pod) Spec() PodSpec { return p.spec }

// Pod returns the pod with this ID, or nil.
func (e *Engine) Pod(id string) *Pod { return e.pods[id] }

// SetPod adds or changes a pod. What Run has decided about it stands for as
// long as the description lags behind.
func (e *Engine) SetPod(id string, spec PodSpec) {
	p := e.pods[id]
	if p == nil {
		p = &Pod{placed: placement.Pod{ID: id}}
		e.pods[id] = p
	}
	switch old := p.spec; {
	case spec.State == Waiting && (old.State == Binding || old.State == Nominated):
		spec.State, spec.Node, spec.Started = old.State, old.Node, old.Started
	case p.evictor != nil && (spec.State == Bound || spec.State == Running):
		spec.State = Leaving
	case p.evictor != nil:
		e.settleDebt(p)
	}
	// A tenant who edits the record must not escape it.
	if p.spec.Backfill.Claimant != "" && spec.State.onNode() {
		spec.Backfill = p.spec.Backfill
	}
	e.change(p, spec)
}

// Reconsider says that something about a pod has changed which only Rules read.
func (e *Engine) Reconsider(id string) {
	if p := e.pods[id]; p != nil && p.spec.State.onNode() {
		e.Disturb()
	} else if p != nil && p.gang != nil {
		e.touch(p.gang)
	}
}

// RemovePod forgets a pod.
func (e *Engine) RemovePod(id string) {
	if p := e.pods[id]; p != nil {
		e.settleDebt(p)
		e.change(p, PodSpec{})
		delete(e.pods, id)
	}
}

// Unbind gives back a pod that Run placed and that could not be bound. Its gang
// rests for a while, longer each time, and meanwhile gives cause as its reason.
func (e *Engine) Unbind(id, cause string, now time.Time) {
	p := e.pods[id]
	if p == nil || p.spec.State != Binding {
		return
	}
	spec := p.spec
	spec.State, spec.Node, spec.Backfill = Waiting, "", Backfill{}
	e.change(p, spec)
	if g := p.gang; g != nil && !now.Before(g.restUntil) {
		g.rest = min(max(2*g.rest, minRest), maxRest)
		g.restUntil, g.restCause = now.Add(g.rest), cause
	}
}

const (
	minRest = 100 * time.Millisecond
	maxRest = 30 * time.Second
)

func (e *Engine) change(p *Pod, spec PodSpec) {
	old := p.spec
	if old.Shape != nil && spec.Shape != nil && old.Shape.ID() == spec.Shape.ID() {
		spec.Shape = old.Shape
	}
	if spec == old {
		return
	}
	stays := old.State.onNode() && spec.State.onNode() && old.Node == spec.Node && old.Shape == spec.Shape && old.Rules == spec.Rules
	if old.State.onNode() && !stays {
		e.news.freed[p.placed.Node()] = struct{}{}
		e.nodes.Vacate(&p.placed)
	}
	// Spread constraints stop counting a pod as soon as it is told to leave.
	e.news.disturbed = e.news.disturbed || stays && spec.State == Leaving
	e.regroup(p, spec)
	if spec.State.onNode() && !stays {
		e.nodes.Occupy(&p.placed, spec.Node)
		e.news.arrived = true
	}
}

func (e *Engine) regroup(p *Pod, spec PodSpec) {
	e.rehearsal.notePod(p)
	if p.gang != nil {
		e.touch(p.gang)
		p.gang.leave(p)
		p.gang = nil
	}
	e.index(p, -1)
	defer e.index(p, 1)
	p.spec, p.placed.Shape, p.placed.Rules = spec, spec.Shape, spec.Rules
	if spec.Gang != "" {
		p.gang = e.gang(spec.Gang)
		e.touch(p.gang)
		p.gang.join(p)
	}
}

func (e *Engine) index(p *Pod, sign int) {
	e.countClass(p.spec, sign)
	e.countSquatter(p.spec, int64(sign))
	member := func(set map[*Pod]struct{}) {
		if sign > 0 {
			set[p] = struct{}{}
		} else {
			delete(set, p)
		}
	}
	if p.spec.State == Leaving {
		member(e.leaving)
	}
	if claimant := p.spec.Backfill.Claimant; claimant != "" && p.spec.Gang != "" && p.spec.State.onNode() {
		if e.backfilled[claimant] == nil {
			e.backfilled[claimant] = map[*Pod]struct{}{}
		}
		if member(e.backfilled[claimant]); len(e.backfilled[claimant]) == 0 {
			delete(e.backfilled, claimant)
		}
	}
}
