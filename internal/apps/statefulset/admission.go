package statefulset

import (
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/valid"
)

const (
	maxMinReadySeconds = 300
	maxReserved        = 10000
	// maxName leaves room in a label's value for a hyphen and the revision's hash.
	maxName = validation.LabelValueMaxLength - 11
)

// Hook defaults and checks StatefulSets.
func Hook(c *kube.Cluster, s settings.Settings) webhook.Hook {
	classes := kube.ClientFor[*storagev1.StorageClass](c)
	return webhook.For(c, func(ctx context.Context, request webhook.Request[*v1beta1.StatefulSet]) (field.ErrorList, error) {
		problems := admit(request.Object, request.Old, s)
		if len(problems) > 0 || request.Old == nil || !growsClaims(&request.Object.Spec) {
			return problems, nil
		}
		return checkGrowth(request.Object.Spec.VolumeClaimTemplates, request.Old.Spec.VolumeClaimTemplates, func() ([]*storagev1.StorageClass, error) {
			return classes.FetchAll(ctx, "", metav1.ListOptions{})
		})
	}, webhook.Create, webhook.Update)
}

// admit defaults set and checks it. old is nil on create.
func admit(set, old *v1beta1.StatefulSet, s settings.Settings) (problems field.ErrorList) {
	path := field.NewPath("spec")
	var was v1beta1.StatefulSetSpec
	if old != nil {
		was = Defaulted(old.Spec)
	} else if len(set.Name) > maxName {
		problems = append(problems, field.TooLong(field.NewPath("metadata", "name"), set.Name, maxName))
	} else if strings.Contains(set.Name, ".") {
		problems = append(problems, field.Invalid(field.NewPath("metadata", "name"), set.Name, "must have no dots, as it is part of the pods' host names"))
	}
	spec := &set.Spec
	if spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType && equality.Semantic.DeepEqual(spec.UpdateStrategy.RollingUpdate, was.UpdateStrategy.RollingUpdate) {
		spec.UpdateStrategy.RollingUpdate = nil // left from before the change of type
	}
	if *spec = Defaulted(*spec); !s.On(settings.TemplateNoDefaults) {
		template.Default(&spec.Template, &was.Template)
		template.DefaultClaims(spec.VolumeClaimTemplates, was.VolumeClaimTemplates)
	}
	problems = append(problems, Validate(spec, path)...)
	if old == nil {
		return problems
	}
	problems = slices.Concat(problems,
		apivalidation.ValidateImmutableField(spec.Selector, was.Selector, path.Child("selector")),
		apivalidation.ValidateImmutableField(spec.ServiceName, was.ServiceName, path.Child("serviceName")),
		apivalidation.ValidateImmutableField(spec.PodManagementPolicy, was.PodManagementPolicy, path.Child("podManagementPolicy")))
	if rollingOf(spec).PodUpdatePolicy == v1beta1.InPlaceOnlyPodUpdateStrategyType {
		if _, err := inplace.Diff(&was.Template, &spec.Template, s.On(settings.InPlaceWorkloadVerticalScaling)); err != nil {
			problems = append(problems, field.Forbidden(path.Child("template"), "podUpdatePolicy is InPlaceOnly, but "+err.Error()))
		}
	}
	return problems
}

