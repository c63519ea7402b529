package twin

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/scheduler"
)

// Trial is one course of events: the engine's rehearsal, and the controllers' part in it.
type Trial struct {
	*Twin
	*schedule.Rehearsal
	Began time.Time
	// Starts has the jobs that have started: a gang once it has its nodes, any other once it is admitted.
	Starts    map[answer.Subject]time.Time
	Evictions []Eviction
	// Guessed is true once a run time has been taken from earlier runs.
	Guessed bool

	victims map[string]answer.Subject // by pod ID
	timed   bool
	made    int
}

// Eviction is a job's loss of some of its pods.
type Eviction struct {
	Job  answer.Subject
	Pods int
	At   time.Time
	// For is the job that gets the room, unless Why is all there is to say.
	For answer.Subject
	Why string
}

// Begin starts a trial, which must End before the twin does anything else.
func (t *Twin) Begin(now time.Time) *Trial {
	trial := &Trial{Twin: t, Began: now, Starts: map[answer.Subject]time.Time{}, victims: map[string]answer.Subject{}}
	trial.Rehearsal = t.Rehearse(now, schedule.Script{React: trial.react, Replace: trial.replace, Usual: trial.usual, Grain: schedule.EstimateGrain})
	return trial
}

// End takes everything back.
func (t *Trial) End() {
	t.Rehearsal.End()
	t.Shadow.Restore()
	t.digest()
}

// Advance is the rehearsal's, in which Workloads end too.
func (t *Trial) Advance() bool {
	if !t.timed && t.Queued != nil {
		running := slices.DeleteFunc(t.Queued.List(), func(wl *kueue.Workload) bool { return !state.Reserved(wl) || state.Finished(wl) })
		for _, wl := range running {
			t.awaitEnd(wl)
		}
	}
	t.timed = true
	return t.Rehearsal.Advance()
}

func (t *Trial) usual(p *schedule.Pod) time.Duration {
	runTime := t.history.usual(PodKind, scheduler.PodOf(p.Spec()))
	t.Guessed = t.Guessed || runTime > 0
	return runTime
}

// WorkloadEnds returns when a Workload is expected to give its quota back, or zero.
func (t *Trial) WorkloadEnds(wl *kueue.Workload) (at time.Time, usual bool) {
	admitted, runTime := state.True(wl, kueue.WorkloadAdmitted), declaredRunTime(wl)
	if usual = runTime == 0; usual {
		runTime = t.history.usual(WorkloadKind, wl)
	}
	switch {
	case state.Evicted(wl):
		return t.Expect(t.Began), false
	case admitted == nil || runTime == 0:
		return at, false
	}
	return t.Expect(admitted.LastTransitionTime.Add(runTime)), usual
}

func (t *Trial) awaitEnd(wl *kueue.Workload) {
	at, usual := t.WorkloadEnds(wl)
	if at.IsZero() {
		return
	}
	t.Guessed = t.Guessed || usual
	since := state.Condition(wl, kueue.WorkloadQuotaReserved).LastTransitionTime
	t.At(at, func() {
		if current, ok := t.Queued.Get(kube.KeyOf(wl)); ok && state.Reserved(current) && state.Condition(current, kueue.WorkloadQuotaReserved).LastTransitionTime.Equal(&since) {
			t.stop(current)
			if released := state.Edit(current); state.Release(released, t.Now) {
				t.Shadow.Suppose(released)
			} else {
				t.Core.Remove(current)
			}
			t.Scheduler.Absorb()
		}
	})
}

var grounds = [...]string{
	schedule.Preempted: "preempted", schedule.Reclaimed: "its queue's share is reclaimed", schedule.Overran: "it has overrun its declared run time",
}

