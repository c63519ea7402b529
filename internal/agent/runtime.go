package agent

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
)

// Errors that a Runtime wraps.
var (
	ErrUnreachable = errors.New("the container runtime cannot be reached")
	ErrNoContainer = errors.New("the container runtime does not know the container")
)

// Runtime is one node's container runtime. While it is down calls fail at once,
// and they work again when it is back.
type Runtime interface {
	Images
	// Inspect describes a container.
	Inspect(context.Context, Container) (Details, error)
	// Env returns the environment with which a running container was started.
	Env(context.Context, Container) (map[string]string, error)
	// Run carries out a probe or a hook. An error means that it could not be tried.
	Run(context.Context, Container, Action) (Outcome, error)
	// Stop ends a container, by force after grace. The kubelet may start it again.
	Stop(ctx context.Context, c Container, grace time.Duration) error
}

// Images is the part of CRI's image service that the agent uses.
type Images interface {
	// ImageStatus answers with a nil Image if the node lacks it.
	ImageStatus(ctx context.Context, image *runtimeapi.ImageSpec, verbose bool) (*runtimeapi.ImageStatusResponse, error)
	// PullImage returns the image's ID. It has no time limit but that of ctx.
	PullImage(ctx context.Context, image *runtimeapi.ImageSpec, auth *runtimeapi.AuthConfig, sandbox *runtimeapi.PodSandboxConfig) (string, error)
}

// Container is the latest run of one of a pod's containers, as the kubelet reported it.
type Container struct {
	Pod    *corev1.Pod
	Spec   *corev1.Container
	Status corev1.ContainerStatus
}

// ContainerOf finds a container or a native sidecar. Its status may be empty.
func ContainerOf(pod *corev1.Pod, name string) (Container, bool) {
	for spec, kind := range podutil.ContainerIter(&pod.Spec, podutil.Containers|podutil.InitContainers) {
		statuses := pod.Status.ContainerStatuses
		if kind == podutil.InitContainers {
			statuses = pod.Status.InitContainerStatuses
		}
		if spec.Name == name && (kind == podutil.Containers || podutil.IsRestartableInitContainer(spec)) {
			status, _ := podutil.GetContainerStatus(statuses, name)
			return Container{pod, spec, status}, true
		}
	}
	return Container{}, false
}

// Over reports whether the container has exited and will not be started again.
func (c Container) Over() bool {
	ended := c.Status.State.Terminated
	return ended != nil && (podutil.IsPodTerminal(c.Pod) || !podutil.ContainerShouldRestart(*c.Spec, c.Pod.Spec, ended.ExitCode))
}

// Details is what only the runtime knows of a container.
type Details struct {
	Running bool
	// Hash is the kubelet's hash of the spec from which it made the container.
	Hash uint64
}

// Action is a command in a container, or a call to its pod's own address.
type Action struct {
	// Name is the probe's or the hook's.
	Name string
	corev1.ProbeHandler
	Timeout time.Duration
}

// Outcome is how an Action ended. Equal endings have equal messages.
type Outcome struct {
	OK      bool
	Message string
}
