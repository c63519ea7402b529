package topology

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestATolerationThatRunsOutLeavesNoNodeUsable(t *testing.T) {
	node := &corev1.Node{
		Spec:   corev1.NodeSpec{Taints: []corev1.Taint{{Key: "repair", Effect: corev1.TaintEffectNoExecute}}},
		Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}},
	}
	for _, seconds := range []*int64{nil, new(int64(30))} {
		tolerations := []corev1.Toleration{{Key: "repair", Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: seconds}}
		if got := usable(node, tolerations); got != (seconds == nil) {
			t.Errorf("with %v it is usable: %v", tolerations, got)
		}
	}
}
