package divide

import (
	"cmp"
	"math/bits"

	"fairlead.dev/fairlead/internal/engine/heap"
)

// Weighted rounds by the Sainte-Laguë method: each replica in turn goes to the
// largest weight/(2·held+1). Ties go to the domain that holds fewer, and then to
// the earlier one. So no share falls when total rises, and while total is within
// the sum of the weights no share exceeds its weight. The cost does not grow with total.
func Weighted(total int, weights []int64) []int {
	shares, sum := make([]int, len(weights)), 0.0
	for _, weight := range weights {
		sum += float64(max(weight, 0))
	}
	if sum == 0 {
		return shares
	}
	turns := heap.New(func(i, j int) bool {
		iHigh, iLow := bits.Mul64(uint64(weights[i]), uint64(2*shares[j]+1))
		jHigh, jLow := bits.Mul64(uint64(weights[j]), uint64(2*shares[i]+1))
		return cmp.Or(cmp.Compare(jHigh, iHigh), cmp.Compare(jLow, iLow), cmp.Compare(shares[i], shares[j]), cmp.Compare(i, j)) < 0
	}, nil)
	// Rounding moves each share by at most a half, so all get at least their part of this many.
	certain := float64(max(total-len(weights), 0))
	for i, weight := range weights {
		if weight > 0 {
			shares[i] = int(certain * (float64(weight) / sum))
			total -= shares[i]
			turns.Push(i)
		}
	}
	for range total {
		i := turns.Pop()
		shares[i]++
		turns.Push(i)
	}
	return shares
}
