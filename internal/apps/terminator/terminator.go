// Package terminator ends a job's sidecars once its main containers have ended,
// so that the pod can finish.
package terminator

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/apps/recreate"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	terminateEnv = "KRUISE_TERMINATE_SIDECAR_WHEN_JOB_EXIT"
	ignoreEnv    = "KRUISE_TERMINATE_SIDECAR_IGNORE_EXIT_CODE"
	imageEnv     = "KRUISE_TERMINATE_SIDECAR_WHEN_JOB_EXIT_WITH_IMAGE"

	terminatedCondition corev1.PodConditionType = "SidecarTerminated"
)

const requestPrefix = "sidecar-termination-"

type request = v1alpha1.ContainerRecreateRequest

type terminator struct {
	cluster  *kube.Cluster
	pods     *kube.Store[*corev1.Pod]
	nodes    *kube.Store[*corev1.Node]
	requests *kube.Store[*request]
}

// Setup declares the controller.
func Setup(c *kube.Cluster) {
	t := terminator{c, kube.Watch[*corev1.Pod](c), kube.Watch[*corev1.Node](c), kube.Watch[*request](c)}
	controller := kube.NewController(c, "sidecar-terminator", kube.Parallelism/3, func(ctx context.Context, key kube.Key) error {
		return kube.UnlessGone(t.reconcile(ctx, key))
	})
	t.pods.OnChange(func(_, pod *corev1.Pod) {
		if _, due := survey(pod); due {
			controller.Enqueue(kube.KeyOf(pod))
		}
	})
	t.requests.OnChange(func(old, current *request) {
		if r := kube.Either(old, current); strings.HasPrefix(r.Name, requestPrefix) {
			controller.Enqueue(kube.Key{Namespace: r.Namespace, Name: r.Spec.PodName})
		}
	})
}

// remains is what is left of a pod whose main containers have ended.
type remains struct {
	counted, ignored []string          // live sidecars, by whether their exit code matters
	images           map[string]string // what replaces a live sidecar where nothing can stop it
	anyCounted       bool              // live or not
	failed           bool              // a main container did
}

func valueOf(c *corev1.Container, name string) (value string) {
	for i := range c.Env {
		if c.Env[i].Name == name {
			value = c.Env[i].Value
		}
	}
	return value
}

func isSet(c *corev1.Container, name string) bool { return strings.EqualFold(valueOf(c, name), "true") }

// survey runs on every change to every pod, so it rules most out at once.
func survey(pod *corev1.Pod) (left remains, due bool) {
	if pod == nil || pod.DeletionTimestamp != nil || len(pod.Spec.Containers) < 2 || pod.Spec.RestartPolicy == corev1.RestartPolicyAlways {
		return left, false
	}
	if _, marked := podutil.GetPodCondition(&pod.Status, terminatedCondition); pod.Status.Phase != corev1.PodRunning && marked == nil {
		return left, false
	}
	var anyMain bool
	for _, spec := range pod.Spec.Containers {
		c, _ := agent.ContainerOf(pod, spec.Name)
		stops, image := isSet(c.Spec, terminateEnv), valueOf(c.Spec, imageEnv)
		ignores := stops && isSet(c.Spec, ignoreEnv)
		left.anyCounted = left.anyCounted || stops && !ignores
		switch {
		case !stops && image == "":
			if !c.Over() {
				return left, false
			}
			anyMain, left.failed = true, left.failed || c.Status.State.Terminated.ExitCode != 0
			continue
		case c.Over() && !ignores, c.Status.ContainerID == "":
			continue
		case ignores:
			left.ignored = append(left.ignored, spec.Name)
		case stops:
			left.counted = append(left.counted, spec.Name)
		}
		if image != "" && image != spec.Image {
			if left.images == nil {
				left.images = map[string]string{}
			}
			left.images[spec.Name] = image
		}
	}
	return left, anyMain && len(left.counted)+len(left.ignored)+len(left.images) > 0
}

