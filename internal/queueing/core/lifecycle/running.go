package lifecycle

import (
	"fmt"
	"time"

	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// supervise looks after a Workload that holds quota.
func (d *decision) supervise() {
	d.listChecks()
	if retry := answers(d.wl, kueue.CheckStateRetry); retry != "" {
		d.awaitRetries()
		state.Evict(d.wl, kueue.ReasonAdmissionCheck, "", retry, d.Now)
		return
	}
	if !state.Admitted(d.wl) {
		if closed := d.Closed(d.wl); closed != "" {
			state.Unreserve(d.wl, kueue.ReasonInadmissible, closed, d.Now)
			state.ResetChecks(d.wl, d.Now)
		} else {
			state.Admit(d.wl, d.Now)
		}
		return
	}
	switch admitted := state.Condition(d.wl, kueue.WorkloadAdmitted).LastTransitionTime.Time; {
	case d.LocalQueue != nil && d.LocalQueue.Spec.StopPolicy == kueue.StopPolicyHoldAndDrain:
		state.Evict(d.wl, kueue.ReasonLocalQueueStopped, "", "The LocalQueue is stopped", d.Now)
	case d.ClusterQueue != nil && d.ClusterQueue.Spec.StopPolicy == kueue.StopPolicyHoldAndDrain:
		state.Evict(d.wl, kueue.ReasonClusterQueueStopped, "", "The ClusterQueue is stopped", d.Now)
	case d.overrun(admitted):
		d.deactivate(kueue.ReasonMaximumExecutionTimeExceeded, fmt.Sprintf("it has used up its %d seconds of execution time", *d.wl.Spec.MaximumExecutionTimeSeconds))
	default:
		d.awaitPods(admitted)
	}
}

func (d *decision) overrun(admitted time.Time) bool {
	limit := d.wl.Spec.MaximumExecutionTimeSeconds
	return limit != nil && d.reached(admitted.Add(seconds(*limit)-seconds(ptr.Deref(d.wl.Status.AccumulatedPastExecutionTimeSeconds, 0))))
}

func (d *decision) awaitPods(admitted time.Time) {
	rules := d.Config.WaitForPodsReady
	if rules == nil || state.True(d.wl, kueue.WorkloadPodsReady) != nil {
		return
	}
	cause, since, patience := kueue.ReasonWaitForStart, admitted, rules.Timeout.Duration
	// A loss of readiness from before this admission is of an earlier run.
	if c := state.Condition(d.wl, kueue.WorkloadPodsReady); c != nil && c.Reason == kueue.ReasonWaitForRecovery && !c.LastTransitionTime.Time.Before(admitted) {
		cause, since, patience = c.Reason, c.LastTransitionTime.Time, rules.RecoveryTimeout.Duration
	}
	if patience == 0 || !d.reached(since.Add(patience)) {
		return
	}

	strategy, earlier := rules.RequeuingStrategy, ptr.Deref(ptr.Deref(d.wl.Status.RequeueState, kueue.RequeueState{}).Count, 0)
	if limit := strategy.BackoffLimitCount; limit != nil && earlier >= *limit {
		d.deactivate(kueue.ReasonRequeuingLimitExceeded, fmt.Sprintf("its pods were not ready in time, and the limit on further tries is %d", *limit))
		return
	}
	backoff := min(int64(strategy.BackoffBaseSeconds)<<min(earlier, 31), int64(strategy.BackoffMaxSeconds))
	d.wl.Status.RequeueState = &kueue.RequeueState{Count: new(earlier + 1), RequeueAt: new(state.Stamp(d.Now.Add(seconds(int32(backoff)))))}
	state.Evict(d.wl, kueue.ReasonPodsReadyTimeout, cause, fmt.Sprintf("Its pods were not ready within %s", patience), d.Now)
}

func seconds(n int32) time.Duration { return time.Duration(n) * time.Second }
