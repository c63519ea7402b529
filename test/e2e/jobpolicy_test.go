package e2e

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/test/harness"
)

const jobWithTwoTasks = `tasks: [{name: m, replicas: 1, $POD}, {name: w, replicas: 2, $POD}]`

func TestJobPolicyRestarts(t *testing.T) {
	t.Parallel()
	for action, replaced := range map[string][]string{
		"RestartPod": {"w-1"}, "RestartTask": {"w-0", "w-1"}, "RestartPartition": {"w-0", "w-1"}, "RestartJob": {"m-0", "w-0", "w-1"},
	} {
		t.Run(action, func(t *testing.T) {
			r := newJobRig(t)
			r.submit(`maxRetry: 2, policies: [{event: "*", action: ` + action + `}], ` + jobWithTwoTasks)
			before, group := r.awaitRunning(3, 0), r.group()
			r.Exit("j-w-1", 1)
			r.wantReplaced(before, r.awaitRunning(3, 1), replaced...)
			if requeued := r.group().UID != group.UID; requeued != (action == "RestartJob") {
				t.Errorf("whether the Job has a new PodGroup is %t", requeued)
			}
			r.Exit("j-w-1", 1)
			r.want("the failures", r.awaitPhase(batchv1alpha1.JobFailed).Status.Failed, "1")
		})
	}
}

func TestJobPolicyEvents(t *testing.T) {
	t.Parallel()
	fail := func(r jobRig) { r.Exit("j-w-0", 3) }
	// The replacement finds no node.
	strand := func(r jobRig) {
		r.Must(harness.Update(r.Env, r.pod("w-0").Spec.NodeName, func(node *corev1.Node) { node.Spec.Unschedulable = true }))
		r.evict("w-0")
	}
	for name, c := range map[string]struct {
		policies string
		provoke  func(jobRig)
		phase    batchv1alpha1.JobPhase
		reason   string
	}{
		"failed":        {`{event: PodFailed, action: AbortJob}`, fail, batchv1alpha1.JobAborted, "PodFailed"},
		"failedTimeout": {`{event: PodFailed, action: TerminateJob, timeout: 1s}`, fail, batchv1alpha1.JobTerminated, "PodFailed"},
		"exitCode":      {`{exitCode: 2, action: AbortJob}, {exitCode: 3, action: TerminateJob}`, fail, batchv1alpha1.JobTerminated, "PodFailed"},
		"evicted":       {`{event: PodEvicted, action: TerminateJob}`, func(r jobRig) { r.evict("w-0") }, batchv1alpha1.JobTerminated, "PodEvicted"},
		"evictTimeout":  {`{event: PodEvicted, action: AbortJob, timeout: 1s}`, strand, batchv1alpha1.JobAborted, "PodEvicted"},
		"completed":     {`{event: TaskCompleted, action: CompleteJob}`, func(r jobRig) { r.Exit("j-m-0", 0) }, batchv1alpha1.JobCompleted, "TaskCompleted"},
		"unknown":       {`{event: Unknown, action: AbortJob}`, strand, batchv1alpha1.JobAborted, "Unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newJobRig(t)
			r.submit(`policies: [` + c.policies + `], ` + jobWithTwoTasks)
			r.awaitRunning(3, 0)
			c.provoke(r)
			r.want("the reason", r.awaitPhase(c.phase).Status.State.Reason, c.reason)
			awaitEventSaying(r.Env, "ExecuteAction", c.reason)
			if _, left := r.podUIDs()["w-1"]; left {
				t.Error("an unfinished pod is left")
			}
		})
	}
}

func TestJobPolicyOnPendingPods(t *testing.T) {
	r := newJobRig(t)
	r.submit(`policies: [{event: PodPending, action: AbortJob, timeout: 1s}],
		tasks: [{name: w, replicas: 1, template: {metadata: {annotations: {` + kubelet.Pending + `: "true"}}, $SPEC}}]`)
	r.want("the reason", r.awaitPhase(batchv1alpha1.JobAborted).Status.State.Reason, "PodPending")
}

func TestJobPolicyOnCrashingContainers(t *testing.T) {
	r := newJobRig(t)
	r.submit(`tasks: [{name: w, replicas: 1, maxRetry: 1, policies: [{event: TaskFailed, action: TerminateJob}],
		template: {spec: {restartPolicy: OnFailure, containers: [{name: main, image: app}]}}}]`)
	r.awaitRunning(1, 0)
	r.Exit("j-w-0", 1)
	r.want("the reason", r.awaitPhase(batchv1alpha1.JobTerminated).Status.State.Reason, "TaskFailed")
}

func TestJobPolicyTimeoutIsCancelled(t *testing.T) {
	r := newJobRig(t)
	r.submit(`policies: [{event: PodEvicted, action: AbortJob, timeout: 1h}],
		tasks: [{name: w, replicas: 1, template: {metadata: {annotations: {` + kubelet.Pending + `: "true"}}, $SPEC}}]`)
	timed := func(s batchv1alpha1.JobStatus) bool { return s.Progress != nil && len(s.Progress.Timers) > 0 }
	first := r.pod("w-0")
	r.evict("w-0")
	r.await("to set a timer", timed)
	harness.Await(r.Env, "j-w-0", "to be replaced", func(pod *corev1.Pod) bool { return pod.UID != first.UID })
	harness.Annotate[*corev1.Pod](r.Env, "j-w-0", kubelet.Pending, "false")
	r.await("to cancel the timer", func(s batchv1alpha1.JobStatus) bool { return s.Running == 1 && !timed(s) })
}

func TestJobSpendsNoRetryOnARejectedPod(t *testing.T) {
	r := newJobRig(t)
	node := r.Nodes(1, harness.Capacity("cpu=1"))[0]
	const pinned = `containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}], nodeName: `
	r.MustApply(`{apiVersion: v1, kind: Pod, metadata: {name: rival}, spec: {` + pinned + node + `}}`)
	harness.Await(r.Env, "rival", "to run", func(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodRunning })
	r.submit(`maxRetry: 1, policies: [{event: "*", action: RestartJob}], tasks: [{name: w, replicas: 1, template: {spec: {` + pinned + node + `}}}]`)
	r.awaitEvent("rejected pod j-w-0 (OutOfcpu)")
	r.Must(harness.Delete[*corev1.Pod](r.Env, "rival"))
	r.awaitRunning(1, 0)
}
