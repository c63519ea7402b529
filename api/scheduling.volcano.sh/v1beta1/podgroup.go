package v1beta1

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// PodGroup is a gang: pods that are given nodes together or not at all. A pod
// joins by naming the group in its scheduling.k8s.io/group-name annotation.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=pg;podgroup-v1beta1
// +kubebuilder:printcolumn:name="STATUS",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="minMember",type=integer,JSONPath=`.spec.minMember`
// +kubebuilder:printcolumn:name="RUNNINGS",type=integer,JSONPath=`.status.running`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="QUEUE",type=string,priority=1,JSONPath=`.spec.queue`
type PodGroup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What the gang needs in order to start.
	Spec PodGroupSpec `json:"spec,omitempty"`
	// How far the gang has come and, if it waits, why. It is not a subresource.
	Status PodGroupStatus `json:"status,omitempty,omitzero"`
}

// Queue returns the name of the queue that is charged for the group.
func (g *PodGroup) Queue() string { return cmp.Or(g.Spec.Queue, DefaultQueue) }

// PodGroupList is a page of PodGroups.
//
// +kubebuilder:object:root=true
type PodGroupList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PodGroup `json:"items"`
}

// PodGroupSpec says what a gang needs in order to start.
type PodGroupSpec struct {
	// No pod is bound until this many can be. Pods that have succeeded count.
	// +kubebuilder:validation:Minimum=0
	MinMember int32 `json:"minMember,omitempty"`
	// How many pods of each role the gang needs. A pod's role is its volcano.sh/task-spec
	// annotation or label. Ignored if the numbers add up to more than minMember.
	MinTaskMember map[string]int32 `json:"minTaskMember,omitempty"`
	// The Queue that is charged for the group. It must be open when the group is created.
	// +kubebuilder:default=default
	// +kubebuilder:validation:MaxLength=253
	Queue string `json:"queue,omitempty"`
	// The PriorityClass that orders the group within its queue. Unset, the cluster's default applies.
	// +kubebuilder:validation:MaxLength=253
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// What the queue must have room for before the group is admitted, and then
	// holds for it. Unset, the group is admitted at once.
	MinResources corev1.ResourceList `json:"minResources,omitempty"`
	// How close in the network the pods must be, in terms of HyperNodes.
	NetworkTopology *NetworkTopologySpec `json:"networkTopology,omitempty"`
	// Splits the pods into smaller gangs, each with a topology of its own.
	SubGroupPolicy []SubGroupPolicySpec `json:"subGroupPolicy,omitempty"`
}

// NetworkTopologyMode says whether a bound on network distance may be exceeded.
//
// +kubebuilder:validation:Enum=hard;soft
type NetworkTopologyMode string

// The modes of a network topology.
const (
	HardNetworkTopologyMode NetworkTopologyMode = "hard"
	SoftNetworkTopologyMode NetworkTopologyMode = "soft"
)

// NetworkTopologySpec bounds how far apart a gang's pods may be.
type NetworkTopologySpec struct {
	// With hard the gang waits until it fits within the bound; with soft it spreads further instead.
	// +kubebuilder:default=hard
	Mode NetworkTopologyMode `json:"mode,omitempty"`
	// The highest network tier that the gang may span; lower tiers are closer. Excludes highestTierName.
	// +kubebuilder:validation:Minimum=0
	HighestTierAllowed *int `json:"highestTierAllowed,omitempty"`
	// The same bound, given as the tier's name. Excludes highestTierAllowed.
	// +kubebuilder:validation:MaxLength=253
	HighestTierName string `json:"highestTierName,omitempty"`
}

// SubGroupPolicySpec splits some of a group's pods into gangs of their own.
type SubGroupPolicySpec struct {
	// Tells this policy from the group's others.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name,omitempty"`
	// The pods that the policy covers. A pod follows the first policy that selects it.
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
	// Pods that agree on the values of these labels form one subgroup.
	MatchLabelKeys []string `json:"matchLabelKeys,omitempty"`
	// How many pods make a subgroup whole.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=1
	SubGroupSize *int32 `json:"subGroupSize,omitempty"`
	// How many whole subgroups the gang needs in order to start.
	// +kubebuilder:default=0
	// +kubebuilder:validation:Minimum=0
	MinSubGroups *int32 `json:"minSubGroups,omitempty"`
	// How close in the network the pods of each subgroup must be.
	NetworkTopology *NetworkTopologySpec `json:"networkTopology,omitempty"`
}

// PodGroupPhase is a stage in a gang's life.
//
// +kubebuilder:validation:Enum=Pending;Running;Unknown;Inqueue;Completed
type PodGroupPhase string

// The phases of a PodGroup.
const (
	PodGroupPending   PodGroupPhase = "Pending"
	PodGroupInqueue   PodGroupPhase = "Inqueue"
	PodGroupRunning   PodGroupPhase = "Running"
	PodGroupUnknown   PodGroupPhase = "Unknown"
	PodGroupCompleted PodGroupPhase = "Completed"
)

// PodGroupStatus is the scheduler's account of a gang.
type PodGroupStatus struct {
	// Pending: not yet admitted by its queue. Inqueue: admitted, and waiting for pods
	// or nodes. Running: at least minMember pods have nodes or have finished. Unknown:
	// some pods run, but too few. Completed: they have all finished.
	Phase PodGroupPhase `json:"phase,omitempty"`
	// The outcome of scheduling. While the gang waits, Unschedulable says what is short.
	Conditions []PodGroupCondition `json:"conditions,omitempty"`
	// How many of the group's pods are running.
	// +kubebuilder:validation:Minimum=0
	Running int32 `json:"running,omitempty"`
	// How many of the group's pods have succeeded.
	// +kubebuilder:validation:Minimum=0
	Succeeded int32 `json:"succeeded,omitempty"`
	// How many of the group's pods have failed.
	// +kubebuilder:validation:Minimum=0
	Failed int32 `json:"failed,omitempty"`
}

// PodGroupConditionType names an outcome of scheduling.
type PodGroupConditionType string

// The conditions of a PodGroup.
const (
	PodGroupScheduled     PodGroupConditionType = "Scheduled"
	PodGroupUnschedulable PodGroupConditionType = "Unschedulable"
)

// NotEnoughResourcesReason is the reason of the Unschedulable condition.
const NotEnoughResourcesReason = "NotEnoughResources"

// PodGroupCondition is one outcome of scheduling a gang.
type PodGroupCondition struct {
	// Scheduled or Unschedulable.
	Type PodGroupConditionType `json:"type,omitempty"`
	// True, False or Unknown.
	Status corev1.ConditionStatus `json:"status,omitempty"`
	// An opaque mark of the decision that set the condition.
	TransitionID string `json:"transitionID,omitempty"`
	// When the condition last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitempty,omitzero"`
	// The cause, for programs to read.
	Reason string `json:"reason,omitempty"`
	// The cause, for people to read.
	Message string `json:"message,omitempty"`
}
