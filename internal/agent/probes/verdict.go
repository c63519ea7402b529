package probes

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/agent"
)

// verdict turns a probe's outcomes into its result. It has no state until there is one.
type verdict struct {
	result v1alpha1.ContainerProbeState
	run    string // the container that the result is about, if known
	ok     bool   // the latest outcome
	streak int32  // how often in a row it came
}

// set moves the times only with a change, so that equal results render equally.
func (v *verdict) set(state v1alpha1.ProbeState, message string, now time.Time) {
	at := metav1.NewTime(now).Rfc3339Copy()
	if state != v.result.State {
		v.result.LastTransitionTime = at
	} else if message == v.result.Message {
		return
	}
	v.result.State, v.result.Message, v.result.LastProbeTime = state, message, at
}

// declare sets a result that no threshold applies to.
func (v *verdict) declare(state v1alpha1.ProbeState, message string, now time.Time) {
	v.streak = 0
	v.set(state, message, now)
}

// follow reports whether the container can be probed. A success does not outlive the run that earned it.
func (v *verdict) follow(c agent.Container, now time.Time) bool {
	running := c.Status.State.Running
	if running == nil {
		if c.Status.ContainerID != "" {
			v.declare(v1alpha1.ProbeFailed, "the container is not running", now)
		}
		return false
	}
	if v.run != c.Status.ContainerID {
		// A result found in the status names no container, but is older than one that started since.
		if v.result.State != "" && (v.run != "" || running.StartedAt.After(v.result.LastProbeTime.Time)) {
			v.declare(v1alpha1.ProbeFailed, "the container has restarted", now)
		}
		v.run, v.streak = c.Status.ContainerID, 0
	}
	return true
}

func (v *verdict) count(probe *corev1.Probe, outcome agent.Outcome, now time.Time) {
	if outcome.OK != v.ok {
		v.ok, v.streak = outcome.OK, 0
	}
	state, threshold := v1alpha1.ProbeFailed, probe.FailureThreshold
	if outcome.OK {
		state, threshold = v1alpha1.ProbeSucceeded, probe.SuccessThreshold
	}
	if v.streak < threshold {
		v.streak++
	}
	if v.streak >= threshold {
		v.set(state, outcome.Message, now)
	}
}
