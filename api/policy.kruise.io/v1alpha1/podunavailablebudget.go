package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// PodUnavailableBudget keeps enough of an application's pods in service by
// refusing the deletions, evictions and updates that would leave too few.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=pub
// +kubebuilder:printcolumn:name=Allowed,type=integer,JSONPath=`.status.unavailableAllowed`
// +kubebuilder:printcolumn:name=Current,type=integer,JSONPath=`.status.currentAvailable`
// +kubebuilder:printcolumn:name=Desired,type=integer,JSONPath=`.status.desiredAvailable`
// +kubebuilder:printcolumn:name=Total,type=integer,JSONPath=`.status.totalReplicas`
type PodUnavailableBudget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Which pods are protected, and how far.
	Spec PodUnavailableBudgetSpec `json:"spec,omitempty"`
	// The budget's balance.
	Status PodUnavailableBudgetStatus `json:"status,omitzero"`
}

// PodUnavailableBudgetList is a page of PodUnavailableBudgets.
//
// +kubebuilder:object:root=true
type PodUnavailableBudgetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PodUnavailableBudget `json:"items"`
}

// PodUnavailableBudgetSpec has one of selector and targetRef, and one of the two limits.
type PodUnavailableBudgetSpec struct {
	// Protects the pods with these labels. It cannot be changed.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// Protects the pods of this workload. It cannot be changed.
	TargetReference *TargetReference `json:"targetRef,omitempty"`
	// How many pods may be out of service: a number, or a percentage rounded up.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
	// How many pods must stay in service: a number, or a percentage rounded up.
	MinAvailable *intstr.IntOrString `json:"minAvailable,omitempty"`
}

// TargetReference names a workload in the budget's namespace.
type TargetReference struct {
	// The workload's group and version.
	APIVersion string `json:"apiVersion,omitempty"`
	// The workload's kind.
	Kind string `json:"kind,omitempty"`
	// The workload's name.
	Name string `json:"name,omitempty"`
}

// PodUnavailableBudgetStatus is the balance that disruptions are debited from.
type PodUnavailableBudgetStatus struct {
	// The generation of the spec that was counted.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Pods whose deletion or eviction was granted and has yet to show, and when.
	DisruptedPods map[string]metav1.Time `json:"disruptedPods,omitempty"`
	// Pods whose update was granted and has yet to show, and when.
	UnavailablePods map[string]metav1.Time `json:"unavailablePods,omitempty"`
	// How many more pods may be disrupted now.
	// +required
	UnavailableAllowed int32 `json:"unavailableAllowed"`
	// How many pods are in service.
	// +required
	CurrentAvailable int32 `json:"currentAvailable"`
	// How many pods must stay in service.
	// +required
	DesiredAvailable int32 `json:"desiredAvailable"`
	// How many pods their workloads ask for.
	// +required
	TotalReplicas int32 `json:"totalReplicas"`
}

// The annotations and labels that budgets and deletion protection read.
const (
	// ProtectOperationsAnnotation on a budget lists, with commas, the operations that it guards.
	ProtectOperationsAnnotation = "kruise.io/pub-protect-operations"
	// TotalReplicasAnnotation on a budget stands in for its workloads' replicas.
	TotalReplicasAnnotation = "pub.kruise.io/protect-total-replicas"
	// NoProtectAnnotation, if "true" on a pod, lets it be disrupted whatever its budget says.
	NoProtectAnnotation = "pub.kruise.io/no-protect"
	// UnavailableLabelPrefix starts the labels that take a pod out of service.
	UnavailableLabelPrefix = "unavailable-pod.kruise.io/"
	// DeletionProtectionLabel is "Always" or "Cascading" on an object that must not be deleted.
	DeletionProtectionLabel = "policy.kruise.io/delete-protection"
)
