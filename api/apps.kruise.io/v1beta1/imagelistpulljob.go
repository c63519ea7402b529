package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ImageListPullJob has nodes download several images, through one ImagePullJob each.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="TOTAL",type=integer,JSONPath=`.status.desired`
// +kubebuilder:printcolumn:name="SUCCEEDED",type=integer,JSONPath=`.status.succeeded`
// +kubebuilder:printcolumn:name="COMPLETED",type=integer,JSONPath=`.status.completed`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
type ImageListPullJob struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to pull, and where.
	Spec ImageListPullJobSpec `json:"spec"`
	// How far the images are.
	Status ImageListPullJobStatus `json:"status,omitempty,omitzero"`
}

// ImageListPullJobList is a page of ImageListPullJobs.
//
// +kubebuilder:object:root=true
type ImageListPullJobList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ImageListPullJob `json:"items"`
}

// ImageListPullJobSpec names images, and the nodes that should have them.
type ImageListPullJobSpec struct {
	// Up to 255 different images.
	// +required
	Images []string `json:"images"`

	ImagePullJobTemplate `json:",inline"`
}

// ImageListPullJobStatus counts an ImageListPullJob's images.
type ImageListPullJobStatus struct {
	// When the job began.
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// When it ended.
	CompletionTime *metav1.Time `json:"completionTime,omitempty"`
	// Images to pull.
	// +required
	Desired int32 `json:"desired"`
	// Images that some node is pulling.
	Active int32 `json:"active"`
	// Images with which every node is done.
	Completed int32 `json:"completed"`
	// Images that every node has.
	Succeeded int32 `json:"succeeded"`
	// Images that some node gave up on.
	FailedImageStatuses []FailedImageStatus `json:"failedImageStatuses,omitempty"`
}

// FailedImageStatus tells of an image that could not be pulled everywhere.
type FailedImageStatus struct {
	// The ImagePullJob that lists the nodes.
	ImagePullJob string `json:"imagePullJob,omitempty"`
	// The image.
	Name string `json:"name,omitempty"`
	// What went wrong.
	Message string `json:"message,omitempty"`
}
