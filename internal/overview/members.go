package overview

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fairlead.dev/fairlead/internal/kube"
)

// MemberKind is how a hub shows its member clusters.
var MemberKind = kube.ResourceOf(schema.GroupVersionKind{Group: "cluster.karmada.io", Version: "v1alpha1", Kind: "Cluster"})

// Member is a member cluster.
type Member struct {
	Name  string `json:"name"`
	Ready bool   `json:"ready"`
	// Message says why it is not.
	Message    string  `json:"message,omitempty"`
	Version    string  `json:"version,omitempty"`
	Nodes      int32   `json:"nodes"`
	ReadyNodes int32   `json:"readyNodes"`
	Resources  []Usage `json:"resources,omitempty"`
}

// memberStatus is the part of a Cluster that is shown.
type memberStatus struct {
	Status struct {
		KubernetesVersion string             `json:"kubernetesVersion"`
		Conditions        []metav1.Condition `json:"conditions"`
		NodeSummary       struct {
			TotalNum int32 `json:"totalNum"`
			ReadyNum int32 `json:"readyNum"`
		} `json:"nodeSummary"`
		ResourceSummary struct {
			Allocatable corev1.ResourceList `json:"allocatable"`
			Allocated   corev1.ResourceList `json:"allocated"`
		} `json:"resourceSummary"`
	} `json:"status"`
}

// MemberClusters lists a hub's members.
func (o *Objects) MemberClusters() (members []Member) {
	for _, obj := range byName(o.Members) {
		var read memberStatus
		err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &read)
		status := &read.Status
		m := Member{Name: obj.GetName(), Version: status.KubernetesVersion, Nodes: status.NodeSummary.TotalNum, ReadyNodes: status.NodeSummary.ReadyNum}
		if ready := meta.FindStatusCondition(status.Conditions, "Ready"); err != nil {
			m.Message = err.Error()
		} else if ready != nil {
			m.Ready, m.Message = ready.Status == metav1.ConditionTrue, ready.Message
		}
		for name, amount := range status.ResourceSummary.Allocatable {
			if u := (Usage{Resource: name, Used: units(name, status.ResourceSummary.Allocated[name]), Quota: new(units(name, amount))}); *u.Quota > 0 {
				m.Resources = append(m.Resources, u)
			}
		}
		sortUsage(m.Resources)
		members = append(members, m)
	}
	return members
}
