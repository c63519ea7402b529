package divide_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"fairlead.dev/fairlead/internal/engine/divide"
)

func TestWeightedIsOneReplicaAtATime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		weights := append(rapid.SliceOfN(rapid.Int64Range(0, 12), 0, 6).Draw(t, "weights"), 1)
		want := make([]int, len(weights))
		for total := range 80 {
			if got := divide.Weighted(total, weights); !slices.Equal(got, want) {
				t.Fatalf("%d over %v is %v, want %v", total, weights, got, want)
			}
			next := 0
			for i, weight := range weights {
				lead := weight*int64(2*want[next]+1) - weights[next]*int64(2*want[i]+1)
				if lead > 0 || lead == 0 && want[i] < want[next] {
					next = i
				}
			}
			want[next]++
		}
	})
}

func TestWeightedTakesExtremeNumbers(t *testing.T) {
	got := divide.Weighted(math.MaxInt32, []int64{math.MaxInt64, math.MaxInt64, 1})
	if want := []int{1 << 30, 1<<30 - 1, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
