package admission

import (
	"encoding/binary"
	"slices"
	"time"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule/line"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// WorkloadSpec describes a workload that has not finished.
type WorkloadSpec struct {
	// Queue is where it waits or, if it has a Reservation, where that is.
	Queue      string
	LocalQueue string
	// Within a queue, workloads go by higher Priority, earlier Queued, then lower Sequence.
	Priority int32
	Queued   time.Time
	Sequence uint64
	PodSets  []PodSet
	// Replaces is the ID of a reserved workload that this one grows out of. It
	// gets the same flavors, and the two together cost only the larger of each amount.
	Replaces string
	// Job is what the Registry calls the owner of its pods, if not its ID.
	Job string

	// Held keeps it out of line, for a reason of the caller's. It counts as pending.
	Held bool
	// Reservation is the quota that it has on record.
	Reservation *Reservation
}

// PodSet is identical pods.
type PodSet struct {
	Name string
	// MinCount, unless zero, is the fewest pods that it will settle for.
	Count, MinCount int
	// Request is for one pod, and leaves out vector.Pods.
	Request vector.Vector
	// Eligible says why the pods cannot run on a flavor, or returns "". Nil
	// accepts all. Class is equal for pod sets whose Eligible, Topology and Shape are alike.
	Eligible func(flavor string) string
	Class    string
	// Topology is nil for pods that ask for none.
	Topology *Topology
	// Shape returns what one pod is to nodes once it has these flavors. If a workload
	// may get or has a flavor with a site, all its pod sets must be described, with one.
	Shape func(flavors []string) *placement.Shape
}

// Reservation is quota that a workload has been given.
type Reservation struct {
	// PodSets follows the order of the workload's, with amounts for the pods that still count.
	PodSets []Assignment
	Since   time.Time
	// Admitted is when it was allowed to run, or zero.
	Admitted time.Time
	// Evicted is true once it has been told to stop.
	Evicted bool
	// Unready is true if it is admitted, or about to be, and its pods are not ready.
	Unready bool
	// Due asks for the Lots of its Delayed pod sets. Failed asks for others in place of one leaf's.
	Due    bool
	Failed string
}

// Workload is a workload that the engine knows.
type Workload struct {
	ID string

	spec  WorkloadSpec
	key   string // of its bucket
	queue *queue
	local *localQueue
	place line.Place[*Workload, refusal]
	wait  *Wait
	told  bool

	// assumed is true from an Admission until that is seen on record.
	assumed  bool
	evicting bool
	hold     *plan
	charge   []quota.Amount
	promise  *placement.Promise // of its reservation or its hold
}

// Spec returns the workload as the engine sees it.
func (w *Workload) Spec() WorkloadSpec { return w.spec }

// Wait returns why the workload has no quota. It is nil for one that has, or is Held.
func (w *Workload) Wait() *Wait { return w.wait }

// Workload returns the workload with this ID, or nil.
func (e *Engine) Workload(id string) *Workload { return e.workloads[id] }

// SetWorkload adds or changes a workload. The engine's own admissions and
// preemptions stand even while spec does not show them yet.
func (e *Engine) SetWorkload(id string, spec WorkloadSpec) {
	w, key := e.workloads[id], askKey(spec.PodSets, spec.Replaces)
	if w == nil {
		w = &Workload{ID: id}
		e.workloads[id] = w
	} else if old := &w.spec; spec.Reservation == nil && (w.assumed || old.Reservation == nil && w.key == key && old.Held == spec.Held &&
		old.Queue == spec.Queue && old.LocalQueue == spec.LocalQueue && old.Priority == spec.Priority && old.Queued.Equal(spec.Queued)) {
		return
	} else {
		spec.Sequence = old.Sequence
	}
	before := w.spec.Reservation
	e.reranked = e.reranked || before != nil && w.spec.Priority != spec.Priority
	sameRun := before != nil && spec.Reservation != nil && (w.assumed || before.Since.Equal(spec.Reservation.Since))
	evicting := sameRun && w.evicting || spec.Reservation != nil && spec.Reservation.Evicted
	e.update(w, func() { w.spec, w.key, w.assumed, w.evicting = spec, key, false, evicting })
}

// RemoveWorkload forgets a workload and frees its quota.
func (e *Engine) RemoveWorkload(id string) {
	if w := e.workloads[id]; w != nil {
		q, local := w.queue, w.local
		if t := q.tree; t != nil && w.spec.Reservation != nil {
			clear(t.preemptions)
		}
		e.leave(w)
		delete(e.workloads, id)
		e.retire(q)
		e.retireLocal(local)
		e.recharge(e.successors[id])
	}
}

// Withdraw gives back an Admission that could not be recorded. The workload is
// Held until the next SetWorkload, which says what it has become meanwhile.
func (e *Engine) Withdraw(id string) {
	if w := e.workloads[id]; w != nil && w.assumed {
		e.update(w, func() { w.spec.Reservation, w.spec.Held, w.assumed, w.evicting = nil, true, false, false })
	}
}

// update takes w off all books, changes it, and puts it on them again.
func (e *Engine) update(w *Workload, change func()) {
	q, local := w.queue, w.local
	if q != nil {
		e.leave(w)
	}
	change()
	e.enter(w)
	if q != nil {
		e.retire(q)
		e.retireLocal(local)
	}
	e.recharge(e.successors[w.ID])
}

// recharge works out anew what w costs. If quota was only held for it, it goes back in line.
func (e *Engine) recharge(w *Workload) {
	if w != nil {
		e.leave(w)
		e.enter(w)
	}
}

func (e *Engine) enter(w *Workload) {
	w.queue, w.local = e.queue(w.spec.Queue), e.localQueue(w.spec.LocalQueue)
	q := w.queue
	q.members[w] = struct{}{}
	if reservation := w.spec.Reservation; reservation != nil {
		w.wait, w.charge = nil, subtract(e.amounts(reservation.PodSets), e.credit(w))
		e.charge(w, 1)
		e.promise(w)
		if w.spec.Replaces != "" && e.successors[w.spec.Replaces] == nil {
			e.successors[w.spec.Replaces] = w
		}
	} else if w.spec.Held {
		w.wait = nil
	} else {
		e.enqueue(w)
	}
	e.count(w, 1)
}

func (e *Engine) enqueue(w *Workload) {
	q, key := w.queue, w.key
	if q.spec.Strict {
		key = ""
	}
	if e.byUsage(q) {
		key, w.local.lines[q] = w.spec.LocalQueue+"\x00"+key, struct{}{}
	}
	q.line.Add(w, key)
	q.stirred()
}

// stirred says that the queue's line has changed. That alters no other queue's
// chances, unless its first workload was shielding quota from them.
func (q *queue) stirred() {
	if q.spec.Strict {
		q.tree.changed()
	} else if q.tree != nil {
		q.tree.dirty = true
	}
}

func (e *Engine) leave(w *Workload) {
	q := w.queue
	e.count(w, -1)
	delete(q.members, w)
	if b := w.place.Bucket; b != nil {
		b.Remove(w)
		q.stirred()
	}
	if _, charged := q.charged[w]; charged {
		e.charge(w, -1)
		w.charge = nil
	}
	if w.promise != nil {
		e.overlay.Revoke(w.promise)
		w.promise = nil
		delete(e.unplaced, w)
	}
	if w.hold != nil {
		w.hold, q.tree.holders = nil, slices.DeleteFunc(q.tree.holders, func(other *Workload) bool { return other == w })
	}
	if e.successors[w.spec.Replaces] == w {
		delete(e.successors, w.spec.Replaces)
	}
}

func (e *Engine) charge(w *Workload, sign int64) {
	q := w.queue
	q.node.Charge(w.charge, sign)
	q.weakest.known = false
	q.tree.changed()
	if sign > 0 {
		q.charged[w] = struct{}{}
	} else {
		delete(q.charged, w)
	}
	if q.tree != nil && w.evicting && sign > 0 {
		q.tree.evicting[w] = struct{}{}
	} else if q.tree != nil {
		delete(q.tree.evicting, w)
	}
}

func (e *Engine) count(w *Workload, sign int) {
	reservation := w.spec.Reservation
	for _, l := range [...]*ledger{&w.queue.ledger, &w.local.ledger} {
		if reservation == nil {
			if l.pending += sign; w.spec.Held {
				l.held += sign
			}
			continue
		}
		l.reserving += sign
		addTo(&l.reserved, w.charge, sign)
		if !reservation.Admitted.IsZero() {
			l.admitted += sign
			addTo(&l.used, w.charge, sign)
		}
	}
	e.report(w.queue, w.local)
	if e.settings.BlockAdmission && reservation != nil && reservation.Unready {
		if e.unready += sign; e.unready == 0 {
			for _, t := range e.trees {
				t.changed()
			}
		}
	}
}

const maxAncestors = 16

// credit returns the quota that w inherits from the workload it replaces.
func (e *Engine) credit(w *Workload) []quota.Amount {
	if old := e.replaced(w); old != nil {
		return e.amounts(old.spec.Reservation.PodSets)
	}
	return nil
}

func (e *Engine) replaced(w *Workload) *Workload {
	if w.spec.Replaces == "" {
		return nil
	}
	old := e.workloads[w.spec.Replaces]
	if old == nil || old.spec.Reservation == nil || old.queue != w.queue || old.local != w.local {
		return nil
	}
	// Quota is inherited once, and not in a circle.
	if heir := e.successors[old.ID]; heir != nil && heir != w {
		return nil
	}
	for ancestor, left := old, maxAncestors; ancestor != nil; ancestor, left = e.workloads[ancestor.spec.Replaces], left-1 {
		if ancestor == w || left == 0 {
			return nil
		}
	}
	return old
}

func askKey(sets []PodSet, replaces string) string {
	text := func(key []byte, s string) []byte { return append(binary.AppendUvarint(key, uint64(len(s))), s...) }
	key := text(nil, replaces)
	for _, set := range sets {
		key = text(text(key, set.Name), set.Class)
		for _, n := range [...]int{set.Count, set.MinCount, len(set.Request)} {
			key = binary.AppendUvarint(key, uint64(n))
		}
		for _, amount := range set.Request {
			key = binary.AppendVarint(key, amount)
		}
	}
	return string(key)
}
