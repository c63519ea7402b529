// Package rollout decides which pods of a workload to create, update or delete
// now. Its primitives (amounts, orders, lifecycle states) serve every kind. Set
// is the planner for kinds whose pods are interchangeable.
package rollout

// Amount is a number of pods, or a percentage of some total.
type Amount struct {
	Value   int
	Percent bool
}

// Up returns the number of pods, rounding a percentage up.
func (a Amount) Up(total int) int {
	if a.Percent {
		return (a.Value*total + 99) / 100
	}
	return a.Value
}

// Down returns the number of pods, rounding a percentage down.
func (a Amount) Down(total int) int {
	if a.Percent {
		return a.Value * total / 100
	}
	return a.Value
}

// Partition returns how many of total pods stay old. A percentage under 100
// always lets one of several pods through.
func Partition(a Amount, total int) int {
	old := a.Up(total)
	if a.Percent && a.Value < 100 && total > 1 {
		old = min(old, total-1)
	}
	return max(0, min(old, total))
}

// Budget returns how far a rollout of total pods may go above and below that
// number. Unavailability rounds up only where it is the sole way forward.
func Budget(maxSurge, maxUnavailable Amount, total int) (surge, unavailable int) {
	if surge = maxSurge.Up(total); surge == 0 {
		return 0, maxUnavailable.Up(total)
	}
	return surge, maxUnavailable.Down(total)
}
