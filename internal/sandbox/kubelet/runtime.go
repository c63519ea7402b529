package kubelet

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/retry"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/agent/metaenv"
	"fairlead.dev/fairlead/internal/kube"
)

// runtimes plays the container runtimes of all simulated nodes.
type runtimes struct {
	*kubelets
	pulled sync.Map // of pulledImage
}

func (r *runtimes) hasAgent(node *corev1.Node) bool {
	return node != nil && r.serves(node) && node.Annotations[NoAgent] != "true"
}

func (r *runtimes) Runtime(name string) (agent.Runtime, bool) {
	node, _ := r.served(name)
	return nodeRuntime{r, name}, r.hasAgent(node)
}

func (r *runtimes) OnServed(handle func(string)) {
	r.nodes.OnChange(func(old, current *corev1.Node) {
		if r.hasAgent(current) && !r.hasAgent(old) {
			handle(current.Name)
		}
	})
}

// nodeRuntime runs nothing and dials nothing. Annotations say how its calls end.
type nodeRuntime struct {
	*runtimes
	name string
}

func (r nodeRuntime) reach() (*corev1.Node, error) {
	node, ok := r.served(r.name)
	if !ok || node.Annotations[RuntimeDown] == "true" {
		return nil, fmt.Errorf("%w: held by the annotation %s", agent.ErrUnreachable, RuntimeDown)
	}
	return node, nil
}

// current returns the container as it is now, and whether the given run of it goes on.
func (r nodeRuntime) current(c agent.Container) (now agent.Container, running bool, err error) {
	if _, err := r.reach(); err != nil {
		return now, false, err
	}
	pod, ok := r.pods.Get(kube.KeyOf(c.Pod))
	if !ok || pod.UID != c.Pod.UID || c.Status.ContainerID == "" {
		return now, false, fmt.Errorf("%w %s", agent.ErrNoContainer, c.Spec.Name)
	}
	now, _ = agent.ContainerOf(pod, c.Spec.Name)
	return now, now.Status.ContainerID == c.Status.ContainerID && now.Status.State.Running != nil, nil
}

func (r nodeRuntime) Inspect(_ context.Context, c agent.Container) (agent.Details, error) {
	_, running, err := r.current(c)
	return agent.Details{Running: running}, err
}

// noteStarts remembers the labels and annotations with which containers started, if they read any.
func (k *kubelets) noteStarts(old, current *corev1.Pod) {
	pod := kube.Either(old, current)
	for i := range pod.Spec.Containers {
		if len(metaenv.Variables(&pod.Spec.Containers[i])) == 0 {
			continue
		}
		id := func(version *corev1.Pod) string {
			if version == nil {
				return ""
			}
			return podutil.GetExistingContainerStatus(version.Status.ContainerStatuses, pod.Spec.Containers[i].Name).ContainerID
		}
		if was, is := id(old), id(current); was != is {
			if k.starts.Delete(was); is != "" {
				k.starts.Store(is, current)
			}
		}
	}
}

func (r nodeRuntime) Env(_ context.Context, c agent.Container) (map[string]string, error) {
	if _, err := r.reach(); err != nil {
		return nil, err
	}
	then, ok := r.starts.Load(c.Status.ContainerID)
	if !ok {
		return nil, fmt.Errorf("%w %s", agent.ErrNoContainer, c.Spec.Name)
	}
	return metaenv.Wanted(then.(*corev1.Pod), c.Spec), nil
}

func listed(annotation string) []string {
	return strings.FieldsFunc(annotation, func(r rune) bool { return r == ',' || r == ' ' })
}

func (r nodeRuntime) Run(_ context.Context, c agent.Container, action agent.Action) (agent.Outcome, error) {
	now, _, err := r.current(c)
	if err != nil {
		return agent.Outcome{}, err
	}
	if failing := listed(now.Pod.Annotations[Failing]); slices.Contains(failing, action.Name) || slices.Contains(failing, c.Spec.Name) {
		return agent.Outcome{Message: "held by the annotation " + Failing}, nil
	}
	return agent.Outcome{OK: true}, nil
}

// Stop writes the container's end into the pod's status, where all state is kept.
func (r nodeRuntime) Stop(ctx context.Context, target agent.Container, _ time.Duration) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		now, running, err := r.current(target)
		if !running {
			return err
		}
		code, err := exitCode(now.Pod, StopCode, 0)
		if err != nil {
			return err
		}
		pod := now.Pod.DeepCopy()
		s := &step{pod: pod, now: time.Now()}
		for _, c := range containersOf(pod, &pod.Status) {
			if c.spec.Name != target.Spec.Name {
				continue
			}
			c.exit(code, s.now)
			c.status.Ready = false
			if kube.Live(pod) && podutil.ContainerShouldRestart(*c.spec, pod.Spec, code) {
				c.status.LastTerminationState = c.status.State
				s.start(c)
			}
		}
		_, err = r.pods.UpdateStatus(ctx, pod)
		return err
	})
}
