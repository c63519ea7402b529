package statefulset

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/internal/engine/rollout/ordinal"
)

// FuzzOrdinalRanges demands as many ordinals as replicas, and none of them reserved.
func FuzzOrdinalRanges(f *testing.F) {
	f.Add("1,3-5, 4 - 9", uint16(2), uint8(4))
	f.Add("0-1000000,2147483647,5-3,-1,1-2-3", uint16(0), uint8(200))
	f.Fuzz(func(t *testing.T, list string, start uint16, replicas uint8) {
		var reserved []ordinal.Range
		for text := range strings.SplitSeq(list, ",") {
			if r, err := parseRange(intstr.FromString(text)); err == nil {
				if reserved = append(reserved, r); r.First < 0 || r.Last < r.First {
					t.Fatalf("%q was read as %v", text, r)
				}
			}
		}
		chosen := slices.Collect(ordinal.Choose(int(start), int(replicas), reserved).All())
		if len(slices.Compact(chosen)) != int(replicas) || !slices.IsSorted(chosen) || slices.ContainsFunc(chosen, func(n int) bool {
			return n < int(start) || slices.ContainsFunc(reserved, func(r ordinal.Range) bool { return r.First <= n && n <= r.Last })
		}) {
			t.Fatalf("beside %v, it chose %v", reserved, chosen)
		}
	})
}
