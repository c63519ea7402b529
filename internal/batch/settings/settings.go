// Package settings reads Volcano's scheduler configuration. Its actions and
// plugins select among the engines' policies; what selects none is refused.
package settings

import (
	"maps"
	"slices"
	"strings"
	"time"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/vector"
)

// Where the configuration is found.
const (
	ConfigMap = "volcano-scheduler-configmap"
	Key       = "volcano-scheduler.conf"
)

// Shipped is in force while there is no ConfigMap.
const Shipped = `actions: enqueue, allocate, backfill
tiers:
- plugins: [{name: priority}, {name: gang, enablePreemptable: false}, {name: conformance}]
- plugins: [{name: overcommit}, {name: drf, enablePreemptable: false}, {name: predicates}, {name: proportion}, {name: nodeorder}, {name: binpack}]
`

// Settings is a configuration that Fairlead can honour.
type Settings struct {
	policy          schedule.Policy // but for what is weighed by resource
	binpack, scarce Weights
	strategy        Weights // negative to spread; a name may end in *

	// PodPriority orders the pods of a gang by their priority.
	PodPriority bool
	// Conformance protects the system's pods from eviction, and Cooldown those that have only just started.
	Conformance, Cooldown bool
	// Hierarchy makes a parent queue's amounts bind its descendants.
	Hierarchy bool
	// ResourceQuota admits only what the namespace's quotas have room for.
	ResourceQuota bool
	// Deadlines has groups' waiting times count. WaitingTime, unless zero, is for those that state none.
	Deadlines   bool
	WaitingTime time.Duration
	// PodAffinity and Spread weigh pods' preferences about other pods.
	PodAffinity, Spread int

	NodeGroups NodeGroups
	Packing    Packing
	// Headroom is what stays free on a node for each free unit of a resource, for the pods that use it.
	Headroom map[string]Headroom
	// TaskAffinity weighs the affinities among a job's tasks. TaskOrder places tasks in the order that the job gives.
	TaskAffinity int
	TaskOrder    bool
	// NUMA keeps pods off nodes whose kubelet could not align their CPUs. NUMAWeight favours few NUMA nodes.
	NUMA       bool
	NUMAWeight int
}

// Weights has a weight for each named resource.
type Weights map[string]int

// Vector gives the weights by dimension.
func (w Weights) Vector(space *vector.Space) (v vector.Vector) {
	for _, name := range slices.Sorted(maps.Keys(w)) {
		v.Set(space.Dim(name), int64(w[name]))
	}
	return v
}

// Strategy reads the weights as a placement.Strategy. A name that ends in *
// covers those that start like it, and the most specific name counts.
func (w Weights) Strategy(space *vector.Space) placement.Strategy {
	var known []int // by dimension
	return func(d vector.Dim) int {
		for next := vector.Dim(len(known)); next <= d; next++ {
			known = append(known, w.of(space.Name(next)))
		}
		return known[d]
	}
}

func (w Weights) of(name string) int {
	weight, exact := w[name]
	longest := 0
	for pattern, own := range w {
		if prefix, wild := strings.CutSuffix(pattern, "*"); !exact && wild && len(prefix) > longest && strings.HasPrefix(name, prefix) {
			weight, longest = own, len(prefix)
		}
	}
	return weight
}

// NodeGroups says how Queues' affinities count.
type NodeGroups struct {
	Filter, Score bool
	// Strict keeps a queue without affinity even from the nodes that are in no group.
	Strict bool
	// Ordered likes a preferred group the more, the earlier it is listed.
	Ordered bool
	// Inherited gives a queue without affinity that of its nearest ancestor.
	Inherited bool
}

// Packing draws pods without a topology of their own to the fullest HyperNodes.
type Packing struct {
	Weight    int
	Resources Weights
	// Fading is how much a tier counts beside the one below it.
	Fading float64
}

// Headroom is an amount of CPU, in cores, and of memory, in gigabytes.
type Headroom struct{ CPU, Memory float64 }

// Policy returns the engine's part of the settings.
func (s *Settings) Policy(space *vector.Space) schedule.Policy {
	policy := s.policy
	policy.Scoring.BinpackResources, policy.Scoring.ScarceResources = s.binpack.Vector(space), s.scarce.Vector(space)
	if policy.Scoring.Fit > 0 {
		policy.Scoring.Strategy = s.strategy.Strategy(space)
	}
	return policy
}
