package policies

import (
	"context"
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// Restrains reports whether a kind lies in a namespace to limit its tenants.
// Network plugins have policies of their own, which they name alike.
func Restrains(kind schema.GroupKind) bool {
	return kind == schema.GroupKind{Kind: "LimitRange"} || kind == schema.GroupKind{Kind: "ResourceQuota"} || strings.HasSuffix(kind.Kind, "NetworkPolicy")
}

// CheckRights keeps a tenant from lifting a limit in the members by sending its copies elsewhere.
func CheckRights(ctx context.Context, c *kube.Cluster, user authenticationv1.UserInfo, namespace string, selectors []policy.ResourceSelector, path *field.Path) (field.ErrorList, error) {
	return CheckEditRights(ctx, c, user, namespace, slices.DeleteFunc(slices.Clone(selectors), func(selector policy.ResourceSelector) bool {
		return !Restrains(KindOf(selector).GroupKind())
	}), path)
}

// CheckEditRights lets nobody change the copies of a kind that they may not change on the hub.
func CheckEditRights(ctx context.Context, c *kube.Cluster, user authenticationv1.UserInfo, namespace string, selectors []policy.ResourceSelector, path *field.Path) (field.ErrorList, error) {
	asked := sets.New[schema.GroupVersionKind]()
	for _, selector := range selectors {
		kind := KindOf(selector)
		if asked.Has(kind) {
			continue
		}
		asked.Insert(kind)
		served, err := kube.Discover(ctx, c, kind)
		if err != nil {
			return nil, err
		}
		resource := kube.ResourceOf(kind).Plural // of a kind that is yet to be defined
		if served != nil {
			resource = served.Plural
		}
		action := authorizationv1.ResourceAttributes{Verb: "update", Group: kind.Group, Resource: resource, Namespace: namespace}
		if problems, err := webhook.Require(ctx, c, user, action, path); problems != nil || err != nil {
			return problems, err
		}
	}
	return nil, nil
}
