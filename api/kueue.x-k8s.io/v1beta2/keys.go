package v1beta2

// KeyPrefix starts the group's labels, annotations, gates and finalizers.
const KeyPrefix = GroupName + "/"

// Keys that users put on jobs.
const (
	QueueNameLabel                        = KeyPrefix + "queue-name"
	PriorityClassLabel                    = KeyPrefix + "priority-class"
	MaxExecTimeSecondsLabel               = KeyPrefix + "max-exec-time-seconds"
	PrebuiltWorkloadNameKey               = KeyPrefix + "prebuilt-workload-name" // label or annotation
	AdmissionGatedByAnnotation            = KeyPrefix + "admission-gated-by"
	JobMinParallelismAnnotation           = KeyPrefix + "job-min-parallelism"
	JobCompletionsEqualParallelAnnotation = KeyPrefix + "job-completions-equal-parallelism"
	ElasticJobAnnotation                  = KeyPrefix + "elastic-job"
	// ProvisioningParameterPrefix starts the annotations that become a ProvisioningRequest's parameters.
	ProvisioningParameterPrefix = "provreq." + KeyPrefix
)

// DefaultLocalQueueName is the LocalQueue that takes its namespace's jobs that name none.
const DefaultLocalQueueName = "default"

// Keys on Workloads.
const (
	JobUIDLabel                           = KeyPrefix + "job-uid"
	JobOwnerGVKAnnotation                 = KeyPrefix + "job-owner-gvk"
	JobOwnerNameAnnotation                = KeyPrefix + "job-owner-name"
	IsGroupWorkloadAnnotation             = KeyPrefix + "is-group-workload"
	ComponentWorkloadIndexAnnotation      = KeyPrefix + "component-workload-index"
	WorkloadSliceNameAnnotation           = KeyPrefix + "workload-slice-name"
	WorkloadSliceReplacementForAnnotation = KeyPrefix + "workload-slice-replacement-for"
	MultiKueueOriginLabel                 = KeyPrefix + "multikueue-origin"
)

// Keys added to the pods of an admitted job.
const (
	PodSetLabel           = KeyPrefix + "podset"
	LocalQueueNameLabel   = KeyPrefix + "local-queue-name"
	ClusterQueueNameLabel = KeyPrefix + "cluster-queue-name"
	WorkloadAnnotation    = KeyPrefix + "workload"
)

// Keys on pods that are queued themselves, alone or in groups.
const (
	ManagedLabel                    = KeyPrefix + "managed"
	PodSuspendingParentAnnotation   = KeyPrefix + "pod-suspending-parent"
	PodGroupNameKey                 = KeyPrefix + "pod-group-name" // label or annotation
	PodGroupTotalCountAnnotation    = KeyPrefix + "pod-group-total-count"
	PodGroupFastAdmissionAnnotation = KeyPrefix + "pod-group-fast-admission"
	PodGroupServingAnnotation       = KeyPrefix + "pod-group-serving"
	PodGroupPodIndexLabel           = KeyPrefix + "pod-group-pod-index"
	PodGroupPodIndexLabelAnnotation = KeyPrefix + "pod-group-pod-index-label"
	RoleHashAnnotation              = KeyPrefix + "role-hash"
	RetriableInGroupAnnotation      = KeyPrefix + "retriable-in-group"
)

// Annotations on pod templates that ask for a topology.
const (
	PodSetRequiredTopologyAnnotation                 = KeyPrefix + "podset-required-topology"
	PodSetPreferredTopologyAnnotation                = KeyPrefix + "podset-preferred-topology"
	PodSetUnconstrainedTopologyAnnotation            = KeyPrefix + "podset-unconstrained-topology"
	PodSetSliceRequiredTopologyAnnotation            = KeyPrefix + "podset-slice-required-topology"
	PodSetSliceSizeAnnotation                        = KeyPrefix + "podset-slice-size"
	PodSetSliceRequiredTopologyConstraintsAnnotation = KeyPrefix + "podset-slice-required-topology-constraints"
	PodSetGroupNameAnnotation                        = KeyPrefix + "podset-group-name"
	PodIndexOffsetAnnotation                         = KeyPrefix + "pod-index-offset"
)

// Keys of features that Fairlead refuses.
const (
	PriorityBoostAnnotation          = KeyPrefix + "priority-boost"
	AllowedResourceFlavorsAnnotation = KeyPrefix + "workload-allowed-resource-flavors"
	SafeToForcefullyDeleteAnnotation = KeyPrefix + "safe-to-forcefully-delete"
)

// Scheduling gates.
const (
	AdmissionGate  = KeyPrefix + "admission"
	ElasticJobGate = KeyPrefix + "elastic-job"
	TopologyGate   = KeyPrefix + "topology"
)

// Finalizers.
const (
	ResourceInUseFinalizer = KeyPrefix + "resource-in-use"
	PodFinalizer           = KeyPrefix + "managed"
)

// Names of controllers: those of the built-in admission checks, and the owner of a TrainJob's runtime patch.
const (
	ProvisioningRequestControllerName = KeyPrefix + "provisioning-request"
	MultiKueueControllerName          = KeyPrefix + "multikueue"
	RuntimePatchManager               = KeyPrefix + "manager"
)

// MinimumRunTimeAnnotation, on a ClusterQueue, is a duration for which its
// Workloads are safe from preemption once admitted.
const MinimumRunTimeAnnotation = "fairlead.dev/minimum-run-time"

// FitNodesAnnotation, "true" on a ResourceFlavor, has it given only to pods that
// its nodes have room for.
const FitNodesAnnotation = "fairlead.dev/fit-nodes"
