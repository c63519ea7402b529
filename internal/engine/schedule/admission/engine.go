// Package admission is the part of scheduling that gives workloads quota in
// trees of queues that borrow and lend: who goes next, on which flavors, and
// who must make room.
//
// Callers describe the world as it changes; schedule.Engine.Run runs it.
package admission

import (
	"time"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
)

// Settings hold for all queues. They are given before anything else.
type Settings struct {
	// FairSharing lists the strategies to try in turn. With none, order and
	// preemption are classic.
	FairSharing []Strategy
	// BlockAdmission admits nothing while a reservation is Unready.
	BlockAdmission bool
	// Usage, unless its HalfLife is zero, turns on admission fair sharing.
	Usage UsageSettings
}

// Engine is the state of all queues and workloads.
type Engine struct {
	settings  Settings
	forest    *quota.Forest
	queues    map[string]*queue
	locals    map[string]*localQueue
	workloads map[string]*Workload
	// successors finds, by the ID of a workload, the reserved one that replaces it.
	successors map[string]*Workload
	budgets    budgets
	sparing    bool // see StopEvictions

	reshaped bool // the forest must be rebuilt
	trees    []*tree
	cohorts  map[string]*quota.Node
	byNode   map[*quota.Node]*queue
	unready  int

	overlay *placement.Overlay
	sites   map[string]*site    // by flavor
	cramped map[*queue]struct{} // those that may have a bucket parked for room
	// unplaced has the reservations that need room, and whether each has been tried.
	unplaced map[*Workload]bool
	reranked bool // a reservation's priority has changed

	now        time.Time
	nextSample time.Time
	outcome    Outcome
	blanks     []*plan // see discard
}

// tree is the queues that share a root cohort, or one queue that has none.
type tree struct {
	root   *quota.Node
	queues []*queue
	// version moves with every change that could alter a decision.
	version int
	dirty   bool
	// retryAt is when a minimum run time that stood in someone's way ends, or a hold's patience.
	retryAt time.Time

	holders  []*Workload
	evicting map[*Workload]struct{}
	// preemptions counts by preemptor, since a workload last ended.
	preemptions map[*Workload]int
	outlook     outlook
}

// New returns an engine with no queues.
func New() *Engine {
	return &Engine{
		forest: quota.NewForest(), queues: map[string]*queue{}, locals: map[string]*localQueue{},
		workloads: map[string]*Workload{}, successors: map[string]*Workload{},
		sites: map[string]*site{}, cramped: map[*queue]struct{}{}, unplaced: map[*Workload]bool{},
	}
}

// Configure gives the engine its settings.
func (e *Engine) Configure(settings Settings) { e.settings = settings }

// StopEvictions keeps the engine from preempting or stranding any workload, or lets it again.
func (e *Engine) StopEvictions(stopped bool) {
	e.sparing = stopped
	e.FlavorsChanged()
	for w := range e.unplaced {
		e.unplaced[w] = false
	}
}

// Outcome is what one Run decided.
type Outcome struct {
	// Admissions are already charged. Each is either recorded, and then described
	// to SetWorkload as a Reservation, or given back with Withdraw.
	Admissions []Admission
	// Preemptions must be carried out, however many tries that takes. The quota
	// that they free is held for the preemptor.
	Preemptions []Preemption
	// Placed has reservations with new Lots, which are already promised. The
	// next SetWorkload says whether they were recorded.
	Placed   []Admission
	Unplaced []Unplaced
	// Stranded lists those with no room in place of their Failed leaf, which must be evicted.
	Stranded []*Workload
	// Waiting lists the workloads whose Wait is new.
	Waiting []*Workload
	// Queues and LocalQueues name those whose Tally or Consumption may have changed.
	Queues, LocalQueues []string
	// Reshaped is true if any queue's Cyclic, or anyone's share, may have changed with the trees.
	Reshaped bool
	// Next, unless zero, is when Run must be called even if nothing else happens.
	Next time.Time
}

// Admission grants a workload, as it was last described, quota in its queue.
type Admission struct {
	Workload *Workload
	// PodSets follows the order of the workload's.
	PodSets []Assignment
}

// Assignment is what one pod set got.
type Assignment struct {
	Count int
	// Uses has the flavor and the total of each resource that it is charged for.
	Uses []Use
	// Lots says where the pods go, by rank, on a flavor with a topology. The engine adds its Levels.
	Lots   []placement.Lot
	Levels []string
	// Delayed is true while they are still to be worked out.
	Delayed bool
}

// Use is an amount of one resource of one flavor.
type Use struct {
	quota.CellName
	Amount int64
}

// Preemption evicts Victim to make room for Preemptor.
type Preemption struct {
	Victim, Preemptor *Workload
	Ground            Ground
}

// Ground is the rule that allows a preemption.
type Ground int

// The grounds.
const (
	InQueue Ground = iota
	Reclamation
	ReclaimWhileBorrowing
	FairShare
)

func (t *tree) changed() {
	if t != nil {
		t.version++
		t.dirty = true
	}
}

// rebuild regroups the queues after a change to any queue or cohort, and gives
// every workload another try.
func (e *Engine) rebuild() {
	e.FlavorsChanged()
	var roots []*quota.Node
	roots, e.cohorts = e.forest.Rebuild()
	e.trees, e.byNode = nil, make(map[*quota.Node]*queue, len(e.queues))
	for _, q := range e.queues {
		e.byNode[q.node] = q
	}
	for _, root := range roots {
		t := &tree{root: root, version: 1, dirty: true, evicting: map[*Workload]struct{}{}, preemptions: map[*Workload]int{}}
		e.gather(t, root)
		e.trees = append(e.trees, t)
	}
	e.reshaped, e.outcome.Reshaped = false, true
}

// FlavorsChanged says that pod sets' Eligible may now answer differently.
func (e *Engine) FlavorsChanged() {
	for _, t := range e.trees {
		for t.changed(); len(t.holders) > 0; {
			e.recharge(t.holders[0])
		}
	}
	for _, q := range e.queues {
		q.line.Wake(func(*bucket) bool { return true })
	}
}

func (e *Engine) gather(t *tree, n *quota.Node) {
	if q := e.byNode[n]; q != nil {
		q.tree, t.queues = t, append(t.queues, q)
		for w := range q.charged {
			if w.evicting {
				t.evicting[w] = struct{}{}
			}
		}
	}
	for _, child := range n.Children {
		e.gather(t, child)
	}
}
