package schedule

import (
	"time"

	"fairlead.dev/fairlead/internal/engine/heap"
	"fairlead.dev/fairlead/internal/engine/placement"
)

const (
	// moment is how far ahead Settle follows alarms, such as a retry's.
	moment = 3 * time.Second
	// leeway is how long a pod may outlive its run time and still be expected to end.
	leeway = time.Minute
	// maxIdle bounds the alarms that are followed while nothing is due to end.
	maxIdle = 32
	// maxRounds bounds the Runs of one moment, since victims come back at once here.
	maxRounds = 256
)

// Script is what the world around the engine does in a Rehearsal. Any field may be zero.
type Script struct {
	// React hears each Run's outcome, once its pods are bound and its victims are gone. It
	// makes the pods of admitted gangs, and carries out what was decided about workloads.
	React func(Outcome)
	// Replace makes the successor of an evicted pod. Without it, the pod itself waits again.
	Replace func(id string, was PodSpec)
	// Usual returns how long a pod that declares no run time is likely to run, or zero.
	Usual func(*Pod) time.Duration
	// Grain lets endings share a Run if they are this part of the time so far apart.
	Grain float64
}

// Rehearsal runs the engine ahead in virtual time, and then takes it all back.
// Nothing arrives but what the caller describes, pods end when their run time
// is up, and those with no run time never do.
type Rehearsal struct {
	// Now is the virtual time.
	Now time.Time
	// Runs counts the engine's Runs.
	Runs int

	e      *Engine
	script Script
	began  time.Time
	next   time.Time // the engine's alarm
	idle   int
	cues   *heap.Heap[cue]
	cued   int
	timed  bool // the pods' endings are among the cues
	exams  []placement.Exam
	journal
}

// cue is something that happens at a known time: a pod's end, or else the caller's act.
type cue struct {
	at      time.Time
	order   int
	pod     *Pod
	started time.Time
	act     func()
}

// Rehearse begins a rehearsal. The outcome of the last Run must have been carried out.
//
// End takes back what happened to pods and gangs, whoever did it. Whatever else
// the caller describes meanwhile, workloads included, it must describe back.
func (e *Engine) Rehearse(now time.Time, script Script) *Rehearsal {
	e.now = now
	e.ringAlarms()
	e.measure()
	e.reviewDirty()
	e.outcome.Admitted = nil // they have pods already, and may be gone by the first Run
	e.rehearsal = &Rehearsal{Now: now, e: e, script: script, began: now, journal: e.openJournal(), cues: heap.New(func(a, b cue) bool {
		return a.at.Before(b.at) || a.at.Equal(b.at) && a.order < b.order
	}, nil)}
	return e.rehearsal
}

// Await goes on until done is true, and reports whether it became so.
func (r *Rehearsal) Await(done func() bool) bool {
	for r.Settle(); !done(); {
		if !r.Advance() {
			return false
		}
	}
	return true
}

// At has act called when the time comes.
func (r *Rehearsal) At(at time.Time, act func()) { r.cue(cue{at: at, act: act}) }

func (r *Rehearsal) cue(c cue) {
	c.order, r.cued = r.cued, r.cued+1
	r.cues.Push(c)
}

// Settle runs the engine until it has nothing more to decide for the moment.
func (r *Rehearsal) Settle() {
	until := r.Now.Add(moment)
	for range maxRounds {
		outcome := r.e.Run(r.Now)
		r.Runs, r.next = r.Runs+1, outcome.Next
		if r.carryOut(outcome); r.script.React != nil {
			r.script.React(outcome)
		}
		w := outcome.Workloads
		if len(outcome.Admitted)+len(outcome.Placements)+len(outcome.Evictions)+len(outcome.Release)+len(r.e.dirty)+
			len(w.Admissions)+len(w.Preemptions)+len(w.Placed)+len(w.Stranded) > 0 {
			continue
		}
		if !r.next.After(r.Now) || r.next.After(until) {
			return
		}
		r.Now = r.next
	}
}

