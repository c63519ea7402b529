package v1beta2

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ResourceFlavor names one kind of capacity, such as a GPU model or spot machines, for quota to be given in.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:resource:scope=Cluster,shortName=flavor;flavors;rf
type ResourceFlavor struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The nodes that supply this flavor.
	Spec ResourceFlavorSpec `json:"spec,omitempty"`
}

// ResourceFlavorList is a page of ResourceFlavors.
//
// +kubebuilder:object:root=true
type ResourceFlavorList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ResourceFlavor `json:"items"`
}

// ResourceFlavorSpec describes a flavor's nodes.
type ResourceFlavorSpec struct {
	// Labels that the nodes carry. A pod that rules them out cannot have this
	// flavor; one that gets it has them added to its node selector.
	// +mapType=atomic
	// +kubebuilder:validation:MaxProperties=8
	NodeLabels map[string]string `json:"nodeLabels,omitempty"`
	// Taints that a pod must tolerate to have this flavor.
	// +kubebuilder:validation:MaxItems=8
	// +listType=atomic
	NodeTaints []corev1.Taint `json:"nodeTaints,omitempty"`
	// Tolerations added to the pods that get this flavor.
	// +kubebuilder:validation:MaxItems=8
	// +listType=atomic
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// The Topology of the nodes. Once it is set, it, nodeLabels and tolerations cannot change.
	// +kubebuilder:validation:MaxLength=253
	TopologyName string `json:"topologyName,omitempty"`
}

// Topology describes how nodes nest, as in blocks, racks and hosts.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:resource:scope=Cluster,shortName=topo
type Topology struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The levels of nesting.
	Spec TopologySpec `json:"spec"`
}

// TopologyList is a page of Topologies.
//
// +kubebuilder:object:root=true
type TopologyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Topology `json:"items"`
}

// TopologySpec lists a Topology's levels.
type TopologySpec struct {
	// The levels, widest first. They cannot change, and kubernetes.io/hostname can only be the last.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	Levels []TopologyLevel `json:"levels,omitempty"`
}

// TopologyLevel is one level of nesting.
type TopologyLevel struct {
	// The node label whose value says where a node is at this level.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=316
	NodeLabel string `json:"nodeLabel"`
}
