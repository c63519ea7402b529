package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// FederatedResourceQuota limits what a namespace uses across the fleet.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=karmada-io
// +kubebuilder:printcolumn:name=OVERALL,type=string,JSONPath=`.status.overall`
// +kubebuilder:printcolumn:name=OVERALL_USED,type=string,JSONPath=`.status.overallUsed`
type FederatedResourceQuota struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The limits.
	// +required
	Spec FederatedResourceQuotaSpec `json:"spec"`
	// The use.
	Status FederatedResourceQuotaStatus `json:"status,omitzero"`
}

// FederatedResourceQuotaSpec is a limit, and its parts.
type FederatedResourceQuotaSpec struct {
	// The limit for all clusters together.
	// +required
	Overall corev1.ResourceList `json:"overall"`
	// Parts of it, each of which becomes a ResourceQuota in one cluster.
	StaticAssignments []StaticClusterAssignment `json:"staticAssignments,omitempty"`
}

// StaticClusterAssignment is one cluster's part of a quota.
type StaticClusterAssignment struct {
	// The cluster.
	// +required
	ClusterName string `json:"clusterName"`
	// Its limit.
	// +required
	Hard corev1.ResourceList `json:"hard"`
}

// FederatedResourceQuotaStatus is the use of a quota.
type FederatedResourceQuotaStatus struct {
	// The limit that is in force.
	Overall corev1.ResourceList `json:"overall,omitempty"`
	// The use in all clusters together.
	OverallUsed corev1.ResourceList `json:"overallUsed,omitempty"`
	// What each assigned cluster reports, by name.
	AggregatedStatus []ClusterQuotaStatus `json:"aggregatedStatus,omitempty"`
}

// ClusterQuotaStatus is the status of one cluster's ResourceQuota.
type ClusterQuotaStatus struct {
	// The cluster.
	// +required
	ClusterName string `json:"clusterName"`
	// The limit that is in force there.
	Hard corev1.ResourceList `json:"hard,omitempty"`
	// The use there.
	Used corev1.ResourceList `json:"used,omitempty"`
}

// The labels of the Works that carry a quota's parts.
const (
	FederatedResourceQuotaNamespaceLabel = "federatedresourcequota.karmada.io/namespace"
	FederatedResourceQuotaNameLabel      = "federatedresourcequota.karmada.io/name"
)

// FederatedResourceQuotaList is a page of FederatedResourceQuotas.
//
// +kubebuilder:object:root=true
type FederatedResourceQuotaList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []FederatedResourceQuota `json:"items"`
}
