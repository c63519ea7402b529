package propagation

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/policies"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/fleet/templates"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// Hooks declares admission for policies, for the bindings and Works that others
// than the manager write, and for the deletion of protected objects.
func Hooks(c *kube.Cluster, s settings.Settings) []webhook.Hook {
	namespaced := webhook.For(c, func(ctx context.Context, in webhook.Request[*binding]) (field.ErrorList, error) {
		resource := in.Object.Spec.Resource
		problems, err := policies.CheckRights(ctx, c, in.User, in.Object.Namespace,
			[]policy.ResourceSelector{{APIVersion: resource.APIVersion, Kind: resource.Kind}}, field.NewPath("spec", "resource"))
		return append(problems, admitBinding(s, in.Object, in.Old)...), err
	}, webhook.Create, webhook.Update)
	wide := webhook.For(c, func(_ context.Context, in webhook.Request[*work.ClusterResourceBinding]) (field.ErrorList, error) {
		return admitBinding(s, (*binding)(in.Object), (*binding)(in.Old)), nil
	}, webhook.Create, webhook.Update)
	namespaced.Keys, wide.Keys = []string{work.ResourceBindingPermanentIDLabel}, []string{work.ClusterResourceBindingPermanentIDLabel}
	manifests := webhook.For(c, func(ctx context.Context, in webhook.Request[*v1alpha1.Work]) (field.ErrorList, error) {
		return admitWork(ctx, c, in)
	}, webhook.Create, webhook.Update)
	return append(policies.Hooks(c, s), namespaced, wide, manifests, protection())
}

func admitBinding(s settings.Settings, b, old *binding) field.ErrorList {
	problems := policies.Identify(works.Binding, b, old)
	spec, path := &b.Spec, field.NewPath("spec")
	resource, at := &spec.Resource, path.Child("resource")
	if resource.Namespace = cmp.Or(resource.Namespace, b.Namespace); resource.Namespace != b.Namespace {
		problems = append(problems, field.Invalid(at.Child("namespace"), resource.Namespace, "must be the binding's own"))
	}
	if old != nil && boundBy(old) != boundBy(b) {
		problems = append(problems, field.Forbidden(at, "the template's group, kind and name cannot be changed"))
	} else if err := templates.Check(s, boundBy(b).kind, boundBy(b).Key); err != nil {
		problems = append(problems, field.Forbidden(at, err.Error()))
	}
	if owner := metav1.GetControllerOfNoCopy(b); owner != nil && resource.UID != "" && resource.UID != owner.UID {
		problems = append(problems, field.Invalid(at.Child("uid"), resource.UID, "must be that of the binding's owner"))
	}
	if spec.Placement != nil {
		problems = append(problems, policies.AdmitPlacement(spec.Placement, path.Child("placement"))...)
	}
	if spec.Suspension != nil {
		problems = append(problems, policies.CheckSuspension(&spec.Suspension.Suspension, path.Child("suspension"))...)
	}
	return append(problems, policies.AdmitFailover(spec.Failover, path.Child("failover"))...)
}

// admitWork lets nobody put into a member what they could not create on the hub.
func admitWork(ctx context.Context, c *kube.Cluster, in webhook.Request[*v1alpha1.Work]) (field.ErrorList, error) {
	w, path := in.Object, field.NewPath("spec", "workload", "manifests")
	if _, ok := cluster.OfExecutionNamespace(w.Namespace); !ok {
		return field.ErrorList{field.Invalid(field.NewPath("metadata", "namespace"), w.Namespace, "must be "+cluster.ExecutionNamespace("<cluster>"))}, nil
	}
	objects, err := works.Objects(w)
	if problem, ok := errors.AsType[*field.Error](err); ok {
		return field.ErrorList{problem}, nil
	}
	for i, obj := range objects {
		kind := obj.GroupVersionKind()
		served, err := kube.Discover(ctx, c, kind)
		if err != nil {
			return nil, err
		}
		action := authorizationv1.ResourceAttributes{Verb: "create", Group: kind.Group, Resource: "*", Namespace: obj.GetNamespace()}
		if served != nil {
			action.Resource = served.Plural
		}
		// The API server's own guard against escalation does not look into a Work.
		if kind.Group == rbacv1.GroupName {
			action.Verb, action.Resource = "escalate", "clusterroles"
		}
		if allowed, err := webhook.Allowed(ctx, c, in.User, action); err != nil {
			return nil, err
		} else if !allowed {
			return field.ErrorList{field.Forbidden(path.Index(i), fmt.Sprintf("%s may not %s %s there on the hub", in.User.Username, action.Verb, action.Resource))}, nil
		}
	}
	if in.Old != nil && in.Old.Labels[work.WorkPermanentIDLabel] != "" {
		works.Marks{Labels: map[string]string{work.WorkPermanentIDLabel: in.Old.Labels[work.WorkPermanentIDLabel]}}.Put(w)
	}
	works.Identify(w)
	return nil, nil
}

// protection hears only of objects that have the label, so no other deletion depends on Fairlead.
func protection() webhook.Hook {
	everything := kube.Resource{GroupVersionKind: schema.GroupVersionKind{Group: "*", Version: "*"}, Plural: "*"}
	hook := webhook.ForResources("deletion-protection.karmada", []kube.Resource{everything}, func(_ context.Context, in webhook.Request[*kube.Unstructured]) (field.ErrorList, error) {
		kind := kube.ResourceOf(in.Old.GroupVersionKind())
		return nil, apierrors.NewForbidden(schema.ParseGroupResource(kind.Name()), in.Old.GetName(),
			fmt.Errorf("it is protected by the label %s=%s; remove the label to delete it", work.DeletionProtectionLabel, work.DeletionProtectionAlways))
	}, webhook.Delete)
	hook.Own = true
	hook.Scopes = func([]string) []webhook.Scope {
		return []webhook.Scope{{Objects: &metav1.LabelSelector{MatchLabels: map[string]string{work.DeletionProtectionLabel: work.DeletionProtectionAlways}}}}
	}
	return hook
}
