package lifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
)

// jobWide maps the actions that stop every pod of an active Job to the phase they enter.
var jobWide = map[busv1alpha1.Action]batchv1alpha1.JobPhase{
	busv1alpha1.RestartJobAction:   batchv1alpha1.JobRestarting,
	busv1alpha1.AbortJobAction:     batchv1alpha1.JobAborting,
	busv1alpha1.CompleteJobAction:  batchv1alpha1.JobCompleting,
	busv1alpha1.TerminateJobAction: batchv1alpha1.JobTerminating,
}

// drained maps the phases that wait for pods to stop to the phase that follows.
var drained = map[batchv1alpha1.JobPhase]batchv1alpha1.JobPhase{
	batchv1alpha1.JobAborting:    batchv1alpha1.JobAborted,
	batchv1alpha1.JobCompleting:  batchv1alpha1.JobCompleted,
	batchv1alpha1.JobTerminating: batchv1alpha1.JobTerminated,
}

func targeted(action busv1alpha1.Action) bool {
	return action == busv1alpha1.RestartPodAction || action == busv1alpha1.RestartTaskAction || action == busv1alpha1.RestartPartitionAction
}

func (d *decision) phase() batchv1alpha1.JobPhase { return d.status.State.Phase }

func (d *decision) in(phases ...batchv1alpha1.JobPhase) bool {
	return slices.Contains(phases, d.phase())
}

func (d *decision) active() bool { return d.in(batchv1alpha1.JobPending, batchv1alpha1.JobRunning) }

func (d *decision) stopped() bool { return !d.active() && !d.in(batchv1alpha1.JobRestarting) }

func (d *decision) finished() bool {
	return d.in(batchv1alpha1.JobCompleted, batchv1alpha1.JobFailed, batchv1alpha1.JobTerminated)
}

func (d *decision) outOfRetries() bool {
	return d.in(batchv1alpha1.JobRestarting) && d.status.RetryCount >= d.spec.MaxRetry
}

func (d *decision) enoughSucceeded() bool {
	return d.spec.MinSuccess != nil && d.total.succeeded >= *d.spec.MinSuccess
}

// advance makes at most one binding change of phase.
func (d *decision) advance() {
	if d.active() {
		d.followPods()
	}
	switch {
	case d.Command != nil:
		d.obey()
	case d.active():
		if d.plan.ByPolicy = d.enforcePolicies(); !d.plan.ByPolicy {
			d.conclude()
		}
	case d.outOfRetries():
		d.stop(batchv1alpha1.JobFailed, "RetriesExhausted", fmt.Sprintf("All %d tries are spent. The last ended in %s", d.spec.MaxRetry, d.status.State.Message))
	case d.in(batchv1alpha1.JobRestarting):
		if d.replicas-d.total.terminating >= d.spec.MinAvailable && (d.Group == nil || !d.progress.Requeue) {
			d.progress.Requeue = false
			d.decide(batchv1alpha1.JobPending, "", "")
		}
	case drained[d.phase()] != "" && d.total.live() == 0:
		d.decide(drained[d.phase()], d.status.State.Reason, d.status.State.Message)
	}
}

// followPods moves between the two phases that are merely observed.
func (d *decision) followPods() {
	if d.in(batchv1alpha1.JobPending) && d.total.started() >= d.spec.MinAvailable {
		d.enter(batchv1alpha1.JobRunning, d.Now)
	} else if d.in(batchv1alpha1.JobRunning) && d.replicas > 0 && d.total.pending > d.replicas-d.spec.MinAvailable {
		d.enter(batchv1alpha1.JobPending, d.Now)
	}
}

// conclude ends a Job that has run its course.
func (d *decision) conclude() {
	switch {
	case d.Hopeless != "" && d.total.running == 0:
		d.act(busv1alpha1.TerminateJobAction, RefusedReason, d.Hopeless)
	case d.replicas == 0:
	case d.enoughSucceeded():
		d.stop(batchv1alpha1.JobCompleted, "", "")
	case d.total.succeeded+d.total.failed < d.replicas:
	case d.shortfall() == "":
		d.stop(batchv1alpha1.JobCompleted, "", "")
	case len(d.timers) == 0: // or else a policy may yet save it
		d.stop(batchv1alpha1.JobFailed, "TooFewSucceeded", d.shortfall())
	}
}

