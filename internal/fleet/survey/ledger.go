package survey

import (
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
	"fairlead.dev/fairlead/internal/resources"
)

var unfinished = kube.Selection{Fields: "status.phase!=Succeeded,status.phase!=Failed"}

// amounts are in the units of package resources, so that a sum does not depend on its order.
type amounts map[corev1.ResourceName]int64

func (a amounts) add(list corev1.ResourceList, sign int64) {
	for name, quantity := range list {
		if a[name] += sign * resources.Amount(name, quantity); a[name] == 0 {
			delete(a, name)
		}
	}
}

func (a amounts) merge(other amounts) {
	for name, amount := range other {
		a[name] += amount
	}
}

func (a amounts) list() corev1.ResourceList {
	list := corev1.ResourceList{}
	for name, amount := range a {
		list[name] = resources.Quantity(name, amount)
	}
	return list
}

type nodeEntry struct {
	ready   bool
	offered amounts
}

// ledger adds up a member's nodes and pods as they change. Of each it keeps next to nothing.
type ledger struct {
	watches []interface {
		Err() error
		OnSync(func())
	}

	mu    sync.Mutex
	nodes map[string]nodeEntry
	asked map[string]amounts // by node; pods that have none are under ""
}

func newLedger(m *member.Member) *ledger {
	l := &ledger{nodes: map[string]nodeEntry{}, asked: map[string]amounts{}}
	l.watches = append(l.watches, member.Observe(m, kube.Selection{}, l.nodeChanged), member.Observe(m, unfinished, l.podChanged))
	return l
}

func (l *ledger) filled() bool {
	for _, watch := range l.watches {
		if watch.Err() != nil {
			return false
		}
	}
	return true
}

func (l *ledger) onFilled(do func()) {
	for _, watch := range l.watches {
		watch.OnSync(func() {
			if l.filled() {
				do()
			}
		})
	}
}

func bare(m metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: m.Namespace, Name: m.Name, UID: m.UID, ResourceVersion: m.ResourceVersion}
}

func (l *ledger) nodeChanged(old, node *corev1.Node) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if node == nil {
		delete(l.nodes, old.Name)
		return
	}
	entry := nodeEntry{offered: amounts{}, ready: slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})}
	entry.offered.add(node.Status.Allocatable, 1)
	l.nodes[node.Name] = entry
	*node = corev1.Node{ObjectMeta: bare(node.ObjectMeta)}
}

// podChanged leaves a pod's whole request in its overhead, to be taken off again when it goes.
func (l *ledger) podChanged(old, pod *corev1.Pod) {
	if pod != nil {
		requests := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
		requests[corev1.ResourcePods] = resources.Quantity(corev1.ResourcePods, 1)
		*pod = corev1.Pod{ObjectMeta: bare(pod.ObjectMeta), Spec: corev1.PodSpec{NodeName: pod.Spec.NodeName, Overhead: requests}}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.book(old, -1)
	l.book(pod, 1)
}

func (l *ledger) book(pod *corev1.Pod, sign int64) {
	if pod == nil {
		return
	}
	node := pod.Spec.NodeName
	if l.asked[node] == nil {
		l.asked[node] = amounts{}
	}
	if l.asked[node].add(pod.Spec.Overhead, sign); len(l.asked[node]) == 0 {
		delete(l.asked, node)
	}
}

// summaries returns nil unless both nodes and pods are known in full.
func (l *ledger) summaries(models []cluster.ResourceModel) (*cluster.NodeSummary, *cluster.ResourceSummary) {
	if !l.filled() {
		return nil, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	nodes, summary := &cluster.NodeSummary{TotalNum: int32(len(l.nodes))}, &cluster.ResourceSummary{}
	for _, model := range models {
		summary.AllocatableModelings = append(summary.AllocatableModelings, cluster.AllocatableModeling{Grade: model.Grade})
	}
	offered, bound := amounts{}, amounts{}
	for name, node := range l.nodes {
		offered.merge(node.offered)
		if !node.ready {
			continue
		}
		nodes.ReadyNum++
		if grade := gradeOf(models, node.offered, l.asked[name]); grade >= 0 {
			summary.AllocatableModelings[grade].Count++
		}
	}
	for node, asked := range l.asked {
		if node != "" {
			bound.merge(asked)
		}
	}
	summary.Allocatable, summary.Allocated, summary.Allocating = offered.list(), bound.list(), l.asked[""].list()
	return nodes, summary
}

// gradeOf returns the index of the highest model that a node's free room reaches, or -1 if it can take no pod.
func gradeOf(models []cluster.ResourceModel, offered, asked amounts) int {
	if asked[corev1.ResourcePods] >= offered[corev1.ResourcePods] {
		return -1
	}
	for i, model := range slices.Backward(models) {
		if !slices.ContainsFunc(model.Ranges, func(r cluster.ResourceModelRange) bool {
			return max(0, offered[r.Name]-asked[r.Name]) < resources.Amount(r.Name, r.Min)
		}) {
			return i
		}
	}
	return -1
}
