package propagation

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/policies"
	"fairlead.dev/fairlead/internal/fleet/templates"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// ruling lets a binding's Works be written from a template, or says why not. No
// Work is written without one, so a template's edit never overtakes its binding.
type ruling struct {
	binding  types.UID
	template *kube.Unstructured
	problem  error
}

// standstill is a problem that only an event can end, so it is not retried.
type standstill struct{ error }

func isStandstill(err error) bool {
	_, is := errors.AsType[standstill](err)
	return is
}

// objection says why a binding can never be acted on, as far as it shows by itself.
func (p *propagator) objection(b *binding) error {
	s := boundBy(b)
	if key := s.bindingKey(); key != kube.KeyOf(b) {
		return fmt.Errorf("only a binding that is named %s and owned by the %s %s can propagate it", key.Name, s.kind.Kind, s.Name)
	}
	return templates.Check(p.settings, s.kind, s.Key)
}

// bind gives one template the claim and the binding that it should have.
func (p *propagator) bind(ctx context.Context, key kube.Key) error {
	s := subjectAt(key)
	if !p.templates.Known(s.kind) {
		return nil
	}
	b, _ := p.bindings.Get(s.bindingKey())
	if b != nil && p.bindings.Deleting(b) {
		p.rulings.set(s, nil)
		return nil
	}
	var rival *binding
	if b != nil && boundBy(b) != s {
		b, rival = nil, b
	}
	r := &ruling{}
	if b != nil {
		r.binding = b.UID
	}
	err := p.settle(ctx, s, b, rival, r)
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || ctx.Err() != nil {
		return err
	}
	if r.problem = err; err != nil {
		r.template = nil
		// A binding says it in its status.
		if obj := p.find(s, nil); obj != nil && b == nil {
			p.hub.Complain(obj, "ApplyPolicyFailed", err.Error())
		}
	}
	if r.binding == "" || r.template == nil && err == nil {
		p.rulings.set(s, nil)
	} else {
		p.rulings.set(s, r)
		p.dispatcher.Next(ctx, s.bindingKey())
	}
	if isStandstill(err) {
		return nil
	}
	return err
}

// find returns the template, if possible in the version that its binding names.
func (p *propagator) find(s subject, b *binding) *kube.Unstructured {
	versions := p.templates.Versions(s.kind)
	if b != nil {
		versions = slices.Insert(versions, 0, kindOf(b))
	}
	for _, version := range versions {
		if obj := p.templates.Get(version, s.Key); obj != nil {
			return obj
		}
	}
	return nil
}

// settle does the work of bind, and fills in r. b and rival may be nil.
func (p *propagator) settle(ctx context.Context, s subject, b, rival *binding, r *ruling) error {
	obj := p.find(s, b)
	var owner *metav1.OwnerReference
	if b != nil {
		owner = metav1.GetControllerOfNoCopy(b)
	}
	switch {
	case owner != nil && (obj == nil || obj.GetUID() != owner.UID):
		return p.collect(ctx, s, b, owner)
	case obj == nil && b != nil:
		return standstill{fmt.Errorf("the %s %s does not exist", s.kind.Kind, s.Name)}
	case obj == nil || obj.GetDeletionTimestamp() != nil || templates.Check(p.settings, s.kind, s.Key) != nil:
		return nil
	}
	match, parents := p.match(s, obj, b), p.parentsOf(s, obj)
	if match != nil {
		if match.Template.GetUID() != obj.GetUID() {
			return nil // the caches of two versions disagree, and one of them has an event to come
		}
		obj = match.Template
	}
	held := holds(match, b)
	obj, err := p.claim(ctx, obj, match, held && b == nil)
	if err != nil {
		return kube.UnlessGone(err)
	}
	if (match == nil || held) && len(parents) == 0 {
		switch {
		case b == nil:
			return nil
		case owner == nil:
			return standstill{fmt.Errorf("the binding is not owned by the %s %s, and no policy selects that", s.kind.Kind, s.Name)}
		case b.Spec.Placement == nil && len(b.Spec.Clusters) == 0 && len(b.Spec.RequiredBy) > 0:
			return p.bindings.DeleteUnchanged(ctx, b)
		}
	}
	if rival != nil {
		return nameTaken(rival)
	}
	next, err := p.compose(ctx, obj, b, match, held, parents)
	if err == nil {
		next, err = p.store(ctx, s, obj, b, next)
	}
	if err == nil {
		r.binding, r.template = next.UID, obj
	}
	return err
}

func nameTaken(rival *binding) error {
	return fmt.Errorf("its binding would be named %s, like that of the %s %s; rename one of the two", rival.Name, boundBy(rival).kind, boundBy(rival).Name)
}

// collect deletes a binding whose owner is gone, since a hub need not run a garbage collector.
func (p *propagator) collect(ctx context.Context, s subject, b *binding, owner *metav1.OwnerReference) error {
	if owner.Name != s.Name || kube.OwnerKind(owner) != s.kind {
		return standstill{fmt.Errorf("the binding %s is owned by the %s %s, not by its template", b.Name, owner.Kind, owner.Name)}
	}
	gone, err := p.templates.Gone(ctx, kindOf(b), s.Key, func(obj *kube.Unstructured) bool { return obj.GetUID() == owner.UID })
	if err != nil || !gone {
		return err
	}
	return p.bindings.DeleteUnchanged(ctx, b)
}

func (p *propagator) match(s subject, obj *kube.Unstructured, b *binding) *policies.Match {
	everywhere := subject{s.kind, kube.Key{Name: s.Name}}
	candidates := slices.Concat(p.selecting(everywhere.exact()), p.selecting(everywhere.broad()))
	if s.Namespace != "" {
		candidates = slices.Concat(candidates, p.selecting(s.exact()), p.selecting(s.broad()))
	}
	matches := policies.Matches(candidates, func(kind schema.GroupVersionKind) *kube.Unstructured {
		if kind.GroupKind() != s.kind {
			return nil
		}
		return p.templates.Get(kind, s.Key)
	})
	if b == nil {
		return policies.Choose(matches, obj)
	}
	// The binding remembers a claim that a replacement of the whole template wiped.
	return policies.Choose(matches, obj, b)
}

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
		if spec.Replicas, spec.ReplicaRequirements, err = p.interpreter.Replicas(ctx, obj); err != nil {
			return err
		}
		if spec.Components, err = p.interpreter.Components(ctx, obj); err != nil {
			return err
		}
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

// store schedules next and writes it, unless it is what b already says.
func (p *propagator) store(ctx context.Context, s subject, obj *kube.Unstructured, b, next *binding) (*binding, error) {
	write := p.bindings.Create
	if b != nil {
		if works.SameMarks(b, next) && slices.Equal(b.Finalizers, next.Finalizers) && len(b.OwnerReferences) == len(next.OwnerReferences) &&
			(reflect.DeepEqual(b.Spec, next.Spec) || equality.Semantic.DeepEqual(b.Spec, next.Spec)) {
			return b, nil
		}
		write = p.bindings.Update
	}
	p.rulings.set(s, nil)
	next = next.DeepCopy()
	next.Spec.Resource.ResourceVersion = obj.GetResourceVersion()
	p.scheduler.Schedule(&next.ObjectMeta, &next.Spec, &next.Status)
	return write(ctx, next)
}

func unlessZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
