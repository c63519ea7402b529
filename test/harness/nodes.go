package harness

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"fairlead.dev/fairlead/internal/sandbox/kubelet"
)

// NodeLabel marks a test's nodes. Its value is the test's namespace.
const NodeLabel = "e2e.fairlead.dev/namespace"

// NodeOption changes a node before it is created.
type NodeOption func(*corev1.Node)

// Nodes adds n Ready nodes for this test and returns their names, which are
// the namespace and a number that counts from 0 across calls. By default each
// has 64 CPUs, 512 GiB, 8 GPUs and room for 110 pods, and no zone or rack.
func (e *Env) Nodes(n int, options ...NodeOption) []string {
	e.T.Helper()
	e.made.mu.Lock()
	first := e.made.nodes
	e.made.nodes += n
	e.made.mu.Unlock()
	names := make([]string, n)
	for i := range names {
		node := kubelet.NewNode(fmt.Sprintf("%s-%d", e.Namespace, first+i))
		node.Labels[NodeLabel] = e.Namespace
		for _, option := range options {
			option(node)
		}
		names[i] = Create(e, node).Name
	}
	return names
}

// Capacity overrides some of a node's resources, as in "cpu=4,memory=8Gi".
func Capacity(resources string) NodeOption {
	return func(node *corev1.Node) {
		for pair := range strings.SplitSeq(resources, ",") {
			name, amount, _ := strings.Cut(strings.TrimSpace(pair), "=")
			node.Status.Capacity[corev1.ResourceName(name)] = resource.MustParse(amount)
		}
		node.Status.Allocatable = node.Status.Capacity
	}
}

// Label labels a node.
func Label(key, value string) NodeOption {
	return func(node *corev1.Node) { node.Labels[key] = value }
}

// Taint taints a node.
func Taint(key, value string, effect corev1.TaintEffect) NodeOption {
	return func(node *corev1.Node) {
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: key, Value: value, Effect: effect})
	}
}
