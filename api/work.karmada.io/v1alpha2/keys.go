package v1alpha2

// The conditions of a binding, and their reasons.
const (
	Scheduled                   = "Scheduled"
	BindingReasonSuccess        = "Success"
	BindingReasonNoClusterFit   = "NoClusterFit"
	BindingReasonUnschedulable  = "Unschedulable"
	BindingReasonQuotaExceeded  = "QuotaExceeded"
	BindingReasonSchedulerError = "SchedulerError"

	FullyApplied              = "FullyApplied"
	FullyAppliedSuccessReason = "FullyAppliedSuccess"
	FullyAppliedFailedReason  = "FullyAppliedFailed"
)

// The reasons of an eviction task.
const (
	EvictionReasonTaintUntolerated   = "TaintUntolerated"
	EvictionReasonApplicationFailure = "ApplicationFailure"
)

// The marks of a binding. Its Works and their copies carry its id and name too.
const (
	ResourceBindingPermanentIDLabel        = "resourcebinding.karmada.io/permanent-id"
	ResourceBindingNamespaceAnnotation     = "resourcebinding.karmada.io/namespace"
	ResourceBindingNameAnnotation          = "resourcebinding.karmada.io/name"
	ResourceBindingFinalizer               = "karmada.io/binding-controller"
	ClusterResourceBindingPermanentIDLabel = "clusterresourcebinding.karmada.io/permanent-id"
	ClusterResourceBindingAnnotation       = "clusterresourcebinding.karmada.io/name"
	ClusterResourceBindingFinalizer        = "karmada.io/cluster-resource-binding-controller"
	// AppliedPlacementAnnotation holds, as JSON, the placement that was last scheduled.
	AppliedPlacementAnnotation = "policy.karmada.io/applied-placement"
	// DependenciesAnnotation lists, as JSON, what the binding's template refers to.
	DependenciesAnnotation = "resourcebinding.karmada.io/dependencies"
	// DependedByLabelPrefix starts one label for each entry of requiredBy.
	DependedByLabelPrefix = "resourcebinding.karmada.io/depended-by-"
)

// The marks of a copy in a member.
const (
	// ManagedLabel is "true" on the objects that the hub may change and delete.
	ManagedLabel                         = "karmada.io/managed"
	WorkPermanentIDLabel                 = "work.karmada.io/permanent-id"
	WorkNameAnnotation                   = "work.karmada.io/name"
	WorkNamespaceAnnotation              = "work.karmada.io/namespace"
	ResourceTemplateUIDAnnotation        = "resourcetemplate.karmada.io/uid"
	ResourceTemplateGenerationAnnotation = "resourcetemplate.karmada.io/generation"
	// ManagedLabelsAnnotation and ManagedAnnotationsAnnotation list the keys that came from the hub.
	ManagedLabelsAnnotation      = "resourcetemplate.karmada.io/managed-labels"
	ManagedAnnotationsAnnotation = "resourcetemplate.karmada.io/managed-annotations"
)

// What users may put on a template.
const (
	// ConflictResolutionAnnotation overrules the policy's conflictResolution.
	ConflictResolutionAnnotation = "work.karmada.io/conflict-resolution"
	ConflictResolutionOverwrite  = "overwrite"
	ConflictResolutionAbort      = "abort"
	// RetainReplicasLabel, if "true" on a Deployment, leaves its replicas to each member.
	RetainReplicasLabel = "resourcetemplate.karmada.io/retain-replicas"
	// DeletionProtectionLabel, if DeletionProtectionAlways, has every deletion refused.
	DeletionProtectionLabel  = "resourcetemplate.karmada.io/deletion-protected"
	DeletionProtectionAlways = "Always"
)
