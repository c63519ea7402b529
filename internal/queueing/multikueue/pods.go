package multikueue

import (
	"cmp"
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	podapi "k8s.io/kubernetes/pkg/api/v1/pod"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/pods"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// podJob is a pod or a pod group. Each pod stays gated here, and shows the status of its twin in the worker.
type podJob struct {
	*pods.Unit
	gated pods.Delegator
	wl    *kueue.Workload
}

func (j *podJob) resource() kube.Resource { return j.Resource }

func (j *podJob) name() string {
	if j.Grouped {
		return ""
	}
	return j.Pods[0].Name
}

// open returns the pods that have yet to run, or to end.
func (j *podJob) open() []*corev1.Pod {
	return slices.DeleteFunc(slices.Clone(j.Pods), func(pod *corev1.Pod) bool { return !kube.Live(pod) })
}

func twinOf(pod *corev1.Pod, offered *kueue.Workload) (*kube.Unstructured, error) {
	twin := pods.Copy(pod, offered)
	metav1.SetMetaDataAnnotation(&twin.ObjectMeta, originUIDAnnotation, string(pod.UID))
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(twin)
	return marked(&kube.Unstructured{Object: fields}, offered), err
}

func byOrigin(made []*kube.Unstructured) map[types.UID]*kube.Unstructured {
	twins := make(map[types.UID]*kube.Unstructured, len(made))
	for _, twin := range made {
		twins[types.UID(twin.GetAnnotations()[originUIDAnnotation])] = twin
	}
	return twins
}

// samples has one pod of each role.
func (j *podJob) samples(offered *kueue.Workload) (samples []*kube.Unstructured, _ error) {
	seen := map[string]bool{}
	for _, pod := range j.open() {
		if role := pod.Annotations[kueue.RoleHashAnnotation]; !seen[role] {
			twin, err := twinOf(pod, offered)
			if err != nil {
				return nil, err
			}
			samples, seen[role] = append(samples, twin), true
		}
	}
	return samples, nil
}

// supply gives each open pod a twin, a second time only in a group, and removes those of pods that were deleted.
func (j *podJob) supply(ctx context.Context, there *remoteClient, offered *kueue.Workload, made []*kube.Unstructured) error {
	strays, taken := byOrigin(made), map[string]bool{}
	for _, pod := range j.Pods {
		if pod.DeletionTimestamp == nil || pod.Status.Phase == corev1.PodSucceeded {
			delete(strays, pod.UID)
		}
	}
	for _, stray := range strays {
		if err := remove(ctx, there, stray); err != nil {
			return err
		}
	}
	if !j.Grouped && len(offered.OwnerReferences) > 0 {
		return nil
	}
	for _, twin := range made {
		taken[twin.GetName()] = true
	}
	return kube.Each(ctx, slices.DeleteFunc(j.open(), func(pod *corev1.Pod) bool { return taken[pod.Name] }), func(ctx context.Context, pod *corev1.Pod) error {
		if len(pods.Copy(pod, offered).Spec.SchedulingGates) > 0 {
			return nil // nobody would lift them there
		}
		twin, err := twinOf(pod, offered)
		if err == nil {
			_, err = there.Submit(ctx, twin)
		}
		return err
	})
}

func (j *podJob) mirror(ctx context.Context, offered *kueue.Workload, made []*kube.Unstructured) (done bool, err error) {
	var end *metav1.Condition
	if offered != nil {
		end = state.True(offered, kueue.WorkloadFinished)
	}
	twins, statuses := byOrigin(made), map[*corev1.Pod]*corev1.PodStatus{}
	for _, pod := range j.open() {
		twin := &corev1.Pod{}
		if found := twins[pod.UID]; found != nil {
			if err := runtime.DefaultUnstructuredConverter.FromUnstructured(found.Object, twin); err != nil {
				return false, err
			}
		}
		switch there := twin.Name != "" && !pods.Withdrawn(twin); {
		case there && (end == nil || podapi.IsPodTerminal(twin) || ranToItsEnd(offered)):
			// An end here finishes the Workload, or leads back to this.
			statuses[pod], done = shown(pod, &twin.Status), done || end != nil || podapi.IsPodTerminal(twin)
		case end != nil && end.Reason != kueue.ReasonOwnerNotFound: // or it would wait behind its gate for ever
			last := &corev1.PodStatus{Phase: corev1.PodFailed, Reason: end.Reason, Message: end.Message}
			if end.Reason == kueue.ReasonSucceeded && !j.Grouped { // a group keeps its twins, so this pod came too late to run
				last.Phase = corev1.PodSucceeded
			}
			statuses[pod] = shown(pod, last)
		default:
			statuses[pod] = shown(pod, &corev1.PodStatus{})
		}
	}
	return done || end != nil && j.succeeded(), kube.Each(ctx, j.open(), func(ctx context.Context, pod *corev1.Pod) error {
		err := j.gated.SetStatus(ctx, pod, statuses[pod])
		if apierrors.IsInvalid(err) { // a container that has ended cannot start again in one step
			return errors.Join(err, j.reset(ctx, pod))
		}
		return err
	})
}

// succeeded reports whether the pods here are enough to finish the Workload, with a count that covers all its runs.
func (j *podJob) succeeded() bool {
	var left int32
	for _, set := range j.wl.Spec.PodSets {
		left += set.Count
	}
	for _, pod := range j.Pods {
		if pod.Status.Phase == corev1.PodSucceeded && !pods.Withdrawn(pod) && slices.Contains(pod.Finalizers, kueue.PodFinalizer) {
			left--
		}
	}
	return j.Grouped && left <= 0
}

func (j *podJob) reset(ctx context.Context, pod *corev1.Pod) error {
	return j.gated.SetStatus(ctx, pod, shown(pod, &corev1.PodStatus{}))
}

func (j *podJob) stop(ctx context.Context) error { return kube.Each(ctx, j.open(), j.reset) }

// shown returns pod's status with what a kubelet has reported of its twin.
func shown(pod *corev1.Pod, twin *corev1.PodStatus) *corev1.PodStatus {
	status := pod.Status
	status.Phase, status.Reason, status.Message, status.StartTime = cmp.Or(twin.Phase, corev1.PodPending), twin.Reason, twin.Message, twin.StartTime
	status.HostIP, status.HostIPs, status.PodIP, status.PodIPs = twin.HostIP, twin.HostIPs, twin.PodIP, twin.PodIPs
	status.InitContainerStatuses, status.ContainerStatuses = twin.InitContainerStatuses, twin.ContainerStatuses

	status.Conditions = nil
	for _, c := range pod.Status.Conditions {
		if slices.Contains(pod.Spec.ReadinessGates, corev1.PodReadinessGate{ConditionType: c.Type}) {
			status.Conditions = append(status.Conditions, c)
		}
	}
	own := len(status.Conditions)
	// Unschedulable would have an autoscaler add nodes here.
	if _, scheduled := podapi.GetPodCondition(twin, corev1.PodScheduled); scheduled == nil || scheduled.Status != corev1.ConditionTrue {
		_, waiting := podapi.GetPodCondition(&pod.Status, corev1.PodScheduled)
		if waiting == nil || waiting.Reason != corev1.PodReasonSchedulingGated {
			waiting = &corev1.PodCondition{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonSchedulingGated, LastTransitionTime: metav1.Now()}
		}
		status.Conditions = append(status.Conditions, *waiting)
		return &status
	}
	for _, c := range twin.Conditions {
		if !slices.ContainsFunc(status.Conditions[:own], func(kept corev1.PodCondition) bool { return kept.Type == c.Type }) {
			c.ObservedGeneration = 0
			status.Conditions = append(status.Conditions, c)
		}
	}
	return &status
}
