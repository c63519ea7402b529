package budget

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	podstate "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	policy "fairlead.dev/fairlead/api/policy.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/owners"
	"fairlead.dev/fairlead/internal/engine/disruption"
)

func accountOf(status *policy.PodUnavailableBudgetStatus) disruption.Account {
	account := disruption.Account{
		Desired: int(status.DesiredAvailable), Available: int(status.CurrentAvailable), Allowed: int(status.UnavailableAllowed),
		Debits: map[string]disruption.Debit{},
	}
	for name, at := range status.UnavailablePods {
		account.Debits[name] = disruption.Debit{At: at.Time}
	}
	for name, at := range status.DisruptedPods {
		account.Debits[name] = disruption.Debit{At: at.Time, Removal: true}
	}
	return account
}

func record(status *policy.PodUnavailableBudgetStatus, account disruption.Account) {
	status.DesiredAvailable, status.CurrentAvailable = int32(account.Desired), int32(account.Available)
	status.UnavailableAllowed = int32(account.Allowed)
	status.DisruptedPods, status.UnavailablePods = map[string]metav1.Time{}, map[string]metav1.Time{}
	for name, debit := range account.Debits {
		if debit.Removal {
			status.DisruptedPods[name] = metav1.NewTime(debit.At)
		} else {
			status.UnavailablePods[name] = metav1.NewTime(debit.At)
		}
	}
}

func podOf(pod *corev1.Pod, lineage owners.Lineage) disruption.Pod {
	leaving := marked(pod)
	if !leaving && len(lineage.Workloads) > 0 {
		listed, _, _ := unstructured.NestedStringSlice(lineage.Workloads[0].Object, "spec", "scaleStrategy", "podsToDelete")
		leaving = slices.Contains(listed, pod.Name)
	}
	return disruption.Pod{Name: pod.Name, Created: pod.CreationTimestamp.Time, Serving: serving(pod), Leaving: leaving}
}

func marked(pod *corev1.Pod) bool {
	_, specified := pod.Labels[pub.SpecifiedDeleteKey]
	return specified || pod.Labels[pub.LifecycleStateKey] == "PreparingDelete"
}

func serving(pod *corev1.Pod) bool {
	if pod.DeletionTimestamp != nil || pod.Status.Phase != corev1.PodRunning || !podstate.IsPodReady(pod) || withdrawn(pod) {
		return false
	}
	_, updated := podstate.GetPodCondition(&pod.Status, pub.InPlaceUpdateReady)
	return updated == nil || updated.Status == corev1.ConditionTrue
}

func withdrawn(pod *corev1.Pod) bool {
	for key := range pod.Labels {
		if strings.HasPrefix(key, policy.UnavailableLabelPrefix) {
			return true
		}
	}
	return false
}

// exempt pods can be disrupted at no cost.
func exempt(pod *corev1.Pod) bool {
	return !serving(pod) || pod.Annotations[policy.NoProtectAnnotation] == "true"
}
