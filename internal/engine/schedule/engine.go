// Package schedule decides who goes next: which gangs are admitted to their
// queue, which get nodes, and why the others wait.
//
// Callers describe the world as it changes and then call Run. The engine has
// no clock and does no work between calls. It is not safe for concurrent use.
package schedule

import (
	"time"

	"fairlead.dev/fairlead/internal/engine/heap"
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// Engine is the scheduling state of one cluster.
type Engine struct {
	// Workloads admits by flavor quota. Run runs it too.
	Workloads *admission.Engine

	nodes    *placement.Cluster
	pool     *quota.Pool
	policy   Policy
	topology *placement.Topology
	total    vector.Vector
	queues   map[string]*queue
	byName   []*queue // shares in a tree do not order queues totally, so it matters which is met first
	gangs    map[string]*Gang
	pods     map[string]*Pod

	now     time.Time
	runs    int
	dirty   []*Gang
	news    news
	alarms  *heap.Heap[alarm]
	owed    vector.Vector // what running gangs were promised beyond what they have
	outcome Outcome

	restricted map[string]struct{}
	classes    map[string]classInUse
	squatters  squatters
	measured   []string // the classes by which the restricted nodes were last judged

	claims     []*claim
	contested  bool                         // some gang may be due a claim
	backfilled map[string]map[*Pod]struct{} // by claimant

	sparing   bool // see StopEvictions
	nominees  []*Gang
	entitled  *Gang // the nominee that is now taking the room made for it
	lender    *Gang // its lender
	lowest    int32 // the lowest priority of the pods that it had nominated
	leaving   map[*Pod]struct{}
	budgetsOf func(pod string) []Budget
	debts     map[string]int // evictions that each budget does not show yet

	rehearsal *Rehearsal // nil outside one
}

// news is what has happened since parked gangs were last considered.
type news struct {
	freed          map[*placement.Node]struct{}
	nodesChanged   bool
	classesChanged bool
	unheld         bool // room is no longer held, or not for as long
	reviewed       bool // some gang has changed
	arrived        bool // a pod came to a node
	disturbed      bool // something that only Rules read has changed
}

// New returns an engine with no nodes, queues or pods.
func New(policy Policy) *Engine {
	e := &Engine{
		pool: quota.NewPool(), restricted: map[string]struct{}{}, classes: map[string]classInUse{},
		squatters:  squatters{byNode: map[string]vector.Vector{}},
		backfilled: map[string]map[*Pod]struct{}{}, leaving: map[*Pod]struct{}{}, debts: map[string]int{},
		budgetsOf: func(string) []Budget { return nil },
		nodes:     placement.NewCluster(policy.Scoring),
		queues:    map[string]*queue{}, gangs: map[string]*Gang{}, pods: map[string]*Pod{},
		Workloads: admission.New(),
		alarms:    heap.New(func(a, b alarm) bool { return a.at.Before(b.at) }, nil),
		news:      news{freed: map[*placement.Node]struct{}{}},
	}
	e.Configure(policy)
	e.SetTopology(nil)
	return e
}

// SetNode adds a node or says that it has changed in a way that matters to placement.
func (e *Engine) SetNode(name string, allocatable vector.Vector) {
	e.nodes.SetNode(name, allocatable)
	e.news.nodesChanged = true
}

// RemoveNode takes a node away.
func (e *Engine) RemoveNode(name string) {
	e.nodes.RemoveNode(name)
	delete(e.restricted, name)
	e.news.nodesChanged = true
}

// Delegate is placement.Cluster.Delegate.
func (e *Engine) Delegate(dims []vector.Dim) {
	if e.nodes.Delegate(dims) {
		e.news.nodesChanged = true
	}
}

// Disturb says that something which pods' Rules read has changed.
func (e *Engine) Disturb() { e.news.disturbed = true }

// Nodes returns the placement engine, for questions and for trials that are rolled back.
func (e *Engine) Nodes() *placement.Cluster { return e.nodes }

// Node returns the named node, or nil.
func (e *Engine) Node(name string) *placement.Node { return e.nodes.Node(name) }

// Outcome is what one Run decided.
type Outcome struct {
	Workloads admission.Outcome
	// Admitted gangs may now create their pods.
	Admitted []*Gang
	// Placements are already charged to their nodes and queues. A gang's later
	// placements count on its earlier ones, so they are bound in this order. A
	// pod that cannot be bound is given back with Unbind.
	Placements []Placement
	Evictions  []Eviction
	// Release is the bound pods of gangs that could not be completed in time.
	Release []*Pod
	// Refused is the exams that no node passed.
	Refused []placement.Exam
	// Gangs and Queues name those whose state or usage may have changed.
	Gangs  []*Gang
	Queues []string
	// Next, unless zero, is when Run must be called even if nothing else happens.
	Next time.Time
}

// Placement is pods that must be bound all together or not at all.
type Placement struct {
	Gang *Gang
	Pods []placement.Assignment
	// Backfill, if set, is to be recorded on the pods, and described in their PodSpec from then on.
	Backfill Backfill
}

type alarm struct {
	at   time.Time
	gang *Gang
}

// revisit has g reviewed at a given time, unless it is reviewed before.
func (e *Engine) revisit(g *Gang, at time.Time) {
	e.rehearsal.noteGang(g)
	if g.due.IsZero() || at.Before(g.due) {
		g.due = at
	}
	if g.alarm.IsZero() || g.due.Before(g.alarm) {
		g.alarm = g.due
		e.alarms.Push(alarm{g.due, g})
	}
}

func (e *Engine) ringAlarms() {
	for e.alarms.Len() > 0 && !e.alarms.Top().at.After(e.now) {
		rung := e.alarms.Pop()
		g := rung.gang
		if !g.alarm.Equal(rung.at) {
			continue
		}
		e.rehearsal.noteGang(g)
		if g.alarm = (time.Time{}); g.due.After(e.now) {
			e.revisit(g, g.due)
		} else if !g.due.IsZero() {
			e.touch(g)
		}
	}
}
