package cri

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	corev1 "k8s.io/api/core/v1"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"fairlead.dev/fairlead/internal/agent"
)

// What the kubelet notes on a container.
const (
	podUIDLabel       = "io.kubernetes.pod.uid"
	podNameLabel      = "io.kubernetes.pod.name"
	podNamespaceLabel = "io.kubernetes.pod.namespace"
	hashAnnotation    = "io.kubernetes.container.hash"
)

// maxOutput bounds what is kept of a command's output, since it is stored in a status.
const maxOutput = 1024

// idOf drops the runtime's name, which the kubelet puts before an ID.
func idOf(c agent.Container) string {
	_, id, _ := strings.Cut(c.Status.ContainerID, "://")
	return id
}

// status also checks that the container is the pod's, so that whoever can write
// a pod's status cannot aim the agent at a neighbour.
func (r *Runtime) status(ctx context.Context, c agent.Container, verbose bool) (*runtimeapi.ContainerStatusResponse, error) {
	return call(ctx, r, func(ctx context.Context, s *services) (*runtimeapi.ContainerStatusResponse, error) {
		answer, err := s.containers.ContainerStatus(ctx, idOf(c), verbose)
		if status.Code(err) == codes.NotFound || err == nil && !belongs(answer.GetStatus().GetLabels(), c.Pod) {
			return nil, fmt.Errorf("%w %s", agent.ErrNoContainer, c.Spec.Name)
		}
		return answer, err
	})
}

// belongs goes by name for a static pod, whose UID on the node is not that of its mirror.
func belongs(labels map[string]string, pod *corev1.Pod) bool {
	if _, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]; mirror {
		return labels[podNamespaceLabel] == pod.Namespace && labels[podNameLabel] == pod.Name
	}
	return labels[podUIDLabel] == string(pod.UID)
}

// Inspect implements agent.Runtime.
func (r *Runtime) Inspect(ctx context.Context, c agent.Container) (agent.Details, error) {
	answer, err := r.status(ctx, c, false)
	if err != nil {
		return agent.Details{}, err
	}
	hash, _ := strconv.ParseUint(answer.Status.Annotations[hashAnnotation], 16, 64) // 0 stands for unknown
	return agent.Details{Running: answer.Status.State == runtimeapi.ContainerState_CONTAINER_RUNNING, Hash: hash}, nil
}

// Env implements agent.Runtime. containerd and CRI-O tell the environment, which
// serves images that hold no tools. Under other runtimes the image needs env.
func (r *Runtime) Env(ctx context.Context, c agent.Container) (map[string]string, error) {
	answer, err := r.status(ctx, c, true)
	if err != nil {
		return nil, err
	}
	var info struct {
		RuntimeSpec struct{ Process struct{ Env []string } }
	}
	_ = json.Unmarshal([]byte(answer.Info["info"]), &info) // CRI leaves its form to the runtime
	entries := info.RuntimeSpec.Process.Env
	if len(entries) == 0 {
		end, err := r.execSync(ctx, c, []string{"env"}, callTimeout, maxAnswer)
		if err == nil && end.code != 0 {
			err = fmt.Errorf("it exited with %d", end.code)
		}
		if err != nil {
			return nil, fmt.Errorf("running env in container %s: %w", c.Spec.Name, err)
		}
		entries = strings.Split(end.output, "\n")
	}
	env := make(map[string]string, len(entries))
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	return env, nil
}

func (r *Runtime) execSync(ctx context.Context, c agent.Container, command []string, timeout time.Duration, keep int) (ending, error) {
	return call(ctx, r, func(ctx context.Context, s *services) (ending, error) {
		return s.commands.run(ctx, idOf(c), command, timeout, keep)
	})
}

func (r *Runtime) command(ctx context.Context, c agent.Container, command []string, timeout time.Duration) (agent.Outcome, error) {
	if _, err := r.status(ctx, c, false); err != nil {
		return agent.Outcome{}, err
	}
	end, err := r.execSync(ctx, c, command, timeout, maxOutput)
	output := strings.TrimSpace(strings.ToValidUTF8(end.output, ""))
	switch {
	case err == nil && end.code == 0:
		return agent.Outcome{OK: true, Message: output}, nil
	case err == nil:
		return agent.Outcome{Message: cmp.Or(output, fmt.Sprint("the command exited with ", end.code))}, nil
	case status.Code(err) == codes.DeadlineExceeded:
		return agent.Outcome{Message: fmt.Sprint("the command did not end within ", timeout)}, nil
	case errors.Is(err, agent.ErrUnreachable) || ctx.Err() != nil:
		return agent.Outcome{}, err
	default:
		return agent.Outcome{Message: "the command could not be started: " + execID.ReplaceAllString(status.Convert(err).Message(), "")}, nil
	}
}

// execID is new in each of a runtime's errors, and would make equal failures differ.
var execID = regexp.MustCompile(` ?"?[0-9a-f]{64}"?`)

// Stop implements agent.Runtime.
func (r *Runtime) Stop(ctx context.Context, c agent.Container, grace time.Duration) error {
	if _, err := r.status(ctx, c, false); err != nil {
		return err
	}
	_, err := call(ctx, r, func(ctx context.Context, s *services) (struct{}, error) {
		return struct{}{}, s.containers.StopContainer(ctx, idOf(c), int64(grace/time.Second))
	})
	return err
}
