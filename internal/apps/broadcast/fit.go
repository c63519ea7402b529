package broadcast

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/component-helpers/resource"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
	defaults "k8s.io/kubernetes/pkg/apis/core/v1"
)

// suits returns the test of whether a pod could run on a node, once the node has room.
func suits(spec *corev1.PodSpec) func(*corev1.Node) bool {
	model := &corev1.Pod{Spec: *spec.DeepCopy()}
	defaults.SetObjectDefaults_Pod(model) // limits stand in for missing requests
	affinity, requests := nodeaffinity.GetRequiredNodeAffinity(model), resource.PodRequests(model, resource.PodResourcesOptions{})
	cordon := &corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	passesCordon := scheduling.TolerationsTolerateTaint(klog.Background(), spec.Tolerations, cordon, true)
	return func(node *corev1.Node) bool {
		for name, amount := range requests {
			if amount.Cmp(node.Status.Allocatable[name]) > 0 {
				return false
			}
		}
		matches, _ := affinity.Match(node) // a term that does not parse matches nothing
		_, repelled := scheduling.FindMatchingUntoleratedTaint(klog.Background(), node.Spec.Taints, spec.Tolerations,
			func(t *corev1.Taint) bool { return t.Effect != corev1.TaintEffectPreferNoSchedule }, true)
		return matches && !repelled && (passesCordon || !node.Spec.Unschedulable) && (spec.NodeName == "" || spec.NodeName == node.Name)
	}
}

// alike reports whether the same pods suit two versions of a node.
func alike(a, b *corev1.Node) bool {
	return a.Spec.Unschedulable == b.Spec.Unschedulable && maps.Equal(a.Labels, b.Labels) &&
		equality.Semantic.DeepEqual(a.Spec.Taints, b.Spec.Taints) && equality.Semantic.DeepEqual(a.Status.Allocatable, b.Status.Allocatable)
}
