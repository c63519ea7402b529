package kube

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// OwnerKind returns the kind of an owner, in whichever version it is named.
func OwnerKind(ref *metav1.OwnerReference) schema.GroupKind {
	return schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind()
}

// ControllerOf returns the controller of obj if that is of the given kind, and otherwise nil.
func ControllerOf(obj metav1.Object, kind schema.GroupKind) *metav1.OwnerReference {
	if ref := metav1.GetControllerOfNoCopy(obj); ref != nil && ref.Kind == kind.Kind && OwnerKind(ref) == kind {
		return ref
	}
	return nil
}
