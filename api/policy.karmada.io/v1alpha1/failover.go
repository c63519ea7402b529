package v1alpha1

// PurgeMode says when the copy in a cluster that was given up is deleted.
type PurgeMode string

// The purge modes. The last two are older names of the first two.
const (
	PurgeModeDirectly    PurgeMode = "Directly"
	PurgeModeGracefully  PurgeMode = "Gracefully"
	PurgeModeNever       PurgeMode = "Never"
	PurgeModeImmediately PurgeMode = "Immediately"
	PurgeModeGraciously  PurgeMode = "Graciously"
)

// Direct reports whether the old copy must be gone before a new one is made.
func (m PurgeMode) Direct() bool { return m == PurgeModeDirectly || m == PurgeModeImmediately }

// FailoverBehavior says how replicas leave a cluster.
type FailoverBehavior struct {
	// Moves them when their copy stays unhealthy.
	Application *ApplicationFailoverBehavior `json:"application,omitempty"`
	// How they move when the cluster has a NoExecute taint.
	Cluster *ClusterFailoverBehavior `json:"cluster,omitempty"`
}

// ApplicationFailoverBehavior moves a copy that stays unhealthy.
type ApplicationFailoverBehavior struct {
	// When to move it.
	// +required
	DecisionConditions DecisionConditions `json:"decisionConditions"`
	// Directly deletes the old copy first, Gracefully once the new one is healthy, and Never leaves that to a person.
	// +kubebuilder:default=Gracefully
	// +kubebuilder:validation:Enum=Directly;Gracefully;Never;Immediately;Graciously
	PurgeMode PurgeMode `json:"purgeMode,omitempty"`
	// The longest that Gracefully waits. The default is 600.
	GracePeriodSeconds *int32 `json:"gracePeriodSeconds,omitempty"`
	// What the new copy is told of the old one's status.
	StatePreservation *StatePreservation `json:"statePreservation,omitempty"`
}

// DecisionConditions says when a copy has failed.
type DecisionConditions struct {
	// How long it may be unhealthy without a break.
	// +kubebuilder:default=300
	TolerationSeconds *int32 `json:"tolerationSeconds,omitempty"`
}

// ClusterFailoverBehavior says how a copy leaves a tainted cluster.
type ClusterFailoverBehavior struct {
	// Directly deletes the old copy first, and Gracefully once the new one is healthy.
	// +kubebuilder:default=Gracefully
	// +kubebuilder:validation:Enum=Directly;Gracefully
	PurgeMode PurgeMode `json:"purgeMode,omitempty"`
	// What the new copy is told of the old one's status.
	StatePreservation *StatePreservation `json:"statePreservation,omitempty"`
}

// StatePreservation turns parts of the old copy's status into labels of the new one.
type StatePreservation struct {
	// One rule for each label.
	// +required
	Rules []StatePreservationRule `json:"rules"`
}

// StatePreservationRule makes one label.
type StatePreservationRule struct {
	// The label's key.
	// +required
	AliasLabelName string `json:"aliasLabelName"`
	// Where its value is within the status, such as { .checkpoint }.
	// +required
	JSONPath string `json:"jsonPath"`
}
