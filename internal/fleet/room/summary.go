package room

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/resources"
)

// summarize makes a floor of one node, which has all that a cluster reports as free.
func summarize(summary *cluster.ResourceSummary) *floor {
	f := newFloor()
	if summary != nil {
		var taken vector.Vector
		for _, list := range []corev1.ResourceList{summary.Allocated, summary.Allocating} {
			taken.Add(resources.Offered(f.space, list), 1)
		}
		f.engine.SetNode("all", resources.Offered(f.space, summary.Allocatable).Above(taken))
	}
	return f
}

// modelled bounds how many times the parts fit, by nodes that each have the least of their grade free.
func modelled(c *cluster.Cluster, parts []Part) int {
	times := int64(math.MaxInt32)
	if c.Status.ResourceSummary == nil || len(c.Status.ResourceSummary.AllocatableModelings) == 0 || len(c.Spec.ResourceModels) == 0 {
		return int(times)
	}
	for _, part := range parts {
		var pods int64
		for _, nodes := range c.Status.ResourceSummary.AllocatableModelings {
			i := slices.IndexFunc(c.Spec.ResourceModels, func(m cluster.ResourceModel) bool { return m.Grade == nodes.Grade })
			if i < 0 {
				continue
			}
			each := int64(math.MaxInt32)
			for _, r := range c.Spec.ResourceModels[i].Ranges {
				if asked := resources.Amount(r.Name, part.Requests[r.Name]); asked > 0 {
					each = min(each, resources.Amount(r.Name, r.Min)/asked)
				}
			}
			pods = min(pods+vector.Times(each, nodes.Count), vector.Unlimited)
		}
		times = min(times, pods/int64(part.Count))
	}
	return int(times)
}
