package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Annotations by which a workload steers the download of its images before an update in place.
const (
	ImagePreDownloadParallelismKey      = "apps.kruise.io/image-predownload-parallelism"
	ImagePreDownloadTimeoutSecondsKey   = "apps.kruise.io/image-predownload-timeout-seconds"
	ImagePreDownloadMinUpdatedReadyPods = "apps.kruise.io/image-predownload-min-updated-ready-pods"
)

// ImagePullJob has nodes download an image before any pod needs it.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="TOTAL",type=integer,JSONPath=`.status.desired`
// +kubebuilder:printcolumn:name="ACTIVE",type=integer,JSONPath=`.status.active`
// +kubebuilder:printcolumn:name="SUCCEED",type=integer,JSONPath=`.status.succeeded`
// +kubebuilder:printcolumn:name="FAILED",type=integer,JSONPath=`.status.failed`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
type ImagePullJob struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to pull, and where.
	Spec ImagePullJobSpec `json:"spec"`
	// How far the nodes are.
	Status ImagePullJobStatus `json:"status,omitempty,omitzero"`
}

// ImagePullJobList is a page of ImagePullJobs.
//
// +kubebuilder:object:root=true
type ImagePullJobList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ImagePullJob `json:"items"`
}

// ImagePullJobSpec names an image, and the nodes that should have it.
type ImagePullJobSpec struct {
	// The image, as a container would name it.
	// +required
	Image string `json:"image"`

	ImagePullJobTemplate `json:",inline"`
}

// ImagePullPolicy says whether an image that a node has is pulled again.
type ImagePullPolicy string

// The pull policies.
const (
	PullAlways       ImagePullPolicy = "Always"
	PullIfNotPresent ImagePullPolicy = "IfNotPresent"
)

// ImagePullJobTemplate says where and how to pull.
type ImagePullJobTemplate struct {
	// Secrets in the job's namespace that hold the registry's credentials.
	PullSecrets []string `json:"pullSecrets,omitempty"`
	// The nodes to pull on. The default is all.
	Selector *ImagePullJobNodeSelector `json:"selector,omitempty"`
	// Pull on the nodes of these pods of the job's namespace. Not together with selector.
	PodSelector *metav1.LabelSelector `json:"podSelector,omitempty"`
	// How many nodes pull at once. The default is 1, and 0 pauses the job.
	Parallelism *intstr.IntOrString `json:"parallelism,omitempty"`
	// How hard each node tries.
	PullPolicy *PullPolicy `json:"pullPolicy,omitempty"`
	// When the job ends.
	// +required
	// +kubebuilder:default={}
	CompletionPolicy CompletionPolicy `json:"completionPolicy"`
	// What the container runtime is told with the pull.
	SandboxConfig *SandboxConfig `json:"sandboxConfig,omitempty"`
	// IfNotPresent (the default) or Always.
	ImagePullPolicy ImagePullPolicy `json:"imagePullPolicy,omitempty"`
}

// ImagePullJobNodeSelector chooses nodes either by name or by label.
//
// +structType=atomic
type ImagePullJobNodeSelector struct {
	// The nodes' names.
	Names []string `json:"names,omitempty"`

	metav1.LabelSelector `json:",inline"`
}

// PullPolicy bounds the pull on one node.
type PullPolicy struct {
	// How long one attempt may take. The default is 600.
	TimeoutSeconds *int32 `json:"timeoutSeconds,omitempty"`
	// How often a failed attempt is repeated. The default is 3.
	BackoffLimit *int32 `json:"backoffLimit,omitempty"`
}

// SandboxConfig is passed to the container runtime, whose snapshotter may act on it.
type SandboxConfig struct {
	// The labels of the pull's sandbox.
	Labels map[string]string `json:"labels,omitempty"`
	// The annotations of the pull's sandbox.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// ImagePullJobStatus counts an ImagePullJob's nodes.
type ImagePullJobStatus struct {
	// When the job began.
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// When it ended.
	CompletionTime *metav1.Time `json:"completionTime,omitempty"`
	// Nodes that should have the image.
	// +required
	Desired int32 `json:"desired"`
	// Nodes that are pulling it.
	Active int32 `json:"active"`
	// Nodes that have it.
	Succeeded int32 `json:"succeeded"`
	// Nodes that gave up.
	Failed int32 `json:"failed"`
	// How far the job is, and why a node failed.
	Message string `json:"message,omitempty"`
	// The names of the nodes that gave up.
	FailedNodes []string `json:"failedNodes,omitempty"`
}
