package v1beta1

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
)

// DaemonSet runs a pod on every suitable node, and can update it without recreating it.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=daemon;ads
// +kubebuilder:printcolumn:name="DESIRED",type=integer,JSONPath=`.status.desiredNumberScheduled`
// +kubebuilder:printcolumn:name="CURRENT",type=integer,JSONPath=`.status.currentNumberScheduled`
// +kubebuilder:printcolumn:name="READY",type=integer,JSONPath=`.status.numberReady`
// +kubebuilder:printcolumn:name="UP-TO-DATE",type=integer,JSONPath=`.status.updatedNumberScheduled`
// +kubebuilder:printcolumn:name="AVAILABLE",type=integer,JSONPath=`.status.numberAvailable`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="CONTAINERS",type=string,priority=1,JSONPath=`.spec.template.spec.containers[*].name`
// +kubebuilder:printcolumn:name="IMAGES",type=string,priority=1,JSONPath=`.spec.template.spec.containers[*].image`
type DaemonSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The pods that are wanted, and how to get there.
	Spec DaemonSetSpec `json:"spec"`
	// The pods that exist.
	Status DaemonSetStatus `json:"status,omitempty,omitzero"`
}

// DaemonSetList is a page of DaemonSets.
//
// +kubebuilder:object:root=true
type DaemonSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []DaemonSet `json:"items"`
}

// DaemonSetSpec describes a DaemonSet's pods.
type DaemonSetSpec struct {
	// The labels that the set's pods have. It must match the template, and cannot change.
	// +required
	Selector *metav1.LabelSelector `json:"selector"`
	// What pods are made from. For its fields, run "kubectl explain podtemplate.template".
	// +required
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Template corev1.PodTemplateSpec `json:"template"`
	// How many unused revisions to keep. The default is 10.
	RevisionHistoryLimit *int32 `json:"revisionHistoryLimit,omitempty"`
	// How pods come to match a new template.
	UpdateStrategy DaemonSetUpdateStrategy `json:"updateStrategy,omitempty,omitzero"`
	// How long a pod must be ready before it counts as available.
	MinReadySeconds int32 `json:"minReadySeconds,omitempty"`
	// How many pods, or what percentage of the suitable nodes' pods, are created or deleted in one step. The default is 250.
	BurstReplicas *intstr.IntOrString `json:"burstReplicas,omitempty"`
	// Hooks by which other controllers hold pods. Only preDelete takes effect.
	Lifecycle *pub.Lifecycle `json:"lifecycle,omitempty"`
	// How pods are added.
	ScaleStrategy *DaemonSetScaleStrategy `json:"scaleStrategy,omitempty"`
}

// DaemonSetScaleStrategy says how pods are added.
type DaemonSetScaleStrategy struct {
	// Makes the partition hold back new pods too, so that some nodes stay without one.
	PartitionedScaling bool `json:"partitionedScaling,omitempty"`
}

// DaemonSetUpdateStrategyType says whether a DaemonSet updates pods by itself.
type DaemonSetUpdateStrategyType string

// The update strategies of a DaemonSet.
const (
	RollingUpdateDaemonSetStrategyType DaemonSetUpdateStrategyType = "RollingUpdate"
	OnDeleteDaemonSetStrategyType      DaemonSetUpdateStrategyType = "OnDelete"
)

// DaemonSetUpdateStrategy says how pods come to match a new template.
type DaemonSetUpdateStrategy struct {
	// RollingUpdate (the default), or OnDelete, which waits for someone to delete each pod.
	Type DaemonSetUpdateStrategyType `json:"type,omitempty"`
	// The settings of RollingUpdate.
	RollingUpdate *RollingUpdateDaemonSet `json:"rollingUpdate,omitempty"`
}

// RollingUpdateType says whether an update keeps the pod.
type RollingUpdateType string

// The ways to update a DaemonSet's pod. Surging is Standard, but with a surge by default.
const (
	StandardRollingUpdateType RollingUpdateType = "Standard"
	InplaceRollingUpdateType  RollingUpdateType = "InPlaceIfPossible"
	SurgingRollingUpdateType  RollingUpdateType = "Surging"
)

// RollingUpdateDaemonSet paces a DaemonSet's update.
type RollingUpdateDaemonSet struct {
	// Standard (the default) replaces pods. InPlaceIfPossible keeps them where it can.
	Type RollingUpdateType `json:"rollingUpdateType,omitempty"`
	// How many nodes, or what percentage, may lack an available pod. The default is 1.
	// Exactly one of this and maxSurge is zero.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
	// How many nodes, or what percentage, may start a new pod beside the available old one.
	MaxSurge *intstr.IntOrString `json:"maxSurge,omitempty"`
	// Only the pods on nodes with these labels are updated.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// How many nodes, or what percentage rounded down, keep their old pod.
	Partition *intstr.IntOrString `json:"partition,omitempty"`
	// Starts no further update. Nodes with no pod still get one.
	Paused *bool `json:"paused,omitempty"`
}

// DaemonSetStatus counts a DaemonSet's nodes.
type DaemonSetStatus struct {
	// The generation that the rest of the status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Nodes that should have a pod.
	// +required
	DesiredNumberScheduled int32 `json:"desiredNumberScheduled"`
	// Those that have one.
	// +required
	CurrentNumberScheduled int32 `json:"currentNumberScheduled"`
	// Those whose pod is ready.
	// +required
	NumberReady int32 `json:"numberReady"`
	// Those whose pod has been ready for minReadySeconds.
	NumberAvailable int32 `json:"numberAvailable,omitempty"`
	// Those with no available pod.
	NumberUnavailable int32 `json:"numberUnavailable,omitempty"`
	// Those whose pod is on the update revision.
	// +required
	UpdatedNumberScheduled int32 `json:"updatedNumberScheduled"`
	// Nodes that have a pod and would not be given one.
	// +required
	NumberMisscheduled int32 `json:"numberMisscheduled"`
	// The hash of the template's revision.
	UpdateRevision string `json:"updateRevision,omitempty"`
	// How often a revision's name was already taken.
	CollisionCount *int32 `json:"collisionCount,omitempty"`
	// What is wrong with the set.
	Conditions []appsv1.DaemonSetCondition `json:"conditions,omitempty"`
}
