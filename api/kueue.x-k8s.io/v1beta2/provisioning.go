package v1beta2

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ProvisioningRequestConfig holds the settings of an AdmissionCheck that asks an autoscaler for nodes.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:resource:scope=Cluster,shortName=prc
type ProvisioningRequestConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// How to ask, and how often.
	Spec ProvisioningRequestConfigSpec `json:"spec"`
}

// ProvisioningRequestConfigList is a page of ProvisioningRequestConfigs.
//
// +kubebuilder:object:root=true
type ProvisioningRequestConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ProvisioningRequestConfig `json:"items"`
}

// ProvisioningRequestConfigSpec shapes the ProvisioningRequests of a check.
type ProvisioningRequestConfigSpec struct {
	// The autoscaler's class of provisioning.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	ProvisioningClassName string `json:"provisioningClassName"`
	// Settings passed on to that class.
	// +kubebuilder:validation:MaxProperties=100
	Parameters map[string]Parameter `json:"parameters,omitempty"`
	// Only pod sets that request one of these are provisioned. Empty means all pod sets.
	// +kubebuilder:validation:MaxItems=100
	// +listType=set
	ManagedResources []corev1.ResourceName `json:"managedResources,omitempty"`
	// How failed requests are repeated.
	// +kubebuilder:default={backoffLimitCount:3,backoffBaseSeconds:60,backoffMaxSeconds:1800}
	RetryStrategy *ProvisioningRequestRetryStrategy `json:"retryStrategy,omitempty"`
	// What to add to the pods from the autoscaler's answer.
	PodSetUpdates *ProvisioningRequestPodSetUpdates `json:"podSetUpdates,omitempty"`
	// Which pod sets are asked for as one. Unset merges none.
	PodSetMergePolicy PodSetMergePolicy `json:"podSetMergePolicy,omitempty"`
}

// Parameter is the value of one setting of a provisioning class.
//
// +kubebuilder:validation:MaxLength=255
type Parameter string

// PodSetMergePolicy says which pod sets a ProvisioningRequest lists as one.
//
// +kubebuilder:validation:Enum=IdenticalPodTemplates;IdenticalWorkloadSchedulingRequirements
type PodSetMergePolicy string

// The merge policies.
const (
	IdenticalPodTemplates                   PodSetMergePolicy = "IdenticalPodTemplates"
	IdenticalWorkloadSchedulingRequirements PodSetMergePolicy = "IdenticalWorkloadSchedulingRequirements"
)

// ProvisioningRequestRetryStrategy says how failed requests are repeated.
type ProvisioningRequestRetryStrategy struct {
	// How many retries are made before the Workload is deactivated.
	// +kubebuilder:default=3
	BackoffLimitCount *int32 `json:"backoffLimitCount,omitempty"`
	// The wait before the first retry. It doubles with each.
	// +kubebuilder:default=60
	BackoffBaseSeconds *int32 `json:"backoffBaseSeconds,omitempty"`
	// The longest wait.
	// +kubebuilder:default=1800
	BackoffMaxSeconds *int32 `json:"backoffMaxSeconds,omitempty"`
}

// ProvisioningRequestPodSetUpdates steers pods to the nodes made for them.
type ProvisioningRequestPodSetUpdates struct {
	// Entries for the pods' node selector.
	// +kubebuilder:validation:MaxItems=8
	// +listType=map
	// +listMapKey=key
	NodeSelector []ProvisioningRequestNodeSelector `json:"nodeSelector,omitempty"`
}

// ProvisioningRequestNodeSelector is one entry of a node selector.
type ProvisioningRequestNodeSelector struct {
	// The node label.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=317
	Key string `json:"key"`
	// The key, in the request's status.provisioningClassDetails, that holds the label's value.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=32768
	ValueFromProvisioningClassDetail string `json:"valueFromProvisioningClassDetail"`
}
