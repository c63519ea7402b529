package united

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/revision"
	"fairlead.dev/fairlead/internal/apps/subset"
	"fairlead.dev/fairlead/internal/engine/divide"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/valid"
)

// maxName leaves room for a hash in the label that names a revision.
const maxName = 52

var (
	specPath     = field.NewPath("spec")
	topologyPath = specPath.Child("topology")
	subsetsPath  = topologyPath.Child("subsets")
)

// Hooks declares admission.
func Hooks(c *kube.Cluster) []webhook.Hook {
	return []webhook.Hook{webhook.For(c, func(ctx context.Context, in webhook.Request[*united]) (field.ErrorList, error) {
		ud := in.Object
		problems := validateShape(ud)
		if in.Old != nil {
			problems = append(problems, apivalidation.ValidateImmutableField(ud.Spec.Selector, in.Old.Spec.Selector, specPath.Child("selector"))...)
		} else if len(ud.Name) > maxName {
			problems = append(problems, field.TooLong(field.NewPath("metadata", "name"), ud.Name, maxName))
		}
		if len(problems) > 0 {
			return problems, nil
		}
		if _, stated := statedSum(ud); !stated {
			ud.Spec.Replicas = cmp.Or(ud.Spec.Replicas, new(int32(1)))
		}
		ud.Spec.RevisionHistoryLimit = cmp.Or(ud.Spec.RevisionHistoryLimit, new(int32(revision.DefaultLimit)))
		ud.Spec.UpdateStrategy.Type = cmp.Or(ud.Spec.UpdateStrategy.Type, v1alpha1.ManualUpdateStrategyType)
		template, err := templateOf(ud)
		if err != nil {
			return nil, err
		}
		if problems = slices.Concat(validateShares(ud), validateTemplate(ud, template), validatePartitions(ud, template)); len(problems) > 0 {
			return problems, nil
		}
		return rehearse(ctx, c, ud, template)
	}, webhook.Create, webhook.Update)}
}

// validateShape reports what the controller could not work with at all.
func validateShape(ud *united) (problems field.ErrorList) {
	if selector, path := ud.Spec.Selector, specPath.Child("selector"); selector == nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		problems = append(problems, field.Required(path, "must select some labels"))
	} else {
		problems = valid.Selector(path, selector)
	}
	if _, err := templateOf(ud); err != nil {
		problems = append(problems, field.Invalid(specPath.Child("template"), field.OmitValueType{}, "must have exactly one kind of workload"))
	}
	switch n := len(ud.Spec.Topology.Subsets); {
	case n == 0:
		return append(problems, field.Required(subsetsPath, ""))
	case n > subset.Max:
		return append(problems, field.TooMany(subsetsPath, n, subset.Max))
	}
	names := map[string]bool{}
	for i, s := range ud.Spec.Topology.Subsets {
		at := subsetsPath.Index(i)
		for _, why := range validation.IsDNS1123Label(s.Name) {
			problems = append(problems, field.Invalid(at.Child("name"), s.Name, why))
		}
		if names[s.Name] {
			problems = append(problems, field.Duplicate(at.Child("name"), s.Name))
		}
		names[s.Name] = true
		problems = slices.Concat(problems, subset.ValidateAmount(s.Replicas, at.Child("replicas")),
			subset.ValidateAmount(s.MinReplicas, at.Child("minReplicas")), subset.ValidateAmount(s.MaxReplicas, at.Child("maxReplicas")))
	}
	return problems
}

