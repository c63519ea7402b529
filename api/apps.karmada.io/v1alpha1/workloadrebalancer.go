package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// WorkloadRebalancer has the clusters of some workloads chosen afresh, once.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster
type WorkloadRebalancer struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The workloads.
	// +required
	Spec WorkloadRebalancerSpec `json:"spec"`
	// What became of each.
	Status WorkloadRebalancerStatus `json:"status,omitzero"`
}

// WorkloadRebalancerSpec lists what to rebalance.
type WorkloadRebalancerSpec struct {
	// The templates on the hub.
	// +required
	// +kubebuilder:validation:MinItems=1
	Workloads []ObjectReference `json:"workloads"`
	// How long after it has finished the rebalancer is deleted. Unset keeps it.
	TTLSecondsAfterFinished *int32 `json:"ttlSecondsAfterFinished,omitempty"`
}

// ObjectReference names a template.
type ObjectReference struct {
	// Its group and version.
	// +required
	APIVersion string `json:"apiVersion"`
	// Its kind.
	// +required
	Kind string `json:"kind"`
	// Its name.
	// +required
	Name string `json:"name"`
	// Its namespace, if it has one.
	Namespace string `json:"namespace,omitempty"`
}

// WorkloadRebalancerStatus is the outcome of a rebalancer.
type WorkloadRebalancerStatus struct {
	// One entry for each workload.
	ObservedWorkloads []ObservedWorkload `json:"observedWorkloads,omitempty"`
	// The generation that these results are for.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// When the last workload was dealt with.
	FinishTime *metav1.Time `json:"finishTime,omitempty"`
}

// ObservedWorkload is the outcome for one template.
type ObservedWorkload struct {
	// The template.
	// +required
	Workload ObjectReference `json:"workload"`
	// Successful once its rescheduling has been asked for, or Failed.
	Result string `json:"result,omitempty"`
	// Why it failed.
	Reason string `json:"reason,omitempty"`
}

// The results of an ObservedWorkload, and the reason for a failure.
const (
	RebalanceSuccessful     = "Successful"
	RebalanceFailed         = "Failed"
	RebalanceObjectNotFound = "ReferencedBindingNotFound"
)

// WorkloadRebalancerList is a page of WorkloadRebalancers.
//
// +kubebuilder:object:root=true
type WorkloadRebalancerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []WorkloadRebalancer `json:"items"`
}
