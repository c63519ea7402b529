package v1beta2

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// ResourceGroup ties resources that must come from the same flavor, such as
// the CPU, memory and GPUs of one kind of machine.
type ResourceGroup struct {
	// The resources of this group. None may appear in another group.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	CoveredResources []corev1.ResourceName `json:"coveredResources,omitempty"`
	// The flavors that supply them, in the order they are tried. None may appear in another group.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	Flavors []FlavorQuotas `json:"flavors,omitempty"`
}

// FlavorQuotas is the quota in one flavor.
type FlavorQuotas struct {
	// The ResourceFlavor. A ClusterQueue is inactive while one of its flavors is missing.
	// +required
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// One entry for each covered resource, in the same order.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	Resources []ResourceQuota `json:"resources,omitempty"`
}

// ResourceQuota is the quota for one resource in one flavor.
type ResourceQuota struct {
	// The resource. For pods, each pod counts as one.
	// +required
	Name corev1.ResourceName `json:"name,omitempty"`
	// The amount owned outright.
	// +required
	NominalQuota resource.Quantity `json:"nominalQuota"`
	// How much more may be borrowed from the cohort. Unset means no limit.
	BorrowingLimit *resource.Quantity `json:"borrowingLimit,omitempty"`
	// How much of the unused quota the rest of the cohort may borrow. Unset means all of it.
	LendingLimit *resource.Quantity `json:"lendingLimit,omitempty"`
}

// FairSharing sets a claim on contested resources.
type FairSharing struct {
	// Twice the weight earns twice the share. With 0, every sibling comes first.
	// +kubebuilder:default=1
	Weight *resource.Quantity `json:"weight,omitempty"`
}

// FairSharingStatus reports a share of borrowed resources.
type FairSharingStatus struct {
	// The largest fraction borrowed of any resource, in thousandths, divided by the weight.
	// +required
	WeightedShare int64 `json:"weightedShare"`
}

// StopPolicy says whether a queue is paused.
//
// +kubebuilder:validation:Enum=None;Hold;HoldAndDrain
type StopPolicy string

// The stop policies. An empty one means StopPolicyNone.
const (
	StopPolicyNone         StopPolicy = "None"
	StopPolicyHold         StopPolicy = "Hold"
	StopPolicyHoldAndDrain StopPolicy = "HoldAndDrain"
)

// Stops reports whether the policy halts admission.
func (p StopPolicy) Stops() bool { return p == StopPolicyHold || p == StopPolicyHoldAndDrain }
