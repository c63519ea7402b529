// Package gang holds what Jobs and automatic groups share when they describe
// their pods to the scheduler in a PodGroup.
package gang

import (
	"math"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	podresource "k8s.io/component-helpers/resource"

	"fairlead.dev/fairlead/internal/resources"
)

// Usage returns what one pod takes, under plain resource names and also under
// the keys that a ResourceQuota counts. It does not change spec.
func Usage(spec *corev1.PodSpec) corev1.ResourceList {
	pod := &corev1.Pod{Spec: *resources.WithRequests(spec)}
	requests := podresource.PodRequests(pod, podresource.PodResourcesOptions{})
	if spec.Resources != nil {
		requests = resources.Filled(requests, spec.Resources.Limits)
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