// Validate checks a spec that has been Defaulted.
func Validate(spec *v1beta1.StatefulSetSpec, path *field.Path) field.ErrorList {
	retention, at := spec.PersistentVolumeClaimRetentionPolicy, path.Child("persistentVolumeClaimRetentionPolicy")
	fates := []v1beta1.PersistentVolumeClaimRetentionPolicyType{v1beta1.RetainPersistentVolumeClaimRetentionPolicyType, v1beta1.DeletePersistentVolumeClaimRetentionPolicyType}
	problems := slices.Concat(
		template.Validate(spec.Selector, nil, &spec.Template, spec.VolumeClaimTemplates, path),
		template.ValidateLifecycle(spec.Lifecycle, path.Child("lifecycle")),
		apivalidation.ValidateNonnegativeField(int64(*spec.Replicas), path.Child("replicas")),
		apivalidation.ValidateNonnegativeField(int64(*spec.RevisionHistoryLimit), path.Child("revisionHistoryLimit")),
		valid.OneOf(path.Child("podManagementPolicy"), spec.PodManagementPolicy, appsv1.OrderedReadyPodManagement, appsv1.ParallelPodManagement),
		valid.OneOf(path.Child("updateStrategy", "type"), spec.UpdateStrategy.Type, appsv1.RollingUpdateStatefulSetStrategyType, appsv1.OnDeleteStatefulSetStrategyType),
		valid.OneOf(path.Child("volumeClaimUpdateStrategy", "type"), spec.VolumeClaimUpdateStrategy.Type,
			v1beta1.OnPVCDeleteVolumeClaimUpdateStrategyType, v1beta1.OnPodRollingUpdateVolumeClaimUpdateStrategyType),
		valid.OneOf(at.Child("whenDeleted"), retention.WhenDeleted, fates...),
		valid.OneOf(at.Child("whenScaled"), retention.WhenScaled, fates...),
		validateOrdinals(spec, path),
		validateRolling(spec, path),
	)
	if reasons := validation.IsDNS1123Label(spec.ServiceName); spec.ServiceName != "" && reasons != nil {
		problems = append(problems, field.Invalid(path.Child("serviceName"), spec.ServiceName, reasons[0]))
	}
	if s := spec.ScaleStrategy; s != nil {
		problems = append(problems, validatePositive(s.MaxUnavailable, path.Child("scaleStrategy", "maxUnavailable"))...)
	}
	return problems
}

func validatePositive(value *intstr.IntOrString, path *field.Path) field.ErrorList {
	problems := template.ValidateAmount(value, path)
	if problems == nil && value != nil && template.Amount(value).Value == 0 {
		return field.ErrorList{field.Invalid(path, value, "must be more than 0")}
	}
	return problems
}

func validateOrdinals(spec *v1beta1.StatefulSetSpec, path *field.Path) (problems field.ErrorList) {
	if spec.Ordinals != nil {
		problems = apivalidation.ValidateNonnegativeField(int64(spec.Ordinals.Start), path.Child("ordinals", "start"))
	}
	if path = path.Child("reserveOrdinals"); len(spec.ReserveOrdinals) > maxReserved {
		return append(problems, field.TooMany(path, len(spec.ReserveOrdinals), maxReserved))
	}
	for i, value := range spec.ReserveOrdinals {
		if r, err := parseRange(value); err != nil {
			problems = append(problems, field.Invalid(path.Index(i), value, err.Error()))
		} else if r.Last-r.First >= maxRange {
			problems = append(problems, field.Invalid(path.Index(i), value, fmt.Sprintf("a range may hold at most %d ordinals; to begin higher, set spec.ordinals.start", maxRange)))
		}
	}
	return problems
}

