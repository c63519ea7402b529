package v1beta2

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ClusterQueue is a pool of quota, with the rules by which Workloads get it.
// Tenants reach it through LocalQueues.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:resource:scope=Cluster,shortName=cq
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Cohort",type=string,JSONPath=`.spec.cohortName`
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
	ResourceGroups []ResourceGroup `json:"resourceGroups,omitempty"`
	// The cohort within which this queue lends and borrows. It needs no Cohort object.
	// +kubebuilder:validation:MaxLength=253
	CohortName string `json:"cohortName,omitempty"`
	// With StrictFIFO a Workload that does not fit holds back those behind it. With BestEffortFIFO they may pass it.
	// +kubebuilder:default=BestEffortFIFO
	QueueingStrategy QueueingStrategy `json:"queueingStrategy,omitempty"`
	// The namespaces whose Workloads may be admitted. Unset matches none, and {} matches all.
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`
	// Whether to look at later flavors before borrowing or preempting in an earlier one.
	// +kubebuilder:default={}
	FlavorFungibility *FlavorFungibility `json:"flavorFungibility,omitempty"`
	// Whom a waiting Workload of this queue may evict.
	// +kubebuilder:default={}
	Preemption *ClusterQueuePreemption `json:"preemption,omitempty"`
	// The checks that a Workload must pass once it holds quota.
	AdmissionChecksStrategy *AdmissionChecksStrategy `json:"admissionChecksStrategy,omitempty"`
	// Hold stops admission and cancels reservations that are not yet admitted. HoldAndDrain also evicts.
	// +kubebuilder:default=None
	StopPolicy StopPolicy `json:"stopPolicy,omitempty"`
	// This queue's claim on what its cohort lends, when fair sharing is configured.
	FairSharing *FairSharing `json:"fairSharing,omitempty"`
	// How the LocalQueues of this queue take turns.
	AdmissionScope *AdmissionScope `json:"admissionScope,omitempty"`
	// Trying several flavors at once. Fairlead refuses this field.
	ConcurrentAdmissionPolicy *ConcurrentAdmissionPolicy `json:"concurrentAdmissionPolicy,omitempty"`
}

// QueueingStrategy says whether a Workload may pass one that waits ahead of it.
//
// +kubebuilder:validation:Enum=StrictFIFO;BestEffortFIFO
type QueueingStrategy string

// The queueing strategies.
const (
	StrictFIFO     QueueingStrategy = "StrictFIFO"
	BestEffortFIFO QueueingStrategy = "BestEffortFIFO"
)

// FlavorFungibilityPolicy says whether the search for a flavor goes on.
type FlavorFungibilityPolicy string

// The fungibility policies.
const (
	MayStopSearch FlavorFungibilityPolicy = "MayStopSearch"
	TryNextFlavor FlavorFungibilityPolicy = "TryNextFlavor"
)

// FlavorFungibilityPreference ranks borrowing against preempting.
//
// +kubebuilder:validation:Enum=BorrowingOverPreemption;PreemptionOverBorrowing
type FlavorFungibilityPreference string

// The preferences. An empty one means BorrowingOverPreemption.
const (
	BorrowingOverPreemption FlavorFungibilityPreference = "BorrowingOverPreemption"
	PreemptionOverBorrowing FlavorFungibilityPreference = "PreemptionOverBorrowing"
)

// FlavorFungibility steers the search through a resource group's flavors.
type FlavorFungibility struct {
	// What to do at a flavor where the Workload would have to borrow.
	// +kubebuilder:default=MayStopSearch
	// +kubebuilder:validation:Enum=MayStopSearch;TryNextFlavor
	WhenCanBorrow FlavorFungibilityPolicy `json:"whenCanBorrow,omitempty"`
	// What to do at a flavor where the Workload would have to preempt.
	// +kubebuilder:default=TryNextFlavor
	// +kubebuilder:validation:Enum=MayStopSearch;TryNextFlavor
	WhenCanPreempt FlavorFungibilityPolicy `json:"whenCanPreempt,omitempty"`
	// Which to choose once every flavor was tried. Both policies must be TryNextFlavor.
	Preference FlavorFungibilityPreference `json:"preference,omitempty"`
}

// PreemptionPolicy says which Workloads may be evicted.
type PreemptionPolicy string

// The preemption policies.
const (
	PreemptionPolicyNever                     PreemptionPolicy = "Never"
	PreemptionPolicyAny                       PreemptionPolicy = "Any"
	PreemptionPolicyLowerPriority             PreemptionPolicy = "LowerPriority"
	PreemptionPolicyLowerOrNewerEqualPriority PreemptionPolicy = "LowerOrNewerEqualPriority"
)

// ClusterQueuePreemption says whom a waiting Workload may evict.
type ClusterQueuePreemption struct {
	// Victims in other queues of the cohort that are borrowing.
	// +kubebuilder:default=Never
	// +kubebuilder:validation:Enum=Never;LowerPriority;Any
	ReclaimWithinCohort PreemptionPolicy `json:"reclaimWithinCohort,omitempty"`
	// Victims in other queues, when the waiting Workload would itself borrow.
	// +kubebuilder:default={}
	BorrowWithinCohort *BorrowWithinCohort `json:"borrowWithinCohort,omitempty"`
	// Victims in this queue.
	// +kubebuilder:default=Never
	// +kubebuilder:validation:Enum=Never;LowerPriority;LowerOrNewerEqualPriority
	WithinClusterQueue PreemptionPolicy `json:"withinClusterQueue,omitempty"`
}

// BorrowWithinCohort lets a Workload preempt in order to borrow.
type BorrowWithinCohort struct {
	// Anything but Never needs a reclaimWithinCohort other than Never.
	// +kubebuilder:default=Never
	// +kubebuilder:validation:Enum=Never;LowerPriority
	Policy PreemptionPolicy `json:"policy,omitempty"`
	// The highest priority that such a victim may have.
	MaxPriorityThreshold *int32 `json:"maxPriorityThreshold,omitempty"`
}

// AdmissionChecksStrategy says which checks apply to which Workloads.
type AdmissionChecksStrategy struct {
	// One rule for each check.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	AdmissionChecks []AdmissionCheckStrategyRule `json:"admissionChecks,omitempty"`
}

// AdmissionCheckStrategyRule applies one check.
type AdmissionCheckStrategyRule struct {
	// The AdmissionCheck.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=316
	Name string `json:"name"`
	// Limits the check to Workloads given one of these flavors. Empty means all Workloads.
	// +kubebuilder:validation:MaxItems=64
	// +listType=set
	// +kubebuilder:validation:items:MaxLength=253
	OnFlavors []string `json:"onFlavors,omitempty"`
}

// AdmissionMode says how LocalQueues take turns.
type AdmissionMode string

// The admission modes.
const (
	UsageBasedAdmissionFairSharing AdmissionMode = "UsageBasedAdmissionFairSharing"
	NoAdmissionFairSharing         AdmissionMode = "NoAdmissionFairSharing"
)

// AdmissionScope says how LocalQueues take turns.
type AdmissionScope struct {
	// With UsageBasedAdmissionFairSharing, the LocalQueue that has lately used least goes first.
	// +required
	// +kubebuilder:validation:Enum=UsageBasedAdmissionFairSharing;NoAdmissionFairSharing
	AdmissionMode AdmissionMode `json:"admissionMode"`
}

// ConcurrentAdmissionPolicy asks for several flavors to be tried at once.
type ConcurrentAdmissionPolicy struct {
	// Whether a running Workload moves to a better flavor.
	// +required
	Migration ConcurrentAdmissionMigration `json:"migration"`
}

// ConcurrentAdmissionMigration says whether a running Workload changes flavor.
type ConcurrentAdmissionMigration struct {
	// Whether to move or to stay.
	// +required
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Enum=TryPreferredFlavors;RetainFirstAdmission
	Mode string `json:"mode"`
	// Bounds on the move.
	Constraints *ConcurrentAdmissionConstraints `json:"constraints,omitempty"`
}

// ConcurrentAdmissionConstraints bounds a change of flavor.
type ConcurrentAdmissionConstraints struct {
	// The worst flavor worth moving to.
	// +kubebuilder:validation:MaxLength=253
	LastAcceptableFlavorName string `json:"lastAcceptableFlavorName,omitempty"`
}

// ClusterQueueStatus reports a ClusterQueue's use.
type ClusterQueueStatus struct {
	// Active says whether the queue admits, and if not, why.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// What the Workloads that hold quota take.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	FlavorsReservation []FlavorUsage `json:"flavorsReservation,omitempty"`
	// What the admitted Workloads take.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	FlavorsUsage []FlavorUsage `json:"flavorsUsage,omitempty"`
	// The number of Workloads that wait for quota.
	PendingWorkloads int32 `json:"pendingWorkloads"`
	// The number of unfinished Workloads that hold quota.
	ReservingWorkloads int32 `json:"reservingWorkloads"`
	// The number of unfinished Workloads that are admitted.
	AdmittedWorkloads int32 `json:"admittedWorkloads"`
	// The queue's share, when fair sharing is configured.
	FairSharing *FairSharingStatus `json:"fairSharing,omitempty"`
}

// FlavorUsage is what a ClusterQueue takes of one flavor.
type FlavorUsage struct {
	// The ResourceFlavor.
	// +required
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// The amounts, by resource.
	// +required
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	Resources []ResourceUsage `json:"resources"`
}

// ResourceUsage is what a ClusterQueue takes of one resource in one flavor.
type ResourceUsage struct {
	// The resource.
	// +required
	Name corev1.ResourceName `json:"name"`
	// The amount taken, borrowed or not.
	Total resource.Quantity `json:"total"`
	// The part above the nominal quota.
	Borrowed resource.Quantity `json:"borrowed"`
}
