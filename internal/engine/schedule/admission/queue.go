package admission

import (
	"cmp"
	"reflect"
	"time"

	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule/line"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// QueueSpec describes a queue.
type QueueSpec struct {
	// Grants has an entry for each resource of each flavor of each group.
	quota.NodeSpec
	Groups []Group
	// Halted queues admit nothing. They still lend.
	Halted bool
	// Strict makes the first workload hold up the rest.
	Strict bool
	// ByUsage orders the local queues by what they have used lately.
	ByUsage bool

	// SkipBorrowing and SkipPreempting look past a flavor that needs that.
	SkipBorrowing, SkipPreempting bool
	// PreferPreempting picks, of the flavors looked at, the one that borrows
	// least, and not the one that preempts least.
	PreferPreempting bool

	// Within and Reclaim say whom its workloads may preempt, in this queue and
	// in others that borrow.
	Within, Reclaim Policy
	// ReclaimWhileBorrowing allows reclaiming, under classic rules, for a workload
	// that itself borrows: from lower priorities, up to BorrowThreshold if set.
	ReclaimWhileBorrowing bool
	BorrowThreshold       *int32
	// MinRunTime protects its own workloads from preemption for this long.
	MinRunTime time.Duration
	// Delayed lists the flavors whose nodes come only once quota is reserved.
	Delayed []string
}

// Group is resources that a pod set must take from one flavor.
type Group struct {
	Resources []vector.Dim
	Flavors   []string
}

// Policy says which priorities may be preempted.
type Policy int

// The policies.
const (
	Never Policy = iota
	Lower
	LowerOrNewerEqual
	Any
)

// Tally counts the workloads of a queue or a local queue.
type Tally struct {
	// Inadmissible is the part of Pending that has been refused, or is Held.
	Pending, Inadmissible int
	// Admitted is the part of Reserving that may run.
	Reserving, Admitted int
	// Reserved and Used are the quota of those two.
	Reserved, Used map[quota.CellName]int64
}

type ledger struct {
	pending, held, reserving, admitted int
	reserved, used                     vector.Vector // by cell
	reported                           bool
}

type (
	bucket = line.Bucket[*Workload, refusal]
	queue  struct {
		name     string
		declared bool // false for one that only workloads mention
		spec     QueueSpec
		groups   []group
		covered  []bool // by resource
		node     *quota.Node
		tree     *tree // nil until the forest is rebuilt
		line     *line.Line[*Workload, refusal]
		members  map[*Workload]struct{}
		charged  map[*Workload]struct{} // reserved, or holding
		ledger   ledger
		gate     gate
		weakest  weakest
	}
)

type group struct {
	Group
	cells [][]quota.Cell // by flavor, then resource
}

// SetQueue adds or changes a queue.
func (e *Engine) SetQueue(name string, spec QueueSpec) {
	if q := e.queue(name); !q.declared || !reflect.DeepEqual(q.spec, spec) {
		e.respecify(q, spec, true)
	}
}

// RemoveQueue takes a queue away. Its workloads wait for it, or keep what they reserved.
func (e *Engine) RemoveQueue(name string) {
	if q := e.queues[name]; q != nil {
		e.respecify(q, QueueSpec{}, false)
		e.retire(q)
	}
}

func (e *Engine) respecify(q *queue, spec QueueSpec, declared bool) {
	var waiting []*Workload
	if spec.Strict != q.spec.Strict || spec.ByUsage != q.spec.ByUsage {
		waiting = q.line.All()
	}
	for _, w := range waiting {
		w.place.Bucket.Remove(w)
	}
	q.spec, q.declared, q.groups, q.covered, e.reshaped = spec, declared, nil, nil, true
	for _, w := range waiting {
		e.enqueue(w)
	}
	e.forest.SetLeaf(q.name, spec.NodeSpec)
	for _, g := range spec.Groups {
		cells := make([][]quota.Cell, len(g.Flavors))
		for _, resource := range g.Resources {
			q.covered = append(q.covered, make([]bool, max(0, int(resource)+1-len(q.covered)))...)
			q.covered[resource] = true
			for i, flavor := range g.Flavors {
				cells[i] = append(cells[i], e.forest.Cell(quota.CellName{Flavor: flavor, Resource: resource}))
			}
		}
		q.groups = append(q.groups, group{g, cells})
	}
	e.report(q, nil)
}

// SetCohort declares or changes a cohort.
func (e *Engine) SetCohort(name string, spec quota.NodeSpec) {
	e.forest.SetCohort(name, spec)
	e.reshaped = true
}

// RemoveCohort takes away a cohort's quota and parent.
func (e *Engine) RemoveCohort(name string) {
	e.forest.RemoveCohort(name)
	e.reshaped = true
}

func (e *Engine) queue(name string) *queue {
	q := e.queues[name]
	if q == nil {
		q = &queue{name: name, node: e.forest.SetLeaf(name, quota.NodeSpec{}), members: map[*Workload]struct{}{}, charged: map[*Workload]struct{}{}}
		q.line = line.New(func(a, b *Workload) bool { return e.compare(q, a, b) < 0 }, func(w *Workload) *line.Place[*Workload, refusal] { return &w.place })
		e.queues[name], e.reshaped = q, true
	}
	return q
}

func (e *Engine) retire(q *queue) {
	if !q.declared && len(q.members) == 0 {
		e.forest.RemoveLeaf(q.name)
		delete(e.queues, q.name)
		e.reshaped = true
	}
}

func (e *Engine) byUsage(q *queue) bool { return q.spec.ByUsage && e.settings.Usage.HalfLife > 0 }

func (e *Engine) compare(q *queue, a, b *Workload) int {
	if e.byUsage(q) && a.local.usage != b.local.usage {
		return cmp.Compare(a.local.usage, b.local.usage)
	}
	return seniority(a, b)
}

func seniority(a, b *Workload) int {
	if a.spec.Priority != b.spec.Priority {
		return cmp.Compare(b.spec.Priority, a.spec.Priority)
	}
	if order := a.spec.Queued.Compare(b.spec.Queued); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.spec.Sequence, b.spec.Sequence), cmp.Compare(a.ID, b.ID))
}

