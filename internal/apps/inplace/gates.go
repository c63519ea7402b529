package inplace

import (
	"encoding/json"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/internal/engine/rollout"
)

const startReason = "StartInPlaceUpdate"

// Hold is one party's reason to keep KruisePodReady false.
type Hold struct {
	UserAgent string `json:"userAgent"`
	Key       string `json:"key"`
}

var updateHold, deleteHold = Hold{"Lifecycle", "preUpdateHook"}, Hold{"Lifecycle", "preDeleteHook"}

func hasGate(pod *corev1.Pod, gate corev1.PodConditionType) bool {
	return slices.Contains(pod.Spec.ReadinessGates, corev1.PodReadinessGate{ConditionType: gate})
}

// AddGate gives a pod that is being created a readiness gate, unless it has it.
func AddGate(pod *corev1.Pod, gate corev1.PodConditionType) {
	if !hasGate(pod, gate) {
		pod.Spec.ReadinessGates = append(pod.Spec.ReadinessGates, corev1.PodReadinessGate{ConditionType: gate})
	}
}

func conditionIs(pod *corev1.Pod, kind corev1.PodConditionType, status corev1.ConditionStatus) bool {
	_, c := podutil.GetPodCondition(&pod.Status, kind)
	return c != nil && c.Status == status
}

func holdsOn(pod *corev1.Pod) (holds []Hold) {
	if _, c := podutil.GetPodCondition(&pod.Status, pub.KruisePodReady); c != nil && c.Message != "" {
		_ = json.Unmarshal([]byte(c.Message), &holds)
	}
	return holds
}

// gates collects changes to a pod's conditions, and copies the pod only if there are any.
type gates struct {
	pod     *corev1.Pod
	now     time.Time
	changed bool
}

func (g *gates) set(kind corev1.PodConditionType, open bool, reason, message string) {
	wanted := corev1.PodCondition{Type: kind, Status: corev1.ConditionFalse, Reason: reason, Message: message, LastTransitionTime: metav1.NewTime(g.now)}
	if open {
		wanted.Status = corev1.ConditionTrue
	}
	i, c := podutil.GetPodCondition(&g.pod.Status, kind)
	if c != nil && c.Status == wanted.Status {
		if kind != pub.KruisePodReady || open || c.Message == message {
			return
		}
		wanted.LastTransitionTime = c.LastTransitionTime
	}
	if !g.changed {
		g.pod, g.changed = g.pod.DeepCopy(), true
	}
	if c == nil {
		g.pod.Status.Conditions = append(g.pod.Status.Conditions, wanted)
	} else {
		g.pod.Status.Conditions[i] = wanted
	}
	// The kubelet would get to this too, but by then the containers might be stopping.
	if !open && conditionIs(g.pod, corev1.PodReady, corev1.ConditionTrue) {
		g.set(corev1.PodReady, false, "ReadinessGatesNotReady", "")
	}
}

func (g *gates) setUpdating(updating bool) {
	switch {
	case !hasGate(g.pod, pub.InPlaceUpdateReady):
	case updating:
		g.set(pub.InPlaceUpdateReady, false, startReason, "")
	default:
		g.set(pub.InPlaceUpdateReady, true, "", "")
	}
}

// hold makes the lifecycle's holds follow the pod's state, and leaves those of others.
func (g *gates) hold(state rollout.State, hooks rollout.Hooks) {
	if !hasGate(g.pod, pub.KruisePodReady) {
		return
	}
	before := holdsOn(g.pod)
	holds := slices.Clone(before)
	keep := func(hold Hold, wanted bool) {
		if !wanted {
			holds = slices.DeleteFunc(holds, func(h Hold) bool { return h == hold })
		} else if !slices.Contains(holds, hold) {
			holds = append(holds, hold)
		}
	}
	keep(updateHold, hooks.InPlaceUpdate.NotReady && (state == rollout.PreparingUpdate ||
		(state == rollout.Updating || state == rollout.Updated) && slices.Contains(before, updateHold)))
	keep(deleteHold, hooks.PreDelete.NotReady && state == rollout.PreparingDelete)
	if len(holds) == 0 {
		g.set(pub.KruisePodReady, true, "", "")
	} else if !slices.Equal(holds, before) {
		g.set(pub.KruisePodReady, false, "", string(encode(holds)))
	}
}
