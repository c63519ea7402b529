// Package affinity matches clusters against a ClusterAffinity.
package affinity

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/engine/assign"
)

// View returns what selectors can see of a cluster.
func View(c *cluster.Cluster) *assign.Cluster {
	view := &assign.Cluster{
		Name: c.Name, Labels: c.Labels, Provider: c.Spec.Provider, Region: c.Spec.Region, Zones: c.Spec.Zones,
		Leaving: c.DeletionTimestamp != nil, Away: !c.Ready(),
	}
	if len(view.Zones) == 0 && c.Spec.Zone != "" {
		view.Zones = []string{c.Spec.Zone}
	}
	return view
}

// Matches reports whether a selects c. A nil one selects all, and an invalid one none.
func Matches(a *policy.ClusterAffinity, c *cluster.Cluster) bool {
	selects, err := Compile(a)
	return err == nil && selects(View(c))
}

// Compile prepares a, which may be nil, for many clusters.
func Compile(a *policy.ClusterAffinity) (assign.Selector, error) {
	if a == nil {
		a = &policy.ClusterAffinity{}
	}
	byLabel := labels.Everything()
	if a.LabelSelector != nil {
		var err error
		if byLabel, err = metav1.LabelSelectorAsSelector(a.LabelSelector); err != nil {
			return nil, err
		}
	}
	return func(c *assign.Cluster) bool {
		return !slices.Contains(a.ExcludeClusters, c.Name) &&
			(len(a.ClusterNames) == 0 || slices.Contains(a.ClusterNames, c.Name)) &&
			byLabel.Matches(labels.Set(c.Labels)) &&
			(a.FieldSelector == nil || !slices.ContainsFunc(a.FieldSelector.MatchExpressions, func(r corev1.NodeSelectorRequirement) bool { return !meets(c, r) }))
	}, nil
}

func meets(c *assign.Cluster, r corev1.NodeSelectorRequirement) bool {
	values := assign.Spread{By: assign.Field(r.Key)}.GroupsOf(c)
	listed := slices.ContainsFunc(values, func(value string) bool { return slices.Contains(r.Values, value) })
	switch r.Operator {
	case corev1.NodeSelectorOpIn:
		return listed
	case corev1.NodeSelectorOpNotIn:
		return !listed
	case corev1.NodeSelectorOpExists:
		return len(values) > 0
	case corev1.NodeSelectorOpDoesNotExist:
		return len(values) == 0
	default:
		return false
	}
}
