package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Annotations of a ResourceDistribution's copies.
const (
	// DistributedFromKey names the ResourceDistribution.
	DistributedFromKey = "kruise.io/resourcedistribution.resource.from"
	// DistributedHashKey is the SHA-256 of the spec.resource that was copied.
	DistributedHashKey = "kruise.io/resourcedistribution.resource.hashcode"
)

// ResourceDistribution keeps a copy of a Secret or a ConfigMap in many namespaces.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=distributor
// +kubebuilder:printcolumn:name="TOTAL",type=integer,JSONPath=`.status.desired`
// +kubebuilder:printcolumn:name="SUCCEED",type=integer,JSONPath=`.status.succeeded`
// +kubebuilder:printcolumn:name="FAILED",type=integer,JSONPath=`.status.failed`
type ResourceDistribution struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to copy, and where.
	Spec ResourceDistributionSpec `json:"spec"`
	// Where that has worked.
	Status ResourceDistributionStatus `json:"status,omitempty,omitzero"`
}

// ResourceDistributionList is a page of ResourceDistributions.
//
// +kubebuilder:object:root=true
type ResourceDistributionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ResourceDistribution `json:"items"`
}

// ResourceDistributionSpec says what to copy where.
type ResourceDistributionSpec struct {
	// A whole Secret or ConfigMap, with no namespace. Its kind and name cannot change.
	// +required
	// +kubebuilder:pruning:PreserveUnknownFields
	// +kubebuilder:validation:EmbeddedResource
	Resource runtime.RawExtension `json:"resource"`
	// The namespaces that get a copy.
	// +required
	Targets ResourceDistributionTargets `json:"targets"`
}

// ResourceDistributionTargets chooses namespaces.
type ResourceDistributionTargets struct {
	// Chooses every namespace.
	AllNamespaces bool `json:"allNamespaces,omitempty"`
	// Namespaces that get no copy, whatever else chooses them.
	ExcludedNamespaces ResourceDistributionTargetNamespaces `json:"excludedNamespaces,omitempty,omitzero"`
	// Chooses namespaces by name.
	IncludedNamespaces ResourceDistributionTargetNamespaces `json:"includedNamespaces,omitempty,omitzero"`
	// Chooses namespaces by label. An empty selector chooses none.
	NamespaceLabelSelector metav1.LabelSelector `json:"namespaceLabelSelector,omitempty,omitzero"`
}

// ResourceDistributionTargetNamespaces lists namespaces.
type ResourceDistributionTargetNamespaces struct {
	// The namespaces.
	List []ResourceDistributionNamespace `json:"list,omitempty"`
}

// ResourceDistributionNamespace names a namespace.
type ResourceDistributionNamespace struct {
	// Its name.
	Name string `json:"name,omitempty"`
}

// ResourceDistributionConditionType is a way in which copying can fail.
type ResourceDistributionConditionType string

// The conditions of a ResourceDistribution.
const (
	ResourceDistributionGetResourceFailed    ResourceDistributionConditionType = "GetResourceFailed"
	ResourceDistributionCreateResourceFailed ResourceDistributionConditionType = "CreateResourceFailed"
	ResourceDistributionUpdateResourceFailed ResourceDistributionConditionType = "UpdateResourceFailed"
	ResourceDistributionDeleteResourceFailed ResourceDistributionConditionType = "DeleteResourceFailed"
	ResourceDistributionConflictOccurred     ResourceDistributionConditionType = "ConflictOccurred"
	ResourceDistributionNamespaceNotExists   ResourceDistributionConditionType = "NamespaceNotExists"
)

// ResourceDistributionCondition tells of one way to fail.
type ResourceDistributionCondition struct {
	// The way.
	// +required
	Type ResourceDistributionConditionType `json:"type"`
	// True if some namespace has failed in this way.
	// +required
	Status metav1.ConditionStatus `json:"status"`
	// When the status last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitempty,omitzero"`
	// What went wrong in the first of the namespaces.
	Reason string `json:"reason,omitempty"`
	// The namespaces.
	FailedNamespaces []string `json:"failedNamespace,omitempty"`
}

// ResourceDistributionStatus counts the chosen namespaces.
type ResourceDistributionStatus struct {
	// The generation that the rest of the status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Namespaces that should have a copy.
	Desired int32 `json:"desired"`
	// Those that have one.
	Succeeded int32 `json:"succeeded"`
	// Those that do not.
	Failed int32 `json:"failed"`
	// One for each way to fail.
	Conditions []ResourceDistributionCondition `json:"conditions,omitempty"`
}
