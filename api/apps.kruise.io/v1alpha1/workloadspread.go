package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// WorkloadSpread steers each new pod of an existing workload into the first of
// some subsets that has room, and says which pods a scale-in should take first.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=ws
// +kubebuilder:printcolumn:name=WorkloadName,type=string,JSONPath=`.spec.targetRef.name`
// +kubebuilder:printcolumn:name=WorkloadKind,type=string,JSONPath=`.spec.targetRef.kind`
// +kubebuilder:printcolumn:name=Adaptive,type=boolean,JSONPath=`.spec.scheduleStrategy.type[?(@ == "Adaptive")]`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type WorkloadSpread struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The workload, and how to spread it.
	Spec WorkloadSpreadSpec `json:"spec,omitempty"`
	// How full each subset is.
	Status WorkloadSpreadStatus `json:"status,omitzero"`
}

// WorkloadSpreadList is a page of WorkloadSpreads.
//
// +kubebuilder:object:root=true
type WorkloadSpreadList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []WorkloadSpread `json:"items"`
}

// WorkloadSpreadSpec is a workload and its subsets.
type WorkloadSpreadSpec struct {
	// The workload whose pods are spread. It cannot be changed.
	// +required
	TargetReference *TargetReference `json:"targetRef"`
	// Spreads only some of the workload's pods.
	TargetFilter *TargetFilter `json:"targetFilter,omitempty"`
	// The subsets, in the order in which they fill.
	// +required
	Subsets []WorkloadSpreadSubset `json:"subsets"`
	// What happens when a subset's pods find no node.
	ScheduleStrategy WorkloadSpreadScheduleStrategy `json:"scheduleStrategy,omitzero"`
}

// TargetReference names a workload in the same namespace.
type TargetReference struct {
	// The workload's group and version.
	// +required
	APIVersion string `json:"apiVersion"`
	// The workload's kind.
	// +required
	Kind string `json:"kind"`
	// The workload's name.
	// +required
	Name string `json:"name"`
}

// TargetFilter picks out one part of a workload.
type TargetFilter struct {
	// The labels of the pods to spread.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// Dotted paths into the workload, in which numbers index lists. Percentages
	// are of the sum of the integers there.
	ReplicasPathList []string `json:"replicasPathList,omitempty"`
}

// ScheduleStrategyType says whether replicas give way when their subset cannot place them.
//
// +kubebuilder:validation:Enum=Adaptive;Fixed;""
type ScheduleStrategyType string

// The schedule strategies.
const (
	FixedScheduleStrategyType    ScheduleStrategyType = "Fixed"
	AdaptiveScheduleStrategyType ScheduleStrategyType = "Adaptive"
)

// WorkloadSpreadScheduleStrategy is what to do about pods that find no node.
type WorkloadSpreadScheduleStrategy struct {
	// Fixed (the default) lets them wait. Adaptive moves on to later subsets.
	Type ScheduleStrategyType `json:"type,omitempty"`
	// The settings of Adaptive.
	Adaptive *AdaptiveWorkloadSpreadStrategy `json:"adaptive,omitempty"`
}

// AdaptiveWorkloadSpreadStrategy says when a subset is given up on.
type AdaptiveWorkloadSpreadStrategy struct {
	// Accepted, and has no effect: only the scheduler decides whether a pod fits.
	DisableSimulationSchedule bool `json:"disableSimulationSchedule,omitempty"`
	// How long a pod may be unschedulable before it is deleted and its subset is
	// passed over for five minutes. Unset, pods wait.
	RescheduleCriticalSeconds *int32 `json:"rescheduleCriticalSeconds,omitempty"`
}

// WorkloadSpreadSubset is a group of nodes, and what sets the pods there apart.
type WorkloadSpreadSubset struct {
	// Unique among the subsets.
	// +required
	Name string `json:"name"`
	// The nodes that the subset's pods must run on.
	RequiredNodeSelectorTerm *corev1.NodeSelectorTerm `json:"requiredNodeSelectorTerm,omitempty"`
	// The nodes that they should run on.
	PreferredNodeSelectorTerms []corev1.PreferredSchedulingTerm `json:"preferredNodeSelectorTerms,omitempty"`
	// Added to the pods' own.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// The most pods that it takes: a number, or a percentage rounded up. Unset, there is no limit.
	MaxReplicas *intstr.IntOrString `json:"maxReplicas,omitempty"`
	// A strategic merge patch for its pods.
	// +kubebuilder:pruning:PreserveUnknownFields
	// +kubebuilder:validation:Schemaless
	Patch runtime.RawExtension `json:"patch,omitzero"`
}

// WorkloadSpreadStatus counts the pods in each subset.
type WorkloadSpreadStatus struct {
	// The generation of the spec that was counted.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// The counts over all revisions of the workload.
	SubsetStatuses []WorkloadSpreadSubsetStatus `json:"subsetStatuses,omitempty"`
	// The counts for each revision, by which new pods are steered.
	VersionedSubsetStatuses map[string][]WorkloadSpreadSubsetStatus `json:"versionedSubsetStatuses,omitempty"`
}

// WorkloadSpreadSubsetStatus is how full one subset is.
type WorkloadSpreadSubsetStatus struct {
	// The subset's name.
	// +required
	Name string `json:"name"`
	// How many live pods it has.
	// +required
	Replicas int32 `json:"replicas"`
	// Schedulable is False while the subset is passed over.
	Conditions []SubsetCondition `json:"conditions,omitempty"`
	// How many more it takes, or -1 for any number.
	// +required
	MissingReplicas int32 `json:"missingReplicas"`
	// Pods that were steered here and have yet to show, and when.
	CreatingPods map[string]metav1.Time `json:"creatingPods,omitempty"`
	// Never filled in: a pod's place is free once its deletion shows.
	DeletingPods map[string]metav1.Time `json:"deletingPods,omitempty"`
}

// SubsetSchedulable is the type of a subset's one condition.
const SubsetSchedulable = "Schedulable"

// SubsetCondition is an observation about a subset.
type SubsetCondition struct {
	// Schedulable.
	// +required
	Type string `json:"type"`
	// True or False.
	// +required
	Status corev1.ConditionStatus `json:"status"`
	// When the status last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitzero"`
	// Why, as one CamelCase word.
	Reason string `json:"reason,omitempty"`
	// Why, for people to read.
	Message string `json:"message,omitempty"`
}
