package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
)

// NodeImage lists the images that the node of the same name should pull.
//
// +kubebuilder:object:root=true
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
	Status v1beta1.NodeImageStatus `json:"status,omitempty,omitzero"`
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
	Tags []v1beta1.ImageTagSpec `json:"tags"`
	// What the container runtime is told with the pull.
	SandboxConfig *v1beta1.SandboxConfig `json:"sandboxConfig,omitempty"`
}

// ReferenceObject names a Secret.
type ReferenceObject struct {
	// The Secret's namespace.
	Namespace string `json:"namespace,omitempty"`
	// The Secret's name.
	Name string `json:"name,omitempty"`
}
