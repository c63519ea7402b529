package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// SourceLabel marks a HyperNode that was discovered, and says from what.
const SourceLabel = "volcano.sh/network-topology-source"

// HyperNode is a part of the network whose nodes are close together, such as a
// rack. HyperNodes form a tree, and a gang can ask to stay within one.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=hn
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Tier",type=string,JSONPath=`.spec.tier`
// +kubebuilder:printcolumn:name="TierName",type=string,JSONPath=`.spec.tierName`
// +kubebuilder:printcolumn:name="NodeCount",type=integer,JSONPath=`.status.nodeCount`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type HyperNode struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Its level in the tree, and what lies right below it.
	Spec HyperNodeSpec `json:"spec,omitempty"`
	// How many nodes it spans, and whether its members are in order.
	Status HyperNodeStatus `json:"status,omitempty,omitzero"`
}

// HyperNodeList is a page of HyperNodes.
//
// +kubebuilder:object:root=true
type HyperNodeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []HyperNode `json:"items"`
}

// HyperNodeSpec places a HyperNode in the tree.
type HyperNodeSpec struct {
	// Nodes are closer in a lower tier. It must be above the tier of each HyperNode among the members.
	// +required
	// +kubebuilder:validation:Minimum=0
	Tier int `json:"tier"`
	// A name by which gangs can ask for this tier, in highestTierName.
	// +kubebuilder:validation:MaxLength=253
	TierName string `json:"tierName,omitempty"`
	// The nodes and HyperNodes right below this one. Each can be below only one.
	// +kubebuilder:validation:MinItems=1
	Members []MemberSpec `json:"members,omitempty"`
}

// MemberType is the kind of a member.
//
// +kubebuilder:validation:Enum=Node;HyperNode
type MemberType string

// The kinds of member.
const (
	MemberTypeNode      MemberType = "Node"
	MemberTypeHyperNode MemberType = "HyperNode"
)

// MemberSpec picks members of one kind.
type MemberSpec struct {
	// Node or HyperNode.
	// +required
	Type MemberType `json:"type"`
	// Which ones. Set exactly one of its fields; for HyperNodes, exactMatch.
	Selector MemberSelector `json:"selector,omitempty"`
}

// MemberSelector has the three ways to pick members.
type MemberSelector struct {
	// One member, by name.
	ExactMatch *ExactMatch `json:"exactMatch,omitempty"`
	// The nodes whose names a pattern matches.
	RegexMatch *RegexMatch `json:"regexMatch,omitempty"`
	// The nodes that have certain labels.
	LabelMatch *metav1.LabelSelector `json:"labelMatch,omitempty"`
}

// ExactMatch names a member.
type ExactMatch struct {
	// The member's name.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// RegexMatch picks nodes by name.
type RegexMatch struct {
	// A regular expression in RE2 syntax. Without ^ and $, it may match any part of a name.
	// +required
	// +kubebuilder:validation:MinLength=1
	Pattern string `json:"pattern"`
}

// ReadyCondition is False while some of a HyperNode's members cannot be used.
const ReadyCondition = "Ready"

// HyperNodeStatus is the scheduler's reading of a HyperNode.
type HyperNodeStatus struct {
	// Ready is False, with the reason, if a member is missing, shared, part of a
	// cycle or badly selected. The other members still count.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// How many existing nodes lie below it, at any depth.
	// +kubebuilder:validation:Minimum=0
	NodeCount int64 `json:"nodeCount,omitempty"`
}
