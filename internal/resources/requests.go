package resources

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// WithRequests returns spec with limits standing in for its containers' missing
// requests, as the API server does for a pod but not for a template. The lists
// of containers are new; the rest is shared.
func WithRequests(spec *corev1.PodSpec) *corev1.PodSpec {
	filled := *spec
	filled.InitContainers, filled.Containers = slices.Clone(spec.InitContainers), slices.Clone(spec.Containers)
	for _, containers := range [...][]corev1.Container{filled.InitContainers, filled.Containers} {
		for i := range containers {
			asked := &containers[i].Resources
			asked.Requests = Filled(asked.Requests, asked.Limits)
		}
	}
	return &filled
}

// Filled returns requests with limits standing in for those missing. It changes neither.
func Filled(requests, limits corev1.ResourceList) corev1.ResourceList {
	if len(limits) == 0 {
		return requests
	}
	all := maps.Clone(limits)
	maps.Copy(all, requests)
	return all
}
