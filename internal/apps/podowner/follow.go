package podowner

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"fairlead.dev/fairlead/internal/kube"
)

// Follow calls changed for each change to a pod that a set of the kind controls, or did.
// It calls adoptable when a pod has come to be an orphan that a set selects. Neither may block.
func Follow[T kube.Object](c *kube.Cluster, selectorOf func(T) *metav1.LabelSelector, changed, adoptable func(set kube.Key, pod string)) {
	kind, setsIn := c.KindOf(kube.New[T]()).GroupKind(), kube.Watch[T](c).InNamespace()
	kube.Watch[*corev1.Pod](c).OnChange(func(old, current *corev1.Pod) {
		for _, pod := range [...]*corev1.Pod{old, current} {
			if pod == nil {
				continue
			} else if ref := kube.ControllerOf(pod, kind); ref != nil {
				changed(kube.Key{Namespace: pod.Namespace, Name: ref.Name}, pod.Name)
			}
		}
		if !orphaned(current) || orphaned(old) && labels.Equals(old.Labels, current.Labels) {
			return
		}
		for _, set := range setsIn(current.Namespace) {
			if selector, err := metav1.LabelSelectorAsSelector(selectorOf(set)); err == nil && selector.Matches(labels.Set(current.Labels)) {
				adoptable(kube.KeyOf(set), current.Name)
			}
		}
	})
}

func orphaned(pod *corev1.Pod) bool { return pod != nil && metav1.GetControllerOfNoCopy(pod) == nil }
