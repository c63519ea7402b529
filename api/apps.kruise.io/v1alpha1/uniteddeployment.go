package v1alpha1

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
)

// What a UnitedDeployment writes on its workloads and their pods.
const (
	// SubsetNameLabelKey holds the subset's name.
	SubsetNameLabelKey = "apps.kruise.io/subset-name"
	// ControllerRevisionHashLabelKey holds the name of the UnitedDeployment's revision.
	ControllerRevisionHashLabelKey = "apps.kruise.io/controller-revision-hash"
	// ReservedPodLabelKey is "true" on a pod for which a later subset runs a stand-in.
	ReservedPodLabelKey = "apps.kruise.io/united-deployment-reserved-pod"
	// SubsetPatchAnnotationKey holds, on a workload, its subset's patch.
	SubsetPatchAnnotationKey = "apps.kruise.io/subset-patch"
)

// UnitedDeployment runs one application as several workloads, one for each
// subset of the nodes, and divides its replicas among them.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=ud
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.replicas,selectorpath=.status.labelSelector
// +kubebuilder:printcolumn:name="DESIRED",type=integer,JSONPath=`.spec.replicas`
// +kubebuilder:printcolumn:name="CURRENT",type=integer,JSONPath=`.status.replicas`
// +kubebuilder:printcolumn:name="UPDATED",type=integer,JSONPath=`.status.updatedReplicas`
// +kubebuilder:printcolumn:name="READY",type=integer,JSONPath=`.status.readyReplicas`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
type UnitedDeployment struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The workload to run, and where.
	Spec UnitedDeploymentSpec `json:"spec,omitempty"`
	// What runs in each subset.
	Status UnitedDeploymentStatus `json:"status,omitzero"`
}

// UnitedDeploymentList is a page of UnitedDeployments.
//
// +kubebuilder:object:root=true
type UnitedDeploymentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []UnitedDeployment `json:"items"`
}

// UnitedDeploymentSpec is a workload's template and its subsets.
type UnitedDeploymentSpec struct {
	// How many pods to run in all. The default is 1, or the sum if every subset states a number.
	// +kubebuilder:validation:Minimum=0
	Replicas *int32 `json:"replicas,omitempty"`
	// The labels that all the pods have. It cannot change.
	// +required
	Selector *metav1.LabelSelector `json:"selector"`
	// What each subset's workload is made from. Set one kind.
	Template SubsetTemplate `json:"template,omitzero"`
	// The subsets, and how replicas are divided among them.
	Topology Topology `json:"topology,omitzero"`
	// How far a new template goes in each subset.
	UpdateStrategy UnitedDeploymentUpdateStrategy `json:"updateStrategy,omitzero"`
	// How many unused revisions to keep. The default is 10.
	// +kubebuilder:validation:Minimum=0
	RevisionHistoryLimit *int32 `json:"revisionHistoryLimit,omitempty"`
}

// SubsetTemplate is a workload of one of four kinds. Its replicas, selector and
// partition are filled in for each subset.
type SubsetTemplate struct {
	// The metadata and spec of a StatefulSet.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	StatefulSetTemplate *StatefulSetTemplateSpec `json:"statefulSetTemplate,omitempty"`
	// The metadata and spec of an Advanced StatefulSet, as in v1beta1.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	AdvancedStatefulSetTemplate *AdvancedStatefulSetTemplateSpec `json:"advancedStatefulSetTemplate,omitempty"`
	// The metadata and spec of a CloneSet.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	CloneSetTemplate *CloneSetTemplateSpec `json:"cloneSetTemplate,omitempty"`
	// The metadata and spec of a Deployment.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	DeploymentTemplate *DeploymentTemplateSpec `json:"deploymentTemplate,omitempty"`
}

// StatefulSetTemplateSpec is what StatefulSets are made from.
type StatefulSetTemplateSpec struct {
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec appsv1.StatefulSetSpec `json:"spec"`
}

// AdvancedStatefulSetTemplateSpec is what Advanced StatefulSets are made from.
type AdvancedStatefulSetTemplateSpec struct {
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec v1beta1.StatefulSetSpec `json:"spec"`
}

// CloneSetTemplateSpec is what CloneSets are made from.
type CloneSetTemplateSpec struct {
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec CloneSetSpec `json:"spec"`
}

// DeploymentTemplateSpec is what Deployments are made from.
type DeploymentTemplateSpec struct {
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec appsv1.DeploymentSpec `json:"spec"`
}

// Topology is where a UnitedDeployment runs.
type Topology struct {
	// The subsets, in the order in which they fill.
	Subsets []Subset `json:"subsets,omitempty"`
	// What happens when a subset's pods find no node.
	ScheduleStrategy UnitedDeploymentScheduleStrategy `json:"scheduleStrategy,omitzero"`
}

// Subset is a group of nodes with a workload of its own. Amounts are numbers, or
// percentages of the replicas with halves rounded up.
type Subset struct {
	// A DNS label, unique among the subsets.
	// +required
	Name string `json:"name"`
	// The nodes that its pods must run on.
	NodeSelectorTerm corev1.NodeSelectorTerm `json:"nodeSelectorTerm,omitzero"`
	// Added to the pods' own.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// Its exact share. Subsets without one share the rest evenly.
	Replicas *intstr.IntOrString `json:"replicas,omitempty"`
	// What it gets before any subset gets more than its own minimum.
	MinReplicas *intstr.IntOrString `json:"minReplicas,omitempty"`
	// The most that it gets. Some subset must be without one.
	MaxReplicas *intstr.IntOrString `json:"maxReplicas,omitempty"`
	// A strategic merge patch for its pod template.
	// +kubebuilder:pruning:PreserveUnknownFields
	// +kubebuilder:validation:Schemaless
	Patch runtime.RawExtension `json:"patch,omitzero"`
}

