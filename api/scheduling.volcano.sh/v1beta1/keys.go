package v1beta1

// Well-known names.
const (
	// DefaultQueue holds whatever names no queue.
	DefaultQueue = "default"
	// RootQueue is the parent of all queues, and holds no work itself.
	RootQueue = "root"
)

// Annotations that tie a pod to its group and its queue.
const (
	// GroupNameAnnotation names a pod's PodGroup, in the pod's namespace.
	GroupNameAnnotation = "scheduling.k8s.io/group-name"
	// QueueNameAnnotation names the queue of a pod's automatic group.
	QueueNameAnnotation = "scheduling.volcano.sh/queue-name"
	// GroupMinMemberAnnotation, on a pod's direct owner, sets the minMember of the automatic group.
	GroupMinMemberAnnotation = "scheduling.volcano.sh/group-min-member"
	// GroupMinResourcesAnnotation is stored and never read.
	GroupMinResourcesAnnotation = "scheduling.volcano.sh/group-min-resources"
)

// KeyPrefix starts the annotations that an automatic group inherits from its owner.
const KeyPrefix = "volcano.sh/"

// Keys that steer scheduling and eviction, on pods, PodGroups and Jobs.
const (
	PreemptableKey                       = KeyPrefix + "preemptable"   // annotation or label
	CooldownTimeKey                      = KeyPrefix + "cooldown-time" // annotation or label
	RevocableZoneAnnotation              = KeyPrefix + "revocable-zone"
	JDBMinAvailableAnnotation            = KeyPrefix + "jdb-min-available"
	JDBMaxUnavailableAnnotation          = KeyPrefix + "jdb-max-unavailable"
	TaskPriorityAnnotation               = KeyPrefix + "task-priority"
	NumaTopologyPolicyAnnotation         = KeyPrefix + "numa-topology-policy"
	NetworkTopologyModeAnnotation        = KeyPrefix + "network-topology-mode"
	NetworkTopologyHighestTierAnnotation = KeyPrefix + "network-topology-highest-tier"
)

// ClosedByParentAnnotation marks a Queue that closed because its parent did.
const ClosedByParentAnnotation = KeyPrefix + "closed-by-parent"

// Keys that the scheduler's optional plugins read.
const (
	NodeGroupLabel                   = KeyPrefix + "nodegroup-name"                 // on nodes
	WaitingTimeAnnotation            = "sla-waiting-time"                           // on groups, with or without KeyPrefix
	TaskAffinityAnnotation           = KeyPrefix + "task-topology-affinity"         // on groups
	TaskAntiAffinityAnnotation       = KeyPrefix + "task-topology-anti-affinity"    // on groups
	TaskOrderAnnotation              = KeyPrefix + "task-topology-task-order"       // on groups
	ResourceStrategyAnnotation       = KeyPrefix + "resource-strategy-scoring-type" // on pods
	ResourceStrategyWeightAnnotation = KeyPrefix + "resource-strategy-weight"       // on pods
)
