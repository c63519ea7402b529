package interpret

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/lru"

	"fairlead.dev/fairlead/internal/decode"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
)

// nodePorts tells the ports that the hub allocated, which may be taken in a
// member, from those that a user chose. Only managedFields knows, and caches drop it.
type nodePorts struct {
	hub *kube.Cluster
	// known maps a Service's resource version to its allocated ports.
	known *lru.Cache
}

func newNodePorts(hub *kube.Cluster) *nodePorts { return &nodePorts{hub, lru.New(4096)} }

const healthCheckPort = "healthCheckNodePort"

// strip goes by value, so that a port which an override has set stays.
func (n *nodePorts) strip(ctx context.Context, obj *kube.Unstructured) error {
	if obj.GetKind() != "Service" || obj.GetAPIVersion() != "v1" {
		return nil
	}
	spec, _ := obj.Object["spec"].(workload.Object)
	ports, _ := spec["ports"].([]any)
	if spec[healthCheckPort] == nil && !slices.ContainsFunc(ports, func(port any) bool { return workload.Path("nodePort").Get(port) != nil }) {
		return nil
	}
	allocated, err := n.allocated(ctx, obj)
	if err != nil {
		return fmt.Errorf("finding out who chose the node ports: %w", err)
	}
	drop := func(holder any, key string) {
		members, _ := holder.(workload.Object)
		if number, _ := members[key].(int64); slices.Contains(allocated, int32(number)) {
			delete(members, key)
		}
	}
	drop(spec, healthCheckPort)
	for _, port := range ports {
		drop(port, "nodePort")
	}
	return nil
}

func (n *nodePorts) allocated(ctx context.Context, obj *kube.Unstructured) ([]int32, error) {
	if ports, ok := n.known.Get(obj.GetResourceVersion()); ok {
		return ports.([]int32), nil
	}
	service, err := n.hub.Clientset.CoreV1().Services(obj.GetNamespace()).Get(ctx, obj.GetName(), metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	if version := obj.GetResourceVersion(); version != "" && version != service.ResourceVersion {
		return nil, fmt.Errorf("the Service %s has changed meanwhile", kube.KeyOf(obj))
	}
	ports, err := unclaimedPorts(service)
	if err == nil {
		n.known.Add(service.ResourceVersion, ports)
	}
	return ports, err
}

// unclaimedPorts returns the node ports that no field manager has set.
func unclaimedPorts(service *corev1.Service) (ports []int32, err error) {
	claimed := map[string]bool{}
	for _, entry := range service.ManagedFields {
		var fields struct {
			Spec struct {
				HealthCheck *struct{} `json:"f:healthCheckNodePort"`
				Ports       map[string]struct {
					NodePort *struct{} `json:"f:nodePort"`
				} `json:"f:ports"`
			} `json:"f:spec"`
		}
		if entry.FieldsV1 == nil {
			continue
		} else if err := decode.JSON(entry.FieldsV1.GetRawBytes(), &fields); err != nil {
			return nil, err
		}
		claimed[healthCheckPort] = claimed[healthCheckPort] || fields.Spec.HealthCheck != nil
		for key, port := range fields.Spec.Ports {
			claimed[key] = claimed[key] || port.NodePort != nil
		}
	}
	if !claimed[healthCheckPort] {
		ports = append(ports, service.Spec.HealthCheckNodePort)
	}
	for _, port := range service.Spec.Ports {
		if !claimed[fmt.Sprintf(`k:{"port":%d,"protocol":%q}`, port.Port, port.Protocol)] {
			ports = append(ports, port.NodePort)
		}
	}
	return ports, nil
}
