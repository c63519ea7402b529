package admission_test

import (
	"fmt"
	"testing"

	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// BenchmarkCompletion times one workload's end and all that follows from it,
// among 1,000 full queues that may borrow from each other. A new workload
// takes its place in line, so the backlog stays.
func BenchmarkCompletion(b *testing.B) {
	const queues = 1000
	for _, load := range []struct {
		name            string
		cohorts, shapes int
		fair, preempt   bool
	}{
		{"cohorts of ten", 100, 3, false, true},
		{"one cohort", 1, 3, false, false},
		{"one cohort, all shapes differ", 1, 1 << 20, false, false},
		{"one cohort, preemption", 1, 3, false, true},
		{"one cohort, fair preemption", 1, 3, true, true},
	} {
		for _, backlog := range []int{5_000, 50_000} {
			b.Run(fmt.Sprint(load.name, "/backlog=", backlog), func(b *testing.B) {
				var settings admission.Settings
				if load.fair {
					settings.FairSharing = bothStrategies
				}
				w := newWorld(settings)
				for i := range queues {
					spec := admission.QueueSpec{Groups: []admission.Group{{Resources: testResources, Flavors: testFlavors[:1]}}}
					spec.Parent, spec.Weight = fmt.Sprint("c", i%load.cohorts), 1
					for resource, nominal := range []int64{20, 1 << 40} {
						spec.Grants = append(spec.Grants, quota.Grant{
							CellName: quota.CellName{Flavor: "f", Resource: vector.Dim(resource)}, Nominal: nominal, BorrowingLimit: quota.NoLimit, LendingLimit: quota.NoLimit,
						})
					}
					if load.preempt {
						spec.Within, spec.Reclaim = admission.Lower, admission.Any
					}
					w.engine.SetQueue(fmt.Sprint("q", i), spec)
				}
				submit := func(queue string) {
					shape := int(w.serial/queues+w.serial%7) % load.shapes
					request := vector.Vector{[]int64{2, 4, 10}[shape%3], int64(1 + shape)}
					w.submit(fmt.Sprint(w.serial), admission.WorkloadSpec{Queue: queue, PodSets: []admission.PodSet{{Count: 1, Request: request}}})
				}
				var running []string
				decisions := 0
				settle := func() {
					for busy := true; busy; {
						outcome := w.run()
						for _, a := range outcome.Admissions {
							running = append(running, a.Workload.ID)
						}
						for _, p := range outcome.Preemptions {
							w.stop(p.Victim.ID)
						}
						decisions += len(outcome.Admissions) + len(outcome.Preemptions)
						busy = len(outcome.Preemptions) > 0
					}
				}
				for i := range backlog + 5*queues {
					submit(fmt.Sprint("q", i%queues))
				}
				settle()
				for decisions = 0; b.Loop(); {
					for ; w.workloads[running[0]].Reservation == nil; running = running[1:] {
					}
					queue := w.workloads[running[0]].Queue
					w.finish(running[0])
					submit(queue)
					settle()
				}
				b.ReportMetric(float64(decisions)/float64(b.N), "decisions/op")
			})
		}
	}
}
