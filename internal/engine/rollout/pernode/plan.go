// Package pernode plans the rollout of a workload that runs one pod on each node.
package pernode

import (
	"cmp"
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

type planner struct {
	Goal
	Plan
	allowance rollout.Allowance
	// Of the wanted nodes: all, those with an updated pod, and those with a pod too many.
	wanted, updated, surging int
	empty                    []string
	old                      []candidate
	// marked are the updated pods that have been chosen for deletion.
	marked []*Pod
}

// candidate is a node whose only pod is old.
type candidate struct {
	*Node
	pod *Pod
}

// Next decides on nodes. Those that come first get their pods first.
func Next(goal Goal, nodes []*Node) Plan {
	p := planner{Goal: goal, allowance: rollout.Allowance{Max: goal.MaxUnavailable}}
	for _, node := range nodes {
		p.settle(node)
	}
	if p.Create = p.empty; p.PartitionedScaling {
		p.Create = p.empty[:max(0, min(len(p.empty), p.wanted-p.Partition-p.updated))]
	}
	for _, pod := range p.marked {
		if p.spare(pod) {
			p.step(rollout.Delete, pod)
		}
	}
	p.update()
	return Plan{p.Create[:min(len(p.Create), p.Burst)], p.Steps[:min(len(p.Steps), p.Burst)]}
}

func (p *planner) step(verb rollout.Verb, pod *Pod) {
	if pod.Heeds(verb) {
		p.Steps = append(p.Steps, Step{verb, pod})
	}
}

func worth(pod *Pod) int {
	switch {
	case pod == nil:
		return 0
	case pod.Available:
		return 4
	case pod.Serving():
		return 3
	case !pod.Preparing():
		return 2
	}
	return 1
}

// sift returns a node's best old pod and its best updated one, and deletes the rest.
func (p *planner) sift(node *Node) (old, updated *Pod) {
	for _, pod := range node.Pods {
		best := &old
		if pod.Updated {
			best = &updated
		}
		if pod.Leaving {
			continue
		} else if !pod.Ended && node.Tolerated && (pod.State != rollout.PreparingDelete || pod.Held) &&
			(*best == nil || cmp.Or(cmp.Compare(worth(pod), worth(*best)), rollout.ByHealth(&pod.Pod, &(*best).Pod)) > 0) {
			pod, *best = *best, pod
		}
		if pod != nil {
			p.step(rollout.Delete, pod)
		}
	}
	return old, updated
}

// settle does what a node needs whatever the rollout's pace, and counts it.
func (p *planner) settle(node *Node) {
	old, updated := p.sift(node)
	best := updated
	if worth(old) > worth(updated) {
		best = old
	}
	switch {
	case updated != nil && updated.Marked && old == nil && node.Wanted:
		p.marked = append(p.marked, updated)
	case updated != nil && updated.Preparing():
		p.step(rollout.Abort, updated)
	case old == nil || updated == nil:
	case updated.Available || !old.Serving():
		p.step(rollout.Delete, old)
	case p.Surge == 0 && !p.Manual && best == old:
		p.step(rollout.Delete, updated) // left from a surge that is no longer allowed
	}
	if !node.Wanted {
		if old != nil && updated == nil && old.Preparing() {
			p.step(rollout.Abort, old)
		}
		return
	}

	p.wanted++
	p.allowance.Unavailable++
	p.allowance.Dark++
	if best != nil {
		p.allowance.Count(&best.Pod)
	}
	// A pod that is leaving counts as surge only beside one that serves, or lost nodes would use it all up.
	staying := len(slices.DeleteFunc(slices.Clone(node.Pods), func(pod *Pod) bool { return pod.Leaving }))
	if staying > 1 || len(node.Pods) > 1 && best != nil && best.Serving() {
		p.surging++
	}
	switch {
	case updated != nil:
		p.updated++
	case old != nil:
		p.old = append(p.old, candidate{node, old})
	case len(node.Pods) == 0, p.Surge > 0 && staying == 0:
		p.empty = append(p.empty, node.Name)
	}
}

// spare reports whether a node may do without its only pod, and if so counts it as down.
func (p *planner) spare(pod *Pod) bool {
	return !pod.Serving() || p.Surge == 0 && p.allowance.Take(&pod.Pod)
}

func (p *planner) update() {
	owed := len(p.old) - p.Partition
	slices.SortFunc(p.old, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(worth(a.pod), worth(b.pod)), rollout.ByHealth(&a.pod.Pod, &b.pod.Pod))
	})
	for _, c := range p.old {
		if owed <= 0 || !c.Selected || p.Manual {
			if c.pod.Preparing() {
				p.step(rollout.Abort, c.pod)
			}
			continue
		}
		switch owed--; {
		case p.Paused:
		case p.spare(c.pod):
			p.step(rollout.Update, c.pod)
		case p.surging < p.Surge && len(c.Pods) == 1:
			p.surging++
			p.Create = append(p.Create, c.Name)
		}
	}
}
