package lifecycle

import (
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
)

// RefusedReason marks a state whose message says what the Job needs and cannot
// get. Whoever carries out Plans sets and clears it; Decide leaves it standing
// until the next binding change of phase.
const RefusedReason = "FailedCreate"

const pluginPrefix = "plugin-"

// report fills in the parts of the status that are merely observed.
func (d *decision) report() {
	if d.plan.Binding {
		d.count() // the decision may have doomed some pods
	}
	d.reportCounts()
	if d.active() && d.status.State.Reason != RefusedReason {
		d.status.State.Reason, d.status.State.Message = d.whyWaiting()
	}
	if d.active() && d.Group != nil {
		d.listPlugins()
		for _, volume := range d.spec.Volumes {
			if name := volume.VolumeClaimName; name != "" {
				d.list("volume-pvc-"+name, name)
			}
		}
	}
	if d.stopped() && d.Released {
		maps.DeleteFunc(d.status.ControlledResources, func(key, _ string) bool { return strings.HasPrefix(key, pluginPrefix) })
	}
}

func (d *decision) reportCounts() {
	status, stored := d.status, &d.Job.Status
	status.MinAvailable = d.spec.MinAvailable
	status.Pending, status.Running, status.Unknown = d.total.pending, d.total.running, d.total.unknown
	status.Succeeded, status.Failed, status.Terminating = d.total.succeeded, d.total.failed, d.total.terminating
	// The outcome of a finished Job outlives its pods.
	settled := d.finished() && stored.State.Phase == d.phase()
	if settled {
		status.Succeeded, status.Failed = max(status.Succeeded, stored.Succeeded), max(status.Failed, stored.Failed)
	}
	status.TaskStatusCount = map[string]batchv1alpha1.TaskState{}
	for _, t := range d.tasks {
		phases := map[corev1.PodPhase]int32{
			corev1.PodPending: t.counts.pending, corev1.PodRunning: t.counts.running, corev1.PodUnknown: t.counts.unknown,
			corev1.PodSucceeded: t.counts.succeeded, corev1.PodFailed: t.counts.failed,
		}
		for _, phase := range []corev1.PodPhase{corev1.PodSucceeded, corev1.PodFailed} {
			if settled {
				phases[phase] = max(phases[phase], stored.TaskStatusCount[t.Name].Phase[phase])
			}
		}
		if maps.DeleteFunc(phases, func(_ corev1.PodPhase, n int32) bool { return n == 0 }); len(phases) > 0 {
			status.TaskStatusCount[t.Name] = batchv1alpha1.TaskState{Phase: phases}
		}
	}
}

func (d *decision) whyWaiting() (reason, message string) {
	if d.Withheld != "" {
		return "WaitingForQuota", d.Withheld
	}
	for _, t := range d.tasks {
		if names := d.awaited(t); len(names) > 0 && len(t.pods)+t.succeeded.Len() == 0 && t.Replicas > 0 {
			return "WaitingForTasks", fmt.Sprintf("Task %s waits for %s", t.Name, strings.Join(names, ", "))
		}
	}
	return "", ""
}

func (d *decision) list(key, name string) {
	if d.status.ControlledResources == nil {
		d.status.ControlledResources = map[string]string{}
	}
	d.status.ControlledResources[key] = name
}

func (d *decision) listPlugins() {
	for name := range d.spec.Plugins {
		d.list(pluginPrefix+name, name)
	}
}

func (d *decision) holdsPluginObjects() bool {
	for name := range d.spec.Plugins {
		if d.status.ControlledResources[pluginPrefix+name] != "" {
			return true
		}
	}
	return false
}
