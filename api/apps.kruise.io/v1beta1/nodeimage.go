package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ReferenceObjectModeBatch marks a pull Secret that is a copy, made for pull jobs.
const ReferenceObjectModeBatch = "batch"

// NodeImage lists the images that the node of the same name should pull.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:printcolumn:name="DESIRED",type=integer,JSONPath=`.status.desired`
// +kubebuilder:printcolumn:name="PULLING",type=integer,JSONPath=`.status.pulling`
// +kubebuilder:printcolumn:name="SUCCEED",type=integer,JSONPath=`.status.succeeded`
// +kubebuilder:printcolumn:name="FAILED",type=integer,JSONPath=`.status.failed`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
type NodeImage struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to pull.
	Spec NodeImageSpec `json:"spec"`
	// How far the pulls are.
	Status NodeImageStatus `json:"status,omitempty,omitzero"`
}

// NodeImageList is a page of NodeImages.
//
// +kubebuilder:object:root=true
type NodeImageList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []NodeImage `json:"items"`
}

// NodeImageSpec lists the images that a node should have.
type NodeImageSpec struct {
	// The images, by their name without a tag.
	Images map[string]ImageSpec `json:"images,omitempty"`
}

// ImageSpec lists the wanted tags of one image.
type ImageSpec struct {
	// Secrets that hold the registry's credentials.
	PullSecrets []ReferenceObject `json:"pullSecrets,omitempty"`
	// The tags and digests to pull.
	// +required
	Tags []ImageTagSpec `json:"tags"`
	// What the container runtime is told with the pull.
	SandboxConfig *SandboxConfig `json:"sandboxConfig,omitempty"`
}

// ReferenceObject names a Secret.
type ReferenceObject struct {
	// The Secret's namespace.
	Namespace string `json:"namespace,omitempty"`
	// The Secret's name.
	Name string `json:"name,omitempty"`
	// "batch" if the Secret is a copy that was made for pull jobs.
	Mode string `json:"mode,omitempty"`
}

// ImageTagSpec asks for one pull.
type ImageTagSpec struct {
	// A tag or a digest.
	// +required
	Tag string `json:"tag"`
	// When the pull was asked for.
	CreatedAt *metav1.Time `json:"createdAt,omitempty"`
	// How hard the node tries, and how long the entry stays.
	PullPolicy *ImageTagPullPolicy `json:"pullPolicy,omitempty"`
	// The jobs that wait for the pull. The entry goes with the last of them.
	OwnerReferences []corev1.ObjectReference `json:"ownerReferences,omitempty"`
	// Changing it asks for another pull.
	Version int64 `json:"version,omitempty"`
	// IfNotPresent (the default) or Always.
	ImagePullPolicy ImagePullPolicy `json:"imagePullPolicy,omitempty"`
}

// ImageTagPullPolicy bounds one pull.
type ImageTagPullPolicy struct {
	// How long one attempt may take. The default is 600.
	TimeoutSeconds *int32 `json:"timeoutSeconds,omitempty"`
	// How often a failed attempt is repeated. The default is 3.
	BackoffLimit *int32 `json:"backoffLimit,omitempty"`
	// How long after the pull has ended the entry is removed. The image stays.
	TTLSecondsAfterFinished *int32 `json:"ttlSecondsAfterFinished,omitempty"`
	// How long all attempts together may take.
	ActiveDeadlineSeconds *int64 `json:"activeDeadlineSeconds,omitempty"`
}

// NodeImageStatus is the agent's account of the pulls.
type NodeImageStatus struct {
	// Tags that are asked for.
	// +required
	Desired int32 `json:"desired"`
	// Those that the node has.
	Succeeded int32 `json:"succeeded"`
	// Those that it gave up on.
	Failed int32 `json:"failed"`
	// Those that it is pulling.
	Pulling int32 `json:"pulling"`
	// Those that wait for their turn.
	Waiting int32 `json:"waiting"`
	// Each pull, by the image's name without a tag.
	ImageStatuses map[string]ImageStatus `json:"imageStatuses,omitempty"`
	// Stored, and neither read nor written.
	FirstSyncStatus *SyncStatus `json:"firstSyncStatus,omitempty"`
}

// ImageStatus lists the pulls of one image.
type ImageStatus struct {
	// One for each tag.
	// +required
	Tags []ImageTagStatus `json:"tags"`
}

// ImagePullPhase sums up one pull.
type ImagePullPhase string

// The phases of a pull.
const (
	ImagePhaseWaiting   ImagePullPhase = "Waiting"
	ImagePhasePulling   ImagePullPhase = "Pulling"
	ImagePhaseSucceeded ImagePullPhase = "Succeeded"
	ImagePhaseFailed    ImagePullPhase = "Failed"
)

// ImageTagStatus tells of one pull.
type ImageTagStatus struct {
	// The tag or digest.
	// +required
	Tag string `json:"tag"`
	// One of Waiting, Pulling, Succeeded and Failed.
	// +required
	Phase ImagePullPhase `json:"phase"`
	// The percentage that is known to be done.
	Progress int32 `json:"progress,omitempty"`
	// When the first attempt began.
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// When the last attempt ended.
	CompletionTime *metav1.Time `json:"completionTime,omitempty"`
	// The version in the spec that this answers.
	Version int64 `json:"version,omitempty"`
	// What the container runtime calls the image.
	ImageID string `json:"imageID,omitempty"`
	// Why the latest attempt failed.
	Message string `json:"message,omitempty"`
}

// SyncStatus is kept for the objects that have one.
type SyncStatus struct {
	// When the node first answered.
	SyncAt metav1.Time `json:"syncAt,omitempty,omitzero"`
	// Succeeded or Failed.
	Status string `json:"status,omitempty"`
	// Why it failed.
	Message string `json:"message,omitempty"`
}
