// Package lifecycle decides what happens next to a Workload, from the object,
// its queues and the time. It changes nothing that it is given.
package lifecycle

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/moment"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// Setting is what surrounds a Workload.
type Setting struct {
	Config *config.Config
	// LocalQueue is nil if it does not exist.
	LocalQueue *kueue.LocalQueue
	// ClusterQueue is the one that the Workload has quota in, or else the one that
	// its LocalQueue leads to. It is nil if it does not exist.
	ClusterQueue *kueue.ClusterQueue
	Now          time.Time
	// Sparing is true while evictions are stopped. A Workload that runs is then left as it is, unless someone deactivates it.
	Sparing bool
}

// Step is at most one write. What follows is decided from the stored result, so
// a crash between two steps loses nothing.
type Step struct {
	// Status is the Workload with the status to store.
	Status *kueue.Workload
	// Deactivate sets spec.active to false.
	Deactivate bool
	// Unfinalize removes the resource-in-use finalizer.
	Unfinalize bool
	Delete     bool
	// Wake, unless zero, is when to decide again even if nothing changes.
	Wake time.Time
}

// Next returns the step that wl is due.
func Next(wl *kueue.Workload, s Setting) Step {
	retention := s.Config.ObjectRetentionPolicies.Workloads
	ownerless := len(wl.OwnerReferences) == 0
	orphan := ownerless && wl.Labels[kueue.JobUIDLabel] != ""
	spared := s.Sparing && state.Admitted(wl) && !state.Evicted(wl)
	switch finished := state.True(wl, kueue.WorkloadFinished); {
	case finalized(wl) && (ownerless && wl.DeletionTimestamp != nil || orphan && finished != nil):
		return Step{Unfinalize: true}
	case finished != nil:
		return expire(wl, finished, retention.AfterFinished, s.Now)
	case !spared && state.Active(wl) && state.True(wl, kueue.WorkloadDeactivationTarget) != nil:
		return Step{Deactivate: true}
	}

	d := decision{Setting: s, wl: state.Edit(wl)}
	switch {
	case orphan:
		state.Finish(d.wl, kueue.ReasonOwnerNotFound, "The job that it stood for is gone", s.Now)
	case !state.Active(wl):
		d.deactivated()
	case spared, d.rejected():
	case !state.Reserved(wl):
		d.requeue()
	case !state.Evicted(wl):
		d.supervise()
	}
	if unattended(wl) {
		state.Release(d.wl, s.Now)
	}
	if changed(wl, d.wl) != nil {
		return Step{Status: d.wl}
	}
	// An integration deletes the whole job instead.
	if since := state.DeactivatedByKueue(wl); since != nil && ownerless {
		return expire(wl, since, retention.AfterDeactivatedByKueue, s.Now)
	}
	return Step{Wake: d.wake}
}

// unattended reports whether nobody has pods to stop before wl gives up its
// quota. A controller that has shows it by an owner reference or a finalizer.
func unattended(wl *kueue.Workload) bool {
	return len(wl.OwnerReferences) == 0 && len(wl.Finalizers) == 0
}

func finalized(wl *kueue.Workload) bool {
	return slices.Contains(wl.Finalizers, kueue.ResourceInUseFinalizer)
}

func changed(before, after *kueue.Workload) *kueue.Workload {
	if equality.Semantic.DeepEqual(&before.Status, &after.Status) {
		return nil
	}
	return after
}

func expire(wl *kueue.Workload, since *metav1.Condition, keep *metav1.Duration, now time.Time) Step {
	if keep == nil {
		return Step{}
	}
	if end := since.LastTransitionTime.Add(keep.Duration); now.Before(end) {
		return Step{Wake: end}
	}
	return Step{Unfinalize: finalized(wl), Delete: !finalized(wl)}
}

// decision is a status being worked out.
type decision struct {
	Setting
	wl   *kueue.Workload
	wake time.Time
}

// reached reports whether a deadline has come, and otherwise sets an alarm for it.
func (d *decision) reached(deadline time.Time) bool {
	if !d.Now.Before(deadline) {
		return true
	}
	d.wake = moment.Sooner(d.wake, deadline)
	return false
}

// deactivate leaves word of why, since spec and status cannot change in one write.
func (d *decision) deactivate(cause, message string) {
	state.Set(d.wl, kueue.WorkloadDeactivationTarget, true, cause, message, d.Now)
}

func (d *decision) deactivated() {
	status := &d.wl.Status
	cause, message := "", "The workload is deactivated"
	if target := state.True(d.wl, kueue.WorkloadDeactivationTarget); target != nil {
		cause, message = target.Reason, fmt.Sprintf("%s: %s", message, target.Message)
		// The cause goes on record even if something else evicted it first.
		meta.RemoveStatusCondition(&status.Conditions, kueue.WorkloadEvicted)
		meta.RemoveStatusCondition(&status.Conditions, kueue.WorkloadDeactivationTarget)
	}
	if cause == kueue.ReasonMaximumExecutionTimeExceeded {
		status.AccumulatedPastExecutionTimeSeconds = nil
	}
	status.RequeueState = nil
	if state.Evict(d.wl, kueue.ReasonDeactivated, cause, message, d.Now) && !state.Reserved(d.wl) {
		state.Set(d.wl, kueue.WorkloadRequeued, false, state.EvictionReason(kueue.ReasonDeactivated, cause), message, d.Now)
	}
}

// Grant returns wl with quota reserved, and admitted too if it has no check to pass.
func Grant(wl *kueue.Workload, admission *kueue.Admission, s Setting) *kueue.Workload {
	d := decision{Setting: s, wl: state.Edit(wl)}
	state.Reserve(d.wl, admission, s.Now)
	d.listChecks()
	state.Admit(d.wl, s.Now)
	return d.wl
}

// Preempt returns wl evicted for another's sake, or nil if it is already leaving.
func Preempt(wl *kueue.Workload, reason, message string, now time.Time) *kueue.Workload {
	wl = state.Edit(wl)
	if !state.Reserved(wl) || !state.Evict(wl, kueue.ReasonPreempted, "", message, now) {
		return nil
	}
	state.Set(wl, kueue.WorkloadPreempted, true, reason, message, now)
	if unattended(wl) {
		state.Release(wl, now)
	}
	return wl
}
