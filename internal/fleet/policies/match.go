// Package policies admits propagation policies, and decides which one claims a template.
package policies

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// Match is a policy that selects a template. A ClusterPropagationPolicy has no namespace.
type Match struct {
	Policy *policy.PropagationPolicy
	// Template is in the version that the policy names.
	Template  *kube.Unstructured
	closeness int
}

// KindOf returns the kind that a selector names.
func KindOf(selector policy.ResourceSelector) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(selector.APIVersion, selector.Kind)
}

// Matches returns a Match for each selector of candidates that selects the
// template which get returns, or nil, for a version of its kind.
func Matches(candidates []*policy.PropagationPolicy, get func(schema.GroupVersionKind) *kube.Unstructured) (matches []Match) {
	for _, p := range candidates {
		for _, selector := range p.Spec.ResourceSelectors {
			obj := get(KindOf(selector))
			if obj == nil || p.DeletionTimestamp != nil {
				continue
			}
			if closeness := closenessOf(p, selector, obj); closeness > 0 {
				matches = append(matches, Match{p, obj, closeness})
			}
		}
	}
	return matches
}

func closenessOf(p *policy.PropagationPolicy, selector policy.ResourceSelector, obj *kube.Unstructured) int {
	const none, byKind, byLabel, byName = 0, 1, 2, 3
	switch namespace := cmp.Or(p.Namespace, selector.Namespace); {
	case namespace != "" && namespace != obj.GetNamespace():
	case selector.Name == obj.GetName():
		return byName
	case selector.Name != "":
	case selector.LabelSelector == nil:
		return byKind
	case HasLabels(obj, selector.LabelSelector):
		return byLabel
	}
	return none
}

// HasLabels reports whether selector selects obj. An invalid one selects nothing.
func HasLabels(obj metav1.Object, selector *metav1.LabelSelector) bool {
	compiled, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && compiled.Matches(labels.Set(obj.GetLabels()))
}

// Choose returns the match that gets the template, or nil if there is none. A
// claim stands for as long as its policy matches and is not preempted. claimed
// are the objects that may record one, the most trusted first.
func Choose(matches []Match, claimed ...metav1.Object) *Match {
	slices.SortFunc(matches, func(a, b Match) int {
		return cmp.Or(rank(b.Policy, a.Policy), cmp.Compare(b.closeness, a.closeness),
			cmp.Compare(a.Policy.Name, b.Policy.Name), cmp.Compare(a.Template.GetAPIVersion(), b.Template.GetAPIVersion()))
	})
	holder := -1
	for i := 0; holder < 0 && i < len(claimed); i++ {
		key, id := works.Policy.Named(claimed[i])
		holder = slices.IndexFunc(matches, func(m Match) bool { return kube.KeyOf(m.Policy) == key && works.Policy.ID(m.Policy) == id })
	}
	for i, m := range matches {
		if holder < 0 || i == holder || m.Policy.Spec.Preemption == policy.PreemptAlways && rank(m.Policy, matches[holder].Policy) > 0 {
			return &m
		}
	}
	return nil
}

// rank compares policies: any namespaced one is above any other, and then priority counts.
func rank(a, b *policy.PropagationPolicy) int {
	return cmp.Or(cmp.Compare(min(len(a.Namespace), 1), min(len(b.Namespace), 1)), cmp.Compare(ptr.Deref(a.Spec.Priority, 0), ptr.Deref(b.Spec.Priority, 0)))
}
