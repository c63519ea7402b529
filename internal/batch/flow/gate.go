package flow

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	flowv1alpha1 "fairlead.dev/fairlead/api/flow.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch/flow/probe"
)

// reached lists the pod phases that pass for each phase of a probe. A brief
// phase may never be seen, so those that follow it count too.
var reached = map[string][]corev1.PodPhase{
	"Pending":   {corev1.PodPending, corev1.PodRunning, corev1.PodSucceeded},
	"Running":   {corev1.PodRunning, corev1.PodSucceeded},
	"Succeeded": {corev1.PodSucceeded},
	"Completed": {corev1.PodSucceeded},
	"Failed":    {corev1.PodFailed},
}

// test is one probe of any sort. It has a phase or a call.
type test struct {
	task, phase string
	call        *probe.Call
}

func testsOf(depends *flowv1alpha1.DependsOn) (tests []test) {
	if depends == nil || depends.Probe == nil {
		return nil
	}
	for _, status := range depends.Probe.TaskStatusList {
		tests = append(tests, test{task: status.TaskName, phase: status.Phase})
	}
	for _, socket := range depends.Probe.TCPSocketList {
		tests = append(tests, test{task: socket.TaskName, call: &probe.Call{Port: socket.Port}})
	}
	for _, get := range depends.Probe.HTTPGetList {
		tests = append(tests, test{task: get.TaskName, call: probe.Get(get)})
	}
	return tests
}

// gate is what stands between a step and its start. The zero value is open.
type gate struct {
	shut bool
	// why is empty if the step merely waits for targets to complete.
	why string
	// hopeless is true if it will never open.
	hopeless bool
	// calls must pass as well, even if it is not shut.
	calls []probe.Target
}

// gateOf reads the targets' phases and counts from the flow's status, which
// outlasts their Jobs. jobs holds those that exist, by name.
func gateOf(flow *flowv1alpha1.JobFlow, step flowv1alpha1.Flow, jobs map[string]*batchv1alpha1.Job) (g gate) {
	if step.DependsOn == nil {
		return g
	}
	tests := testsOf(step.DependsOn)
	applied, forgotten := make([]bool, len(tests)), false
	for _, target := range step.DependsOn.Targets {
		name := flow.JobName(target)
		seen, started := flow.Status.Conditions[name]
		if !started {
			return gate{shut: true}
		}
		needs, probed := minimums(jobs[name], seen), false
		forgotten = forgotten || len(needs) == 0
		for _, task := range slices.Sorted(maps.Keys(needs)) {
			for i, t := range tests {
				if t.task != task && (t.task != "" || needs[task] == 0) {
					continue
				}
				applied[i], probed = true, true
				need, subject := max(1, needs[task]), fmt.Sprintf("task %s of Job %s", task, name)
				switch {
				case t.call != nil && seen.Phase.Final():
					return gate{shut: true, hopeless: true, why: fmt.Sprintf("%s ended before %s passed", subject, t.call)}
				case t.call != nil:
					g.calls = append(g.calls, probe.Target{Call: t.call, Job: jobs[name], Task: task, Need: int(need)})
				case count(seen.TaskStatusCount[task], reached[t.phase]) >= need:
				case seen.Phase.Final():
					return gate{shut: true, hopeless: true, why: fmt.Sprintf("%s ended without being %s", subject, t.phase)}
				default:
					g.shut, g.why = true, fmt.Sprintf("waits for %s to be %s", subject, t.phase)
				}
			}
		}
		g.shut = g.shut || !probed && seen.Phase != batchv1alpha1.JobCompleted
	}
	if i := slices.Index(applied, false); i >= 0 && !forgotten {
		return gate{shut: true, why: fmt.Sprintf("no target has a task named %q to probe", tests[i].task)}
	}
	return g
}

// minimums returns how many pods of each task must pass a test, or 0 for a task
// with no pods. Of a Job that is gone only its counts are left.
func minimums(job *batchv1alpha1.Job, seen flowv1alpha1.Condition) map[string]int32 {
	needs := map[string]int32{}
	if job == nil {
		for task := range seen.TaskStatusCount {
			needs[task] = 1
		}
		return needs
	}
	for i := range job.Spec.Tasks {
		task := &job.Spec.Tasks[i]
		if needs[task.Name] = task.Replicas; task.MinAvailable != nil {
			needs[task.Name] = min(task.Replicas, max(1, *task.MinAvailable))
		}
	}
	return needs
}

func count(task batchv1alpha1.TaskState, phases []corev1.PodPhase) (pods int32) {
	for _, phase := range phases {
		pods += task.Phase[phase]
	}
	return pods
}
