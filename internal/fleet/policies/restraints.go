package policies

import (
	"context"
	"fmt"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// restraints are the kinds that lie in a namespace to limit its tenants. Even its administrator may only read them.
var restraints = []schema.GroupKind{{Kind: "LimitRange"}, {Kind: "ResourceQuota"}}

// Restrains reports whether a kind is one by which a namespace's tenants are limited.
func Restrains(kind schema.GroupKind) bool { return slices.Contains(restraints, kind) }

// CheckRights keeps a tenant from lifting a limit in the members, by changing its copies or by sending them elsewhere.
func CheckRights(ctx context.Context, c *kube.Cluster, user authenticationv1.UserInfo, namespace string, selectors []policy.ResourceSelector, path *field.Path) (problems field.ErrorList, _ error) {
	for _, kind := range restraints {
		if !slices.ContainsFunc(selectors, func(selector policy.ResourceSelector) bool { return KindOf(selector).GroupKind() == kind }) {
			continue
		}
		resource := kube.ResourceOf(kind.WithVersion("v1")).Plural
		allowed, err := webhook.Allowed(ctx, c, user, authorizationv1.ResourceAttributes{Verb: "update", Resource: resource, Namespace: namespace})
		if err != nil {
			return nil, err
		} else if !allowed {
			problems = append(problems, field.Forbidden(path, fmt.Sprintf("%s may not update %s here, and so may not steer their copies", user.Username, resource)))
		}
	}
	return problems, nil
}
