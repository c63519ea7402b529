package autogroup

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
)

// Draft returns the group that pods like sample would be given. controller is nil for a bare pod.
func Draft(c *kube.Cluster, sample *corev1.Pod, controller metav1.Object) (*schedulingv1beta1.PodGroup, error) {
	var above owner
	if controller != nil {
		above = summarize(controller)
	}
	if _, err := networkTopology(sample); err != nil {
		return nil, err
	}
	g := grouper{cluster: c}
	return g.describe(kube.Key{Namespace: sample.Namespace, Name: namePrefix + string(ownerOf(sample).UID)}, sample, above), nil
}
