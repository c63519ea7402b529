package template

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/internal/engine/rollout"
	"fairlead.dev/fairlead/internal/valid"
)

// Amount reads a number or a percentage. One that is missing or malformed is zero.
func Amount(value *intstr.IntOrString) rollout.Amount {
	amount, _ := parseAmount(value)
	return amount
}

func parseAmount(value *intstr.IntOrString) (amount rollout.Amount, valid bool) {
	switch {
	case value == nil:
		return amount, true
	case value.Type == intstr.Int:
		return rollout.Amount{Value: max(0, value.IntValue())}, value.IntVal >= 0
	}
	digits, percent := strings.CutSuffix(value.StrVal, "%")
	n, err := strconv.ParseUint(digits, 10, 16)
	if err != nil || !percent {
		return amount, false
	}
	return rollout.Amount{Value: int(n), Percent: true}, n <= 100
}

// ValidateAmount checks a number or a percentage, which may be missing.
func ValidateAmount(value *intstr.IntOrString, path *field.Path) field.ErrorList {
	if _, valid := parseAmount(value); !valid {
		return field.ErrorList{field.Invalid(path, value, "must be a number that is not negative, or a percentage from 0% to 100%")}
	}
	return nil
}

// Prioritizer returns the function that ranks a pod by its labels. strategy may be nil.
func Prioritizer(strategy *pub.UpdatePriorityStrategy) func(podLabels map[string]string) rollout.Priority {
	if strategy == nil {
		strategy = &pub.UpdatePriorityStrategy{}
	}
	var keys []string
	for _, term := range strategy.OrderPriority {
		keys = append(keys, term.OrderedKey)
	}
	selectors := make([]labels.Selector, len(strategy.WeightPriority))
	for i, term := range strategy.WeightPriority {
		// Admission has refused a selector that does not parse. One stored before it matches nothing.
		selectors[i], _ = metav1.LabelSelectorAsSelector(&term.MatchSelector)
	}
	return func(podLabels map[string]string) rollout.Priority {
		priority := rollout.OrderedPriority(keys, podLabels)
		for i, selector := range selectors {
			if selector != nil && selector.Matches(labels.Set(podLabels)) {
				priority.Value += int64(strategy.WeightPriority[i].Weight)
			}
		}
		return priority
	}
}

// ValidatePriority checks a strategy, which may be nil.
func ValidatePriority(strategy *pub.UpdatePriorityStrategy, path *field.Path) (problems field.ErrorList) {
	if strategy == nil {
		return nil
	}
	if len(strategy.OrderPriority) > 0 && len(strategy.WeightPriority) > 0 {
		problems = append(problems, field.Forbidden(path.Child("weightPriority"), "cannot be combined with orderPriority"))
	}
	for i, term := range strategy.OrderPriority {
		problems = append(problems, metavalidation.ValidateLabelName(term.OrderedKey, path.Child("orderPriority").Index(i).Child("orderedKey"))...)
	}
	for i, term := range strategy.WeightPriority {
		at := path.Child("weightPriority").Index(i)
		if term.Weight < 0 || term.Weight > 100 {
			problems = append(problems, field.Invalid(at.Child("weight"), term.Weight, "must be from 0 to 100"))
		}
		problems = append(problems, valid.Selector(at.Child("matchSelector"), &term.MatchSelector)...)
	}
	return problems
}

// Scatter returns a pod's rollout.Pod.Scatter.
func Scatter(terms []pub.UpdateScatterTerm, podLabels map[string]string) (matches uint64) {
	for i, term := range terms {
		if value, ok := podLabels[term.Key]; ok && value == term.Value {
			matches |= 1 << i
		}
	}
	return matches
}

// ValidateScatter checks scatter terms.
func ValidateScatter(terms []pub.UpdateScatterTerm, path *field.Path) (problems field.ErrorList) {
	if len(terms) > rollout.MaxScatterTerms {
		return field.ErrorList{field.TooMany(path, len(terms), rollout.MaxScatterTerms)}
	}
	for i, term := range terms {
		problems = append(problems, metavalidation.ValidateLabelName(term.Key, path.Index(i).Child("key"))...)
		if slices.Contains(terms[:i], term) {
			problems = append(problems, field.Duplicate(path.Index(i), fmt.Sprintf("%s=%s", term.Key, term.Value)))
		}
	}
	return problems
}

// Hooks translates lifecycle hooks, which may be nil.
func Hooks(lifecycle *pub.Lifecycle) rollout.Hooks {
	if lifecycle == nil {
		return rollout.Hooks{}
	}
	hook := func(h *pub.LifecycleHook) rollout.Hook {
		if h == nil {
			return rollout.Hook{}
		}
		return rollout.Hook{Marks: rollout.Marks{Labels: h.LabelsHandler, Finalizers: h.FinalizersHandler}, NotReady: h.MarkPodNotReady}
	}
	return rollout.Hooks{PreNormal: hook(lifecycle.PreNormal), InPlaceUpdate: hook(lifecycle.InPlaceUpdate), PreDelete: hook(lifecycle.PreDelete)}
}

// ValidateLifecycle refuses hooks whose marks no pod could carry. lifecycle may be nil.
func ValidateLifecycle(lifecycle *pub.Lifecycle, path *field.Path) field.ErrorList {
	check := func(name string, hook rollout.Hook) field.ErrorList {
		return append(metavalidation.ValidateLabels(hook.Labels, path.Child(name, "labelsHandler")),
			validation.ValidateFinalizers(hook.Finalizers, path.Child(name, "finalizersHandler"))...)
	}
	hooks := Hooks(lifecycle)
	return slices.Concat(check("preNormal", hooks.PreNormal), check("inPlaceUpdate", hooks.InPlaceUpdate), check("preDelete", hooks.PreDelete))
}
