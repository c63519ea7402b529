package main

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// jobKey labels a pod with the job that it is counted under.
const jobKey = "bench.fairlead.dev/job"

// progress follows each job from its submission to the binding of its last pod.
type progress struct {
	mu        sync.Mutex
	waiting   map[string]*pending
	latencies []time.Duration
	finished  chan struct{} // signalled whenever a job is fully bound
}

type pending struct {
	since   time.Time
	unbound int
}

func newProgress() *progress {
	return &progress{waiting: map[string]*pending{}, finished: make(chan struct{}, 1)}
}

// expect starts a job's clock, unless it is running.
func (p *progress) expect(job string, pods int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.waiting[job] == nil {
		p.waiting[job] = &pending{time.Now(), pods}
	}
}

// arrive counts one of the things that a job waits for: a binding, or its admission.
func (p *progress) arrive(name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	job := p.waiting[name]
	if job == nil {
		return
	}
	if job.unbound--; job.unbound == 0 {
		delete(p.waiting, name)
		p.latencies = append(p.latencies, time.Since(job.since))
		select {
		case p.finished <- struct{}{}:
		default:
		}
	}
}

// await returns once every expected job is fully bound.
func (p *progress) await(ctx context.Context) error {
	for {
		p.mu.Lock()
		left := len(p.waiting)
		p.mu.Unlock()
		if left == 0 {
			return nil
		}
		select {
		case <-p.finished:
		case <-ctx.Done():
			return fmt.Errorf("%w, with %d jobs still waiting", context.Cause(ctx), left)
		}
	}
}

// drain returns the latencies gathered since the last call.
func (p *progress) drain() []time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	latencies := p.latencies
	p.latencies = nil
	return latencies
}
