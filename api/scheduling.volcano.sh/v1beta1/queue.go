package v1beta1

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Queue is one tenant's share of the cluster. Jobs and PodGroups name the queue
// that is charged for them.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=q;queue-v1beta1
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="PARENT",type=string,JSONPath=`.spec.parent`
type Queue struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What the queue may use, and how it ranks among the others.
	Spec QueueSpec `json:"spec,omitempty"`
	// Whether the queue takes work, and what it holds.
	Status QueueStatus `json:"status,omitempty,omitzero"`
}

// QueueList is a page of Queues.
//
// +kubebuilder:object:root=true
type QueueList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Queue `json:"items"`
}

// DequeueStrategy says whether a job may pass one that waits ahead of it.
//
// +kubebuilder:validation:Enum=fifo;traverse
type DequeueStrategy string

// The dequeue strategies.
const (
	DequeueStrategyFIFO     DequeueStrategy = "fifo"
	DequeueStrategyTraverse DequeueStrategy = "traverse"
)

// QueueSpec says what a queue may use.
type QueueSpec struct {
	// Queues that have work split the cluster in proportion to their weights.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Weight int32 `json:"weight,omitempty"`
	// The most that the queue's pods may request in all. A resource left out, or
	// cpu or memory of 0, has no limit.
	Capability corev1.ResourceList `json:"capability,omitempty"`
	// The queue's entitlement where shares are stated outright, not derived from
	// weights. It must lie between guarantee and capability.
	Deserved corev1.ResourceList `json:"deserved,omitempty"`
	// What is kept free for this queue even while it is idle.
	Guarantee Guarantee `json:"guarantee,omitempty,omitzero"`
	// Whether other queues may evict this one's pods while it is over its share.
	// Defaults to true. Nothing is evicted unless the scheduler's actions include reclaim.
	Reclaimable *bool `json:"reclaimable,omitempty"`
	// Queues of higher priority are served first, whatever their shares.
	// +kubebuilder:validation:Minimum=0
	Priority int32 `json:"priority,omitempty"`
	// With fifo, a job that cannot start holds back those behind it. With traverse they may pass it.
	// +kubebuilder:default=traverse
	DequeueStrategy DequeueStrategy `json:"dequeueStrategy,omitempty"`
	// The queue above this one. Defaults to root. Its amounts bind this queue if the
	// scheduler's capacity plugin has enableHierarchy.
	// +kubebuilder:validation:MaxLength=253
	Parent string `json:"parent,omitempty"`
	// The node groups that the queue's pods seek or avoid, if the scheduler has the nodegroup plugin.
	Affinity *Affinity `json:"affinity,omitempty"`
	// Other clusters that the queue extends to. Stored, and has no effect.
	ExtendClusters []Cluster `json:"extendClusters,omitempty"`
	// A free-form category. Stored, and has no effect.
	// +kubebuilder:validation:MaxLength=253
	Type string `json:"type,omitempty"`
}

// Guarantee is what other queues must leave free.
type Guarantee struct {
	// The amounts that no other queue may use. Each needs a deserved amount at least as large.
	Resource corev1.ResourceList `json:"resource,omitempty"`
}

// Affinity ties a queue to groups of nodes.
type Affinity struct {
	// Groups to use. A node's group is its volcano.sh/nodegroup-name label.
	NodeGroupAffinity *NodeGroupTerms `json:"nodeGroupAffinity,omitempty"`
	// Groups to stay out of.
	NodeGroupAntiAffinity *NodeGroupTerms `json:"nodeGroupAntiAffinity,omitempty"`
}

// NodeGroupTerms lists groups of nodes.
type NodeGroupTerms struct {
	// Node groups for which the rule must hold.
	RequiredDuringSchedulingIgnoredDuringExecution []string `json:"requiredDuringSchedulingIgnoredDuringExecution,omitempty"`
	// Node groups for which the rule holds where it can.
	PreferredDuringSchedulingIgnoredDuringExecution []string `json:"preferredDuringSchedulingIgnoredDuringExecution,omitempty"`
}

// Cluster is a queue's part in another cluster.
type Cluster struct {
	// The cluster's name.
	Name string `json:"name,omitempty"`
	// The cluster's weight among those listed.
	Weight int32 `json:"weight,omitempty"`
	// What the cluster offers the queue.
	Capacity corev1.ResourceList `json:"capacity,omitempty"`
}

// QueueState says whether a queue takes work.
//
// +kubebuilder:validation:Enum=Open;Closed;Closing;Unknown
type QueueState string

// The states of a Queue.
const (
	QueueOpen    QueueState = "Open"
	QueueClosing QueueState = "Closing"
	QueueClosed  QueueState = "Closed"
	QueueUnknown QueueState = "Unknown"
)

// QueueStatus is a queue's state and load.
type QueueStatus struct {
	// Open: takes work and starts it. Closing: does neither, but still has PodGroups,
	// whose running pods stay. Closed: has none left. Change it with "fairlead queue
	// open" and "fairlead queue close".
	State QueueState `json:"state,omitempty"`
	// What the queue's pods that have nodes request in all. Like the counts, it includes the queues below.
	Allocated corev1.ResourceList `json:"allocated,omitempty"`
	// How many of the queue's PodGroups await admission.
	// +kubebuilder:validation:Minimum=0
	Pending int32 `json:"pending,omitempty"`
	// How many are admitted and have yet to start.
	// +kubebuilder:validation:Minimum=0
	Inqueue int32 `json:"inqueue,omitempty"`
	// How many are running.
	// +kubebuilder:validation:Minimum=0
	Running int32 `json:"running,omitempty"`
	// How many run with fewer pods than their gang needs.
	// +kubebuilder:validation:Minimum=0
	Unknown int32 `json:"unknown,omitempty"`
	// How many have finished and still exist.
	// +kubebuilder:validation:Minimum=0
	Completed int32 `json:"completed,omitempty"`
	// Never filled in: a guarantee is kept free across the cluster, not on chosen nodes.
	Reservation Reservation `json:"reservation,omitempty,omitzero"`
}

// Reservation is room set aside on particular nodes.
type Reservation struct {
	// The nodes set aside.
	Nodes []string `json:"nodes,omitempty"`
	// The amounts set aside on them.
	Resource corev1.ResourceList `json:"resource,omitempty"`
}

// Default fills in what the Queue leaves unset. It is idempotent.
func (q *Queue) Default() {
	spec := &q.Spec
	spec.Weight = cmp.Or(spec.Weight, 1)
	spec.DequeueStrategy = cmp.Or(spec.DequeueStrategy, DequeueStrategyTraverse)
	if spec.Reclaimable == nil {
		spec.Reclaimable = new(q.Name != RootQueue)
	}
	if q.Name != RootQueue {
		spec.Parent = cmp.Or(spec.Parent, RootQueue)
	}
}

// State returns the queue's state. One that has none yet is open.
func (q *Queue) State() QueueState { return cmp.Or(q.Status.State, QueueOpen) }
