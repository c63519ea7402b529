package inplace

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
)

// CanHold reports whether a Hold would take the pod out of service.
func CanHold(pod *corev1.Pod) bool { return hasGate(pod, pub.KruisePodReady) }

// WithHold returns the pod with a hold put on or taken off, and whether its status is to be written.
func WithHold(pod *corev1.Pod, hold Hold, wanted bool, now time.Time) (*corev1.Pod, bool) {
	holds := holdsOn(pod)
	if !CanHold(pod) || slices.Contains(holds, hold) == wanted {
		return pod, false
	}
	if holds = slices.DeleteFunc(holds, func(h Hold) bool { return h == hold }); wanted {
		holds = append(holds, hold)
	}
	g := gates{pod: pod, now: now}
	if len(holds) == 0 {
		g.set(pub.KruisePodReady, true, "", "")
	} else {
		g.set(pub.KruisePodReady, false, "", string(encode(holds)))
	}
	return g.pod, g.changed
}
