package state

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
)

// Stamp returns t as the API server will store it.
func Stamp(t time.Time) metav1.Time { return metav1.NewTime(t).Rfc3339Copy() }

// Set gives wl a condition and reports whether that changed anything. A newer
// generation alone does not.
func Set(wl *kueue.Workload, kind string, holds bool, reason, message string, now time.Time) bool {
	c := metav1.Condition{
		Type: kind, Status: metav1.ConditionFalse, Reason: reason,
		Message:            fmt.Sprintf("%.8000s", message), // at four bytes each, within the schema's limit
		ObservedGeneration: wl.Generation, LastTransitionTime: Stamp(now),
	}
	if holds {
		c.Status = metav1.ConditionTrue
	}
	if old := Condition(wl, kind); old != nil && old.Status == c.Status && old.Reason == c.Reason && old.Message == c.Message {
		return false
	}
	return meta.SetStatusCondition(&wl.Status.Conditions, c)
}

// Reserve records a grant of quota. Admit follows, once the checks are listed.
func Reserve(wl *kueue.Workload, admission *kueue.Admission, now time.Time) {
	wl.Status.Admission, wl.Status.ResourceRequests = admission, nil
	Set(wl, kueue.WorkloadQuotaReserved, true, kueue.ReasonQuotaReserved, "Quota reserved in ClusterQueue "+admission.ClusterQueue, now)
	for _, kind := range [...]string{kueue.WorkloadEvicted, kueue.WorkloadPreempted} {
		if c := True(wl, kind); c != nil {
			Set(wl, kind, false, kueue.ReasonQuotaReserved, "Previously: "+c.Message, now)
		}
	}
}

// Admit lets wl run if it has quota and nothing else to wait for, and reports whether this call did.
func Admit(wl *kueue.Workload, now time.Time) bool {
	if !Reserved(wl) || Admitted(wl) || Evicted(wl) || !ChecksReady(wl) {
		return false
	}
	if slices.ContainsFunc(wl.Status.Admission.PodSetAssignments, AwaitsTopology) {
		if c := False(wl, kueue.WorkloadAdmitted); c != nil && c.Reason != kueue.ReasonPendingDelayedTopologyRequests {
			Set(wl, kueue.WorkloadAdmitted, false, kueue.ReasonPendingDelayedTopologyRequests, "Its pods have yet to be placed", now)
		}
		return false
	}
	return Set(wl, kueue.WorkloadAdmitted, true, kueue.ReasonAdmitted, "The workload is admitted", now)
}

// AwaitsTopology reports whether a pod set has quota, and its placement is delayed.
func AwaitsTopology(a kueue.PodSetAssignment) bool {
	return a.TopologyAssignment == nil && a.DelayedTopologyRequest == kueue.DelayedTopologyRequestPending
}

// ChecksReady reports whether all of wl's admission checks have passed.
func ChecksReady(wl *kueue.Workload) bool {
	return !slices.ContainsFunc(wl.Status.AdmissionChecks, func(c kueue.AdmissionCheckState) bool { return c.State != kueue.CheckStateReady })
}

// Evict tells wl to stop, unless it has been told. It keeps its quota until
// Release. cause may be empty.
func Evict(wl *kueue.Workload, reason, cause, message string, now time.Time) bool {
	if Evicted(wl) || Finished(wl) {
		return false
	}
	Set(wl, kueue.WorkloadEvicted, true, EvictionReason(reason, cause), message, now)
	wl.Status.ClusterName, wl.Status.NominatedClusterNames, wl.Status.UnhealthyNodes = "", nil, nil
	ResetChecks(wl, now)

	if wl.Status.SchedulingStats == nil {
		wl.Status.SchedulingStats = &kueue.SchedulingStats{}
	}
	counts := &wl.Status.SchedulingStats.Evictions
	if i := slices.IndexFunc(*counts, func(c kueue.EvictionCount) bool { return c.Reason == reason && c.UnderlyingCause == cause }); i >= 0 {
		(*counts)[i].Count++
	} else {
		*counts = append(*counts, kueue.EvictionCount{Reason: reason, UnderlyingCause: cause, Count: 1})
	}
	return true
}

