package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
)

// SidecarSetCustomVersionLabel is this version's form of spec.customVersion. Revisions carry it too.
const SidecarSetCustomVersionLabel = "apps.kruise.io/sidecarset-custom-version"

// SidecarSet adds containers to the pods that it selects when they are created,
// and upgrades their images in place.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="MATCHED",type=integer,JSONPath=`.status.matchedPods`
// +kubebuilder:printcolumn:name="UPDATED",type=integer,JSONPath=`.status.updatedPods`
// +kubebuilder:printcolumn:name="READY",type=integer,JSONPath=`.status.readyPods`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
type SidecarSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to inject, and where.
	Spec SidecarSetSpec `json:"spec,omitempty"`
	// How far the injected pods are.
	Status v1beta1.SidecarSetStatus `json:"status,omitempty,omitzero"`
}

// SidecarSetList is a list of SidecarSets.
//
// +kubebuilder:object:root=true
type SidecarSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []SidecarSet `json:"items"`
}

// SidecarSetSpec is what a SidecarSet asks for.
type SidecarSetSpec struct {
	v1beta1.SidecarSetCommonSpec `json:",inline"`

	// The one namespace whose pods are injected. It outranks namespaceSelector.
	Namespace string `json:"namespace,omitempty"`
}
