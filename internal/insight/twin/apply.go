package twin

import (
	"errors"
	"slices"
	"strconv"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"fairlead.dev/fairlead/api"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/autogroup"
	"fairlead.dev/fairlead/internal/batch/lineage"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// Apply's errors for objects that it leaves out.
var (
	ErrNoBearing = errors.New("it is neither queued nor scheduled by Fairlead")
	ErrGated     = errors.New("pods that are queued one by one, or as a group, cannot be simulated before they exist")
)

var scheme = sync.OnceValue(api.NewScheme)

// podsPerNode is what a kubelet offers unless it is told otherwise.
const podsPerNode = "110"

// Delete supposes an object gone, with its dependents.
func (t *Trial) Delete(subject answer.Subject) {
	t.remove(t.Below(subject))
	t.Shadow.SupposeGone(KindOf(subject), KeyOf(subject))
	t.feed()
}

// Apply supposes an object stored as it is given, and does what its controller
// then would. One that has no UID is new, and is changed to have one.
func (t *Trial) Apply(obj *kube.Unstructured) error {
	defer t.feed()
	created := obj.GetUID() == ""
	if created {
		t.fresh(obj)
	} else {
		obj.SetGeneration(obj.GetGeneration() + 1)
	}
	typed, err := typedOf(obj)
	if err != nil {
		return err
	}
	subject := Name(obj.GroupVersionKind().GroupKind(), kube.KeyOf(obj))
	switch typed := typed.(type) {
	case *corev1.Node:
		register(typed)
	case *schedulingv1beta1.Queue:
		if typed.Default(); created {
			typed.Status.State = schedulingv1beta1.QueueOpen
		}
	case *busv1alpha1.Command:
		return t.command(typed)
	case *corev1.Pod:
		if created {
			return t.run(nil, typed)
		}
	}
	held := typed != nil && t.suppose(typed)
	queued, err := t.queue(subject, obj)
	if grouped := t.group(subject); err != nil || queued || grouped {
		return err
	}
	if template, count := replicasOf(typed); template != nil && created {
		pods := make([]*corev1.Pod, count)
		for i := range pods {
			pods[i] = &corev1.Pod{ObjectMeta: *template.ObjectMeta.DeepCopy(), Spec: template.Spec}
			pods[i].Namespace, pods[i].Name = subject.Namespace, subject.Name+"-"+strconv.Itoa(i)
			pods[i].OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(obj, obj.GroupVersionKind())}
		}
		return t.run(typed, pods...)
	} else if !held {
		return ErrNoBearing
	}
	return nil
}

// typedOf returns nil for a kind that has no Go type here.
func typedOf(obj *kube.Unstructured) (kube.Object, error) {
	empty, err := scheme().New(obj.GroupVersionKind())
	typed, ok := empty.(kube.Object)
	if runtime.IsNotRegisteredError(err) || !ok {
		return nil, nil
	}
	raw, err := obj.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return typed, kube.Decode(raw, typed)
}

// register takes a node's kubelet to be up, and the node controller to have seen it.
func register(node *corev1.Node) {
	if !node.Spec.Unschedulable {
		node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == corev1.TaintNodeUnschedulable })
	}
	status := &node.Status
	if len(status.Allocatable) == 0 {
		status.Allocatable = status.Capacity.DeepCopy()
	}
	if _, set := status.Allocatable[corev1.ResourcePods]; !set && status.Allocatable != nil {
		status.Allocatable[corev1.ResourcePods] = resource.MustParse(podsPerNode)
	}
	if len(status.Conditions) == 0 {
		status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
	}
	if node.Labels[corev1.LabelHostname] == "" {
		metav1.SetMetaDataLabel(&node.ObjectMeta, corev1.LabelHostname, node.Name)
	}
}

// command opens or closes a queue, and those below it that follow it.
func (t *Trial) command(c *busv1alpha1.Command) error {
	states := map[busv1alpha1.Action]schedulingv1beta1.QueueState{
		busv1alpha1.OpenQueueAction: schedulingv1beta1.QueueOpen, busv1alpha1.CloseQueueAction: schedulingv1beta1.QueueClosed,
	}
	if c.Target == nil || states[c.Action] == "" {
		return ErrNoBearing
	}
	found, ok := t.Shadow.Lookup(QueueKind, kube.Key{Name: c.Target.Name})
	if !ok {
		return ErrNoBearing
	}
	target := found.(*schedulingv1beta1.Queue)
	for _, queue := range append(lineage.Cached(kube.Watch[*schedulingv1beta1.Queue](t.Shadow.Cluster)).Descendants(target.Name), target) {
		if queue == target || c.Action == busv1alpha1.CloseQueueAction || queue.Annotations[schedulingv1beta1.ClosedByParentAnnotation] == "true" {
			queue = new(*queue)
			queue.Status.State = states[c.Action]
			t.Shadow.Suppose(queue)
		}
	}
	return nil
}

