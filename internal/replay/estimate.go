package replay

import (
	"maps"
	"slices"

	"fairlead.dev/fairlead/internal/engine/schedule"
)

// estimate asks the engine what `fairlead explain` would: it rehearses by the
// declared run times, and knows of no later job.
func (s *simulation) estimate(asker *job) {
	now, before := s.now, map[int]job{}
	// The engine takes back what happens to gangs and pods. Our own records, and Workloads, are ours to take back.
	borrow := func(id string) *job {
		j := s.job(id)
		if _, saved := before[j.index]; !saved {
			if before[j.index], j.pods = *j, slices.Clone(j.pods); j.workload != nil {
				j.workload = new(*j.workload)
			}
		}
		return j
	}
	var r *schedule.Rehearsal
	restore := s.engine.Workloads.Checkpoint()
	r = s.engine.Rehearse(s.clock(), schedule.Script{Grain: schedule.EstimateGrain, React: func(o schedule.Outcome) {
		s.now = r.Now.Sub(origin)
		for _, g := range o.Admitted {
			s.createPods(borrow(g.Name))
		}
		for _, placed := range o.Placements {
			s.markReady(borrow(placed.Gang.Name))
		}
		for _, g := range o.Gangs {
			if g.Phase() == schedule.Finished && s.job(g.Name).workload != nil {
				s.withdraw(borrow(g.Name))
			}
		}
		for _, admitted := range o.Workloads.Admissions {
			s.reserve(borrow(admitted.Workload.ID), admitted)
		}
		for _, preemption := range o.Workloads.Preemptions {
			s.requeue(borrow(preemption.Victim.ID))
		}
	}})
	asker.Estimate = &Estimate{Told: -1, Started: -1}
	if r.Await(func() bool { g := s.engine.Gang(asker.id); return g != nil && g.Phase() >= schedule.Started }) {
		asker.Estimate.Told = r.Now.Sub(origin)
	}
	r.End()
	s.now = now
	for _, index := range slices.Sorted(maps.Keys(before)) {
		j := &s.jobs[index]
		if *j = before[index]; j.workload != nil {
			s.engine.Workloads.SetWorkload(j.id, *j.workload)
		}
	}
	restore()
}
