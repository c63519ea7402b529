package diagnosis

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/status"
)

// maxPods keeps an agent that fails everywhere from filling the screen.
const maxPods = 3

// Pods says why the selected pods are not ready.
func Pods(ctx context.Context, c *kube.Cluster, namespace string, selector *metav1.LabelSelector) (faults []status.Fault) {
	all, _ := kube.ClientFor[*corev1.Pod](c).FetchAll(ctx, namespace, metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(selector)})
	for _, pod := range all {
		if !podutil.IsPodReady(pod) && kube.Live(pod) && len(faults) < maxPods {
			problem, remedy := trouble(pod)
			faults = append(faults, fault("the pod "+pod.Name+" "+problem, remedy)...)
		}
	}
	return faults
}

// trouble says why a pod is not ready.
func trouble(pod *corev1.Pod) (problem, remedy string) {
	if _, scheduled := podutil.GetPodCondition(&pod.Status, corev1.PodScheduled); scheduled != nil && scheduled.Status == corev1.ConditionFalse {
		return "has no node: " + scheduled.Message, "make room for it, or change its requests, nodeSelector or tolerations"
	}
	logs := fmt.Sprintf("`kubectl logs -n %s %s --all-containers`", pod.Namespace, pod.Name)
	unfinished := slices.DeleteFunc(slices.Clone(pod.Status.InitContainerStatuses), func(c corev1.ContainerStatus) bool { return c.Ready })
	for _, container := range append(unfinished, pod.Status.ContainerStatuses...) {
		waiting, ended := container.State.Waiting, container.State.Terminated
		if waiting != nil {
			ended = container.LastTerminationState.Terminated
		}
		switch {
		case waiting != nil && strings.Contains(waiting.Reason, "Image"):
			return fmt.Sprintf("cannot get its image %s: %s", container.Image, waiting.Message), "check image.repository, image.tag and image.pullSecrets"
		case ended != nil && ended.Reason == "OOMKilled":
			return "ran out of memory", "raise its memory limit, or remove that"
		case ended != nil:
			text := strings.TrimSpace(ended.Message)
			return fmt.Sprintf("exits with code %d: %.500s", ended.ExitCode, text[strings.LastIndexByte(text, '\n')+1:]), "mend what that says; " + logs + " has the rest"
		case waiting != nil && waiting.Message != "":
			return "cannot start: " + waiting.Message, fmt.Sprintf("read the Events in `kubectl describe pod -n %s %s`", pod.Namespace, pod.Name)
		}
	}
	return "is not ready", "wait if it has just started; otherwise read " + logs
}