func (r *Rehearsal) carryOut(outcome Outcome) {
	for _, placed := range outcome.Placements {
		for _, assignment := range placed.Pods {
			if assignment.Exam != nil {
				r.exams = append(r.exams, assignment.Exam)
			}
			if p := r.e.pods[assignment.Pod.ID]; p.spec.State == Binding {
				r.become(p, Running)
				r.time(p)
			}
		}
	}
	for _, eviction := range outcome.Evictions {
		r.Evict(eviction.Pod)
	}
	for _, p := range outcome.Release {
		r.Evict(p)
	}
}

func (r *Rehearsal) become(p *Pod, state State) {
	spec := p.spec
	spec.State = state
	r.e.change(p, spec)
}

// Evict has a pod leave at once, and be replaced.
func (r *Rehearsal) Evict(p *Pod) {
	id, spec := p.ID(), p.spec
	if r.e.pods[id] != p {
		return
	}
	if r.e.RemovePod(id); r.script.Replace != nil {
		r.script.Replace(id, spec)
	} else if spec.Gang != "" {
		spec.State, spec.Node, spec.Started, spec.Backfill = Waiting, "", time.Time{}, Backfill{}
		r.e.SetPod(id, spec)
	}
}

// Ends returns when a pod that is on a node is expected to leave it, or zero.
// usual is true if that rests on Script.Usual.
func (r *Rehearsal) Ends(p *Pod) (at time.Time, usual bool) {
	if p.spec.State == Leaving {
		return r.Expect(r.began), false
	}
	if at = p.ends(); at.IsZero() && r.script.Usual != nil && !p.spec.Lasting && !p.spec.Started.IsZero() {
		if runTime := r.script.Usual(p); runTime > 0 {
			at, usual = p.spec.Started.Add(runTime), true
		}
	}
	return r.Expect(at), usual
}

// Expect returns when something that was to end at a time now is, or zero if it is so late that nobody can say.
func (r *Rehearsal) Expect(end time.Time) time.Time {
	switch {
	case end.After(r.began):
		return end
	case end.Add(leeway).After(r.began):
		return r.began.Add(2 * moment)
	}
	return time.Time{}
}

func (r *Rehearsal) time(p *Pod) {
	if !r.timed || !p.spec.State.onNode() || p.spec.State == Nominated {
		return
	}
	if at, _ := r.Ends(p); !at.IsZero() {
		r.cue(cue{at: at, pod: p, started: p.spec.Started})
	}
}

// Advance goes to the next time at which something happens, and settles there.
// It reports false if there is none. From then on, waits list no obstacles.
func (r *Rehearsal) Advance() bool {
	if !r.timed {
		r.timed, r.e.nodes.Terse = true, true
		for n := range r.e.nodes.Nodes {
			for _, placed := range n.Pods() {
				r.time(r.e.pods[placed.ID])
			}
		}
	}
	at := r.next
	if r.cues.Len() > 0 && (at.IsZero() || r.cues.Top().at.Before(at)) {
		at = r.cues.Top().at
	}
	if r.idle++; r.cues.Len() > 0 {
		r.idle = 0
	}
	if at.IsZero() || r.idle > maxIdle {
		return false
	}
	if at.After(r.Now) {
		r.Now = at
	}
	for until := r.Now.Add(time.Duration(r.script.Grain * float64(r.Now.Sub(r.began)))); r.cues.Len() > 0 && !r.cues.Top().at.After(until); {
		c := r.cues.Pop()
		if c.at.After(r.Now) {
			r.Now = c.at
		}
		switch p := c.pod; {
		case p == nil:
			c.act()
		case r.e.pods[p.ID()] != p || !p.spec.State.onNode() || !p.spec.Started.Equal(c.started):
		case p.spec.State == Leaving:
			r.Evict(p)
		case p.gang == nil:
			r.e.RemovePod(p.ID())
		default:
			r.become(p, Succeeded)
		}
	}
	r.Settle()
	return true
}
