package policies

import (
	"cmp"
	"context"
	"slices"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/validation/field"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/fleet/templates"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/valid"
)

// Hooks declares admission for both kinds of policy.
func Hooks(c *kube.Cluster, s settings.Settings) []webhook.Hook {
	namespaced := webhook.For(c, func(ctx context.Context, in webhook.Request[*policy.PropagationPolicy]) (field.ErrorList, error) {
		selectors := in.Object.Spec.ResourceSelectors
		if in.Old != nil {
			selectors = slices.Concat(selectors, in.Old.Spec.ResourceSelectors)
		}
		problems, err := CheckRights(ctx, c, in.User, in.Object.Namespace, selectors, field.NewPath("spec", "resourceSelectors"))
		return append(problems, admit(s, in.Object, in.Old)...), err
	}, webhook.Create, webhook.Update)
	cluster := webhook.For(c, func(_ context.Context, in webhook.Request[*policy.ClusterPropagationPolicy]) (field.ErrorList, error) {
		return admit(s, (*policy.PropagationPolicy)(in.Object), (*policy.PropagationPolicy)(in.Old)), nil
	}, webhook.Create, webhook.Update)
	namespaced.Keys, cluster.Keys = []string{policy.PropagationPolicyPermanentIDLabel}, []string{policy.ClusterPropagationPolicyPermanentIDLabel}
	return []webhook.Hook{namespaced, cluster}
}

// Identify gives a new policy or binding its permanent id, and keeps that of an old one, which may be nil.
func Identify[T any, P interface {
	*T
	metav1.Object
}](twins works.Twins, obj, old P) field.ErrorList {
	label, id := twins.IDLabel(obj), string(uuid.NewUUID())
	if old != nil {
		id = twins.ID(old)
		if given := obj.GetLabels()[label]; given != "" && given != id {
			return apivalidation.ValidateImmutableField(given, id, field.NewPath("metadata", "labels").Key(label))
		}
	}
	works.Marks{Labels: map[string]string{label: id}}.Put(obj)
	return nil
}

func admit(s settings.Settings, p, old *policy.PropagationPolicy) field.ErrorList {
	problems := Identify(works.Policy, p, old)
	spec, path := &p.Spec, field.NewPath("spec")
	if finalizer := works.Policy.Finalizer(p); old == nil && !slices.Contains(p.Finalizers, finalizer) {
		p.Finalizers = append(p.Finalizers, finalizer)
	} else if old != nil {
		problems = append(problems, apivalidation.ValidateImmutableField(spec.SchedulerName, old.Spec.SchedulerName, path.Child("schedulerName"))...)
	}
	if s.Skips(p.Namespace) {
		problems = append(problems, field.Invalid(field.NewPath("metadata", "namespace"), p.Namespace, "nothing in this namespace is propagated"))
	}
	for i := range spec.ResourceSelectors {
		selector := &spec.ResourceSelectors[i]
		selector.Namespace = cmp.Or(selector.Namespace, p.Namespace)
		// An import is of no use without the Service that is derived from it.
		spec.PropagateDeps = spec.PropagateDeps || KindOf(*selector).GroupKind() == schema.GroupKind{Group: "multicluster.x-k8s.io", Kind: "ServiceImport"}
		problems = append(problems, checkSelector(s, p, *selector, path.Child("resourceSelectors").Index(i))...)
	}
	if spec.Failover != nil && spec.Failover.Application != nil && !spec.PropagateDeps {
		problems = append(problems, field.Invalid(path.Child("propagateDeps"), false, "must be true with failover.application, so that what a workload needs moves with it"))
	}
	return slices.Concat(problems,
		AdmitPlacement(&spec.Placement, path.Child("placement")),
		AdmitFailover(spec.Failover, path.Child("failover")),
		CheckSuspension(spec.Suspension, path.Child("suspension")))
}

func checkSelector(s settings.Settings, p *policy.PropagationPolicy, selector policy.ResourceSelector, path *field.Path) field.ErrorList {
	problems := valid.Selector(path.Child("labelSelector"), selector.LabelSelector)
	if KindOf(selector).Version == "" {
		problems = append(problems, field.Invalid(path.Child("apiVersion"), selector.APIVersion, "must be a version, or a group and a version, such as apps/v1"))
	}
	if selector.Kind == "" {
		problems = append(problems, field.Required(path.Child("kind"), ""))
	} else if err := templates.CheckKind(s, KindOf(selector).GroupKind()); err != nil {
		problems = append(problems, field.Forbidden(path.Child("kind"), err.Error()))
	}
	if p.Namespace != "" && selector.Namespace != p.Namespace {
		problems = append(problems, field.Invalid(path.Child("namespace"), selector.Namespace, "must be the policy's own"))
	}
	if p.Spec.Preemption == policy.PreemptAlways && selector.Name == "" {
		problems = append(problems, field.Required(path.Child("name"), "with preemption: Always, every selector must name its template"))
	}
	return problems
}

// CheckSuspension checks the suspension of a policy or a binding, which may be nil.
func CheckSuspension(s *policy.Suspension, path *field.Path) field.ErrorList {
	if s != nil && works.IsSet(s.Dispatching) && s.DispatchingOnClusters != nil && len(s.DispatchingOnClusters.ClusterNames) > 0 {
		return field.ErrorList{field.Forbidden(path.Child("dispatchingOnClusters"), "dispatching: true already covers every cluster")}
	}
	return nil
}
