package e2e

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"

	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/test/harness"
)

func TestInPlaceUpdateLeavesServerSideApplyWorking(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	rollOut := func(image string) []*corev1.Pod {
		e.MustApply(fmt.Sprintf(`{apiVersion: apps.kruise.io/v1alpha1, kind: CloneSet, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}},
  updateStrategy: {type: InPlaceIfPossible}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: %q}]}}}}`, image))
		harness.Await(e, "web", "to roll out", func(set *kruise.CloneSet) bool {
			return set.Status.ObservedGeneration == set.Generation && set.Status.UpdatedReadyReplicas == 2
		})
		return harness.List[*corev1.Pod](e)
	}
	apply := func(pod *corev1.Pod, labels map[string]string) (*corev1.Pod, error) {
		return e.Clientset.CoreV1().Pods(e.Namespace).Apply(e.Ctx, applycorev1.Pod(pod.Name, e.Namespace).WithLabels(labels), metav1.ApplyOptions{FieldManager: "tool"})
	}
	_, err := apply(rollOut("app:1")[0], map[string]string{"mine": "yes"})
	e.Must(err)

	pods := rollOut("app:2")
	pruned, err := apply(pods[0], nil)
	if e.Must(err); pods[0].Labels["mine"] != "yes" || pruned.Labels["mine"] != "" {
		t.Errorf("the applier lost its label, or its hold on it: %v, then %v", pods[0].Labels, pruned.Labels)
	}
	raw, err := e.Clientset.CoreV1().Pods(e.Namespace).Get(e.Ctx, pods[1].Name, metav1.GetOptions{})
	if e.Must(err); len(raw.ManagedFields) > 0 {
		t.Errorf("a pod that nobody applies is still tracked: %v", raw.ManagedFields)
	}
	_, err = apply(pods[1], map[string]string{"app": "other"})
	mustRefuse(t, err, "conflict")
}
