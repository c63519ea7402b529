package schedule_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// portrait is all that a caller can see of the engine, but for the waits.
func (m *model) portrait() string {
	var lines []string
	for id := range m.pods {
		spec := m.engine.Pod(id).Spec()
		lines = append(lines, fmt.Sprint(id, spec.State, spec.Node, spec.Started, spec.Backfill))
	}
	for g := range m.engine.Gangs {
		nodes, start := m.engine.HeldFor(g)
		lines = append(lines, fmt.Sprint(g.Name, g.Phase(), g.Spec(), nodes, start, len(slices.Collect(g.Pods))))
	}
	for name := range m.queues {
		lines = append(lines, fmt.Sprint(name, maps.Collect(m.engine.Used(name).All)))
	}
	for n := range m.engine.Nodes().Nodes {
		lines = append(lines, fmt.Sprint(n.Name, maps.Collect(n.Used().All)))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// rehearse meddles with a gang, runs to the end of time, and checks that no trace is left.
func (m *model) rehearse(t *rapid.T) {
	name := pick(t, m.gangs)
	m.run(t)
	before := m.portrait()
	r := m.engine.Rehearse(m.now, schedule.Script{})
	switch spec := m.gangs[name]; between(t, 0, 3) {
	case 0:
		for _, p := range slices.Collect(m.engine.Gang(name).Pods) {
			m.engine.RemovePod(p.ID())
		}
		m.engine.RemoveGang(name)
	case 1:
		spec.Priority, spec.Queue = 9, "q0"
		m.engine.SetGang(name, spec, schedule.Queued)
	case 2:
		m.engine.SetGang("new", schedule.GangSpec{Queue: spec.Queue, Priority: 9, MinPods: 1}, schedule.Queued)
		m.engine.SetPod("new", schedule.PodSpec{Gang: "new", Ours: true, State: schedule.Waiting, Shape: placement.NewShape(placement.Class{}, vector.Vector{1, 0, 1})})
	}
	r.Await(func() bool { return r.Runs > 100 })
	r.End()
	if after := m.portrait(); after != before {
		t.Fatalf("before the rehearsal:\n%s\nafter it:\n%s", before, after)
	}
}

// With exact run times and no arrivals, every gang starts when it was estimated to.
func TestEstimatesComeTrue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e, now := schedule.New(schedule.DefaultPolicy()), time.Unix(1e9, 0)
		e.SetQueue("q", schedule.QueueSpec{FIFO: between(t, 0, 3) == 0})
		for i := range 4 {
			e.SetNode(fmt.Sprint("n", i), vector.Vector{4, 0, 110})
		}
		var running []*schedule.Pod
		starts, estimates := map[string]time.Time{}, map[string]time.Time{}
		run := func() {
			for _, placed := range e.Run(now).Placements {
				starts[placed.Gang.Name] = now
				for _, a := range placed.Pods {
					p := e.Pod(a.Pod.ID)
					spec := p.Spec()
					spec.State = schedule.Running
					e.SetPod(p.ID(), spec)
					running = append(running, p)
				}
			}
		}
		gangs := between(t, 2, 12)
		for i := range gangs {
			name, pods, cpu := fmt.Sprint("g", i), between(t, 1, 4), int64(between(t, 1, 4))
			e.SetGang(name, schedule.GangSpec{Queue: "q", Created: now, Sequence: uint64(i), MinPods: pods, RunTime: time.Duration(between(t, 1, 9)) * time.Hour}, schedule.Queued)
			for j := range pods {
				e.SetPod(fmt.Sprint(name, "-", j), schedule.PodSpec{Gang: name, Index: j, Ours: true, State: schedule.Waiting, Shape: placement.NewShape(placement.Class{}, vector.Vector{cpu, 0, 1})})
			}
		}
		run()
		for i := range gangs {
			estimates[fmt.Sprint("g", i)] = e.Estimate(fmt.Sprint("g", i), now, schedule.Script{})
		}
		for len(running) > 0 {
			now = now.Add(time.Hour)
			running = slices.DeleteFunc(running, func(p *schedule.Pod) bool {
				spec := p.Spec()
				if spec.Started.Add(e.Gang(spec.Gang).Spec().RunTime).After(now) {
					return false
				}
				spec.State = schedule.Succeeded
				e.SetPod(p.ID(), spec)
				return true
			})
			run()
		}
		if !maps.EqualFunc(starts, estimates, time.Time.Equal) {
			t.Fatalf("started at %v\nestimated  %v", starts, estimates)
		}
	})
}

func TestNoEstimateWithoutRunTimes(t *testing.T) {
	w := newWorld(schedule.DefaultPolicy())
	for _, line := range []string{"nodes n 1 cpu=4", "job first 1 cpu=4", "gang second min=1", "pods second 1 cpu=4"} {
		w.do(t, strings.Fields(line))
		w.settle()
	}
	if at := w.engine.Estimate("second", w.now, schedule.Script{}); !at.IsZero() {
		t.Errorf("estimated %s, though the running gang declares nothing", at)
	}
}
