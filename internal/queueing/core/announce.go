package core

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// announce records Events and metrics for a change that has been stored,
// whoever made it. A restart sees no change, and so repeats none.
func (c *core) announce(old, wl *kueue.Workload) {
	became := func(kind string) *metav1.Condition {
		if state.True(old, kind) != nil {
			return nil
		}
		return state.True(wl, kind)
	}
	// An eviction and its release may come in one write.
	holder := wl
	if !state.Reserved(wl) {
		holder = old
	}
	subject := func() subject { return c.metrics.subject(c.queueOf(holder), wl, c.setting(wl).LocalQueue) }
	since := func(kind string) time.Duration {
		if condition := state.True(wl, kind); condition != nil {
			return time.Since(condition.LastTransitionTime.Time)
		}
		return time.Since(wl.CreationTimestamp.Time)
	}

	reserved, admitted := state.Reserved(wl) && !state.Reserved(old), state.Admitted(wl) && !state.Admitted(old)
	if reserved || admitted {
		s, queued := subject(), since(kueue.WorkloadRequeued)
		if reserved {
			c.metrics.reserved.count(s)
			c.metrics.reservationWait.observe(s, queued)
		}
		if admitted {
			c.metrics.admitted.count(s)
			c.metrics.admissionWait.observe(s, queued)
			if len(wl.Status.AdmissionChecks) > 0 {
				c.metrics.checksWait.observe(s, since(kueue.WorkloadQuotaReserved))
			}
			c.cluster.Note(wl, kueue.ReasonAdmitted, fmt.Sprintf("Admitted by ClusterQueue %s, %.0fs after it was queued", s.queue, queued.Seconds()))
		} else {
			c.cluster.Note(wl, kueue.ReasonQuotaReserved, fmt.Sprintf("Quota reserved in ClusterQueue %s, %.0fs after it was queued", s.queue, queued.Seconds()))
		}
	}
	if ready := became(kueue.WorkloadPodsReady); ready != nil && ready.Reason != kueue.ReasonRecovered && state.Admitted(wl) {
		s := subject()
		c.metrics.readyWait.observe(s, since(kueue.WorkloadRequeued))
		c.metrics.startWait.observe(s, since(kueue.WorkloadAdmitted))
	}
	if target := became(kueue.WorkloadDeactivationTarget); target != nil {
		reason := target.Reason
		if reason == kueue.ReasonAdmissionCheck {
			reason = "AdmissionCheckRejected"
		}
		c.cluster.Warn(wl, reason, "Deactivating it: "+target.Message)
	}
	if evicted := became(kueue.WorkloadEvicted); evicted != nil && state.Reserved(old) {
		s, last := subject(), lastEviction(old, wl, evicted)
		c.metrics.evicted.count(s, last.Reason, last.UnderlyingCause)
		if last.Count == 1 {
			c.metrics.firstEvictions.WithLabelValues(s.queue, s.class, last.Reason, last.UnderlyingCause).Inc()
		}
		if ready := state.True(old, kueue.WorkloadPodsReady); ready != nil {
			c.metrics.readyTime.WithLabelValues(s.queue, last.Reason, last.UnderlyingCause).Observe(time.Since(ready.LastTransitionTime.Time).Seconds())
		}
		c.cluster.Note(wl, kueue.EventEvictedDueTo+evicted.Reason, evicted.Message)
	}
	if evicted := state.True(wl, kueue.WorkloadEvicted); evicted != nil && state.Reserved(old) && !state.Reserved(wl) {
		c.metrics.stopTime.WithLabelValues(c.queueOf(old), evicted.Reason).Observe(since(kueue.WorkloadEvicted).Seconds())
	}
	if preempted := became(kueue.WorkloadPreempted); preempted != nil {
		c.cluster.Note(wl, kueue.ReasonPreempted, preempted.Message)
	}
	if finished := became(kueue.WorkloadFinished); finished != nil && finished.Reason == kueue.ReasonWorkloadSliceReplaced {
		c.metrics.replaced.WithLabelValues(c.queueOf(holder)).Inc()
	} else if finished != nil {
		c.metrics.finished.count(subject())
	}
}

// lastEviction finds the count that has risen, since the condition does not show the cause.
func lastEviction(old, wl *kueue.Workload, evicted *metav1.Condition) kueue.EvictionCount {
	before := map[kueue.EvictionCount]bool{}
	if old.Status.SchedulingStats != nil {
		for _, count := range old.Status.SchedulingStats.Evictions {
			before[count] = true
		}
	}
	if wl.Status.SchedulingStats != nil {
		for _, count := range wl.Status.SchedulingStats.Evictions {
			if !before[count] {
				return count
			}
		}
	}
	return kueue.EvictionCount{Reason: evicted.Reason}
}
