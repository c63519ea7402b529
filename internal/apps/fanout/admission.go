package fanout

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/sets"
)

// NotNegative checks a number, which may be missing.
func NotNegative[N int32 | int64](n *N, path *field.Path) field.ErrorList {
	if n == nil {
		return nil
	}
	return validation.ValidateNonnegativeField(int64(*n), path)
}

// ValidateSelector checks a selector, which may be missing.
func ValidateSelector(selector *metav1.LabelSelector, path *field.Path) field.ErrorList {
	return metavalidation.ValidateLabelSelector(selector, metavalidation.LabelSelectorValidationOptions{}, path)
}

// AdmitCompletion defaults and checks the completionPolicy of a spec.
func AdmitCompletion(policy *v1beta1.CompletionPolicy, spec *field.Path) field.ErrorList {
	path := spec.Child("completionPolicy")
	deadline, ttl := path.Child("activeDeadlineSeconds"), path.Child("ttlSecondsAfterFinished")
	policy.Type = cmp.Or(policy.Type, v1beta1.Always)
	problems := slices.Concat(
		sets.OneOf(path.Child("type"), policy.Type, v1beta1.Always, v1beta1.Never),
		NotNegative(policy.ActiveDeadlineSeconds, deadline), NotNegative(policy.TTLSecondsAfterFinished, ttl),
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
