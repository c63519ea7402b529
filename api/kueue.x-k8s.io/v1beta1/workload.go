package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
)

// Workload is one job's claim on quota. Fairlead makes one for each queued job; other controllers may make their own.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=kwl;kueueworkload;kueueworkloads
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Queue",type=string,JSONPath=`.spec.queueName`
// +kubebuilder:printcolumn:name="Reserved in",type=string,JSONPath=`.status.admission.clusterQueue`
// +kubebuilder:printcolumn:name="Admitted",type=string,JSONPath=`.status.conditions[?(@.type=='Admitted')].status`
// +kubebuilder:printcolumn:name="Finished",type=string,JSONPath=`.status.conditions[?(@.type=='Finished')].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Workload struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What is asked for.
	Spec WorkloadSpec `json:"spec"`
	// What was granted, or why nothing was.
	Status WorkloadStatus `json:"status,omitempty,omitzero"`
}

// WorkloadList is a page of Workloads.
//
// +kubebuilder:object:root=true
type WorkloadList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Workload `json:"items"`
}

// WorkloadSpec says what a Workload asks for.
type WorkloadSpec struct {
	// The groups of like pods, which are admitted together. They are fixed while quota is held.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=18
	// +listType=map
	// +listMapKey=name
	PodSets []PodSet `json:"podSets,omitempty"`
	// The LocalQueue, in the same namespace. It is fixed while quota is held.
	// +kubebuilder:validation:MaxLength=253
	QueueName string `json:"queueName,omitempty"`
	// The class that the priority came from.
	// +kubebuilder:validation:MaxLength=253
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// The kind of that class.
	// +kubebuilder:default=""
	// +kubebuilder:validation:Enum=kueue.x-k8s.io/workloadpriorityclass;scheduling.k8s.io/priorityclass;""
	PriorityClassSource string `json:"priorityClassSource"`
	// Higher goes first. Unset means 0.
	Priority *int32 `json:"priority,omitempty"`
	// Setting this to false evicts the Workload and keeps it out of the queue.
	// +kubebuilder:default=true
	Active *bool `json:"active,omitempty"`
	// The Workload is deactivated once it has been admitted for this long in all.
	// +kubebuilder:validation:Minimum=1
	MaximumExecutionTimeSeconds *int32 `json:"maximumExecutionTimeSeconds,omitempty"`
}

// PodSet is a number of like pods.
type PodSet struct {
	// The name, unique in the Workload.
	// +kubebuilder:default=main
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name,omitempty"`
	// What each pod looks like.
	// +required
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +structType=atomic
	Template corev1.PodTemplateSpec `json:"template"`
	// How many pods are wanted.
	// +required
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=0
	Count int32 `json:"count"`
	// The fewest pods worth admitting when not all fit. Only one pod set may have it.
	// +kubebuilder:validation:Minimum=1
	MinCount *int32 `json:"minCount,omitempty"`
	// How close together the pods must be.
	TopologyRequest *PodSetTopologyRequest `json:"topologyRequest,omitempty"`
}

// PodSetTopologyRequest says how close together a pod set's pods must be. Levels are named by their node labels.
type PodSetTopologyRequest struct {
	// All pods must share one domain at this level.
	Required *string `json:"required,omitempty"`
	// The pods share one domain at this level if they can, and spread wider if not.
	Preferred *string `json:"preferred,omitempty"`
	// The pods may go anywhere that has room.
	Unconstrained *bool `json:"unconstrained,omitempty"`
	// The pod label that holds a pod's index.
	PodIndexLabel *string `json:"podIndexLabel,omitempty"`
	// The pod label that holds the index of a pod's subgroup, such as its Job in a JobSet.
	SubGroupIndexLabel *string `json:"subGroupIndexLabel,omitempty"`
	// The number of subgroups.
	SubGroupCount *int32 `json:"subGroupCount,omitempty"`
	// Pod sets with the same group name share a flavor and a domain.
	PodSetGroupName *string `json:"podSetGroupName,omitempty"`
	// Each slice of the pods must share one domain at this level.
	PodSetSliceRequiredTopology *string `json:"podSetSliceRequiredTopology,omitempty"`
	// The number of pods in a slice.
	PodSetSliceSize *int32 `json:"podSetSliceSize,omitempty"`
}

