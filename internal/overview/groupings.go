package overview

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/internal/batch/hypernode"
)

// grouping is one way to sort nodes into domains. A path goes from the widest inwards.
type grouping struct {
	name  string
	paths func() func(*corev1.Node) []string
}

func (o *Objects) groupings() (all []grouping) {
	if len(o.HyperNodes) > 0 {
		all = append(all, grouping{"HyperNodes", o.hyperNodePaths})
	}
	for _, t := range byName(o.Topologies) {
		var keys []string
		for _, level := range t.Spec.Levels {
			if level.NodeLabel != corev1.LabelHostname {
				keys = append(keys, level.NodeLabel)
			}
		}
		all = append(all, grouping{"Topology " + t.Name, func() func(*corev1.Node) []string { return byLabels(keys) }})
	}
	return append(all, grouping{"Zones and racks", func() func(*corev1.Node) []string { return byLabels(o.usualLabels()) }})
}

func (o *Objects) hyperNodePaths() func(*corev1.Node) []string {
	parents, homes := map[string]string{}, map[string]string{}
	for _, domain := range hypernode.TreeOf(o.HyperNodes, o.Nodes).Domains {
		parents[domain.Name] = domain.Parent
		for _, node := range domain.Nodes {
			homes[node] = domain.Name
		}
	}
	return func(node *corev1.Node) (path []string) {
		for name := homes[node.Name]; name != ""; name = parents[name] {
			path = slices.Insert(path, 0, name)
		}
		return path
	}
}

// usualLabels is the zone, and whichever vendor's labels are called block and rack.
func (o *Objects) usualLabels() []string {
	keys := []string{corev1.LabelTopologyZone, "", ""}
	for _, node := range o.Nodes {
		for key := range node.Labels {
			if i := slices.Index([]string{"block", "rack"}, path.Base(key)); i >= 0 {
				keys[i+1] = max(keys[i+1], key)
			}
		}
	}
	return keys
}

func byLabels(keys []string) func(*corev1.Node) []string {
	return func(node *corev1.Node) (path []string) {
		for _, key := range keys {
			if value := node.Labels[key]; value != "" {
				path = append(path, value)
			}
		}
		return path
	}
}
