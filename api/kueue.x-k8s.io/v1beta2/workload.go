package v1beta2

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Workload is one job's claim on quota. Fairlead makes one for each queued job; other controllers may make their own.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:resource:shortName=kwl;kueueworkload;kueueworkloads
// +kubebuilder:subresource:status
// +kubebuilder:selectablefield:JSONPath=`.status.admission.clusterQueue`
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
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=18
	// +listType=map
	// +listMapKey=name
	PodSets []PodSet `json:"podSets,omitempty"`
	// The LocalQueue, in the same namespace. It is fixed while quota is held.
	// +kubebuilder:validation:MaxLength=253
	QueueName string `json:"queueName,omitempty"`
	// The class that the priority came from.
	PriorityClassRef *PriorityClassRef `json:"priorityClassRef,omitempty"`
	// Higher goes first. Unset means 0.
	Priority *int32 `json:"priority,omitempty"`
	// Setting this to false evicts the Workload and keeps it out of the queue.
	// +kubebuilder:default=true
	Active *bool `json:"active,omitempty"`
	// The Workload is deactivated once it has been admitted for this long in all.
	// +kubebuilder:validation:Minimum=1
	MaximumExecutionTimeSeconds *int32 `json:"maximumExecutionTimeSeconds,omitempty"`
	// Gates that must open before the Workload may preempt. Fairlead refuses this field.
	// +kubebuilder:validation:MaxItems=8
	// +listType=map
	// +listMapKey=name
	PreemptionGates []PreemptionGate `json:"preemptionGates,omitempty"`
}

// DefaultPodSetName names a Workload's only pod set.
const DefaultPodSetName = "main"

// MaxPodSets is the most pod sets that a Workload can have.
const MaxPodSets = 18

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
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=0
	Count int32 `json:"count"`
	// The fewest pods worth admitting when not all fit. Only one pod set may have it.
	// +kubebuilder:validation:Minimum=1
	MinCount *int32 `json:"minCount,omitempty"`
	// How close together the pods must be.
	TopologyRequest *PodSetTopologyRequest `json:"topologyRequest,omitempty"`
}

// The groups and kinds of priority classes.
const (
	WorkloadPriorityClassGroup = GroupName
	WorkloadPriorityClassKind  = "WorkloadPriorityClass"
	PodPriorityClassGroup      = "scheduling.k8s.io"
	PodPriorityClassKind       = "PriorityClass"
)

// PriorityClassRef names a WorkloadPriorityClass or a PriorityClass.
type PriorityClassRef struct {
	// The class's API group.
	// +required
	// +kubebuilder:validation:Enum=kueue.x-k8s.io;scheduling.k8s.io
	Group string `json:"group"`
	// The class's kind, which must be the one of that group.
	// +required
	// +kubebuilder:validation:Enum=WorkloadPriorityClass;PriorityClass
	Kind string `json:"kind"`
	// The class's name.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// PreemptionGate holds back a Workload's preemptions.
type PreemptionGate struct {
	// The gate's name.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
}
