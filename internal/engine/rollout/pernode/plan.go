// Package pernode plans the rollout of a workload that runs one pod on each node.
package pernode

import (
	"maps"
	"slices"

	"fairlead.dev/fairlead/internal/engine/rollout"
)

// Pod is a pod that exists. One that has ended or is leaving is not Ready.
type Pod struct {
	rollout.Pod
	Leaving, Ended bool
}

// Node is a node and the workload's pods on it.
type Node struct {
	Name string
	// Wanted says that it should have a pod, and Tolerated that it may keep one.
	Wanted, Tolerated bool
	// Selected says that its pod may be updated.
	Selected bool
	Pods     []*Pod
}

// Goal is what the pods are steered towards, in numbers of nodes.
type Goal struct {
	// Partition is how many nodes keep their old pod.
	Partition int
	// Surge, if not zero, is used in place of MaxUnavailable.
	Surge, MaxUnavailable int
	// Burst bounds the creations of one Plan, and its steps.
	Burst int
	// Paused starts no update. Manual leaves old pods alone until someone deletes them.
	Paused, Manual bool
	// PartitionedScaling leaves nodes empty rather than exceed the partition.
	PartitionedScaling bool
}

// Step is a verb and the pod to apply it to.
type Step struct {
	Verb rollout.Verb
	Pod  *Pod
}

// Plan is what to do now. Its parts are safe in any order, and without each other.
type Plan struct {
	// Create names the nodes that get a pod of the newest revision.
	Create []string
	Steps  []Step
}

// planner spends its own copy of the Set's counts.
type planner struct {
	Set
	Goal
	Plan
}

// Next decides what to do now. Nodes get their pods in the order of their names.
func (s *Set) Next(goal Goal) Plan {
	if m := (mode{goal.Surge > 0, goal.Manual}); m != s.mode {
		known := slices.Collect(maps.Values(s.nodes))
		*s = *NewSet()
		s.mode = m
		for _, n := range known {
			s.Put(n.Node)
		}
	}
	p := planner{Set: *s, Goal: goal}
	p.allowance.Max = goal.MaxUnavailable
	for n := range p.untidy.All() {
		if p.Steps = append(p.Steps, n.chores...); len(p.Steps) >= p.Burst {
			break
		}
	}
	for n := range p.empty.All() {
		if len(p.Create) >= p.Burst || p.PartitionedScaling && len(p.Create) >= p.wanted-p.Partition-p.updated {
			break
		}
		p.Create = append(p.Create, n.Name)
	}
	for n := range p.marked.All() {
		if p.spare(n.updated) {
			p.Steps = step(p.Steps, rollout.Delete, n.updated)
		}
	}
	p.update()
	return Plan{p.Create[:min(len(p.Create), p.Burst)], p.Steps[:min(len(p.Steps), p.Burst)]}
}

func step(steps []Step, verb rollout.Verb, pod *Pod) []Step {
	if pod.Heeds(verb) {
		return append(steps, Step{verb, pod})
	}
	return steps
}

// spare reports whether a node may do without its only pod, and if so counts it as down.
func (p *planner) spare(pod *Pod) bool {
	return !pod.Serving() || p.Surge == 0 && p.allowance.Take(&pod.Pod)
}

func (p *planner) update() {
	p.due.Cut(p.old - p.Partition)
	for n := range p.preparing.All() {
		if !p.due.Front.Has(n) {
			p.Steps = step(p.Steps, rollout.Abort, n.old)
		}
	}
	for n := range p.due.Front.All() {
		switch {
		case p.Paused:
			return
		case p.spare(n.old):
			if p.Steps = step(p.Steps, rollout.Update, n.old); len(p.Steps) >= p.Burst {
				return
			}
		case p.surging >= p.Surge:
			return // those after it are worth no less
		case len(n.Pods) == 1:
			p.surging++
			p.Create = append(p.Create, n.Name)
		}
	}
}