func validateShares(ud *united) (problems field.ErrorList) {
	subsets, total, how := ud.Spec.Topology.Subsets, totalOf(ud), strategyOf(ud)
	if ud.Spec.Topology.ScheduleStrategy.Adaptive != nil && !how.adaptive {
		problems = append(problems, field.Forbidden(topologyPath.Child("scheduleStrategy", "adaptive"), "needs the type Adaptive"))
	}
	byRange := how.adaptive || slices.ContainsFunc(subsets, ranged)
	fixed, percentages, open := 0, 0, false
	for i, s := range subsets {
		at, d := subsetsPath.Index(i), domainOf(s, total)
		open = open || d.Max == divide.Unlimited
		if d.Min > d.Max {
			problems = append(problems, field.Invalid(at.Child("minReplicas"), s.MinReplicas.String(), "must not be more than maxReplicas"))
		}
		if s.Replicas == nil {
			continue
		}
		percent, _ := subset.Percentage(s.Replicas)
		switch fixed, percentages = fixed+d.Min, percentages+percent; {
		case byRange:
			problems = append(problems, field.Forbidden(at.Child("replicas"), "cannot be mixed with minReplicas, maxReplicas or Adaptive"))
		case percentages > 100:
			problems = append(problems, field.Invalid(at.Child("replicas"), s.Replicas.String(), fmt.Sprintf("brings the subsets to %d%%, which is more than 100%%", percentages)))
		case fixed > total && !wholePercentages(ud):
			problems = append(problems, field.Invalid(at.Child("replicas"), s.Replicas.String(), fmt.Sprintf("brings the subsets to %d replicas, but spec.replicas is %d", fixed, total)))
		}
	}
	switch last := subsetsPath.Index(len(subsets) - 1); {
	case open || len(problems) > 0:
	case byRange:
		problems = append(problems, field.Forbidden(last.Child("maxReplicas"), "some subset must be without a maximum"))
	case fixed < total && !wholePercentages(ud):
		problems = append(problems, field.Invalid(last.Child("replicas"), fixed, fmt.Sprintf("is all that the subsets add up to, but spec.replicas is %d", total)))
	}
	return problems
}

func validateTemplate(ud *united, template workload) (problems field.ErrorList) {
	path := specPath.Child("template", template.field, "spec")
	if *template.replicas != nil {
		problems = append(problems, field.Forbidden(path.Child("replicas"), "comes from spec.replicas and the subsets"))
	}
	if template.partition != 0 {
		problems = append(problems, field.Forbidden(path.Child("updateStrategy"), "the partition comes from spec.updateStrategy.manualUpdate.partitions"))
	}
	if t := ud.Spec.Template.CloneSetTemplate; t != nil && len(t.Spec.ScaleStrategy.PodsToDelete) > 0 {
		problems = append(problems, field.Forbidden(path.Child("scaleStrategy", "podsToDelete"), "set it on the subset's own CloneSet"))
	}
	if selector, err := metav1.LabelSelectorAsSelector(ud.Spec.Selector); err == nil && !selector.Matches(labels.Set(template.pods.Labels)) {
		problems = append(problems, field.Invalid(path.Child("template", "metadata", "labels"), template.pods.Labels, "must match spec.selector"))
	}
	for i, s := range ud.Spec.Topology.Subsets {
		problems = append(problems, shapeOf(&s).Validate(subsetsPath.Index(i), "nodeSelectorTerm")...)
	}
	return problems
}

func validatePartitions(ud *united, template workload) (problems field.ErrorList) {
	strategy, path := ud.Spec.UpdateStrategy, specPath.Child("updateStrategy")
	if strategy.Type != v1alpha1.ManualUpdateStrategyType {
		problems = append(problems, field.NotSupported(path.Child("type"), strategy.Type, []string{v1alpha1.ManualUpdateStrategyType}))
	}
	partitions := cmp.Or(strategy.ManualUpdate, &v1alpha1.ManualUpdate{}).Partitions
	for _, name := range slices.Sorted(maps.Keys(partitions)) {
		switch at, n := path.Child("manualUpdate", "partitions").Key(name), partitions[name]; {
		case !slices.ContainsFunc(ud.Spec.Topology.Subsets, func(s v1alpha1.Subset) bool { return s.Name == name }):
			problems = append(problems, field.Invalid(at, n, "there is no such subset"))
		case n < 0:
			problems = append(problems, field.Invalid(at, n, apivalidation.IsNegativeErrorMsg))
		case n > 0 && template.hold == nil:
			problems = append(problems, field.Forbidden(at, "a Deployment, or a StatefulSet that updates OnDelete, has no partition"))
		}
	}
	return problems
}
