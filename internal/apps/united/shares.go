package united

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/subset"
	"fairlead.dev/fairlead/internal/engine/divide"
)

// strategy is a UnitedDeployment's schedule strategy, with its defaults.
type strategy struct {
	adaptive, reserving bool
	// patience is how long a pod may be unschedulable, and rest how long its subset is then passed over.
	patience, rest time.Duration
}

func strategyOf(ud *united) strategy {
	chosen := ud.Spec.Topology.ScheduleStrategy
	settings, adaptive := cmp.Or(chosen.Adaptive, &v1alpha1.AdaptiveUnitedDeploymentStrategy{}), chosen.Type == v1alpha1.AdaptiveScheduleStrategyType
	return strategy{
		adaptive: adaptive, reserving: adaptive && settings.ReserveUnschedulablePods,
		patience: time.Duration(*cmp.Or(settings.RescheduleCriticalSeconds, new(int32(30)))) * time.Second,
		rest:     time.Duration(*cmp.Or(settings.UnschedulableDuration, new(int32(300)))) * time.Second,
	}
}

func ranged(s v1alpha1.Subset) bool { return s.MinReplicas != nil || s.MaxReplicas != nil }

// statedSum returns the sum of the subsets' replicas, if each states a number.
func statedSum(ud *united) (sum int, stated bool) {
	for _, s := range ud.Spec.Topology.Subsets {
		if s.Replicas == nil || s.Replicas.Type != intstr.Int {
			return 0, false
		}
		sum += int(s.Replicas.IntVal)
	}
	return sum, true
}

func totalOf(ud *united) int {
	if sum, stated := statedSum(ud); stated && ud.Spec.Replicas == nil {
		return sum
	}
	return int(*cmp.Or(ud.Spec.Replicas, new(int32(1))))
}

// wholePercentages reports whether the subsets are percentages that add up to 100.
func wholePercentages(ud *united) bool {
	sum := 0
	for _, s := range ud.Spec.Topology.Subsets {
		percent, is := subset.Percentage(s.Replicas)
		if sum += percent; !is {
			return false
		}
	}
	return sum == 100
}

func amount(value *intstr.IntOrString, total, unset int) int {
	if percent, is := subset.Percentage(value); is {
		return divide.Percent(percent, total)
	} else if value != nil {
		return int(value.IntVal)
	}
	return unset
}

// domainOf returns a subset's bounds, given total replicas.
func domainOf(s v1alpha1.Subset, total int) divide.Domain {
	return divide.Domain{
		Name: s.Name,
		Min:  amount(cmp.Or(s.Replicas, s.MinReplicas), total, 0), Max: amount(cmp.Or(s.Replicas, s.MaxReplicas), total, divide.Unlimited),
	}
}

func shares(ud *united, domains []divide.Domain) []int {
	switch how, total := strategyOf(ud), totalOf(ud); {
	case how.reserving:
		return divide.Reserve(total, domains)
	case how.adaptive:
		return divide.Adapt(total, domains)
	case slices.ContainsFunc(ud.Spec.Topology.Subsets, ranged):
		return divide.Fill(total, domains)
	case wholePercentages(ud):
		// The last subset that has a share absorbs the rounding.
		for i, s := range slices.Backward(ud.Spec.Topology.Subsets) {
			if percent, _ := subset.Percentage(s.Replicas); percent > 0 {
				domains[i].Min, domains[i].Max = 0, divide.Unlimited
				break
			}
		}
	}
	return divide.Even(totalOf(ud), domains)
}

func partitionOf(ud *united, name string) int32 {
	if manual := ud.Spec.UpdateStrategy.ManualUpdate; manual != nil {
		return manual.Partitions[name]
	}
	return 0
}
