// Package kubelet plays the kubelets of simulated nodes. No container runs, but
// pods and nodes report what real ones would. All state is in their status, so
// a restarted kubelet carries on where the last one stopped.
package kubelet

import (
	"context"
	"sync"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/kube"
)

type kubelets struct {
	cluster *kube.Cluster
	serves  func(*corev1.Node) bool
	nodes   *kube.Store[*corev1.Node]
	leases  *kube.Store[*coordinationv1.Lease]
	pods    *kube.Store[*corev1.Pod]
	podsOn  func(node string) []*corev1.Pod
	ledger  *ledger
	starts  sync.Map // by container ID, the *corev1.Pod as it was when that container started

	podSync, nodeSync, heartbeats *kube.Controller
}

// Serve declares a kubelet for each node that serves accepts. They run from the
// cluster's next Start. It returns the agent of those nodes, with no duties yet.
func Serve(cluster *kube.Cluster, serves func(*corev1.Node) bool) *agent.Agent {
	k := &kubelets{
		cluster: cluster, serves: serves,
		nodes: kube.Watch[*corev1.Node](cluster), leases: kube.Watch[*coordinationv1.Lease](cluster), pods: kube.Watch[*corev1.Pod](cluster),
	}
	k.ledger = newLedger(k.pods.Get)
	k.podsOn = k.pods.Index("node", func(pod *corev1.Pod) []string { return []string{pod.Spec.NodeName} })
	k.podSync = kube.NewController(cluster, "kubelet-pods", 16, k.syncPod)
	k.nodeSync = kube.NewController(cluster, "kubelet-nodes", 8, k.syncNode)
	k.heartbeats = kube.NewController(cluster, "kubelet-heartbeats", 4, k.beat)
	k.pods.OnChange(k.podChanged)
	k.nodes.OnChange(k.nodeChanged)
	return agent.ForNodes(cluster, &runtimes{kubelets: k})
}

func (k *kubelets) podChanged(old, current *corev1.Pod) {
	pod := kube.Either(old, current)
	if pod.Spec.NodeName == "" {
		return
	}
	k.noteStarts(old, current)
	if current == nil || podutil.IsPodTerminal(current) {
		k.ledger.release(pod)
	} else if admitted(current) {
		k.ledger.recall(current)
	}
	k.podSync.Enqueue(kube.KeyOf(pod))
	// Any change on the node may have made room for a resize that waits.
	for _, key := range k.ledger.deferredOn(pod.Spec.NodeName) {
		k.podSync.Enqueue(key)
	}
}

func (k *kubelets) nodeChanged(old, current *corev1.Node) {
	if current == nil || !k.serves(current) {
		return
	}
	k.nodeSync.Enqueue(kube.KeyOf(current))
	if old == nil || !k.serves(old) {
		k.heartbeats.Enqueue(kube.KeyOf(current))
	}
	for _, pod := range k.podsOn(current.Name) {
		k.podSync.Enqueue(kube.KeyOf(pod))
	}
}

func (k *kubelets) served(name string) (*corev1.Node, bool) {
	node, ok := k.nodes.Get(kube.Key{Name: name})
	return node, ok && k.serves(node)
}

func (k *kubelets) syncPod(ctx context.Context, key kube.Key) error {
	pod, ok := k.pods.Get(key)
	if !ok {
		return nil
	}
	node, ok := k.served(pod.Spec.NodeName)
	if !ok || len(node.Status.Allocatable) == 0 {
		return nil
	}
	if podutil.IsPodTerminal(pod) {
		return k.remove(ctx, pod)
	}
	step := advance(pod, node, k.ledger, time.Now())
	if step.problem != nil {
		k.cluster.Warn(pod, "InvalidAnnotation", step.problem.Error())
	}
	if !step.wake.IsZero() {
		k.podSync.EnqueueAfter(key, time.Until(step.wake))
	}
	if equality.Semantic.DeepEqual(&pod.Status, step.status) {
		return nil
	}
	next := *pod
	next.Status = *step.status
	_, err := k.pods.UpdateStatus(ctx, &next)
	return kube.UnlessGone(err)
}

// remove completes the graceful deletion of a pod whose containers have stopped.
func (k *kubelets) remove(ctx context.Context, pod *corev1.Pod) error {
	if grace := pod.DeletionGracePeriodSeconds; grace == nil || *grace == 0 {
		return nil
	}
	return kube.UnlessGone(k.cluster.Clientset.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{
		GracePeriodSeconds: new(int64(0)), Preconditions: metav1.NewUIDPreconditions(string(pod.UID)),
	}))
}
