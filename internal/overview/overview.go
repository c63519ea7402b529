// Package overview arranges a cluster's objects for people to look at. It reads
// what the controllers have recorded in them, and decides nothing itself.
package overview

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	scheduling "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	topology "fairlead.dev/fairlead/api/topology.volcano.sh/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/resources"
)

// Objects is what the viewer may read, in any order.
type Objects struct {
	Queues        []*scheduling.Queue
	Cohorts       []*kueue.Cohort
	ClusterQueues []*kueue.ClusterQueue
	LocalQueues   []*kueue.LocalQueue

	PodGroups []*scheduling.PodGroup
	Workloads []*kueue.Workload
	// Pods leaves out those that have ended.
	Pods []*corev1.Pod

	// These are a hub's.
	Bindings        []*work.ResourceBinding
	ClusterBindings []*work.ClusterResourceBinding

	Nodes      []*corev1.Node
	HyperNodes []*topology.HyperNode
	Topologies []*kueue.Topology

	// Rollouts is objects of any of the kinds that have one, and Members is a hub's Clusters.
	Rollouts, Members []*kube.Unstructured
}

// units counts CPU in cores, and all else in ones.
func units(name corev1.ResourceName, q resource.Quantity) float64 {
	if name == corev1.ResourceCPU {
		return float64(resources.Amount(name, q)) / 1000
	}
	return float64(resources.Amount(name, q))
}

func byName[T metav1.Object](objects []T) []T {
	return slices.SortedFunc(slices.Values(objects), func(a, b T) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
}
