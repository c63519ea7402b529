package ephemeral

import (
	"cmp"
	"context"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/core"
	conversion "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/capabilities"

	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/valid"
)

// Hook defaults and checks EphemeralJobs.
func Hook(c *kube.Cluster) webhook.Hook {
	return webhook.For(c, func(ctx context.Context, in webhook.Request[*job]) (field.ErrorList, error) {
		spec, path := &in.Object.Spec, field.NewPath("spec")
		spec.Parallelism = cmp.Or(spec.Parallelism, new(int32(1)))
		spec.TTLSecondsAfterFinished = cmp.Or(spec.TTLSecondsAfterFinished, new(defaultTTL))
		problems := slices.Concat(
			valid.Selector(path.Child("selector"), spec.Selector),
			valid.NotNegative(path.Child("replicas"), spec.Replicas),
			valid.NotNegative(path.Child("parallelism"), spec.Parallelism),
			valid.NotNegative(path.Child("activeDeadlineSeconds"), spec.ActiveDeadlineSeconds),
			valid.NotNegative(path.Child("ttlSecondsAfterFinished"), spec.TTLSecondsAfterFinished),
			validateContainers(spec.Template.EphemeralContainers, path.Child("template")),
		)
		if len(problems) > 0 {
			return problems, nil
		}
		return webhook.Require(ctx, c, in.User, authorizationv1.ResourceAttributes{
			Namespace: in.Object.Namespace, Verb: "patch", Resource: "pods", Subresource: "ephemeralcontainers",
		}, path.Child("template", "ephemeralContainers"))
	}, webhook.Create, webhook.Update)
}

// validateContainers checks them in a pod that has whatever they refer to.
func validateContainers(containers []corev1.EphemeralContainer, path *field.Path) field.ErrorList {
	at := path.Child("ephemeralContainers")
	if len(containers) == 0 {
		return field.ErrorList{field.Required(at, "name at least one container")}
	}
	host := &corev1.PodTemplateSpec{Spec: corev1.PodSpec{EphemeralContainers: containers}}
	for _, c := range containers {
		if c.TargetContainerName != "" {
			host.Spec.Containers = append(host.Spec.Containers, corev1.Container{Name: c.TargetContainerName})
		}
		for _, mount := range c.VolumeMounts {
			template.Mount(&host.Spec, mount.Name, "claim")
		}
		for _, device := range c.VolumeDevices {
			template.Mount(&host.Spec, device.Name, "claim")
		}
	}
	spec := &core.PodSpec{}
	if err := conversion.Convert_v1_PodSpec_To_core_PodSpec(&template.Defaulted(host).Spec, spec, nil); err != nil {
		return field.ErrorList{field.Invalid(at, field.OmitValueType{}, err.Error())}
	}
	// Without this, the rules take privileged containers to be forbidden everywhere.
	capabilities.Initialize(capabilities.Capabilities{AllowPrivileged: true})
	return slices.DeleteFunc(validation.ValidatePodSpec(spec, nil, path, validation.PodValidationOptions{AllowRelaxedEnvironmentVariableValidation: true}),
		func(problem *field.Error) bool { return !strings.HasPrefix(problem.Field, at.String()) })
}