// UnitedDeploymentScheduleStrategy is what to do about pods that find no node.
type UnitedDeploymentScheduleStrategy struct {
	// Fixed (the default) lets them wait. Adaptive runs them in other subsets.
	Type ScheduleStrategyType `json:"type,omitempty"`
	// The settings of Adaptive.
	Adaptive *AdaptiveUnitedDeploymentStrategy `json:"adaptive,omitempty"`
}

// AdaptiveUnitedDeploymentStrategy says when replicas move, and whether they return.
type AdaptiveUnitedDeploymentStrategy struct {
	// How long a pod may be unschedulable before its subset counts as full. The default is 30.
	// +kubebuilder:validation:Minimum=0
	RescheduleCriticalSeconds *int32 `json:"rescheduleCriticalSeconds,omitempty"`
	// For how many seconds a full subset is passed over, or a reserved pod must be
	// ready before its stand-in goes. The default is 300.
	// +kubebuilder:validation:Minimum=0
	UnschedulableDuration *int32 `json:"unschedulableDuration,omitempty"`
	// Keeps unschedulable pods waiting, with stand-ins in later subsets until they run.
	ReserveUnschedulablePods bool `json:"reserveUnschedulablePods,omitempty"`
}

// ManualUpdateStrategyType is the one type of update strategy.
const ManualUpdateStrategyType = "Manual"

// UnitedDeploymentUpdateStrategy holds back updates.
type UnitedDeploymentUpdateStrategy struct {
	// Manual, which is the default.
	Type string `json:"type,omitempty"`
	// The settings of Manual.
	ManualUpdate *ManualUpdate `json:"manualUpdate,omitempty"`
}

// ManualUpdate holds back updates subset by subset.
type ManualUpdate struct {
	// By subset, how many pods keep the old template.
	Partitions map[string]int32 `json:"partitions,omitempty"`
}

// UnitedDeploymentStatus sums up the subsets.
type UnitedDeploymentStatus struct {
	// The generation of the spec that was acted on.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// How many pods exist.
	// +required
	Replicas int32 `json:"replicas"`
	// How many are ready.
	ReadyReplicas int32 `json:"readyReplicas,omitempty"`
	// How many have the latest template.
	// +required
	UpdatedReplicas int32 `json:"updatedReplicas"`
	// How many have the latest template and are ready.
	UpdatedReadyReplicas int32 `json:"updatedReadyReplicas,omitempty"`
	// How many are reserved.
	ReservedPods int32 `json:"reservedPods,omitempty"`
	// Counts the clashes between revisions' names.
	CollisionCount *int32 `json:"collisionCount,omitempty"`
	// The last revision that all pods had.
	// +required
	CurrentRevision string `json:"currentRevision"`
	// Each subset's share.
	SubsetReplicas map[string]int32 `json:"subsetReplicas,omitempty"`
	// Each subset's pods.
	SubsetStatuses []UnitedDeploymentSubsetStatus `json:"subsetStatuses,omitempty"`
	// SubsetProvisioned, SubsetUpdated, SubsetFailure and UnitedDeploymentUpdated.
	Conditions []UnitedDeploymentCondition `json:"conditions,omitempty"`
	// Where the update is going.
	UpdateStatus *UpdateStatus `json:"updateStatus,omitempty"`
	// The selector as text, for autoscalers.
	LabelSelector string `json:"labelSelector,omitempty"`
}

// UnitedDeploymentSubsetStatus counts one subset's pods.
type UnitedDeploymentSubsetStatus struct {
	// The subset's name.
	Name string `json:"name,omitempty"`
	// How many pods it has.
	Replicas int32 `json:"replicas,omitempty"`
	// How many are ready.
	ReadyReplicas int32 `json:"readyReplicas,omitempty"`
	// How many keep the old template.
	Partition int32 `json:"partition,omitempty"`
	// How many are reserved.
	ReservedPods int32 `json:"reservedPods,omitempty"`
	// Schedulable is False while the subset counts as full.
	Conditions []SubsetCondition `json:"conditions,omitempty"`
}

// The types of a UnitedDeployment's conditions.
const (
	SubsetProvisioned       = "SubsetProvisioned"
	SubsetUpdated           = "SubsetUpdated"
	SubsetFailure           = "SubsetFailure"
	UnitedDeploymentUpdated = "UnitedDeploymentUpdated"
)

// UnitedDeploymentCondition is an observation about a UnitedDeployment.
type UnitedDeploymentCondition struct {
	// What is observed.
	Type string `json:"type,omitempty"`
	// True or False.
	Status corev1.ConditionStatus `json:"status,omitempty"`
	// When the status last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitzero"`
	// Why, as one CamelCase word.
	Reason string `json:"reason,omitempty"`
	// Why, for people to read.
	Message string `json:"message,omitempty"`
}

// UpdateStatus is where an update is going.
type UpdateStatus struct {
	// The revision of the latest template.
	UpdatedRevision string `json:"updatedRevision,omitempty"`
	// Each subset's partition.
	CurrentPartitions map[string]int32 `json:"currentPartitions,omitempty"`
}
