package spread

import (
	"context"
	"fmt"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/podhook"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/apps/subset"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/valid"
)

// maxPatience leaves a pod time to try every subset before the first has rested.
const maxPatience = 295

// Hooks declares admission, and the step of the pod hook.
func Hooks(c *kube.Cluster, s settings.Settings) []webhook.Hook {
	all, pods := shared(c, s), podhook.For(c)
	pods.Add(podhook.Spread, all.steer)
	policies := podhook.Follow(pods, func(ws *spread) []podhook.Selection {
		selection := podhook.Selection{Namespace: ws.Namespace, Pods: filterOf(ws)}
		// What other kinds call the objects between them and their pods is unknown.
		if targets(ws, slices.Concat(costed, numbered, []schema.GroupKind{job})) {
			selection.OwnerPrefix = targetOf(ws).Name
		}
		return []podhook.Selection{selection}
	})
	return []webhook.Hook{webhook.For(c, func(ctx context.Context, in webhook.Request[*spread]) (field.ErrorList, error) {
		if pods.Spares(in.Object.Namespace) {
			return field.ErrorList{field.Forbidden(field.NewPath("metadata", "namespace"), "the pods of this namespace must be able to start without Fairlead")}, nil
		}
		if problems := validate(in.Object); len(problems) > 0 {
			return problems, nil
		}
		if problems, err := all.permit(ctx, in); err != nil || len(problems) > 0 {
			return problems, err
		}
		return nil, policies.Admit(ctx, in)
	}, webhook.Create, webhook.Update)}
}

// permit checks a valid spread against the others, and against its author's rights.
func (s *spreads) permit(ctx context.Context, in webhook.Request[*spread]) (problems field.ErrorList, err error) {
	ws, target, path := in.Object, targetOf(in.Object), field.NewPath("spec", "targetRef")
	if in.Old != nil && !target.Same(targetOf(in.Old)) {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, apivalidation.FieldImmutableErrorMsg)}, nil
	}
	for _, other := range s.inNamespace(ws.Namespace) {
		apart := filterOf(ws) != nil && filterOf(other) != nil && !equality.Semantic.DeepEqual(filterOf(ws), filterOf(other))
		if other.Name != ws.Name && target.Same(targetOf(other)) && !apart {
			problems = append(problems, field.Forbidden(path, "is already the target of WorkloadSpread "+other.Name+"; give each a targetFilter of its own"))
		}
	}
	// A patch can change anything about the workload's pods.
	resource, err := s.owners.Resource(ctx, target)
	if err != nil {
		return nil, err
	}
	allowed, err := webhook.Allowed(ctx, s.cluster, in.User, authorizationv1.ResourceAttributes{
		Namespace: ws.Namespace, Verb: "update", Group: target.GroupKind().Group, Resource: resource, Name: target.Name,
	})
	if err == nil && !allowed {
		problems = append(problems, field.Forbidden(path, fmt.Sprintf("%s may not update %s %s", in.User.Username, target.Kind, target.Name)))
	}
	return problems, err
}

func validate(ws *spread) field.ErrorList {
	spec := field.NewPath("spec")
	problems := targetOf(ws).Validate(spec.Child("targetRef"))
	for i := range ws.Spec.Subsets {
		if targetOf(ws).Kind == "DaemonSet" && shapeOf(&ws.Spec.Subsets[i]).Confines() {
			problems = append(problems, field.Forbidden(spec.Child("subsets").Index(i).Child("requiredNodeSelectorTerm"), "a DaemonSet's pods each have their node already"))
		}
	}
	if filter, path := ws.Spec.TargetFilter, spec.Child("targetFilter"); filter != nil {
		problems = append(problems, valid.Selector(path.Child("selector"), filter.Selector)...)
		for i, dotted := range filter.ReplicasPathList {
			if slices.Contains(strings.Split(dotted, "."), "") || strings.ContainsAny(dotted, "[] ") {
				problems = append(problems, field.Invalid(path.Child("replicasPathList").Index(i), dotted, "must be a dotted path, such as spec.groups.0.replicas"))
			}
		}
	}
	switch n := len(ws.Spec.Subsets); {
	case n == 0:
		return append(problems, field.Required(spec.Child("subsets"), ""))
	case n > subset.Max:
		return append(problems, field.TooMany(spec.Child("subsets"), n, subset.Max))
	}
	return slices.Concat(problems, validateSubsets(ws, spec.Child("subsets")), validateStrategy(ws, spec))
}

func validateSubsets(ws *spread, path *field.Path) (problems field.ErrorList) {
	names, percents, numbers, sum := map[string]bool{}, 0, 0, 0
	for i, s := range ws.Spec.Subsets {
		at, limit := path.Index(i), path.Index(i).Child("maxReplicas")
		if s.Name == "" {
			problems = append(problems, field.Required(at.Child("name"), ""))
		} else if names[s.Name] {
			problems = append(problems, field.Duplicate(at.Child("name"), s.Name))
		}
		names[s.Name] = true
		problems = append(problems, shapeOf(&s).Validate(at, "requiredNodeSelectorTerm")...)
		if bad := subset.ValidateAmount(s.MaxReplicas, limit); len(bad) > 0 || s.MaxReplicas == nil {
			problems = append(problems, bad...)
			continue
		}
		percent, isPercent := subset.Percentage(s.MaxReplicas)
		if sum += percent; isPercent {
			percents++
		} else {
			numbers++
		}
		switch {
		case percents > 0 && numbers > 0:
			problems = append(problems, field.Invalid(limit, s.MaxReplicas.String(), "the subsets cannot mix numbers and percentages"))
		case isPercent && targets(ws, numbered):
			problems = append(problems, field.Invalid(limit, s.MaxReplicas.String(), "must be a number, since a StatefulSet's pods are spread by ordinal"))
		case sum > 100:
			problems = append(problems, field.Invalid(limit, s.MaxReplicas.String(), fmt.Sprintf("brings the subsets to %d%%, which is more than 100%%", sum)))
		case isPercent && percents == len(ws.Spec.Subsets) && sum != 100:
			problems = append(problems, field.Invalid(limit, s.MaxReplicas.String(), fmt.Sprintf("brings the subsets to only %d%%; reach 100%%, or leave the last unlimited", sum)))
		}
	}
	return problems
}

func validateStrategy(ws *spread, spec *field.Path) (problems field.ErrorList) {
	strategy, path, last := ws.Spec.ScheduleStrategy, spec.Child("scheduleStrategy", "adaptive"), len(ws.Spec.Subsets)-1
	if strategy.Type != v1alpha1.AdaptiveScheduleStrategyType {
		if strategy.Adaptive != nil {
			problems = append(problems, field.Forbidden(path, "needs the type Adaptive"))
		}
		return problems
	}
	if limit, ok := patience(ws); ok {
		if seconds, most := int(limit.Seconds()), maxPatience/max(1, last); seconds < 0 || seconds > most {
			problems = append(problems, field.Invalid(path.Child("rescheduleCriticalSeconds"), seconds, fmt.Sprintf("must be from 0 to %d with this many subsets", most)))
		}
	}
	if last > 0 && ws.Spec.Subsets[last].MaxReplicas != nil {
		problems = append(problems, field.Forbidden(spec.Child("subsets").Index(last).Child("maxReplicas"), "with Adaptive, the last subset must be unlimited"))
	}
	return problems
}
