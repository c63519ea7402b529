package schedule_test

import (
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
