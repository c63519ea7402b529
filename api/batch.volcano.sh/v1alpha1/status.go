package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// JobPhase is a stage in a Job's life.
type JobPhase string

// The phases of a Job. Completed, Failed and Terminated are final.
const (
	JobPending     JobPhase = "Pending"
	JobRunning     JobPhase = "Running"
	JobRestarting  JobPhase = "Restarting"
	JobAborting    JobPhase = "Aborting"
	JobAborted     JobPhase = "Aborted"
	JobCompleting  JobPhase = "Completing"
	JobCompleted   JobPhase = "Completed"
	JobTerminating JobPhase = "Terminating"
	JobTerminated  JobPhase = "Terminated"
	JobFailed      JobPhase = "Failed"
)

// JobStatus is the controller's account of a Job.
type JobStatus struct {
	// The phase that the Job is in, and why.
	State JobState `json:"state,omitempty,omitzero"`
	// How many pods the gang needs, as last read from the spec.
	// +kubebuilder:validation:Minimum=0
	MinAvailable int32 `json:"minAvailable,omitempty"`
	// How many pods exist and have yet to start.
	// +kubebuilder:validation:Minimum=0
	Pending int32 `json:"pending,omitempty"`
	// How many pods are running.
	// +kubebuilder:validation:Minimum=0
	Running int32 `json:"running,omitempty"`
	// How many pods have succeeded.
	// +kubebuilder:validation:Minimum=0
	Succeeded int32 `json:"succeeded,omitempty"`
	// How many pods have failed.
	// +kubebuilder:validation:Minimum=0
	Failed int32 `json:"failed,omitempty"`
	// How many pods are being deleted.
	// +kubebuilder:validation:Minimum=0
	Terminating int32 `json:"terminating,omitempty"`
	// How many pods are in a state that their node has not reported.
	// +kubebuilder:validation:Minimum=0
	Unknown int32 `json:"unknown,omitempty"`
	// The counts of pods for each task, by the task's name.
	TaskStatusCount map[string]TaskState `json:"taskStatusCount,omitempty"`
	// Rises with each action on the whole Job. Pods of an earlier version set off no policy.
	// +kubebuilder:validation:Minimum=0
	Version int32 `json:"version,omitempty"`
	// How many restarts have counted against maxRetry.
	// +kubebuilder:validation:Minimum=0
	RetryCount int32 `json:"retryCount,omitempty"`
	// The time from the Job's creation to its end.
	RunningDuration *metav1.Duration `json:"runningDuration,omitempty"`
	// What has been set up for the Job, under the keys plugin-<name> and volume-pvc-<name>.
	ControlledResources map[string]string `json:"controlledResources,omitempty"`
	// One entry for each phase that the Job has been in, the latest last.
	Conditions []JobCondition `json:"conditions,omitempty"`
	// Fairlead's own record of the work done so far, which outlasts the pods.
	Progress *JobProgress `json:"progress,omitempty"`
}

// JobState is a Job's phase and the cause of it.
type JobState struct {
	// Pending until minAvailable pods have started, then Running. Completed, Failed and
	// Terminated are final; an Aborted Job is suspended and can be resumed. The other
	// phases last while pods are being deleted.
	// +kubebuilder:validation:Enum=Pending;Aborting;Aborted;Running;Restarting;Completing;Completed;Terminating;Terminated;Failed
	Phase JobPhase `json:"phase,omitempty"`
	// The cause, for programs to read.
	Reason string `json:"reason,omitempty"`
	// The cause, for people to read.
	Message string `json:"message,omitempty"`
	// When the Job entered the phase.
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitempty,omitzero"`
}

// TaskState counts the pods of one task.
type TaskState struct {
	// How many of the task's pods are in each pod phase.
	Phase map[corev1.PodPhase]int32 `json:"phase,omitempty"`
}

// JobCondition records that a Job has been in a phase.
type JobCondition struct {
	// The phase.
	// +required
	Status JobPhase `json:"status"`
	// When the Job last entered it.
	LastTransitionTime *metav1.Time `json:"lastTransitionTime,omitempty"`
}

// Final reports whether a Job in this phase has ended for good.
func (p JobPhase) Final() bool { return p == JobCompleted || p == JobFailed || p == JobTerminated }
