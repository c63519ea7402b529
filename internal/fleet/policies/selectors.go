package policies

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/kube"
)

// Override policies select templates as propagation policies do. A cluster-scoped one has no namespace.

func in(namespace string) *policy.PropagationPolicy {
	return &policy.PropagationPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: namespace}}
}

// Closeness is 0 if no selector selects obj, and rises from a match by kind to one by label to one by name.
func Closeness(namespace string, selectors []policy.ResourceSelector, obj *kube.Unstructured) (closest int) {
	for _, selector := range selectors {
		if KindOf(selector) == obj.GroupVersionKind() {
			closest = max(closest, closenessOf(in(namespace), selector, obj))
		}
	}
	return closest
}

// AdmitSelectors defaults and checks the selectors of a policy that propagates nothing itself.
func AdmitSelectors(namespace string, selectors []policy.ResourceSelector, path *field.Path) (problems field.ErrorList) {
	for i := range selectors {
		selectors[i].Namespace = cmp.Or(selectors[i].Namespace, namespace)
		problems = append(problems, checkSelector(settings.Settings{PropagateRBAC: true}, in(namespace), selectors[i], path.Index(i))...)
	}
	return problems
}
