package quota

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"fairlead.dev/fairlead/internal/engine/vector"
	_ "fairlead.dev/fairlead/internal/seeded"
)

// The shares equal those found by slowly raising one level for all queues.
func TestSharesFollowOneLevel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		amount := func(n int) int64 { return 1000 * int64(rapid.IntRange(0, n).Draw(t, "n")) }
		pool := NewPool()
		total := amount(100)
		pool.SetTotal(vector.Vector{total}, vector.Vector{total})
		var guaranteed int64
		for range rapid.IntRange(1, 6).Draw(t, "queues") {
			q := pool.Add()
			guarantee := amount(1) / 1000 * amount(25)
			q.SetTerms(Terms{Weight: rapid.IntRange(1, 9).Draw(t, "weight"), Guarantee: vector.Vector{guarantee}, Capability: map[vector.Dim]int64{0: guarantee + amount(150)}})
			q.Recharge(Charge{}, Charge{Used: vector.Vector{amount(20)}, Wanted: vector.Vector{amount(60)}})
			guaranteed += guarantee
		}
		at := func(q *Queue, level float64) float64 {
			own := q.terms.Guarantee[0]
			ceiling := min(q.terms.Capability[0], max(total-guaranteed, 0)+own, q.charge.Used[0]+q.charge.Wanted[0])
			return max(float64(own), min(float64(ceiling), level*float64(q.terms.Weight)))
		}
		low, high := 0.0, 1e6
		for range 50 {
			sum, middle := 0.0, (low+high)/2
			for _, q := range pool.queues {
				sum += at(q, middle)
			}
			if sum > float64(total) {
				high = middle
			} else {
				low = middle
			}
		}
		for i, q := range pool.queues {
			if got, want := q.Deserved().At(0), at(q, low); math.Abs(float64(got)-want) > 6 {
				t.Fatalf("queue %d deserves %d, want %.0f", i, got, want)
			}
		}
	})
}
