package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
)

// Work holds objects for one member: the one whose execution namespace it is in.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=wk,categories=karmada-io
// +kubebuilder:printcolumn:name=WORKLOAD-KIND,type=string,JSONPath=`.spec.workload.manifests[*].kind`
// +kubebuilder:printcolumn:name=APPLIED,type=string,JSONPath=`.status.conditions[?(@.type=="Applied")].status`
// +kubebuilder:printcolumn:name=AGE,type=date,JSONPath=`.metadata.creationTimestamp`
type Work struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What the member should have.
	// +required
	Spec WorkSpec `json:"spec"`
	// What the member has.
	Status WorkStatus `json:"status,omitzero"`
}

// WorkList is a page of Works.
//
// +kubebuilder:object:root=true
type WorkList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Work `json:"items"`
}

// WorkSpec is what a member should have.
type WorkSpec struct {
	// The objects.
	Workload WorkloadTemplate `json:"workload,omitzero"`
	// Holds back changes from the member. Deletion still goes through.
	SuspendDispatching *bool `json:"suspendDispatching,omitempty"`
	// Leaves the objects in the member when the Work is deleted.
	PreserveResourcesOnDeletion *bool `json:"preserveResourcesOnDeletion,omitempty"`
}

// WorkloadTemplate lists objects.
type WorkloadTemplate struct {
	// The objects, whole.
	Manifests []Manifest `json:"manifests,omitempty"`
}

// Manifest is a whole object.
//
// +kubebuilder:pruning:PreserveUnknownFields
type Manifest struct {
	runtime.RawExtension `json:",inline"`
}

// WorkStatus is what a member has.
type WorkStatus struct {
	// Applied and Dispatching.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// The state of each object.
	ManifestStatuses []ManifestStatus `json:"manifestStatuses,omitempty"`
}

// ManifestStatus is the state of one object in a member.
type ManifestStatus struct {
	// Which object.
	// +required
	Identifier ResourceIdentifier `json:"identifier"`
	// What was collected of its status.
	// +kubebuilder:pruning:PreserveUnknownFields
	Status *runtime.RawExtension `json:"status,omitempty"`
	// Whether it works.
	Health v1alpha2.ResourceHealth `json:"health,omitempty"`
}

// ResourceIdentifier identifies an object of a Work.
type ResourceIdentifier struct {
	// Its position among the manifests.
	// +required
	Ordinal int `json:"ordinal"`
	// Its API group.
	Group string `json:"group,omitempty"`
	// Its API version.
	// +required
	Version string `json:"version"`
	// Its kind.
	// +required
	Kind string `json:"kind"`
	// Its kind's name in URLs.
	// +required
	Resource string `json:"resource"`
	// Its namespace, if it has one.
	Namespace string `json:"namespace,omitempty"`
	// Its name.
	// +required
	Name string `json:"name"`
}

// The conditions of a Work, and their reasons.
const (
	WorkApplied              = "Applied"
	AppliedSuccessfulReason  = "AppliedSuccessful"
	AppliedFailedReason      = "AppliedFailed"
	WorkDispatching          = "Dispatching"
	DispatchingReason        = "Dispatching"
	SuspendDispatchingReason = "SuspendDispatching"
)

// ExecutionFinalizer holds a Work until its objects have left the member.
const ExecutionFinalizer = "karmada.io/execution-controller"
