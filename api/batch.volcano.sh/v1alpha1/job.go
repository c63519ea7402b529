package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
)

// Job runs one or more tasks, each a set of like pods, as a gang: no pod gets a
// node until minAvailable of them can.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=vcjob;vj
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="STATUS",type=string,JSONPath=`.status.state.phase`
// +kubebuilder:printcolumn:name="minAvailable",type=integer,JSONPath=`.status.minAvailable`
// +kubebuilder:printcolumn:name="RUNNINGS",type=integer,JSONPath=`.status.running`
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="QUEUE",type=string,priority=1,JSONPath=`.spec.queue`
type Job struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to run. Only replicas, minAvailable and priorityClassName can change later.
	Spec JobSpec `json:"spec,omitempty"`
	// The Job's phase and the count of its pods.
	Status JobStatus `json:"status,omitempty,omitzero"`
}

// JobList is a page of Jobs.
//
// +kubebuilder:object:root=true
type JobList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Job `json:"items"`
}

// JobSpec says what a Job runs and how it reacts to trouble.
type JobSpec struct {
	// The sets of pods to run: at most 1,000 tasks, with 50,000 replicas in all.
	// +kubebuilder:validation:MinItems=1
	Tasks []TaskSpec `json:"tasks,omitempty"`
	// How many pods must get nodes at once for the Job to start. Defaults to the
	// sum of the tasks' minAvailable.
	// +kubebuilder:validation:Minimum=0
	MinAvailable int32 `json:"minAvailable,omitempty"`
	// The Job completes as soon as this many pods have succeeded, and fails if it ends with fewer.
	// +kubebuilder:validation:Minimum=1
	MinSuccess *int32 `json:"minSuccess,omitempty"`
	// The Queue that is charged for the Job. It must be open when the Job is created.
	// +kubebuilder:default=default
	// +kubebuilder:validation:MaxLength=253
	Queue string `json:"queue,omitempty"`
	// The PriorityClass that orders the Job within its queue. Pods that name none inherit it.
	// +kubebuilder:validation:MaxLength=253
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// The scheduler of pods that name none. Defaults to volcano.
	// +kubebuilder:validation:MaxLength=63
	SchedulerName string `json:"schedulerName,omitempty"`
	// How to react to events in any task. A task's own policies go first, and the first match wins.
	Policies []LifecyclePolicy `json:"policies,omitempty"`
	// The Job fails at this many restarts, so 3 allows three runs. 0 means the default.
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=0
	MaxRetry int32 `json:"maxRetry,omitempty"`
	// Set-up for distributed programs, as a name and a list of --flag=value arguments:
	// env (each pod's index), svc (host names and lists of them), ssh (shared keys),
	// mpi, pytorch, tensorflow, ray and hcclrank. Write no arguments as [].
	Plugins map[string][]string `json:"plugins,omitempty"`
	// Persistent volumes to mount in every regular container of every task.
	Volumes []VolumeSpec `json:"volumes,omitempty"`
	// Deletes the Job this long after it becomes Completed, Failed or Terminated. Unset, it stays.
	// +kubebuilder:validation:Minimum=0
	TTLSecondsAfterFinished *int32 `json:"ttlSecondsAfterFinished,omitempty"`
	// How long the Job is expected to run, such as 1h30m. It is not a deadline.
	RunningEstimate *metav1.Duration `json:"runningEstimate,omitempty"`
	// How close in the network the pods must be, in terms of HyperNodes.
	NetworkTopology *schedulingv1beta1.NetworkTopologySpec `json:"networkTopology,omitempty"`
}

// TaskSpec is a set of like pods within a Job.
type TaskSpec struct {
	// Pods are named <job>-<task>-<index>, which must fit in 63 characters.
	// Defaults to default<position in the list>.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name,omitempty"`
	// How many pods to run. Lowering it removes the highest indexes.
	// +kubebuilder:validation:Minimum=0
	Replicas int32 `json:"replicas,omitempty"`
	// How many of this task's pods the gang needs, and how many must succeed. Defaults to replicas.
	// +kubebuilder:validation:Minimum=0
	MinAvailable *int32 `json:"minAvailable,omitempty"`
	// The metadata and spec of each pod, checked as a Pod's are when the Job is
	// created. For its fields, run "kubectl explain podtemplate.template".
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Template corev1.PodTemplateSpec `json:"template,omitempty"`
	// How to react to events in this task, ahead of the Job's policies.
	Policies []LifecyclePolicy `json:"policies,omitempty"`
	// Raises TaskFailed once the containers of the task's live pods have restarted
	// this often in all. Unset or 0, it is 3.
	// +kubebuilder:validation:Minimum=0
	MaxRetry int32 `json:"maxRetry,omitempty"`
	// Holds this task's pods back until other tasks are up.
	DependsOn *DependsOn `json:"dependsOn,omitempty"`
	// The NUMA alignment that the pods need of their node, if the scheduler has the numa-aware plugin.
	TopologyPolicy NumaPolicy `json:"topologyPolicy,omitempty"`
	// Splits the task into equal gangs, each with a topology of its own.
	PartitionPolicy *PartitionPolicySpec `json:"partitionPolicy,omitempty"`
}

