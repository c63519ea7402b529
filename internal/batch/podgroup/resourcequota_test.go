package podgroup

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

func TestPodsCountBeforeTheirQuotaShowsThem(t *testing.T) {
	cpus := func(name corev1.ResourceName, n string) corev1.ResourceList {
		return corev1.ResourceList{name: resource.MustParse(n)}
	}
	pod := func(phase corev1.PodPhase) *corev1.Pod {
		return &corev1.Pod{Status: corev1.PodStatus{Phase: phase}, Spec: corev1.PodSpec{
			Containers: []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: cpus(corev1.ResourceCPU, "2")}}},
		}}
	}
	const requests = corev1.ResourceRequestsCPU
	for name, c := range map[string]struct {
		shown  string
		phase  corev1.PodPhase
		barred bool
	}{
		"the quota is behind":     {"0", corev1.PodPending, true},
		"the pods are behind":     {"4", corev1.PodSucceeded, true},
		"both agree":              {"2", corev1.PodRunning, true},
		"an ended pod takes none": {"0", corev1.PodSucceeded, false},
	} {
		quota := &corev1.ResourceQuota{Spec: corev1.ResourceQuotaSpec{Hard: cpus(requests, "3")}, Status: corev1.ResourceQuotaStatus{Used: cpus(requests, c.shown)}}
		if why := exceeded([]*corev1.ResourceQuota{quota}, taken([]*corev1.Pod{pod(c.phase)}), nil, cpus(requests, "2")); (why != "") != c.barred {
			t.Errorf("%s: got %q", name, why)
		}
	}
}
