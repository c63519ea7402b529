package ordinal

import "fairlead.dev/fairlead/internal/engine/rollout"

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

// finished pods are deleted at no cost.
func (p *Pod) finished() bool { return p.Ended || p.State == rollout.PreparingDelete && !p.Held }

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

// planner spends its own copy of the Set's allowances.
type planner struct {
	Set
	Plan
}

// Next decides what to do now, and creates at most limit pods.
func (s *Set) Next(limit int) Plan {
	p := planner{Set: *s}
	p.create(limit)
	p.trim()
	for pod := range p.going.All() {
		if pod.finished() || p.spare(pod) {
			p.step(rollout.Delete, pod)
		}
	}
	p.update()
	return p.Plan
}

func (p *planner) step(verb rollout.Verb, pod *Pod) {
	if pod.Heeds(verb) {
		p.Steps = append(p.Steps, Step{verb, pod})
	}
}

func (p *planner) create(limit int) {
	lowestDown, anyDown := p.unavailable.Max()
	if !p.Parallel {
		limit = min(limit, 1)
	} else if p.ScaleUnavailable > 0 {
		limit = min(limit, p.ScaleUnavailable-p.unavailable.Len())
	}
	for gap := range p.gaps.All() {
		for n := range (Ordinals{gap}).All() {
			if len(p.Create) >= limit || !p.Parallel && anyDown && lowestDown.Ordinal < n {
				return
			}
			staysOld := !p.Manual && (p.Unordered && p.old < p.Partition || !p.Unordered && p.kept.Has(n))
			if p.Create = append(p.Create, Birth{n, !staysOld}); staysOld {
				p.old++
			}
		}
	}
}

func (p *planner) trim() {
	if p.Parallel {
		for pod := range p.trimmable.All() {
			p.step(rollout.Delete, pod)
		}
	} else if pod, ok := p.surplus.Min(); ok && !pod.Leaving && p.serving.Unavailable == 0 {
		// As in Kubernetes, a pod that is down waits for any before it that is down too.
		if pod.Available || pod.finished() || p.ailing.Len() == 1 {
			p.step(rollout.Delete, pod)
		}
	}
}

// spare reports whether pod may go down, and if so counts it as down.
func (p *planner) spare(pod *Pod) bool {
	if pod.Growing {
		return p.serving.Take(&pod.Pod)
	}
	// In order, pods leave before any other is disturbed.
	return (p.Parallel || p.surplus.Len() == 0 || !pod.Serving()) && p.busy.Take(&pod.Pod) && p.serving.Take(&pod.Pod)
}

func (p *planner) update() {
	if p.Unordered {
		p.due.Cut(p.due.Len() - p.Partition)
	}
	for pod := range p.preparing.All() {
		if !p.due.Front.Has(pod) {
			p.step(rollout.Abort, pod)
		}
	}
	if p.Paused {
		return
	}
	for pod := range p.due.Front.All() {
		if p.advance(pod) {
			continue
		}
		// Once a pod has to wait, so do those after it that are not pressing.
		for later := range p.pressing.After(pod) {
			if !p.due.Front.Has(later) {
				break
			}
			p.advance(later)
		}
		return
	}
}

// advance takes the next step of a pod's update, and reports whether the budget allowed that.
func (p *planner) advance(pod *Pod) bool {
	switch {
	case pod.Growing && !pod.Outgrown && pod.Stage == rollout.Running:
	case pod.Outgrown && (pod.Growing || p.busy.Take(&pod.Pod)):
		p.Steps = append(p.Steps, Step{Grow, pod})
	case !pod.Outgrown && p.spare(pod):
		p.step(rollout.Update, pod)
	default:
		return false
	}
	return true
}
