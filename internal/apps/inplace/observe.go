package inplace

import (
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/internal/engine/rollout"
)

// StateOf returns a pod's lifecycle state.
func StateOf(pod *corev1.Pod) rollout.State { return rollout.State(pod.Labels[pub.LifecycleStateKey]) }

func setState(pod *corev1.Pod, state rollout.State, now time.Time) {
	metav1.SetMetaDataLabel(&pod.ObjectMeta, pub.LifecycleStateKey, string(state))
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, pub.LifecycleTimestampKey, now.UTC().Format(time.RFC3339))
}

func marksOf(pod *corev1.Pod) rollout.Marks {
	return rollout.Marks{Labels: pod.Labels, Finalizers: pod.Finalizers}
}

// Prepare gives a pod that is being created its first lifecycle state and the
// KruisePodReady gate. The InPlaceUpdateReady gate is the workload's to add.
func Prepare(pod *corev1.Pod, hooks rollout.Hooks, now time.Time) {
	AddGate(pod, pub.KruisePodReady)
	setState(pod, hooks.Settle(rollout.PreparingNormal, marksOf(pod), false), now)
}

// Observe says how a pod counts in a rollout, but for Updated, Priority, Scatter
// and Domains. If only minReady keeps it from being available, it returns until when.
func Observe(pod *corev1.Pod, hooks rollout.Hooks, minReady time.Duration, now time.Time) (seen rollout.Pod, availableAt time.Time) {
	seen = rollout.Pod{Name: pod.Name, State: StateOf(pod), Updating: Updating(pod), Created: pod.CreationTimestamp.Time}
	_, seen.Marked = pod.Labels[pub.SpecifiedDeleteKey]
	seen.Held = seen.State == rollout.PreparingUpdate && hooks.InPlaceUpdate.Holds(marksOf(pod)) ||
		seen.State == rollout.PreparingDelete && hooks.PreDelete.Holds(marksOf(pod))
	if cost, ok := pod.Annotations[corev1.PodDeletionCost]; ok {
		seen.Cost, _ = strconv.Atoi(cost)
	}
	for i := range pod.Status.ContainerStatuses {
		seen.Restarts = max(seen.Restarts, int(pod.Status.ContainerStatuses[i].RestartCount))
	}
	switch {
	case pod.Spec.NodeName == "":
		seen.Stage = rollout.Unscheduled
	case pod.Status.Phase == corev1.PodRunning:
		seen.Stage = rollout.Running
	case pod.Status.Phase == corev1.PodUnknown:
		seen.Stage = rollout.Unknown
	default:
		seen.Stage = rollout.Pending
	}
	// A kubelet may report Ready from before it saw a gate close.
	seen.Ready = pod.Status.Phase == corev1.PodRunning && podutil.IsPodReady(pod) &&
		!conditionIs(pod, pub.InPlaceUpdateReady, corev1.ConditionFalse) && !conditionIs(pod, pub.KruisePodReady, corev1.ConditionFalse)
	if !seen.Ready {
		return seen, time.Time{}
	}
	seen.ReadySince = podutil.GetPodReadyCondition(pod.Status).LastTransitionTime.Time
	if seen.Updating || !seen.State.Serving() {
		return seen, time.Time{}
	}
	if at := seen.ReadySince.Add(minReady); minReady > 0 && at.After(now) {
		return seen, at
	}
	seen.Available = true
	return seen, time.Time{}
}
