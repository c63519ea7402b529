package subset

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podstate "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/engine/moment"
)

// Clock is the time of one pass, and learns when the next is due.
type Clock struct {
	Now time.Time
	// Next is the earliest time asked about that has not come, or zero.
	Next time.Time
}

// Past reports whether d has gone by since a time.
func (c *Clock) Past(since metav1.Time, d time.Duration) bool {
	due := since.Add(d)
	if due.After(c.Now) {
		c.Next = moment.Sooner(c.Next, due)
	}
	return !due.After(c.Now)
}

// Stuck reports whether the scheduler has found no node for pod for as long as patience.
func (c *Clock) Stuck(pod *corev1.Pod, patience time.Duration) bool {
	return Unschedulable(pod) && c.Past(pod.CreationTimestamp, patience)
}

// Unschedulable reports whether a scheduler has found no node for a pod.
func Unschedulable(pod *corev1.Pod) bool {
	_, scheduled := podstate.GetPodCondition(&pod.Status, corev1.PodScheduled)
	return pod.Spec.NodeName == "" && scheduled != nil && scheduled.Reason == corev1.PodReasonUnschedulable
}

// FullSince returns when a subset was found unable to place a pod, if that still stands.
func FullSince(conditions []v1alpha1.SubsetCondition) (since metav1.Time, full bool) {
	for _, c := range conditions {
		if c.Type == v1alpha1.SubsetSchedulable && c.Status == corev1.ConditionFalse {
			return c.LastTransitionTime, true
		}
	}
	return since, false
}

// Resting reports whether a subset was found full less than rest ago.
func (c *Clock) Resting(conditions []v1alpha1.SubsetCondition, rest time.Duration) bool {
	since, full := FullSince(conditions)
	return full && !c.Past(since, rest)
}

// Conditions returns a subset's conditions: the stored ones, unless they are no longer true.
func (c *Clock) Conditions(stored []v1alpha1.SubsetCondition, full bool) []v1alpha1.SubsetCondition {
	if _, was := FullSince(stored); was == full && len(stored) > 0 {
		return stored
	}
	condition := v1alpha1.SubsetCondition{Type: v1alpha1.SubsetSchedulable, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(c.Now)}
	if full {
		condition.Status, condition.Reason = corev1.ConditionFalse, corev1.PodReasonUnschedulable
		condition.Message = "the scheduler found no node for some of the subset's pods in time"
	}
	return []v1alpha1.SubsetCondition{condition}
}
