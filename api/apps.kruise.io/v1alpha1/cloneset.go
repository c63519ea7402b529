package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
)

const (
	// CloneSetInstanceID labels a pod, and its claims, with the last part of the pod's name.
	CloneSetInstanceID = "apps.kruise.io/cloneset-instance-id"
	// CloneSetExcludePreparingDelete, as a CloneSet's label with the value "true", has
	// pods replaced while their preDelete hook still holds them.
	CloneSetExcludePreparingDelete = "apps.kruise.io/cloneset-scaling-exclude-preparing-delete"
)

// CloneSet runs interchangeable pods, and can update them without recreating them.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:resource:shortName=clone
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.replicas,selectorpath=.status.labelSelector
// +kubebuilder:printcolumn:name="DESIRED",type=integer,JSONPath=`.spec.replicas`
// +kubebuilder:printcolumn:name="UPDATED",type=integer,JSONPath=`.status.updatedReplicas`
// +kubebuilder:printcolumn:name="UPDATED_READY",type=integer,JSONPath=`.status.updatedReadyReplicas`
// +kubebuilder:printcolumn:name="UPDATED_AVAILABLE",type=integer,JSONPath=`.status.updatedAvailableReplicas`
// +kubebuilder:printcolumn:name="READY",type=integer,JSONPath=`.status.readyReplicas`
// +kubebuilder:printcolumn:name="TOTAL",type=integer,JSONPath=`.status.replicas`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="CONTAINERS",type=string,priority=1,JSONPath=`.spec.template.spec.containers[*].name`
// +kubebuilder:printcolumn:name="IMAGES",type=string,priority=1,JSONPath=`.spec.template.spec.containers[*].image`
// +kubebuilder:printcolumn:name="SELECTOR",type=string,priority=1,JSONPath=`.status.labelSelector`
type CloneSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The pods that are wanted, and how to get there.
	Spec CloneSetSpec `json:"spec"`
	// The pods that exist.
	Status CloneSetStatus `json:"status,omitempty,omitzero"`
}

// CloneSetList is a page of CloneSets.
//
// +kubebuilder:object:root=true
type CloneSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []CloneSet `json:"items"`
}

// CloneSetSpec describes a CloneSet's pods.
type CloneSetSpec struct {
	// How many pods to run. The default is 1.
	// +kubebuilder:validation:Minimum=0
	Replicas *int32 `json:"replicas,omitempty"`
	// The labels that the set's pods have. It must match the template, and cannot change.
	// +required
	Selector *metav1.LabelSelector `json:"selector"`
	// What pods are made from. For its fields, run "kubectl explain podtemplate.template".
	// +required
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Template corev1.PodTemplateSpec `json:"template"`
	// PersistentVolumeClaims that each pod gets for itself. They are deleted when the set deletes the pod.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	VolumeClaimTemplates []corev1.PersistentVolumeClaim `json:"volumeClaimTemplates,omitempty"`
	// How pods are added and removed.
	ScaleStrategy CloneSetScaleStrategy `json:"scaleStrategy,omitempty,omitzero"`
	// How pods come to match a new template.
	UpdateStrategy CloneSetUpdateStrategy `json:"updateStrategy,omitempty,omitzero"`
	// How many unused revisions to keep. The default is 10.
	RevisionHistoryLimit *int32 `json:"revisionHistoryLimit,omitempty"`
	// How long a pod must be ready before it counts as available.
	MinReadySeconds int32 `json:"minReadySeconds,omitempty"`
	// Turns on the Progressing condition, which becomes false after this long without progress.
	ProgressDeadlineSeconds *int32 `json:"progressDeadlineSeconds,omitempty"`
	// Hooks by which other controllers hold pods.
	Lifecycle *pub.Lifecycle `json:"lifecycle,omitempty"`
}

// CloneSetScaleStrategy says how pods are added and removed.
type CloneSetScaleStrategy struct {
	// Pods to delete, within the budget. They are replaced unless replicas drops too.
	// A name is taken off the list once its pod is gone.
	PodsToDelete []string `json:"podsToDelete,omitempty"`
	// No pod is added while this many, or this percentage of replicas, are unavailable.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
	// Deletes the claims of a pod that someone else deleted, instead of giving them to its replacement.
	DisablePVCReuse bool `json:"disablePVCReuse,omitempty"`
}

// CloneSetUpdateStrategyType says whether an update keeps the pod.
type CloneSetUpdateStrategyType string

