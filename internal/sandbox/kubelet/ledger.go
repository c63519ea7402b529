package kubelet

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"
	resourcehelper "k8s.io/component-helpers/resource"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	corehelper "k8s.io/kubernetes/pkg/apis/core/v1/helper"

	"fairlead.dev/fairlead/internal/kube"
)

var podNetwork = netip.MustParsePrefix("10.128.0.0/9")

// ledger knows what each pod was given. A grant counts from before it is
// written, so pods that start side by side cannot over-commit a node.
type ledger struct {
	current func(kube.Key) (*corev1.Pod, bool)

	mu       sync.Mutex
	nodes    map[string]map[types.UID]amounts
	deferred map[string]map[kube.Key]bool // pods whose resize waits, by node
	lastIP   netip.Addr
}

// amounts counts CPU in thousandths and all else in whole units, as a kubelet's messages do.
type amounts map[corev1.ResourceName]int64

func amount(name corev1.ResourceName, quantity resource.Quantity) int64 {
	if name == corev1.ResourceCPU {
		return quantity.MilliValue()
	}
	return quantity.Value()
}

func requestsOf(pod *corev1.Pod) amounts {
	requests := amounts{corev1.ResourcePods: 1}
	for name, quantity := range resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{}) {
		requests[name] = amount(name, quantity)
	}
	return requests
}

// shortage is a resource of which a node has too little.
type shortage struct {
	resource                  corev1.ResourceName
	requested, used, capacity int64
}

func (s *shortage) String() string {
	return fmt.Sprintf("the node has too little %s: requested %d, used %d, capacity %d", s.resource, s.requested, s.used, s.capacity)
}

func newLedger(current func(kube.Key) (*corev1.Pod, bool)) *ledger {
	return &ledger{
		current: current, lastIP: podNetwork.Addr(),
		nodes: map[string]map[types.UID]amounts{}, deferred: map[string]map[kube.Key]bool{},
	}
}

// grant gives pod what its spec requests, in place of what it had, if node has the room.
func (l *ledger) grant(pod *corev1.Pod, node *corev1.Node) *shortage {
	requests := requestsOf(pod)
	l.mu.Lock()
	defer l.mu.Unlock()
	short := l.shortage(pod.UID, requests, node)
	// A pod that has ended meanwhile will not be released again.
	if latest, ok := l.current(kube.KeyOf(pod)); !ok || latest.UID != pod.UID || podutil.IsPodTerminal(latest) {
		return short
	}
	if short == nil {
		put(l.nodes, node.Name, pod.UID, requests)
		drop(l.deferred, node.Name, kube.KeyOf(pod))
	} else if admitted(pod) {
		put(l.deferred, node.Name, kube.KeyOf(pod), true)
	}
	return short
}

func (l *ledger) shortage(pod types.UID, requests amounts, node *corev1.Node) *shortage {
	var first *shortage
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		capacity, offered := node.Status.Allocatable[name]
		// A kubelet leaves an extended resource that it lacks to whoever manages it.
		if requests[name] == 0 || !offered && corehelper.IsExtendedResourceName(name) {
			continue
		}
		s := &shortage{resource: name, requested: requests[name], capacity: amount(name, capacity)}
		for uid, held := range l.nodes[node.Name] {
			if uid != pod {
				s.used += held[name]
			}
		}
		if s.requested > s.capacity {
			return s // no wait can cure this one, so it is the one to report
		}
		if first == nil && s.requested > s.capacity-s.used {
			first = s
		}
	}
	return first
}

// recall enters a pod that an earlier kubelet admitted.
func (l *ledger) recall(pod *corev1.Pod) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.nodes[pod.Spec.NodeName][pod.UID] != nil {
		return
	}
	held := pod.DeepCopy()
	for _, c := range containersOf(held, &held.Status) {
		if c.status.Resources != nil {
			c.spec.Resources = *c.status.Resources
		}
	}
	put(l.nodes, pod.Spec.NodeName, pod.UID, requestsOf(held))
	if ip, err := netip.ParseAddr(pod.Status.PodIP); err == nil && podNetwork.Contains(ip) && l.lastIP.Less(ip) {
		l.lastIP = ip
	}
}

func (l *ledger) release(pod *corev1.Pod) {
	l.mu.Lock()
	defer l.mu.Unlock()
	drop(l.nodes, pod.Spec.NodeName, pod.UID)
	drop(l.deferred, pod.Spec.NodeName, kube.KeyOf(pod))
}

func (l *ledger) deferredOn(node string) []kube.Key {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Collect(maps.Keys(l.deferred[node]))
}

// nextIP hands out addresses in turn, and comes round after eight million.
func (l *ledger) nextIP() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lastIP = l.lastIP.Next(); !podNetwork.Contains(l.lastIP) {
		l.lastIP = podNetwork.Addr().Next()
	}
	return l.lastIP.String()
}

func put[K comparable, V any](byNode map[string]map[K]V, node string, key K, value V) {
	if byNode[node] == nil {
		byNode[node] = map[K]V{}
	}
	byNode[node][key] = value
}

func drop[K comparable, V any](byNode map[string]map[K]V, node string, key K) {
	if delete(byNode[node], key); len(byNode[node]) == 0 {
		delete(byNode, node)
	}
}
