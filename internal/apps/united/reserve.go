package united

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	podstate "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/subset"
)

func reserved(pod *corev1.Pod) bool { return pod.Labels[v1alpha1.ReservedPodLabelKey] == "true" }

func ready(pod *corev1.Pod) bool { return podstate.IsPodReady(pod) }

func (p *pass) updated(pod *corev1.Pod) bool {
	return pod.Labels[v1alpha1.ControllerRevisionHashLabelKey] == p.history.Update.Name
}

func count(pods []*corev1.Pod, holds func(*corev1.Pod) bool) (n int) {
	for _, pod := range pods {
		if holds(pod) {
			n++
		}
	}
	return n
}

// reserve labels the pods that need a stand-in, and releases those that have proved that they no longer do.
func (p *pass) reserve(ctx context.Context, s *part, how strategy, stored []v1alpha1.SubsetCondition) (err error) {
	patience := how.patience
	if _, full := subset.FullSince(stored); full {
		patience = 0
	}
	for i, pod := range s.pods {
		want := how.reserving && p.clock.Stuck(pod, patience)
		if how.reserving && reserved(pod) {
			want = !ready(pod) || !p.updated(pod) || !p.clock.Past(podstate.GetPodReadyCondition(pod.Status).LastTransitionTime, how.rest)
		}
		if want == reserved(pod) {
			continue
		}
		patch := fmt.Appendf(nil, `{"metadata":{"uid":%q,"labels":{%q:"%t"}}}`, pod.UID, v1alpha1.ReservedPodLabelKey, want)
		if s.pods[i], err = p.pods.Patch(ctx, pod, types.MergePatchType, patch); err != nil {
			return err
		}
	}
	return nil
}
