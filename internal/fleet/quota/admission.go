package quota

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	quotas "k8s.io/apiserver/pkg/quota/v1"
	"k8s.io/kubernetes/pkg/apis/core"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// Hooks declares admission.
func Hooks(hub *kube.Cluster, s settings.Settings) []webhook.Hook {
	return []webhook.Hook{webhook.For(hub, func(_ context.Context, r webhook.Request[*policy.FederatedResourceQuota]) (field.ErrorList, error) {
		return validate(r.Object, s), nil
	}, webhook.Create, webhook.Update)}
}

func validate(q *policy.FederatedResourceQuota, s settings.Settings) field.ErrorList {
	overall, parts := field.NewPath("spec", "overall"), field.NewPath("spec", "staticAssignments")
	problems := validateLimits(q.Spec.Overall, overall)
	if len(q.Name) > validation.LabelValueMaxLength {
		problems = append(problems, field.TooLong(field.NewPath("metadata", "name"), "", validation.LabelValueMaxLength))
	}
	if len(q.Spec.StaticAssignments) > 0 && s.Skips(q.Namespace) {
		problems = append(problems, field.Forbidden(parts, "nothing in this namespace leaves the hub"))
	}
	var assigned corev1.ResourceList
	seen := map[string]bool{}
	for i, part := range q.Spec.StaticAssignments {
		name := parts.Index(i).Child("clusterName")
		for _, problem := range validation.IsDNS1123Label(part.ClusterName) {
			problems = append(problems, field.Invalid(name, part.ClusterName, problem))
		}
		if seen[part.ClusterName] {
			problems = append(problems, field.Duplicate(name, part.ClusterName))
		}
		problems = append(problems, validateLimits(part.Hard, parts.Index(i).Child("hard"))...)
		seen[part.ClusterName], assigned = true, quotas.Add(assigned, part.Hard)
	}
	for _, name := range slices.Sorted(maps.Keys(assigned)) {
		if limit, limited := q.Spec.Overall[name]; !limited {
			problems = append(problems, field.Required(overall.Key(string(name)), "staticAssignments give out this resource"))
		} else if sum := assigned[name]; sum.Cmp(limit) > 0 {
			problems = append(problems, field.Invalid(overall.Key(string(name)), limit.String(), fmt.Sprintf("is less than the %s that staticAssignments give out", &sum)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(q.Spec.Overall)) {
		if _, inMembers := assigned[name]; s.EnforceQuota && !inMembers && !inBindings(string(name)) {
			problems = append(problems, field.Forbidden(overall.Key(string(name)), "the hub counts only pods and their requests; limit this through staticAssignments"))
		}
	}
	return problems
}

// inBindings reports whether a binding says how much it uses of what a key limits.
func inBindings(key string) bool {
	name := strings.TrimPrefix(key, corev1.DefaultResourceRequestsPrefix)
	if strings.Contains(name, "/") {
		return !strings.HasPrefix(name, "count/") && !strings.HasPrefix(name, "limits.") && !strings.Contains(name, ".k8s.io/")
	}
	return slices.Contains([]string{"cpu", "memory", "ephemeral-storage", "pods"}, name) || strings.HasPrefix(name, corev1.ResourceHugePagesPrefix)
}

func validateLimits(limits corev1.ResourceList, path *field.Path) (problems field.ErrorList) {
	for _, name := range slices.Sorted(maps.Keys(limits)) {
		problems = slices.Concat(problems,
			corevalidation.ValidateResourceQuotaResourceName(core.ResourceName(name), path.Key(string(name))),
			corevalidation.ValidateResourceQuantityValue(core.ResourceName(name), limits[name], path.Key(string(name))))
	}
	return problems
}
