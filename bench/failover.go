package main

import (
	"context"
	"errors"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"

	batch "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

// recovery is what the end of a leader cost, counted from its signal.
type recovery struct {
	// SchedulingSeconds is until the end of the longest pause between bindings.
	SchedulingSeconds float64 `json:"schedulingSeconds"`
	// AdmissionSeconds is until the first call that passed after the last that failed, or 0 if none did.
	AdmissionSeconds float64 `json:"admissionSeconds"`
	FailedCalls      int     `json:"failedCalls"`
}

func kill(ctx context.Context, r *rig, t trial) (result, error) { return failover(ctx, r, t, os.Kill) }

func handover(ctx context.Context, r *rig, t trial) (result, error) {
	return failover(ctx, r, t, syscall.SIGTERM)
}

// failover is gang, with the leader ended once all jobs are in and half of the pods are bound.
func failover(ctx context.Context, r *rig, t trial, signal os.Signal) (result, error) {
	if t.leader <= 0 {
		return result{}, errors.New("--leader must give the id of the leading manager's process, which this load ends")
	}
	leader, err := os.FindProcess(t.leader)
	if err == nil {
		err = r.warmUp(ctx)
	}
	if err != nil {
		return result{}, err
	}
	pods := t.jobs * t.size
	bound := make(chan time.Time, pods)
	var counting atomic.Bool
	kube.Watch[*corev1.Pod](r.kubelets).OnChange(func(old, current *corev1.Pod) {
		if counting.Load() && holdsNode(current) && current.Namespace == r.name && !holdsNode(old) && len(bound) < pods {
			bound <- time.Now()
		}
	})
	counting.Store(true)
	defer counting.Store(false)

	var cost recovery
	outcome, err := r.measure(ctx, t, float64(pods), perPod, func() error {
		if err := createAll(ctx, kube.ClientFor[*batch.Job](r.driver), r.jobsOf(t, plain)); err != nil {
			return err
		}
		probing, stop := context.WithCancel(ctx)
		defer stop()
		var signalled, last time.Time
		var longest time.Duration
		probed := make(chan struct{})
		for i := range pods {
			if i == pods/2 {
				signalled = time.Now()
				if err := leader.Signal(signal); err != nil {
					return err
				}
				go func() {
					defer close(probed)
					cost.AdmissionSeconds, cost.FailedCalls = r.probeAdmission(probing, signalled)
				}()
			}
			select {
			case at := <-bound:
				if i >= pods/2 && at.Sub(last) > longest {
					longest, cost.SchedulingSeconds = at.Sub(last), at.Sub(signalled).Seconds()
				}
				last = at
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
		stop()
		<-probed
		return nil
	})
	outcome.Recovery = &cost
	return outcome, err
}

// probeAdmission submits a dry run twenty times a second, until ctx ends.
func (r *rig) probeAdmission(ctx context.Context, since time.Time) (seconds float64, failed int) {
	jobs, job, down := kube.ClientFor[*batch.Job](r.driver), r.job(1, plain), false
	for pause(ctx, 50*time.Millisecond) == nil {
		err := jobs.Rehearse(ctx, job)
		if ctx.Err() != nil {
			break
		} else if err != nil {
			failed++
		}
		if down || err != nil {
			seconds = time.Since(since).Seconds()
		}
		down = err != nil
	}
	return seconds, failed
}
