package propagation

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/policies"
	"fairlead.dev/fairlead/internal/fleet/scheduling"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// compose returns the binding that obj should have, but for its clusters.
func (p *propagator) compose(ctx context.Context, obj *kube.Unstructured, b *binding, match *policies.Match, held bool, parents []*binding) (*binding, error) {
	s := subjectOf(obj)
	next := &binding{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: s.bindingKey().Name}}
	if b != nil {
		next = new(*b)
	} else {
		policies.Identify(works.Binding, next, nil)
	}
	if finalizer := works.Binding.Finalizer(next); !slices.Contains(next.Finalizers, finalizer) {
		next.Finalizers = append(slices.Clone(next.Finalizers), finalizer)
	}
	if metav1.GetControllerOfNoCopy(next) == nil {
		next.OwnerReferences = append(slices.Clone(next.OwnerReferences), *metav1.NewControllerRef(obj, obj.GroupVersionKind()))
	}
	next.Spec.Resource = work.ObjectReference{
		APIVersion: obj.GetAPIVersion(), Kind: obj.GetKind(), Namespace: s.Namespace, Name: s.Name, UID: obj.GetUID(), ResourceVersion: next.Spec.Resource.ResourceVersion,
	}
	claimOf(match, obj, true).Put(next, claimKeys...)
	if kind := p.templates.Kind(obj.GroupVersionKind()); kind != nil && kind.Definition != "" {
		works.Marks{Annotations: map[string]string{definitionAnnotation: kind.Definition}}.Put(next)
	}
	if match != nil && !held {
		if err := p.obey(&next.Spec, match.Policy, obj); err != nil {
			return nil, err
		}
	}
	follow(next, parents)
	return next, p.measure(ctx, next, obj)
}

// obey copies what a policy asks into a binding's spec.
func (p *propagator) obey(spec *work.ResourceBindingSpec, r *rules, obj *kube.Unstructured) error {
	if missing := p.overrides.Missing(obj.GetNamespace(), r.Spec.DependentOverrides); len(missing) > 0 {
		return standstill{fmt.Errorf("the policy %s waits for its dependentOverrides: %s", r.Name, strings.Join(missing, ", "))}
	}
	spec.Placement, spec.SchedulerName, spec.Failover = &r.Spec.Placement, r.Spec.SchedulerName, r.Spec.Failover
	spec.PropagateDeps, spec.ConflictResolution, spec.PreserveResourcesOnDeletion = r.Spec.PropagateDeps, r.Spec.ConflictResolution, r.Spec.PreserveResourcesOnDeletion

	var suspension work.Suspension
	if r.Spec.Suspension != nil {
		suspension.Suspension = *r.Spec.Suspension
	}
	if spec.Suspension != nil {
		suspension.Scheduling = spec.Suspension.Scheduling
	}
	spec.Suspension = unlessZero(suspension)

	if spec.SchedulePriority = nil; r.Spec.SchedulePriority != nil {
		class, ok := p.priorities.Get(kube.Key{Name: r.Spec.SchedulePriority.PriorityClassName})
		if !ok {
			return standstill{fmt.Errorf("the policy %s waits for the PriorityClass %s", r.Name, r.Spec.SchedulePriority.PriorityClassName)}
		}
		spec.SchedulePriority = &work.SchedulePriority{Priority: class.Value}
	}
	return nil
}

// measure copies what the template itself asks into its binding.
func (p *propagator) measure(ctx context.Context, b *binding, obj *kube.Unstructured) (err error) {
	spec := &b.Spec
	if spec.Placement != nil || len(spec.Clusters) > 0 {
		had := spec.ReplicaRequirements
		if spec.Replicas, spec.ReplicaRequirements, err = p.interpreter.Replicas(ctx, obj); err != nil {
			return err
		}
		// Only other schedulers read the namespace, so no stored binding is rewritten to gain it.
		if spec.ReplicaRequirements != nil && (had == nil || had.Namespace != "") {
			spec.ReplicaRequirements.Namespace = b.Namespace
		}
		gang, err := p.interpreter.Components(ctx, obj)
		if err != nil {
			return err
		}
		spec.Components = gang.Components
		scheduling.RecordSpare(b, gang.Spare)
	}
	if spec.WorkloadAffinityGroups = nil; spec.Placement != nil && spec.Placement.WorkloadAffinity != nil {
		group := func(term *policy.WorkloadAffinityTerm) string {
			if term == nil || obj.GetLabels()[term.GroupByLabelKey] == "" {
				return ""
			}
			return term.GroupByLabelKey + "=" + obj.GetLabels()[term.GroupByLabelKey]
		}
		terms := spec.Placement.WorkloadAffinity
		spec.WorkloadAffinityGroups = unlessZero(work.WorkloadAffinityGroups{AffinityGroup: group(terms.Affinity), AntiAffinityGroup: group(terms.AntiAffinity)})
	}
	return p.listDependencies(ctx, b, obj)
}
