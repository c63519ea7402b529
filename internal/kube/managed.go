package kube

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// slim drops the record of who wrote which field. A pod keeps it if anyone uses
// server-side apply on it, which is how Untrack knows.
func slim(obj metav1.Object) {
	applied := func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Operation == metav1.ManagedFieldsOperationApply
	}
	if pod, ok := obj.(*corev1.Pod); !ok || !slices.ContainsFunc(pod.ManagedFields, applied) {
		obj.SetManagedFields(nil)
	}
}

// Untrack makes an update of pod also stop the API server from recording who writes
// its fields, which is over a third of the cost of every write. It spares a pod on
// which someone uses server-side apply, since only that depends on the record.
func Untrack(pod *corev1.Pod) {
	if len(pod.ManagedFields) == 0 {
		pod.ManagedFields = []metav1.ManagedFieldsEntry{{}} // the API server reads no entries as no change
	}
}
