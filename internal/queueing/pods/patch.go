package pods

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"gomodules.xyz/jsonpatch/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// Pods are only ever patched: an update would drop the fields of a newer Kubernetes.

// change is a waiting pod and the directives that it is to start with.
type change struct {
	pod        *corev1.Pod
	directives workload.Directives
}

// patch lifts the gate and adds the directives in one write. It is a JSON patch
// because no other kind can append a toleration without restating the rest.
func (c change) patch() ([]byte, error) {
	pod := c.pod
	var before, after corev1.PodTemplateSpec
	workload.DirectivesOf(&corev1.PodTemplateSpec{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec}).Store(&before)
	c.directives.Store(&after)
	after.Spec.SchedulingGates = slices.DeleteFunc(slices.Clone(after.Spec.SchedulingGates), ownGate)
	if !parented(pod) && !slices.Contains(pod.Finalizers, kueue.PodFinalizer) {
		before.Finalizers, after.Finalizers = pod.Finalizers, append(slices.Clone(pod.Finalizers), kueue.PodFinalizer)
	}
	// The patch counts positions in lists, so it holds only for this version of the pod.
	after.ResourceVersion = pod.ResourceVersion

	from, fromErr := json.Marshal(before)
	to, toErr := json.Marshal(after)
	operations, err := jsonpatch.CreatePatch(from, to)
	if err = errors.Join(fromErr, toErr, err); err != nil {
		return nil, err
	}
	return json.Marshal(operations)
}

func (c *controller) startPod(ctx context.Context, start change) error {
	patch, err := start.patch()
	if err == nil && !c.pods.Deleting(start.pod) {
		_, err = c.pods.Patch(ctx, start.pod, types.JSONPatchType, patch)
	}
	return kube.UnlessGone(err)
}

func (c *controller) stopPod(ctx context.Context, pod *corev1.Pod, reason, message string) error {
	if !hasCondition(pod, kueue.PodTerminationTarget) {
		patch, err := json.Marshal(struct {
			Metadata metav1.ObjectMeta `json:"metadata"`
			Status   corev1.PodStatus  `json:"status"`
		}{metav1.ObjectMeta{UID: pod.UID}, corev1.PodStatus{Conditions: []corev1.PodCondition{{
			Type: kueue.PodTerminationTarget, Status: corev1.ConditionTrue, Reason: reason, Message: message, LastTransitionTime: state.Stamp(time.Now()),
		}}}})
		if err == nil {
			_, err = c.pods.Patch(ctx, pod, types.StrategicMergePatchType, patch, "status")
		}
		if err != nil {
			return kube.UnlessGone(err)
		}
	}
	return c.pods.Delete(ctx, pod)
}

func (s *step) showQueue(ctx context.Context, pod *corev1.Pod) error {
	patch := fmt.Appendf(nil, `{"metadata":{"uid":%q,"labels":{%q:%q}}}`, pod.UID, kueue.QueueNameLabel, s.workload.Spec.QueueName)
	_, err := s.controller.pods.Patch(kube.InLane(ctx, kube.Background), pod, types.MergePatchType, patch)
	return kube.UnlessGone(err)
}

func (c *controller) releasePod(ctx context.Context, pod *corev1.Pod) error {
	patch := fmt.Appendf(nil, `{"metadata":{"uid":%q,"$deleteFromPrimitiveList/finalizers":[%q]}}`, pod.UID, kueue.PodFinalizer)
	_, err := c.pods.Patch(ctx, pod, types.StrategicMergePatchType, patch)
	return kube.UnlessGone(err)
}
