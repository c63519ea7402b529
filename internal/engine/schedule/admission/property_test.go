package admission_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
	_ "fairlead.dev/fairlead/internal/seeded"
)

// formulas is a plain, slow reading of the quota rules, with no state but usage.
type formulas struct {
	nodes map[string]quota.NodeSpec
	used  map[string]map[quota.CellName]int64 // by queue
}

const infinite = math.MaxInt32

func (f formulas) grant(n string, cell quota.CellName) quota.Grant {
	for _, g := range f.nodes[n].Grants {
		if g.CellName == cell {
			return g
		}
	}
	return quota.Grant{BorrowingLimit: quota.NoLimit, LendingLimit: quota.NoLimit}
}

func (f formulas) overChildren(n string, term func(child string) int64) (sum int64) {
	for child, spec := range f.nodes {
		if spec.Parent == n {
			sum += term(child)
		}
	}
	return sum
}

func (f formulas) s(n string, cell quota.CellName) int64 {
	return f.grant(n, cell).Nominal + f.overChildren(n, func(c string) int64 { return f.s(c, cell) - f.l(c, cell) })
}

func (f formulas) l(n string, cell quota.CellName) int64 {
	if limit := f.grant(n, cell).LendingLimit; limit != quota.NoLimit {
		return max(0, f.s(n, cell)-limit)
	}
	return 0
}

func (f formulas) u(n string, cell quota.CellName) int64 {
	return f.used[n][cell] + f.overChildren(n, func(c string) int64 { return max(0, f.u(c, cell)-f.l(c, cell)) })
}

func (f formulas) borrowingLimit(n string, cell quota.CellName) int64 {
	if limit := f.grant(n, cell).BorrowingLimit; limit != quota.NoLimit {
		return limit
	}
	return infinite
}

func (f formulas) avail(n string, cell quota.CellName) int64 {
	s, l, u, parent := f.s(n, cell), f.l(n, cell), f.u(n, cell), f.nodes[n].Parent
	if parent == "" {
		return s - u
	}
	return max(0, l-u) + min(f.avail(parent, cell), s-l-max(0, u-l)+f.borrowingLimit(n, cell))
}

func (f formulas) capacity(n string, cell quota.CellName) int64 {
	if parent := f.nodes[n].Parent; parent != "" {
		return min(f.l(n, cell)+f.capacity(parent, cell), f.s(n, cell)+f.borrowingLimit(n, cell))
	}
	return f.s(n, cell)
}

func (f formulas) share(n string) (share float64) {
	parent := f.nodes[n].Parent
	for _, resource := range testResources {
		var borrowed, lendable int64
		for _, flavor := range testFlavors {
			cell := quota.CellName{Flavor: flavor, Resource: resource}
			borrowed, lendable = borrowed+max(0, f.u(n, cell)-f.s(n, cell)), lendable+f.capacity(parent, cell)
		}
		if parent != "" && borrowed > 0 && lendable > 0 {
			share = max(share, 1000*float64(borrowed)/float64(lendable)/f.nodes[n].Weight)
		}
	}
	return share
}

func (f formulas) charge(queue string, sets []admission.Assignment, sign int64) {
	if f.used[queue] == nil {
		f.used[queue] = map[quota.CellName]int64{}
	}
	for _, set := range sets {
		for _, use := range set.Uses {
			if f.used[queue][use.CellName] += sign * use.Amount; f.used[queue][use.CellName] == 0 {
				delete(f.used[queue], use.CellName)
			}
		}
	}
}

// fits reports whether some flavor has room for a workload's one pod set.
func (f formulas) fits(spec admission.WorkloadSpec, ownQuotaOnly bool) bool {
	set := spec.PodSets[0]
	return slices.ContainsFunc(testFlavors, func(flavor string) bool {
		for resource, each := range set.Request.All {
			cell, amount := quota.CellName{Flavor: flavor, Resource: resource}, each*int64(set.Count)
			if amount > f.avail(spec.Queue, cell) || ownQuotaOnly && f.u(spec.Queue, cell)+amount > f.s(spec.Queue, cell) {
				return false
			}
		}
		return set.Eligible(flavor) == ""
	})
}

