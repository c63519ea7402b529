package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
)

// SidecarSet adds containers to the pods that it selects when they are created,
// and upgrades their images in place.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="MATCHED",type=integer,JSONPath=`.status.matchedPods`
// +kubebuilder:printcolumn:name="UPDATED",type=integer,JSONPath=`.status.updatedPods`
// +kubebuilder:printcolumn:name="READY",type=integer,JSONPath=`.status.readyPods`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
type SidecarSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to inject, and where.
	Spec SidecarSetSpec `json:"spec,omitempty"`
	// How far the injected pods are.
	Status SidecarSetStatus `json:"status,omitempty,omitzero"`
}

// SidecarSetList is a list of SidecarSets.
//
// +kubebuilder:object:root=true
type SidecarSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []SidecarSet `json:"items"`
}

// SidecarSetSpec is what a SidecarSet asks for.
type SidecarSetSpec struct {
	SidecarSetCommonSpec `json:",inline"`

	// A name for this revision, by which injectionStrategy can pin it.
	CustomVersion string `json:"customVersion,omitempty"`
}

// SidecarSetCommonSpec is the part of the spec that is alike in both versions.
type SidecarSetCommonSpec struct {
	SidecarSetContent `json:",inline"`

	// The pods to inject.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// The namespaces whose pods are injected; all if unset.
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`
	// How running pods get new images.
	UpdateStrategy SidecarSetUpdateStrategy `json:"updateStrategy,omitempty,omitzero"`
	// What new pods get.
	InjectionStrategy SidecarSetInjectionStrategy `json:"injectionStrategy,omitempty,omitzero"`
	// How many revisions to keep; 10 by default. Those in use are always kept.
	RevisionHistoryLimit *int32 `json:"revisionHistoryLimit,omitempty"`
}

// SidecarSetContent is what goes into a pod, and what a revision records.
type SidecarSetContent struct {
	// Init containers, injected in the order of their names.
	InitContainers []SidecarContainer `json:"initContainers,omitempty"`
	// Containers, injected in this order.
	Containers []SidecarContainer `json:"containers,omitempty"`
	// Volumes for the sidecars. A pod's own volume of the same name wins.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Volumes []corev1.Volume `json:"volumes,omitempty"`
	// Pull secrets to add to the pod's.
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
	// Annotations to put on the pod. An administrator must have allowed their keys.
	PatchPodMetadata []SidecarSetPatchPodMetadata `json:"patchPodMetadata,omitempty"`
}

// SidecarContainer is a container, and how it joins a pod. The order of its fields is part of the hashes that pods carry.
//
// +kubebuilder:pruning:PreserveUnknownFields
type SidecarContainer struct {
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	corev1.Container `json:",inline"`

	// BeforeAppContainer, the default for containers, or AfterAppContainer, the default for init containers.
	PodInjectPolicy PodInjectPolicyType `json:"podInjectPolicy,omitempty"`
	// How the container gets a new image.
	UpgradeStrategy SidecarContainerUpgradeStrategy `json:"upgradeStrategy,omitempty"`
	// Whether it gets the volume mounts of the pod's own containers.
	ShareVolumePolicy ShareVolumePolicy `json:"shareVolumePolicy,omitempty"`
	// Whether it gets their block devices.
	ShareVolumeDevicePolicy *ShareVolumePolicy `json:"shareVolumeDevicePolicy,omitempty"`
	// Environment variables to copy from them.
	TransferEnv []TransferEnvVar `json:"transferEnv,omitempty"`
	// Computes its resources from theirs. It excludes resources.
	ResourcesPolicy *ResourcesPolicy `json:"resourcesPolicy,omitempty"`
}

// PodInjectPolicyType is a sidecar's place among the pod's containers.
type PodInjectPolicyType string

// The places.
const (
	BeforeAppContainerType PodInjectPolicyType = "BeforeAppContainer"
	AfterAppContainerType  PodInjectPolicyType = "AfterAppContainer"
)

// SidecarContainerUpgradeType is a way to change a sidecar's image.
type SidecarContainerUpgradeType string

// The ways.
const (
	SidecarContainerColdUpgrade SidecarContainerUpgradeType = "ColdUpgrade"
	SidecarContainerHotUpgrade  SidecarContainerUpgradeType = "HotUpgrade"
)

// SidecarContainerUpgradeStrategy says how a sidecar gets a new image.
type SidecarContainerUpgradeStrategy struct {
	// ColdUpgrade, the default, restarts the container. HotUpgrade injects twins, and starts the new image beside the old.
	UpgradeType SidecarContainerUpgradeType `json:"upgradeType,omitempty"`
	// What the idle twin runs.
	HotUpgradeEmptyImage string `json:"hotUpgradeEmptyImage,omitempty"`
}

// ShareVolumePolicyType turns sharing on or off.
type ShareVolumePolicyType string

// On and off.
const (
	ShareVolumePolicyEnabled  ShareVolumePolicyType = "enabled"
	ShareVolumePolicyDisabled ShareVolumePolicyType = "disabled"
)

// ShareVolumePolicy says whether a sidecar sees the app's storage.
type ShareVolumePolicy struct {
	// enabled, or disabled, the default.
	Type ShareVolumePolicyType `json:"type,omitempty"`
}

// TransferEnvVar names variables to copy from one container. Missing ones are skipped.
type TransferEnvVar struct {
	// The container's name.
	SourceContainerName string `json:"sourceContainerName,omitempty"`
	// Where the pod gives the container's name. It outranks sourceContainerName.
	SourceContainerNameFrom *SourceContainerNameSource `json:"sourceContainerNameFrom,omitempty"`
	// One variable.
	EnvName string `json:"envName,omitempty"`
	// More variables.
	EnvNames []string `json:"envNames,omitempty"`
}

// SourceContainerNameSource points at a label or an annotation of the pod.
type SourceContainerNameSource struct {
	// metadata.labels['KEY'] or metadata.annotations['KEY'].
	FieldRef *corev1.ObjectFieldSelector `json:"fieldRef,omitempty"`
}

// TargetContainersModeType is a way to combine the resources of several containers.
//
// +kubebuilder:validation:Enum=sum;max
type TargetContainersModeType string

// The ways.
const (
	TargetContainersModeSum TargetContainersModeType = "sum"
	TargetContainersModeMax TargetContainersModeType = "max"
)

// ResourcesPolicy sizes a sidecar after the pod's own containers.
type ResourcesPolicy struct {
	// How their resources are combined.
	// +required
	TargetContainersMode TargetContainersModeType `json:"targetContainersMode"`
	// Which of them count. A pod with none is refused.
	// +kubebuilder:default=".*"
	TargetContainersNameRegex string `json:"targetContainersNameRegex,omitempty"`
	// The sidecar's resources.
	// +required
	ResourcesExpr ResourcesExpr `json:"resourcesExpr"`
}

// ResourcesExpr holds the expressions of a ResourcesPolicy.
type ResourcesExpr struct {
	// Computed from the containers' limits, and left unset if one of them has none.
	Limits *ResourceExpressions `json:"limits,omitempty"`
	// Computed from the containers' requests.
	Requests *ResourceExpressions `json:"requests,omitempty"`
}

// ResourceExpressions are made of quantities, percentages, + - * /, parentheses, min and max.
type ResourceExpressions struct {
	// An expression in cpu, such as max(cpu*50%, 50m).
	CPU string `json:"cpu,omitempty"`
	// An expression in memory.
	Memory string `json:"memory,omitempty"`
}

// SidecarSetPatchPolicyType says what becomes of an annotation that the pod already has.
type SidecarSetPatchPolicyType string

// The policies.
const (
	SidecarSetRetainPatchPolicy         SidecarSetPatchPolicyType = "Retain"
	SidecarSetOverwritePatchPolicy      SidecarSetPatchPolicyType = "Overwrite"
	SidecarSetMergePatchJSONPatchPolicy SidecarSetPatchPolicyType = "MergePatchJson"
)

// SidecarSetPatchPodMetadata is annotations for the pod.
type SidecarSetPatchPodMetadata struct {
	// The annotations.
	Annotations map[string]string `json:"annotations,omitempty"`
	// If the pod has one already: Retain, the default, Overwrite or MergePatchJson.
	PatchPolicy SidecarSetPatchPolicyType `json:"patchPolicy,omitempty"`
}

// SidecarSetInjectionStrategy says what new pods get.
type SidecarSetInjectionStrategy struct {
	// New pods get nothing.
	Paused bool `json:"paused,omitempty"`
	// New pods get an earlier revision.
	Revision *SidecarSetInjectRevision `json:"revision,omitempty"`
}

// SidecarSetInjectRevisionPolicy says which new pods get the pinned revision.
//
// +kubebuilder:validation:Enum=Always;Partial
type SidecarSetInjectRevisionPolicy string

// The policies.
const (
	AlwaysSidecarSetInjectRevisionPolicy  SidecarSetInjectRevisionPolicy = "Always"
	PartialSidecarSetInjectRevisionPolicy SidecarSetInjectRevisionPolicy = "Partial"
)

// SidecarSetInjectRevision pins a revision.
type SidecarSetInjectRevision struct {
	// The latest revision with this custom version.
	CustomVersion *string `json:"customVersion,omitempty"`
	// The ControllerRevision of this name. It outranks customVersion.
	RevisionName *string `json:"revisionName,omitempty"`
	// Always, or Partial: only for the pods that updateStrategy would leave behind.
	// +kubebuilder:default=Always
	Policy SidecarSetInjectRevisionPolicy `json:"policy,omitempty"`
}

// SidecarSetUpdateStrategyType says whether running pods are upgraded.
type SidecarSetUpdateStrategyType string

// The types.
const (
	NotUpdateSidecarSetStrategyType     SidecarSetUpdateStrategyType = "NotUpdate"
	RollingUpdateSidecarSetStrategyType SidecarSetUpdateStrategyType = "RollingUpdate"
)

// SidecarSetUpdateStrategy says how running pods get new images.
type SidecarSetUpdateStrategy struct {
	// RollingUpdate, the default, or NotUpdate.
	Type SidecarSetUpdateStrategyType `json:"type,omitempty"`
	// Holds the upgrade where it is.
	Paused bool `json:"paused,omitempty"`
	// Only these pods are upgraded. It excludes partition.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// How many pods, or what percentage, stay as they are.
	Partition *intstr.IntOrString `json:"partition,omitempty"`
	// How many upgraded pods, or what percentage, may be unready at once; 1 by default.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
	// Which pods go first.
	PriorityStrategy *pub.UpdatePriorityStrategy `json:"priorityStrategy,omitempty"`
	// Labels whose pods are spaced through the upgrade. The value * stands for each value in use.
	ScatterStrategy []pub.UpdateScatterTerm `json:"scatterStrategy,omitempty"`
}

// SidecarSetStatus counts the live pods that the set selects and has injected.
type SidecarSetStatus struct {
	// The generation that the counts describe.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// All such pods.
	// +required
	MatchedPods int32 `json:"matchedPods"`
	// Those with the latest sidecars.
	// +required
	UpdatedPods int32 `json:"updatedPods"`
	// Those that are ready, with no upgrade under way.
	// +required
	ReadyPods int32 `json:"readyPods"`
	// Those that are both.
	UpdatedReadyPods int32 `json:"updatedReadyPods,omitempty"`
	// The ControllerRevision of the spec, in the manager's namespace.
	LatestRevision string `json:"latestRevision,omitempty"`
	// How often a revision's name was already taken.
	CollisionCount *int32 `json:"collisionCount,omitempty"`
}
