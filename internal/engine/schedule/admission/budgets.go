package admission

// Stake is what stopping a workload would take from one disruption budget.
type Stake struct {
	Budget string
	// Pods of the workload would go down, of the Allowed that the budget has left.
	Pods, Allowed int
}

type budgets struct {
	stakes func(workload string) []Stake
	barred bool // some search has been refused a victim since they last changed
}

// SetBudgets has workloads preempted only as far as their budgets can bear.
func (e *Engine) SetBudgets(stakes func(workload string) []Stake) { e.budgets.stakes = stakes }

// BudgetsChanged says that the stakes may now be different.
func (e *Engine) BudgetsChanged() {
	if !e.budgets.barred {
		return
	}
	e.budgets.barred = false
	for _, t := range e.trees {
		t.changed()
	}
	for _, q := range e.queues {
		q.line.Wake(func(b *bucket) bool { return b.Note.wait != nil && b.Note.wait.Budget != "" })
	}
}

// affords reports whether w's budgets can bear its loss, on top of the victims
// taken so far and of those that are leaving but whose pods are still up.
func (s *search) affords(w *Workload) bool {
	if s.budgets.stakes == nil {
		return true
	}
	for _, stake := range s.budgets.stakes(w.ID) {
		left := stake.Allowed - stake.Pods
		spend := func(other *Workload) {
			for _, theirs := range s.budgets.stakes(other.ID) {
				if theirs.Budget == stake.Budget {
					left -= theirs.Pods
				}
			}
		}
		for _, v := range s.taken {
			spend(v.Workload)
		}
		for _, t := range s.trees {
			for leaving := range t.evicting {
				spend(leaving)
			}
		}
		if left < 0 {
			s.barredBy, s.budgets.barred = stake.Budget, true
			return false
		}
	}
	return true
}