var (
	testFlavors   = []string{"f", "g"}
	testResources = []vector.Dim{vector.CPU, vector.Memory}
)

type history struct {
	*world
	settings    admission.Settings
	nodes       map[string]quota.NodeSpec
	queues      map[string]admission.QueueSpec
	preemptions *int
}

func upTo(t *rapid.T, n int) int { return rapid.IntRange(0, n).Draw(t, "n") }

func (h *history) nodeSpec(t *rapid.T, parents, most int) (spec quota.NodeSpec) {
	if spec.Weight = float64(1 + upTo(t, 2)); parents > 0 && upTo(t, 9) < 9 {
		spec.Parent = fmt.Sprint("c", upTo(t, parents-1))
	}
	for _, flavor := range testFlavors {
		for _, resource := range testResources {
			g := quota.Grant{CellName: quota.CellName{Flavor: flavor, Resource: resource}, Nominal: int64(upTo(t, most)), BorrowingLimit: quota.NoLimit, LendingLimit: quota.NoLimit}
			if spec.Parent != "" && upTo(t, 5) == 5 {
				g.BorrowingLimit = int64(upTo(t, 5))
			}
			if spec.Parent != "" && upTo(t, 5) == 5 {
				g.LendingLimit = int64(upTo(t, int(g.Nominal)))
			}
			spec.Grants = append(spec.Grants, g)
		}
	}
	return spec
}

func (h *history) setQueue(t *rapid.T, i int) {
	coin := func() bool { return upTo(t, 1) == 1 }
	name := fmt.Sprint("q", i)
	spec := admission.QueueSpec{
		NodeSpec: h.nodeSpec(t, 3, 6), Groups: []admission.Group{{Resources: testResources, Flavors: testFlavors}},
		Strict: upTo(t, 7) == 7, ByUsage: coin(), SkipBorrowing: coin(), SkipPreempting: coin(), PreferPreempting: coin(),
		Within: admission.Policy(upTo(t, 2)), Reclaim: []admission.Policy{admission.Any, admission.Lower, admission.Never}[upTo(t, 2)],
	}
	spec.ReclaimWhileBorrowing = spec.Reclaim != admission.Never && coin()
	h.nodes[name], h.queues[name] = spec.NodeSpec, spec
	h.engine.SetQueue(name, spec)
}

func (h *history) formulas() formulas {
	f := formulas{h.nodes, map[string]map[quota.CellName]int64{}}
	for _, spec := range h.workloads {
		if spec.Reservation != nil {
			f.charge(spec.Queue, spec.Reservation.PodSets, 1)
		}
	}
	return f
}

func (h *history) where(holds func(admission.WorkloadSpec) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(h.workloads)), func(id string) bool { return !holds(h.workloads[id]) })
}

func evicted(spec admission.WorkloadSpec) bool {
	return spec.Reservation != nil && spec.Reservation.Evicted
}

func (h *history) String() (text string) {
	for _, name := range slices.Sorted(maps.Keys(h.nodes)) {
		q := h.queues[name]
		text += fmt.Sprintln(name, h.nodes[name], "within", q.Within, "reclaim", q.Reclaim, q.ReclaimWhileBorrowing, h.settings.FairSharing)
	}
	for _, id := range h.where(func(admission.WorkloadSpec) bool { return true }) {
		w := h.workloads[id]
		text += fmt.Sprintln(id, w.Queue, "priority", w.Priority, w.PodSets[0].Count, "x", w.PodSets[0].Request, "not on", w.PodSets[0].Class, w.Reservation)
	}
	return text
}

