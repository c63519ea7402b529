package kubelet

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// The exit codes of a container that a signal ends.
const (
	exitKilled     = 137
	exitTerminated = 143
)

// step moves one pod on to a given time.
type step struct {
	pod        *corev1.Pod
	node       *corev1.Node
	ledger     *ledger
	now        time.Time
	containers []container

	status  *corev1.PodStatus
	wake    time.Time // when the status will next change by itself, if ever
	problem error     // an annotation that cannot be read
}

func admitted(pod *corev1.Pod) bool { return pod.Status.StartTime != nil }

// advance works out the next status of a pod that has not ended.
func advance(pod *corev1.Pod, node *corev1.Node, ledger *ledger, now time.Time) *step {
	s := &step{pod: pod, node: node, ledger: ledger, now: now, status: pod.Status.DeepCopy()}
	s.status.ObservedGeneration = pod.Generation
	if !admitted(pod) && !s.admit() {
		return s
	}
	s.containers = containersOf(pod, s.status)
	switch {
	case s.overdue():
		s.stop(exitTerminated)
		s.fail("DeadlineExceeded", "The pod ran past its activeDeadlineSeconds.")
	case pod.DeletionTimestamp != nil:
		s.terminate()
	default:
		s.resize()
		if s.run(); s.status.Phase == corev1.PodRunning {
			s.runEphemeral()
		}
	}
	s.report()
	return s
}

// due reports whether a time has come, and if not asks to be woken then.
func (s *step) due(at time.Time) bool {
	if !at.After(s.now) {
		return true
	}
	if s.wake.IsZero() || at.Before(s.wake) {
		s.wake = at
	}
	return false
}

func (s *step) fail(reason, message string) {
	s.status.Phase, s.status.Reason, s.status.Message = corev1.PodFailed, reason, message
}

func (s *step) admit() bool {
	s.status.StartTime = new(metav1.NewTime(s.now))
	if matches, _ := nodeaffinity.GetRequiredNodeAffinity(s.pod).Match(s.node); !matches {
		s.fail("NodeAffinity", "Pod was rejected: the node does not match its selector or affinity")
		return false
	}
	if short := s.ledger.grant(s.pod, s.node); short != nil {
		s.fail("OutOf"+string(short.resource), "Pod was rejected: "+short.String())
		return false
	}
	s.status.HostIP = hostIP(s.node)
	s.status.PodIP = s.status.HostIP
	if !s.pod.Spec.HostNetwork {
		s.status.PodIP = s.ledger.nextIP()
	}
	s.status.HostIPs, s.status.PodIPs = []corev1.HostIP{{IP: s.status.HostIP}}, []corev1.PodIP{{IP: s.status.PodIP}}
	return true
}

func (s *step) overdue() bool {
	limit := s.pod.Spec.ActiveDeadlineSeconds
	return limit != nil && s.due(s.status.StartTime.Add(time.Duration(*limit)*time.Second))
}

// run starts init containers in order, and the others once those are through.
func (s *step) run() {
	for _, c := range s.containers {
		s.runContainer(c)
		if !c.initialized() {
			break
		}
	}
	if s.status.Phase = s.phase(); s.status.Phase == corev1.PodSucceeded || s.status.Phase == corev1.PodFailed {
		s.stop(exitTerminated) // the sidecars
	}
}

func (s *step) phase() corev1.PodPhase {
	var running, failed bool
	for _, c := range s.containers {
		ended := c.status.State.Terminated
		switch {
		case c.role == sidecar:
		case c.role == initializer:
			if ended != nil && ended.ExitCode != 0 {
				return corev1.PodFailed
			}
		case c.status.ContainerID == "":
			return corev1.PodPending
		case ended == nil:
			running = true
		case ended.ExitCode != 0:
			failed = true
		}
	}
	switch {
	case running:
		return corev1.PodRunning
	case failed:
		return corev1.PodFailed
	default:
		return corev1.PodSucceeded
	}
}

// terminate ends a deleted pod. As on a real node, it reaches a final phase
// before it disappears.
func (s *step) terminate() {
	var grace time.Duration
	takes, badTime := duration(s.pod, StopFor, 0)
	code, badCode := exitCode(s.pod, StopCode, exitTerminated)
	s.problem = cmp.Or(badTime, badCode)
	if seconds := s.pod.DeletionGracePeriodSeconds; seconds != nil {
		grace = time.Duration(*seconds) * time.Second
	}
	running := slices.ContainsFunc(s.containers, func(c container) bool { return c.status.State.Running != nil })
	if running && takes > 0 && !s.due(s.pod.DeletionTimestamp.Add(min(takes, grace)-grace)) {
		return
	}
	if takes > grace {
		code = exitKilled
	}
	s.stop(code)
	if s.status.Phase = s.phase(); s.status.Phase != corev1.PodSucceeded {
		s.status.Phase = corev1.PodFailed
	}
}

func (s *step) stop(code int32) {
	for _, c := range s.containers {
		if c.status.State.Running != nil {
			c.exit(code, s.now)
		}
	}
}

// resize gives the containers the resources in the spec, all of them or none.
func (s *step) resize() {
	outdated := func(c container) bool { return !equality.Semantic.DeepEqual(c.status.Resources, c.wanted()) }
	var short *shortage
	if slices.ContainsFunc(s.containers, outdated) {
		short = s.ledger.grant(s.pod, s.node)
	}
	if short != nil {
		reason := corev1.PodReasonDeferred
		if short.requested > short.capacity {
			reason = corev1.PodReasonInfeasible
		}
		s.setCondition(corev1.PodResizePending, true, reason, short.String())
		return
	}
	s.status.Conditions = slices.DeleteFunc(s.status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodResizePending })
	for _, c := range s.containers {
		if !outdated(c) {
			continue
		}
		if c.status.State.Running != nil && c.resizeRestarts() {
			s.restart(c)
		}
		c.allocate()
	}
}
