package v1alpha2

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
)

// ResourceBinding records which clusters a namespaced template goes to, and how it fares there.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=rb,categories=karmada-io
// +kubebuilder:printcolumn:name=SCHEDULED,type=string,JSONPath=`.status.conditions[?(@.type=="Scheduled")].status`
// +kubebuilder:printcolumn:name=FULLYAPPLIED,type=string,JSONPath=`.status.conditions[?(@.type=="FullyApplied")].status`
// +kubebuilder:printcolumn:name=AGE,type=date,JSONPath=`.metadata.creationTimestamp`
type ResourceBinding struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The template, what its policy asks, and the clusters chosen.
	// +required
	Spec ResourceBindingSpec `json:"spec"`
	// How scheduling went, and what each cluster reports.
	Status ResourceBindingStatus `json:"status,omitzero"`
}

// ClusterResourceBinding records which clusters a template without a namespace goes to, and how it fares there.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=crb,categories=karmada-io
// +kubebuilder:printcolumn:name=SCHEDULED,type=string,JSONPath=`.status.conditions[?(@.type=="Scheduled")].status`
// +kubebuilder:printcolumn:name=FULLYAPPLIED,type=string,JSONPath=`.status.conditions[?(@.type=="FullyApplied")].status`
// +kubebuilder:printcolumn:name=AGE,type=date,JSONPath=`.metadata.creationTimestamp`
type ClusterResourceBinding struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The template, what its policy asks, and the clusters chosen.
	// +required
	Spec ResourceBindingSpec `json:"spec"`
	// How scheduling went, and what each cluster reports.
	Status ResourceBindingStatus `json:"status,omitzero"`
}

// ResourceBindingList is a page of ResourceBindings.
//
// +kubebuilder:object:root=true
type ResourceBindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ResourceBinding `json:"items"`
}

// ClusterResourceBindingList is a page of ClusterResourceBindings.
//
// +kubebuilder:object:root=true
type ClusterResourceBindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ClusterResourceBinding `json:"items"`
}

// ResourceBindingSpec is the spec of both kinds of binding.
type ResourceBindingSpec struct {
	// The template. It is in the binding's namespace, and owns the binding.
	// +required
	Resource ObjectReference `json:"resource"`
	// Whether what the template refers to follows it.
	PropagateDeps bool `json:"propagateDeps,omitempty"`
	// What one replica needs.
	ReplicaRequirements *ReplicaRequirements `json:"replicaRequirements,omitempty"`
	// How many replicas the template asks for.
	Replicas int32 `json:"replicas,omitempty"`
	// The parts of a template that has several kinds of pod.
	Components []Component `json:"components,omitempty"`
	// The clusters chosen, with their shares.
	Clusters []TargetCluster `json:"clusters,omitempty"`
	// The policy's placement. A template that only follows others has none.
	Placement *policy.Placement `json:"placement,omitempty"`
	// The clusters that the template is leaving.
	GracefulEvictionTasks []GracefulEvictionTask `json:"gracefulEvictionTasks,omitempty"`
	// The bindings whose templates refer to this one, and their clusters.
	RequiredBy []BindingSnapshot `json:"requiredBy,omitempty"`
	// Who chooses the clusters.
	SchedulerName string `json:"schedulerName,omitempty"`
	// The policy's rules for failover.
	Failover *policy.FailoverBehavior `json:"failover,omitempty"`
	// What to do when a member already has an object of the same name.
	// +kubebuilder:default=Abort
	ConflictResolution policy.ConflictResolution `json:"conflictResolution,omitempty"`
	// A time later than status.lastScheduledTime has the clusters chosen afresh.
	RescheduleTriggeredAt *metav1.Time `json:"rescheduleTriggeredAt,omitempty"`
	// Holds back scheduling, or changes to members.
	Suspension *Suspension `json:"suspension,omitempty"`
	// Leaves the copies in the members when they are no longer wanted there.
	PreserveResourcesOnDeletion *bool `json:"preserveResourcesOnDeletion,omitempty"`
	// The value of the policy's priority class.
	SchedulePriority *SchedulePriority `json:"schedulePriority,omitempty"`
	// The groups that the template's labels put it in.
	WorkloadAffinityGroups *WorkloadAffinityGroups `json:"workloadAffinityGroups,omitempty"`
}

// ObjectReference identifies a template.
type ObjectReference struct {
	// Its group and version.
	// +required
	APIVersion string `json:"apiVersion"`
	// Its kind.
	// +required
	Kind string `json:"kind"`
	// Its namespace, if it has one.
	Namespace string `json:"namespace,omitempty"`
	// Its name.
	// +required
	Name string `json:"name"`
	// Its UID.
	UID types.UID `json:"uid,omitempty"`
	// Its resource version when the binding last took something from it.
	ResourceVersion string `json:"resourceVersion,omitempty"`
}

// ReplicaRequirements is what one replica needs.
type ReplicaRequirements struct {
	// The nodes that it may run on.
	NodeClaim *NodeClaim `json:"nodeClaim,omitempty"`
	// The resources that it requests.
	ResourceRequest corev1.ResourceList `json:"resourceRequest,omitempty"`
	// The namespace that it runs in.
	Namespace string `json:"namespace,omitempty"`
	// Its priority class.
	PriorityClassName string `json:"priorityClassName,omitempty"`
}

