package v1beta2

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Cohort is a node in a tree of ClusterQueues that lend each other quota. It may add quota and limits of its own.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:resource:scope=Cluster,shortName=co
// +kubebuilder:subresource:status
type Cohort struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The cohort's place in the tree, and its quota.
	Spec CohortSpec `json:"spec"`
	// The cohort's share.
	Status CohortStatus `json:"status,omitempty,omitzero"`
}

// CohortList is a page of Cohorts.
//
// +kubebuilder:object:root=true
type CohortList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Cohort `json:"items"`
}

// CohortSpec places a Cohort in its tree.
type CohortSpec struct {
	// The cohort above this one. A cycle halts admission in the whole tree.
	// +kubebuilder:validation:MaxLength=253
	ParentName string `json:"parentName,omitempty"`
	// Quota for all below to share, and limits on what the subtree borrows and lends.
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	ResourceGroups []ResourceGroup `json:"resourceGroups,omitempty"`
	// This cohort's claim on what its parent lends, when fair sharing is configured.
	FairSharing *FairSharing `json:"fairSharing,omitempty"`
}

// CohortStatus reports a Cohort's share.
type CohortStatus struct {
	// The cohort's share, when fair sharing is configured.
	FairSharing *FairSharingStatus `json:"fairSharing,omitempty"`
}
