package recreate

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/engine/moment"
)

type (
	request = v1alpha1.ContainerRecreateRequest
	status  = v1alpha1.ContainerRecreateRequestStatus
	state   = v1alpha1.ContainerRecreateRequestContainerRecreateState
)

const (
	pending    = v1alpha1.ContainerRecreateRequestPending
	recreating = v1alpha1.ContainerRecreateRequestRecreating
	succeeded  = v1alpha1.ContainerRecreateRequestSucceeded
	failed     = v1alpha1.ContainerRecreateRequestFailed
	completed  = v1alpha1.ContainerRecreateRequestCompleted
)

// plan is the next step of the request whose turn it is. The status must be
// stored before the container is stopped.
type plan struct {
	status status
	stop   int // an index into the status's states, or -1
	wake   time.Time

	strategy *v1alpha1.ContainerRecreateRequestStrategy
	now      time.Time
}

func strategyOf(r *request) *v1alpha1.ContainerRecreateRequestStrategy {
	return cmp.Or(r.Spec.Strategy, &v1alpha1.ContainerRecreateRequestStrategy{})
}

func decide(r *request, pod *corev1.Pod, now time.Time) plan {
	p := plan{status: status{Phase: recreating}, stop: -1, strategy: strategyOf(r), now: now}
	blocked, unfinished := !p.drained(r), false
	if blocked {
		p.status.Message = "waiting out unreadyGracePeriodSeconds"
	}
	var failure string
	for i, wanted := range r.Spec.Containers {
		s := state{Name: wanted.Name, Phase: pending}
		if j := slices.IndexFunc(r.Status.ContainerRecreateStates, func(s state) bool { return s.Name == wanted.Name }); j >= 0 {
			s = r.Status.ContainerRecreateStates[j]
		}
		c, exists := agent.ContainerOf(pod, wanted.Name)
		switch {
		case s.Phase == succeeded || s.Phase == failed:
		case !exists:
			s.Phase, s.Message = failed, "the pod has no such container"
		case p.advance(&s, c, wanted.StatusContext) && !blocked:
			s.Phase, s.ContainerID = recreating, c.Status.ContainerID
			p.stop, p.status.Message, blocked = i, s.Message, true
		}
		switch s.Phase {
		case succeeded:
		case failed:
			if p.strategy.FailurePolicy != v1alpha1.ContainerRecreateRequestFailurePolicyIgnore {
				failure, blocked = cmp.Or(failure, "container "+s.Name+": "+s.Message), true
			}
		default:
			unfinished, blocked = true, blocked || p.strategy.OrderedRecreate
		}
		p.status.ContainerRecreateStates = append(p.status.ContainerRecreateStates, s)
	}
	if p.stop < 0 && (failure != "" || !unfinished) {
		p.status.Phase, p.status.Message, p.status.CompletionTime = completed, failure, new(metav1.NewTime(now))
	}
	return p
}

// drained reports whether the pod has been out of service for long enough.
func (p *plan) drained(r *request) bool {
	grace := p.strategy.UnreadyGracePeriodSeconds
	if grace == nil {
		return true
	}
	since, err := time.Parse(time.RFC3339, r.Annotations[v1alpha1.ContainerRecreateRequestUnreadyAcquiredKey])
	return err == nil && p.passed(since, agent.Seconds(*grace))
}

// passed allows for start having been rounded down to the second.
func (p *plan) passed(start time.Time, wait time.Duration) bool {
	end := start.Add(wait + time.Second)
	if wait == 0 || !end.After(p.now) {
		return true
	}
	p.wake = moment.Sooner(p.wake, end)
	return false
}

// advance moves a container's state on, and reports whether it has yet to be stopped.
func (p *plan) advance(s *state, c agent.Container, admitted *v1alpha1.ContainerRecreateRequestContainerContext) bool {
	outgoing := s.ContainerID
	if outgoing == "" {
		if outgoing = c.Status.ContainerID; admitted != nil && (s.IsKilled || !p.strategy.ForceRecreate) {
			outgoing = admitted.ContainerID
		}
	}
	replaced := c.Status.ContainerID != outgoing
	switch running := c.Status.State.Running; {
	case c.Over():
		s.Phase, s.Message = succeeded, "the container has exited, and is not to be started again"
	case !replaced:
		return !s.IsKilled
	case running != nil && c.Status.Ready && p.passed(running.StartedAt.Time, agent.Seconds(p.strategy.MinStartedSeconds)):
		s.Phase, s.Message = succeeded, ""
	default:
		s.Phase, s.Message = recreating, ""
	}
	// The stop went through, even if the agent did not live to record it.
	s.IsKilled = s.IsKilled || s.ContainerID != ""
	return false
}
