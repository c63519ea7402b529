package cloneset

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/apps/revision"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

const (
	recreate          = v1alpha1.RecreateCloneSetUpdateStrategyType
	inPlaceIfPossible = v1alpha1.InPlaceIfPossibleCloneSetUpdateStrategyType
	inPlaceOnly       = v1alpha1.InPlaceOnlyCloneSetUpdateStrategyType
	onDelete          = v1alpha1.OnDeleteCloneSetUpdateStrategyType
)

// Hooks declares the admission of CloneSets.
func Hooks(c *kube.Cluster, s settings.Settings) []webhook.Hook {
	pods := kube.Watch[*corev1.Pod](c)
	return []webhook.Hook{webhook.For(c, func(ctx context.Context, in webhook.Request[*cloneSet]) (field.ErrorList, error) {
		var old *v1alpha1.CloneSetSpec
		if in.Old != nil {
			old = &in.Old.Spec
		}
		if problems := Admit(&in.Object.Spec, old, s, field.NewPath("spec")); len(problems) > 0 {
			return problems, nil
		}
		return checkPodsToDelete(ctx, pods, in)
	}, webhook.Create, webhook.Update)}
}

// Admit defaults and checks a spec that lies at path. old is nil on create.
func Admit(spec, old *v1alpha1.CloneSetSpec, s settings.Settings, path *field.Path) field.ErrorList {
	Default(spec)
	var was v1alpha1.CloneSetSpec
	var oldTemplate *corev1.PodTemplateSpec
	if old != nil {
		was, oldTemplate = *old, &old.Template
	}
	if !s.On(settings.TemplateNoDefaults) {
		template.Default(&spec.Template, oldTemplate)
		template.DefaultClaims(spec.VolumeClaimTemplates, was.VolumeClaimTemplates)
	}
	problems := slices.Concat(
		template.Validate(spec.Selector, was.Selector, &spec.Template, spec.VolumeClaimTemplates, path),
		template.ValidateLifecycle(spec.Lifecycle, path.Child("lifecycle")),
		template.ValidateAmount(spec.ScaleStrategy.MaxUnavailable, path.Child("scaleStrategy", "maxUnavailable")),
		validation.ValidateNonnegativeField(int64(spec.MinReadySeconds), path.Child("minReadySeconds")),
		validation.ValidateNonnegativeField(int64(*spec.RevisionHistoryLimit), path.Child("revisionHistoryLimit")),
		checkStrategy(&spec.UpdateStrategy, path.Child("updateStrategy")),
	)
	if deadline := spec.ProgressDeadlineSeconds; hasDeadline(spec) && *deadline <= spec.MinReadySeconds {
		problems = append(problems, field.Invalid(path.Child("progressDeadlineSeconds"), *deadline, "must be greater than minReadySeconds"))
	}
	if old != nil && spec.UpdateStrategy.Type == inPlaceOnly {
		if _, err := inplace.Diff(oldTemplate, &spec.Template, s.On(settings.InPlaceWorkloadVerticalScaling)); err != nil {
			problems = append(problems, field.Forbidden(path.Child("template", "spec"), "updateStrategy.type is InPlaceOnly, and "+err.Error()))
		}
	}
	return problems
}

// Default fills in a spec, but for its templates. It changes nothing that the spec points to.
func Default(spec *v1alpha1.CloneSetSpec) {
	spec.Replicas = cmp.Or(spec.Replicas, new(int32(1)))
	spec.RevisionHistoryLimit = cmp.Or(spec.RevisionHistoryLimit, new(int32(revision.DefaultLimit)))
	strategy := &spec.UpdateStrategy
	strategy.Type = cmp.Or(strategy.Type, recreate)
	strategy.Partition = cmp.Or(strategy.Partition, new(intstr.FromInt32(0)))
	strategy.MaxUnavailable = cmp.Or(strategy.MaxUnavailable, new(intstr.FromString("20%")))
	strategy.MaxSurge = cmp.Or(strategy.MaxSurge, new(intstr.FromInt32(0)))
}

func checkStrategy(strategy *v1alpha1.CloneSetUpdateStrategy, path *field.Path) field.ErrorList {
	problems := slices.Concat(
		template.ValidateAmount(strategy.Partition, path.Child("partition")),
		template.ValidateAmount(strategy.MaxUnavailable, path.Child("maxUnavailable")),
		template.ValidateAmount(strategy.MaxSurge, path.Child("maxSurge")),
		template.ValidatePriority(strategy.PriorityStrategy, path.Child("priorityStrategy")),
		template.ValidateScatter(strategy.ScatterStrategy, path.Child("scatterStrategy")),
	)
	if types := []v1alpha1.CloneSetUpdateStrategyType{recreate, inPlaceIfPossible, inPlaceOnly, onDelete}; !slices.Contains(types, strategy.Type) {
		problems = append(problems, field.NotSupported(path.Child("type"), strategy.Type, types))
	}
	if inPlace := strategy.InPlaceUpdateStrategy; inPlace != nil {
		problems = append(problems, validation.ValidateNonnegativeField(int64(inPlace.GracePeriodSeconds), path.Child("inPlaceUpdateStrategy", "gracePeriodSeconds"))...)
	}
	switch surges := template.Amount(strategy.MaxSurge).Value > 0; {
	case len(problems) > 0:
	case surges && strategy.Type == inPlaceOnly:
		problems = append(problems, field.Invalid(path.Child("maxSurge"), strategy.MaxSurge, "must be 0 when type is InPlaceOnly"))
	case !surges && template.Amount(strategy.MaxUnavailable).Value == 0:
		problems = append(problems, field.Invalid(path.Child("maxUnavailable"), strategy.MaxUnavailable, "cannot be 0 when maxSurge is 0"))
	}
	return problems
}

func checkPodsToDelete(ctx context.Context, pods *kube.Store[*corev1.Pod], in webhook.Request[*cloneSet]) (field.ErrorList, error) {
	listed, seen := sets.New[string](), sets.New[string]()
	if in.Old != nil {
		listed.Insert(in.Old.Spec.ScaleStrategy.PodsToDelete...)
	}
	for i, name := range in.Object.Spec.ScaleStrategy.PodsToDelete {
		path := field.NewPath("spec", "scaleStrategy", "podsToDelete").Index(i)
		if seen.Has(name) {
			return field.ErrorList{field.Duplicate(path, name)}, nil
		}
		if seen.Insert(name); listed.Has(name) {
			continue
		}
		pod, found := pods.Get(kube.Key{Namespace: in.Object.Namespace, Name: name})
		if !found && validation.NameIsDNSSubdomain(name, false) == nil {
			var err error
			if pod, err = pods.Fetch(ctx, in.Object.Namespace, name); err != nil && !apierrors.IsNotFound(err) {
				return nil, err
			}
		}
		if pod == nil || pod.DeletionTimestamp != nil || ended(pod) || !metav1.IsControlledBy(pod, in.Object) {
			return field.ErrorList{field.Invalid(path, name, "is not a live pod of this CloneSet")}, nil
		}
	}
	return nil, nil
}
