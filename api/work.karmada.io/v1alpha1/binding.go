package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
)

// ResourceBinding records which clusters a namespaced template goes to. Prefer v1alpha2.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=rb,categories=karmada-io
type ResourceBinding struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The template and the clusters chosen.
	// +required
	Spec ResourceBindingSpec `json:"spec"`
	// What each cluster reports.
	Status ResourceBindingStatus `json:"status,omitzero"`
}

// ClusterResourceBinding records which clusters a template without a namespace goes to. Prefer v1alpha2.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=crb,categories=karmada-io
type ClusterResourceBinding struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The template and the clusters chosen.
	// +required
	Spec ResourceBindingSpec `json:"spec"`
	// What each cluster reports.
	Status ResourceBindingStatus `json:"status,omitzero"`
}

// ResourceBindingList is a page of ResourceBindings.
//
// +kubebuilder:object:root=true
type ResourceBindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ResourceBinding `json:"items"`
}

// ClusterResourceBindingList is a page of ClusterResourceBindings.
//
// +kubebuilder:object:root=true
type ClusterResourceBindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ClusterResourceBinding `json:"items"`
}

// ResourceBindingSpec is the spec of both kinds of binding.
type ResourceBindingSpec struct {
	// The template.
	// +required
	Resource ObjectReference `json:"resource"`
	// The clusters chosen, with their shares.
	Clusters []v1alpha2.TargetCluster `json:"clusters,omitempty"`
}

// ObjectReference identifies a template and gives its size.
type ObjectReference struct {
	// Its group and version.
	// +required
	APIVersion string `json:"apiVersion"`
	// Its kind.
	// +required
	Kind string `json:"kind"`
	// Its namespace, if it has one.
	Namespace string `json:"namespace,omitempty"`
	// Its name.
	// +required
	Name string `json:"name"`
	// Its resource version when the binding last took something from it.
	ResourceVersion string `json:"resourceVersion,omitempty"`
	// The resources that one replica requests.
	ReplicaResourceRequirements corev1.ResourceList `json:"resourcePerReplicas,omitempty"`
	// How many replicas it asks for.
	Replicas int32 `json:"replicas,omitempty"`
}

// ResourceBindingStatus is the status of both kinds of binding.
type ResourceBindingStatus struct {
	// Scheduled and FullyApplied.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// What each cluster reports, by name.
	AggregatedStatus []AggregatedStatusItem `json:"aggregatedStatus,omitempty"`
}

// AggregatedStatusItem is the state of one copy.
type AggregatedStatusItem struct {
	// The cluster that it is in.
	// +required
	ClusterName string `json:"clusterName"`
	// What was collected of its status.
	// +kubebuilder:pruning:PreserveUnknownFields
	Status *runtime.RawExtension `json:"status,omitempty"`
	// Whether the cluster has accepted it.
	Applied bool `json:"applied,omitempty"`
	// Why not.
	AppliedMessage string `json:"appliedMessage,omitempty"`
}
