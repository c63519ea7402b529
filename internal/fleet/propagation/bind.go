package propagation

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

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

func (s standstill) Unwrap() error { return s.error }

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
	if kube.Raced(err) || ctx.Err() != nil {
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
		p.announceBinding(obj, b, next, parents)
		p.announceDispute(next, parents)
	}
	return err
}

func nameTaken(rival *binding) error {
	return fmt.Errorf("its binding would be named %s, like that of the %s %s; rename one of the two", rival.Name, boundBy(rival).kind, boundBy(rival).Name)
}

// definitionAnnotation names, on a binding, the CRD of its template. A kind that is no longer served
// cannot be asked about, and only this tells a deleted CRD from an API that is away for a while.
const definitionAnnotation = "fairlead.dev/definition"

// collect deletes a binding whose owner is gone, since a hub need not run a garbage collector.
func (p *propagator) collect(ctx context.Context, s subject, b *binding, owner *metav1.OwnerReference) error {
	if owner.Name != s.Name || kube.OwnerKind(owner) != s.kind {
		return standstill{fmt.Errorf("the binding %s is owned by the %s %s, not by its template", b.Name, owner.Kind, owner.Name)}
	}
	gone, err := p.templates.Gone(ctx, kindOf(b), s.Key, func(obj *kube.Unstructured) bool { return obj.GetUID() == owner.UID })
	if definition := b.Annotations[definitionAnnotation]; err == nil && !gone && definition != "" {
		gone, err = p.templates.Undefined(ctx, definition)
	}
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
