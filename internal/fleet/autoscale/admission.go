package autoscale

import (
	"context"
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	internal "k8s.io/kubernetes/pkg/apis/autoscaling"
	hpaconversion "k8s.io/kubernetes/pkg/apis/autoscaling/v2"
	"k8s.io/kubernetes/pkg/apis/autoscaling/validation"

	autoscaling "fairlead.dev/fairlead/api/autoscaling.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/cron"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

const noExternal = "metrics of type External are not supported, since clusters that share a source would count it twice"

var (
	targetPath = field.NewPath("spec", "scaleTargetRef")
	anyGroup   = validation.CrossVersionObjectReferenceValidationOptions{AllowEmptyAPIGroup: true}
)

// Hooks declares admission.
func Hooks(hub *kube.Cluster) []webhook.Hook {
	return []webhook.Hook{
		webhook.For(hub, func(ctx context.Context, r webhook.Request[*autoscaling.FederatedHPA]) (field.ErrorList, error) {
			if problems, err := admitHPA(r.Object); len(problems) > 0 || err != nil {
				return problems, err
			}
			return mayScale(ctx, hub, r.User, r.Object.Namespace, r.Object.Spec.ScaleTargetRef)
		}, webhook.Create, webhook.Update),
		webhook.For(hub, func(ctx context.Context, r webhook.Request[*autoscaling.CronFederatedHPA]) (field.ErrorList, error) {
			if problems := validateCron(&r.Object.Spec); len(problems) > 0 {
				return problems, nil
			}
			return mayScale(ctx, hub, r.User, r.Object.Namespace, r.Object.Spec.ScaleTargetRef)
		}, webhook.Create, webhook.Update),
	}
}

// mayScale checks that the author could change the target themselves.
func mayScale(ctx context.Context, hub *kube.Cluster, user authenticationv1.UserInfo, namespace string, ref autoscalingv2.CrossVersionObjectReference) (field.ErrorList, error) {
	resource, subresources := mapperFor(hub).guess(kindOf(ref)), []string{"scale", ""}
	if ref.Kind == federatedHPAKind {
		resource, subresources = autoscaling.SchemeGroupVersion.WithResource("federatedhpas"), []string{""}
	}
	for _, subresource := range subresources {
		for _, verb := range []string{"update", "patch"} {
			if allowed, err := webhook.Allowed(ctx, hub, user, authorizationv1.ResourceAttributes{
				Verb: verb, Namespace: namespace, Group: resource.Group, Resource: resource.Resource, Subresource: subresource, Name: ref.Name,
			}); allowed || err != nil {
				return nil, err
			}
		}
	}
	return field.ErrorList{field.Forbidden(targetPath, fmt.Sprintf("%s may not scale %s %s", user.Username, ref.Kind, ref.Name))}, nil
}

// admitHPA applies a HorizontalPodAutoscaler's defaults and checks.
func admitHPA(f *autoscaling.FederatedHPA) (field.ErrorList, error) {
	f.Spec = asHPA(f).Spec
	hpa := &internal.HorizontalPodAutoscaler{ObjectMeta: metav1.ObjectMeta{Namespace: "any", Name: "any"}}
	if err := hpaconversion.Convert_v2_HorizontalPodAutoscalerSpec_To_autoscaling_HorizontalPodAutoscalerSpec(&f.Spec, &hpa.Spec, nil); err != nil {
		return nil, err
	}
	problems := validation.ValidateHorizontalPodAutoscaler(hpa, validation.HorizontalPodAutoscalerSpecValidationOptions{
		MinReplicasLowerBound: 1, ScaleTargetRefValidationOptions: anyGroup, ObjectMetricsValidationOptions: anyGroup,
	})
	for i, metric := range f.Spec.Metrics {
		if metric.External != nil {
			problems = append(problems, field.Forbidden(field.NewPath("spec", "metrics").Index(i).Child("external"), noExternal))
		}
	}
	return problems, nil
}

func validateCron(spec *autoscaling.CronFederatedHPASpec) field.ErrorList {
	problems := validation.ValidateCrossVersionObjectReference(internal.CrossVersionObjectReference(spec.ScaleTargetRef), targetPath, anyGroup)
	bounds, seen := spec.ScaleTargetRef.Kind == federatedHPAKind, map[string]bool{}
	for i, rule := range spec.Rules {
		path := field.NewPath("spec", "rules").Index(i)
		if seen[rule.Name] {
			problems = append(problems, field.Duplicate(path.Child("name"), rule.Name))
		}
		seen[rule.Name] = true
		if _, err := cron.Zone(rule.TimeZone); err != nil {
			problems = append(problems, field.Invalid(path.Child("timeZone"), rule.TimeZone, err.Error()))
		} else if _, err := scheduleOf(rule); err != nil {
			problems = append(problems, field.Invalid(path.Child("schedule"), rule.Schedule, err.Error()))
		}
		least, most := rule.TargetMinReplicas, rule.TargetMaxReplicas
		for _, check := range []struct {
			failed       bool
			field, cause string
		}{
			{bounds && rule.TargetReplicas != nil, "targetReplicas", "a FederatedHPA takes targetMinReplicas and targetMaxReplicas"},
			{bounds && least == nil && most == nil, "targetMinReplicas", "it or targetMaxReplicas must be set"},
			{bounds && least != nil && *least < 1, "targetMinReplicas", "must be at least 1"},
			{bounds && most != nil && (*most < 1 || least != nil && *most < *least), "targetMaxReplicas", "must be at least 1, and at least targetMinReplicas"},
			{!bounds && (rule.TargetReplicas == nil || *rule.TargetReplicas < 0), "targetReplicas", "must be set, and not negative"},
			{!bounds && least != nil, "targetMinReplicas", "only a FederatedHPA takes it"},
			{!bounds && most != nil, "targetMaxReplicas", "only a FederatedHPA takes it"},
		} {
			if check.failed {
				problems = append(problems, field.Invalid(path.Child(check.field), field.OmitValueType{}, check.cause))
			}
		}
	}
	return problems
}
