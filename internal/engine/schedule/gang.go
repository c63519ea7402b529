package schedule

import (
	"maps"
	"slices"
	"time"

	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule/line"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// GangSpec describes a group of pods that start together.
type GangSpec struct {
	Queue string
	// Within a queue, gangs go by Policy.Order, then by age.
	Priority int32
	Created  time.Time
	// Sequence orders gangs that were created at the same time. Its first value stays.
	Sequence uint64

	// Prepaid is true for a gang that the other kind of quota has admitted. Of
	// its queue's bounds only the capability applies.
	Prepaid bool

	// Deadline, unless zero, is when it should have started. From then it is
	// admitted whatever the quota, and goes before other queues' claims.
	Deadline time.Time
	// RunTime, unless zero, is the longest that any of its pods says it will run.
	RunTime time.Duration
	// NeverEvicts keeps it from preempting and reclaiming.
	NeverEvicts bool
	// Barred, unless empty, is a reason of the caller's not to admit it.
	Barred string

	Bound BoundSpec
	// Units describes its subgroups, by kind.
	Units map[string]UnitSpec

	MinPods int
	// MinByRole is ignored if it adds up to more than MinPods.
	MinByRole map[string]int
	// MinResources is what admission sets aside. With none, the gang is always admitted.
	MinResources vector.Vector
}

// Phase is how far a gang has come.
type Phase int

// The phases.
const (
	Queued   Phase = iota // not admitted
	Admitted              // may create pods
	Started               // has had its minimum bound
	Short                 // some pods run, but fewer than the minimum
	Finished
)

// Gang is a group of pods and its place in line.
type Gang struct {
	Name string

	declared bool // false for one that only pods mention
	spec     GangSpec
	roles    []string // those with a minimum that counts, sorted
	kinds    []string // of subgroups, sorted
	queue    *queue
	admitted bool
	started  bool
	spent    bool // it has finished, and has had no pod to place since

	pods      map[*Pod]struct{}
	count     [states]int
	byRole    map[string]int // pods that count towards the minimum
	parts     map[partKey]*part
	units     map[UnitKey]unit
	sociable  int
	priority  int32 // of its first pod
	mixed     bool  // some pod has had another
	leaving   vector.Vector
	used      vector.Vector
	waiting   vector.Vector
	charge    quota.Charge
	chargedAs int32 // the priority
	owed      vector.Vector

	rank     rank
	place    line.Place[*Gang, refusal]
	wait     *Wait
	dirty    bool
	reported bool

	due             time.Time // its next review
	alarm           time.Time // its earliest entry in Engine.alarms
	assembling      bool
	incompleteSince time.Time
	partialSince    time.Time
	restUntil       time.Time
	rest            time.Duration
	restCause       string
	retryAt         time.Time // of a gang that Rules refused
	retryDelay      time.Duration
	refused         vector.Vector // what it last asked for in vain
	wokenAt         [2]int
	wakes           int
	futileUntil     time.Time

	nominated  int
	awaited    []*Pod
	lender     *Gang // on whose held room it was nominated, since it would end in time
	evictAfter time.Time
	evictDelay time.Duration
}

// Gang returns the named gang, or nil.
func (e *Engine) Gang(name string) *Gang { return e.gangs[name] }

// SetGang adds or changes a gang. stored is the phase on record, which is
// believed when the gang is new to the engine and ignored afterwards.
func (e *Engine) SetGang(name string, spec GangSpec, stored Phase) {
	g := e.gang(name)
	if g.declared && g.spec.equal(spec) {
		return
	}
	e.touch(g)
	if !g.declared {
		g.declared, g.admitted, g.started = true, stored >= Admitted, stored >= Started
		g.spent = stored == Finished
	} else {
		g.admitted = g.admitted && spec.Queue == g.spec.Queue // a new queue has promised nothing
		spec.Sequence = g.spec.Sequence
	}
	g.spec, g.roles, g.kinds = spec, nil, slices.Sorted(maps.Keys(spec.Units))
	sum := 0
	for _, minimum := range spec.MinByRole {
		sum += minimum
	}
	if sum <= spec.MinPods {
		g.roles = slices.Sorted(maps.Keys(spec.MinByRole))
	}
	if q := e.queue(spec.Queue); q != g.queue {
		e.leaveQueue(g)
		g.queue, q.gangs[g] = q, struct{}{}
	}
	g.outdateReleases()
}

func (s GangSpec) equal(other GangSpec) bool {
	return s.Queue == other.Queue && s.Prepaid == other.Prepaid && s.Priority == other.Priority && s.MinPods == other.MinPods &&
		s.Deadline.Equal(other.Deadline) && s.RunTime == other.RunTime && s.NeverEvicts == other.NeverEvicts && s.Barred == other.Barred &&
		s.Bound == other.Bound && maps.Equal(s.Units, other.Units) &&
		maps.Equal(s.MinByRole, other.MinByRole) && s.MinResources.Equal(other.MinResources)
}

// RemoveGang takes a gang away. Pods that stay behind are still charged to its queue.
func (e *Engine) RemoveGang(name string) {
	if g := e.gangs[name]; g != nil {
		e.touch(g)
		e.denominate(g)
		g.declared, g.admitted, g.started, g.wait = false, false, false, nil
		g.incompleteSince, g.partialSince, g.restUntil = time.Time{}, time.Time{}, time.Time{}
	}
}

// Spec returns what SetGang was last told.
func (g *Gang) Spec() GangSpec { return g.spec }

// Count returns how many of the gang's pods are in a state.
func (g *Gang) Count(s State) int { return g.count[s] }

// Pods yields the gang's pods in no particular order.
func (g *Gang) Pods(yield func(*Pod) bool) { maps.Keys(g.pods)(yield) }

// Assembling reports whether the gang was admitted lately and still lacks pods.
func (g *Gang) Assembling() bool { return g.assembling }

// Wait returns why the gang, or some of its pods, cannot go on, or nil.
func (g *Gang) Wait() *Wait { return g.wait }

// Phase returns how far the gang has come. Pods that are only Binding do not count yet.
func (g *Gang) Phase() Phase {
	switch {
	case !g.admitted:
		return Queued
	case (g.settled() || g.spent) && g.live()+g.count[Binding]+g.count[Nominated]+g.count[Waiting] == 0:
		return Finished
	case g.settled():
		return Started
	case g.started && g.count[Running] > 0:
		return Short
	default:
		return Admitted
	}
}

// stuck reports whether the gang is not getting anywhere, whatever others do.
func (g *Gang) stuck() bool {
	return g.wait.hopeless() || g.wait != nil && g.wait.Cause == Incomplete && !g.assembling
}

func (g *Gang) live() int { return g.count[Bound] + g.count[Running] }

func (g *Gang) settled() bool {
	return g.live()+g.count[Succeeded]+g.count[Failed] >= max(g.spec.MinPods, 1)
}

func (e *Engine) gang(name string) *Gang {
	g := e.gangs[name]
	if g == nil {
		g = &Gang{Name: name, pods: map[*Pod]struct{}{}, byRole: map[string]int{}}
		e.gangs[name] = g
	}
	return g
}

func (e *Engine) leaveQueue(g *Gang) {
	if q := g.queue; q != nil {
		g.setAssembling(false)
		g.outdateReleases()
		e.setCharge(g, quota.Charge{})
		delete(q.gangs, g)
		g.queue = nil
		e.retireQueue(q)
	}
}

func (g *Gang) join(p *Pod) {
	if len(g.pods) == 0 {
		g.priority = p.spec.Priority
	}
	g.pods[p], g.mixed = struct{}{}, g.mixed || p.spec.Priority != g.priority
	g.tally(p, 1)
	if p.spec.State == Waiting {
		g.enlist(p)
	}
}

func (g *Gang) leave(p *Pod) {
	delete(g.pods, p)
	g.tally(p, -1)
	if p.spec.State == Waiting {
		g.delist(p)
	}
}

func (g *Gang) tally(p *Pod, sign int) {
	state := p.spec.State
	g.count[state] += sign
	if state.counts() {
		g.byRole[p.spec.Role] += sign
	}
	g.tallyUnit(p, sign)
	if state == Leaving {
		g.leaving.Add(p.spec.Shape.Request, int64(sign))
	}
	if state.onNode() {
		g.used.Add(p.spec.Shape.Request, int64(sign))
		g.outdateReleases()
	} else if state == Waiting {
		g.waiting.Add(p.spec.Shape.Request, int64(sign))
		if p.spec.Sociable {
			g.sociable += sign
		}
	}
}
