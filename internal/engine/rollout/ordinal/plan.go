package ordinal

import (
	"cmp"
	"slices"

	"fairlead.dev/fairlead/internal/engine/rollout"
)

// Pod is a pod that exists, and so takes up its name. One that has ended or is leaving is not Ready.
type Pod struct {
	rollout.Pod
	Ordinal        int
	Leaving, Ended bool
	// Stray says that it is on neither the current revision nor the one being rolled out.
	Stray bool
	// Outgrown says that a claim should ask for more, and Growing that one has yet to get what it asked for.
	Outgrown, Growing bool
}

func (p *Pod) live() bool { return !p.Leaving && !p.Ended }

// stale pods are those that the partition counts.
func (p *Pod) stale() bool { return !p.Updated || p.Outgrown }

// Goal is what the pods are steered towards.
type Goal struct {
	Ordinals Ordinals
	// Parallel does not wait for one pod before it adds or removes the next.
	Parallel bool
	// Partition is how many pods stay old: the lowest, unless Unordered.
	Partition, MaxUnavailable int
	// ScaleUnavailable, if not zero, stops creation while that many pods are unavailable.
	ScaleUnavailable int
	// Unordered updates pods by priority and health.
	Unordered bool
	// Paused starts no update. Manual leaves old pods alone until someone deletes them.
	Paused, Manual bool
	// ClaimsGoWithSet and ClaimsGoWithOrdinal are the user's consent to deleting claims.
	ClaimsGoWithSet, ClaimsGoWithOrdinal bool
}

// Keeper is what a claim lasts as long as.
type Keeper int

// The keepers.
const (
	Nobody Keeper = iota
	TheSet
	ThePod
)

// Keeper returns what the claims of an ordinal should belong to. It must be made
// so before any step that may delete the ordinal's pod.
func (g *Goal) Keeper(ordinal int) Keeper {
	switch {
	case g.ClaimsGoWithOrdinal && !g.Ordinals.Has(ordinal):
		return ThePod
	case g.ClaimsGoWithSet:
		return TheSet
	}
	return Nobody
}

// Grow is the verb that makes a pod's claims ask for their template's size.
const Grow rollout.Verb = "grow"

// Step is a verb and the pod to apply it to.
type Step struct {
	Verb rollout.Verb
	Pod  *Pod
}

// Birth is a pod to create.
type Birth struct {
	Ordinal int
	Updated bool
}

// Plan is what to do now. Its parts are safe in any order, and without each other.
type Plan struct {
	Create []Birth
	Steps  []Step
}

type planner struct {
	*Goal
	Plan
	// wanted and surplus are in ascending order.
	wanted, surplus []*Pod
	// serving is the budget as clients see it. busy also counts the pods whose claims are growing.
	serving, busy rollout.Allowance
}

// Next decides on pods, and creates at most limit.
func Next(goal *Goal, pods []*Pod, limit int) Plan {
	replicas := goal.Ordinals.Len()
	p := planner{Goal: goal, serving: rollout.Allowance{Max: goal.MaxUnavailable, Unavailable: replicas, Dark: replicas}}
	p.busy = p.serving
	for _, pod := range slices.SortedFunc(slices.Values(pods), func(a, b *Pod) int { return cmp.Compare(a.Ordinal, b.Ordinal) }) {
		if !goal.Ordinals.Has(pod.Ordinal) {
			p.surplus = append(p.surplus, pod)
			continue
		}
		p.wanted = append(p.wanted, pod)
		if p.serving.Count(&pod.Pod); !pod.Growing {
			p.busy.Count(&pod.Pod)
		}
	}
	p.create(limit)
	p.trim()
	p.update(p.replace())
	return p.Plan
}

func (p *planner) step(verb rollout.Verb, pod *Pod) {
	if pod.Heeds(verb) {
		p.Steps = append(p.Steps, Step{verb, pod})
	}
}

