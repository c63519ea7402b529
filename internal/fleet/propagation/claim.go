package propagation

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/policies"
	"fairlead.dev/fairlead/internal/fleet/templates"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// lazyAnnotation holds the digest of a template whose policy is Lazy, so that the next
// edit is noticed even across a restart. It is on the binding or, until there is one, on the template.
const lazyAnnotation = "fairlead.dev/lazy-digest"

var claimKeys = append([]string{lazyAnnotation}, works.ClaimKeys...)

// claimOf returns the marks of a claim, which are none if match is nil.
func claimOf(match *policies.Match, obj *kube.Unstructured, withDigest bool) works.Marks {
	if match == nil {
		return works.Marks{}
	}
	marks := works.Policy.Of(match.Policy)
	if withDigest && lazy(match) {
		marks.Annotations[lazyAnnotation] = digestOf(obj)
	}
	return marks
}

func lazy(match *policies.Match) bool {
	return match != nil && match.Policy.Spec.ActivationPreference == policy.LazyActivation
}

// holds reports whether a policy must wait for the template's next edit.
func holds(match *policies.Match, b *binding) bool {
	if !lazy(match) {
		return false
	}
	obj := match.Template
	if b != nil {
		recorded, ok := b.Annotations[lazyAnnotation]
		return !ok || recorded == digestOf(obj)
	}
	if recorded, ok := obj.GetAnnotations()[lazyAnnotation]; ok {
		return recorded == digestOf(obj)
	}
	// Timestamps are too coarse to tell which came first.
	order, err := resourceversion.CompareResourceVersion(obj.GetResourceVersion(), match.Policy.ResourceVersion)
	return err == nil && order < 0
}

// digestOf covers what users edit in a template.
func digestOf(obj *kube.Unstructured) string {
	theirs := func(marks map[string]string) map[string]string {
		maps.DeleteFunc(marks, func(key, _ string) bool { return strings.Contains(key, "karmada.io/") || key == lazyAnnotation })
		if len(marks) == 0 {
			return nil
		}
		return marks
	}
	text, err := json.Marshal([]any{templates.Body(obj), theirs(obj.GetLabels()), theirs(obj.GetAnnotations())})
	utilruntime.Must(err) // it all came from JSON
	return fmt.Sprintf("%.12x", sha256.Sum256(text))
}

// claim records match on obj, or that nothing claims it, and returns obj as stored. It
// comes before the Works, because new annotations raise a Deployment's generation.
func (p *propagator) claim(ctx context.Context, obj *kube.Unstructured, match *policies.Match, withDigest bool) (*kube.Unstructured, error) {
	type metadata struct {
		UID         types.UID          `json:"uid"`
		Labels      map[string]*string `json:"labels,omitempty"`
		Annotations map[string]*string `json:"annotations,omitempty"`
	}
	changes := func(found, wanted map[string]string) map[string]*string {
		patch := map[string]*string{}
		for _, key := range claimKeys {
			if found[key] != wanted[key] {
				patch[key] = unlessZero(wanted[key])
			}
		}
		return patch
	}
	marks := claimOf(match, obj, withDigest)
	m := metadata{obj.GetUID(), changes(obj.GetLabels(), marks.Labels), changes(obj.GetAnnotations(), marks.Annotations)}
	if len(m.Labels)+len(m.Annotations) == 0 {
		return obj, nil
	}
	patch, err := json.Marshal(map[string]metadata{"metadata": m})
	if err != nil {
		return nil, err
	}
	stored, err := p.templates.Kind(obj.GroupVersionKind()).Patch(ctx, obj, types.MergePatchType, patch)
	if err == nil {
		p.announceClaim(obj, match)
	}
	return stored, err
}

// releasePolicies lets a deleted policy go once its templates have lost its marks.
func (p *propagator) releasePolicies() {
	var controller *kube.Controller
	controller = kube.NewController(p.hub, "policy-release", 2, func(ctx context.Context, key kube.Key) error {
		r, ok := p.policies.Get(key)
		if !ok || r.DeletionTimestamp == nil {
			return nil
		}
		if slices.ContainsFunc(r.Spec.ResourceSelectors, func(selector policy.ResourceSelector) bool { return p.stillClaims(r, selector) }) {
			controller.EnqueueAfter(key, min(100*time.Millisecond+time.Since(r.DeletionTimestamp.Time)/10, time.Minute))
			return nil
		}
		return p.policies.SetFinalizer(ctx, r, works.Policy.Finalizer(r), false)
	})
	p.policies.OnChange(func(_, current *rules) {
		if current != nil && current.DeletionTimestamp != nil {
			controller.Enqueue(kube.KeyOf(current))
		}
	})
}

func (p *propagator) stillClaims(r *rules, selector policy.ResourceSelector) bool {
	kind := policies.KindOf(selector)
	return !p.templates.Known(kind.GroupKind()) || slices.ContainsFunc(p.templates.List(kind, r.Namespace), func(obj *kube.Unstructured) bool {
		return claimedBy(obj, r) && (selector.Name == "" || selector.Name == obj.GetName()) &&
			obj.GetDeletionTimestamp() == nil && templates.Check(p.settings, kind.GroupKind(), kube.KeyOf(obj)) == nil
	})
}

func claimedBy(obj metav1.Object, r *rules) bool {
	key, id := works.Policy.Named(obj)
	return key == kube.KeyOf(r) && id == works.Policy.ID(r)
}
