package v1beta1

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
)

// StatefulSet runs pods that keep their names and volumes, and can update them without recreating them.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=sts;asts
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.replicas,selectorpath=.status.labelSelector
// +kubebuilder:printcolumn:name="DESIRED",type=integer,JSONPath=`.spec.replicas`
// +kubebuilder:printcolumn:name="CURRENT",type=integer,JSONPath=`.status.replicas`
// +kubebuilder:printcolumn:name="UPDATED",type=integer,JSONPath=`.status.updatedReplicas`
// +kubebuilder:printcolumn:name="READY",type=integer,JSONPath=`.status.readyReplicas`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="CONTAINERS",type=string,priority=1,JSONPath=`.spec.template.spec.containers[*].name`
// +kubebuilder:printcolumn:name="IMAGES",type=string,priority=1,JSONPath=`.spec.template.spec.containers[*].image`
type StatefulSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The pods that are wanted, and how to get there.
	Spec StatefulSetSpec `json:"spec"`
	// The pods that exist.
	Status StatefulSetStatus `json:"status,omitempty,omitzero"`
}

// StatefulSetList is a page of StatefulSets.
//
// +kubebuilder:object:root=true
type StatefulSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []StatefulSet `json:"items"`
}

// StatefulSetSpec describes a StatefulSet's pods.
type StatefulSetSpec struct {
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
	// How many unused revisions to keep. The default is 10.
	RevisionHistoryLimit *int32 `json:"revisionHistoryLimit,omitempty"`
	// PersistentVolumeClaims that each ordinal gets for itself, and keeps when its pod is replaced.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	VolumeClaimTemplates []corev1.PersistentVolumeClaim `json:"volumeClaimTemplates,omitempty"`
	// The headless Service under which each pod has a DNS name. It cannot change.
	ServiceName string `json:"serviceName,omitempty"`
	// OrderedReady (the default) adds and removes one pod at a time; Parallel does not wait. It cannot change.
	PodManagementPolicy appsv1.PodManagementPolicyType `json:"podManagementPolicy,omitempty"`
	// How pods come to match a new template.
	UpdateStrategy StatefulSetUpdateStrategy `json:"updateStrategy,omitempty,omitzero"`
	// How claims come to match a new claim template.
	VolumeClaimUpdateStrategy VolumeClaimUpdateStrategy `json:"volumeClaimUpdateStrategy,omitempty,omitzero"`
	// Ordinals that get no pod: numbers, or ranges such as "3-5" that include both ends.
	ReserveOrdinals []intstr.IntOrString `json:"reserveOrdinals,omitempty"`
	// Where numbering begins.
	Ordinals *StatefulSetOrdinals `json:"ordinals,omitempty"`
	// Hooks by which other controllers hold pods.
	Lifecycle *pub.Lifecycle `json:"lifecycle,omitempty"`
	// How fast pods are added.
	ScaleStrategy *StatefulSetScaleStrategy `json:"scaleStrategy,omitempty"`
	// When claims are deleted. By default they never are.
	PersistentVolumeClaimRetentionPolicy *StatefulSetPersistentVolumeClaimRetentionPolicy `json:"persistentVolumeClaimRetentionPolicy,omitempty"`
}

// StatefulSetUpdateStrategy says how pods come to match a new template.
type StatefulSetUpdateStrategy struct {
	// RollingUpdate (the default), or OnDelete, which waits for someone to delete each pod.
	Type appsv1.StatefulSetUpdateStrategyType `json:"type,omitempty"`
	// The settings of RollingUpdate.
	RollingUpdate *RollingUpdateStatefulSetStrategy `json:"rollingUpdate,omitempty"`
}

// PodUpdateStrategyType says whether an update keeps the pod.
type PodUpdateStrategyType string

// The ways to update a StatefulSet's pod.
const (
	RecreatePodUpdateStrategyType          PodUpdateStrategyType = "ReCreate"
	InPlaceIfPossiblePodUpdateStrategyType PodUpdateStrategyType = "InPlaceIfPossible"
	InPlaceOnlyPodUpdateStrategyType       PodUpdateStrategyType = "InPlaceOnly"
)

// RollingUpdateStatefulSetStrategy paces a StatefulSet's update.
type RollingUpdateStatefulSetStrategy struct {
	// How many pods stay on the old revision. It is a count, not an ordinal. The default is 0.
	Partition *int32 `json:"partition,omitempty"`
	// How many pods, or what percentage of replicas, may be unavailable. The default is 1; more needs Parallel.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
	// ReCreate (the default), InPlaceIfPossible or InPlaceOnly. The last two need the
	// readiness gate InPlaceUpdateReady in the template.
	PodUpdatePolicy PodUpdateStrategyType `json:"podUpdatePolicy,omitempty"`
	// Starts no further update. Scaling goes on.
	Paused bool `json:"paused,omitempty"`
	// Picks pods by priority instead of from the highest ordinal down. It needs Parallel.
	UnorderedUpdate *UnorderedUpdateStrategy `json:"unorderedUpdate,omitempty"`
	// Settings of updates that keep the pod.
	InPlaceUpdateStrategy *pub.InPlaceUpdateStrategy `json:"inPlaceUpdateStrategy,omitempty"`
	// How long a pod must be ready before it counts as available, up to 300.
	MinReadySeconds *int32 `json:"minReadySeconds,omitempty"`
}

