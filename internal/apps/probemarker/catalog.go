// Package probemarker serves PodProbeMarkers. It hands their probes to the
// nodes' agents in NodePodProbes, and shows the results on the pods.
package probemarker

import (
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

type (
	marker     = v1alpha1.PodProbeMarker
	nodeProbes = v1alpha1.NodePodProbe
)

// catalog finds the markers of a pod.
type catalog struct {
	markers     *kube.Store[*marker]
	inNamespace func(string) []*marker
	selectors   sync.Map // of labels.Selector, by the cached *marker
}

func newCatalog(c *kube.Cluster) *catalog {
	return kube.Shared(c, func() *catalog {
		k := &catalog{markers: kube.Watch[*marker](c)}
		k.inNamespace = k.markers.InNamespace()
		k.markers.OnChange(func(old, current *marker) {
			if k.selectors.Delete(old); current != nil {
				k.selectors.Store(current, selectorOf(current))
			}
		})
		return k
	})
}

// selectorOf selects nothing for a marker that admission would have refused.
func selectorOf(m *marker) labels.Selector {
	selector, err := metav1.LabelSelectorAsSelector(m.Spec.Selector)
	if err != nil || selector.Empty() || m.DeletionTimestamp != nil {
		return labels.Nothing()
	}
	return selector
}

func (k *catalog) selects(m *marker, pod *corev1.Pod) bool {
	selector, parsed := k.selectors.Load(m)
	if !parsed {
		selector = selectorOf(m)
	}
	return selector.(labels.Selector).Matches(labels.Set(pod.Labels))
}

// of returns the markers that select a pod, in order of name.
func (k *catalog) of(pod *corev1.Pod) []*marker {
	markers := slices.DeleteFunc(k.inNamespace(pod.Namespace), func(m *marker) bool { return !k.selects(m, pod) })
	slices.SortFunc(markers, func(a, b *marker) int { return strings.Compare(a.Name, b.Name) })
	return markers
}

// probed reports whether a pod is at a stage of its life in which probes apply.
func probed(pod *corev1.Pod) bool {
	if !kube.Live(pod) || pod.Spec.NodeName == "" {
		return false
	}
	_, initialized := podutil.GetPodCondition(&pod.Status, corev1.PodInitialized)
	return initialized != nil && initialized.Status == corev1.ConditionTrue
}

const nameSeparator = "#"

// nameOf is a probe's name in a NodePodProbe.
func nameOf(m *marker, probe *v1alpha1.PodContainerProbe) string {
	return m.Name + nameSeparator + probe.Name
}
