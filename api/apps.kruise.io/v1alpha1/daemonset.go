package v1alpha1

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
)

// ProgressiveCreatePodAnnotation, set to "true" on a DaemonSet, is v1beta1's scaleStrategy.partitionedScaling.
const ProgressiveCreatePodAnnotation = "daemonset.kruise.io/progressive-create-pod"

// DaemonSet runs a pod on every suitable node, and can update it without recreating it.
//
// +kubebuilder:object:root=true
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
	UpdateStrategy v1beta1.DaemonSetUpdateStrategy `json:"updateStrategy,omitempty,omitzero"`
	// How long a pod must be ready before it counts as available.
	MinReadySeconds int32 `json:"minReadySeconds,omitempty"`
	// How many pods, or what percentage of the suitable nodes' pods, are created or deleted in one step. The default is 250.
	BurstReplicas *intstr.IntOrString `json:"burstReplicas,omitempty"`
	// Hooks by which other controllers hold pods. Only preDelete takes effect.
	Lifecycle *pub.Lifecycle `json:"lifecycle,omitempty"`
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
	DaemonSetHash string `json:"daemonSetHash,omitempty"`
	// How often a revision's name was already taken.
	CollisionCount *int32 `json:"collisionCount,omitempty"`
	// What is wrong with the set.
	Conditions []appsv1.DaemonSetCondition `json:"conditions,omitempty"`
}
