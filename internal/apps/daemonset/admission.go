package daemonset

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/revision"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/valid"
)

const defaultBurst = 250

// Hook defaults and checks DaemonSets.
func Hook(c *kube.Cluster, s settings.Settings) webhook.Hook {
	return webhook.For(c, func(_ context.Context, request webhook.Request[*v1beta1.DaemonSet]) (field.ErrorList, error) {
		return admit(&request.Object.Spec, &cmp.Or(request.Old, &v1beta1.DaemonSet{}).Spec, s), nil
	}, webhook.Create, webhook.Update)
}

// defaulted shares memory with spec and changes none of it.
func defaulted(spec v1beta1.DaemonSetSpec) v1beta1.DaemonSetSpec {
	spec.RevisionHistoryLimit = cmp.Or(spec.RevisionHistoryLimit, new(int32(revision.DefaultLimit)))
	spec.BurstReplicas = cmp.Or(spec.BurstReplicas, new(intstr.FromInt32(defaultBurst)))
	strategy := &spec.UpdateStrategy
	if strategy.Type = cmp.Or(strategy.Type, v1beta1.RollingUpdateDaemonSetStrategyType); strategy.Type != v1beta1.RollingUpdateDaemonSetStrategyType {
		return spec
	}
	r := *cmp.Or(strategy.RollingUpdate, &v1beta1.RollingUpdateDaemonSet{})
	if r.Type = cmp.Or(r.Type, v1beta1.StandardRollingUpdateType); r.MaxSurge == nil && r.MaxUnavailable == nil {
		if r.MaxUnavailable, r.MaxSurge = new(intstr.FromInt32(1)), new(intstr.FromInt32(0)); r.Type == v1beta1.SurgingRollingUpdateType {
			r.MaxUnavailable, r.MaxSurge = r.MaxSurge, r.MaxUnavailable
		}
	}
	strategy.RollingUpdate = &r
	return spec
}

// admit defaults spec and checks it. old is empty on create.
func admit(spec, old *v1beta1.DaemonSetSpec, s settings.Settings) field.ErrorList {
	if *spec = defaulted(*spec); !s.On(settings.TemplateNoDefaults) {
		template.Default(&spec.Template, &old.Template)
	}
	path := field.NewPath("spec")
	problems := slices.Concat(
		template.Validate(spec.Selector, old.Selector, &spec.Template, nil, path),
		template.ValidateLifecycle(spec.Lifecycle, path.Child("lifecycle")),
		template.ValidateAmount(spec.BurstReplicas, path.Child("burstReplicas")),
		validation.ValidateNonnegativeField(int64(spec.MinReadySeconds), path.Child("minReadySeconds")),
		validation.ValidateNonnegativeField(int64(*spec.RevisionHistoryLimit), path.Child("revisionHistoryLimit")),
		valid.OneOf(path.Child("updateStrategy", "type"), spec.UpdateStrategy.Type, v1beta1.RollingUpdateDaemonSetStrategyType, v1beta1.OnDeleteDaemonSetStrategyType),
	)
	if l := spec.Lifecycle; l != nil && l.InPlaceUpdate != nil {
		problems = append(problems, field.Forbidden(path.Child("lifecycle", "inPlaceUpdate"), "a DaemonSet has only the preDelete hook"))
	}
	if spec.UpdateStrategy.Type == v1beta1.RollingUpdateDaemonSetStrategyType {
		problems = append(problems, validateRolling(spec.UpdateStrategy.RollingUpdate, path.Child("updateStrategy", "rollingUpdate"))...)
	}
	return problems
}

func validateRolling(r *v1beta1.RollingUpdateDaemonSet, path *field.Path) field.ErrorList {
	problems := slices.Concat(
		template.ValidateAmount(r.MaxSurge, path.Child("maxSurge")),
		template.ValidateAmount(r.MaxUnavailable, path.Child("maxUnavailable")),
		template.ValidateAmount(r.Partition, path.Child("partition")),
		valid.Selector(path.Child("selector"), r.Selector),
		valid.OneOf(path.Child("rollingUpdateType"), r.Type, v1beta1.StandardRollingUpdateType, v1beta1.InplaceRollingUpdateType, v1beta1.SurgingRollingUpdateType),
	)
	switch surges, pauses := template.Amount(r.MaxSurge).Value > 0, template.Amount(r.MaxUnavailable).Value > 0; {
	case len(problems) > 0:
	case surges && pauses:
		problems = append(problems, field.Invalid(path.Child("maxSurge"), r.MaxSurge, "must be 0 unless maxUnavailable is"))
	case !surges && !pauses:
		problems = append(problems, field.Required(path.Child("maxUnavailable"), "either this or maxSurge must be more than 0"))
	case surges && r.Type == v1beta1.InplaceRollingUpdateType:
		problems = append(problems, field.Invalid(path.Child("maxSurge"), r.MaxSurge, "must be 0 for updates in place"))
	}
	return problems
}
