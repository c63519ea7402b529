package twin

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	quotav1 "k8s.io/apiserver/pkg/quota/v1"
	podresources "k8s.io/component-helpers/resource"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/job"
	"fairlead.dev/fairlead/internal/batch/job/lifecycle"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler"
)

const (
	// namespaceSelector is read by the API server's plugin PodNodeSelector.
	namespaceSelector = "scheduler.alpha.kubernetes.io/node-selector"
	// maxStandIns bounds the pods that are imagined for a group.
	maxStandIns = 10000
)

// fresh makes obj look as if it had just been created.
func (t *Trial) fresh(obj kube.Object) kube.Object {
	t.made++
	obj.SetUID(types.UID("supposed-" + strconv.Itoa(t.made)))
	obj.SetCreationTimestamp(metav1.NewTime(t.Began).Rfc3339Copy())
	obj.SetGeneration(1)
	return obj
}

// create does what the API server does with a new pod, as far as placement can tell.
func (t *Trial) create(pod *corev1.Pod) error {
	requests, err := t.pricer.Requests(pod.Namespace, &pod.Spec)
	if err != nil {
		return err
	}
	pod.Spec = *resources.WithRequests(&pod.Spec)
	// What LimitRanges and RuntimeClasses add counts the same wherever it stands.
	added := quotav1.SubtractWithNonNegativeResult(requests, podresources.PodRequests(pod, podresources.PodResourcesOptions{}))
	if added = quotav1.RemoveZeros(added); len(added) > 0 {
		pod.Spec.Overhead = quotav1.Add(pod.Spec.Overhead, added)
	}
	if pod.Spec.PriorityClassName != "" {
		pod.Spec.Priority = new(t.priorityOf(pod.Spec.PriorityClassName))
	}
	if namespace, err := t.namespaces.Get(pod.Namespace); err == nil && namespace.Annotations[namespaceSelector] != "" {
		selector, _ := labels.ConvertSelectorToLabelsMap(namespace.Annotations[namespaceSelector]) // a bad one adds nothing
		pod.Spec.NodeSelector = labels.Merge(pod.Spec.NodeSelector, selector)
	}
	t.Shadow.Suppose(t.fresh(pod))
	return nil
}

func (t *Twin) priorityOf(class string) int32 {
	if priority, err := t.Priorities.Get(class); err == nil {
		return priority.Value
	}
	return 0
}

// gangJob returns a Volcano Job with its defaults, or nil if the subject is none.
func (t *Twin) gangJob(subject answer.Subject) *batchv1alpha1.Job {
	if t.jobs == nil || KindOf(subject) != GangJobKind {
		return nil
	}
	stored, ok := t.jobs.Get(KeyOf(subject))
	if !ok {
		return nil
	}
	stored = stored.DeepCopy()
	stored.Default()
	return stored
}

// group makes or updates the PodGroup of a Volcano Job that may have one, and reports whether the subject is such a Job.
func (t *Trial) group(subject answer.Subject) bool {
	j := t.gangJob(subject)
	if j == nil {
		return false
	}
	if granted, err := t.grants.For(t.ctx, j); err != nil || granted.Withheld != "" {
		return true
	}
	group := job.NewGroup(j, lifecycle.GroupSpec(&j.Spec, nil, t.priorityOf))
	if known := t.groupsOf(id(subject)); len(known) > 0 {
		annotations := group.Annotations
		group.ObjectMeta, group.Status = known[0].ObjectMeta, known[0].Status
		group.Annotations = annotations
		t.suppose(group)
	} else if j.Status.State.Phase == "" || j.Status.State.Phase == batchv1alpha1.JobPending {
		t.Shadow.Suppose(t.fresh(group))
	}
	return true
}

// suppose is for a changed object. A group keeps the admission that it has got in this trial.
func (t *Trial) suppose(obj kube.Object) bool {
	if group, ok := obj.(*schedulingv1beta1.PodGroup); ok {
		if g := t.Gang(kube.KeyOf(group).String()); g != nil && g.Phase() != schedule.Queued && group.Status.Phase == schedulingv1beta1.PodGroupPending {
			group.Status.Phase = schedulingv1beta1.PodGroupInqueue
		}
	}
	return t.Shadow.Suppose(obj)
}

// populate makes the pods that an admitted gang lacks.
func (t *Trial) populate(g *schedule.Gang) {
	key := scheduler.KeyOf(g)
	group, ok := t.Groups.Get(key)
	if !ok {
		return
	}
	var pods []*corev1.Pod
	if j := t.gangJob(JobOf(GroupKind, group)); j != nil {
		granted, _ := t.grants.For(t.ctx, j) // without it the pods are not steered
		pods = job.FirstPods(j, group.Name, granted)
	} else if metav1.GetControllerOfNoCopy(group) != nil && len(t.podsOf(id(Name(GroupKind, key)))) == 0 {
		pods = t.standIns(group, g)
	}
	for _, pod := range pods {
		if _, exists := t.Pods.Get(kube.KeyOf(pod)); !exists && t.create(pod) != nil {
			return
		}
	}
}

// standIns are equal parts of a group's minimum, for an operator that creates its pods only once the group is admitted.
func (t *Trial) standIns(group *schedulingv1beta1.PodGroup, g *schedule.Gang) (pods []*corev1.Pod) {
	spec, requests := g.Spec(), corev1.ResourceList{}
	for d, amount := range spec.MinResources.All {
		if name := corev1.ResourceName(t.Space.Name(d)); d != vector.Pods && !strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix) {
			requests[name] = resources.Quantity(name, amount/int64(max(spec.MinPods, 1)))
		}
	}
	maps.DeleteFunc(requests, func(_ corev1.ResourceName, q resource.Quantity) bool { return q.IsZero() })
	var roles []string
	for _, role := range slices.Sorted(maps.Keys(spec.MinByRole)) {
		roles = append(roles, slices.Repeat([]string{role}, min(spec.MinByRole[role], maxStandIns))...)
	}
	for i := range min(spec.MinPods, maxStandIns) {
		role := "pod"
		if i < len(roles) {
			role = cmp.Or(roles[i], role)
		}
		pods = append(pods, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: group.Namespace, Name: group.Name + "-" + strconv.Itoa(i), OwnerReferences: group.OwnerReferences,
				Annotations: map[string]string{schedulingv1beta1.GroupNameAnnotation: group.Name, batchv1alpha1.TaskSpecKey: role},
			},
			Spec: corev1.PodSpec{SchedulerName: scheduler.Name, Containers: []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: requests}}}},
		})
	}
	return pods
}
