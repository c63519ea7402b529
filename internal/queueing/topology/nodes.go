package topology

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/workload"
)

// Ready reports whether a node's kubelet says that it is.
func Ready(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
}

// Owns reports whether a node has a flavor's labels.
func Owns(flavor *kueue.ResourceFlavorSpec, node *corev1.Node) bool {
	return labels.ValidatedSetSelector(flavor.NodeLabels).Matches(labels.Set(node.Labels))
}

// Addresses returns those of the nodes that are a flavor's and have a value for each of the levels.
func Addresses(flavor *kueue.ResourceFlavorSpec, levels []string, nodes []*corev1.Node) (addresses []placement.Address) {
	unlisted := len(levels) - len(Listed(levels))
	for _, node := range nodes {
		if !Owns(flavor, node) {
			continue
		}
		if path := valuesOf(node.Labels, levels); !slices.Contains(path, "") {
			addresses = append(addresses, placement.Address{Node: node.Name, Path: path, Leaf: Leaf(path[unlisted:]), Down: !Ready(node)})
		}
	}
	return addresses
}

func valuesOf(labels map[string]string, levels []string) []string {
	values := make([]string, len(levels))
	for i, level := range levels {
		values[i] = labels[level]
	}
	return values
}

// Steered returns all that will keep a pod set's pods off nodes, once these flavors and wl's checks have added theirs.
func Steered(wl *kueue.Workload, set *kueue.PodSet, flavors []*kueue.ResourceFlavorSpec) *corev1.PodSpec {
	own := &set.Template.Spec
	d := workload.Directives{NodeSelector: own.NodeSelector, Tolerations: own.Tolerations}
	for _, flavor := range flavors {
		d = d.Overlay(workload.Directives{NodeSelector: flavor.NodeLabels, Tolerations: flavor.Tolerations})
	}
	for _, check := range wl.Status.AdmissionChecks {
		for _, update := range check.PodSetUpdates {
			if update.Name == set.Name {
				d = d.Overlay(workload.Directives{NodeSelector: update.NodeSelector, Tolerations: update.Tolerations})
			}
		}
	}
	return &corev1.PodSpec{NodeSelector: d.NodeSelector, Tolerations: d.Tolerations, Affinity: own.Affinity}
}
