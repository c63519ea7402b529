// Package workload reads and steers jobs of any kind. What it knows of a kind is
// one Row: data where data will do, so that users can add their own, and a
// function where it will not. Objects are plain JSON trees.
package workload

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Object is a JSON object whose integers are int64.
type Object = map[string]any

// Row describes one kind.
type Row struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	// Resource is the kind's plural, if that is irregular.
	Resource string `json:"resource,omitempty"`
	// Suspend is the boolean that keeps the job from having pods. Only a kind
	// whose controller asks for admission itself has none.
	Suspend Path         `json:"suspend"`
	PodSets []PodSetRule `json:"podSets"`
	// PriorityClass names a PriorityClass that outranks those of the templates.
	PriorityClass Path `json:"priorityClass,omitempty"`
	// Elastic says that the job's controller follows changes to the counts.
	Elastic bool `json:"elastic,omitempty"`

	// Active holds while the job has pods. Without it, suspending ends them at once.
	Active *Test `json:"active,omitempty"`
	// PodsReady holds once all pods are ready or done. Without it, they always are.
	PodsReady *Test `json:"podsReady,omitempty"`
	Succeeded *Test `json:"succeeded,omitempty"`
	Failed    *Test `json:"failed,omitempty"`
	// Message says why the job ended, where no condition does.
	Message Path `json:"message,omitempty"`
	// Paused holds while the job wants no pods, though it has not ended.
	Paused *Test `json:"paused,omitempty"`
	// Ignored holds for objects that make no pods of their own.
	Ignored *Test `json:"ignored,omitempty"`

	// Reads lists the kinds that the row asks its Lookup for.
	Reads []schema.GroupVersionKind `json:"-"`
	// SteeredApart means that the templates cannot change in the write that
	// resumes the job.
	SteeredApart bool `json:"-"`

	code
}

// code is the part of a built-in row that data cannot express. Each may be nil.
type code struct {
	// read replaces the rules.
	read func(Object, Lookup) ([]PodSet, error)
	// steer replaces the writing of directives into templates.
	steer func(obj Object, sets []PodSet, want []Directives)
	// unsteer is for kinds that keep what is added apart from their templates.
	unsteer     func(Object)
	ready       func(Object, []PodSet) bool
	reclaimable func(Object, PodSet) int32
	check       func(obj Object, elastic bool) field.ErrorList
}

// Lookup returns another object, or nil. A cluster-scoped one has no namespace.
type Lookup func(kind schema.GroupVersionKind, namespace, name string) Object

// GroupVersionKind returns the row's kind.
func (r *Row) GroupVersionKind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(r.APIVersion, r.Kind)
}

// Name is what configuration calls the row, such as "batch/job".
func (r *Row) Name() string { return r.GroupVersionKind().Group + "/" + strings.ToLower(r.Kind) }

// Suspended reads the switch.
func (r *Row) Suspended(obj Object) bool { return r.Suspend != "" && r.Suspend.Get(obj) == true }

// SetSuspended sets the switch, if the kind has one.
func (r *Row) SetSuspended(obj Object, suspended bool) {
	if r.Suspend != "" {
		r.Suspend.Set(obj, suspended)
	}
}

// Ready reports whether all of the job's pods are ready or done.
func (r *Row) Ready(obj Object, sets []PodSet) bool {
	if r.ready != nil {
		return r.ready(obj, sets)
	}
	return r.PodsReady == nil || r.PodsReady.Holds(obj)
}

// Outcome is how a job ended.
type Outcome struct {
	Succeeded bool
	Message   string
}

// Finished returns nil until the job has ended.
func (r *Row) Finished(obj Object) *Outcome {
	for _, test := range []*Test{r.Failed, r.Succeeded} {
		if test.Holds(obj) {
			outcome := &Outcome{Succeeded: test == r.Succeeded, Message: r.Message.text(obj)}
			if test.Condition != "" && outcome.Message == "" {
				outcome.Message = Path("message").text(condition(obj, test.Condition))
			}
			return outcome
		}
	}
	return nil
}

// Reclaimable counts the pods of a set that the job will not need again, unless
// it starts over: then the count falls.
func (r *Row) Reclaimable(obj Object, set PodSet) int32 {
	if r.reclaimable == nil {
		return 0
	}
	return min(max(r.reclaimable(obj, set), 0), set.Count)
}

// Check lists the settings under which the job would use more than its pod sets say.
func (r *Row) Check(obj Object, elastic bool) field.ErrorList {
	if r.check == nil {
		return nil
	}
	return r.check(obj, elastic)
}
