package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
)

// ResourceFlavor names one kind of capacity, such as a GPU model or spot machines, for quota to be given in.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=flavor;flavors;rf
type ResourceFlavor struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The nodes that supply this flavor.
	Spec v1beta2.ResourceFlavorSpec `json:"spec,omitempty"`
}

// ResourceFlavorList is a page of ResourceFlavors.
//
// +kubebuilder:object:root=true
type ResourceFlavorList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ResourceFlavor `json:"items"`
}

// Topology describes how nodes nest, as in blocks, racks and hosts.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=topo
type Topology struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The levels of nesting.
	Spec v1beta2.TopologySpec `json:"spec"`
}

// TopologyList is a page of Topologies.
//
// +kubebuilder:object:root=true
type TopologyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Topology `json:"items"`
}
