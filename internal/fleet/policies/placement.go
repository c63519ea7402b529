package policies

import (
	"cmp"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/util/jsonpath"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/valid"
)

const defaultGraceSeconds = 600

// AdmitPlacement defaults and checks the placement of a policy or a binding.
func AdmitPlacement(p *policy.Placement, path *field.Path) field.ErrorList {
	problems := CheckAffinity(p.ClusterAffinity, path.Child("clusterAffinity"))
	if p.ClusterAffinity != nil && len(p.ClusterAffinities) > 0 {
		problems = append(problems, field.Forbidden(path.Child("clusterAffinities"), "cannot be used with clusterAffinity"))
	}
	byRoom := false
	if s := p.ReplicaScheduling; s != nil {
		if s.ReplicaSchedulingType == policy.ReplicaSchedulingTypeDivided {
			s.ReplicaDivisionPreference = cmp.Or(s.ReplicaDivisionPreference, policy.ReplicaDivisionPreferenceWeighted)
			byRoom = s.ReplicaDivisionPreference == policy.ReplicaDivisionPreferenceAggregated || s.WeightPreference != nil && s.WeightPreference.DynamicWeight != ""
		}
		for i := 0; s.WeightPreference != nil && i < len(s.WeightPreference.StaticWeightList); i++ {
			at := path.Child("replicaScheduling", "weightPreference", "staticWeightList").Index(i).Child("targetCluster")
			problems = append(problems, CheckAffinity(&s.WeightPreference.StaticWeightList[i].TargetCluster, at)...)
		}
	}
	return slices.Concat(problems,
		checkGroups(p.ClusterAffinities, byRoom, path.Child("clusterAffinities")),
		admitSpread(p.SpreadConstraints, path.Child("spreadConstraints")),
		checkWorkloadAffinity(p.WorkloadAffinity, path.Child("workloadAffinity")))
}

// CheckAffinity checks a selection of clusters, which may be nil.
func CheckAffinity(a *policy.ClusterAffinity, path *field.Path) field.ErrorList {
	if a == nil {
		return nil
	}
	problems := valid.Selector(path.Child("labelSelector"), a.LabelSelector)
	keys := []string{string(policy.SpreadByFieldProvider), string(policy.SpreadByFieldRegion), string(policy.SpreadByFieldZone)}
	operators := []corev1.NodeSelectorOperator{corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn}
	for i := 0; a.FieldSelector != nil && i < len(a.FieldSelector.MatchExpressions); i++ {
		r, at := a.FieldSelector.MatchExpressions[i], path.Child("fieldSelector", "matchExpressions").Index(i)
		problems = append(problems, valid.OneOf(at.Child("key"), r.Key, keys...)...)
		problems = append(problems, valid.OneOf(at.Child("operator"), r.Operator, operators...)...)
	}
	return problems
}

func checkGroups(groups []policy.ClusterAffinityTerm, byRoom bool, path *field.Path) (problems field.ErrorList) {
	check := func(taken sets.Set[string], name string, a *policy.ClusterAffinity, at *field.Path) {
		if taken.Has(name) {
			problems = append(problems, field.Duplicate(at.Child("affinityName"), name))
		}
		taken.Insert(name)
		problems = slices.Concat(problems, metavalidation.ValidateLabelName(name, at.Child("affinityName")), CheckAffinity(a, at))
	}
	names := sets.New[string]()
	for i, group := range groups {
		check(names, group.AffinityName, &group.ClusterAffinity, path.Index(i))
		at, tiers := path.Index(i).Child("overflowAffinities"), sets.New(group.AffinityName)
		for j, tier := range group.OverflowAffinities {
			check(tiers, tier.AffinityName, &tier.ClusterAffinity, at.Index(j))
		}
		switch {
		case len(group.OverflowAffinities) == 0:
		case !byRoom:
			problems = append(problems, field.Forbidden(at, "needs replicas that are divided by dynamicWeight, or Aggregated"))
		case reflect.ValueOf(group.ClusterAffinity).IsZero():
			problems = append(problems, field.Forbidden(at, "the group itself selects every cluster, so none is left to overflow to"))
		}
	}
	return problems
}

