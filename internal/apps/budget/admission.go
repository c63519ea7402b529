package budget

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	policy "fairlead.dev/fairlead/api/policy.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/subset"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/valid"
)

func (g *guard) admit(ctx context.Context, in webhook.Request[*budget]) (field.ErrorList, error) {
	b, spec := in.Object, field.NewPath("spec")
	problems := validate(b)
	if in.Old != nil {
		problems = slices.Concat(problems,
			apivalidation.ValidateImmutableField(b.Spec.Selector, in.Old.Spec.Selector, spec.Child("selector")),
			apivalidation.ValidateImmutableField(b.Spec.TargetReference, in.Old.Spec.TargetReference, spec.Child("targetRef")))
	} else if len(problems) == 0 {
		problems = g.conflicts(b)
	}
	if len(problems) > 0 || in.DryRun {
		return problems, nil
	}
	return nil, g.reach.Announce(ctx, g.members(b), nil)
}

func (g *guard) conflicts(b *budget) (problems field.ErrorList) {
	if b.Namespace == g.settings.Namespace {
		return field.ErrorList{field.Forbidden(field.NewPath("metadata", "namespace"), "the pods of Fairlead's own namespace must not depend on Fairlead")}
	}
	for _, other := range g.inNamespace(b.Namespace) {
		switch {
		case other.Name == b.Name:
		case b.Spec.TargetReference != nil && other.Spec.TargetReference != nil && targetOf(b).Same(targetOf(other)):
			problems = append(problems, field.Forbidden(field.NewPath("spec", "targetRef"), "is already the target of PodUnavailableBudget "+other.Name))
		case b.Spec.Selector != nil && equality.Semantic.DeepEqual(b.Spec.Selector, other.Spec.Selector):
			problems = append(problems, field.Forbidden(field.NewPath("spec", "selector"), "is already the selector of PodUnavailableBudget "+other.Name))
		}
	}
	return problems
}

func validate(b *budget) (problems field.ErrorList) {
	spec, annotations := field.NewPath("spec"), field.NewPath("metadata", "annotations")
	switch selector := b.Spec.Selector; {
	case selector != nil && b.Spec.TargetReference != nil:
		problems = append(problems, field.Forbidden(spec.Child("selector"), "cannot be set together with targetRef"))
	case b.Spec.TargetReference != nil:
		problems = targetOf(b).Validate(spec.Child("targetRef"))
	case selector == nil || equality.Semantic.DeepEqual(*selector, metav1.LabelSelector{}):
		problems = append(problems, field.Required(spec.Child("selector"), "select some labels, or set targetRef"))
	default:
		problems = valid.Selector(spec.Child("selector"), selector)
	}
	if b.Spec.MinAvailable == nil && b.Spec.MaxUnavailable == nil {
		problems = append(problems, field.Required(spec.Child("maxUnavailable"), "set it or minAvailable"))
	} else if b.Spec.MinAvailable != nil && b.Spec.MaxUnavailable != nil {
		problems = append(problems, field.Forbidden(spec.Child("minAvailable"), "cannot be set together with maxUnavailable"))
	}
	problems = slices.Concat(problems,
		subset.ValidateAmount(b.Spec.MinAvailable, spec.Child("minAvailable")),
		subset.ValidateAmount(b.Spec.MaxUnavailable, spec.Child("maxUnavailable")))
	known := []Operation{Delete, Evict, Update, Resize}
	for _, op := range operations(b) {
		problems = append(problems, valid.OneOf(annotations.Key(policy.ProtectOperationsAnnotation), op, known...)...)
	}
	if text := b.Annotations[policy.TotalReplicasAnnotation]; text != "" {
		if _, err := statedTotal(b); err != nil {
			problems = append(problems, field.Invalid(annotations.Key(policy.TotalReplicasAnnotation), text, "must be a number of pods"))
		}
	}
	return problems
}
