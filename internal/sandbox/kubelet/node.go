package kubelet

import (
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/component-base/version"

	"fairlead.dev/fairlead/internal/kube"
)

// GPU is the resource name of a simulated node's accelerators.
const GPU corev1.ResourceName = "nvidia.com/gpu"

const (
	nodesPerRack = 4
	leaseSeconds = 40
	// Heartbeats come 15 to 21 s apart: half as often as a real kubelet's, since
	// thousands share one machine, and in time for Kubernetes' 50 s of patience.
	heartbeat       = 15 * time.Second
	heartbeatJitter = 0.4
)

func defaultCapacity() corev1.ResourceList {
	return corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse("64"), corev1.ResourceMemory: resource.MustParse("512Gi"),
		corev1.ResourceEphemeralStorage: resource.MustParse("2Ti"), corev1.ResourcePods: resource.MustParse("110"),
		GPU: resource.MustParse("8"),
	}
}

// NewNode returns a simulated node of the default size, Ready as soon as it is created.
func NewNode(name string) *corev1.Node {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{Simulated: "true"}}}
	register(node, time.Now())
	return node
}

// RackedNode is NewNode for the node at an index of a fleet: four to a rack,
// with the racks in two zones by turns.
func RackedNode(fleet string, index int) *corev1.Node {
	node, rack := NewNode(fmt.Sprintf("%s-%02d", fleet, index)), index/nodesPerRack
	node.Labels[RackLabel] = fmt.Sprint("rack-", rack)
	node.Labels[corev1.LabelTopologyZone] = fmt.Sprintf("zone-%c", 'a'+rack%2)
	return node
}

// register fills in what a kubelet would report, and keeps what the user chose.
func register(node *corev1.Node, now time.Time) {
	labels := map[string]string{corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64"}
	if len(node.Name) <= 63 { // the longest label value
		labels[corev1.LabelHostname] = node.Name
	}
	maps.Copy(labels, node.Labels)
	node.Labels = labels

	status := &node.Status
	if len(status.Capacity) == 0 {
		status.Capacity = status.Allocatable.DeepCopy()
	}
	if len(status.Capacity) == 0 {
		status.Capacity = defaultCapacity()
	}
	if len(status.Allocatable) == 0 {
		status.Allocatable = status.Capacity.DeepCopy()
	}
	for _, list := range []corev1.ResourceList{status.Capacity, status.Allocatable} {
		if _, set := list[corev1.ResourcePods]; !set {
			list[corev1.ResourcePods] = defaultCapacity()[corev1.ResourcePods]
		}
	}
	if len(status.Addresses) == 0 {
		status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: hostIP(node)}, {Type: corev1.NodeHostName, Address: node.Name}}
	}
	if status.NodeInfo.KubeletVersion == "" {
		status.NodeInfo = corev1.NodeSystemInfo{
			KubeletVersion: version.Get().GitVersion, ContainerRuntimeVersion: runtimeName + "://1",
			OperatingSystem: labels[corev1.LabelOSStable], Architecture: labels[corev1.LabelArchStable],
		}
	}

	ready := corev1.NodeCondition{Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady"}
	if node.Annotations[Unready] == "true" {
		ready.Status, ready.Reason, ready.Message = corev1.ConditionFalse, "KubeletNotReady", "held by the annotation "+Unready
	}
	ready.LastHeartbeatTime, ready.LastTransitionTime = metav1.NewTime(now), metav1.NewTime(now)
	// The node controller marks the pressures Unknown too while a node is silent.
	status.Conditions = slices.DeleteFunc(status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Reason == "NodeStatusUnknown" || c.Reason == "NodeStatusNeverUpdated" || c.Type == ready.Type && c.Status != ready.Status
	})
	if !slices.ContainsFunc(status.Conditions, func(c corev1.NodeCondition) bool { return c.Type == ready.Type }) {
		status.Conditions = append(status.Conditions, ready)
	}
}

// hostIP is the node's own address, or else one in 10.0.0.0/10 made from its name.
func hostIP(node *corev1.Node) string {
	for _, address := range node.Status.Addresses {
		if address.Type == corev1.NodeInternalIP {
			return address.Address
		}
	}
	sum := crc32.ChecksumIEEE([]byte(node.Name))
	return fmt.Sprintf("10.%d.%d.%d", sum>>16&0x3f, sum>>8&0xff, sum&0xff)
}

func (k *kubelets) syncNode(ctx context.Context, key kube.Key) error {
	node, ok := k.served(key.Name)
	if !ok {
		return nil
	}
	next := node.DeepCopy()
	register(next, time.Now())
	if equality.Semantic.DeepEqual(node, next) {
		return nil
	}
	_, err := k.nodes.UpdateStatus(ctx, next) // which stores the labels too
	return kube.UnlessGone(err)
}

func (k *kubelets) beat(ctx context.Context, key kube.Key) error {
	node, ok := k.served(key.Name)
	if !ok {
		return nil
	}
	lease := &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: corev1.NamespaceNodeLease, Name: node.Name,
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "Node", Name: node.Name, UID: node.UID}},
		},
		Spec: coordinationv1.LeaseSpec{HolderIdentity: new(node.Name), LeaseDurationSeconds: new(int32(leaseSeconds)), RenewTime: new(metav1.NowMicro())},
	}
	write := k.leases.Create
	if stored, exists := k.leases.Get(kube.KeyOf(lease)); exists {
		write, lease.ResourceVersion = k.leases.Update, stored.ResourceVersion
	}
	k.heartbeats.EnqueueAfter(key, wait.Jitter(heartbeat, heartbeatJitter))
	_, err := write(kube.InLane(ctx, kube.Urgent), lease)
	return err
}
