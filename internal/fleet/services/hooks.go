package services

import (
	"context"
	"slices"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	multicluster "fairlead.dev/fairlead/api/multicluster.x-k8s.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// Hooks declares admission for both kinds.
func Hooks(c *kube.Cluster) []webhook.Hook {
	return []webhook.Hook{
		webhook.For(c, func(_ context.Context, request webhook.Request[*multicluster.ServiceExport]) (field.ErrorList, error) {
			return checkName(request.Object.Name), nil
		}, webhook.Create),
		webhook.For(c, func(ctx context.Context, request webhook.Request[*multicluster.ServiceImport]) (field.ErrorList, error) {
			imp := request.Object
			problems := append(checkName(imp.Name), checkImport(&imp.Spec)...)
			allowed, err := webhook.Allowed(ctx, c, request.User, authorizationv1.ResourceAttributes{Verb: "create", Resource: "services", Namespace: imp.Namespace})
			if !allowed {
				problems = append(problems, field.Forbidden(field.NewPath("spec"), "an import makes a Service, so you must be allowed to create services here"))
			}
			return problems, err
		}, webhook.Create, webhook.Update),
	}
}

func checkName(name string) field.ErrorList {
	if service := multicluster.DerivedService(name); name != "" && len(content.IsDNS1123Label(service)) > 0 {
		return field.ErrorList{field.Invalid(field.NewPath("metadata", "name"), name, "must have at most 55 characters and no dots, since "+service+" names a Service")}
	}
	return nil
}

func checkImport(spec *multicluster.ServiceImportSpec) (problems field.ErrorList) {
	path := field.NewPath("spec")
	if len(spec.Ports) == 0 && spec.Type != multicluster.Headless {
		problems = append(problems, field.Required(path.Child("ports"), ""))
	}
	for i, port := range spec.Ports {
		at := path.Child("ports").Index(i)
		if complaints := validation.IsValidPortNum(int(port.Port)); len(complaints) > 0 {
			problems = append(problems, field.Invalid(at.Child("port"), port.Port, complaints[0]))
		}
		if protocols := []corev1.Protocol{corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP}; port.Protocol != "" && !slices.Contains(protocols, port.Protocol) {
			problems = append(problems, field.NotSupported(at.Child("protocol"), port.Protocol, protocols))
		}
		if port.Name == "" && len(spec.Ports) > 1 {
			problems = append(problems, field.Required(at.Child("name"), "when there are several ports"))
		}
	}
	if affinities := []corev1.ServiceAffinity{corev1.ServiceAffinityNone, corev1.ServiceAffinityClientIP}; spec.SessionAffinity != "" && !slices.Contains(affinities, spec.SessionAffinity) {
		problems = append(problems, field.NotSupported(path.Child("sessionAffinity"), spec.SessionAffinity, affinities))
	}
	return problems
}
