package fanout

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/valid"
)

// AdmitCompletion defaults and checks the completionPolicy of a spec.
func AdmitCompletion(policy *v1beta1.CompletionPolicy, spec *field.Path) field.ErrorList {
	path := spec.Child("completionPolicy")
	deadline, ttl := path.Child("activeDeadlineSeconds"), path.Child("ttlSecondsAfterFinished")
	policy.Type = cmp.Or(policy.Type, v1beta1.Always)
	problems := slices.Concat(
		valid.OneOf(path.Child("type"), policy.Type, v1beta1.Always, v1beta1.Never),
		valid.NotNegative(deadline, policy.ActiveDeadlineSeconds), valid.NotNegative(ttl, policy.TTLSecondsAfterFinished),
	)
	const endless = "a job of type Never does not end"
	if policy.Type == v1beta1.Never && policy.ActiveDeadlineSeconds != nil {
		problems = append(problems, field.Forbidden(deadline, endless))
	}
	if policy.Type == v1beta1.Never && policy.TTLSecondsAfterFinished != nil {
		problems = append(problems, field.Forbidden(ttl, endless))
	}
	return problems
}
