package lifecycle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/job/plugins"
)

// An event is read from the state of things, never from having seen a change.
// Each one that a policy matches sets a timer, due at once if it has no timeout.

// noPod is the index in an event that concerns a whole task or Job.
const noPod = -1

type cause struct {
	event busv1alpha1.Event
	Slot
}

type timer struct {
	cause
	action busv1alpha1.Action
	due    time.Time
}

func (c cause) describe(job string) string {
	switch {
	case c.Task == "":
		return "the gang is short of pods"
	case c.event == busv1alpha1.TaskCompletedEvent:
		return "task " + c.Task + " completed"
	case c.Index == noPod:
		return "the containers of task " + c.Task + " restarted too often"
	}
	what := map[busv1alpha1.Event]string{
		busv1alpha1.PodFailedEvent: "failed", busv1alpha1.PodEvictedEvent: "was deleted", busv1alpha1.PodPendingEvent: "was pending for too long",
	}
	return fmt.Sprintf("pod %s %s", plugins.PodName(job, c.Task, c.Index), what[c.event])
}

// precedence orders events of the same second: a task's end tends to be the
// cause of the failures around it, and those of a short gang.
var precedence = []busv1alpha1.Event{
	busv1alpha1.TaskCompletedEvent, busv1alpha1.PodFailedEvent, busv1alpha1.PodEvictedEvent,
	busv1alpha1.TaskFailedEvent, busv1alpha1.PodPendingEvent, busv1alpha1.JobUnknownEvent,
}

func (d *decision) sortedTimers() []timer {
	return slices.SortedFunc(maps.Values(d.timers), func(a, b timer) int {
		return cmp.Or(a.due.Compare(b.due), slices.Index(precedence, a.event)-slices.Index(precedence, b.event),
			cmp.Compare(a.Task, b.Task), cmp.Compare(a.action, b.action), a.Index-b.Index)
	})
}

func (d *decision) loadTimers() {
	d.timers = map[cause]timer{}
	for _, stored := range d.progress.Timers {
		indexes := parseIndexes(stored.Indexes)
		if indexes.Len() == 0 {
			indexes.Insert(noPod)
		}
		for index := range indexes {
			c := cause{stored.Event, Slot{stored.Task, index}}
			d.timers[c] = timer{c, stored.Action, stored.Due.Time}
		}
	}
}

func (d *decision) storedTimers() (stored []batchv1alpha1.PolicyTimer) {
	// A pending pod's own age is its timer.
	timers := slices.DeleteFunc(d.sortedTimers(), func(t timer) bool { return t.event == busv1alpha1.PodPendingEvent })
	for len(timers) > 0 {
		first, indexes := timers[0], sets.New[int]()
		for len(timers) > 0 && timers[0].event == first.event && timers[0].Task == first.Task &&
			timers[0].action == first.action && timers[0].due.Equal(first.due) {
			indexes.Insert(timers[0].Index)
			timers = timers[1:]
		}
		stored = append(stored, batchv1alpha1.PolicyTimer{
			Event: first.event, Action: first.action, Task: first.Task, Indexes: formatIndexes(indexes.Delete(noPod)), Due: metav1.NewTime(first.due),
		})
	}
	return stored
}

// policyFor returns the first policy that matches an event in t, which is nil
// for an event of the whole Job, and whether its action would do anything.
func (d *decision) policyFor(t *task, event busv1alpha1.Event, exitCode int32) (*batchv1alpha1.LifecyclePolicy, bool) {
	var own []batchv1alpha1.LifecyclePolicy
	if t != nil {
		own = t.Policies
	}
	names := func(e busv1alpha1.Event) bool { return e == event || e == busv1alpha1.AnyEvent }
	for _, policies := range [][]batchv1alpha1.LifecyclePolicy{own, d.spec.Policies} {
		for i := range policies {
			p := &policies[i]
			named := (names(p.Event) || slices.ContainsFunc(p.Events, names)) && (event != busv1alpha1.PodPendingEvent || p.Timeout != nil)
			if named || exitCode != 0 && p.ExitCode != nil && *p.ExitCode == exitCode {
				return p, jobWide[p.Action] != "" || targeted(p.Action) && t != nil
			}
		}
	}
	return nil, false
}

// raise sets the timer for an event that happened at since, or if that is zero, now.
func (d *decision) raise(t *task, c cause, exitCode int32, since time.Time) {
	policy, acts := d.policyFor(t, c.event, exitCode)
	if _, set := d.timers[c]; set || !acts {
		return
	}
	if since.IsZero() || since.After(d.Now) {
		since = d.Now
	}
	due := since.Truncate(time.Second)
	if policy.Timeout != nil && policy.Timeout.Duration > 0 {
		// Stored times count whole seconds. Rounding up means that no timeout is cut short.
		due = due.Add(policy.Timeout.Duration).Add(2*time.Second - 1).Truncate(time.Second)
	}
	d.timers[c] = timer{c, policy.Action, due}
}

