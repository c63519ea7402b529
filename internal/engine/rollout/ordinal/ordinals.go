// Package ordinal plans the rollout of pods that are numbered, and keep their
// number and their claims when they are replaced.
package ordinal

import (
	"cmp"
	"iter"
	"slices"
)

// Range includes both its ends.
type Range struct{ First, Last int }

// Ordinals are the numbers that should have a pod, as ranges in ascending order.
type Ordinals []Range

// Choose returns the first replicas numbers from start that are not reserved. Its
// cost depends on the number of ranges alone.
func Choose(start, replicas int, reserved []Range) (chosen Ordinals) {
	for _, r := range slices.SortedFunc(slices.Values(reserved), func(a, b Range) int { return cmp.Compare(a.First, b.First) }) {
		if n := min(r.First-start, replicas); n > 0 {
			chosen, replicas = append(chosen, Range{start, start + n - 1}), replicas-n
		}
		start = max(start, r.Last+1)
	}
	if replicas > 0 {
		chosen = append(chosen, Range{start, start + replicas - 1})
	}
	return chosen
}

// Len counts the ordinals.
func (o Ordinals) Len() (n int) {
	for _, r := range o {
		n += r.Last - r.First + 1
	}
	return n
}

// Has reports whether n is one of the ordinals.
func (o Ordinals) Has(n int) bool {
	i, _ := slices.BinarySearchFunc(o, n, func(r Range, n int) int { return cmp.Compare(r.Last, n) })
	return i < len(o) && o[i].First <= n
}

// All yields the ordinals, lowest first.
func (o Ordinals) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, r := range o {
			for n := r.First; n <= r.Last; n++ {
				if !yield(n) {
					return
				}
			}
		}
	}
}

// Lowest returns the first n ordinals.
func (o Ordinals) Lowest(n int) (lowest Ordinals) {
	for _, r := range o {
		if r.Last = min(r.Last, r.First+n-1); n > 0 {
			lowest, n = append(lowest, r), n-(r.Last-r.First+1)
		}
	}
	return lowest
}