// Component is one kind of pod within a template.
type Component struct {
	// Its name within the template.
	// +required
	// +kubebuilder:validation:MaxLength=32
	Name string `json:"name"`
	// How many pods there are of it.
	// +required
	Replicas int32 `json:"replicas"`
	// What each needs.
	ReplicaRequirements *ComponentReplicaRequirements `json:"replicaRequirements,omitempty"`
}

// ComponentReplicaRequirements is what one pod of a component needs.
type ComponentReplicaRequirements struct {
	// The nodes that it may run on.
	NodeClaim *NodeClaim `json:"nodeClaim,omitempty"`
	// The resources that it requests.
	ResourceRequest corev1.ResourceList `json:"resourceRequest,omitempty"`
	// Its priority class.
	PriorityClassName string `json:"priorityClassName,omitempty"`
}

// NodeClaim restricts a pod to some nodes.
type NodeClaim struct {
	// The pod's required node affinity.
	HardNodeAffinity *corev1.NodeSelector `json:"hardNodeAffinity,omitempty"`
	// The pod's node selector.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// The pod's tolerations.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
}

// TargetCluster is a chosen cluster.
type TargetCluster struct {
	// Its name.
	// +required
	Name string `json:"name"`
	// Its share of the replicas.
	Replicas int32 `json:"replicas,omitempty"`
}

// GracefulEvictionTask keeps track of a copy in a cluster that was given up.
type GracefulEvictionTask struct {
	// The cluster.
	// +required
	FromCluster string `json:"fromCluster"`
	// When the copy is deleted.
	// +kubebuilder:validation:Enum=Immediately;Directly;Graciously;Gracefully;Never
	PurgeMode policy.PurgeMode `json:"purgeMode,omitempty"`
	// The share that the cluster had.
	Replicas *int32 `json:"replicas,omitempty"`
	// Why it was given up, in a word.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=32
	Reason string `json:"reason"`
	// Why it was given up, in a sentence.
	// +kubebuilder:validation:MaxLength=1024
	Message string `json:"message,omitempty"`
	// Who gave it up.
	// +required
	Producer string `json:"producer"`
	// The longest to wait for the new copies to be healthy.
	GracePeriodSeconds *int32 `json:"gracePeriodSeconds,omitempty"`
	// True keeps the copy, and false deletes it at once.
	SuppressDeletion *bool `json:"suppressDeletion,omitempty"`
	// Labels for the new copy, taken from the old one's status.
	PreservedLabelState map[string]string `json:"preservedLabelState,omitempty"`
	// When the cluster was given up.
	CreationTimestamp *metav1.Time `json:"creationTimestamp,omitempty"`
	// The clusters that were in use then.
	ClustersBeforeFailover []string `json:"clustersBeforeFailover,omitempty"`
}

// BindingSnapshot is another binding and its clusters.
type BindingSnapshot struct {
	// Its namespace, if it has one.
	Namespace string `json:"namespace,omitempty"`
	// Its name.
	// +required
	Name string `json:"name"`
	// Its clusters.
	Clusters []TargetCluster `json:"clusters,omitempty"`
}

// Suspension holds back scheduling, or changes to members.
type Suspension struct {
	policy.Suspension `json:",inline"`
	// Holds back the choice of clusters. It is for other controllers to set, and no policy changes it.
	Scheduling *bool `json:"scheduling,omitempty"`
}

// SchedulePriority orders bindings that wait to be scheduled.
type SchedulePriority struct {
	// Higher goes first.
	// +kubebuilder:default=0
	// +optional
	Priority int32 `json:"priority"`
}

// WorkloadAffinityGroups names a template's groups, each as key=value.
type WorkloadAffinityGroups struct {
	// The group that it stays with.
	AffinityGroup string `json:"affinityGroup,omitempty"`
	// The group that it keeps away from.
	AntiAffinityGroup string `json:"antiAffinityGroup,omitempty"`
}

// ResourceBindingStatus is the status of both kinds of binding.
type ResourceBindingStatus struct {
	// The generation of the binding that was last scheduled.
	SchedulerObservedGeneration int64 `json:"schedulerObservedGeneration,omitempty"`
	// The entry of placement.clusterAffinities that is in use.
	SchedulerObservedAffinityName string `json:"schedulerObservingAffinityName,omitempty"`
	// When clusters were last chosen.
	LastScheduledTime *metav1.Time `json:"lastScheduledTime,omitempty"`
	// Scheduled and FullyApplied.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// What each cluster reports, by name.
	AggregatedStatus []AggregatedStatusItem `json:"aggregatedStatus,omitempty"`
}

// AggregatedStatusItem is the state of one copy.
type AggregatedStatusItem struct {
	// The cluster that it is in.
	// +required
	ClusterName string `json:"clusterName"`
	// What was collected of its status.
	// +kubebuilder:pruning:PreserveUnknownFields
	Status *runtime.RawExtension `json:"status,omitempty"`
	// Whether the cluster has accepted it.
	Applied bool `json:"applied,omitempty"`
	// Why not.
	AppliedMessage string `json:"appliedMessage,omitempty"`
	// Whether it works.
	Health ResourceHealth `json:"health,omitempty"`
}

// ResourceHealth says whether a copy works.
//
// +kubebuilder:validation:Enum=Healthy;Unhealthy;Unknown
type ResourceHealth string

// The states of health.
const (
	ResourceHealthy   ResourceHealth = "Healthy"
	ResourceUnhealthy ResourceHealth = "Unhealthy"
	ResourceUnknown   ResourceHealth = "Unknown"
)
