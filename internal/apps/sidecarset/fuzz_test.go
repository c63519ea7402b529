package sidecarset

import (
	"math/big"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

// FuzzResourceExpressions demands an amount that is not negative, and that parentheses change nothing.
func FuzzResourceExpressions(f *testing.F) {
	for _, seed := range []string{"cpu*50%", "max(cpu / 3, 100m, .5) - -1", "min(1Gi, (cpu+2E)*2E)", "1/(cpu-2)", "1e999"} {
		f.Add(seed, uint32(2000))
	}
	f.Fuzz(func(t *testing.T, expression string, millicores uint32) {
		input := big.NewRat(int64(millicores), 1000)
		got, err := formula{resource: corev1.ResourceCPU, expression: expression}.apply(input)
		if err != nil || len(expression)+2 > maxExpression {
			return
		}
		wrapped, err := formula{resource: corev1.ResourceCPU, expression: "(" + expression + ")"}.apply(input)
		if got.Sign() < 0 || err != nil || !got.Equal(wrapped) {
			t.Fatalf("got %s, and in parentheses %s: %v", &got, &wrapped, err)
		}
	})
}
