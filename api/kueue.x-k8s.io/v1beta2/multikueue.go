package v1beta2

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// MultiKueueConfig lists the worker clusters of an AdmissionCheck for MultiKueue.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:resource:scope=Cluster,shortName=mkconf
type MultiKueueConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The workers.
	Spec MultiKueueConfigSpec `json:"spec"`
}

// MultiKueueConfigList is a page of MultiKueueConfigs.
//
// +kubebuilder:object:root=true
type MultiKueueConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []MultiKueueConfig `json:"items"`
}

// MultiKueueCluster says how to reach one worker cluster.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=mkc
// +kubebuilder:printcolumn:name="Connected",type=string,JSONPath=`.status.conditions[?(@.type=='Active')].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type MultiKueueCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Where its credentials are.
	Spec MultiKueueClusterSpec `json:"spec"`
	// Whether it answers.
	Status MultiKueueClusterStatus `json:"status,omitzero"`
}

// MultiKueueClusterList is a page of MultiKueueClusters.
//
// +kubebuilder:object:root=true
type MultiKueueClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []MultiKueueCluster `json:"items"`
}

// MultiKueueConfigSpec lists workers.
type MultiKueueConfigSpec struct {
	// The names of MultiKueueClusters, in the order in which the incremental dispatcher tries them.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:MaxLength=256
	// +listType=set
	Clusters []string `json:"clusters"`
	// Who sets the quotas of the manager's ClusterQueues. Automated is refused.
	QuotaManagement QuotaManagement `json:"quotaManagement,omitempty"`
}

// QuotaManagement says who sets a manager's quotas.
//
// +kubebuilder:validation:Enum=Manual;Automated
type QuotaManagement string

// The ways to set them.
const (
	QuotaManagementManual    QuotaManagement = "Manual"
	QuotaManagementAutomated QuotaManagement = "Automated"
)

// MultiKueueClusterSpec says how to reach a worker.
type MultiKueueClusterSpec struct {
	// Where its address and credentials are.
	// +required
	ClusterSource ClusterSource `json:"clusterSource"`
}

// ClusterSource sets one of its fields.
type ClusterSource struct {
	// A kubeconfig.
	KubeConfig *KubeConfig `json:"kubeConfig,omitempty"`
	// A ClusterProfile. It is refused.
	ClusterProfileRef *ClusterProfileReference `json:"clusterProfileRef,omitempty"`
}

// KubeConfig finds a kubeconfig.
type KubeConfig struct {
	// The name of a Secret in the manager's namespace, with the key kubeconfig; or the path of a file.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Location string `json:"location"`
	// Which of the two it is.
	// +kubebuilder:default=Secret
	LocationType LocationType `json:"locationType,omitempty"`
}

// LocationType says where a kubeconfig is kept.
//
// +kubebuilder:validation:Enum=Secret;Path
type LocationType string

// The places for a kubeconfig.
const (
	SecretLocationType LocationType = "Secret"
	PathLocationType   LocationType = "Path"
)

// ClusterProfileReference finds a ClusterProfile.
type ClusterProfileReference struct {
	// Its name.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Name string `json:"name"`
}

// MultiKueueClusterStatus is the state of the connection to a worker.
type MultiKueueClusterStatus struct {
	// Active is True while the worker answers.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