func admitSpread(constraints []policy.SpreadConstraint, path *field.Path) (problems field.ErrorList) {
	fields := sets.New[policy.SpreadFieldValue]()
	for i := range constraints {
		c, at := &constraints[i], path.Index(i)
		if c.MinGroups = cmp.Or(c.MinGroups, 1); c.SpreadByLabel == "" {
			c.SpreadByField = cmp.Or(c.SpreadByField, policy.SpreadByFieldCluster)
		}
		problems = append(problems, apivalidation.ValidateNonnegativeField(int64(c.MinGroups), at.Child("minGroups"))...)
		if c.MaxGroups != 0 && c.MaxGroups < max(c.MinGroups, 0) {
			problems = append(problems, field.Invalid(at.Child("maxGroups"), c.MaxGroups, "must not be less than minGroups"))
		}
		switch {
		case c.SpreadByField == "":
			problems = append(problems, metavalidation.ValidateLabelName(c.SpreadByLabel, at.Child("spreadByLabel"))...)
		case c.SpreadByLabel != "":
			problems = append(problems, field.Forbidden(at.Child("spreadByLabel"), "cannot be used with spreadByField"))
		case fields.Has(c.SpreadByField):
			problems = append(problems, field.Duplicate(at.Child("spreadByField"), c.SpreadByField))
		default:
			fields.Insert(c.SpreadByField)
		}
	}
	if fields.Len() > 0 && !fields.Has(policy.SpreadByFieldCluster) {
		problems = append(problems, field.Required(path, "spreading by a field also needs a constraint with spreadByField: cluster"))
	}
	return problems
}

func checkWorkloadAffinity(a *policy.WorkloadAffinity, path *field.Path) (problems field.ErrorList) {
	if a == nil {
		return nil
	}
	if a.Affinity != nil {
		problems = metavalidation.ValidateLabelName(a.Affinity.GroupByLabelKey, path.Child("affinity", "groupByLabelKey"))
	}
	if at := path.Child("antiAffinity", "groupByLabelKey"); a.AntiAffinity != nil {
		problems = append(problems, metavalidation.ValidateLabelName(a.AntiAffinity.GroupByLabelKey, at)...)
		if a.Affinity != nil && *a.Affinity == *a.AntiAffinity {
			problems = append(problems, field.Invalid(at, a.AntiAffinity.GroupByLabelKey, "must differ from that of affinity"))
		}
	}
	return problems
}

// AdmitFailover defaults and checks the failover rules of a policy or a binding, which may be nil.
func AdmitFailover(f *policy.FailoverBehavior, path *field.Path) (problems field.ErrorList) {
	if f != nil && f.Cluster != nil {
		problems = checkPreservation(f.Cluster.StatePreservation, path.Child("cluster"))
	}
	if f == nil || f.Application == nil {
		return problems
	}
	a, path := f.Application, path.Child("application")
	if seconds := a.DecisionConditions.TolerationSeconds; seconds != nil {
		problems = append(problems, apivalidation.ValidateNonnegativeField(int64(*seconds), path.Child("decisionConditions", "tolerationSeconds"))...)
	}
	graceful := !a.PurgeMode.Direct() && a.PurgeMode != policy.PurgeModeNever
	switch at := path.Child("gracePeriodSeconds"); {
	case a.GracePeriodSeconds == nil:
		if graceful {
			a.GracePeriodSeconds = new(int32(defaultGraceSeconds))
		}
	case !graceful:
		problems = append(problems, field.Forbidden(at, "needs purgeMode: Gracefully"))
	case *a.GracePeriodSeconds <= 0:
		problems = append(problems, field.Invalid(at, *a.GracePeriodSeconds, "must be positive"))
	}
	return append(problems, checkPreservation(a.StatePreservation, path)...)
}

func checkPreservation(s *policy.StatePreservation, path *field.Path) (problems field.ErrorList) {
	for i := 0; s != nil && i < len(s.Rules); i++ {
		rule, at := s.Rules[i], path.Child("statePreservation", "rules").Index(i)
		problems = append(problems, metavalidation.ValidateLabelName(rule.AliasLabelName, at.Child("aliasLabelName"))...)
		if _, err := jsonpath.Parse("", rule.JSONPath); err != nil {
			problems = append(problems, field.Invalid(at.Child("jsonPath"), rule.JSONPath, err.Error()))
		}
	}
	return problems
}
