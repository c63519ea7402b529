// Package gang holds what Jobs and automatic groups share when they describe
// their pods to the scheduler in a PodGroup.
package gang

import (
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	podresource "k8s.io/component-helpers/resource"
)

// Usage returns what one pod takes, under plain resource names and also under
// the keys that a ResourceQuota counts. It does not change spec.
func Usage(spec *corev1.PodSpec) corev1.ResourceList {
	pod := &corev1.Pod{Spec: *spec}
	pod.Spec.InitContainers, pod.Spec.Containers = withRequests(spec.InitContainers), withRequests(spec.Containers)
	requests := podresource.PodRequests(pod, podresource.PodResourcesOptions{})
	if spec.Resources != nil {
		requests = filled(requests, spec.Resources.Limits)
	}

	one := *resource.NewQuantity(1, resource.DecimalSI)
	usage := corev1.ResourceList{corev1.ResourcePods: one, "count/pods": one}
	for name, amount := range requests {
		usage[name], usage["requests."+name] = amount, amount
	}
	for name, amount := range podresource.PodLimits(pod, podresource.PodResourcesOptions{}) {
		// Quotas have no limits for resources that cannot be overcommitted.
		if !strings.Contains(string(name), "/") && !strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix) {
			usage["limits."+name] = amount
		}
	}
	return usage
}

// withRequests does what the API server does for a pod, but not for a template.
func withRequests(containers []corev1.Container) []corev1.Container {
	containers = slices.Clone(containers)
	for i := range containers {
		resources := &containers[i].Resources
		resources.Requests = filled(resources.Requests, resources.Limits)
	}
	return containers
}

func filled(requests, limits corev1.ResourceList) corev1.ResourceList {
	all := corev1.ResourceList{}
	maps.Copy(all, limits)
	maps.Copy(all, requests)
	return all
}

// Add returns total, which may be nil, raised by what count pods of spec take.
func Add(total corev1.ResourceList, spec *corev1.PodSpec, count int32) corev1.ResourceList {
	if count <= 0 {
		return total
	}
	if total == nil {
		total = corev1.ResourceList{}
	}
	for name, each := range Usage(spec) {
		sum := each.DeepCopy()
		sum.Mul(int64(count)) // moves to arbitrary precision rather than overflow
		sum.Add(total[name])
		total[name] = storable(sum)
	}
	return total
}

// storable holds an amount to the largest that a Quantity is meant for. Larger
// ones do not survive being written: 1000E comes back as 1.
func storable(amount resource.Quantity) resource.Quantity {
	if amount.AsApproximateFloat64() >= math.MaxInt64 {
		return *resource.NewQuantity(math.MaxInt64, resource.DecimalSI)
	}
	return amount
}