func (p *planner) create(limit int) {
	old, unavailable := 0, 0
	for _, pod := range p.wanted {
		if pod.live() && pod.stale() {
			old++
		}
		if !pod.Available {
			unavailable++
		}
	}
	if p.ScaleUnavailable > 0 && p.Parallel {
		limit = min(limit, p.ScaleUnavailable-unavailable)
	}
	rank, rest := 0, p.wanted
	for n := range p.Ordinals.All() {
		if len(p.Create) >= limit {
			return
		} else if rank++; len(rest) > 0 && rest[0].Ordinal == n {
			if !p.Parallel && !rest[0].Available {
				return
			}
			rest = rest[1:]
			continue
		}
		staysOld := !p.Manual && (p.Unordered && old < p.Partition || !p.Unordered && rank <= p.Partition)
		if p.Create = append(p.Create, Birth{n, !staysOld}); !p.Parallel {
			return
		} else if staysOld {
			old++
		}
	}
}

func (p *planner) trim() {
	for _, pod := range slices.Backward(p.surplus) {
		if !pod.Leaving && (p.Parallel || p.serving.Unavailable == 0) {
			p.step(rollout.Delete, pod)
		}
		if !p.Parallel {
			return
		}
	}
}

// spare reports whether pod may go down, and if so counts it as down.
func (p *planner) spare(pod *Pod) bool {
	if pod.Growing {
		return p.serving.Take(&pod.Pod)
	}
	// In order, pods leave before any other is disturbed.
	return (p.Parallel || len(p.surplus) == 0 || !pod.Serving()) && p.busy.Take(&pod.Pod) && p.serving.Take(&pod.Pod)
}

// replace deletes the pods that must go whatever their revision, and returns the others, highest first.
func (p *planner) replace() (rest []*Pod) {
	for _, pod := range slices.Backward(p.wanted) {
		switch {
		case pod.Leaving:
		case pod.Ended, pod.State == rollout.PreparingDelete && !pod.Held, pod.Marked && p.spare(pod):
			p.step(rollout.Delete, pod)
		case !pod.Marked:
			rest = append(rest, pod)
		}
	}
	return rest
}

// due splits pods into those to update, in order, and the others.
func (p *planner) due(pods []*Pod) (due, others []*Pod) {
	kept := p.Ordinals.Lowest(p.Partition)
	for _, pod := range pods {
		if p.Manual || !pod.stale() || !p.Unordered && kept.Has(pod.Ordinal) {
			others = append(others, pod)
		} else {
			due = append(due, pod)
		}
	}
	if !p.Unordered {
		return due, others
	}
	begun := func(pod *Pod) int {
		if pod.Preparing() || pod.Growing {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(due, func(a, b *Pod) int {
		return cmp.Or(cmp.Compare(begun(a), begun(b)), a.Priority.Compare(b.Priority), cmp.Compare(health(a), health(b)))
	})
	n := max(0, len(due)-p.Partition)
	return due[:n], append(others, due[n:]...)
}

func health(pod *Pod) int {
	if pod.Available {
		return 1
	}
	return 0
}

func (p *planner) update(pods []*Pod) {
	due, others := p.due(pods)
	for _, pod := range others {
		if pod.Preparing() {
			p.step(rollout.Abort, pod)
		}
	}
	if p.Paused {
		return
	}
	// Once a pod has to wait, so do those after it. But one that an abandoned
	// revision has broken holds the budget, and has to be mended out of turn.
	waiting := false
	for _, pod := range due {
		inTurn := !waiting || pod.Preparing() || !pod.Serving() && (pod.Stray || p.Unordered)
		switch {
		case !inTurn, pod.Growing && !pod.Outgrown && pod.Stage == rollout.Running:
		case pod.Outgrown && (pod.Growing || p.busy.Take(&pod.Pod)):
			p.Steps = append(p.Steps, Step{Grow, pod})
		case !pod.Outgrown && p.spare(pod):
			p.step(rollout.Update, pod)
		default:
			waiting = true
		}
	}
}
