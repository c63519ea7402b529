// Package why works out an answer on a twin: the link that blocks, when the
// subject would start, and which changes would start it sooner.
package why

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/twin"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// Question is about one object, for one caller.
type Question struct {
	Object *kube.Unstructured
	Now    time.Time
	// Patience is how long simulating may take, about.
	Patience time.Duration
	// MayList reports whether the caller may see the names of a kind's objects in a namespace.
	MayList func(kind schema.GroupKind, namespace string) bool
	// Fetch reads another object, if the caller may.
	Fetch func(answer.Subject) (*kube.Unstructured, error)
}

// inquiry is one answer in the making.
type inquiry struct {
	Question
	answer.Answer
	twin   *twin.Twin
	trial  *twin.Trial
	effort *effort
	// job is what the subject waits as. started is nil if the engines have no say in when it starts.
	job     answer.Subject
	started func(*twin.Trial) bool
	ideas   []idea
}

// Explain answers a question, and leaves the twin as it was.
func Explain(t *twin.Twin, question Question) answer.Answer {
	subject := twin.Name(question.Object.GroupVersionKind().GroupKind(), kube.KeyOf(question.Object))
	q := &inquiry{Question: question, twin: t, effort: newEffort(t, question.Patience), Answer: answer.Answer{Subject: subject, At: question.Now}}
	q.trial = t.Begin(q.Now)
	q.follow()
	var horizon time.Time
	if q.State == answer.Waiting {
		q.Start = &answer.Start{Basis: "it is not up to Fairlead"}
		if q.started != nil {
			*q.Start, horizon = q.foresee(q.trial, q.effort.share(2))
		}
	} else {
		q.Since = time.Time{}
	}
	q.trial.End()
	if q.State == answer.Waiting && q.started != nil {
		q.tryIdeas(horizon)
	}
	return q.Answer
}

// follow goes down the chain as far as the first link that blocks.
func (q *inquiry) follow() {
	q.Since = q.Object.GetCreationTimestamp().Time
	before := q.parts()
	wl, gang := q.workloadOf(before), q.gangOf(before)
	if wl != nil {
		if w := q.twin.Workloads.Workload(kube.KeyOf(wl).String()); w != nil {
			q.twin.Workloads.Examine(w)
		}
	}
	if gang != nil {
		q.trial.Examine(gang)
	} else {
		q.trial.Settle()
	}
	parts := q.parts()
	if wl != nil {
		if wl, _ = q.twin.Queued.Get(kube.KeyOf(wl)); wl != nil {
			q.followWorkload(wl)
		}
	}
	if gang = q.gangOf(parts); q.State == "" && gang != nil {
		q.followGang(gang)
	}
	if q.State == "" {
		q.followPods(before, parts)
	}
}

func (q *inquiry) parts() twin.Parts {
	var selector labels.Selector
	var described metav1.LabelSelector
	if fields, ok, _ := unstructured.NestedMap(q.Object.Object, "spec", "selector"); ok && runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &described) == nil {
		if parsed, err := metav1.LabelSelectorAsSelector(&described); err == nil && !parsed.Empty() {
			selector = parsed
		}
	}
	return q.twin.Around(q.Subject, selector)
}

// workloadOf prefers a Workload that waits.
func (q *inquiry) workloadOf(parts twin.Parts) *kueue.Workload {
	open := slices.DeleteFunc(slices.Clone(parts.Workloads), state.Finished)
	if len(open) == 0 {
		return nil
	}
	return open[max(0, slices.IndexFunc(open, func(wl *kueue.Workload) bool { return !state.MayRun(wl) }))]
}

// gangOf prefers a gang that has yet to start, then one with pods to place.
func (q *inquiry) gangOf(parts twin.Parts) (chosen *schedule.Gang) {
	var gangs []*schedule.Gang
	for _, group := range parts.Groups {
		gangs = append(gangs, q.twin.Gang(kube.KeyOf(group).String()))
	}
	for _, pod := range parts.Pods {
		if p := q.twin.Pod(string(pod.UID)); p != nil {
			gangs = append(gangs, q.twin.Gang(p.Spec().Gang))
		}
	}
	for _, g := range gangs {
		if g != nil && (chosen == nil || chosen.Count(schedule.Waiting) == 0 && chosen.Phase() != schedule.Queued) {
			chosen = g
		}
	}
	return chosen
}

func (q *inquiry) pass(step answer.Step, text string) {
	q.Chain = append(q.Chain, answer.Link{Step: step, Verdict: answer.OK, Text: text})
}

func (q *inquiry) note(step answer.Step, text string, details ...string) {
	q.Chain = append(q.Chain, answer.Link{Step: step, Verdict: answer.Note, Text: text, Details: details})
}

func (q *inquiry) block(step answer.Step, summary, text string, details ...string) {
	q.State, q.Summary = answer.Waiting, summary
	q.Chain = append(q.Chain, answer.Link{Step: step, Verdict: answer.Blocked, Text: text, Details: details})
}

func (q *inquiry) waitsAs(job answer.Subject) {
	q.job, q.started = job, func(t *twin.Trial) bool {
		_, started := t.Starts[job]
		return started
	}
}
