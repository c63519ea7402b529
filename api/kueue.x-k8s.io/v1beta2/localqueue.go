package v1beta2

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// LocalQueue is a namespace's way into a ClusterQueue. Jobs name it in the label kueue.x-k8s.io/queue-name.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:resource:shortName=queue;queues;lq
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ClusterQueue",type=string,JSONPath=`.spec.clusterQueue`
// +kubebuilder:printcolumn:name="Pending Workloads",type=integer,JSONPath=`.status.pendingWorkloads`
// +kubebuilder:printcolumn:name="Admitted Workloads",type=integer,JSONPath=`.status.admittedWorkloads`
type LocalQueue struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Where the queue leads.
	Spec LocalQueueSpec `json:"spec"`
	// What is in use and what waits.
	Status LocalQueueStatus `json:"status,omitempty,omitzero"`
}

// LocalQueueList is a page of LocalQueues.
//
// +kubebuilder:object:root=true
type LocalQueueList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []LocalQueue `json:"items"`
}

// LocalQueueSpec says where a LocalQueue leads.
type LocalQueueSpec struct {
	// The ClusterQueue whose quota is used. It cannot change.
	// +kubebuilder:validation:MaxLength=253
	ClusterQueue string `json:"clusterQueue,omitempty"`
	// Hold stops admission and cancels reservations that are not yet admitted. HoldAndDrain also evicts.
	// +kubebuilder:default=None
	StopPolicy StopPolicy `json:"stopPolicy,omitempty"`
	// This queue's claim among the ClusterQueue's LocalQueues, under admission fair sharing.
	FairSharing *FairSharing `json:"fairSharing,omitempty"`
}

// LocalQueueStatus reports a LocalQueue's use.
type LocalQueueStatus struct {
	// Active says whether the queue admits, and if not, why.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// The number of Workloads that wait for quota.
	PendingWorkloads int32 `json:"pendingWorkloads"`
	// The number of unfinished Workloads that hold quota.
	ReservingWorkloads int32 `json:"reservingWorkloads"`
	// The number of unfinished Workloads that are admitted.
	AdmittedWorkloads int32 `json:"admittedWorkloads"`
	// What the Workloads that hold quota take.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	FlavorsReservation []LocalQueueFlavorUsage `json:"flavorsReservation,omitempty"`
	// What the admitted Workloads take.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	FlavorsUsage []LocalQueueFlavorUsage `json:"flavorsUsage,omitempty"`
	// The queue's past use, under admission fair sharing.
	FairSharing *LocalQueueFairSharingStatus `json:"fairSharing,omitempty"`
}

// LocalQueueFlavorUsage is what a LocalQueue takes of one flavor.
type LocalQueueFlavorUsage struct {
	// The ResourceFlavor.
	// +required
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// The amounts, by resource.
	// +required
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	Resources []LocalQueueResourceUsage `json:"resources"`
}

// LocalQueueResourceUsage is what a LocalQueue takes of one resource in one flavor.
type LocalQueueResourceUsage struct {
	// The resource.
	// +required
	Name corev1.ResourceName `json:"name"`
	// The amount taken.
	Total resource.Quantity `json:"total"`
}

// LocalQueueFairSharingStatus reports a queue's share and past use.
type LocalQueueFairSharingStatus struct {
	// The queue's share, divided by its weight.
	// +required
	WeightedShare int64 `json:"weightedShare"`
	// The decayed average of what the queue has used.
	AdmissionFairSharingStatus *AdmissionFairSharingStatus `json:"admissionFairSharingStatus,omitempty"`
}

// AdmissionFairSharingStatus is a decayed average of use.
type AdmissionFairSharingStatus struct {
	// The average, by resource.
	// +required
	ConsumedResources corev1.ResourceList `json:"consumedResources"`
	// When the average was taken.
	// +required
	LastUpdate metav1.Time `json:"lastUpdate"`
}
