package distribution

import (
	"context"
	"slices"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/valid"
)

var targetsPath = field.NewPath("spec", "targets")

// Hook checks ResourceDistributions.
func Hook(c *kube.Cluster, s settings.Settings) webhook.Hook {
	return webhook.For(c, func(ctx context.Context, in webhook.Request[*distribution]) (field.ErrorList, error) {
		made, problems := original(in.Object)
		if problems = append(problems, validateTargets(&in.Object.Spec.Targets)...); len(problems) > 0 {
			return problems, nil
		}
		asked := []*distribution{in.Object}
		if in.Old != nil {
			if was, _ := original(in.Old); was != nil && (was.GetKind() != made.GetKind() || was.GetName() != made.GetName()) {
				return field.ErrorList{field.Forbidden(resourcePath, "its kind and name cannot change")}, nil
			}
			asked = append(asked, in.Old) // leaving a namespace deletes its copy
		}
		resource := kube.ResourceOf(made.GroupVersionKind())
		for _, verb := range []string{"create", "update", "delete"} {
			if problems, err := mayWrite(ctx, c, in, authorizationv1.ResourceAttributes{Verb: verb, Resource: resource.Plural, Name: made.GetName()}, asked); problems != nil || err != nil {
				return problems, err
			}
		}
		made.SetNamespace(s.Namespace)
		return webhook.Blame(kube.ClientOf(c, resource).Rehearse(ctx, made), resourcePath), nil
	}, webhook.Create, webhook.Update)
}

// mayWrite asks for the right in every namespace, unless all targets are listed by name.
func mayWrite(ctx context.Context, c *kube.Cluster, in webhook.Request[*distribution], action authorizationv1.ResourceAttributes, asked []*distribution) (field.ErrorList, error) {
	problems, err := webhook.Require(ctx, c, in.User, action, targetsPath)
	if problems == nil || slices.ContainsFunc(asked, func(d *distribution) bool { return d.Spec.Targets.AllNamespaces || selects(&d.Spec.Targets) }) {
		return problems, err
	}
	for _, d := range asked {
		for _, action.Namespace = range sets.List(named(d.Spec.Targets.IncludedNamespaces)) {
			if problems, err := webhook.Require(ctx, c, in.User, action, targetsPath); problems != nil || err != nil {
				return problems, err
			}
		}
	}
	return nil, nil
}

func named(namespaces v1alpha1.ResourceDistributionTargetNamespaces) sets.Set[string] {
	names := sets.New[string]()
	for _, namespace := range namespaces.List {
		names.Insert(namespace.Name)
	}
	return names
}

func selects(t *v1alpha1.ResourceDistributionTargets) bool {
	return len(t.NamespaceLabelSelector.MatchLabels)+len(t.NamespaceLabelSelector.MatchExpressions) > 0
}

func validateTargets(t *v1alpha1.ResourceDistributionTargets) field.ErrorList {
	problems := valid.Selector(targetsPath.Child("namespaceLabelSelector"), &t.NamespaceLabelSelector)
	check := func(name string, namespaces v1alpha1.ResourceDistributionTargetNamespaces, included sets.Set[string]) {
		for i, namespace := range namespaces.List {
			at := targetsPath.Child(name, "list").Index(i).Child("name")
			if why := validation.ValidateNamespaceName(namespace.Name, false); why != nil {
				problems = append(problems, field.Invalid(at, namespace.Name, why[0]))
			} else if included.Has(namespace.Name) {
				problems = append(problems, field.Invalid(at, namespace.Name, "is also among the includedNamespaces"))
			}
		}
	}
	check("includedNamespaces", t.IncludedNamespaces, nil)
	check("excludedNamespaces", t.ExcludedNamespaces, named(t.IncludedNamespaces))
	return problems
}
