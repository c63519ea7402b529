package v1beta2

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// WorkloadStatus says what a Workload was granted.
type WorkloadStatus struct {
	// QuotaReserved, Admitted, PodsReady, Evicted, Finished and others trace the Workload's life.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// The quota held.
	Admission *Admission `json:"admission,omitempty"`
	// The backoff after an eviction.
	RequeueState *RequeueState `json:"requeueState,omitempty"`
	// Pods that will not run again, whose quota is free for others.
	// +kubebuilder:validation:MaxItems=18
	// +listType=map
	// +listMapKey=name
	ReclaimablePods []ReclaimablePod `json:"reclaimablePods,omitempty"`
	// The answer of each check that applies.
	// +kubebuilder:validation:MaxItems=8
	// +listType=map
	// +listMapKey=name
	AdmissionChecks []AdmissionCheckState `json:"admissionChecks,omitempty"`
	// What a waiting Workload would be charged.
	// +kubebuilder:validation:MaxItems=18
	// +listType=map
	// +listMapKey=name
	ResourceRequests []PodSetRequest `json:"resourceRequests,omitempty"`
	// The time spent admitted, before the present admission.
	AccumulatedPastExecutionTimeSeconds *int32 `json:"accumulatedPastExecutionTimeSeconds,omitempty"`
	// Counts of what has happened to the Workload.
	SchedulingStats *SchedulingStats `json:"schedulingStats,omitempty"`
	// The worker clusters that are offered the Workload.
	// +kubebuilder:validation:MaxItems=20
	// +listType=atomic
	// +kubebuilder:validation:items:MaxLength=256
	NominatedClusterNames []string `json:"nominatedClusterNames,omitempty"`
	// The worker cluster that took the Workload.
	// +kubebuilder:validation:MaxLength=256
	ClusterName string `json:"clusterName,omitempty"`
	// Assigned nodes that have failed and await a replacement.
	// +kubebuilder:validation:MaxItems=8
	// +listType=map
	// +listMapKey=name
	UnhealthyNodes []UnhealthyNode `json:"unhealthyNodes,omitempty"`
	// The position of each preemption gate.
	// +kubebuilder:validation:MaxItems=8
	// +listType=map
	// +listMapKey=name
	PreemptionGates []PreemptionGateState `json:"preemptionGates,omitempty"`
}

// Admission is a grant of quota.
type Admission struct {
	// The ClusterQueue that is charged.
	// +kubebuilder:validation:MaxLength=253
	ClusterQueue string `json:"clusterQueue"`
	// The grant for each pod set.
	// +kubebuilder:validation:MaxItems=18
	// +listType=map
	// +listMapKey=name
	PodSetAssignments []PodSetAssignment `json:"podSetAssignments"`
}

// PodSetAssignment is the grant for one pod set.
type PodSetAssignment struct {
	// The pod set.
	// +kubebuilder:default=main
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// The flavor of each resource.
	Flavors map[corev1.ResourceName]FlavorName `json:"flavors,omitempty"`
	// The charge for all the pods together, as it was at admission.
	ResourceUsage corev1.ResourceList `json:"resourceUsage,omitempty"`
	// How many pods were admitted. Unset means all.
	// +kubebuilder:validation:Minimum=0
	Count *int32 `json:"count,omitempty"`
	// Where the pods go.
	TopologyAssignment *TopologyAssignment `json:"topologyAssignment,omitempty"`
	// Pending while placement waits for nodes to be provisioned.
	// +kubebuilder:validation:MaxLength=7
	// +kubebuilder:validation:Enum=Pending;Ready
	DelayedTopologyRequest DelayedTopologyRequestState `json:"delayedTopologyRequest,omitempty"`
}

// FlavorName names a ResourceFlavor.
//
// +kubebuilder:validation:MaxLength=253
type FlavorName string

