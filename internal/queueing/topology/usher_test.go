package topology

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
)

func TestAnotherGateDelaysADomainOnlyForAWhile(t *testing.T) {
	alone, beside := []corev1.PodSchedulingGate{gate}, []corev1.PodSchedulingGate{{Name: "example.com/hold"}, gate}
	for _, test := range []struct {
		gates     []corev1.PodSchedulingGate
		age, want time.Duration
	}{
		{alone, 0, 0},
		{beside, 10 * time.Second, 20 * time.Second},
		{beside, 31 * time.Second, 0},
	} {
		pod := &corev1.Pod{Spec: corev1.PodSpec{SchedulingGates: test.gates}}
		if got := respite(pod, pod.CreationTimestamp.Add(test.age)); got != test.want {
			t.Errorf("with the gates %v at the age of %v: %v, want %v", test.gates, test.age, got, test.want)
		}
	}
}
