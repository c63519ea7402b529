package inplace

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/resources"
)

// checkQuota refuses a change that a queue would have to admit. A pod meets its
// queue only when it is created, so that is how it joins one or gets more from it.
func (c *Change) checkQuota(old, target *corev1.PodTemplateSpec) error {
	for _, key := range slices.Sorted(maps.Keys(overlay(c.Metadata.Labels, c.Metadata.Annotations))) {
		if strings.HasPrefix(key, kueue.KeyPrefix) {
			return fmt.Errorf("%s takes effect only on a new pod", key)
		}
	}
	if target.Labels[kueue.QueueNameLabel] == "" && target.Annotations[kueue.PodSuspendingParentAnnotation] == "" {
		return nil
	}
	requests := func(t *corev1.PodTemplateSpec) corev1.ResourceList {
		return resourcehelper.PodRequests(&corev1.Pod{Spec: *resources.WithRequests(&t.Spec)}, resourcehelper.PodResourcesOptions{})
	}
	admitted, wanted := requests(old), requests(target)
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if amount := wanted[name]; amount.Cmp(admitted[name]) > 0 {
			return fmt.Errorf("a queued pod gets more %s only by being replaced, and admitted again", name)
		}
	}
	return nil
}
