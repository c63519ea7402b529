// Package statefulset serves Advanced StatefulSet.
package statefulset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/revision"
	"fairlead.dev/fairlead/internal/apps/sets"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/engine/rollout/ordinal"
)

// maxRange is how many ordinals one reserved range may hold.
const maxRange = 1_000_000

// Defaulted returns spec with the defaults of all but its templates. It shares memory with spec and changes none of it.
func Defaulted(spec v1beta1.StatefulSetSpec) v1beta1.StatefulSetSpec {
	spec.Replicas = cmp.Or(spec.Replicas, new(int32(1)))
	spec.RevisionHistoryLimit = cmp.Or(spec.RevisionHistoryLimit, new(int32(revision.DefaultLimit)))
	spec.PodManagementPolicy = cmp.Or(spec.PodManagementPolicy, appsv1.OrderedReadyPodManagement)
	spec.VolumeClaimUpdateStrategy.Type = cmp.Or(spec.VolumeClaimUpdateStrategy.Type, v1beta1.OnPVCDeleteVolumeClaimUpdateStrategyType)

	retention := *cmp.Or(spec.PersistentVolumeClaimRetentionPolicy, &v1beta1.StatefulSetPersistentVolumeClaimRetentionPolicy{})
	retention.WhenDeleted = cmp.Or(retention.WhenDeleted, v1beta1.RetainPersistentVolumeClaimRetentionPolicyType)
	retention.WhenScaled = cmp.Or(retention.WhenScaled, v1beta1.RetainPersistentVolumeClaimRetentionPolicyType)
	spec.PersistentVolumeClaimRetentionPolicy = &retention

	strategy := &spec.UpdateStrategy
	if strategy.Type = cmp.Or(strategy.Type, appsv1.RollingUpdateStatefulSetStrategyType); strategy.Type == appsv1.RollingUpdateStatefulSetStrategyType {
		strategy.RollingUpdate = new(rollingOf(&spec))
	}
	return spec
}

// rollingOf returns the settings of a rolling update with their defaults, whatever the strategy.
func rollingOf(spec *v1beta1.StatefulSetSpec) v1beta1.RollingUpdateStatefulSetStrategy {
	r := *cmp.Or(spec.UpdateStrategy.RollingUpdate, &v1beta1.RollingUpdateStatefulSetStrategy{})
	r.Partition, r.MinReadySeconds = cmp.Or(r.Partition, new(int32)), cmp.Or(r.MinReadySeconds, new(int32))
	r.MaxUnavailable = cmp.Or(r.MaxUnavailable, new(intstr.FromInt32(1)))
	r.PodUpdatePolicy = cmp.Or(r.PodUpdatePolicy, v1beta1.RecreatePodUpdateStrategyType)
	return r
}

func parseRange(value intstr.IntOrString) (r ordinal.Range, err error) {
	from, to, isRange := strings.Cut(value.String(), "-")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.ParseUint(strings.TrimSpace(from), 10, 31)
	last, lastErr := strconv.ParseUint(strings.TrimSpace(to), 10, 31)
	if firstErr != nil || lastErr != nil {
		return r, fmt.Errorf(`must be a number from 0 to %d, or a range of them such as "3-5"`, math.MaxInt32)
	} else if first > last {
		return r, errors.New("the range runs backwards")
	}
	return ordinal.Range{First: int(first), Last: int(last)}, nil
}

// Ordinals returns the ordinals that should have a pod.
func Ordinals(spec *v1beta1.StatefulSetSpec) (ordinal.Ordinals, error) {
	reserved := make([]ordinal.Range, len(spec.ReserveOrdinals))
	for i, value := range spec.ReserveOrdinals {
		var err error
		if reserved[i], err = parseRange(value); err != nil {
			return nil, fmt.Errorf("spec.reserveOrdinals[%d]: %w", i, err)
		}
	}
	start := cmp.Or(spec.Ordinals, &v1beta1.StatefulSetOrdinals{}).Start
	return ordinal.Choose(max(0, int(start)), int(*cmp.Or(spec.Replicas, new(int32(1)))), reserved), nil
}

func goalOf(set *v1beta1.StatefulSet) (*ordinal.Goal, error) {
	spec := Defaulted(set.Spec)
	rolling, replicas, retention := rollingOf(&spec), int(*spec.Replicas), spec.PersistentVolumeClaimRetentionPolicy
	ordinals, err := Ordinals(&spec)
	goal := &ordinal.Goal{
		Ordinals: ordinals, Parallel: spec.PodManagementPolicy == appsv1.ParallelPodManagement,
		Partition: max(0, int(*rolling.Partition)), MaxUnavailable: max(1, template.Amount(rolling.MaxUnavailable).Down(replicas)),
		Unordered: rolling.UnorderedUpdate != nil, Paused: rolling.Paused, Manual: spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType,
		ClaimsGoWithSet:     retention.WhenDeleted == v1beta1.DeletePersistentVolumeClaimRetentionPolicyType,
		ClaimsGoWithOrdinal: retention.WhenScaled == v1beta1.DeletePersistentVolumeClaimRetentionPolicyType,
	}
	if s := spec.ScaleStrategy; s != nil && s.MaxUnavailable != nil {
		goal.ScaleUnavailable = max(1, template.Amount(s.MaxUnavailable).Down(replicas))
	}
	return goal, err
}

func describe(set *v1beta1.StatefulSet) sets.Spec {
	return sets.Spec{
		Workload: revision.Workload{
			Owner: set, Template: &set.Spec.Template, Current: set.Status.CurrentRevision, Update: set.Status.UpdateRevision, Collisions: set.Status.CollisionCount,
		},
		Selector: set.Spec.Selector, Hooks: template.Hooks(set.Spec.Lifecycle), HistoryLimit: set.Spec.RevisionHistoryLimit,
		MinReady: time.Duration(*rollingOf(&set.Spec).MinReadySeconds) * time.Second,
		Names:    func(pod string) bool { parent, _, ok := split(pod); return ok && parent == set.Name },
	}
}

// split takes the ordinal off the name of a pod or a claim.
func split(name string) (parent string, n int, ok bool) {
	i := strings.LastIndexByte(name, '-')
	digits := name[i+1:]
	n, err := strconv.Atoi(digits)
	return name[:max(0, i)], n, i > 0 && err == nil && (digits[0] != '0' || digits == "0")
}

func podName(set *v1beta1.StatefulSet, n int) string { return set.Name + "-" + strconv.Itoa(n) }
