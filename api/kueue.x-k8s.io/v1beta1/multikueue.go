package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
)

// MultiKueueConfig lists the worker clusters of an AdmissionCheck for MultiKueue.
//
// +kubebuilder:object:root=true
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
	// +listType=set
	Clusters []string `json:"clusters"`
}

// MultiKueueClusterSpec says how to reach a worker.
type MultiKueueClusterSpec struct {
	// Where its address and credentials are.
	// +required
	KubeConfig *KubeConfig `json:"kubeConfig,omitempty"`
	// A ClusterProfile. It is refused.
	ClusterProfileRef *v1beta2.ClusterProfileReference `json:"clusterProfileRef,omitempty"`
}

// KubeConfig finds a kubeconfig.
type KubeConfig struct {
	// The name of a Secret in the manager's namespace, with the key kubeconfig; or the path of a file.
	// +required
	Location string `json:"location"`
	// Which of the two it is.
	// +required
	// +kubebuilder:default=Secret
	LocationType v1beta2.LocationType `json:"locationType,omitempty"`
}

// MultiKueueClusterStatus is the state of the connection to a worker.
type MultiKueueClusterStatus struct {
	// Active is True while the worker answers.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
