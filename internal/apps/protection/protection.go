// Package protection refuses the deletion of objects that are labelled against
// it. The API server sends only those, so no other deletion depends on Fairlead.
package protection

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	policy "fairlead.dev/fairlead/api/policy.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/owners"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

const (
	always    = "Always"
	cascading = "Cascading"
)

func resource(apiVersion, kind string) kube.Resource {
	return kube.ResourceOf(schema.FromAPIVersionAndKind(apiVersion, kind))
}

var protectable = []kube.Resource{
	resource("v1", "Namespace"), resource("v1", "Service"), resource("networking.k8s.io/v1", "Ingress"),
	resource("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
	resource("apps/v1", "Deployment"), resource("apps/v1", "ReplicaSet"), resource("apps/v1", "StatefulSet"),
	resource("apps.kruise.io/v1alpha1", "CloneSet"), resource("apps.kruise.io/v1alpha1", "UnitedDeployment"),
	resource("apps.kruise.io/v1beta1", "StatefulSet"),
}

// Hooks declares admission.
func Hooks(c *kube.Cluster) []webhook.Hook {
	hook := webhook.ForResources("deletion-protection.kruise", protectable, func(ctx context.Context, in webhook.Request[*kube.Unstructured]) (field.ErrorList, error) {
		return nil, admit(ctx, c, in.Old)
	}, webhook.Delete)
	hook.Scopes = func([]string) []webhook.Scope {
		return []webhook.Scope{{Objects: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: policy.DeletionProtectionLabel, Operator: metav1.LabelSelectorOpIn, Values: []string{always, cascading}},
		}}}}
	}
	return []webhook.Hook{hook}
}

func admit(ctx context.Context, c *kube.Cluster, obj *kube.Unstructured) error {
	if obj.GetDeletionTimestamp() != nil {
		return nil
	}
	level, reason := obj.GetLabels()[policy.DeletionProtectionLabel], "; remove the label to delete it"
	if level == cascading {
		held, err := contents(ctx, c, obj)
		if err != nil || held == "" {
			return err
		}
		reason = ", and it still has " + held
	}
	kind := kube.ResourceOf(obj.GroupVersionKind())
	return apierrors.NewForbidden(schema.GroupResource{Group: kind.Group, Resource: kind.Plural}, obj.GetName(),
		fmt.Errorf("it is protected by the label %s=%s%s", policy.DeletionProtectionLabel, level, reason))
}

// contents names something that deleting obj would take with it, or returns "".
func contents(ctx context.Context, c *kube.Cluster, obj *kube.Unstructured) (string, error) {
	switch obj.GetKind() {
	case "Namespace":
		return inNamespace(ctx, c, obj.GetName())
	case "CustomResourceDefinition":
		return instances(ctx, c, obj)
	}
	if replicas, _ := owners.Replicas(obj); replicas > 0 {
		return fmt.Sprintf("spec.replicas: %d", replicas), nil
	}
	// A UnitedDeployment may leave its size to its subsets.
	if _, stated := owners.Replicas(obj); !stated {
		if replicas, _ := owners.Number(obj, "status.replicas"); replicas > 0 {
			return fmt.Sprintf("status.replicas: %d", replicas), nil
		}
	}
	return "", nil
}

func inNamespace(ctx context.Context, c *kube.Cluster, namespace string) (string, error) {
	pods, err := kube.ClientFor[*corev1.Pod](c).FetchAll(ctx, namespace, metav1.ListOptions{})
	if err != nil {
		return "", err
	}
	for _, pod := range pods {
		if kube.Live(pod) {
			return "the active pod " + pod.Name, nil
		}
	}
	claims, err := kube.ClientFor[*corev1.PersistentVolumeClaim](c).FetchAll(ctx, namespace, metav1.ListOptions{})
	for _, claim := range claims {
		if claim.DeletionTimestamp == nil && claim.Status.Phase == corev1.ClaimBound {
			return "the bound claim " + claim.Name, nil
		}
	}
	return "", err
}

func instances(ctx context.Context, c *kube.Cluster, obj *kube.Unstructured) (string, error) {
	var crd apiextensionsv1.CustomResourceDefinition
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &crd); err != nil {
		return "", err
	}
	for _, version := range crd.Spec.Versions {
		if !version.Served {
			continue
		}
		kind := schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}
		found, err := kube.ClientOf(c, kube.Resource{GroupVersionKind: kind, Plural: crd.Spec.Names.Plural}).FetchAll(ctx, "", metav1.ListOptions{Limit: 1})
		if err != nil {
			return "", fmt.Errorf("looking for objects of the protected %s: %w", crd.Name, err)
		}
		if len(found) == 0 {
			return "", nil
		}
		return "objects", nil
	}
	return "no served version in which to look for its objects", nil
}
