package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ServiceImport gives each cluster that it is propagated to a Service, derived-NAME, that leads to the endpoints of all exporters.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=svcim
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.spec.type`
// +kubebuilder:printcolumn:name="IP",type=string,JSONPath=`.spec.ips`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ServiceImport struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What the derived Service is like.
	Spec ServiceImportSpec `json:"spec,omitzero"`
	// Who exports it.
	Status ServiceImportStatus `json:"status,omitzero"`
}

// ServiceImportList is a page of ServiceImports.
//
// +kubebuilder:object:root=true
type ServiceImportList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ServiceImport `json:"items"`
}

// ServiceImportType says whether an imported Service has an address of its own.
//
// +kubebuilder:validation:Enum=ClusterSetIP;Headless
type ServiceImportType string

// The types of import.
const (
	ClusterSetIP ServiceImportType = "ClusterSetIP"
	Headless     ServiceImportType = "Headless"
)

// ServiceImportSpec describes an imported Service.
type ServiceImportSpec struct {
	// Its ports, named like those of the exported Service.
	// +required
	// +listType=atomic
	Ports []ServicePort `json:"ports"`
	// Stored for other controllers. Each cluster allocates the derived Service's address itself.
	// +kubebuilder:validation:MaxItems=1
	IPs []string `json:"ips,omitempty"`
	// Whether it has an address of its own.
	// +required
	Type ServiceImportType `json:"type"`
	// ClientIP keeps each client with one endpoint. The default is None.
	SessionAffinity corev1.ServiceAffinity `json:"sessionAffinity,omitempty"`
	// How long a client stays with its endpoint.
	SessionAffinityConfig *corev1.SessionAffinityConfig `json:"sessionAffinityConfig,omitempty"`
}

// ServicePort is a port of an imported Service.
type ServicePort struct {
	// The name of the exported Service's port that it leads to.
	Name string `json:"name,omitempty"`
	// TCP, UDP or SCTP. The default is TCP.
	Protocol corev1.Protocol `json:"protocol,omitempty"`
	// The protocol that is spoken on top.
	AppProtocol *string `json:"appProtocol,omitempty"`
	// The number that clients dial.
	// +required
	Port int32 `json:"port"`
}

// ServiceImportStatus is the state of an import.
type ServiceImportStatus struct {
	// The clusters that its endpoints come from.
	// +listType=map
	// +listMapKey=cluster
	Clusters []ClusterStatus `json:"clusters,omitempty"`
}

// ClusterStatus is one exporter.
type ClusterStatus struct {
	// Its name.
	// +required
	Cluster string `json:"cluster"`
}

// DerivedService returns the name of the Service that stands for a ServiceImport.
func DerivedService(name string) string { return "derived-" + name }
