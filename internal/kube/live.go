package kube

import (
	corev1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
)

// Live reports whether a pod exists, has not ended and is not being deleted.
func Live(pod *corev1.Pod) bool {
	return pod != nil && pod.DeletionTimestamp == nil && !podutil.IsPodTerminal(pod)
}
