package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// PropagationPolicy sends objects of its own namespace to member clusters.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=pp,categories=karmada-io
// +kubebuilder:printcolumn:name=CONFLICT-RESOLUTION,type=string,JSONPath=`.spec.conflictResolution`
// +kubebuilder:printcolumn:name=PRIORITY,type=string,JSONPath=`.spec.priority`
// +kubebuilder:printcolumn:name=AGE,type=date,JSONPath=`.metadata.creationTimestamp`
type PropagationPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What is sent, and where.
	// +required
	Spec PropagationSpec `json:"spec"`
}

// ClusterPropagationPolicy sends objects of any namespace, or of none, to member clusters.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=cpp,categories=karmada-io
// +kubebuilder:printcolumn:name=CONFLICT-RESOLUTION,type=string,JSONPath=`.spec.conflictResolution`
// +kubebuilder:printcolumn:name=PRIORITY,type=string,JSONPath=`.spec.priority`
// +kubebuilder:printcolumn:name=AGE,type=date,JSONPath=`.metadata.creationTimestamp`
type ClusterPropagationPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What is sent, and where.
	// +required
	Spec PropagationSpec `json:"spec"`
}

// PropagationPolicyList is a page of PropagationPolicies.
//
// +kubebuilder:object:root=true
type PropagationPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PropagationPolicy `json:"items"`
}

// ClusterPropagationPolicyList is a page of ClusterPropagationPolicies.
//
// +kubebuilder:object:root=true
type ClusterPropagationPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ClusterPropagationPolicy `json:"items"`
}

// PropagationSpec is the spec of both kinds of propagation policy.
type PropagationSpec struct {
	// The templates to send: those that any entry selects.
	// +required
	// +kubebuilder:validation:MinItems=1
	ResourceSelectors []ResourceSelector `json:"resourceSelectors"`
	// Stored and never read. Use propagateDeps.
	Association bool `json:"association,omitempty"`
	// Also sends what a template refers to, such as its ConfigMaps and Secrets.
	PropagateDeps bool `json:"propagateDeps,omitempty"`
	// Which clusters get the templates, and how replicas are shared among them.
	Placement Placement `json:"placement,omitzero"`
	// Among policies that select an unclaimed template, the highest wins.
	// +kubebuilder:default=0
	Priority *int32 `json:"priority,omitempty"`
	// Always takes templates from policies of lower priority. Every selector must then have a name.
	// +kubebuilder:default=Never
	// +kubebuilder:validation:Enum=Always;Never
	Preemption PreemptionBehavior `json:"preemption,omitempty"`
	// Override policies that must exist before anything is sent.
	DependentOverrides []string `json:"dependentOverrides,omitempty"`
	// Who chooses the clusters. Fairlead answers to default-scheduler. It cannot be changed.
	// +kubebuilder:default=default-scheduler
	SchedulerName string `json:"schedulerName,omitempty"`
	// How replicas leave a cluster that fails, or in which they fail.
	Failover *FailoverBehavior `json:"failover,omitempty"`
	// What to do when a member already has an object of the same name.
	// +kubebuilder:default=Abort
	ConflictResolution ConflictResolution `json:"conflictResolution,omitempty"`
	// Lazy holds back changes of this policy until each template is next edited.
	// +kubebuilder:validation:Enum=Lazy
	ActivationPreference ActivationPreference `json:"activationPreference,omitempty"`
	// Holds back changes from some or all members.
	Suspension *Suspension `json:"suspension,omitempty"`
	// Leaves the copies in the members when they are no longer wanted there.
	PreserveResourcesOnDeletion *bool `json:"preserveResourcesOnDeletion,omitempty"`
	// Which templates are placed first.
	SchedulePriority *SchedulePriority `json:"schedulePriority,omitempty"`
}

// ResourceSelector selects objects of one kind.
type ResourceSelector struct {
	// The objects' group and version.
	// +required
	APIVersion string `json:"apiVersion"`
	// The objects' kind.
	// +required
	Kind string `json:"kind"`
	// The objects' namespace. A namespaced policy can name only its own.
	Namespace string `json:"namespace,omitempty"`
	// Selects one object. labelSelector is then ignored.
	Name string `json:"name,omitempty"`
	// Selects the objects with these labels.
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
}

// PreemptionBehavior says whether a policy takes templates that another has claimed.
type PreemptionBehavior string

// ConflictResolution says what becomes of a member's own object that is in a copy's way.
//
// +kubebuilder:validation:Enum=Abort;Overwrite
type ConflictResolution string

// ActivationPreference says when a change of a policy takes effect.
type ActivationPreference string

// The values of a policy's enumerated fields.
const (
	PreemptAlways     PreemptionBehavior   = "Always"
	PreemptNever      PreemptionBehavior   = "Never"
	ConflictAbort     ConflictResolution   = "Abort"
	ConflictOverwrite ConflictResolution   = "Overwrite"
	LazyActivation    ActivationPreference = "Lazy"
)

// DefaultScheduler is the schedulerName that Fairlead answers to.
const DefaultScheduler = "default-scheduler"

// Suspension holds back changes from members. Deletions still go through.
type Suspension struct {
	// Holds them back from every member.
	Dispatching *bool `json:"dispatching,omitempty"`
	// Holds them back from some members.
	DispatchingOnClusters *SuspendClusters `json:"dispatchingOnClusters,omitempty"`
}

// SuspendClusters lists members.
type SuspendClusters struct {
	// The members' names.
	ClusterNames []string `json:"clusterNames,omitempty"`
}

// SchedulePriority names a priority.
type SchedulePriority struct {
	// The kind of class that is named: a PriorityClass on the hub.
	// +required
	// +kubebuilder:validation:Enum=KubePriorityClass
	PriorityClassSource string `json:"priorityClassSource"`
	// The class's name.
	// +required
	PriorityClassName string `json:"priorityClassName"`
}

// The marks of a policy, and of the templates and bindings that it has claimed.
const (
	PropagationPolicyPermanentIDLabel        = "propagationpolicy.karmada.io/permanent-id"
	PropagationPolicyNamespaceAnnotation     = "propagationpolicy.karmada.io/namespace"
	PropagationPolicyNameAnnotation          = "propagationpolicy.karmada.io/name"
	PropagationPolicyFinalizer               = "karmada.io/propagation-policy-controller"
	ClusterPropagationPolicyPermanentIDLabel = "clusterpropagationpolicy.karmada.io/permanent-id"
	ClusterPropagationPolicyAnnotation       = "clusterpropagationpolicy.karmada.io/name"
	ClusterPropagationPolicyFinalizer        = "karmada.io/cluster-propagation-policy-controller"
)

// NamespaceSkipAutoPropagationLabel, if "true", keeps a Namespace from being sent to every member.
const NamespaceSkipAutoPropagationLabel = "namespace.karmada.io/skip-auto-propagation"