// NumaPolicy is a policy of the kubelet's topology manager.
//
// +kubebuilder:validation:Enum=none;best-effort;restricted;single-numa-node
type NumaPolicy string

// The NUMA policies.
const (
	NumaNone           NumaPolicy = "none"
	NumaBestEffort     NumaPolicy = "best-effort"
	NumaRestricted     NumaPolicy = "restricted"
	NumaSingleNumaNode NumaPolicy = "single-numa-node"
)

// Iteration says how many of a task's dependencies must be up.
type Iteration string

// The iterations. Unset means all.
const (
	IterationAny Iteration = "any"
	IterationAll Iteration = "all"
)

// DependsOn names the tasks that another waits for.
type DependsOn struct {
	// The tasks to wait for. One is up when minAvailable of its pods are ready or have succeeded.
	Name []string `json:"name,omitempty"`
	// Whether to wait for all of them (the default) or for any one.
	Iteration Iteration `json:"iteration,omitempty"`
}

// PartitionPolicySpec splits a task into equal gangs.
type PartitionPolicySpec struct {
	// How many partitions there are. Times partitionSize, it must equal replicas.
	// +required
	// +kubebuilder:validation:Minimum=1
	TotalPartitions int32 `json:"totalPartitions"`
	// How many pods each partition has.
	// +required
	// +kubebuilder:validation:Minimum=1
	PartitionSize int32 `json:"partitionSize"`
	// How many whole partitions the Job needs in order to start.
	// +kubebuilder:default=0
	// +kubebuilder:validation:Minimum=0
	MinPartitions int32 `json:"minPartitions,omitempty"`
	// How close in the network the pods of each partition must be.
	NetworkTopology *schedulingv1beta1.NetworkTopologySpec `json:"networkTopology,omitempty"`
}

// LifecyclePolicy pairs events, or an exit code, with an action.
type LifecyclePolicy struct {
	// What to do: RestartJob, RestartTask, RestartPod, RestartPartition, AbortJob,
	// ResumeJob, CompleteJob or TerminateJob.
	Action busv1alpha1.Action `json:"action,omitempty"`
	// When to do it. PodFailed: a pod fails. PodEvicted: someone else deletes a pod.
	// PodPending: a pod stays pending for timeout. TaskCompleted: all of a task's pods
	// have succeeded. TaskFailed: a task reaches its maxRetry. Unknown: the gang has
	// lost too many pods. "*": any of these.
	Event busv1alpha1.Event `json:"event,omitempty"`
	// Further events with the same action.
	Events []busv1alpha1.Event `json:"events,omitempty"`
	// Acts when a pod fails and its first container exited with this code, which
	// cannot be 0. Excludes event and events.
	ExitCode *int32 `json:"exitCode,omitempty"`
	// Delays the action by a duration such as 5m, and drops it if the pod recovers meanwhile.
	Timeout *metav1.Duration `json:"timeout,omitempty"`
}

// VolumeSpec is a persistent volume that all of a Job's pods share.
type VolumeSpec struct {
	// Where the volume appears in each container.
	// +required
	// +kubebuilder:validation:MinLength=1
	MountPath string `json:"mountPath"`
	// An existing PersistentVolumeClaim to mount. Excludes volumeClaim.
	// +kubebuilder:validation:MaxLength=253
	VolumeClaimName string `json:"volumeClaimName,omitempty"`
	// A claim to create, which is deleted with the Job. For its fields, run "kubectl explain pvc.spec".
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	VolumeClaim *corev1.PersistentVolumeClaimSpec `json:"volumeClaim,omitempty"`
}
