package v1beta2

// PodSetTopologyRequest says how close together a pod set's pods must be. Levels are named by their node labels.
type PodSetTopologyRequest struct {
	// All pods must share one domain at this level.
	// +kubebuilder:validation:MaxLength=63
	Required *string `json:"required,omitempty"`
	// The pods share one domain at this level if they can, and spread wider if not.
	// +kubebuilder:validation:MaxLength=63
	Preferred *string `json:"preferred,omitempty"`
	// The pods may go anywhere that has room.
	Unconstrained *bool `json:"unconstrained,omitempty"`
	// The pod label that holds a pod's index.
	// +kubebuilder:validation:MaxLength=317
	PodIndexLabel *string `json:"podIndexLabel,omitempty"`
	// The pod label that holds the index of a pod's subgroup, such as its Job in a JobSet.
	// +kubebuilder:validation:MaxLength=317
	SubGroupIndexLabel *string `json:"subGroupIndexLabel,omitempty"`
	// The number of subgroups.
	SubGroupCount *int32 `json:"subGroupCount,omitempty"`
	// Pod sets with the same group name share a flavor and a domain.
	// +kubebuilder:validation:MaxLength=256
	PodSetGroupName *string `json:"podSetGroupName,omitempty"`
	// Each slice of the pods must share one domain at this level.
	// +kubebuilder:validation:MaxLength=63
	PodSetSliceRequiredTopology *string `json:"podSetSliceRequiredTopology,omitempty"`
	// The number of pods in a slice.
	PodSetSliceSize *int32 `json:"podSetSliceSize,omitempty"`
	// Slices within slices, widest first.
	// +kubebuilder:validation:MaxItems=3
	// +listType=atomic
	PodsetSliceRequiredTopologyConstraints []SliceConstraint `json:"podsetSliceRequiredTopologyConstraints,omitempty"`
}

// SliceConstraint keeps each slice of a pod set in one domain.
type SliceConstraint struct {
	// The level.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Topology string `json:"topology"`
	// The number of pods in a slice.
	// +required
	// +kubebuilder:validation:Minimum=1
	Size int32 `json:"size"`
}

// DelayedTopologyRequestState says whether a postponed placement has been made.
type DelayedTopologyRequestState string

// The states of a postponed placement.
const (
	DelayedTopologyRequestPending DelayedTopologyRequestState = "Pending"
	DelayedTopologyRequestReady   DelayedTopologyRequestState = "Ready"
)

// TopologyAssignment says how many pods go to each domain.
type TopologyAssignment struct {
	// The node labels that identify a domain.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	// +kubebuilder:validation:items:MaxLength=317
	Levels []string `json:"levels"`
	// The domains, in order, in runs that are stored compactly.
	// +required
	// +kubebuilder:validation:MaxItems=1000
	// +listType=atomic
	Slices []TopologyAssignmentSlice `json:"slices"`
}

// TopologyAssignmentSlice is a run of domains.
type TopologyAssignmentSlice struct {
	// The number of domains.
	// +required
	// +kubebuilder:validation:Minimum=1
	DomainCount int32 `json:"domainCount"`
	// The domains' label values, with one entry for each level.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	ValuesPerLevel []SliceLevelValues `json:"valuesPerLevel"`
	// The number of pods in each domain.
	// +required
	PodCounts SlicePodCounts `json:"podCounts"`
}

// SliceLevelValues holds a run's label values at one level, in one of two forms.
type SliceLevelValues struct {
	// The value, if all the domains have the same.
	// +kubebuilder:validation:MaxLength=63
	Universal *string `json:"universal,omitempty"`
	// The values, if they differ.
	Individual *SliceIndividualValues `json:"individual,omitempty"`
}

// SliceIndividualValues holds label values as prefix + root + suffix.
type SliceIndividualValues struct {
	// What all the values start with.
	// +kubebuilder:validation:MaxLength=63
	Prefix *string `json:"prefix,omitempty"`
	// What all the values end with.
	// +kubebuilder:validation:MaxLength=63
	Suffix *string `json:"suffix,omitempty"`
	// What lies between, for each domain.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100000
	// +listType=atomic
	// +kubebuilder:validation:items:MaxLength=63
	Roots []string `json:"roots"`
}

// SlicePodCounts holds a run's numbers of pods, in one of two forms.
type SlicePodCounts struct {
	// The number, if all the domains have the same.
	// +kubebuilder:validation:Minimum=1
	Universal *int32 `json:"universal,omitempty"`
	// The number for each domain.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100000
	// +listType=atomic
	// +kubebuilder:validation:items:Minimum=1
	Individual []int32 `json:"individual,omitempty"`
}
