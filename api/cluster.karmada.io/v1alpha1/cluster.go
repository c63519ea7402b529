package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Cluster is a member of the fleet.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.kubernetesVersion`
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=`.spec.syncMode`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Zones",type=string,JSONPath=`.spec.zones`,priority=1
// +kubebuilder:printcolumn:name="Region",type=string,JSONPath=`.spec.region`,priority=1
// +kubebuilder:printcolumn:name="Provider",type=string,JSONPath=`.spec.provider`,priority=1
// +kubebuilder:printcolumn:name="API-Endpoint",type=string,JSONPath=`.spec.apiEndpoint`,priority=1
// +kubebuilder:printcolumn:name="Proxy-URL",type=string,JSONPath=`.spec.proxyURL`,priority=1
type Cluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// How the member is reached, where it stands, and what it repels.
	// +required
	Spec ClusterSpec `json:"spec"`
	// What was last seen of the member.
	Status ClusterStatus `json:"status,omitempty,omitzero"`
}

// ClusterList is a page of Clusters.
//
// +kubebuilder:object:root=true
type ClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Cluster `json:"items"`
}

// ClusterSyncMode says which side carries Works to a member.
//
// +kubebuilder:validation:Enum=Push;Pull
type ClusterSyncMode string

// The modes.
const (
	Push ClusterSyncMode = "Push"
	Pull ClusterSyncMode = "Pull"
)

// ClusterSpec describes a member.
type ClusterSpec struct {
	// Tells members apart, whatever they are named: the UID of the member's
	// kube-system namespace. It is unique in the fleet, and fixed once set.
	// +kubebuilder:validation:MaxLength=128000
	ID string `json:"id,omitempty"`
	// With Push the hub calls the member. With Pull an agent in the member calls the hub.
	// +required
	SyncMode ClusterSyncMode `json:"syncMode"`
	// The https URL of the member's API server.
	APIEndpoint string `json:"apiEndpoint,omitempty"`
	// The Secret with the token and caBundle by which the hub manages the member.
	SecretRef *LocalSecretReference `json:"secretRef,omitempty"`
	// The Secret with the token by which the proxy acts as its callers.
	ImpersonatorSecretRef *LocalSecretReference `json:"impersonatorSecretRef,omitempty"`
	// Accepts any certificate from the member, and so lets others pose as it.
	InsecureSkipTLSVerification bool `json:"insecureSkipTLSVerification,omitempty"`
	// An http, https or socks5 proxy between the hub and the member.
	ProxyURL string `json:"proxyURL,omitempty"`
	// Headers for the CONNECT requests to that proxy. Commas separate the values of one header.
	ProxyHeader map[string]string `json:"proxyHeader,omitempty"`
	// Who runs the member's machines, for policies to select and spread by.
	Provider string `json:"provider,omitempty"`
	// The member's region, for policies to select and spread by.
	Region string `json:"region,omitempty"`
	// The older form of zones, into which it is moved.
	Zone string `json:"zone,omitempty"`
	// The zones that the member spans, for policies to select and spread by.
	Zones []string `json:"zones,omitempty"`
	// They keep away whatever does not tolerate them. The effect is NoSchedule or NoExecute.
	Taints []corev1.Taint `json:"taints,omitempty"`
	// The grades by which the status counts the member's nodes. The default is
	// nine grades of CPU and memory.
	ResourceModels []ResourceModel `json:"resourceModels,omitempty"`
}

// LocalSecretReference names a Secret on the hub.
type LocalSecretReference struct {
	// The Secret's namespace.
	// +required
	Namespace string `json:"namespace"`
	// The Secret's name.
	// +required
	Name string `json:"name"`
}

// ResourceModel is one grade of free room on a node.
type ResourceModel struct {
	// Higher grades have more room.
	// +required
	Grade uint `json:"grade"`
	// One range for each resource. Each starts where that of the grade below ends.
	// +required
	Ranges []ResourceModelRange `json:"ranges"`
}

// ResourceModelRange bounds one resource within a grade.
type ResourceModelRange struct {
	// cpu, memory, storage or ephemeral-storage.
	// +required
	Name corev1.ResourceName `json:"name"`
	// The least amount in the grade; 0 in the lowest.
	// +required
	Min resource.Quantity `json:"min"`
	// The least amount beyond the grade; 9223372036854775807 in the highest.
	// +required
	Max resource.Quantity `json:"max"`
}

// ClusterStatus is what was last seen of a member.
type ClusterStatus struct {
	// The version of the member's API server.
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
	// The kinds that the member serves, sorted.
	APIEnablements []APIEnablement `json:"apiEnablements,omitempty"`
	// Ready, CompleteAPIEnablements, and any that other controllers add.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// How many nodes the member has.
	NodeSummary *NodeSummary `json:"nodeSummary,omitempty"`
	// What those nodes offer, and what pods ask of them.
	ResourceSummary *ResourceSummary `json:"resourceSummary,omitempty"`
	// The actions of the Remedies that now apply, for other controllers to take.
	RemedyActions []string `json:"remedyActions,omitempty"`
}

// APIEnablement lists the kinds of one API version.
type APIEnablement struct {
	// Such as apps/v1.
	// +required
	GroupVersion string `json:"groupVersion"`
	// Its kinds, sorted by name, without subresources.
	Resources []APIResource `json:"resources,omitempty"`
}

// APIResource is a kind that a member serves.
type APIResource struct {
	// Its plural name, as in URLs.
	// +required
	Name string `json:"name"`
	// Its name in manifests.
	// +required
	Kind string `json:"kind"`
}

// NodeSummary counts a member's nodes.
type NodeSummary struct {
	// All of them.
	TotalNum int32 `json:"totalNum,omitempty"`
	// Those that are Ready.
	ReadyNum int32 `json:"readyNum,omitempty"`
}

// ResourceSummary adds up a member's nodes and pods.
type ResourceSummary struct {
	// What all nodes offer.
	Allocatable corev1.ResourceList `json:"allocatable,omitempty"`
	// The number and the requests of the pods that wait for a node.
	Allocating corev1.ResourceList `json:"allocating,omitempty"`
	// The number and the requests of the unfinished pods that have a node.
	Allocated corev1.ResourceList `json:"allocated,omitempty"`
	// The nodes, counted by the grade of their free room.
	AllocatableModelings []AllocatableModeling `json:"allocatableModelings,omitempty"`
}

// AllocatableModeling counts the nodes of one grade.
type AllocatableModeling struct {
	// A grade of spec.resourceModels.
	// +required
	Grade uint `json:"grade"`
	// How many nodes reach it, and not the next, in their scarcest resource.
	// +required
	Count int `json:"count"`
}
