// Package plan works out what applying some manifests would do to a cluster's jobs.
package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/snapshot"
	"fairlead.dev/fairlead/internal/insight/twin"
	"fairlead.dev/fairlead/internal/insight/why"
	"fairlead.dev/fairlead/internal/kube"
)

// noticeable is the least change of a start that is reported, beside a fiftieth of the wait.
const noticeable = time.Minute

// Manifest is one object to apply, and the file that it is from.
type Manifest struct {
	Source string
	Object *kube.Unstructured
}

// Plan is what would happen that otherwise would not. Its lists are in order of name.
type Plan struct {
	At time.Time `json:"at"`
	// Admit has the jobs that would start at once.
	Admit []answer.Subject `json:"admit"`
	// Evict has one entry for each job that would lose pods at once.
	Evict []Eviction `json:"evict"`
	// Wait has the jobs of the manifests that would wait.
	Wait []Wait `json:"wait"`
	// Delay and Hasten have the other jobs whose estimated start would move.
	Delay   []Shift   `json:"delay"`
	Hasten  []Shift   `json:"hasten"`
	Ignored []Ignored `json:"ignored,omitempty"`
	// Horizon, unless zero, is how far ahead there was time to look.
	Horizon time.Time `json:"horizon,omitzero"`
}

// Eviction is a job's loss.
type Eviction struct {
	Job  answer.Subject `json:"job"`
	Pods int            `json:"pods"`
	For  answer.Subject `json:"for,omitzero"`
	Why  string         `json:"why"`
}

// Wait is a job that would not start yet.
type Wait struct {
	Job    answer.Subject `json:"job"`
	Reason string         `json:"reason"`
	// Start is zero if it is unknown.
	Start time.Time `json:"start,omitzero"`
	// Overtakes counts the waiting jobs of its queue that would be behind it.
	Overtakes int `json:"overtakes,omitempty"`
}

// Shift is a start as it is and as it would be. Either is zero if it is unknown.
type Shift struct {
	Job  answer.Subject `json:"job"`
	From time.Time      `json:"from,omitzero"`
	To   time.Time      `json:"to,omitzero"`
}

// Ignored is an object that the plan leaves out.
type Ignored struct {
	Object answer.Subject `json:"object"`
	Why    string         `json:"why"`
}

// Make applies the manifests to a twin of the snapshot, one by one as kubectl does.
// namespace is for those that name none. patience is how long each look ahead may take.
func Make(ctx context.Context, s *snapshot.Snapshot, manifests []Manifest, namespace string, patience time.Duration) (*Plan, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	p := &Plan{At: s.Taken, Admit: []answer.Subject{}, Evict: []Eviction{}, Wait: []Wait{}, Delay: []Shift{}, Hasten: []Shift{}}
	stages, err := prepare(s, manifests, namespace, p)
	if err != nil {
		return nil, err
	}
	t, err := s.Twin(ctx)
	if err != nil {
		return nil, err
	}
	trial := t.Begin(s.Taken)
	trial.Settle()
	before := observe(trial)
	before.lookAhead(trial, patience)
	trial.End()

	if slices.ContainsFunc(stages, inBackground) {
		if s, err = amend(s, stages); err == nil {
			t, err = s.Twin(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	gate := newAdmitter(s, t)
	trial = t.Begin(s.Taken)
	defer trial.End()
	trial.Settle()
	for _, stage := range slices.DeleteFunc(stages, inBackground) {
		obj, err := gate.admit(ctx, stage)
		if err == nil && obj != nil {
			err = trial.Apply(obj)
		}
		if errors.Is(err, twin.ErrNoBearing) || errors.Is(err, twin.ErrGated) {
			p.Ignored = append(p.Ignored, Ignored{stage.subject, err.Error()})
		} else if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", stage.Source, stage.subject, err)
		}
		trial.Settle()
	}
	after := observe(trial)
	for _, job := range sorted(after.waiting) {
		if gate.applied[job] != nil {
			wait := Wait{Job: job}
			wait.Reason, wait.Overtakes = why.Standing(trial, after.waiting[job])
			p.Wait = append(p.Wait, wait)
		}
	}
	after.lookAhead(trial, patience)
	p.compare(before, after)
	return p, nil
}

// course is how a trial went.
type course struct {
	started map[answer.Subject]time.Time
	waiting map[answer.Subject]twin.Waiter
	evicted map[answer.Subject]Eviction
	starts  map[answer.Subject]time.Time // in the end
	horizon time.Time
}

func observe(t *twin.Trial) *course {
	c := &course{started: maps.Clone(t.Starts), waiting: t.Waiting(), evicted: map[answer.Subject]Eviction{}}
	for job := range c.waiting {
		delete(c.started, job) // it was evicted again
		delete(t.Starts, job)
	}
	for _, e := range t.Evictions {
		c.evicted[e.Job] = Eviction{e.Job, c.evicted[e.Job].Pods + e.Pods, e.For, e.Why}
	}
	return c
}

func (c *course) lookAhead(t *twin.Trial, patience time.Duration) {
	for deadline := time.Now().Add(patience); len(c.waiting) > 0 && t.Advance(); {
		if time.Now().After(deadline) {
			c.horizon = t.Now
			break
		}
	}
	c.starts = t.Starts
}

func (p *Plan) compare(before, after *course) {
	if p.Horizon = cmp.Or(before.horizon, after.horizon); !after.horizon.IsZero() && after.horizon.Before(p.Horizon) {
		p.Horizon = after.horizon
	}
	for _, job := range sorted(after.started) {
		if _, anyway := before.started[job]; !anyway {
			p.Admit = append(p.Admit, job)
		}
	}
	for _, job := range sorted(after.evicted) {
		if e := after.evicted[job]; e.Pods > before.evicted[job].Pods {
			p.Evict = append(p.Evict, e)
		}
	}
	own := map[answer.Subject]bool{}
	for i, wait := range p.Wait {
		p.Wait[i].Start, own[wait.Job] = after.starts[wait.Job], true
	}
	for _, job := range sorted(after.waiting) {
		shift := Shift{job, before.starts[job], after.starts[job]}
		margin := max(noticeable, shift.From.Sub(p.At)/50)
		_, evicted := after.evicted[job]
		switch {
		case own[job] || evicted || shift.From.IsZero() && !before.horizon.IsZero():
		case !shift.From.IsZero() && (shift.To.After(shift.From.Add(margin)) || shift.To.IsZero() && (after.horizon.IsZero() || after.horizon.After(shift.From.Add(margin)))):
			p.Delay = append(p.Delay, shift)
		case !shift.To.IsZero() && (shift.From.IsZero() || shift.To.Add(margin).Before(shift.From)):
			p.Hasten = append(p.Hasten, shift)
		}
	}
}

func sorted[T any](jobs map[answer.Subject]T) []answer.Subject {
	return slices.SortedFunc(maps.Keys(jobs), func(a, b answer.Subject) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Group, b.Group))
	})
}
