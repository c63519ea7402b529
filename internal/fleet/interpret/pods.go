package interpret

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	podresource "k8s.io/component-helpers/resource"

	config "fairlead.dev/fairlead/api/config.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/resources"
)

// requirementsOf is never nil, which tells a workload that is scaled to 0 from a kind without replicas.
func requirementsOf(spec *corev1.PodSpec) *work.ReplicaRequirements {
	needs := &work.ReplicaRequirements{PriorityClassName: spec.PriorityClassName}
	if requests := podresource.PodRequests(&corev1.Pod{Spec: *resources.WithRequests(spec)}, podresource.PodResourcesOptions{}); len(requests) > 0 {
		needs.ResourceRequest = requests
	}
	claim := &work.NodeClaim{NodeSelector: spec.NodeSelector, Tolerations: spec.Tolerations}
	if spec.Affinity != nil && spec.Affinity.NodeAffinity != nil {
		claim.HardNodeAffinity = spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	if claim.HardNodeAffinity != nil || len(claim.NodeSelector)+len(claim.Tolerations) > 0 {
		needs.NodeClaim = claim
	}
	return needs
}

// maxComponentName is the limit in a binding's schema.
const maxComponentName = 32

// Gang is what must fit in one cluster for a template to start.
type Gang struct {
	Components []work.Component
	// Spare counts, by component, the further pods that it runs where there is room.
	Spare map[string]int32
}

func gangOf(sets []workload.PodSet) Gang {
	gang := Gang{Spare: map[string]int32{}}
	for i, set := range sets {
		needs := requirementsOf(&set.Template.Spec)
		component := work.Component{Name: set.Name, Replicas: set.Count - set.Spare, ReplicaRequirements: &work.ComponentReplicaRequirements{
			NodeClaim: needs.NodeClaim, ResourceRequest: needs.ResourceRequest, PriorityClassName: needs.PriorityClassName,
		}}
		if len(set.Name) > maxComponentName {
			component.Name = fmt.Sprintf("%.27s-%d", set.Name, i)
		}
		if gang.Components = append(gang.Components, component); set.Spare > 0 {
			gang.Spare[component.Name] = set.Spare
		}
	}
	return gang
}

func referencesTo(needs []workload.Reference, namespace string) (references []config.DependentObjectReference) {
	for _, need := range needs {
		references = append(references, config.DependentObjectReference{APIVersion: need.APIVersion, Kind: need.Kind, Namespace: namespace, Name: need.Name})
	}
	return references
}
