package propagation

import (
	"context"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/scheduling"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

type autoscaler = autoscalingv2.HorizontalPodAutoscaler

// scaledBy names the target of an autoscaler that a policy sends to members. a may be nil.
func scaledBy(a *autoscaler) (s subject, sent bool) {
	if a == nil {
		return s, false
	}
	ref := a.Spec.ScaleTargetRef
	claimant, _ := works.Policy.Named(a)
	return subject{schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind(), kube.Key{Namespace: a.Namespace, Name: ref.Name}}, claimant.Name != ""
}

// followAutoscalers lets the members' own autoscalers have the last word on their targets' replicas.
func (p *propagator) followAutoscalers() {
	autoscalers := kube.Watch[*autoscaler](p.hub)
	p.scaling = autoscalers.Index("propagation-target", func(a *autoscaler) []string {
		if s, sent := scaledBy(a); sent {
			return []string{s.exact()}
		}
		return nil
	})
	autoscalers.OnChange(func(old, current *autoscaler) {
		was, wasSent := scaledBy(old)
		if is, isSent := scaledBy(current); was != is || wasSent != isSent {
			p.dispatcher.Now(was.bindingKey())
			p.dispatcher.Now(is.bindingKey())
		}
	})
}

// autoscaled reports whether a template's copies are scaled in their members.
func (p *propagator) autoscaled(template *kube.Unstructured) bool {
	return p.scaling != nil && (template.GetLabels()[work.RetainReplicasLabel] == "true" || len(p.scaling(subjectOf(template).exact())) > 0)
}

// recount returns the replicas that a divided template's copies were scaled to, in all. It knows
// only while they are at rest and made from this very template, so that neither a surge, nor a
// member that is silent, nor a user's edit that is still on its way is mistaken for scaling.
func recount(b *binding, template *kube.Unstructured, items []work.AggregatedStatusItem) (total int32, known bool) {
	status := func(field string) int64 {
		value, _, _ := unstructured.NestedInt64(template.Object, "status", field) // an absent count is 0
		return value
	}
	healthy := !slices.ContainsFunc(items, func(item work.AggregatedStatusItem) bool { return item.Health != work.ResourceHealthy })
	return int32(status("replicas")), scheduling.Divided(&b.Spec) && len(b.Spec.Components) == 0 && healthy && len(items) == len(b.Spec.Clusters) &&
		status("observedGeneration") == template.GetGeneration() && status("replicas") > 0 && status("replicas") == status("updatedReplicas")
}

// adoptTotal writes the members' total into a template, unless that has changed since it was read.
func (p *propagator) adoptTotal(ctx context.Context, b *binding, template *kube.Unstructured, items []work.AggregatedStatusItem) error {
	total, known := recount(b, template, items)
	if !known || total == b.Spec.Replicas || !p.scheduler.Settled(b) {
		return nil
	}
	template = template.DeepCopy()
	if err := p.interpreter.Revise(ctx, template, total); err != nil {
		return err
	}
	_, err := p.templates.Kind(kindOf(b)).Update(ctx, template)
	return err
}
