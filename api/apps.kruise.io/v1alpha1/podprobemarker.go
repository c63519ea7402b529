package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// PodProbeMarker runs further probes on pods, and shows their results as
// conditions, labels and annotations. A failure restarts nothing.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type PodProbeMarker struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The pods and their probes.
	Spec PodProbeMarkerSpec `json:"spec,omitempty"`
	// How many pods are probed.
	Status PodProbeMarkerStatus `json:"status,omitzero"`
}

// PodProbeMarkerList is a page of PodProbeMarkers.
//
// +kubebuilder:object:root=true
type PodProbeMarkerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PodProbeMarker `json:"items"`
}

// PodProbeMarkerSpec is some pods and their probes.
type PodProbeMarkerSpec struct {
	// The pods, in the marker's namespace. It cannot be empty or changed.
	// +required
	Selector *metav1.LabelSelector `json:"selector"`
	// The probes that each of them gets.
	// +required
	Probes []PodContainerProbe `json:"probes"`
}

// PodContainerProbe is a probe, and how its result is shown.
type PodContainerProbe struct {
	// Unique within the marker, and without "#".
	// +required
	Name string `json:"name"`
	// The container that is probed.
	// +required
	ContainerName string `json:"containerName"`
	// As a container's own probes, with exec, tcpSocket or httpGet, and without a host.
	// +required
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Probe corev1.Probe `json:"probe"`
	// What the pod carries in each state. What the other state lists is removed.
	MarkerPolicy []ProbeMarkerPolicy `json:"markerPolicy,omitempty"`
	// A condition of the pod that is True while the probe succeeds.
	PodConditionType string `json:"podConditionType,omitempty"`
}

// ProbeMarkerPolicy is the marks of one state.
type ProbeMarkerPolicy struct {
	// Succeeded or Failed.
	// +required
	State ProbeState `json:"state"`
	// Labels for the pod.
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations for the pod.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// PodProbeMarkerStatus counts a marker's pods.
type PodProbeMarkerStatus struct {
	// The generation that the count is of.
	// +required
	ObservedGeneration int64 `json:"observedGeneration"`
	// The selected pods that are on a node, initialized and not ended.
	MatchedPods int64 `json:"matchedPods,omitempty"`
}