func (d *decision) raiseEvents() {
	broken := d.Group != nil && d.Group.Status.Phase == schedulingv1beta1.PodGroupUnknown
	short := d.total.started() < d.spec.MinAvailable
	d.progress.Rejected = d.progress.Rejected && (broken || short)
	broken = broken && short && !d.progress.Rejected && !d.progress.Requeue

	maps.DeleteFunc(d.timers, func(c cause, _ timer) bool { return c.Task == "" && !broken || c.Task != "" && d.mended(c) })
	if broken {
		d.raise(nil, cause{busv1alpha1.JobUnknownEvent, Slot{Index: noPod}}, 0, time.Time{})
	}
	for _, t := range d.tasks {
		d.raisePodEvents(t)
		if t.complete() && !t.completionHandled {
			var last time.Time
			for _, p := range t.pods {
				if end := p.endedAt(); end.After(last) {
					last = end
				}
			}
			d.raise(t, cause{busv1alpha1.TaskCompletedEvent, Slot{t.Name, noPod}}, 0, last)
		}
		if t.MaxRetry > 0 && t.restarts >= t.MaxRetry {
			d.raise(t, cause{busv1alpha1.TaskFailedEvent, Slot{t.Name, noPod}}, 0, time.Time{})
		}
	}
}

func (d *decision) raisePodEvents(t *task) {
	for _, p := range t.pods {
		if t.retired.Has(p.Index) || t.succeeded.Has(p.Index) || p.rejected || p.predates(d.status.Version) {
			continue
		}
		if p.phase == corev1.PodFailed {
			d.raise(t, cause{busv1alpha1.PodFailedEvent, p.Slot}, p.exitCode(), p.endedAt())
		}
		if p.departing() {
			d.raise(t, cause{busv1alpha1.PodEvictedEvent, p.Slot}, 0, p.deletedAt())
			t.created.Delete(p.Index)
		} else if p.phase == corev1.PodPending {
			d.raise(t, cause{busv1alpha1.PodPendingEvent, p.Slot}, 0, p.Object.CreationTimestamp.Time)
		}
	}
	for index := range t.created {
		if t.at[index] == nil && !t.succeeded.Has(index) {
			d.raise(t, cause{busv1alpha1.PodEvictedEvent, Slot{t.Name, index}}, 0, time.Time{})
			t.created.Delete(index)
		}
	}
}

// mended reports whether the timer for an event in a task is cancelled.
func (d *decision) mended(c cause) bool {
	t := d.named[c.Task]
	switch {
	case t == nil || c.Index >= int(t.Replicas) || t.succeeded.Has(c.Index):
		return true
	case c.event == busv1alpha1.TaskCompletedEvent:
		return !t.complete()
	}
	p := t.at[c.Index]
	if p == nil || p.departing() || p.rejected || t.retired.Has(c.Index) {
		return false
	}
	return p.phase == corev1.PodRunning || p.phase == corev1.PodFailed && c.event == busv1alpha1.PodEvictedEvent
}

// enforcePolicies takes the action that is due, and reports whether there was
// one. An action on the whole Job goes first. Restarts of parts that are due
// together share one retry.
func (d *decision) enforcePolicies() bool {
	var parts []timer
	for _, t := range d.sortedTimers() {
		switch {
		case t.due.After(d.Now):
			d.wakeAt(t.due)
		case d.enoughSucceeded() && t.event != busv1alpha1.TaskCompletedEvent:
			// The Job was over, whatever befell its other pods.
		case targeted(t.action):
			parts = append(parts, t)
		default:
			if t.event == busv1alpha1.TaskCompletedEvent {
				d.named[t.Task].completionHandled = true
			}
			d.act(t.action, string(t.event), t.describe(d.Job.Name))
			return true
		}
	}
	if len(parts) == 0 {
		return false
	}
	d.act(parts[0].action, string(parts[0].event), parts[0].describe(d.Job.Name))
	if !d.outOfRetries() {
		d.restartParts(parts)
	}
	return true
}

func (d *decision) restartParts(parts []timer) {
	wholeTasks, pods := sets.New[string](), sets.New[Slot]()
	for _, part := range parts {
		t := d.named[part.Task]
		delete(d.timers, part.cause)
		switch {
		case part.action == busv1alpha1.RestartPodAction && part.Index != noPod:
			pods.Insert(part.Slot)
		case part.action == busv1alpha1.RestartPodAction && part.event == busv1alpha1.TaskFailedEvent:
			for _, p := range t.pods {
				if p.restarts > 0 && !p.ended() {
					pods.Insert(p.Slot)
				}
			}
		case part.action == busv1alpha1.RestartPartitionAction && t.PartitionPolicy != nil && part.Index != noPod:
			size := int(t.PartitionPolicy.PartitionSize)
			for offset := range size {
				pods.Insert(Slot{t.Name, part.Index/size*size + offset})
			}
		default: // a task without partitions is a single one
			wholeTasks.Insert(t.Name)
		}
	}
	for name := range wholeTasks {
		d.retireAll(d.named[name])
	}
	for slot := range pods {
		d.retire(d.named[slot.Task], slot.Index)
	}
	maps.DeleteFunc(d.timers, func(c cause, _ timer) bool { return wholeTasks.Has(c.Task) || pods.Has(c.Slot) })
}

func (d *decision) retireAll(t *task) {
	t.succeeded.Clear()
	t.created.Clear()
	for index := range t.at {
		d.retire(t, index)
	}
}
