package autoscale

import (
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	hpametrics "k8s.io/kubernetes/pkg/controller/podautoscaler/metrics"

	autoscaling "fairlead.dev/fairlead/api/autoscaling.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
)

func ready(names ...string) (pods []*corev1.Pod) {
	for _, name := range names {
		pods = append(pods, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Status:     corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}},
		})
	}
	return pods
}

func TestUnseenReplicasCountAsPodsWithoutMetrics(t *testing.T) {
	s := &survey{pods: ready("a/x")}
	s.show([]work.TargetCluster{{Name: "a", Replicas: 1}, {Name: "lost", Replicas: 3}}, map[string][]*corev1.Pod{"a": s.pods})
	if measured := s.fold(hpametrics.PodMetricsInfo{"a/x": {Value: 5}}); len(s.shown) != 4 || len(measured) != 1 {
		t.Errorf("%d pods are shown and %d measured, want 4 and 1", len(s.shown), len(measured))
	}
}

func TestDuplicatedPodsFoldToTheirMean(t *testing.T) {
	a, b := ready("a/x"), ready("b/x", "b/y")
	s := &survey{pods: slices.Concat(a, b), duplicated: true}
	s.show([]work.TargetCluster{{Name: "a", Replicas: 2}, {Name: "b", Replicas: 2}}, map[string][]*corev1.Pod{"a": a, "b": b})
	got := s.fold(hpametrics.PodMetricsInfo{"a/x": {Value: 10}, "b/x": {Value: 1}, "b/y": {Value: 1}})
	if len(s.shown) != 2 || len(got) != 2 || got["b/x"].Value != 4 || got["b/y"].Value != 4 {
		t.Errorf("%d pods are shown, with %v", len(s.shown), got)
	}
}

func TestMissedSlotsRunOnceAndInOrder(t *testing.T) {
	at := func(day, hour int) time.Time { return time.Date(2030, 1, day, hour, 0, 0, 0, time.UTC) }
	c := &autoscaling.CronFederatedHPA{}
	c.Spec.Rules = []autoscaling.CronFederatedHPARule{
		{Name: "up", Schedule: "0 8 * * *"}, {Name: "down", Schedule: "0 20 * * *"},
		{Name: "off", Schedule: "0 9 * * *", Suspend: new(true)}, {Name: "often", Schedule: "@every 1000h"},
	}
	var due []slot
	if c.Status.ExecutionHistories, due = plan(c, at(1, 0)); len(due) > 0 {
		t.Fatalf("new rules are due: %v", due)
	}
	histories, due := plan(c, at(4, 12))
	if !slices.EqualFunc(due, []slot{{1, at(3, 20)}, {0, at(4, 8)}}, func(a, b slot) bool { return a.rule == b.rule && a.at.Equal(b.at) }) {
		t.Errorf("due: %v", due)
	}
	if !histories[0].NextExecutionTime.Time.Equal(at(5, 8)) || histories[2].NextExecutionTime != nil ||
		!histories[3].NextExecutionTime.Equal(c.Status.ExecutionHistories[3].NextExecutionTime) {
		t.Errorf("next: %+v", histories)
	}
}
