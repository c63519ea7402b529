package broadcast

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/fanout"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/podspec"
	"fairlead.dev/fairlead/internal/valid"
)

// Hook defaults and checks BroadcastJobs.
func Hook(c *kube.Cluster, s settings.Settings) webhook.Hook {
	return webhook.For(c, func(_ context.Context, in webhook.Request[*job]) (field.ErrorList, error) {
		problems := Admit(&in.Object.Spec, &cmp.Or(in.Old, &job{}).Spec, s, field.NewPath("spec"))
		if name := in.Object.Name; len(name) > content.LabelValueMaxLength {
			problems = append(problems, field.TooLong(field.NewPath("metadata", "name"), name, content.LabelValueMaxLength))
		}
		return problems, nil
	}, webhook.Create, webhook.Update)
}

// Admit defaults and checks the spec of a BroadcastJob. old is empty on create.
func Admit(spec, old *v1beta1.BroadcastJobSpec, s settings.Settings, path *field.Path) field.ErrorList {
	if !s.On(settings.TemplateNoDefaults) {
		template.Default(&spec.Template, &old.Template)
	}
	policy, at := &spec.FailurePolicy, path.Child("template")
	policy.Type = cmp.Or(policy.Type, v1beta1.FailurePolicyTypeFailFast)
	problems := slices.Concat(
		fanout.AdmitCompletion(&spec.CompletionPolicy, path),
		template.ValidateAmount(spec.Parallelism, path.Child("parallelism")),
		valid.OneOf(path.Child("failurePolicy", "type"), policy.Type, v1beta1.FailurePolicyTypeFailFast, v1beta1.FailurePolicyTypeContinue, v1beta1.FailurePolicyTypePause),
		valid.NotNegative(path.Child("failurePolicy", "restartLimit"), &policy.RestartLimit),
		valid.OneOf(at.Child("spec", "restartPolicy"), spec.Template.Spec.RestartPolicy, corev1.RestartPolicyNever, corev1.RestartPolicyOnFailure),
		podspec.Validate(&spec.Template, at),
	)
	for _, key := range []string{v1beta1.BroadcastJobNameLabel, v1beta1.BroadcastJobUIDLabel} {
		// Templates that OpenKruise has run may have them already.
		if spec.Template.Labels[key] != old.Template.Labels[key] && spec.Template.Labels[key] != "" {
			problems = append(problems, field.Forbidden(at.Child("metadata", "labels").Key(key), "is set by the job"))
		}
	}
	return problems
}
