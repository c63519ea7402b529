package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
)

// Phase is a stage in a JobFlow's life.
type Phase string

// The phases of a JobFlow.
const (
	Pending     Phase = "Pending"
	Running     Phase = "Running"
	Succeed     Phase = "Succeed"
	Failed      Phase = "Failed"
	Terminating Phase = "Terminating"
)

// Final reports whether a JobFlow in this phase has ended for good.
func (p Phase) Final() bool { return p == Succeed || p == Failed }

// JobFlowStatus is the controller's account of a JobFlow. A Job that has ended
// stays in it after it is deleted.
type JobFlowStatus struct {
	// The phase that the flow is in, and what holds it up.
	State State `json:"state,omitempty,omitzero"`
	// The Jobs that are Pending.
	PendingJobs []string `json:"pendingJobs,omitempty"`
	// The Jobs that are Running.
	RunningJobs []string `json:"runningJobs,omitempty"`
	// The Jobs that have Failed.
	FailedJobs []string `json:"failedJobs,omitempty"`
	// The Jobs that have Completed.
	CompletedJobs []string `json:"completedJobs,omitempty"`
	// The Jobs that were Terminated.
	TerminatedJobs []string `json:"terminatedJobs,omitempty"`
	// The Jobs that are suspended or restarting.
	UnKnowJobs []string `json:"unKnowJobs,omitempty"`
	// The history of each Job, in order of name.
	JobStatusList []JobStatus `json:"jobStatusList,omitempty"`
	// The state of each Job, by its name.
	Conditions map[string]Condition `json:"conditions,omitempty"`
}

// State is a JobFlow's phase.
type State struct {
	// Pending until a Job runs, then Running. Succeed when all Jobs have completed,
	// Failed when one fails or is terminated. Terminating while the flow is being deleted.
	// +kubebuilder:validation:Enum=Succeed;Terminating;Failed;Running;Pending
	Phase Phase `json:"phase,omitempty"`
	// Why the flow failed, or what keeps a step from starting other than unfinished targets.
	Message string `json:"message,omitempty"`
}

// JobStatus is the history of one Job.
type JobStatus struct {
	// The Job's name.
	Name string `json:"name,omitempty"`
	// The Job's phase.
	State batchv1alpha1.JobPhase `json:"state,omitempty"`
	// When the Job was created.
	StartTimestamp metav1.Time `json:"startTimestamp,omitempty,omitzero"`
	// When the Job ended.
	EndTimestamp metav1.Time `json:"endTimestamp,omitempty,omitzero"`
	// How many retries the Job has spent.
	// +kubebuilder:validation:Minimum=0
	RestartCount int32 `json:"restartCount,omitempty"`
	// The last 10 phases in which the Job was seen, the latest last.
	RunningHistories []JobRunningHistory `json:"runningHistories,omitempty"`
}

// JobRunningHistory is a Job's stay in one phase.
type JobRunningHistory struct {
	// The phase.
	State batchv1alpha1.JobPhase `json:"state,omitempty"`
	// When the Job entered it.
	StartTimestamp metav1.Time `json:"startTimestamp,omitempty,omitzero"`
	// When the Job left it.
	EndTimestamp metav1.Time `json:"endTimestamp,omitempty,omitzero"`
}

// Condition is the state of one Job.
type Condition struct {
	// The Job's phase.
	Phase batchv1alpha1.JobPhase `json:"phase,omitempty"`
	// When the Job was created.
	CreateTimestamp metav1.Time `json:"createTime,omitempty,omitzero"`
	// The time from the Job's creation to its end.
	RunningDuration *metav1.Duration `json:"runningDuration,omitempty"`
	// The counts of pods for each task, by the task's name.
	TaskStatusCount map[string]batchv1alpha1.TaskState `json:"taskStatusCount,omitempty"`
}
