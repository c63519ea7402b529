package settings

import (
	"testing"

	"fairlead.dev/fairlead/internal/engine/vector"
)

// FuzzSchedulerConfiguration demands that whatever is accepted makes a policy that can be used.
func FuzzSchedulerConfiguration(f *testing.F) {
	f.Add(Shipped)
	f.Add(`actions: allocate, preempt, reclaim
configurations: [{name: preempt, arguments: {maxDomains: 3}}, {name: reclaim, arguments: {maxDomains: 3}}]
tiers: [{plugins: [{name: capacity, enableHierarchy: true}, {name: sla, arguments: {sla-waiting-time: 1h}}, {name: overcommit, arguments: {overcommit-factor: 1.5}},
  {name: binpack, arguments: {binpack.weight: 2, binpack.resources: "a/b, c/d", binpack.resources.a/b: 3}},
  {name: resource-strategy-fit, arguments: {resources: {"a/*": {type: MostAllocated, weight: 2}}, sra: {enable: true, resources: a/b, weight: 10}}}]}]`)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse(text)
		if err != nil {
			return
		}
		if policy := s.Policy(vector.NewSpace()); policy.MaxDomains < 1 {
			t.Fatalf("got %+v", policy)
		}
	})
}
