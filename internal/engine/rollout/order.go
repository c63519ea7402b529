package rollout

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

// Stage is how far a pod has come towards running.
type Stage int

// The stages, in order.
const (
	Unscheduled Stage = iota
	Pending
	Unknown
	Running
)

// Pod is what a rollout knows of a pod that has neither ended nor been deleted.
type Pod struct {
	Name string
	// Updated is whether it is on the revision that is being rolled out.
	Updated bool
	State   State
	// Held is whether the hook of a Preparing state still holds it.
	Held bool
	// Marked is whether it has been chosen for deletion.
	Marked bool
	// Updating is whether an in-place update has yet to take full effect.
	Updating bool

	Stage            Stage
	Ready, Available bool
	ReadySince       time.Time
	Created          time.Time
	Restarts         int
	Cost             int

	Priority Priority
	// Scatter has a bit for each scatter term that the pod matches.
	Scatter uint64
	// Domains are the places that pods should stay spread over, most important first.
	Domains []string
}

// Priority is a pod's claim to an early update.
type Priority struct{ Class, Value int64 }

// Compare is negative if p goes before other.
func (p Priority) Compare(other Priority) int {
	return cmp.Or(cmp.Compare(p.Class, other.Class), cmp.Compare(other.Value, p.Value))
}

// OrderedPriority ranks pods with none of the keys first, and the others by the
// earliest key that they have and the number that its value ends in, largest first.
func OrderedPriority(keys []string, labels map[string]string) Priority {
	for i, key := range keys {
		if value, ok := labels[key]; ok {
			number, err := strconv.ParseInt(value[len(strings.TrimRight(value, "0123456789")):], 10, 64)
			if err != nil {
				number = -1
			}
			return Priority{int64(i + 1), number}
		}
	}
	return Priority{}
}

// FalseFirst compares two conditions.
func FalseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func byCondition(a, b *Pod) int {
	return cmp.Or(cmp.Compare(a.Stage, b.Stage), FalseFirst(a.Available, b.Available), FalseFirst(a.Ready, b.Ready), cmp.Compare(a.Cost, b.Cost))
}

func byRecord(a, b *Pod) int {
	return cmp.Or(b.ReadySince.Compare(a.ReadySince), cmp.Compare(b.Restarts, a.Restarts), b.Created.Compare(a.Created), strings.Compare(a.Name, b.Name))
}

// ByHealth puts first the pod that would be missed least.
func ByHealth(a, b *Pod) int {
	if order := byCondition(a, b); order != 0 {
		return order
	}
	return byRecord(a, b)
}

// ByUpdateOrder puts first the pod to update first, scatter aside.
func ByUpdateOrder(a, b *Pod) int {
	if order := cmp.Or(FalseFirst(b.State == PreparingUpdate, a.State == PreparingUpdate), a.Priority.Compare(b.Priority)); order != 0 {
		return order
	}
	return ByHealth(a, b)
}

// MaxScatterTerms is how many terms Pod.Scatter has room for.
const MaxScatterTerms = 64

// Scatter spaces the pods that match each term evenly through a rollout. It
// needs only counts, so a rollout that is interrupted keeps its spacing.
type Scatter struct {
	all   progress
	terms []progress
}

type progress struct{ done, total int }

func (p *progress) count(done bool, n int) {
	if p.total += n; done {
		p.done += n
	}
}

// Count adds a pod to the rollout, or with n = -1 takes one out.
func (s *Scatter) Count(matches uint64, done bool, n int) {
	s.all.count(done, n)
	for i := 0; matches>>i != 0; i++ {
		if i == len(s.terms) {
			s.terms = append(s.terms, progress{})
		}
		if matches>>i&1 == 1 {
			s.terms[i].count(done, n)
		}
	}
}

// Misfit counts the terms whose spacing would suffer if a pod with these matches went next.
func (s *Scatter) Misfit(matches uint64) (n int) {
	for i, term := range s.terms {
		// The first match opens the rollout and the last one closes it.
		due := term.done < term.total && s.all.done*max(term.total-1, 1) >= term.done*(s.all.total-1)
		if due != (matches>>i&1 == 1) {
			n++
		}
	}
	return n
}

func (s *Scatter) before(a, b *Pod) bool {
	return cmp.Or(cmp.Compare(s.Misfit(a.Scatter), s.Misfit(b.Scatter)), ByUpdateOrder(a, b)) < 0
}
