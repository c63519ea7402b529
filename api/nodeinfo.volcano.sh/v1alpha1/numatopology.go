package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Numatopology describes the CPUs of the node that it is named after. An
// exporter on the node writes it, and the numa-aware plugin reads it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=numatopo
type Numatopology struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What the exporter last saw.
	Spec NumatopoSpec `json:"spec,omitempty"`
}

// NumatopologyList is a page of Numatopologies.
//
// +kubebuilder:object:root=true
type NumatopologyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Numatopology `json:"items"`
}

// The keys of NumatopoSpec.Policies.
const (
	CPUManagerPolicy      = "CPUManagerPolicy"
	TopologyManagerPolicy = "TopologyManagerPolicy"
)

// NumatopoSpec is a node's NUMA layout, and how its kubelet uses it.
type NumatopoSpec struct {
	// The kubelet's policies, under the keys CPUManagerPolicy and TopologyManagerPolicy.
	Policies map[string]string `json:"policies,omitempty"`
	// What the kubelet keeps from pods, by resource. The node's allocatable amounts already leave it out.
	ResReserved map[string]string `json:"resReserved,omitempty"`
	// What is free, by resource. Only cpu is read.
	NumaResMap map[string]ResourceInfo `json:"numares,omitempty"`
	// Where each CPU is, by its number.
	CPUDetail map[string]CPUInfo `json:"cpuDetail,omitempty"`
}

// ResourceInfo is the state of one resource.
type ResourceInfo struct {
	// The CPUs that no container has to itself, as a list such as 0-3,8.
	Allocatable string `json:"allocatable,omitempty"`
	// How many there are in all.
	Capacity int `json:"capacity,omitempty"`
}

// CPUInfo locates one CPU.
type CPUInfo struct {
	// The number of its NUMA node.
	// +kubebuilder:validation:Minimum=0
	NUMANodeID int `json:"numa,omitempty"`
	// The number of its socket.
	// +kubebuilder:validation:Minimum=0
	SocketID int `json:"socket,omitempty"`
	// The number of its core.
	// +kubebuilder:validation:Minimum=0
	CoreID int `json:"core,omitempty"`
}
