package admission

import (
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// A workload uses a few of the forest's many cells, so its usage is a short list.

func amountOf(usage []quota.Amount, cell quota.Cell) int64 {
	for _, amount := range usage {
		if amount.Cell == cell {
			return amount.N
		}
	}
	return 0
}

// add changes usage in place.
func add(usage []quota.Amount, cell quota.Cell, n int64) []quota.Amount {
	for i := range usage {
		if usage[i].Cell == cell {
			usage[i].N = min(vector.Unlimited, usage[i].N+n)
			return usage
		}
	}
	return append(usage, quota.Amount{Cell: cell, N: n})
}

// subtract changes usage in place, stopping at zero.
func subtract(usage, credit []quota.Amount) []quota.Amount {
	for i := range usage {
		usage[i].N = max(0, usage[i].N-amountOf(credit, usage[i].Cell))
	}
	return usage
}

func addTo(v *vector.Vector, usage []quota.Amount, sign int) {
	for _, amount := range usage {
		v.Set(amount.Cell, v.At(amount.Cell)+int64(sign)*amount.N)
	}
}

func (e *Engine) amounts(sets []Assignment) (usage []quota.Amount) {
	for _, set := range sets {
		for _, use := range set.Uses {
			usage = add(usage, e.forest.Cell(use.CellName), use.Amount)
		}
	}
	return usage
}
