// Package agent is what the duties of the node agent share: the container
// runtime, and watches that reach no further than the node.
//
// One Agent can serve many nodes, which is how the sandbox affords an agent on
// each. So a duty keeps its state by node, and asks for a node's runtime
// whenever it acts.
package agent

import (
	"crypto/sha256"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/fields"

	"fairlead.dev/fairlead/internal/kube"
)

// Program is the name under which the agent connects, and that of its ServiceAccount.
const Program = "fairlead-agent"

// Nodes are the nodes that an Agent serves.
type Nodes interface {
	// Runtime returns a node's container runtime, unless the node is not served.
	Runtime(node string) (Runtime, bool)
	// OnServed calls handle for each node that is served now or comes to be.
	// handle must not block or write.
	OnServed(handle func(node string))
}

// Agent is what a duty is declared on. Duties run from the cluster's next Start.
type Agent struct {
	Nodes
	Cluster *kube.Cluster
	// Pods holds at least the pods of the served nodes.
	Pods *kube.Store[*corev1.Pod]
	// Node is the one node that is served, or "" if there may be many.
	Node string
}

// ForNode returns the agent of one node.
func ForNode(c *kube.Cluster, node string, runtime Runtime) *Agent {
	pods := kube.WatchSelected[*corev1.Pod](c, kube.Selection{Fields: fields.OneTermEqualSelector("spec.nodeName", node).String()})
	return &Agent{Nodes: oneNode{node, runtime}, Cluster: c, Pods: pods, Node: node}
}

// ForNodes returns one agent for many nodes, which watches the whole cluster.
func ForNodes(c *kube.Cluster, nodes Nodes) *Agent {
	return &Agent{Nodes: nodes, Cluster: c, Pods: kube.Watch[*corev1.Pod](c)}
}

// Own returns a Store of a kind whose objects are named after their nodes.
func Own[T kube.Object](a *Agent) *kube.Store[T] {
	if a.Node == "" {
		return kube.Watch[T](a.Cluster)
	}
	return kube.WatchOne[T](a.Cluster, kube.Key{Name: a.Node})
}

// IsVirtual reports whether a node stands for a serverless provider, where no agent can run.
func IsVirtual(node *corev1.Node) bool { return node.Labels["type"] == "virtual-kubelet" }

// NodeLabel is a node's name as the value of a label, which may be shorter than a name.
func NodeLabel(node string) string {
	if len(node) <= content.LabelValueMaxLength {
		return node
	}
	return fmt.Sprintf("%.46s-%.8x", node, sha256.Sum256([]byte(node)))
}

// PodsOn returns a lookup of the cached pods of a node.
func (a *Agent) PodsOn() func(node string) []*corev1.Pod {
	return a.Pods.Index("node", func(pod *corev1.Pod) []string { return []string{pod.Spec.NodeName} })
}

type oneNode struct {
	name    string
	runtime Runtime
}

func (n oneNode) Runtime(node string) (Runtime, bool) { return n.runtime, node == n.name }

func (n oneNode) OnServed(handle func(string)) { handle(n.name) }
