package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ClusterTaintPolicy puts taints on clusters, and takes them off, as their conditions change.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
type ClusterTaintPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Which taints, on which clusters, and when.
	// +required
	Spec ClusterTaintPolicySpec `json:"spec"`
}

// ClusterTaintPolicyList is a page of ClusterTaintPolicies.
//
// +kubebuilder:object:root=true
type ClusterTaintPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ClusterTaintPolicy `json:"items"`
}

// ClusterTaintPolicySpec ties taints to conditions.
type ClusterTaintPolicySpec struct {
	// The clusters that it covers. The default is all.
	TargetClusters *ClusterAffinity `json:"targetClusters,omitempty"`
	// The taints are put on when all of these hold, and never if there are none.
	AddOnConditions []MatchCondition `json:"addOnConditions,omitempty"`
	// The taints are taken off when all of these hold, and never if there are none.
	RemoveOnConditions []MatchCondition `json:"removeOnConditions,omitempty"`
	// The taints. Deleting the policy leaves them as they are.
	// +required
	// +kubebuilder:validation:MinItems=1
	Taints []Taint `json:"taints"`
}

// The operators of a MatchCondition.
const (
	MatchConditionOpIn    = "In"
	MatchConditionOpNotIn = "NotIn"
)

// MatchCondition tests one of a cluster's conditions. It fails if the cluster lacks the condition.
type MatchCondition struct {
	// The condition's type, such as Ready.
	// +required
	ConditionType string `json:"conditionType"`
	// In or NotIn.
	// +required
	Operator string `json:"operator"`
	// Some of True, False and Unknown.
	// +required
	StatusValues []metav1.ConditionStatus `json:"statusValues"`
}

// Taint is a taint that a policy manages.
type Taint struct {
	// The taint's key.
	// +required
	Key string `json:"key"`
	// NoSchedule or, if the hub allows it, NoExecute.
	// +required
	Effect corev1.TaintEffect `json:"effect"`
	// The taint's value.
	Value string `json:"value,omitempty"`
}
