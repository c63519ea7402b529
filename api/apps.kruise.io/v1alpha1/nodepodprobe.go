package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// NodePodProbe carries probes to the agent of the node that it is named after,
// and their results back. The manager keeps it in line with the PodProbeMarkers.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster
type NodePodProbe struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The probes to run.
	Spec NodePodProbeSpec `json:"spec,omitempty"`
	// Their results.
	Status NodePodProbeStatus `json:"status,omitzero"`
}

// NodePodProbeList is a page of NodePodProbes.
//
// +kubebuilder:object:root=true
type NodePodProbeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []NodePodProbe `json:"items"`
}

// NodePodProbeSpec is a node's probes.
type NodePodProbeSpec struct {
	// One entry for each probed pod.
	PodProbes []PodProbe `json:"podProbes,omitempty"`
}

// PodProbe is one pod's probes.
type PodProbe struct {
	// The pod's name.
	// +required
	Name string `json:"name"`
	// The pod's namespace.
	// +required
	Namespace string `json:"namespace"`
	// The pod's UID.
	// +required
	UID string `json:"uid"`
	// A record of the pod's address. The agent dials the one in the pod's status.
	// +required
	IP string `json:"IP"`
	// Its probes.
	Probes []ContainerProbe `json:"probes,omitempty"`
}

// ContainerProbe is one probe of one container.
type ContainerProbe struct {
	// The marker's name, "#", and the probe's name.
	// +required
	Name string `json:"name"`
	// The container that is probed.
	// +required
	ContainerName string `json:"containerName"`
	// The probe, as the marker has it.
	// +required
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Probe corev1.Probe `json:"probe"`
}

// NodePodProbeStatus is a node's results.
type NodePodProbeStatus struct {
	// One entry for each pod that has a result.
	PodProbeStatuses []PodProbeStatus `json:"podProbeStatuses,omitempty"`
}

// PodProbeStatus is one pod's results.
type PodProbeStatus struct {
	// The pod's name.
	// +required
	Name string `json:"name"`
	// The pod's namespace.
	// +required
	Namespace string `json:"namespace"`
	// The pod's UID.
	// +required
	UID string `json:"uid"`
	// One entry for each probe that has a result.
	ProbeStates []ContainerProbeState `json:"probeStates,omitempty"`
}

// ContainerProbeState is one probe's result.
type ContainerProbeState struct {
	// The probe's name in the spec.
	// +required
	Name string `json:"name"`
	// Succeeded, Failed, or Unknown if the probe cannot be run.
	// +required
	State ProbeState `json:"state"`
	// When the state or the message last changed. Equal results are not written.
	LastProbeTime metav1.Time `json:"lastProbeTime,omitzero"`
	// When the state last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitzero"`
	// A command's output, or what went wrong.
	Message string `json:"message,omitempty"`
}

// ProbeState is the verdict of a probe.
type ProbeState string

// The states.
const (
	ProbeSucceeded ProbeState = "Succeeded"
	ProbeFailed    ProbeState = "Failed"
	ProbeUnknown   ProbeState = "Unknown"
)
