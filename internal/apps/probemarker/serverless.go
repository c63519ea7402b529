package probemarker

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/apps/podhook"
)

// A virtual node has no agent. Its provider reads the probes from the pod, and
// answers with conditions. Where a pod will run is not known when it is created.
const (
	probesKey  = "kruise.io/podprobe"
	markersKey = "kruise.io/podprobemarker-list"
)

func annotateNewPods(hook *podhook.Hook, k *catalog) *podhook.Policies[*marker] {
	hook.Add(podhook.Probes, func(_ context.Context, request podhook.Request) error {
		annotate(request.Pod, k.of(request.Pod))
		return nil
	})
	return podhook.Follow(hook, func(m *marker) []podhook.Selection {
		if !slices.ContainsFunc(m.Spec.Probes, func(p v1alpha1.PodContainerProbe) bool { return p.PodConditionType != "" }) {
			return nil
		}
		return []podhook.Selection{{Namespace: m.Namespace, Pods: m.Spec.Selector}}
	})
}

func annotate(pod *corev1.Pod, markers []*marker) {
	var probes []v1alpha1.PodContainerProbe
	var names []string
	for _, m := range markers {
		for _, probe := range m.Spec.Probes {
			_, present := agent.ContainerOf(pod, probe.ContainerName)
			if present && probe.PodConditionType != "" && !slices.ContainsFunc(probes, func(p v1alpha1.PodContainerProbe) bool {
				return p.PodConditionType == probe.PodConditionType || p.ContainerName == probe.ContainerName && p.Name == probe.Name
			}) {
				probe.MarkerPolicy = nil
				probes, names = append(probes, probe), append(names, m.Name)
			}
		}
	}
	if probes != nil {
		text, _ := json.Marshal(probes) // they were read from JSON
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, probesKey, string(text))
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, markersKey, strings.Join(slices.Compact(names), ","))
	}
}

// provided reads a probe's result from the condition that a provider wrote.
func provided(pod *corev1.Pod, probe *v1alpha1.PodContainerProbe) v1alpha1.ProbeState {
	for _, c := range pod.Status.Conditions {
		for state, status := range conditionStatuses {
			if string(c.Type) == probe.PodConditionType && c.Status == status {
				return state
			}
		}
	}
	return ""
}
