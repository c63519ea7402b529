package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Remedy lists actions in the status of the Clusters that are in some
// condition, for other controllers to take.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=karmada-io
type Remedy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Which actions, for which clusters, and when.
	// +required
	Spec RemedySpec `json:"spec"`
}

// RemedyList is a page of Remedies.
//
// +kubebuilder:object:root=true
type RemedyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Remedy `json:"items"`
}

// RemedySpec says what is called for, and when.
type RemedySpec struct {
	// The clusters that it covers. The default is all.
	ClusterAffinity *ClusterAffinity `json:"clusterAffinity,omitempty"`
	// It applies while any of these holds, or always if there are none.
	DecisionMatches []DecisionMatch `json:"decisionMatches,omitempty"`
	// What goes into the cluster's status.remedyActions, such as TrafficControl.
	Actions []string `json:"actions,omitempty"`
}

// ClusterAffinity picks clusters.
type ClusterAffinity struct {
	// Their names.
	ClusterNames []string `json:"clusterNames,omitempty"`
}

// DecisionMatch is one occasion for a Remedy.
type DecisionMatch struct {
	// A test of one of the cluster's conditions.
	ClusterConditionMatch *ClusterConditionRequirement `json:"clusterConditionMatch,omitempty"`
}

// The operators of a ClusterConditionRequirement.
const (
	Equal    = "Equal"
	NotEqual = "NotEqual"
)

// ClusterConditionRequirement tests a condition. It fails if the cluster lacks the condition.
type ClusterConditionRequirement struct {
	// The condition's type.
	// +required
	ConditionType string `json:"conditionType"`
	// Equal or NotEqual.
	// +required
	// +kubebuilder:validation:Enum=Equal;NotEqual
	Operator string `json:"operator"`
	// What the condition's status is compared with.
	// +required
	ConditionStatus string `json:"conditionStatus"`
}
