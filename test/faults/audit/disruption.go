package audit

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	policy "fairlead.dev/fairlead/api/policy.kruise.io/v1alpha1"
)

func has(pod *corev1.Pod, kind corev1.PodConditionType, status corev1.ConditionStatus) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind && c.Status == status })
}

func updating(pod *corev1.Pod) bool { return has(pod, pub.InPlaceUpdateReady, corev1.ConditionFalse) }

func serving(pod *corev1.Pod) bool {
	return present(pod) && has(pod, corev1.PodReady, corev1.ConditionTrue) && !updating(pod)
}

func (w world) covers(b *policy.PodUnavailableBudget, pod *corev1.Pod) bool {
	target := b.Spec.TargetReference
	if target == nil {
		selector, err := metav1.LabelSelectorAsSelector(b.Spec.Selector)
		return err == nil && selector.Matches(labels.Set(pod.Labels))
	}
	for ref := metav1.GetControllerOfNoCopy(pod); ref != nil; ref = metav1.GetControllerOfNoCopy(w.byUID[ref.UID]) {
		if w.byUID[ref.UID] == nil {
			return false
		} else if ref.Kind == target.Kind && ref.Name == target.Name {
			return true
		}
	}
	return false
}

// checkBudgets follows a pod's going out of service. is may be nil.
func (a *Auditor) checkBudgets(was, is *corev1.Pod) {
	// Storage does not tell an eviction from a deletion, so a budget must guard against both.
	guards := []string{"DELETE", "EVICT"}
	if present(is) {
		guards = []string{"UPDATE"}
	}
	if present(is) && !updating(is) || a.world.abandoned(was) || was.Annotations[policy.NoProtectAnnotation] == "true" {
		return
	}
	for b := range all[*policy.PodUnavailableBudget](a.world, was.Namespace) {
		guarded := cmp.Or(b.Annotations[policy.ProtectOperationsAnnotation], "DELETE,EVICT")
		if !a.world.covers(b, was) || slices.ContainsFunc(guards, func(op string) bool { return !strings.Contains(guarded, op) }) {
			continue
		}
		a.checked["disruptions"]++
		var left int32
		for pod := range all[*corev1.Pod](a.world, was.Namespace) {
			if serving(pod) && a.world.covers(b, pod) {
				left++
			}
		}
		if left < b.Status.DesiredAvailable {
			a.breach("overdrawn budget", "pod %s/%s goes down and leaves %d, where %s demands %d", was.Namespace, was.Name, left, b.Name, b.Status.DesiredAvailable)
		}
	}
}

// checkClaim follows the deletion of a claim.
func (a *Auditor) checkClaim(claim *corev1.PersistentVolumeClaim) {
	for pod := range all[*corev1.Pod](a.world, claim.Namespace) {
		mounts := slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
			return v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == claim.Name
		})
		if mounts && present(pod) && !ended(pod) && !a.world.abandoned(pod) {
			a.breach("lost claim", "%s/%s is deleted under pod %s", claim.Namespace, claim.Name, pod.Name)
		}
	}
}