func (e *Engine) report(q *queue, local *localQueue) {
	if q != nil && !q.ledger.reported {
		q.ledger.reported, e.outcome.Queues = true, append(e.outcome.Queues, q.name)
	}
	if local != nil && !local.ledger.reported {
		local.ledger.reported, e.outcome.LocalQueues = true, append(e.outcome.LocalQueues, local.name)
	}
}

func (e *Engine) tally(l *ledger) Tally {
	named := func(v vector.Vector) map[quota.CellName]int64 {
		amounts := map[quota.CellName]int64{}
		for cell, amount := range v.All {
			amounts[e.forest.Name(cell)] = amount
		}
		return amounts
	}
	return Tally{Pending: l.pending, Inadmissible: l.held, Reserving: l.reserving, Admitted: l.admitted, Reserved: named(l.reserved), Used: named(l.used)}
}

// The questions below are for after a Run.

// Tally counts a queue's workloads. Quota that is only held for a preemptor is left out.
func (e *Engine) Tally(queue string) (tally Tally) {
	if q := e.queues[queue]; q != nil {
		tally = e.tally(&q.ledger)
		for _, b := range q.line.Parked() {
			if !q.spec.Strict {
				tally.Inadmissible += b.Len()
			}
		}
	}
	return tally
}

// Backlog sums what a queue's waiting workloads ask for, at their full counts.
func (e *Engine) Backlog(queue string) (asked vector.Vector) {
	if q := e.queues[queue]; q != nil {
		for w := range q.members {
			if w.spec.Reservation != nil {
				continue
			}
			for _, set := range w.spec.PodSets {
				asked.Add(set.Request, int64(set.Count))
				asked.Set(vector.Pods, asked.At(vector.Pods)+int64(set.Count))
			}
		}
	}
	return asked
}

// Node returns a queue's place in its tree, for its share and whether it is cyclic, or nil.
func (e *Engine) Node(queue string) *quota.Node {
	if q := e.queues[queue]; q != nil {
		return q.node
	}
	return nil
}

// CohortNode is Node for a cohort.
func (e *Engine) CohortNode(cohort string) *quota.Node { return e.cohorts[cohort] }

// Pending lists a queue's waiting workloads in order, those that await their
// victims first. It leaves out those that are Held.
func (e *Engine) Pending(queue string) (pending []*Workload) {
	q := e.queues[queue]
	if q == nil || q.tree == nil {
		return nil
	}
	for _, w := range q.tree.holders {
		if w.queue == q {
			pending = append(pending, w)
		}
	}
	return append(pending, q.line.All()...)
}
