package advice

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/settings"
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/scheduler/filters"
)

// Tasks is which of a group's tasks would share nodes, which would not, and which go first.
type Tasks struct {
	together, apart relation
	order           []string
}

// relation is sets of tasks. A set of one relates that task's pods to each other.
type relation [][]string

func readRelation(text string) (r relation) {
	for set := range strings.SplitSeq(text, ";") {
		if tasks := settings.List(set); len(tasks) > 0 {
			r = append(r, tasks)
		}
	}
	return r
}

func (r relation) partners(task string) map[string]bool {
	partners := map[string]bool{}
	for _, set := range r {
		if slices.Contains(set, task) {
			for _, other := range set {
				if other != task || len(set) == 1 {
					partners[other] = true
				}
			}
		}
	}
	return partners
}

// ReadTasks reads a group's annotations.
func ReadTasks(annotations map[string]string) Tasks {
	return Tasks{
		readRelation(annotations[schedulingv1beta1.TaskAffinityAnnotation]),
		readRelation(annotations[schedulingv1beta1.TaskAntiAffinityAnnotation]),
		settings.List(annotations[schedulingv1beta1.TaskOrderAnnotation]),
	}
}

// Turn is lower for a task that is placed earlier. Those not listed come last.
func (t Tasks) Turn(task string) int {
	if i := slices.Index(t.order, task); i >= 0 {
		return i
	}
	return len(t.order)
}

// TaskOf returns a pod's role in its group.
func TaskOf(pod *corev1.Pod) string {
	return cmp.Or(pod.Annotations[batchv1alpha1.TaskSpecKey], pod.Labels[batchv1alpha1.TaskSpecKey])
}

func (a *Advisor) tasks(pod *corev1.Pod, t Tasks) filters.Advice {
	if a.Settings.TaskAffinity == 0 || len(t.together)+len(t.apart) == 0 {
		return filters.Advice{}
	}
	const key = schedulingv1beta1.GroupNameAnnotation
	friends, foes := t.together.partners(TaskOf(pod)), t.apart.partners(TaskOf(pod))
	return filters.Advice{Score: each(a.Settings.TaskAffinity, func(n *placement.Node) (opinion float64) {
		for other := range filters.PodsOn(n) {
			switch {
			case other.Namespace != pod.Namespace || other.Annotations[key] != pod.Annotations[key]:
			case foes[TaskOf(other)]:
				return -1
			case friends[TaskOf(other)]:
				opinion = 1
			}
		}
		return opinion
	})}
}
