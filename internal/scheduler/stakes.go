package scheduler

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/engine/schedule/admission"
)

// SetStakes says how to find what stopping the pods of a queued workload's owners
// would take from disruption budgets. stakes is called on the scheduler's goroutine.
func (s *Scheduler) SetStakes(stakes func(workload metav1.Object) []admission.Stake) {
	s.stakes = stakes
}

// Stakes answers with the function given to SetStakes, if there is one.
func (s *Scheduler) Stakes(workload metav1.Object) []admission.Stake {
	if s.stakes == nil {
		return nil
	}
	return s.stakes(workload)
}
