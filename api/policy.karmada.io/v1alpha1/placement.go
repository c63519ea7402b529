package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Placement chooses clusters and shares replicas among them.
type Placement struct {
	// The clusters that may be chosen. Without it, or clusterAffinities, all may.
	ClusterAffinity *ClusterAffinity `json:"clusterAffinity,omitempty"`
	// Groups of clusters, tried in order until one serves.
	ClusterAffinities []ClusterAffinityTerm `json:"clusterAffinities,omitempty"`
	// The taints of clusters that are put up with.
	ClusterTolerations []corev1.Toleration `json:"clusterTolerations,omitempty"`
	// How many clusters, or groups of clusters, to use.
	SpreadConstraints []SpreadConstraint `json:"spreadConstraints,omitempty"`
	// How replicas are shared. Without it each cluster gets them all.
	ReplicaScheduling *ReplicaSchedulingStrategy `json:"replicaScheduling,omitempty"`
	// Keeps templates of one namespace together or apart.
	WorkloadAffinity *WorkloadAffinity `json:"workloadAffinity,omitempty"`
}

// ClusterAffinity selects the clusters that satisfy all of its parts.
type ClusterAffinity struct {
	// The labels that a cluster must have.
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
	// The provider, region or zone that a cluster must have.
	FieldSelector *FieldSelector `json:"fieldSelector,omitempty"`
	// The cluster must be one of these.
	ClusterNames []string `json:"clusterNames,omitempty"`
	// The cluster must be none of these.
	ExcludeClusters []string `json:"exclude,omitempty"`
}

// FieldSelector selects clusters by their spec.
type FieldSelector struct {
	// All must hold. A key is provider, region or zone, and an operator In or NotIn.
	MatchExpressions []corev1.NodeSelectorRequirement `json:"matchExpressions,omitempty"`
}

// ClusterAffinityTerm is a named group of clusters.
type ClusterAffinityTerm struct {
	// The group's name, which a binding's status reports.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=32
	AffinityName    string `json:"affinityName"`
	ClusterAffinity `json:",inline"`
	// Further tiers of clusters, each used once those before it are full.
	OverflowAffinities []OverflowClusterAffinity `json:"overflowAffinities,omitempty"`
}

// OverflowClusterAffinity is a named tier of clusters.
type OverflowClusterAffinity struct {
	// The tier's name.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=32
	AffinityName    string `json:"affinityName"`
	ClusterAffinity `json:",inline"`
}

// SpreadFieldValue is a field by which clusters are grouped.
type SpreadFieldValue string

// The fields by which clusters are grouped.
const (
	SpreadByFieldCluster  SpreadFieldValue = "cluster"
	SpreadByFieldRegion   SpreadFieldValue = "region"
	SpreadByFieldZone     SpreadFieldValue = "zone"
	SpreadByFieldProvider SpreadFieldValue = "provider"
)

// SpreadConstraint bounds the number of groups of clusters in use.
type SpreadConstraint struct {
	// Groups clusters by this field. The default is cluster.
	// +kubebuilder:validation:Enum=cluster;region;zone;provider
	SpreadByField SpreadFieldValue `json:"spreadByField,omitempty"`
	// Groups clusters by the value of this label.
	SpreadByLabel string `json:"spreadByLabel,omitempty"`
	// The most groups to use. Unset means no limit.
	MaxGroups int `json:"maxGroups,omitempty"`
	// The fewest groups to use. The default is 1.
	MinGroups int `json:"minGroups,omitempty"`
}

// ReplicaSchedulingType says whether replicas are repeated or shared.
type ReplicaSchedulingType string

// ReplicaDivisionPreference says how replicas are shared.
type ReplicaDivisionPreference string

// DynamicWeightFactor is a measure of a cluster that serves as its weight.
type DynamicWeightFactor string

// The ways of sharing replicas.
const (
	ReplicaSchedulingTypeDuplicated     ReplicaSchedulingType     = "Duplicated"
	ReplicaSchedulingTypeDivided        ReplicaSchedulingType     = "Divided"
	ReplicaDivisionPreferenceAggregated ReplicaDivisionPreference = "Aggregated"
	ReplicaDivisionPreferenceWeighted   ReplicaDivisionPreference = "Weighted"
	DynamicWeightByAvailableReplicas    DynamicWeightFactor       = "AvailableReplicas"
)

// ReplicaSchedulingStrategy shares replicas among the chosen clusters.
type ReplicaSchedulingStrategy struct {
	// Duplicated gives each cluster all the replicas, and Divided a share.
	// +kubebuilder:default=Divided
	// +kubebuilder:validation:Enum=Duplicated;Divided
	ReplicaSchedulingType ReplicaSchedulingType `json:"replicaSchedulingType,omitempty"`
	// Aggregated uses as few clusters as have room. Weighted, the default, follows weightPreference.
	// +kubebuilder:validation:Enum=Aggregated;Weighted
	ReplicaDivisionPreference ReplicaDivisionPreference `json:"replicaDivisionPreference,omitempty"`
	// The clusters' weights. Without it they weigh the same.
	WeightPreference *ClusterPreferences `json:"weightPreference,omitempty"`
}

// ClusterPreferences weighs clusters.
type ClusterPreferences struct {
	// Fixed weights. A cluster has the largest of those that select it.
	StaticWeightList []StaticClusterWeight `json:"staticWeightList,omitempty"`
	// Weighs each cluster by its free room, in place of staticWeightList.
	// +kubebuilder:validation:Enum=AvailableReplicas
	DynamicWeight DynamicWeightFactor `json:"dynamicWeight,omitempty"`
}

// StaticClusterWeight is the weight of some clusters.
type StaticClusterWeight struct {
	// The clusters.
	// +required
	TargetCluster ClusterAffinity `json:"targetCluster"`
	// The weight of each.
	// +required
	// +kubebuilder:validation:Minimum=1
	Weight int64 `json:"weight"`
}

// WorkloadAffinity relates the templates of a namespace that have the same value for a label.
type WorkloadAffinity struct {
	// They go to the same clusters.
	Affinity *WorkloadAffinityTerm `json:"affinity,omitempty"`
	// They go to different clusters.
	AntiAffinity *WorkloadAffinityTerm `json:"antiAffinity,omitempty"`
}

// WorkloadAffinityTerm groups templates.
type WorkloadAffinityTerm struct {
	// The label whose value names a template's group.
	// +required
	GroupByLabelKey string `json:"groupByLabelKey"`
}