func (t *Trial) react(outcome schedule.Outcome) {
	t.Scheduler.Tell(outcome)
	for _, g := range outcome.Admitted {
		t.populate(g)
	}
	added := map[*schedule.Gang]int{}
	for _, placed := range outcome.Placements {
		added[placed.Gang] += len(placed.Pods)
	}
	for g, pods := range added {
		if had := g.Count(schedule.Running) + g.Count(schedule.Bound) + g.Count(schedule.Succeeded) - pods; had < max(g.Spec().MinPods, 1) {
			t.start(t.JobOfGang(g))
		}
	}
	for _, e := range outcome.Evictions {
		t.evicted(Eviction{Job: t.victims[e.Pod.ID()], Pods: 1, For: t.JobOfGang(e.Claimant), Why: grounds[e.Ground]})
	}
	if t.Core != nil {
		preemptors := map[string]string{}
		for _, p := range outcome.Workloads.Preemptions {
			preemptors[p.Victim.ID] = p.Preemptor.ID
		}
		t.Core.Commit(t.Now, func(old, wl *kueue.Workload) { t.heard(old, wl, preemptors[kube.KeyOf(wl).String()]) })
	}
	t.Scheduler.Absorb()
}

func (t *Trial) start(job answer.Subject) {
	if _, started := t.Starts[job]; !started {
		t.Starts[job] = t.Now
	}
}

func (t *Trial) evicted(e Eviction) {
	e.At = t.Now
	if last := len(t.Evictions) - 1; last >= 0 && t.Evictions[last].Job == e.Job && t.Evictions[last].For == e.For && t.Evictions[last].At.Equal(e.At) {
		t.Evictions[last].Pods += e.Pods
	} else {
		t.Evictions = append(t.Evictions, e)
	}
}

// heard does the integrations' part once a Workload has changed.
func (t *Trial) heard(old, wl *kueue.Workload, preemptor string) {
	job := JobOf(WorkloadKind, wl)
	switch {
	case state.MayRun(wl) && !state.MayRun(old):
		if t.timed {
			t.awaitEnd(wl)
		}
		if t.Core.Ready(wl, t.Now); !t.group(job) {
			t.start(job)
		}
	case state.MayRun(old) && !state.MayRun(wl):
		e := Eviction{Job: job, Why: "preempted"}
		for _, set := range old.Status.Admission.PodSetAssignments {
			e.Pods += int(ptr.Deref(set.Count, 0))
		}
		if other, ok := t.Workload(preemptor); ok {
			e.For = JobOf(WorkloadKind, other)
		} else if why := state.True(wl, kueue.WorkloadEvicted); why != nil {
			e.Why = why.Message
		}
		t.evicted(e)
		delete(t.Starts, job)
		t.stop(wl)
	}
}

// Workload returns the object that the engine knows by an ID.
func (t *Twin) Workload(id string) (*kueue.Workload, bool) {
	namespace, name, _ := strings.Cut(id, "/")
	return t.Queued.Get(kube.Key{Namespace: namespace, Name: name})
}

// stop takes away what ran under a Workload.
func (t *Trial) stop(wl *kueue.Workload) {
	parts := t.Below(JobOf(WorkloadKind, wl))
	parts.Workloads = nil
	t.remove(parts)
}

func (t *Trial) remove(parts Parts) {
	for _, pod := range parts.Pods {
		t.Shadow.SupposeGone(PodKind, kube.KeyOf(pod))
	}
	for _, group := range parts.Groups {
		t.Shadow.SupposeGone(GroupKind, kube.KeyOf(group))
	}
	for _, wl := range parts.Workloads {
		t.Core.Remove(wl)
	}
}

// replace does what a controller does when its pod has gone.
func (t *Trial) replace(id string, was schedule.PodSpec) {
	pod := scheduler.PodOf(was)
	t.victims[id] = t.JobOfPod(pod)
	// Other controllers have replaced a pod by the time that it is seen to be leaving.
	if owner := KindOf(JobOf(PodKind, pod)); was.Gang == "" || owner == PodKind || pod.DeletionTimestamp != nil && owner != GangJobKind {
		return
	}
	successor := &corev1.Pod{ObjectMeta: *pod.ObjectMeta.DeepCopy(), Spec: pod.Spec}
	successor.Spec.NodeName, successor.DeletionTimestamp = "", nil
	delete(successor.Annotations, scheduler.BackfilledAnnotation)
	t.Shadow.Suppose(t.fresh(successor))
}
