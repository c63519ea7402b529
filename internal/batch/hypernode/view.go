package hypernode

import (
	corev1 "k8s.io/api/core/v1"

	topologyv1alpha1 "fairlead.dev/fairlead/api/topology.volcano.sh/v1alpha1"
)

// TreeOf returns the tree that the scheduler makes of these objects.
func TreeOf(hyperNodes []*topologyv1alpha1.HyperNode, nodes []*corev1.Node) Tree {
	tree, _ := build(hyperNodes, nodes)
	return tree
}
