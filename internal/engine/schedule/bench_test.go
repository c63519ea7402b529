package schedule_test

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/vector"
)

func cluster(nodes, queues int) *schedule.Engine {
	e := schedule.New(schedule.DefaultPolicy())
	for i := range nodes {
		e.SetNode(fmt.Sprintf("node-%05d", i), vector.Vector{64000, 512 << 30, 110, 8})
	}
	for i := range queues {
		e.SetQueue(fmt.Sprint("q", i), schedule.QueueSpec{Terms: quota.Terms{Weight: 1 + i%3}})
	}
	return e
}

func submit(e *schedule.Engine, serial, size, queues int, request vector.Vector) {
	name := fmt.Sprint("g", serial)
	spec := schedule.GangSpec{Queue: fmt.Sprint("q", serial%queues), Sequence: uint64(serial), MinPods: size}
	spec.MinResources.Add(request, int64(size))
	e.SetGang(name, spec, schedule.Queued)
	for i := range size {
		id := fmt.Sprint(name, "-", i)
		e.SetPod(id, schedule.PodSpec{Gang: name, Index: i, Name: id, Shape: placement.NewShape(placement.Class{}, request), State: schedule.Waiting})
	}
}

// BenchmarkPlace times all that the engine does for 100,000 pods on 10,000
// nodes: taking them in, admitting their gangs and placing them.
func BenchmarkPlace(b *testing.B) {
	const pods = 100_000
	for _, load := range []struct{ size, shapes, queues int }{{20, 1, 1}, {1, 1, 1}, {1000, 1, 1}, {20, 32, 100}, {20, 500, 100}} {
		b.Run(fmt.Sprintf("size=%d/shapes=%d/queues=%d", load.size, load.shapes, load.queues), func(b *testing.B) {
			for range b.N {
				b.StopTimer()
				e, placed := cluster(10_000, load.queues), 0
				b.StartTimer()
				for g := range pods / load.size {
					shape := int64(g * 7 % load.shapes)
					submit(e, g, load.size, load.queues, vector.Vector{1000 + shape, (1 + shape%8) << 30, 1, shape % 2})
					if (g+1)*load.size%1000 == 0 {
						for _, p := range e.Run(time.Time{}).Placements {
							placed += len(p.Pods)
						}
					}
				}
				if placed != pods {
					b.Fatalf("placed %d of %d", placed, pods)
				}
			}
			b.ReportMetric(float64(b.N)*pods/b.Elapsed().Seconds(), "pods/s")
		})
	}
}

// BenchmarkCompletion times one job's end and the next one's start in a full
// cluster, for backlogs of different lengths.
func BenchmarkCompletion(b *testing.B) {
	for _, backlog := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint("backlog=", backlog), func(b *testing.B) {
			e, serial := cluster(1000, 10), 0
			var running []schedule.Placement
			next := func() {
				submit(e, serial, 1, 10, vector.Vector{1000 + int64(serial/10%5), 1 << 30, 1, 8})
				serial++
			}
			for range 1000 + backlog {
				next()
			}
			running = e.Run(time.Time{}).Placements
			for b.Loop() {
				e.RemovePod(running[0].Pods[0].Pod.ID)
				e.RemoveGang(running[0].Gang.Name)
				next()
				running = append(running[1:], e.Run(time.Time{}).Placements...)
			}
		})
	}
}

// tree is 10,000 nodes in 4 zones of 5 blocks of 25 racks.
func tree(policy schedule.Policy) *schedule.Engine {
	e := cluster(10_000, 1)
	e.Configure(policy)
	var domains []placement.DomainSpec
	for tier, size := range map[int]int{1: 20, 2: 500, 3: 2500} {
		for i := range 10_000 / size {
			d := placement.DomainSpec{Name: fmt.Sprint(tier, "-", i), Tier: tier}
			if tier < 3 {
				d.Parent = fmt.Sprint(tier+1, "-", i/map[int]int{1: 25, 2: 5}[tier])
			}
			for n := i * size; tier == 1 && n < (i+1)*size; n++ {
				d.Nodes = append(d.Nodes, fmt.Sprintf("node-%05d", n))
			}
			domains = append(domains, d)
		}
	}
	e.SetTopology(domains)
	return e
}

// BenchmarkLargeGang times a gang of 1,024 whole-node pods, bound to one zone,
// from its arrival to its placement or its list of victims.
func BenchmarkLargeGang(b *testing.B) {
	for _, load := range []struct {
		name                    string
		gangs, size, gpus, unit int // what runs already, and the size of the gang's subgroups
	}{
		{"placed", 500, 10, 8, 0},
		{"placed in subgroups of 16", 500, 10, 8, 16},
		{"preempting among 10,000 pods", 1000, 10, 8, 0},
		{"preempting among 80,000 pods", 20_000, 4, 1, 0},
	} {
		b.Run(load.name, func(b *testing.B) {
			policy := schedule.DefaultPolicy()
			policy.Preempt = true
			e := tree(policy)
			for g := range load.gangs {
				submit(e, g, load.size, 1, vector.Vector{1000, 1 << 30, 1, int64(load.gpus)})
			}
			for _, placed := range e.Run(time.Time{}).Placements {
				for _, a := range placed.Pods {
					spec := e.Pod(a.Pod.ID).Spec()
					spec.State, spec.Ours = schedule.Running, true
					e.SetPod(a.Pod.ID, spec)
				}
			}
			e.Run(time.Time{})
			spec := schedule.GangSpec{Queue: "q0", Priority: 1, MinPods: 1024, Bound: schedule.BoundSpec{Set: true, Tier: 3}}
			if load.unit > 0 {
				spec.Units = map[string]schedule.UnitSpec{"u": {Size: load.unit, Min: 1024 / load.unit, Bound: schedule.BoundSpec{Set: true, Tier: 1}}}
			}
			for i := 0; b.Loop(); i++ {
				shape := placement.NewShape(placement.Class{}, vector.Vector{2000 + int64(i), 1 << 30, 1, 8}) // nothing is cached for it
				e.SetGang("large", spec, schedule.Queued)
				for p := range 1024 {
					unit := schedule.UnitKey{Kind: "u", Name: fmt.Sprint(p / cmp.Or(load.unit, 1024))}
					e.SetPod(fmt.Sprint(p), schedule.PodSpec{Gang: "large", Index: p, Unit: unit, Shape: shape, State: schedule.Waiting})
				}
				outcome := e.Run(time.Time{})
				b.StopTimer()
				if len(outcome.Placements)+len(outcome.Evictions) == 0 {
					b.Fatalf("it waits: %+v", e.Gang("large").Wait())
				}
				for _, eviction := range outcome.Evictions {
					e.Reprieve(eviction.Pod.ID(), schedule.Running, time.Time{})
				}
				for p := range 1024 {
					e.RemovePod(fmt.Sprint(p))
				}
				e.RemoveGang("large")
				e.Run(time.Time{})
				b.StartTimer()
			}
		})
	}
}
