package kubelet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
)

const (
	runtimeName = "simulated"
	// A crashed container restarts at once the first time, and then after a wait that doubles.
	firstBackoff = time.Second
	maxBackoff   = time.Minute
)

type role int

const (
	regular role = iota
	initializer
	sidecar
)

// container pairs a container's spec with its status, which its methods change.
type container struct {
	spec   *corev1.Container
	status *corev1.ContainerStatus
	role   role
}

// containersOf lists a pod's containers in the order in which they start, and
// gives status an entry for each.
func containersOf(pod *corev1.Pod, status *corev1.PodStatus) []container {
	waiting := "ContainerCreating"
	if len(pod.Spec.InitContainers) > 0 {
		waiting = "PodInitializing"
	}
	var all []container
	add := func(specs []corev1.Container, known []corev1.ContainerStatus, kind role) []corev1.ContainerStatus {
		statuses := make([]corev1.ContainerStatus, len(specs))
		for i := range specs {
			c := container{&specs[i], &statuses[i], kind}
			if kind == initializer && podutil.IsRestartableInitContainer(c.spec) {
				c.role = sidecar
			}
			var found bool
			if *c.status, found = podutil.GetContainerStatus(known, c.spec.Name); !found {
				c.status.Name, c.status.Image = c.spec.Name, c.spec.Image
				c.wait(waiting, "")
				c.allocate()
			}
			all = append(all, c)
		}
		return statuses
	}
	status.InitContainerStatuses = add(pod.Spec.InitContainers, status.InitContainerStatuses, initializer)
	status.ContainerStatuses = add(pod.Spec.Containers, status.ContainerStatuses, regular)
	return all
}

func (s *step) runContainer(c container) {
	script, err := scriptOf(s.pod, c.spec.Name, c.role)
	if err != nil {
		s.problem = err
	}
	state, changed := c.status.State, c.status.Image != c.spec.Image
	switch {
	case state.Terminated != nil:
		return
	case (state.Running == nil || changed) && missing(s.node, c.spec.Image):
		// A kubelet stops the old container before it learns that the new image cannot be had.
		if state.Running != nil {
			c.exit(exitTerminated, s.now)
			c.status.LastTerminationState = c.status.State
		}
		c.wait("ImagePullBackOff", fmt.Sprintf("pulling %s: not found", c.spec.Image))
		return
	case state.Running != nil && changed:
		s.restart(c)
	case state.Running != nil:
	case err != nil:
		c.wait("CreateContainerConfigError", err.Error())
		return
	case s.pod.Annotations[Pending] == "true":
		return
	case changed || s.due(c.backoffEnd()):
		s.start(c)
	default:
		return
	}
	if script.runFor == forever {
		return
	}
	// A container is seen running before it exits, but a quick init container need not be.
	end := c.startedAt().Add(script.runFor)
	if !s.due(end) || c.role != initializer && c.status.State.Running != state.Running {
		return
	}
	c.exit(script.exitCode, s.now)
	if (c.role != initializer || script.exitCode != 0) && podutil.ContainerShouldRestart(*c.spec, s.pod.Spec, script.exitCode) {
		c.status.LastTerminationState = c.status.State
		c.wait("CrashLoopBackOff", "waiting to restart the container")
	}
}

func (s *step) restart(c container) {
	c.exit(exitTerminated, s.now)
	c.status.LastTerminationState = c.status.State
	s.start(c)
}

func (s *step) start(c container) {
	if c.status.ContainerID != "" {
		c.status.RestartCount++
	}
	// Timestamps are stored in whole seconds, so the id carries the exact start.
	c.status.ContainerID = fmt.Sprintf("%s://%s-%s-%d", runtimeName, s.pod.UID, c.spec.Name, s.now.UnixNano())
	c.status.Image, c.status.ImageID = c.spec.Image, imageID(c.spec.Image)
	c.status.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(s.now)}}
}

func (c container) startedAt() time.Time {
	id := c.status.ContainerID
	if nanoseconds, err := strconv.ParseInt(id[strings.LastIndex(id, "-")+1:], 10, 64); err == nil {
		return time.Unix(0, nanoseconds)
	}
	return c.status.State.Running.StartedAt.Time
}

func (c container) exit(code int32, at time.Time) {
	reason := "Completed"
	if code != 0 {
		reason = "Error"
	}
	c.status.State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
		ExitCode: code, Reason: reason, ContainerID: c.status.ContainerID,
		StartedAt: c.status.State.Running.StartedAt, FinishedAt: metav1.NewTime(at),
	}}
}

func (c container) wait(reason, message string) {
	c.status.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
}

func (c container) backoffEnd() time.Time {
	last := c.status.LastTerminationState.Terminated
	if last == nil || c.status.RestartCount == 0 {
		return time.Time{}
	}
	return last.FinishedAt.Add(min(firstBackoff<<min(c.status.RestartCount-1, 16), maxBackoff))
}

// initialized reports whether the containers after this one may start.
func (c container) initialized() bool {
	switch ended := c.status.State.Terminated; c.role {
	case initializer:
		return ended != nil && ended.ExitCode == 0
	case sidecar:
		return c.status.ContainerID != ""
	default:
		return true
	}
}

func (c container) wanted() *corev1.ResourceRequirements {
	return &corev1.ResourceRequirements{Requests: c.spec.Resources.Requests, Limits: c.spec.Resources.Limits}
}

func (c container) allocate() {
	c.status.Resources, c.status.AllocatedResources = c.wanted(), c.spec.Resources.Requests
}

// resizeRestarts reports whether the pending resize changes a resource whose policy is to restart.
func (c container) resizeRestarts() bool {
	had, wants := c.status.Resources, c.spec.Resources
	return had != nil && slices.ContainsFunc(c.spec.ResizePolicy, func(policy corev1.ContainerResizePolicy) bool {
		name := policy.ResourceName
		return policy.RestartPolicy == corev1.RestartContainer &&
			(!had.Requests[name].Equal(wants.Requests[name]) || !had.Limits[name].Equal(wants.Limits[name]))
	})
}
