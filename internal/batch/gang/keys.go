package gang

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
)

// Inherit copies the keys that steer eviction from a Job to its pod, or from a
// pod to its automatic group.
func Inherit(to *metav1.ObjectMeta, from metav1.Object) {
	annotate := func(key string) bool {
		value, ok := from.GetAnnotations()[key]
		if ok {
			metav1.SetMetaDataAnnotation(to, key, value)
		}
		return ok
	}
	for _, key := range []string{schedulingv1beta1.PreemptableKey, schedulingv1beta1.CooldownTimeKey} {
		annotate(key)
		if value, ok := from.GetLabels()[key]; ok {
			metav1.SetMetaDataLabel(to, key, value)
		}
	}
	annotate(schedulingv1beta1.RevocableZoneAnnotation)
	if !annotate(schedulingv1beta1.JDBMinAvailableAnnotation) {
		annotate(schedulingv1beta1.JDBMaxUnavailableAnnotation)
	}
}
