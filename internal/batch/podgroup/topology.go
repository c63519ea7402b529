package podgroup

import (
	"cmp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/hypernode"
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/schedule"
)

// noTier is below that of every HyperNode.
const noTier = -1

func (s *Scheduling) bound(topology *schedulingv1beta1.NetworkTopologySpec) schedule.BoundSpec {
	switch {
	case topology == nil:
		return schedule.BoundSpec{}
	case topology.Mode == schedulingv1beta1.SoftNetworkTopologyMode:
		return schedule.BoundSpec{Set: true, Tier: placement.TopTier}
	case topology.HighestTierAllowed != nil:
		return schedule.BoundSpec{Set: true, Tier: hypernode.Tier(*topology.HighestTierAllowed)}
	case topology.HighestTierName == "":
		return schedule.BoundSpec{}
	}
	tier, named := s.tiers[topology.HighestTierName]
	if !named {
		tier = noTier
	}
	return schedule.BoundSpec{Set: true, Tier: tier}
}

// subgroups is one of a group's policies, made ready to sort pods.
type subgroups struct {
	schedulingv1beta1.SubGroupPolicySpec
	selector labels.Selector
}

func readSubgroups(policies []schedulingv1beta1.SubGroupPolicySpec) (all []subgroups) {
	for i, policy := range policies {
		policy.Name = cmp.Or(policy.Name, "subGroupPolicy["+strconv.Itoa(i)+"]")
		selector, err := metav1.LabelSelectorAsSelector(cmp.Or(policy.LabelSelector, &metav1.LabelSelector{}))
		if err != nil {
			selector = labels.Nothing() // the group is older than admission
		}
		all = append(all, subgroups{policy, selector})
	}
	return all
}

func (s *Scheduling) units(policies []subgroups) map[string]schedule.UnitSpec {
	if len(policies) == 0 {
		return nil
	}
	units := make(map[string]schedule.UnitSpec, len(policies))
	for _, p := range policies {
		units[p.Name] = schedule.UnitSpec{Size: int(ptr.Deref(p.SubGroupSize, 1)), Min: int(ptr.Deref(p.MinSubGroups, 0)), Bound: s.bound(p.NetworkTopology)}
	}
	return units
}

// unitOf goes by the first policy that selects the pod and for each of whose keys it has a value.
func unitOf(policies []subgroups, pod *corev1.Pod) schedule.UnitKey {
	for _, policy := range policies {
		var values []string
		for _, key := range policy.MatchLabelKeys {
			if value := pod.Labels[key]; value != "" {
				values = append(values, value)
			}
		}
		if len(values) == len(policy.MatchLabelKeys) && policy.selector.Matches(labels.Set(pod.Labels)) {
			return schedule.UnitKey{Kind: policy.Name, Name: strings.Join(values, ",")}
		}
	}
	return schedule.UnitKey{}
}