func (t terminator) reconcile(ctx context.Context, key kube.Key) error {
	pod, _ := t.pods.Get(key)
	left, due := survey(pod)
	if !due {
		return nil
	}
	name := requestPrefix + string(pod.UID)
	switch node, _ := t.nodes.Get(kube.Key{Name: pod.Spec.NodeName}); {
	case node == nil:
		return nil
	case agent.IsVirtual(node):
		return t.swapImages(ctx, pod, left.images)
	case len(left.counted) > 0:
		return t.stop(ctx, pod, name, left.counted)
	case len(left.ignored) == 0:
		return nil
	case !podutil.IsPodTerminal(pod):
		// The phase is settled before the sidecars stop, since it never changes again.
		return t.settle(ctx, pod, left.failed)
	case left.anyCounted:
		name += "-rest"
	}
	return t.stop(ctx, pod, name, slices.DeleteFunc(left.ignored, func(sidecar string) bool {
		c, _ := agent.ContainerOf(pod, sidecar)
		return c.Status.State.Running == nil
	}))
}

func (t terminator) stop(ctx context.Context, pod *corev1.Pod, name string, sidecars []string) error {
	if len(sidecars) == 0 {
		return nil
	}
	if earlier, exists := t.requests.Get(kube.Key{Namespace: pod.Namespace, Name: name}); exists {
		if restarted(earlier, pod) {
			t.cluster.Warn(pod, "SidecarRestarted", "A sidecar was stopped and has been started again, which keeps the pod from finishing. "+
				"Have it exit with 0 on SIGTERM, or set "+ignoreEnv+"=true on it.")
		}
		return nil
	}
	r := &request{
		ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: name, OwnerReferences: []metav1.OwnerReference{{
			APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID, Controller: new(true),
		}}},
		Spec: v1alpha1.ContainerRecreateRequestSpec{PodName: pod.Name, Strategy: &v1alpha1.ContainerRecreateRequestStrategy{
			ForceRecreate: true, FailurePolicy: v1alpha1.ContainerRecreateRequestFailurePolicyIgnore,
		}},
	}
	for _, sidecar := range sidecars {
		r.Spec.Containers = append(r.Spec.Containers, v1alpha1.ContainerRecreateRequestContainer{Name: sidecar})
	}
	if err := recreate.Bind(r, pod).ToAggregate(); err != nil {
		return err
	}
	if _, err := t.requests.Create(ctx, r); !apierrors.IsAlreadyExists(err) {
		return err
	}
	return nil
}

func restarted(r *request, pod *corev1.Pod) bool {
	return slices.ContainsFunc(r.Status.ContainerRecreateStates, func(s v1alpha1.ContainerRecreateRequestContainerRecreateState) bool {
		c, _ := agent.ContainerOf(pod, s.Name)
		return s.IsKilled && c.Status.ContainerID != s.ContainerID
	})
}

func (t terminator) settle(ctx context.Context, pod *corev1.Pod, failed bool) error {
	pod = pod.DeepCopy()
	if pod.Status.Phase = corev1.PodSucceeded; failed {
		pod.Status.Phase = corev1.PodFailed
	}
	podutil.UpdatePodCondition(&pod.Status, &corev1.PodCondition{
		Type: terminatedCondition, Status: corev1.ConditionTrue, Message: "The main containers have decided the pod's phase.",
	})
	_, err := t.pods.UpdateStatus(ctx, pod)
	return err
}

func (t terminator) swapImages(ctx context.Context, pod *corev1.Pod, images map[string]string) error {
	var containers []corev1.Container
	for _, c := range pod.Spec.Containers {
		if image, swapped := images[c.Name]; swapped {
			containers = append(containers, corev1.Container{Name: c.Name, Image: image})
		}
	}
	if containers == nil {
		return nil
	}
	text, _ := json.Marshal(containers) // strings only
	_, err := t.pods.Patch(ctx, pod, types.StrategicMergePatchType, fmt.Appendf(nil, `{"metadata":{"uid":%q},"spec":{"containers":%s}}`, pod.UID, text))
	return err
}