func validateRolling(spec *v1beta1.StatefulSetSpec, specPath *field.Path) field.ErrorList {
	r, path := spec.UpdateStrategy.RollingUpdate, specPath.Child("updateStrategy", "rollingUpdate")
	if r == nil {
		return nil
	} else if spec.UpdateStrategy.Type != appsv1.RollingUpdateStatefulSetStrategyType {
		return field.ErrorList{field.Forbidden(path, "needs the type RollingUpdate")}
	}
	problems := slices.Concat(
		apivalidation.ValidateNonnegativeField(int64(*r.Partition), path.Child("partition")),
		validatePositive(r.MaxUnavailable, path.Child("maxUnavailable")),
		valid.OneOf(path.Child("podUpdatePolicy"), r.PodUpdatePolicy,
			v1beta1.RecreatePodUpdateStrategyType, v1beta1.InPlaceIfPossiblePodUpdateStrategyType, v1beta1.InPlaceOnlyPodUpdateStrategyType),
	)
	if *r.MinReadySeconds < 0 || *r.MinReadySeconds > maxMinReadySeconds {
		problems = append(problems, field.Invalid(path.Child("minReadySeconds"), *r.MinReadySeconds, validation.InclusiveRangeError(0, maxMinReadySeconds)))
	}
	if s := r.InPlaceUpdateStrategy; s != nil {
		problems = append(problems, apivalidation.ValidateNonnegativeField(int64(s.GracePeriodSeconds), path.Child("inPlaceUpdateStrategy", "gracePeriodSeconds"))...)
	}
	if u := r.UnorderedUpdate; u != nil {
		problems = append(problems, template.ValidatePriority(u.PriorityStrategy, path.Child("unorderedUpdate", "priorityStrategy"))...)
	}
	if spec.PodManagementPolicy != appsv1.ParallelPodManagement {
		const why = "needs the podManagementPolicy Parallel"
		if *r.MaxUnavailable != intstr.FromInt32(1) {
			problems = append(problems, field.Invalid(path.Child("maxUnavailable"), r.MaxUnavailable, "any value but 1 "+why))
		}
		if r.UnorderedUpdate != nil {
			problems = append(problems, field.Forbidden(path.Child("unorderedUpdate"), why))
		}
	}
	if styleOf(spec).InPlace && !slices.Contains(spec.Template.Spec.ReadinessGates, corev1.PodReadinessGate{ConditionType: pub.InPlaceUpdateReady}) {
		problems = append(problems, field.Required(specPath.Child("template", "spec", "readinessGates"), "updates in place need the gate "+string(pub.InPlaceUpdateReady)))
	}
	return problems
}

// checkGrowth lets claim templates change only in ways that their claims can follow.
func checkGrowth(claims, old []corev1.PersistentVolumeClaim, classes func() ([]*storagev1.StorageClass, error)) (problems field.ErrorList, _ error) {
	const while = " while volumeClaimUpdateStrategy is OnPodRollingUpdate"
	path := field.NewPath("spec", "volumeClaimTemplates")
	if len(claims) != len(old) {
		return field.ErrorList{field.Forbidden(path, "none can be added or removed"+while)}, nil
	}
	for i := range claims {
		claim, size := &claims[i], path.Index(i).Child("spec", "resources", "requests", "storage")
		j := slices.IndexFunc(old, func(c corev1.PersistentVolumeClaim) bool { return c.Name == claim.Name })
		switch {
		case j < 0:
			problems = append(problems, field.Forbidden(path.Index(i).Child("metadata", "name"), "cannot change"+while))
		case !sameButSize(&claim.Spec, &old[j].Spec) || !sameButSize(&old[j].Spec, &claim.Spec):
			problems = append(problems, field.Forbidden(path.Index(i).Child("spec"), "only the size can change"+while))
		case requested(claim).Cmp(*requested(&old[j])) > 0:
			all, err := classes()
			if err != nil {
				return nil, apierrors.NewInternalError(fmt.Errorf("reading storage classes: %w", err))
			}
			if class := classOf(claim, all); class == nil {
				problems = append(problems, field.Forbidden(size, "cannot grow without a StorageClass"))
			} else if !ptr.Deref(class.AllowVolumeExpansion, false) {
				problems = append(problems, field.Forbidden(size, "StorageClass "+class.Name+" does not allow volumes to grow"))
			}
		}
	}
	return problems, nil
}

// classOf returns the class that a claim would get, or nil.
func classOf(claim *corev1.PersistentVolumeClaim, classes []*storagev1.StorageClass) (found *storagev1.StorageClass) {
	for _, class := range classes {
		matches := class.Annotations["storageclass.kubernetes.io/is-default-class"] == "true"
		if name := claim.Spec.StorageClassName; name != nil {
			matches = class.Name == *name
		}
		if matches && (found == nil || found.CreationTimestamp.Before(&class.CreationTimestamp)) {
			found = class
		}
	}
	return found
}