// The ways to update a CloneSet.
const (
	RecreateCloneSetUpdateStrategyType          CloneSetUpdateStrategyType = "ReCreate"
	InPlaceIfPossibleCloneSetUpdateStrategyType CloneSetUpdateStrategyType = "InPlaceIfPossible"
	InPlaceOnlyCloneSetUpdateStrategyType       CloneSetUpdateStrategyType = "InPlaceOnly"
	OnDeleteCloneSetUpdateStrategyType          CloneSetUpdateStrategyType = "OnDelete"
)

// CloneSetUpdateStrategy says how pods come to match a new template.
type CloneSetUpdateStrategy struct {
	// ReCreate (the default), InPlaceIfPossible, InPlaceOnly or OnDelete.
	Type CloneSetUpdateStrategyType `json:"type,omitempty"`
	// How many pods, or what percentage of replicas, stay on old revisions. The default is 0.
	Partition *intstr.IntOrString `json:"partition,omitempty"`
	// How far below replicas the available pods may fall. The default is 20%.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
	// How far above replicas the pods may rise. The default is 0.
	MaxSurge *intstr.IntOrString `json:"maxSurge,omitempty"`
	// Starts no further update. Scaling goes on.
	Paused bool `json:"paused,omitempty"`
	// Which pods go first.
	PriorityStrategy *pub.UpdatePriorityStrategy `json:"priorityStrategy,omitempty"`
	// Labels whose pods are spaced evenly through the rollout.
	ScatterStrategy []pub.UpdateScatterTerm `json:"scatterStrategy,omitempty"`
	// Settings of updates that keep the pod.
	InPlaceUpdateStrategy *pub.InPlaceUpdateStrategy `json:"inPlaceUpdateStrategy,omitempty"`
}

// CloneSetStatus counts a CloneSet's pods.
type CloneSetStatus struct {
	// The generation that the rest of the status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Pods that have neither ended nor been deleted.
	// +required
	Replicas int32 `json:"replicas"`
	// Pods that are ready.
	// +required
	ReadyReplicas int32 `json:"readyReplicas"`
	// Pods that have been ready for minReadySeconds and that no hook holds.
	// +required
	AvailableReplicas int32 `json:"availableReplicas"`
	// Pods on the update revision.
	// +required
	UpdatedReplicas int32 `json:"updatedReplicas"`
	// Ready pods on the update revision.
	// +required
	UpdatedReadyReplicas int32 `json:"updatedReadyReplicas"`
	// Available pods on the update revision.
	UpdatedAvailableReplicas int32 `json:"updatedAvailableReplicas,omitempty"`
	// Replicas less the partition.
	ExpectedUpdatedReplicas int32 `json:"expectedUpdatedReplicas,omitempty"`
	// The ControllerRevision of the template.
	UpdateRevision string `json:"updateRevision,omitempty"`
	// The last ControllerRevision that all pods were on.
	CurrentRevision string `json:"currentRevision,omitempty"`
	// How often a revision's name was already taken.
	CollisionCount *int32 `json:"collisionCount,omitempty"`
	// FailedScale, FailedUpdate and Progressing.
	Conditions []CloneSetCondition `json:"conditions,omitempty"`
	// The selector as text, for autoscalers.
	LabelSelector string `json:"labelSelector,omitempty"`
}

// CloneSetConditionType names a condition of a CloneSet.
type CloneSetConditionType string

// The conditions of a CloneSet.
const (
	CloneSetConditionFailedScale  CloneSetConditionType = "FailedScale"
	CloneSetConditionFailedUpdate CloneSetConditionType = "FailedUpdate"
	CloneSetConditionProgressing  CloneSetConditionType = "Progressing"
)

// The reasons of the Progressing condition.
const (
	CloneSetAvailable                  = "CloneSetAvailable"
	CloneSetPaused                     = "CloneSetPaused"
	CloneSetProgressPartitionAvailable = "ProgressPartitionAvailable"
	CloneSetProgressDeadlineExceeded   = "ProgressDeadlineExceeded"
	CloneSetUpdated                    = "CloneSetUpdated"
)

// CloneSetCondition is one fact about a CloneSet.
type CloneSetCondition struct {
	// What the condition is about.
	// +required
	Type CloneSetConditionType `json:"type"`
	// True, False or Unknown.
	// +required
	Status corev1.ConditionStatus `json:"status"`
	// When progress was last made.
	LastUpdateTime metav1.Time `json:"lastUpdateTime,omitempty,omitzero"`
	// When the status last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitempty,omitzero"`
	// The cause, in one word.
	Reason string `json:"reason,omitempty"`
	// The cause, for people.
	Message string `json:"message,omitempty"`
}
