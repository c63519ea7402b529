package podgroup

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kubernetes/pkg/apis/scheduling"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/advice"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler"
)

// taskStride puts all the pods of a task before those of the next.
const taskStride = 1 << 20

// Membership implements scheduler.Dialect.
func (s *Scheduling) Membership(pod *corev1.Pod) scheduler.Membership {
	member := scheduler.Membership{Gang: pod.Annotations[schedulingv1beta1.GroupNameAnnotation]}
	if member.Gang == "" {
		return member
	}
	// A pod can be heard of before the settings are first applied.
	rules := cmp.Or(s.settings, s.latest.Load())
	member.Role = advice.TaskOf(pod)
	if rules.PodPriority {
		member.Priority = podPriority(pod)
	}
	if text, set := pod.Annotations[batchv1alpha1.TaskIndexKey]; set {
		member.Index, _ = strconv.Atoi(text)
	}
	if text := keyOf(pod, schedulingv1beta1.PreemptableKey); text != "" {
		preemptable, _ := strconv.ParseBool(text) // a doubtful word protects
		member.Protected = !preemptable
	}
	member.Protected = member.Protected || rules.Conformance && critical(pod)
	if rules.Cooldown {
		member.ProtectedUntil = cooledDown(pod)
	}
	if known := s.groupOf(pod); known != nil {
		member.Unit, member.Constraint = unitOf(known.subgroups, pod), s.constraints[known.group.Queue()]
		if rules.TaskOrder {
			member.Index += taskStride * known.advice.Tasks.Turn(member.Role)
		}
	}
	return member
}

func (s *Scheduling) groupOf(pod *corev1.Pod) *record {
	return s.known[kube.Key{Namespace: pod.Namespace, Name: pod.Annotations[schedulingv1beta1.GroupNameAnnotation]}]
}

func keyOf(pod *corev1.Pod, key string) string { return cmp.Or(pod.Annotations[key], pod.Labels[key]) }

func podPriority(pod *corev1.Pod) int32 {
	// This orders the pods of one gang only, so a tenant gains nothing by it.
	if text, set := pod.Annotations[schedulingv1beta1.TaskPriorityAnnotation]; set {
		if priority, err := strconv.ParseInt(text, 10, 32); err == nil {
			return int32(priority)
		}
	}
	return *cmp.Or(pod.Spec.Priority, new(int32))
}

func critical(pod *corev1.Pod) bool {
	class := pod.Spec.PriorityClassName
	return pod.Namespace == metav1.NamespaceSystem || class == scheduling.SystemClusterCritical || class == scheduling.SystemNodeCritical
}

func cooledDown(pod *corev1.Pod) (at time.Time) {
	cooldown, err := time.ParseDuration(keyOf(pod, schedulingv1beta1.CooldownTimeKey))
	i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodScheduled && c.Status == corev1.ConditionTrue
	})
	if err != nil || i < 0 {
		return at
	}
	return pod.Status.Conditions[i].LastTransitionTime.Add(cooldown)
}
