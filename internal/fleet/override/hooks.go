package override

import (
	"context"
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/policies"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// Hooks declares admission for both kinds of policy.
func Hooks(c *kube.Cluster) []webhook.Hook {
	return []webhook.Hook{
		webhook.For(c, func(ctx context.Context, request webhook.Request[*policy.OverridePolicy]) (field.ErrorList, error) {
			p := request.Object
			problems, err := policies.CheckEditRights(ctx, c, request.User, p.Namespace, p.Spec.ResourceSelectors, field.NewPath("spec", "resourceSelectors"))
			return append(problems, admit(p.Namespace, &p.Spec)...), err
		}, webhook.Create, webhook.Update),
		webhook.For(c, func(_ context.Context, request webhook.Request[*policy.ClusterOverridePolicy]) (field.ErrorList, error) {
			return admit("", &request.Object.Spec), nil
		}, webhook.Create, webhook.Update),
	}
}

func admit(namespace string, spec *policy.OverrideSpec) field.ErrorList {
	problems := policies.AdmitSelectors(namespace, spec.ResourceSelectors, field.NewPath("spec", "resourceSelectors"))
	if hasOldRule(spec) && len(spec.OverrideRules) > 0 {
		problems = append(problems, field.Forbidden(field.NewPath("spec", "overrideRules"), "cannot go with spec.targetCluster or spec.overriders"))
	}
	for path, rule := range rulesOf(spec) {
		problems = slices.Concat(problems, policies.CheckAffinity(rule.TargetCluster, path.Child("targetCluster")), checkOverriders(&rule.Overriders, path.Child("overriders")))
	}
	return problems
}

func checkOverriders(o *policy.Overriders, path *field.Path) (problems field.ErrorList) {
	for i, image := range o.ImageOverrider {
		at := path.Child("imageOverrider").Index(i)
		if image.Predicate != nil {
			problems = append(problems, checkPlace(image.Predicate.Path, at.Child("predicate", "path"))...)
		}
		if image.Value == "" && image.Operator != policy.OverriderOpRemove {
			problems = append(problems, field.Required(at.Child("value"), "unless the operator is remove"))
		}
	}
	for i, labels := range o.LabelsOverrider {
		problems = append(problems, metavalidation.ValidateLabels(labels.Value, path.Child("labelsOverrider").Index(i).Child("value"))...)
	}
	for i, annotations := range o.AnnotationsOverrider {
		problems = append(problems, apivalidation.ValidateAnnotations(annotations.Value, path.Child("annotationsOverrider").Index(i).Child("value"))...)
	}
	for i, document := range o.FieldOverrider {
		at := path.Child("fieldOverrider").Index(i)
		problems = append(problems, checkPlace(document.FieldPath, at.Child("fieldPath"))...)
		if len(document.JSON) > 0 == (len(document.YAML) > 0) {
			problems = append(problems, field.Required(at, "exactly one of json and yaml"))
		}
		for n, step := range document.JSON {
			problems = append(problems, checkPointer(step.SubPath, at.Child("json").Index(n).Child("subPath"))...)
		}
		for n, step := range document.YAML {
			problems = append(problems, checkPointer(step.SubPath, at.Child("yaml").Index(n).Child("subPath"))...)
		}
	}
	for i, step := range o.Plaintext {
		problems = append(problems, checkPlace(step.Path, path.Child("plaintext").Index(i).Child("path"))...)
	}
	return problems
}

func checkPointer(pointer string, path *field.Path) field.ErrorList {
	if !strings.HasPrefix(pointer, "/") {
		return field.ErrorList{field.Invalid(path, pointer, "must be a JSON pointer, which starts with /")}
	}
	return nil
}

// checkPlace refuses early what can never work. The result is checked again when the policy is applied.
func checkPlace(pointer string, path *field.Path) field.ErrorList {
	if slices.Contains([]string{"/apiVersion", "/kind", "/metadata/namespace", "/metadata/name"}, pointer) {
		return field.ErrorList{field.Forbidden(path, errIdentity.Error())}
	}
	return checkPointer(pointer, path)
}
