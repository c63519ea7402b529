package probe

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
)

// NetworksAnnotation, on the namespace kube-system, lists with commas the ranges
// that pods' addresses come from, for networks that do not use Nodes' podCIDRs.
const NetworksAnnotation = "fairlead.dev/pod-networks"

// surroundings is what tells a pod's own address from one that was merely
// written into its status. None of it is a tenant's to change for the better.
type surroundings struct {
	// networks is the value of NetworksAnnotation.
	networks string
	node     func(name string) *corev1.Node
	// nodesAt and podsAt find those that have an address.
	nodesAt func(ip string) []*corev1.Node
	podsAt  func(ip string) []*corev1.Pod
}

// addressOf returns the address at which a pod may be dialled.
func (s surroundings) addressOf(pod *corev1.Pod) (netip.Addr, error) {
	var none netip.Addr
	ip, err := parseIP(pod.Status.PodIP)
	node := s.node(pod.Spec.NodeName)
	switch {
	case pod.Spec.HostNetwork:
		return none, errors.New("uses its node's network, which is never dialled")
	case err != nil || node == nil || pod.Status.Phase != corev1.PodRunning || pod.DeletionTimestamp != nil:
		return none, errors.New("is not running")
	}
	inRange := func(text string) bool {
		network, err := netip.ParsePrefix(strings.TrimSpace(text))
		return err == nil && network.Contains(ip)
	}
	switch {
	case !slices.ContainsFunc(node.Spec.PodCIDRs, inRange) && !slices.ContainsFunc(strings.Split(s.networks, ","), inRange):
		return none, fmt.Errorf("has an address that is neither in its node's podCIDRs nor in the annotation %s of the namespace kube-system", NetworksAnnotation)
	case ip.IsLinkLocalUnicast() || ip.IsUnspecified() || len(s.nodesAt(ip.String())) > 0 ||
		slices.ContainsFunc(s.podsAt(ip.String()), func(other *corev1.Pod) bool { return other.UID != pod.UID }):
		return none, errors.New("has an address that is not its own alone")
	}
	return ip, nil
}

// parseIP gives each address one spelling.
func parseIP(text string) (netip.Addr, error) {
	ip, err := netip.ParseAddr(text)
	return ip.Unmap(), err
}

func appendIP(ips []string, text string) []string {
	if ip, err := parseIP(text); err == nil {
		return append(ips, ip.String())
	}
	return ips
}

// podIPs is empty for a pod that has ended, since its address is given out again.
func podIPs(pod *corev1.Pod) (ips []string) {
	if !podutil.IsPodTerminal(pod) {
		for _, address := range pod.Status.PodIPs {
			ips = appendIP(ips, address.IP)
		}
	}
	return ips
}

func nodeIPs(node *corev1.Node) (ips []string) {
	for _, address := range node.Status.Addresses {
		ips = appendIP(ips, address.Address)
	}
	return ips
}
