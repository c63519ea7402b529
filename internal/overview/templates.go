package overview

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/insight/answer"
)

// waitingTemplates lists a hub's templates that lack clusters, or a copy in one of theirs.
func (o *Objects) waitingTemplates() (all []Waiter) {
	bindings := slices.Clone(o.Bindings)
	for _, b := range o.ClusterBindings {
		bindings = append(bindings, (*work.ResourceBinding)(b))
	}
	for _, b := range bindings {
		refused := meta.FindStatusCondition(b.Status.Conditions, work.Scheduled)
		if !meta.IsStatusConditionFalse(b.Status.Conditions, work.Scheduled) {
			// One that is scaled to nothing is scheduled, and needs no cluster.
			if idle := refused != nil && len(b.Spec.Clusters) == 0; idle || !meta.IsStatusConditionFalse(b.Status.Conditions, work.FullyApplied) {
				continue
			}
			refused = meta.FindStatusCondition(b.Status.Conditions, work.FullyApplied)
		}
		template := b.Spec.Resource
		all = append(all, Waiter{
			Subject: answer.Subject{Group: schema.FromAPIVersionAndKind(template.APIVersion, template.Kind).Group, Kind: template.Kind, Namespace: b.Namespace, Name: template.Name},
			Kind:    template.Kind, Name: template.Name, Pods: b.Spec.Replicas, Since: refused.LastTransitionTime.Time, Reason: refused.Message,
		})
	}
	return all
}
