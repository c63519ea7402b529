package scheduler

import "fairlead.dev/fairlead/internal/scheduler/filters"

// Tune changes the rules that pods are placed by. Call it within Update.
func (s *Scheduler) Tune(tuning filters.Tuning) {
	s.filters.Tune(tuning)
	s.state.Disturb()
}