// WorkloadStatus says what a Workload was granted.
type WorkloadStatus struct {
	// QuotaReserved, Admitted, PodsReady, Evicted, Finished and others trace the Workload's life.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// The quota held.
	Admission *Admission `json:"admission,omitempty"`
	// The backoff after an eviction.
	RequeueState *v1beta2.RequeueState `json:"requeueState,omitempty"`
	// Pods that will not run again, whose quota is free for others.
	// +kubebuilder:validation:MaxItems=18
	// +listType=map
	// +listMapKey=name
	ReclaimablePods []v1beta2.ReclaimablePod `json:"reclaimablePods,omitempty"`
	// The answer of each check that applies.
	// +kubebuilder:validation:MaxItems=8
	// +listType=map
	// +listMapKey=name
	AdmissionChecks []AdmissionCheckState `json:"admissionChecks,omitempty"`
	// What a waiting Workload would be charged.
	// +kubebuilder:validation:MaxItems=18
	// +listType=map
	// +listMapKey=name
	ResourceRequests []v1beta2.PodSetRequest `json:"resourceRequests,omitempty"`
	// The time spent admitted, before the present admission.
	AccumulatedPastExecutionTimeSeconds *int32 `json:"accumulatedPastExexcutionTimeSeconds,omitempty"`
	// Counts of what has happened to the Workload.
	SchedulingStats *SchedulingStats `json:"schedulingStats,omitempty"`
	// The worker clusters that are offered the Workload.
	// +kubebuilder:validation:MaxItems=20
	// +listType=atomic
	NominatedClusterNames []string `json:"nominatedClusterNames,omitempty"`
	// The worker cluster that took the Workload.
	ClusterName string `json:"clusterName,omitempty"`
	// Assigned nodes that have failed and await a replacement.
	UnhealthyNodes []UnhealthyNode `json:"unhealthyNodes,omitempty"`
}

// Admission is a grant of quota.
type Admission struct {
	// The ClusterQueue that is charged.
	// +required
	// +kubebuilder:validation:MaxLength=253
	ClusterQueue string `json:"clusterQueue"`
	// The grant for each pod set.
	// +required
	// +kubebuilder:validation:MaxItems=18
	// +listType=map
	// +listMapKey=name
	PodSetAssignments []PodSetAssignment `json:"podSetAssignments"`
}

// PodSetAssignment is the grant for one pod set.
type PodSetAssignment struct {
	// The pod set.
	// +required
	// +kubebuilder:default=main
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// The flavor of each resource.
	Flavors map[corev1.ResourceName]v1beta2.FlavorName `json:"flavors,omitempty"`
	// The charge for all the pods together, as it was at admission.
	ResourceUsage corev1.ResourceList `json:"resourceUsage,omitempty"`
	// How many pods were admitted. Unset means all.
	// +kubebuilder:validation:Minimum=0
	Count *int32 `json:"count,omitempty"`
	// Where the pods go.
	TopologyAssignment *TopologyAssignment `json:"topologyAssignment,omitempty"`
	// Pending while placement waits for nodes to be provisioned.
	DelayedTopologyRequest v1beta2.DelayedTopologyRequestState `json:"delayedTopologyRequest,omitempty"`
}

// TopologyAssignment says how many pods go to each domain.
type TopologyAssignment struct {
	// The node labels that identify a domain.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	Levels []string `json:"levels"`
	// The domains, in order.
	// +required
	Domains []TopologyDomainAssignment `json:"domains"`
}

// TopologyDomainAssignment is the number of pods in one domain.
type TopologyDomainAssignment struct {
	// The domain's label value at each level.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	Values []string `json:"values"`
	// The number of pods.
	// +required
	// +kubebuilder:validation:Minimum=1
	Count int32 `json:"count"`
}

// AdmissionCheckState is one check's answer for one Workload.
type AdmissionCheckState struct {
	// The AdmissionCheck.
	// +required
	// +kubebuilder:validation:MaxLength=316
	Name string `json:"name"`
	// Ready lets the Workload start, Retry sends it back to the queue, and Rejected deactivates it.
	// +required
	State v1beta2.CheckState `json:"state"`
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
	PodSetUpdates []v1beta2.PodSetUpdate `json:"podSetUpdates,omitempty"`
}

// SchedulingStats counts what has happened to a Workload.
type SchedulingStats struct {
	// Evictions, by reason and cause.
	// +listType=map
	// +listMapKey=reason
	// +listMapKey=underlyingCause
	Evictions []v1beta2.EvictionCount `json:"evictions,omitempty"`
}

// UnhealthyNode is an assigned node that has failed.
type UnhealthyNode struct {
	// The node's name.
	// +required
	Name string `json:"name"`
}

// WorkloadPriorityClass ranks jobs in queueing and preemption without changing the priority of their pods.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=wpc
// +kubebuilder:printcolumn:name="Value",type=integer,JSONPath=`.value`
type WorkloadPriorityClass struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The priority. Higher goes first.
	// +required
	Value int32 `json:"value"`
	// A note on when to use this class.
	Description string `json:"description,omitempty"`
}

// WorkloadPriorityClassList is a page of WorkloadPriorityClasses.
//
// +kubebuilder:object:root=true
type WorkloadPriorityClassList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []WorkloadPriorityClass `json:"items"`
}