// step runs the engine once and checks all that it decided.
func (h *history) step(t *rapid.T) (busy bool) {
	f, calm := h.formulas(), len(h.where(evicted)) == 0
	outcome := h.run()
	for _, a := range outcome.Admissions {
		queue := a.Workload.Spec().Queue
		for _, use := range a.PodSets[0].Uses {
			if available := f.avail(queue, use.CellName); use.Amount > available {
				t.Fatalf("%s got %+v, with %d available", a.Workload.ID, use, available)
			}
		}
		f.charge(queue, a.PodSets, 1)
	}
	for name := range h.queues {
		if got := h.engine.Tally(name).Reserved; !maps.Equal(got, f.used[name]) {
			t.Fatalf("%s has reserved %v, but its workloads %v", name, got, f.used[name])
		}
	}
	*h.preemptions += len(outcome.Preemptions)
	if len(outcome.Preemptions) > 0 && calm && len(outcome.Admissions) == 0 {
		h.checkVictims(t, f, outcome.Preemptions)
	}
	if len(h.where(evicted)) == 0 {
		h.checkAtRest(t, f)
	}
	return len(outcome.Admissions)+len(outcome.Preemptions) > 0
}

// checkVictims looks at a preemptor for which alone quota is held.
func (h *history) checkVictims(t *rapid.T, f formulas, all []admission.Preemption) {
	preemptor := all[0].Preemptor
	for id := range h.workloads {
		if wait := h.engine.Workload(id).Wait(); (wait != nil && wait.Cause == admission.Victims) != (id == preemptor.ID) {
			return
		}
	}
	spec, queue := preemptor.Spec(), h.queues[preemptor.Spec().Queue]
	gone := func(p admission.Preemption, sign int64) {
		f.charge(p.Victim.Spec().Queue, p.Victim.Spec().Reservation.PodSets, -sign)
	}
	reclaims := false
	for _, p := range all {
		victim, policy := p.Victim.Spec(), queue.Within
		if victim.Queue != spec.Queue {
			if policy, reclaims = queue.Reclaim, true; f.share(victim.Queue) == 0 && !h.engine.Node(victim.Queue).Borrows() {
				t.Fatalf("%s was preempted though its queue borrows nothing", p.Victim.ID)
			}
		}
		if policy == admission.Never || policy != admission.Any && victim.Priority >= spec.Priority &&
			(policy == admission.Lower || victim.Priority > spec.Priority || !victim.Queued.After(spec.Queued)) {
			t.Fatalf("%s was preempted against the policy", p.Victim.ID)
		}
	}
	// The flavor is the one that its victims share.
	for _, p := range all {
		gone(p, 1)
	}
	flavor := all[0].Victim.Spec().Reservation.PodSets[0].Uses[0].Flavor
	spec.PodSets = slices.Clone(spec.PodSets)
	spec.PodSets[0].Eligible = func(f string) string { return map[bool]string{true: "other"}[f != flavor] }
	if !f.fits(spec, false) {
		t.Fatalf("%s does not fit even once its victims are gone", preemptor.ID)
	}
	for _, other := range h.queues {
		if other.Strict {
			return // room must be left for what its first workload shields
		}
	}
	// Under classic rules, reclaiming may oblige it to stay within its own quota.
	ownQuotaOnly := reclaims && h.settings.FairSharing == nil && f.fits(spec, true)
	for _, p := range all {
		if gone(p, -1); f.fits(spec, ownQuotaOnly) {
			t.Fatalf("%s did not need %s to go", preemptor.ID, p.Victim.ID)
		}
		gone(p, 1)
	}
	for _, p := range all {
		gone(p, -1)
	}
}

// checkAtRest compares the trees with the formulas, and the engine with one that has parked nothing.
func (h *history) checkAtRest(t *rapid.T, f formulas) {
	strict := false
	for name, queue := range h.queues {
		if got, want := h.engine.Node(name).Share(), f.share(name); math.Abs(got-want) > 1e-6 {
			t.Fatalf("%s has share %v, want %v", name, got, want)
		}
		strict = strict || queue.Strict
	}
	for _, id := range h.where(func(spec admission.WorkloadSpec) bool { return spec.Reservation == nil }) {
		if h.engine.Workload(id).Wait() == nil {
			t.Fatalf("%s waits for no reason", id)
		}
		if h.engine.Workload(id).Wait().Cause == admission.Shielded {
			return // which flavor a strict queue shields depends on when it last looked
		}
		if !strict && f.fits(h.workloads[id], false) {
			t.Fatalf("%s waits though it fits", id)
		}
	}
	h.engine.FlavorsChanged()
	if again := h.engine.Run(h.now); len(again.Admissions)+len(again.Preemptions) > 0 {
		t.Fatalf("a workload was left parked that could go: %+v", again)
	}
}