// shortfall says which minimum the successes miss, if any.
func (d *decision) shortfall() string {
	if d.spec.MinAvailable >= taskMinimums(d.spec) {
		for _, t := range d.tasks {
			if t.counts.succeeded < *t.MinAvailable {
				return fmt.Sprintf("%d pods of task %s succeeded, and its minAvailable is %d", t.counts.succeeded, t.Name, *t.MinAvailable)
			}
		}
	}
	if d.spec.MinSuccess != nil && !d.enoughSucceeded() {
		return fmt.Sprintf("%d pods succeeded, and minSuccess is %d", d.total.succeeded, *d.spec.MinSuccess)
	}
	if d.total.succeeded < d.spec.MinAvailable {
		return fmt.Sprintf("%d pods succeeded, and minAvailable is %d", d.total.succeeded, d.spec.MinAvailable)
	}
	return ""
}

func (d *decision) obey() {
	command, action := d.Command, d.Command.Action
	switch {
	case command.UID == d.progress.LastCommand, action == busv1alpha1.SyncJobAction:
		return
	case action == busv1alpha1.ResumeJobAction && d.in(batchv1alpha1.JobAborting, batchv1alpha1.JobAborted):
	case jobWide[action] != "" && d.active():
	case jobWide[action] != "" && action != busv1alpha1.RestartJobAction && d.in(batchv1alpha1.JobRestarting) && !d.outOfRetries():
	case jobWide[action] != "" || action == busv1alpha1.ResumeJobAction:
		d.plan.Ignored = fmt.Sprintf("%s does not apply to a Job that is %s", action, d.phase())
		return
	default:
		d.plan.Ignored = fmt.Sprintf("%.64q is not an action on a whole Job", action)
		return
	}
	d.progress.LastCommand = command.UID
	why := "Command " + command.Name
	if detail := cmp.Or(command.Message, command.Reason); detail != "" {
		why += fmt.Sprintf(" (%.256s)", detail)
	}
	d.act(action, string(busv1alpha1.CommandIssuedEvent), why)
}

// act takes an action that is known to apply. For a targeted one, the caller retires the pods.
func (d *decision) act(action busv1alpha1.Action, reason, why string) {
	message := fmt.Sprintf("%s: %s", action, why)
	switch {
	case targeted(action):
		d.status.RetryCount++
		d.decide(batchv1alpha1.JobRestarting, reason, message)
		d.plan.Announce = true
	case action == busv1alpha1.ResumeJobAction:
		d.stop(batchv1alpha1.JobRestarting, reason, message)
	case action == busv1alpha1.RestartJobAction:
		d.status.RetryCount++
		d.stop(batchv1alpha1.JobRestarting, reason, message)
		if d.outOfRetries() {
			return // the finished pods stay, and with them their logs
		}
		for _, t := range d.tasks {
			d.retireAll(t)
		}
	default:
		d.stop(jobWide[action], reason, message)
	}
}

// stop ends the Job's present version, which dooms its unfinished pods and its PodGroup.
func (d *decision) stop(phase batchv1alpha1.JobPhase, reason, message string) {
	d.decide(phase, reason, message)
	d.plan.Announce = reason != ""
	d.status.Version++
	d.progress.Requeue, d.progress.Rejected = phase == batchv1alpha1.JobRestarting, false
	clear(d.timers)
	for _, t := range d.tasks {
		t.created.Clear()
	}
	// Objects may have been made that no status has listed yet.
	d.listPlugins()
	d.Released = false
}

func (d *decision) decide(phase batchv1alpha1.JobPhase, reason, message string) {
	d.enter(phase, d.Now)
	d.status.State.Reason, d.status.State.Message = reason, message
	d.plan.Binding = true
	if d.finished() {
		d.status.RunningDuration = &metav1.Duration{Duration: d.Now.Sub(d.Job.CreationTimestamp.Time).Truncate(time.Second)}
	}
}

func (d *decision) enter(phase batchv1alpha1.JobPhase, at time.Time) {
	stamp := metav1.NewTime(at.Truncate(time.Second))
	d.status.State.Phase, d.status.State.LastTransitionTime = phase, stamp
	earlier := slices.DeleteFunc(d.status.Conditions, func(c batchv1alpha1.JobCondition) bool { return c.Status == phase })
	d.status.Conditions = append(earlier, batchv1alpha1.JobCondition{Status: phase, LastTransitionTime: &stamp})
}
