package advice

import (
	"encoding/json"
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/settings"
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/scheduler/filters"
)

// packing likes a node whose HyperNodes are full, which keeps others whole for the gangs that need one.
func (a *Advisor) packing(group Group, shape func() *placement.Shape) filters.Advice {
	rules, t := a.Settings.Packing, a.Topology
	if rules.Weight == 0 || t == nil || group.Bounded {
		return filters.Advice{}
	}
	return filters.Advice{Score: func(nodes []*placement.Node, points []int64) {
		domains := t.Within(t.Top())[1:]
		full, weights := make([]float64, len(domains)+1), 0.0
		for d, weight := range rules.Resources.Vector(a.Space).All {
			asked := shape().Request.At(d)
			if asked == 0 {
				continue
			}
			used := t.Sum(t.Top(), func(n *placement.Node) int { return int(n.Used().At(d)) })
			offered := t.Sum(t.Top(), func(n *placement.Node) int { return int(n.Allocatable().At(d)) })
			for i := range full {
				full[i] += float64(weight) * min(1, float64(used[i]+int(asked))/float64(max(offered[i], 1)))
			}
			weights += float64(weight)
		}
		each(rules.Weight, func(n *placement.Node) float64 {
			var sum, tiers float64
			for d, level := t.Home(n), 0.0; d != nil && d.Parent != nil; d, level = d.Parent, level+1 {
				counts := math.Pow(rules.Fading, level)
				sum, tiers = sum+counts*full[d.Index()]/max(weights, 1), tiers+counts
			}
			if tiers == 0 {
				return 1 // no gang needs a node that is in no HyperNode
			}
			return sum / tiers
		})(nodes, points)
	}}
}

// ownStrategy lets a pod's annotations replace the configured strategy.
func (a *Advisor) ownStrategy(pod *corev1.Pod, shape func() *placement.Shape) filters.Advice {
	var sign int
	switch pod.Annotations[schedulingv1beta1.ResourceStrategyAnnotation] {
	case settings.MostAllocated:
		sign = 1
	case settings.LeastAllocated:
		sign = -1
	}
	var weights map[string]uint16
	if a.Scoring.Fit == 0 || sign == 0 || json.Unmarshal([]byte(pod.Annotations[schedulingv1beta1.ResourceStrategyWeightAnnotation]), &weights) != nil {
		return filters.Advice{}
	}
	own := placement.Strategy(func(d vector.Dim) int { return sign * int(weights[a.Space.Name(d)]) })
	return filters.Advice{Score: each(a.Scoring.Fit, func(n *placement.Node) float64 {
		return own.Fit(shape(), n) - a.Scoring.Strategy.Fit(shape(), n)
	})}
}

// headroom keeps other pods from taking the CPU and memory that a node's free devices will need.
func (a *Advisor) headroom(shape func() *placement.Shape) filters.Advice {
	rules := a.Settings.Headroom
	if len(rules) == 0 {
		return filters.Advice{}
	}
	names := slices.Sorted(maps.Keys(rules))
	if slices.ContainsFunc(names, func(name string) bool { return shape().Request.At(a.Space.Dim(name)) > 0 }) {
		return filters.Advice{}
	}
	return filters.Advice{Filter: func(n *placement.Node) placement.Refusal {
		free := n.Allocatable().Above(n.Used())
		left := free.Above(shape().Request)
		for _, name := range names {
			units, room := float64(free.At(a.Space.Dim(name))), rules[name]
			if float64(left.At(vector.CPU)) < units*room.CPU*1000 || float64(left.At(vector.Memory)) < units*room.Memory*1e9 {
				return placement.Refusal("keep their CPU and memory for pods that use " + name)
			}
		}
		return ""
	}}
}
