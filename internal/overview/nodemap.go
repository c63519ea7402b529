package overview

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"fairlead.dev/fairlead/internal/queueing/topology"
)

// Map is the use of one resource, on the nodes that have any.
type Map struct {
	// Resources and Groupings are the choices.
	Resource  corev1.ResourceName   `json:"resource"`
	Resources []corev1.ResourceName `json:"resources"`
	Grouping  string                `json:"grouping"`
	Groupings []string              `json:"groupings"`
	// Tenants has the namespaces that use most.
	Tenants []Tenant `json:"tenants"`
	Root    *Domain  `json:"root"`
}

// Tenant is what a namespace uses. One without a name stands for all the rest.
type Tenant struct {
	Name string  `json:"name"`
	Used float64 `json:"used"`
}

// Domain is a part of the network.
type Domain struct {
	Name     string    `json:"name"`
	Used     float64   `json:"used"`
	Total    float64   `json:"total"`
	Children []*Domain `json:"children,omitempty"`
	Nodes    []Node    `json:"nodes,omitempty"`

	below map[string]*Domain
}

// Node is one machine.
type Node struct {
	Name  string  `json:"name"`
	Total float64 `json:"total"`
	// Used follows the Map's Tenants, without trailing zeros.
	Used []float64 `json:"used,omitempty"`
	// Trouble is why it takes no pods, if it takes none.
	Trouble string `json:"trouble,omitempty"`
}

// maxTenants is how many colours can be told apart.
const maxTenants = 7

// Map draws a resource in a grouping. For an unknown one of either it takes the first.
func (o *Objects) Map(name corev1.ResourceName, grouping string) Map {
	m, groupings := Map{Resources: o.resources(), Root: &Domain{}}, o.groupings()
	for _, g := range groupings {
		m.Groupings = append(m.Groupings, g.name)
	}
	chosen := groupings[max(0, slices.Index(m.Groupings, grouping))]
	m.Resource, m.Grouping = m.Resources[max(0, slices.Index(m.Resources, name))], chosen.name

	byNode, byTenant := map[string]map[string]float64{}, map[string]float64{}
	for _, node := range o.Nodes {
		if units(m.Resource, node.Status.Allocatable[m.Resource]) > 0 {
			byNode[node.Name] = map[string]float64{}
		}
	}
	for _, pod := range o.Pods {
		if used := byNode[pod.Spec.NodeName]; used != nil {
			if amount := request(pod, m.Resource); amount > 0 {
				used[pod.Namespace] += amount
				byTenant[pod.Namespace] += amount
			}
		}
	}
	m.Tenants = tenants(byTenant)
	pathOf := chosen.paths()
	for _, node := range byName(o.Nodes) {
		if byNode[node.Name] == nil {
			continue
		}
		n := Node{Name: node.Name, Total: units(m.Resource, node.Status.Allocatable[m.Resource]), Trouble: trouble(node)}
		for _, namespace := range slices.Sorted(maps.Keys(byNode[node.Name])) {
			i := slices.IndexFunc(m.Tenants, func(t Tenant) bool { return t.Name == namespace || t.Name == "" })
			n.Used = append(n.Used, make([]float64, max(0, i+1-len(n.Used)))...)
			n.Used[i] += byNode[node.Name][namespace]
		}
		m.Root.insert(pathOf(node), n)
	}
	m.Root.sort()
	return m
}

func request(pod *corev1.Pod, name corev1.ResourceName) float64 {
	return units(name, resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})[name])
}

// tenants lists the largest by name, so that they keep their colours as their ranks change.
func tenants(used map[string]float64) []Tenant {
	all := []Tenant{}
	for name, amount := range used {
		all = append(all, Tenant{name, amount})
	}
	slices.SortFunc(all, func(a, b Tenant) int { return cmp.Or(cmp.Compare(b.Used, a.Used), cmp.Compare(a.Name, b.Name)) })
	slices.SortFunc(all[:min(len(all), maxTenants)], func(a, b Tenant) int { return cmp.Compare(a.Name, b.Name) })
	if len(all) <= maxTenants {
		return all
	}
	var rest Tenant
	for _, t := range all[maxTenants:] {
		rest.Used += t.Used
	}
	return append(all[:maxTenants], rest)
}

func trouble(node *corev1.Node) string {
	switch {
	case !topology.Ready(node):
		return "not ready"
	case node.Spec.Unschedulable:
		return "cordoned"
	}
	return ""
}

func (o *Objects) resources() []corev1.ResourceName {
	offered := map[corev1.ResourceName]bool{corev1.ResourceCPU: true, corev1.ResourceMemory: true}
	for _, node := range o.Nodes {
		for name, amount := range node.Status.Allocatable {
			if strings.Contains(string(name), "/") && !amount.IsZero() {
				offered[name] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(offered), compareResources)
}

// compareResources puts GPUs first, then CPU and memory.
func compareResources(a, b corev1.ResourceName) int {
	rank := func(name corev1.ResourceName) int {
		if strings.HasSuffix(string(name), "/gpu") {
			return -2
		}
		return -slices.Index([]corev1.ResourceName{corev1.ResourceMemory, corev1.ResourceCPU}, name)
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}

func (d *Domain) insert(path []string, n Node) {
	d.Total += n.Total
	for _, amount := range n.Used {
		d.Used += amount
	}
	if len(path) == 0 {
		d.Nodes = append(d.Nodes, n)
		return
	}
	if d.below == nil {
		d.below = map[string]*Domain{}
	}
	if d.below[path[0]] == nil {
		d.below[path[0]] = &Domain{Name: path[0]}
	}
	d.below[path[0]].insert(path[1:], n)
}

func (d *Domain) sort() {
	// By length first, so that rack-2 comes before rack-10.
	d.Children = slices.SortedFunc(maps.Values(d.below), func(a, b *Domain) int {
		return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	for _, child := range d.Children {
		child.sort()
	}
}

// Occupant is a pod on a node, and what it requests of a resource.
type Occupant struct {
	Name string  `json:"name"`
	Used float64 `json:"used"`
}

// Occupants lists the pods that use a resource on a node.
func (o *Objects) Occupants(node string, name corev1.ResourceName) []Occupant {
	occupants := []Occupant{}
	for _, pod := range o.Pods {
		if pod.Spec.NodeName == node && request(pod, name) > 0 {
			occupants = append(occupants, Occupant{pod.Namespace + "/" + pod.Name, request(pod, name)})
		}
	}
	slices.SortFunc(occupants, func(a, b Occupant) int { return cmp.Compare(a.Name, b.Name) })
	return occupants
}