// queue gives a job the Workload that it calls for, and reports whether it is queued.
func (t *Trial) queue(subject answer.Subject, obj *kube.Unstructured) (bool, error) {
	if t.Drafter == nil {
		return false, nil
	}
	wl, err := t.Drafter.Draft(t.ctx, obj)
	if wl == nil || err != nil {
		return false, err
	}
	known := slices.DeleteFunc(t.workloadsOf(id(subject)), state.Finished)
	if len(known) == 0 {
		t.Shadow.Suppose(t.fresh(wl))
		return true, nil
	}
	edited := state.Edit(known[0])
	if edited.Spec.Priority, edited.Spec.PriorityClassRef = wl.Spec.Priority, wl.Spec.PriorityClassRef; !state.Reserved(edited) {
		wl.Spec.Active = edited.Spec.Active
		edited.Spec, edited.Annotations = wl.Spec, wl.Annotations
	}
	t.Shadow.Suppose(edited)
	return true, nil
}

// replicasOf returns the pods that one of Kubernetes' own controllers would make at once.
func replicasOf(obj kube.Object) (*corev1.PodTemplateSpec, int32) {
	switch obj := obj.(type) {
	case *batchv1.Job:
		if !ptr.Deref(obj.Spec.Suspend, false) {
			parallelism := ptr.Deref(obj.Spec.Parallelism, 1)
			return &obj.Spec.Template, max(0, min(parallelism, ptr.Deref(obj.Spec.Completions, parallelism), maxStandIns))
		}
	case *appsv1.Deployment:
		return &obj.Spec.Template, max(0, min(ptr.Deref(obj.Spec.Replicas, 1), maxStandIns))
	case *appsv1.StatefulSet:
		return &obj.Spec.Template, max(0, min(ptr.Deref(obj.Spec.Replicas, 1), maxStandIns))
	}
	return nil, 0
}

// run creates pods that are alike, if they are for Fairlead's scheduler, with the group that they would get.
func (t *Trial) run(controller metav1.Object, pods ...*corev1.Pod) error {
	if len(pods) == 0 {
		return nil
	}
	sample := pods[0]
	if sample.Labels[kueue.QueueNameLabel] != "" || controller != nil && controller.GetLabels()[kueue.QueueNameLabel] != "" {
		return ErrGated
	}
	if !slices.Contains(t.Scheduler.Names(), sample.Spec.SchedulerName) && sample.Spec.NodeName == "" {
		return ErrNoBearing
	}
	if t.Groups != nil && sample.Spec.NodeName == "" && sample.Annotations[schedulingv1beta1.GroupNameAnnotation] == "" {
		group, err := autogroup.Draft(t.Shadow.Cluster, sample, controller)
		if err != nil {
			return err
		}
		t.Shadow.Suppose(t.fresh(group))
		for _, pod := range pods {
			metav1.SetMetaDataAnnotation(&pod.ObjectMeta, schedulingv1beta1.GroupNameAnnotation, group.Name)
		}
	}
	for _, pod := range pods {
		if err := t.create(pod); err != nil {
			return err
		}
	}
	return nil
}

// Waiting lists the jobs that have yet to start, with the gang or the Workload by which each waits.
func (t *Trial) Waiting() map[answer.Subject]Waiter {
	waiting := map[answer.Subject]Waiter{}
	for g := range t.Gangs {
		if w := g.Wait(); w != nil && !w.Spare {
			waiting[t.JobOfGang(g)] = Waiter{Gang: g}
		}
	}
	if t.Queued != nil {
		for _, wl := range t.Queued.List() {
			if !state.MayRun(wl) && !state.Finished(wl) {
				waiting[JobOf(WorkloadKind, wl)] = Waiter{Workload: wl}
			}
		}
	}
	return waiting
}

// Waiter is one of two things.
type Waiter struct {
	Gang     *schedule.Gang
	Workload *kueue.Workload
}
