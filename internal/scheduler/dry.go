package scheduler

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/scheduler/filters"
)

// A Scheduler of a kube.Shadow has no goroutine. Whoever rehearses on it calls these instead.

// Prepare returns once the plugins have read the cluster, or false if ctx ends first.
func (s *Scheduler) Prepare(ctx context.Context) bool {
	s.Update(s.disturbed)
	return s.filters.WaitUntilReady(ctx)
}

// Absorb applies all pending changes, and returns the state.
func (s *Scheduler) Absorb() State {
	for s.takeIn() {
	}
	return s.state
}

// takeIn applies the changes that are pending, and reports whether there were any.
func (s *Scheduler) takeIn() bool {
	s.inboxMu.Lock()
	changes := s.inbox
	s.inbox = nil
	s.inboxMu.Unlock()
	for _, change := range changes {
		change(s.state)
	}
	return len(changes) > 0
}

// Tell passes an outcome to the listeners of OnOutcome.
func (s *Scheduler) Tell(outcome schedule.Outcome) {
	for _, listen := range s.listeners {
		listen(s.state, outcome)
	}
}

// PodOf returns the latest version of the pod that a spec describes.
func PodOf(spec schedule.PodSpec) *corev1.Pod { return spec.Rules.(*filters.Pod).Object() }

// RunTimeOf returns the run time that a pod, or a template of one, declares, or zero.
func RunTimeOf(template *corev1.PodTemplateSpec) time.Duration {
	var spec schedule.PodSpec
	describeTimes(&spec, &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec})
	return spec.RunTime
}
