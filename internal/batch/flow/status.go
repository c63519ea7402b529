package flow

import (
	"cmp"
	"maps"
	"slices"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	flowv1alpha1 "fairlead.dev/fairlead/api/flow.volcano.sh/v1alpha1"
)

const maxHistory = 10

// observe returns stored, brought up to date with the Jobs that exist. One that
// had ended stays on record when it is gone, so that it does not run again.
func observe(stored flowv1alpha1.JobFlowStatus, jobs []*batchv1alpha1.Job) flowv1alpha1.JobFlowStatus {
	status := flowv1alpha1.JobFlowStatus{State: stored.State, Conditions: map[string]flowv1alpha1.Condition{}}
	histories := map[string]flowv1alpha1.JobStatus{}
	for _, history := range stored.JobStatusList {
		histories[history.Name] = history
	}
	for name, condition := range stored.Conditions {
		if condition.Phase.Final() {
			status.Conditions[name] = condition
		}
	}
	for _, job := range jobs {
		histories[job.Name] = extend(histories[job.Name], job)
		status.Conditions[job.Name] = flowv1alpha1.Condition{
			Phase: histories[job.Name].State, CreateTimestamp: job.CreationTimestamp,
			RunningDuration: job.Status.RunningDuration, TaskStatusCount: job.Status.TaskStatusCount,
		}
	}
	lists := map[batchv1alpha1.JobPhase]*[]string{
		batchv1alpha1.JobPending: &status.PendingJobs, batchv1alpha1.JobRunning: &status.RunningJobs,
		batchv1alpha1.JobCompleting: &status.RunningJobs, batchv1alpha1.JobTerminating: &status.RunningJobs,
		batchv1alpha1.JobCompleted: &status.CompletedJobs, batchv1alpha1.JobFailed: &status.FailedJobs, batchv1alpha1.JobTerminated: &status.TerminatedJobs,
	}
	for _, name := range slices.Sorted(maps.Keys(status.Conditions)) {
		list := cmp.Or(lists[status.Conditions[name].Phase], &status.UnKnowJobs)
		*list = append(*list, name)
		if history, ok := histories[name]; ok {
			status.JobStatusList = append(status.JobStatusList, history)
		}
	}
	return status
}

// extend takes its times from the Job, so that a restart renders the same history.
func extend(stored flowv1alpha1.JobStatus, job *batchv1alpha1.Job) flowv1alpha1.JobStatus {
	history := flowv1alpha1.JobStatus{
		Name: job.Name, State: cmp.Or(job.Status.State.Phase, batchv1alpha1.JobPending),
		StartTimestamp: job.CreationTimestamp, RestartCount: job.Status.RetryCount,
	}
	since := cmp.Or(job.Status.State.LastTransitionTime, job.CreationTimestamp)
	if history.State.Final() {
		history.EndTimestamp = since
	}
	stays := slices.Clone(stored.RunningHistories)
	if n := len(stays); n == 0 || stays[n-1].State != history.State {
		if n > 0 {
			stays[n-1].EndTimestamp = since
		}
		stays = append(stays, flowv1alpha1.JobRunningHistory{State: history.State, StartTimestamp: since})
	}
	history.RunningHistories = stays[max(0, len(stays)-maxHistory):]
	return history
}

// stateOf judges a flow that has not ended by its steps' Jobs.
func stateOf(flow *flowv1alpha1.JobFlow) flowv1alpha1.State {
	status, complete := &flow.Status, true
	for _, step := range flow.Spec.Flows {
		name := flow.JobName(step.Name)
		phase := status.Conditions[name].Phase
		if phase.Final() && phase != batchv1alpha1.JobCompleted {
			return flowv1alpha1.State{Phase: flowv1alpha1.Failed, Message: "Job " + name + " is " + string(phase)}
		}
		complete = complete && phase == batchv1alpha1.JobCompleted
	}
	switch {
	case complete:
		return flowv1alpha1.State{Phase: flowv1alpha1.Succeed}
	case status.State.Phase == flowv1alpha1.Running || len(status.RunningJobs)+len(status.CompletedJobs) > 0:
		return flowv1alpha1.State{Phase: flowv1alpha1.Running}
	default:
		return flowv1alpha1.State{Phase: flowv1alpha1.Pending}
	}
}
