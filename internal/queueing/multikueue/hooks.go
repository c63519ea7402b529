package multikueue

import (
	"context"
	"fmt"
	"path/filepath"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/valid"
)

// Hooks declares admission for MultiKueue's two kinds. The workers' Secrets are in namespace.
func Hooks(c *kube.Cluster, namespace string) []webhook.Hook {
	return []webhook.Hook{
		webhook.For(c, admitConfig, webhook.Create, webhook.Update),
		webhook.For(c, func(ctx context.Context, request webhook.Request[*kueue.MultiKueueCluster]) (field.ErrorList, error) {
			return admitCluster(ctx, c, namespace, request)
		}, webhook.Create, webhook.Update),
	}
}

func admitConfig(_ context.Context, request webhook.Request[*kueue.MultiKueueConfig]) (problems field.ErrorList, _ error) {
	spec, path := request.Object.Spec, field.NewPath("spec")
	if spec.QuotaManagement == kueue.QuotaManagementAutomated {
		problems = append(problems, field.Forbidden(path.Child("quotaManagement"), "this release of Fairlead supports only Manual"))
	}
	for i, name := range spec.Clusters {
		if complaints := content.IsDNS1123Subdomain(name); len(complaints) > 0 {
			problems = append(problems, field.Invalid(path.Child("clusters").Index(i), name, complaints[0]))
		}
	}
	return problems, nil
}

func admitCluster(ctx context.Context, c *kube.Cluster, namespace string, request webhook.Request[*kueue.MultiKueueCluster]) (field.ErrorList, error) {
	source, path := request.Object.Spec.ClusterSource, field.NewPath("spec", "clusterSource")
	if source.ClusterProfileRef != nil {
		return field.ErrorList{valid.Unsupported(path.Child("clusterProfileRef"), "ClusterProfiles; use kubeConfig")}, nil
	} else if source.KubeConfig == nil {
		return field.ErrorList{field.Required(path.Child("kubeConfig"), "")}, nil
	}
	location, at := source.KubeConfig.Location, path.Child("kubeConfig", "location")
	// The manager's files are mounted from its Secrets, so any of those may be behind a path.
	read, what := authorizationv1.ResourceAttributes{Verb: "get", Resource: "secrets", Namespace: namespace}, "every Secret"
	if source.KubeConfig.LocationType != kueue.PathLocationType {
		if complaints := content.IsDNS1123Subdomain(location); len(complaints) > 0 {
			return field.ErrorList{field.Invalid(at, location, "must be the name of a Secret: "+complaints[0])}, nil
		}
		read.Name, what = location, "that Secret"
	} else if !filepath.IsAbs(location) {
		return field.ErrorList{field.Invalid(at, location, "must be an absolute path")}, nil
	}
	if allowed, err := webhook.Allowed(ctx, c, request.User, read); allowed || err != nil {
		return nil, err
	}
	return field.ErrorList{field.Forbidden(at, fmt.Sprintf("to use these credentials, you must be allowed to get %s in the namespace %s", what, namespace))}, nil
}