// UnorderedUpdateStrategy says in which order pods are updated.
type UnorderedUpdateStrategy struct {
	// Which pods go first.
	PriorityStrategy *pub.UpdatePriorityStrategy `json:"priorityStrategy,omitempty"`
}

// VolumeClaimUpdateStrategyType says when a claim takes on its template's changes.
type VolumeClaimUpdateStrategyType string

// The ways to update claims.
const (
	OnPodRollingUpdateVolumeClaimUpdateStrategyType VolumeClaimUpdateStrategyType = "OnPodRollingUpdate"
	OnPVCDeleteVolumeClaimUpdateStrategyType        VolumeClaimUpdateStrategyType = "OnDelete"
)

// VolumeClaimUpdateStrategy says how claims come to match a new claim template.
type VolumeClaimUpdateStrategy struct {
	// OnDelete (the default) leaves existing claims alone. OnPodRollingUpdate grows
	// them as part of the rollout, and lets nothing but their size change.
	Type VolumeClaimUpdateStrategyType `json:"type,omitempty"`
}

// StatefulSetOrdinals says how pods are numbered.
type StatefulSetOrdinals struct {
	// The lowest ordinal. The default is 0.
	Start int32 `json:"start"`
}

// StatefulSetScaleStrategy says how fast pods are added.
type StatefulSetScaleStrategy struct {
	// No pod is added while this many, or this percentage of replicas, are unavailable. It matters only with Parallel.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
}

// PersistentVolumeClaimRetentionPolicyType says whether a claim outlives its pod.
type PersistentVolumeClaimRetentionPolicyType string

// The fates of a claim.
const (
	RetainPersistentVolumeClaimRetentionPolicyType PersistentVolumeClaimRetentionPolicyType = "Retain"
	DeletePersistentVolumeClaimRetentionPolicyType PersistentVolumeClaimRetentionPolicyType = "Delete"
)

// StatefulSetPersistentVolumeClaimRetentionPolicy says when claims are deleted.
type StatefulSetPersistentVolumeClaimRetentionPolicy struct {
	// Retain (the default) or Delete, for when the set is deleted.
	WhenDeleted PersistentVolumeClaimRetentionPolicyType `json:"whenDeleted,omitempty"`
	// Retain (the default) or Delete, for when a pod's ordinal leaves the set.
	WhenScaled PersistentVolumeClaimRetentionPolicyType `json:"whenScaled,omitempty"`
}

// StatefulSetStatus counts a StatefulSet's pods.
type StatefulSetStatus struct {
	// The generation that the rest of the status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Pods that exist.
	// +required
	Replicas int32 `json:"replicas"`
	// Pods that are ready.
	// +required
	ReadyReplicas int32 `json:"readyReplicas"`
	// Pods that have been ready for minReadySeconds and that no hook holds.
	// +required
	AvailableReplicas int32 `json:"availableReplicas"`
	// Pods on the current revision.
	// +required
	CurrentReplicas int32 `json:"currentReplicas"`
	// Pods on the update revision.
	// +required
	UpdatedReplicas int32 `json:"updatedReplicas"`
	// Ready pods on the update revision.
	UpdatedReadyReplicas int32 `json:"updatedReadyReplicas,omitempty"`
	// Available pods on the update revision.
	UpdatedAvailableReplicas int32 `json:"updatedAvailableReplicas,omitempty"`
	// For each claim template, how many claims match it.
	VolumeClaims []VolumeClaimStatus `json:"volumeClaims,omitempty"`
	// The last ControllerRevision on which all pods were ready.
	CurrentRevision string `json:"currentRevision,omitempty"`
	// The ControllerRevision of the template.
	UpdateRevision string `json:"updateRevision,omitempty"`
	// How often a revision's name was already taken.
	CollisionCount *int32 `json:"collisionCount,omitempty"`
	// FailedCreatePod and FailedUpdatePod, while they hold.
	Conditions []appsv1.StatefulSetCondition `json:"conditions,omitempty"`
	// The selector as text, for autoscalers.
	LabelSelector string `json:"labelSelector,omitempty"`
}

// The conditions of a StatefulSet.
const (
	FailedCreatePod appsv1.StatefulSetConditionType = "FailedCreatePod"
	FailedUpdatePod appsv1.StatefulSetConditionType = "FailedUpdatePod"
)

// VolumeClaimStatus counts the claims of one template.
type VolumeClaimStatus struct {
	// The template's name.
	// +required
	VolumeClaimName string `json:"volumeClaimName"`
	// Claims that ask for at least the template's size, and otherwise match it.
	// +required
	CompatibleReplicas int32 `json:"compatibleReplicas"`
	// Those of them whose volume has that size.
	// +required
	CompatibleReadyReplicas int32 `json:"compatibleReadyReplicas"`
}