// Over random trees and histories: no limit is passed, usage is the sum of the
// reservations, no victim is needless, nothing that could go stays parked, and
// once left alone the queues stop preempting.
func TestRandomHistories(t *testing.T) {
	var preemptions int
	rapid.Check(t, func(t *rapid.T) {
		settings := admission.Settings{FairSharing: [][]admission.Strategy{nil, bothStrategies, bothStrategies[:1], bothStrategies[1:], nil}[upTo(t, 4)]}
		if upTo(t, 3) == 3 {
			settings.Usage = admission.UsageSettings{HalfLife: time.Hour, Interval: time.Hour, Weight: func(vector.Dim) float64 { return 1 }}
		}
		h := &history{newWorld(settings), settings, map[string]quota.NodeSpec{}, map[string]admission.QueueSpec{}, &preemptions}
		for i := range 3 {
			name := fmt.Sprint("c", i)
			h.nodes[name] = h.nodeSpec(t, i, 3)
			h.engine.SetCohort(name, h.nodes[name])
		}
		for i := range 4 {
			h.setQueue(t, i)
			for _, suffix := range []string{"0", "1"} {
				h.engine.SetLocalQueue(fmt.Sprint("q", i, suffix), admission.LocalQueueSpec{Queue: fmt.Sprint("q", i), Weight: 1}, admission.Consumption{})
			}
		}
		one := func(t *rapid.T, holds func(admission.WorkloadSpec) bool, do func(string)) {
			if ids := h.where(holds); len(ids) > 0 {
				do(ids[upTo(t, len(ids)-1)])
			}
		}
		submit := func(t *rapid.T) {
			for range 1 + upTo(t, 3) {
				barred, queue := []string{"", "f", "g"}[upTo(t, 2)], fmt.Sprint("q", upTo(t, 3))
				h.submit(fmt.Sprint("w", h.serial), admission.WorkloadSpec{
					Queue: queue, LocalQueue: fmt.Sprint(queue, upTo(t, 1)), Priority: int32(upTo(t, 3)),
					PodSets: []admission.PodSet{{
						Count: 1 + upTo(t, 1), Request: vector.Vector{int64(1 + upTo(t, 2)), int64(upTo(t, 2))}, Class: barred,
						Eligible: func(flavor string) string { return map[bool]string{true: "barred"}[flavor == barred] },
					}},
				})
			}
			h.step(t)
		}
		t.Repeat(map[string]func(*rapid.T){
			"submit": submit, "submit more": submit,
			"finish": func(t *rapid.T) { one(t, func(admission.WorkloadSpec) bool { return true }, h.finish); h.step(t) },
			"stop":   func(t *rapid.T) { one(t, evicted, h.stop); h.step(t) },
			"stop all": func(t *rapid.T) {
				for _, id := range h.where(evicted) {
					h.stop(id)
				}
				h.step(t)
			},
			"edit": func(t *rapid.T) {
				if upTo(t, 3) == 3 {
					h.setQueue(t, upTo(t, 3))
				}
			},
		})
		for rounds := 0; h.step(t) || len(h.where(evicted)) > 0; rounds++ {
			if rounds == 200 {
				t.Fatalf("still preempting: %v\n%s", h.where(evicted), h)
			}
			for _, id := range h.where(evicted) {
				h.stop(id)
			}
		}
	})
	if preemptions < 500 {
		t.Errorf("only %d preemptions were checked", preemptions)
	}
}
