package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
)

// AdmissionCheck is a test, run by some controller, that a Workload must pass after it gets quota and before it starts.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=ac
// +kubebuilder:subresource:status
type AdmissionCheck struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Who runs the check, and with what settings.
	Spec AdmissionCheckSpec `json:"spec"`
	// Whether the check is ready for use.
	Status AdmissionCheckStatus `json:"status,omitempty,omitzero"`
}

// AdmissionCheckList is a page of AdmissionChecks.
//
// +kubebuilder:object:root=true
type AdmissionCheckList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []AdmissionCheck `json:"items"`
}

// AdmissionCheckSpec says who runs a check.
type AdmissionCheckSpec struct {
	// The controller that answers for this check. It cannot change.
	// +required
	ControllerName string `json:"controllerName"`
	// An object with settings for that controller.
	Parameters *AdmissionCheckParametersReference `json:"parameters,omitempty"`
	// Stored and never read.
	// +kubebuilder:default=15
	RetryDelayMinutes *int64 `json:"retryDelayMinutes,omitempty"`
}

// AdmissionCheckParametersReference names a cluster-scoped object.
type AdmissionCheckParametersReference struct {
	// The object's API group.
	// +required
	// +kubebuilder:validation:MaxLength=253
	APIGroup string `json:"apiGroup"`
	// The object's kind.
	// +required
	// +kubebuilder:validation:MaxLength=63
	Kind string `json:"kind"`
	// The object's name.
	// +required
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
}

// AdmissionCheckStatus is written by the check's controller.
type AdmissionCheckStatus struct {
	// ClusterQueues that use the check admit nothing until Active is True.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// ProvisioningRequestConfig holds the settings of an AdmissionCheck that asks an autoscaler for nodes.
//
// +kubebuilder:object:root=true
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
	// +kubebuilder:validation:MaxLength=253
	ProvisioningClassName string `json:"provisioningClassName"`
	// Settings passed on to that class.
	// +kubebuilder:validation:MaxProperties=100
	Parameters map[string]v1beta2.Parameter `json:"parameters,omitempty"`
	// Only pod sets that request one of these are provisioned. Empty means all pod sets.
	// +kubebuilder:validation:MaxItems=100
	// +listType=set
	ManagedResources []corev1.ResourceName `json:"managedResources,omitempty"`
	// How failed requests are repeated.
	// +kubebuilder:default={backoffLimitCount:3,backoffBaseSeconds:60,backoffMaxSeconds:1800}
	RetryStrategy *v1beta2.ProvisioningRequestRetryStrategy `json:"retryStrategy,omitempty"`
	// What to add to the pods from the autoscaler's answer.
	PodSetUpdates *ProvisioningRequestPodSetUpdates `json:"podSetUpdates,omitempty"`
	// Which pod sets are asked for as one. Unset merges none.
	PodSetMergePolicy v1beta2.PodSetMergePolicy `json:"podSetMergePolicy,omitempty"`
}

// ProvisioningRequestPodSetUpdates steers pods to the nodes made for them.
type ProvisioningRequestPodSetUpdates struct {
	// Entries for the pods' node selector.
	// +kubebuilder:validation:MaxItems=8
	NodeSelector []v1beta2.ProvisioningRequestNodeSelector `json:"nodeSelector,omitempty"`
}
