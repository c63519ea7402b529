package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
)

// ClusterQueue is a pool of quota, with the rules by which Workloads get it.
// Tenants reach it through LocalQueues.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=cq
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Cohort",type=string,JSONPath=`.spec.cohort`
// +kubebuilder:printcolumn:name="Strategy",type=string,JSONPath=`.spec.queueingStrategy`,priority=1
// +kubebuilder:printcolumn:name="Pending Workloads",type=integer,JSONPath=`.status.pendingWorkloads`
// +kubebuilder:printcolumn:name="Admitted Workloads",type=integer,JSONPath=`.status.admittedWorkloads`,priority=1
type ClusterQueue struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The quota and the rules.
	Spec ClusterQueueSpec `json:"spec,omitempty"`
	// What is in use and what waits.
	Status ClusterQueueStatus `json:"status,omitempty,omitzero"`
}

// ClusterQueueList is a page of ClusterQueues.
//
// +kubebuilder:object:root=true
type ClusterQueueList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ClusterQueue `json:"items"`
}

// ClusterQueueSpec holds a ClusterQueue's quota and rules.
type ClusterQueueSpec struct {
	// The quota, by groups of resources.
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	ResourceGroups []v1beta2.ResourceGroup `json:"resourceGroups,omitempty"`
	// The cohort within which this queue lends and borrows. It needs no Cohort object.
	// +kubebuilder:validation:MaxLength=253
	Cohort string `json:"cohort,omitempty"`
	// With StrictFIFO a Workload that does not fit holds back those behind it. With BestEffortFIFO they may pass it.
	// +kubebuilder:default=BestEffortFIFO
	QueueingStrategy v1beta2.QueueingStrategy `json:"queueingStrategy,omitempty"`
	// The namespaces whose Workloads may be admitted. Unset matches none, and {} matches all.
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`
	// Whether to look at later flavors before borrowing or preempting in an earlier one.
	// +kubebuilder:default={}
	FlavorFungibility *FlavorFungibility `json:"flavorFungibility,omitempty"`
	// Whom a waiting Workload of this queue may evict.
	// +kubebuilder:default={}
	Preemption *v1beta2.ClusterQueuePreemption `json:"preemption,omitempty"`
	// Checks that every Workload must pass once it holds quota.
	// +kubebuilder:validation:items:MaxLength=316
	AdmissionChecks []string `json:"admissionChecks,omitempty"`
	// Checks that may apply to some flavors only.
	AdmissionChecksStrategy *AdmissionChecksStrategy `json:"admissionChecksStrategy,omitempty"`
	// Hold stops admission and cancels reservations that are not yet admitted. HoldAndDrain also evicts.
	// +kubebuilder:default=None
	StopPolicy v1beta2.StopPolicy `json:"stopPolicy,omitempty"`
	// This queue's claim on what its cohort lends, when fair sharing is configured.
	FairSharing *v1beta2.FairSharing `json:"fairSharing,omitempty"`
	// How the LocalQueues of this queue take turns.
	AdmissionScope *AdmissionScope `json:"admissionScope,omitempty"`
}

// FlavorFungibility steers the search through a resource group's flavors.
type FlavorFungibility struct {
	// What to do at a flavor where the Workload would have to borrow. Borrow means MayStopSearch.
	// +kubebuilder:default=MayStopSearch
	// +kubebuilder:validation:Enum=MayStopSearch;TryNextFlavor;Borrow
	WhenCanBorrow v1beta2.FlavorFungibilityPolicy `json:"whenCanBorrow,omitempty"`
	// What to do at a flavor where the Workload would have to preempt. Preempt means MayStopSearch.
	// +kubebuilder:default=TryNextFlavor
	// +kubebuilder:validation:Enum=MayStopSearch;TryNextFlavor;Preempt
	WhenCanPreempt v1beta2.FlavorFungibilityPolicy `json:"whenCanPreempt,omitempty"`
	// Which to choose once every flavor was tried. Both policies must be TryNextFlavor.
	Preference v1beta2.FlavorFungibilityPreference `json:"preference,omitempty"`
}

// AdmissionChecksStrategy says which checks apply to which Workloads.
type AdmissionChecksStrategy struct {
	// One rule for each check.
	AdmissionChecks []AdmissionCheckStrategyRule `json:"admissionChecks,omitempty"`
}

// AdmissionCheckStrategyRule applies one check.
type AdmissionCheckStrategyRule struct {
	// The AdmissionCheck.
	// +required
	// +kubebuilder:validation:MaxLength=316
	Name string `json:"name"`
	// Limits the check to Workloads given one of these flavors. Empty means all Workloads.
	// +kubebuilder:validation:items:MaxLength=253
	OnFlavors []string `json:"onFlavors,omitempty"`
}

// AdmissionScope says how LocalQueues take turns.
type AdmissionScope struct {
	// With UsageBasedAdmissionFairSharing, the LocalQueue that has lately used least goes first.
	// +required
	AdmissionMode v1beta2.AdmissionMode `json:"admissionMode"`
}

// ClusterQueueStatus reports a ClusterQueue's use.
type ClusterQueueStatus struct {
	// Active says whether the queue admits, and if not, why.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// What the Workloads that hold quota take.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	FlavorsReservation []v1beta2.FlavorUsage `json:"flavorsReservation,omitempty"`
	// What the admitted Workloads take.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	FlavorsUsage []v1beta2.FlavorUsage `json:"flavorsUsage,omitempty"`
	// The number of Workloads that wait for quota.
	PendingWorkloads int32 `json:"pendingWorkloads"`
	// The number of unfinished Workloads that hold quota.
	ReservingWorkloads int32 `json:"reservingWorkloads"`
	// The number of unfinished Workloads that are admitted.
	AdmittedWorkloads int32 `json:"admittedWorkloads"`
	// The queue's share, when fair sharing is configured.
	FairSharing *v1beta2.LocalQueueFairSharingStatus `json:"fairSharing,omitempty"`
	// The head of the queue. It is stored, but never filled in.
	PendingWorkloadsStatus *PendingWorkloadsStatus `json:"pendingWorkloadsStatus,omitempty"`
}

// PendingWorkloadsStatus lists the head of a queue.
type PendingWorkloadsStatus struct {
	// The first waiting Workloads, in order.
	Head []PendingWorkload `json:"clusterQueuePendingWorkload,omitempty"`
	// When the list last changed.
	// +required
	LastChangeTime metav1.Time `json:"lastChangeTime"`
}

// PendingWorkload is a Workload that waits.
type PendingWorkload struct {
	// The Workload's name.
	// +required
	Name string `json:"name"`
	// The Workload's namespace.
	// +required
	Namespace string `json:"namespace"`
}

// Cohort is a node in a tree of ClusterQueues that lend each other quota. It may add quota and limits of its own.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=co
// +kubebuilder:subresource:status
type Cohort struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The cohort's place in the tree, and its quota.
	Spec v1beta2.CohortSpec `json:"spec"`
	// The cohort's share.
	Status CohortStatus `json:"status,omitempty,omitzero"`
}

// CohortList is a page of Cohorts.
//
// +kubebuilder:object:root=true
type CohortList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Cohort `json:"items"`
}

// CohortStatus reports a Cohort's share.
type CohortStatus struct {
	// The cohort's share, when fair sharing is configured.
	FairSharing *v1beta2.LocalQueueFairSharingStatus `json:"fairSharing,omitempty"`
}

// LocalQueue is a namespace's way into a ClusterQueue. Jobs name it in the label kueue.x-k8s.io/queue-name.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=queue;queues;lq
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ClusterQueue",type=string,JSONPath=`.spec.clusterQueue`
// +kubebuilder:printcolumn:name="Pending Workloads",type=integer,JSONPath=`.status.pendingWorkloads`
// +kubebuilder:printcolumn:name="Admitted Workloads",type=integer,JSONPath=`.status.admittedWorkloads`
type LocalQueue struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Where the queue leads.
	Spec v1beta2.LocalQueueSpec `json:"spec"`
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

// LocalQueueStatus reports a LocalQueue's use.
type LocalQueueStatus struct {
	// Active says whether the queue admits, and if not, why.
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
	FlavorsReservation []v1beta2.LocalQueueFlavorUsage `json:"flavorsReservation,omitempty"`
	// What the admitted Workloads take.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	FlavorUsage []v1beta2.LocalQueueFlavorUsage `json:"flavorUsage,omitempty"`
	// The flavors on offer. They are stored, but never filled in.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	Flavors []LocalQueueFlavorStatus `json:"flavors,omitempty"`
	// The queue's past use, under admission fair sharing.
	FairSharing *v1beta2.LocalQueueFairSharingStatus `json:"fairSharing,omitempty"`
}

// LocalQueueFlavorStatus describes a flavor on offer.
type LocalQueueFlavorStatus struct {
	// The ResourceFlavor.
	// +required
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// The resources that it supplies.
	// +kubebuilder:validation:MaxItems=64
	// +listType=set
	Resources []corev1.ResourceName `json:"resources,omitempty"`
	// The labels of its nodes.
	// +mapType=atomic
	// +kubebuilder:validation:MaxProperties=8
	NodeLabels map[string]string `json:"nodeLabels,omitempty"`
	// The taints of its nodes.
	// +kubebuilder:validation:MaxItems=8
	// +listType=atomic
	NodeTaints []corev1.Taint `json:"nodeTaints,omitempty"`
	// How its nodes nest.
	Topology *TopologyInfo `json:"topology,omitempty"`
}

// TopologyInfo describes a Topology.
type TopologyInfo struct {
	// The Topology's name.
	// +required
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// The node labels of its levels, widest first.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	Levels []string `json:"levels"`
}
