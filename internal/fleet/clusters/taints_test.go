package clusters

import (
	"reflect"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
)

func TestTaintRulesSettleInOneWrite(t *testing.T) {
	when := func(operator string, status metav1.ConditionStatus) []policy.MatchCondition {
		return []policy.MatchCondition{{ConditionType: "Ready", Operator: operator, StatusValues: []metav1.ConditionStatus{status}}}
	}
	rule := func(created int64, effect corev1.TaintEffect, add, remove []policy.MatchCondition) *policy.ClusterTaintPolicy {
		return &policy.ClusterTaintPolicy{
			ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.Unix(created, 0)},
			Spec:       policy.ClusterTaintPolicySpec{AddOnConditions: add, RemoveOnConditions: remove, Taints: []policy.Taint{{Key: "x", Effect: effect}}},
		}
	}
	type rules = []*policy.ClusterTaintPolicy
	always := when("NotIn", "Unknown")
	for _, c := range []struct {
		name  string
		ready metav1.ConditionStatus
		rules rules
		want  string
	}{
		{"a new cluster", "", rules{rule(1, "NoSchedule", always, nil)}, "own not-ready"},
		{"a silent one", "Unknown", nil, "own unreachable"},
		{"a policy that holds", "False", rules{rule(1, "NoSchedule", when("In", "False"), nil)}, "own x not-ready"},
		{"empty lists never hold", "True", rules{rule(1, "NoSchedule", nil, nil)}, "own"},
		{"the later policy adds", "True", rules{rule(2, "NoSchedule", always, nil), rule(1, "NoSchedule", nil, always)}, "own x"},
		{"the later policy removes", "True", rules{rule(1, "NoSchedule", always, nil), rule(2, "NoSchedule", nil, always)}, "own"},
		{"eviction is no longer allowed", "True", rules{rule(1, "NoExecute", always, nil)}, "own"},
	} {
		record := &cluster.Cluster{Spec: cluster.ClusterSpec{Taints: []corev1.Taint{{Key: "own", Effect: "NoSchedule"}}}}
		if c.ready != "" {
			record.Status.Conditions = []metav1.Condition{{Type: "Ready", Status: c.ready}}
		}
		record.Spec.Taints = wantedTaints(record, c.rules, false, metav1.Unix(10, 0))
		var keys []string
		for _, taint := range record.Spec.Taints {
			keys = append(keys, strings.TrimPrefix(taint.Key, "cluster.karmada.io/"))
		}
		if got := strings.Join(keys, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		if again := wantedTaints(record, c.rules, false, metav1.Unix(20, 0)); !reflect.DeepEqual(again, record.Spec.Taints) {
			t.Errorf("%s: a second pass gives %v", c.name, again)
		}
	}
}
