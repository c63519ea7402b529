package v1alpha1

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
)

// StatefulSet runs pods that keep their names and volumes, and can update them without recreating them.
//
// +kubebuilder:object:root=true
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
	UpdateStrategy v1beta1.StatefulSetUpdateStrategy `json:"updateStrategy,omitempty,omitzero"`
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
