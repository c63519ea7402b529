package scheduling

import (
	"fmt"
	"hash/fnv"
	"slices"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/engine/assign"
	"fairlead.dev/fairlead/internal/fleet/affinity"
	"fairlead.dev/fairlead/internal/fleet/room"
)

func unitOf(spec *work.ResourceBindingSpec) assign.Unit {
	switch {
	case (spec.Replicas > 0 || spec.ReplicaRequirements != nil) && len(spec.Components) <= 1:
		return assign.Replicas
	case slices.ContainsFunc(spec.Components, func(c work.Component) bool { return c.Replicas > 0 }):
		return assign.Gang
	}
	return assign.Plain
}

func strategyOf(placement *policy.Placement) assign.Strategy {
	switch s := placement.ReplicaScheduling; {
	case s == nil || s.ReplicaSchedulingType == policy.ReplicaSchedulingTypeDuplicated:
		return assign.Duplicated
	case s.ReplicaDivisionPreference == policy.ReplicaDivisionPreferenceAggregated:
		return assign.Aggregated
	case s.WeightPreference != nil && s.WeightPreference.DynamicWeight != "":
		return assign.Dynamic
	}
	return assign.Static
}

// Divided reports whether a binding's clusters share its replicas, rather than each running all.
func Divided(spec *work.ResourceBindingSpec) bool {
	return spec.Placement != nil && strategyOf(spec.Placement) != assign.Duplicated
}

// ByRoom reports whether a binding's replicas are divided by free room.
func ByRoom(spec *work.ResourceBindingSpec) bool {
	return Handles(spec) && unitOf(spec) == assign.Replicas && strategyOf(spec.Placement) >= assign.Dynamic
}

// partsOf returns the pods of a gang, or else of so many replicas.
func partsOf(spec *work.ResourceBindingSpec, replicas int) (parts []room.Part) {
	switch unitOf(spec) {
	case assign.Replicas:
		parts = []room.Part{{Count: replicas}}
		if needs := spec.ReplicaRequirements; needs != nil {
			parts[0].Requests, parts[0].Nodes = needs.ResourceRequest, needs.NodeClaim
		}
	case assign.Gang:
		for _, c := range spec.Components {
			part := room.Part{Count: int(c.Replicas)}
			if needs := c.ReplicaRequirements; needs != nil {
				part.Requests, part.Nodes = needs.ResourceRequest, needs.NodeClaim
			}
			parts = append(parts, part)
		}
	case assign.Plain:
	}
	return slices.DeleteFunc(parts, func(part room.Part) bool { return part.Count <= 0 })
}

func sharesOf(targets []work.TargetCluster) (shares []assign.Share) {
	for _, target := range targets {
		shares = append(shares, assign.Share{Cluster: target.Name, Replicas: int(target.Replicas)})
	}
	return shares
}

func targetsOf(shares []assign.Share) (targets []work.TargetCluster) {
	for _, share := range shares {
		targets = append(targets, work.TargetCluster{Name: share.Cluster, Replicas: int32(share.Replicas)})
	}
	return targets
}

// requestOf translates what the spec alone says.
func requestOf(spec *work.ResourceBindingSpec) (*assign.Request, error) {
	placement, coin := spec.Placement, fnv.New32a()
	_, _ = coin.Write([]byte(spec.Resource.UID)) // a hash never fails
	r := &assign.Request{
		Unit: unitOf(spec), Replicas: max(int(spec.Replicas), 0), Strategy: strategyOf(placement), Current: sharesOf(spec.Clusters),
		Descending: spec.Resource.UID != "" && coin.Sum32()%2 == 1,
	}
	var invalid error
	compile := func(path string, a *policy.ClusterAffinity) assign.Selector {
		selector, err := affinity.Compile(a)
		if err != nil {
			invalid = fmt.Errorf("spec.placement.%s: labelSelector: %w", path, err)
		}
		return selector
	}
	for _, term := range placement.ClusterAffinities {
		group := assign.Group{Name: term.AffinityName, Tiers: []assign.Selector{compile("clusterAffinities", &term.ClusterAffinity)}}
		for _, overflow := range term.OverflowAffinities {
			group.Tiers = append(group.Tiers, compile("clusterAffinities.overflowAffinities", &overflow.ClusterAffinity))
		}
		r.Groups = append(r.Groups, group)
	}
	if placement.ClusterAffinity != nil {
		r.Groups = []assign.Group{{Tiers: []assign.Selector{compile("clusterAffinity", placement.ClusterAffinity)}}}
	}
	for _, c := range placement.SpreadConstraints {
		spread := assign.Spread{By: assign.Field(c.SpreadByField), Label: c.SpreadByLabel, Min: max(c.MinGroups, 1), Max: max(c.MaxGroups, 0)}
		if c.SpreadByLabel != "" {
			spread.By = assign.ByLabel
		} else if c.SpreadByField == "" {
			spread.By = assign.ByCluster
		}
		r.Spread = append(r.Spread, spread)
	}
	// As in Karmada, each region that is asked for gets a cluster, however few clusters are allowed.
	if region := slices.IndexFunc(r.Spread, func(s assign.Spread) bool { return s.By == assign.ByRegion }); region >= 0 {
		for i, s := range r.Spread {
			if s.By == assign.ByCluster && s.Max > 0 {
				r.Spread[i].Max = max(s.Max, r.Spread[region].Min)
			}
		}
	}
	if r.Strategy == assign.Static && placement.ReplicaScheduling.WeightPreference != nil {
		entries := placement.ReplicaScheduling.WeightPreference.StaticWeightList
		selectors := make([]assign.Selector, len(entries))
		for i := range entries {
			selectors[i] = compile("replicaScheduling.weightPreference.staticWeightList", &entries[i].TargetCluster)
		}
		weights := map[*assign.Cluster]int64{}
		r.Weight = func(c *assign.Cluster) int64 {
			weight, known := weights[c]
			for i := 0; !known && i < len(entries); i++ {
				if entries[i].Weight > weight && selectors[i](c) {
					weight = entries[i].Weight
				}
			}
			weights[c] = weight
			return weight
		}
	}
	return r, invalid
}
