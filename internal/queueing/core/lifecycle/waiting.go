package lifecycle

import (
	"fmt"
	"strings"
	"time"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// Wait is why a Workload has no quota, as its QuotaReserved condition says it.
// The zero Wait leaves that condition as it is.
type Wait struct{ Reason, Message string }

// Inadmissible is a Wait that no amount of free quota would end.
func Inadmissible(format string, args ...any) *Wait {
	return &Wait{kueue.ReasonInadmissible, fmt.Sprintf(format, args...)}
}

// Pending reports whether wl wants quota and has none.
func Pending(wl *kueue.Workload) bool {
	return !state.Reserved(wl) && !state.Finished(wl) && state.Active(wl) && !state.OnHold(wl) && wl.DeletionTimestamp == nil
}

// Hold returns what keeps a Pending Workload out of its ClusterQueue's line, or nil.
func (s Setting) Hold(wl *kueue.Workload) *Wait {
	if gates := state.Gates(wl); gates != "" {
		return &Wait{kueue.ReasonAdmissionGated, "Admission is gated by: " + gates}
	}
	if closed := s.noWayIn(wl); closed != "" {
		return &Wait{kueue.ReasonInadmissible, closed}
	}
	// Kueue marks a Workload whose devices it cannot count as Inadmissible here too.
	requeued := state.False(wl, kueue.WorkloadRequeued)
	if requeued != nil && requeued.Reason != kueue.ReasonInadmissible || !requeueAt(wl).IsZero() ||
		state.True(wl, kueue.WorkloadDeactivationTarget) != nil || state.True(wl, kueue.WorkloadWaitingForReplacementPods) != nil ||
		answers(wl, kueue.CheckStateRetry) != "" || answers(wl, kueue.CheckStateRejected) != "" {
		return &Wait{}
	}
	return nil
}

func (s Setting) noWayIn(wl *kueue.Workload) string {
	switch local := s.LocalQueue; {
	case wl.Spec.QueueName == "":
		return "It names no LocalQueue"
	case local == nil || local.DeletionTimestamp != nil:
		return fmt.Sprintf("LocalQueue %s doesn't exist", wl.Spec.QueueName)
	case local.Spec.StopPolicy.Stops():
		return fmt.Sprintf("LocalQueue %s is stopped", local.Name)
	case s.ClusterQueue == nil:
		return fmt.Sprintf("ClusterQueue %s doesn't exist", local.Spec.ClusterQueue)
	}
	return ""
}

// Closed says why wl's queues let nothing start, or returns "".
func (s Setting) Closed(wl *kueue.Workload) string {
	switch closed := s.noWayIn(wl); {
	case closed != "":
		return closed
	case s.ClusterQueue.DeletionTimestamp != nil:
		return fmt.Sprintf("ClusterQueue %s is being deleted", s.ClusterQueue.Name)
	case s.ClusterQueue.Spec.StopPolicy.Stops():
		return fmt.Sprintf("ClusterQueue %s is stopped", s.ClusterQueue.Name)
	}
	return ""
}

// Explain returns a Pending Workload with why it waits, what it would be
// charged and the checks ahead of it, or nil if it shows all that already.
func Explain(wl *kueue.Workload, wait Wait, requests []kueue.PodSetRequest, s Setting) *kueue.Workload {
	d := decision{Setting: s, wl: state.Edit(wl)}
	if wait.Reason != "" {
		state.Unreserve(d.wl, wait.Reason, wait.Message, s.Now)
		d.wl.Status.ResourceRequests = requests
	}
	d.listChecks()
	return changed(wl, d.wl)
}

// Queued returns the time that sets wl's place among those of its priority.
func Queued(wl *kueue.Workload, c *config.Config) time.Time {
	if evicted := state.True(wl, kueue.WorkloadEvicted); evicted != nil {
		byEviction := c.WaitForPodsReady != nil && c.WaitForPodsReady.RequeuingStrategy.Timestamp == config.Eviction
		if evicted.Reason == kueue.ReasonAdmissionCheck || evicted.Reason == kueue.ReasonPodsReadyTimeout && byEviction {
			return evicted.LastTransitionTime.Time
		}
	}
	return wl.CreationTimestamp.Time
}

func requeueAt(wl *kueue.Workload) time.Time {
	if backoff := wl.Status.RequeueState; backoff != nil && backoff.RequeueAt != nil {
		return backoff.RequeueAt.Time
	}
	return time.Time{}
}

// requeue lets a Workload without quota back in line once what sent it out has lifted.
func (d *decision) requeue() {
	// One check may answer only after another has had the Workload evicted.
	if answers(d.wl, kueue.CheckStateRetry) != "" {
		d.awaitRetries()
		state.ResetChecks(d.wl, d.Now)
	}
	if at := requeueAt(d.wl); !at.IsZero() {
		if !d.reached(at) {
			return
		}
		d.wl.Status.RequeueState.RequeueAt = nil
	}
	out := state.False(d.wl, kueue.WorkloadRequeued)
	back := func(reason, message string) { state.Set(d.wl, kueue.WorkloadRequeued, true, reason, message, d.Now) }
	switch {
	case out == nil:
	case strings.HasPrefix(out.Reason, kueue.ReasonDeactivated):
		back(kueue.ReasonReactivated, "The workload is active again")
	case out.Reason == kueue.ReasonPodsReadyTimeout || out.Reason == kueue.ReasonAdmissionCheck:
		back(kueue.ReasonBackoffFinished, "Its backoff is over")
	case out.Reason == kueue.ReasonLocalQueueStopped && d.LocalQueue != nil && !d.LocalQueue.Spec.StopPolicy.Stops():
		back(kueue.ReasonLocalQueueRestarted, "The LocalQueue is open again")
	case out.Reason == kueue.ReasonClusterQueueStopped && d.ClusterQueue != nil && !d.ClusterQueue.Spec.StopPolicy.Stops():
		back(kueue.ReasonClusterQueueRestarted, "The ClusterQueue is open again")
	}
}