// EvictionReason returns the reason that the Evicted condition shows.
func EvictionReason(reason, cause string) string {
	if reason == kueue.ReasonDeactivated && cause != "" {
		return kueue.ReasonDeactivatedDueTo + cause
	}
	return reason
}

// ResetChecks has every admission check asked again.
func ResetChecks(wl *kueue.Workload, now time.Time) {
	for i, old := range wl.Status.AdmissionChecks {
		if old.State == kueue.CheckStatePending {
			continue
		}
		fresh := kueue.AdmissionCheckState{
			Name: old.Name, State: kueue.CheckStatePending, LastTransitionTime: Stamp(now),
			Message: fmt.Sprintf("To be asked again; the last answer was %s", old.State),
		}
		if old.State == kueue.CheckStateRetry {
			fresh.RetryCount = new(ptr.Deref(old.RetryCount, 0) + 1)
		}
		wl.Status.AdmissionChecks[i] = fresh
	}
}

// Release gives up an evicted Workload's quota. Its integration calls it once
// none of its pods is active. It reports whether there was any to give up.
func Release(wl *kueue.Workload, now time.Time) bool {
	evicted := True(wl, kueue.WorkloadEvicted)
	if evicted == nil || !Reserved(wl) || Finished(wl) {
		return false
	}
	reason, message := evicted.Reason, evicted.Message
	Set(wl, kueue.WorkloadRequeued, reason == kueue.ReasonPreempted || reason == kueue.ReasonNodeFailures, reason, message, now)
	Unreserve(wl, kueue.ReasonPending, message, now)
	if reason == kueue.ReasonDeactivatedDueTo+kueue.ReasonMaximumExecutionTimeExceeded {
		wl.Status.AccumulatedPastExecutionTimeSeconds = nil
	}
	return true
}

// Unreserve takes away any quota that wl has, and says why it has none. With
// kueue.ReasonOnHold it stays out of the queue until given another reason.
func Unreserve(wl *kueue.Workload, reason, message string, now time.Time) bool {
	changed := wl.Status.Admission != nil
	wl.Status.Admission = nil
	if admitted := True(wl, kueue.WorkloadAdmitted); admitted != nil {
		ran := max(0, int32(now.Sub(admitted.LastTransitionTime.Time).Seconds()))
		wl.Status.AccumulatedPastExecutionTimeSeconds = new(ptr.Deref(wl.Status.AccumulatedPastExecutionTimeSeconds, 0) + ran)
		if ChecksReady(wl) {
			Set(wl, kueue.WorkloadAdmitted, false, kueue.ReasonNoReservation, "It holds no quota", now)
		} else {
			Set(wl, kueue.WorkloadAdmitted, false, kueue.ReasonNoReservationUnsatisfiedChecks, "It holds no quota, and has checks to pass", now)
		}
		changed = true
	}
	return Set(wl, kueue.WorkloadQuotaReserved, false, reason, message, now) || changed
}

// Finish ends wl and frees its quota. The first reason stands.
func Finish(wl *kueue.Workload, reason, message string, now time.Time) bool {
	return !Finished(wl) && Set(wl, kueue.WorkloadFinished, true, reason, message, now)
}

// SetCheck records a controller's answer and reports whether it is news. It
// keeps the entry's retry count, and moves its time only with its state.
func SetCheck(wl *kueue.Workload, answer kueue.AdmissionCheckState, now time.Time) bool {
	answer.LastTransitionTime = Stamp(now)
	entry := Check(wl, answer.Name)
	if entry == nil {
		wl.Status.AdmissionChecks = append(wl.Status.AdmissionChecks, answer)
		return true
	}
	if answer.RetryCount = entry.RetryCount; answer.State == entry.State {
		answer.LastTransitionTime = entry.LastTransitionTime
	}
	changed := !equality.Semantic.DeepEqual(*entry, answer)
	*entry = answer
	return changed
}