// RequeueState is a Workload's backoff.
type RequeueState struct {
	// How often the Workload has been sent back to wait.
	// +kubebuilder:validation:Minimum=0
	Count *int32 `json:"count,omitempty"`
	// When it may queue again.
	RequeueAt *metav1.Time `json:"requeueAt,omitempty"`
}

// ReclaimablePod counts the pods of one set that no longer need quota.
type ReclaimablePod struct {
	// The pod set.
	// +required
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// The number of pods.
	// +required
	// +kubebuilder:validation:Minimum=0
	Count int32 `json:"count"`
}

// CheckState is the answer of an admission check.
//
// +kubebuilder:validation:Enum=Pending;Ready;Retry;Rejected
type CheckState string

// The answers.
const (
	CheckStatePending  CheckState = "Pending"
	CheckStateReady    CheckState = "Ready"
	CheckStateRetry    CheckState = "Retry"
	CheckStateRejected CheckState = "Rejected"
)

// AdmissionCheckState is one check's answer for one Workload.
type AdmissionCheckState struct {
	// The AdmissionCheck.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=316
	Name string `json:"name"`
	// Ready lets the Workload start, Retry sends it back to the queue, and Rejected deactivates it.
	// +required
	State CheckState `json:"state"`
	// When the state last changed.
	// +required
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitempty,omitzero"`
	// The controller's account of the state.
	// +required
	// +kubebuilder:validation:MaxLength=32768
	Message string `json:"message"`
	// With Retry, how long after lastTransitionTime the Workload may queue again.
	// +kubebuilder:validation:Minimum=0
	RequeueAfterSeconds *int32 `json:"requeueAfterSeconds,omitempty"`
	// How often the check has answered Retry.
	// +kubebuilder:validation:Minimum=0
	RetryCount *int32 `json:"retryCount,omitempty"`
	// What to add to the pods when they start.
	// +kubebuilder:validation:MaxItems=18
	// +listType=atomic
	PodSetUpdates []PodSetUpdate `json:"podSetUpdates,omitempty"`
}

// PodSetUpdate adds to the template of one pod set. It may not contradict it.
type PodSetUpdate struct {
	// The pod set.
	// +required
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// Labels to add.
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations to add.
	Annotations map[string]string `json:"annotations,omitempty"`
	// Entries to add to the node selector.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// Tolerations to add.
	// +kubebuilder:validation:MaxItems=8
	// +listType=atomic
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
}

// PodSetRequest is what one pod set would be charged.
type PodSetRequest struct {
	// The pod set.
	// +required
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// The charge for all its pods together.
	Resources corev1.ResourceList `json:"resources,omitempty"`
}

// SchedulingStats counts what has happened to a Workload.
type SchedulingStats struct {
	// Evictions, by reason and cause.
	// +kubebuilder:validation:MaxItems=256
	// +listType=map
	// +listMapKey=reason
	// +listMapKey=underlyingCause
	Evictions []EvictionCount `json:"evictions,omitempty"`
}

// EvictionCount counts the evictions of one kind.
type EvictionCount struct {
	// The reason of the Evicted condition.
	// +required
	// +kubebuilder:validation:MaxLength=316
	Reason string `json:"reason"`
	// What lay behind that reason, or nothing.
	// +required
	// +kubebuilder:validation:MaxLength=316
	UnderlyingCause string `json:"underlyingCause"`
	// The number of evictions.
	// +required
	// +kubebuilder:validation:Minimum=0
	Count int32 `json:"count"`
}

// UnhealthyNode is an assigned node that has failed.
type UnhealthyNode struct {
	// The node's name.
	// +required
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
}

// PreemptionGateState is the position of one preemption gate.
type PreemptionGateState struct {
	// The gate's name.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// Whether the gate lets the Workload preempt.
	// +required
	// +kubebuilder:validation:Enum=Closed;Open
	Position string `json:"position"`
	// When the position last changed.
	// +required
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitempty,omitzero"`
}
