// Package answer is what `fairlead explain` says, as data. Every string in it
// may hold users' text.
package answer

import "time"

// Subject is the object that a question is about.
type Subject struct {
	// Group is the API group, which is empty for a pod.
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// String is the subject as a message names it.
func (s Subject) String() string {
	if s.Namespace == "" {
		return s.Kind + " " + s.Name
	}
	return s.Kind + " " + s.Namespace + "/" + s.Name
}

// State is how far the subject has come.
type State string

// The states.
const (
	Waiting  State = "Waiting"
	Starting State = "Starting" // nothing holds it back any more
	Running  State = "Running"
	Finished State = "Finished"
)

// Answer says where a subject stands, and why.
type Answer struct {
	Subject Subject `json:"subject"`
	State   State   `json:"state"`
	// At is the moment that the answer describes, and Since when the wait began.
	At    time.Time `json:"at"`
	Since time.Time `json:"since,omitzero"`
	// Summary is the reason in one line.
	Summary string `json:"summary"`
	// Start is set for a subject that waits.
	Start *Start `json:"start,omitempty"`
	// Chain is the steps between submitting and running, in order.
	Chain    []Link   `json:"chain,omitempty"`
	Remedies []Remedy `json:"remedies,omitempty"`
	// Untried counts the further changes that there was no time to simulate.
	Untried int `json:"untried,omitempty"`
}

// Start is an estimate of when a subject starts, if nothing new arrives.
type Start struct {
	// At is zero if the time is unknown.
	At  time.Time `json:"at,omitzero"`
	Now bool      `json:"now,omitempty"`
	// Basis says what the time rests on, or why there is none.
	Basis string `json:"basis,omitempty"`
}

// When is "now", "about 16:40 UTC" or "unknown". The day is left out while it is that of today.
func (s Start) When(today time.Time) string {
	switch {
	case s.Now:
		return "now"
	case s.At.IsZero():
		return "unknown"
	}
	return "about " + Clock(s.At, today) + " UTC"
}

// Clock writes a time in UTC, with its day unless that is the day of today.
func Clock(at, today time.Time) string {
	if at = at.UTC(); at.Format(time.DateOnly) == today.UTC().Format(time.DateOnly) {
		return at.Format("15:04")
	}
	return at.Format("Jan 2 15:04")
}

// Step names a link of the chain.
type Step string

// The steps.
const (
	Job       Step = "Job"
	Queue     Step = "Queue"
	Quota     Step = "Quota"
	Checks    Step = "Checks"
	Order     Step = "Order"
	Pods      Step = "Pods"
	Placement Step = "Placement"
	Preempt   Step = "Preempt"
	Budgets   Step = "Budgets"
	Rollout   Step = "Rollout"
	Policy    Step = "Policy" // the first link of every answer from a hub
	Clusters  Step = "Clusters"
	Overrides Step = "Overrides"
	Works     Step = "Works"
	Members   Step = "Members"
)

// Verdict is what a link means for the subject.
type Verdict string

// The verdicts.
const (
	OK      Verdict = "ok"
	Blocked Verdict = "blocked"
	Note    Verdict = "note" // neither lets it through nor stops it
)

// Link is one step of the chain.
type Link struct {
	Step    Step    `json:"step"`
	Verdict Verdict `json:"verdict"`
	Text    string  `json:"text"`
	// Details are further lines, such as the jobs in the way.
	Details []string `json:"details,omitempty"`
}

// Blocking returns the link that blocks, or the zero Link.
func (a Answer) Blocking() Link {
	for _, link := range a.Chain {
		if link.Verdict == Blocked {
			return link
		}
	}
	return Link{}
}

// Remedy is a change that let the subject start sooner when it was simulated.
type Remedy struct {
	Text    string   `json:"text"`
	Start   Start    `json:"start"`
	Changes []Change `json:"changes"`
}

// Verb is what a Change does.
type Verb string

// The verbs.
const (
	Patch  Verb = "patch" // Body is a JSON patch
	Delete Verb = "delete"
	Create Verb = "create" // Body is the object
	// Resubmit is Patch for a field that cannot be edited: the object is deleted and created again.
	Resubmit Verb = "resubmit"
)

// Change is one write to the cluster.
type Change struct {
	Verb   Verb    `json:"verb"`
	Object Subject `json:"object"`
	Body   string  `json:"body,omitempty"`
}
