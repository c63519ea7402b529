package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Command asks for one action on a Job or a Queue. Fairlead deletes the Command
// and carries it out at most once. Its author must be allowed to update the target.
//
// +kubebuilder:object:root=true
type Command struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to do. For a Job: AbortJob (suspend), ResumeJob, RestartJob, CompleteJob,
	// TerminateJob or SyncJob. For a Queue: OpenQueue, CloseQueue or SyncQueue.
	Action Action `json:"action,omitempty"`
	// The Queue, or the Job in the Command's own namespace, to act on.
	Target *metav1.OwnerReference `json:"target,omitempty"`
	// Why the action is wanted, as one CamelCase word.
	Reason string `json:"reason,omitempty"`
	// Why the action is wanted, for people to read.
	Message string `json:"message,omitempty"`
}

// CommandList is a page of Commands.
//
// +kubebuilder:object:root=true
type CommandList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Command `json:"items"`
}

// Action is what a Command or a Job's lifecycle policy does.
type Action string

// The actions on a Job.
const (
	AbortJobAction         Action = "AbortJob"
	RestartJobAction       Action = "RestartJob"
	RestartTaskAction      Action = "RestartTask"
	RestartPodAction       Action = "RestartPod"
	RestartPartitionAction Action = "RestartPartition"
	TerminateJobAction     Action = "TerminateJob"
	CompleteJobAction      Action = "CompleteJob"
	ResumeJobAction        Action = "ResumeJob"
	SyncJobAction          Action = "SyncJob"
)

// The actions on a Queue.
const (
	OpenQueueAction  Action = "OpenQueue"
	CloseQueueAction Action = "CloseQueue"
	SyncQueueAction  Action = "SyncQueue"
)

// Event is what sets off a Job's lifecycle policy.
//
// +kubebuilder:validation:Enum="*";PodPending;PodRunning;PodFailed;PodEvicted;Unknown;TaskCompleted;OutOfSync;CommandIssued;JobUpdated;TaskFailed
type Event string

// The events. A policy cannot name PodRunning, OutOfSync or CommandIssued.
const (
	AnyEvent           Event = "*"
	PodPendingEvent    Event = "PodPending"
	PodRunningEvent    Event = "PodRunning"
	PodFailedEvent     Event = "PodFailed"
	PodEvictedEvent    Event = "PodEvicted"
	JobUnknownEvent    Event = "Unknown"
	TaskCompletedEvent Event = "TaskCompleted"
	TaskFailedEvent    Event = "TaskFailed"
	OutOfSyncEvent     Event = "OutOfSync"
	CommandIssuedEvent Event = "CommandIssued"
	JobUpdatedEvent    Event = "JobUpdated"
)
