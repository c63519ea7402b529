package core

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/core/lifecycle"
	"fairlead.dev/fairlead/internal/queueing/topology"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler"
)

// registry finds a pod's Workload by the marks that it got when it was started.
type registry struct{}

func (registry) Owner(p *placement.Pod) placement.Owner {
	pod := scheduler.ObjectOf(p)
	if pod == nil || pod.Annotations[kueue.WorkloadAnnotation] == "" {
		return placement.Owner{}
	}
	return placement.Owner{Job: jobOf(pod, pod.Annotations[kueue.WorkloadAnnotation]), Set: pod.Labels[kueue.PodSetLabel]}
}

func (registry) Leaving(p *placement.Pod) bool { return scheduler.ObjectOf(p).DeletionTimestamp != nil }

// jobOf is the same for a Workload, its pods and, if it is elastic, its later slices.
func jobOf(obj kube.Object, workload string) string {
	return kube.Key{Namespace: obj.GetNamespace(), Name: cmp.Or(obj.GetAnnotations()[kueue.WorkloadSliceNameAnnotation], workload)}.String()
}

func (c *core) followNodes() {
	c.topologies.OnChange(func(old, t *kueue.Topology) {
		if respecified(old, t) {
			c.hear(func(n *changes) { addAll(&n.flavors, c.usingTopology(kube.Either(old, t).Name)) })
		}
	})
	c.nodes.OnChange(func(old, node *corev1.Node) {
		if old == nil || node == nil || topology.Ready(old) != topology.Ready(node) || !maps.Equal(old.Labels, node.Labels) {
			c.hear(func(n *changes) { n.nodes = append(n.nodes, kube.Either(old, node), kube.Either(node, old)) })
		}
	})
}

// feedSite tells the engine whether a flavor, which may be nil, is given only where its pods have room.
func (c *core) feedSite(s scheduler.State, name string, flavor *kueue.ResourceFlavor) {
	delete(c.sites, name)
	if flavor != nil && flavor.Spec.TopologyName == "" && flavor.Annotations[kueue.FitNodesAnnotation] == "true" {
		c.sites[name] = nil
	} else if flavor != nil {
		if t, ok := c.topologies.Get(kube.Key{Name: flavor.Spec.TopologyName}); ok {
			for _, level := range t.Spec.Levels {
				c.sites[name] = append(c.sites[name], level.NodeLabel)
			}
		}
	}
	if c.sited(name) {
		c.arrange(s, name)
	} else {
		s.Workloads.RemoveSite(name)
	}
}

func (c *core) sited(flavor string) bool {
	_, ok := c.sites[flavor]
	return ok
}

func (c *core) arrange(s scheduler.State, flavor string) {
	s.Workloads.SetSite(flavor, c.sites[flavor], topology.Addresses(c.offers[flavor], c.sites[flavor], c.nodes.List()))
}

// feedNodes arranges anew the sites that any of the nodes is or was in.
func (c *core) feedNodes(s scheduler.State, changed []*corev1.Node) {
	for flavor := range c.sites {
		if slices.ContainsFunc(changed, func(node *corev1.Node) bool { return topology.Owns(c.offers[flavor], node) }) {
			c.arrange(s, flavor)
		}
	}
}

// checkedBy lists a queue's flavors that have a check with this controller.
func (c *core) checkedBy(cq *kueue.ClusterQueue, controller string) (flavors []string) {
	for _, rule := range lifecycle.Rules(cq) {
		if check, ok := c.checks.Get(kube.Key{Name: rule.Name}); !ok || check.Spec.ControllerName != controller {
			continue
		} else if len(rule.OnFlavors) == 0 {
			return flavorsOf(cq)
		}
		flavors = append(flavors, rule.OnFlavors...)
	}
	return flavors
}

// locate adds to one of wl's pod sets what the engine needs to find it room. On
// nodes a pod takes what it requests, whatever it is charged.
func (c *core) locate(space *vector.Space, wl *kueue.Workload, index int, into *admission.PodSet) {
	set := &wl.Spec.PodSets[index]
	// A pending Workload has been priced. A running one whose pods could no longer be made needs no room for them.
	requests, _ := c.pricer.Requests(wl.Namespace, &set.Template.Spec)
	request := resources.Vector(space, requests)
	request.Set(vector.Pods, 1)
	into.Class += classOf(request)
	into.Shape = func(names []string) *placement.Shape {
		var flavors []*kueue.ResourceFlavorSpec
		for _, name := range slices.Sorted(slices.Values(names)) {
			if offer := c.offers[name]; offer != nil {
				flavors = append(flavors, offer)
			}
		}
		return placement.NewShape(c.scheduler.Class(topology.Steered(wl, set, flavors)), request)
	}
}

func classOf[T vector.Vector | *admission.Topology](value T) string {
	class, _ := json.Marshal(value) // these types always marshal
	return string(class)
}
