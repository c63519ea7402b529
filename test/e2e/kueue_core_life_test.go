package e2e

import (
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/test/harness"
)

func TestQuotaFreedByPreemptionIsHeldForThePreemptor(t *testing.T) {
	r := parallelQuotaRig(t)
	r.queue("owner", "cohortName: $NS", quotaOfCPU("any=5"), "preemption: {reclaimWithinCohort: Any}")
	r.queue("guest", "cohortName: $NS", quotaOfCPU("any=0"))
	r.run("quick"+quotaAttended, "guest", quotaCPUs(2), "priority: 10")
	r.run("slow"+quotaAttended, "guest", quotaCPUs(2), "priority: 10")
	r.run("spared"+quotaAttended, "guest", quotaCPUs(1), "priority: 20")
	r.submit("claim", "owner", quotaCPUs(4))
	r.await("slow", kueue.WorkloadPreempted, kueue.ReasonInCohortReclamation, "workload claim")
	r.awaitPending("claim", "waiting for preempted workloads to stop")

	r.release("quick")
	r.awaitPending("quick", "couldn't assign flavors")
	r.release("slow")
	r.awaitRunning("claim")
	r.wantUntouched("spared")
	awaitEventSaying(r.Env, "Preempted", "workload claim")
	awaitEventSaying(r.Env, "EvictedDueToPreempted", "workload claim")
	r.awaitMetrics(
		`kueue_preempted_workloads_total{preempting_cluster_queue="$NS-owner",reason="InCohortReclamation",replica_role="leader"} 2`,
		`kueue_evicted_workloads_total{cluster_queue="$NS-guest",priority_class="",reason="Preempted",replica_role="leader",underlying_cause=""} 2`,
		`kueue_evicted_workloads_once_total{cluster_queue="$NS-guest",priority_class="",reason="Preempted",replica_role="leader",underlying_cause=""} 2`,
		`kueue_workload_eviction_latency_seconds_count{cluster_queue="$NS-guest",reason="Preempted",replica_role="leader"} 2`,
	)

	r.finish("claim")
	if back := r.awaitRunning("quick"); state.False(back, kueue.WorkloadPreempted) == nil || back.Status.SchedulingStats.Evictions[0].Count != 1 {
		t.Errorf("it came back with %+v", back.Status)
	}
}

func TestQuotaHonoursAMinimumRunTime(t *testing.T) {
	r := parallelQuotaRig(t)
	r.object("ClusterQueue", "q, annotations: {fairlead.dev/minimum-run-time: 1h}", "spec: {}")
	r.queue("q", quotaOfCPU("any=1"), "preemption: {withinClusterQueue: LowerPriority}")
	r.run("low", "q", quotaCPUs(1))
	r.submit("high", "q", quotaCPUs(1), "priority: 1")
	r.awaitPending("high", "within their minimum run time")
	r.wantUntouched("low")
	harness.Annotate[*kueue.ClusterQueue](r.Env, r.global("q"), kueue.MinimumRunTimeAnnotation, "3s")
	r.awaitRunning("high")
	r.await("low", kueue.WorkloadPreempted, kueue.ReasonInClusterQueue, "")
}

func TestQuotaFollowsAPriorityClass(t *testing.T) {
	r := parallelQuotaRig(t)
	r.queue("q", quotaOfCPU("any=1"), "preemption: {withinClusterQueue: LowerPriority}")
	r.object("WorkloadPriorityClass", "class", "value: 1")
	r.run("first", "q", quotaCPUs(1), "priority: 5")
	r.submit("classed", "q", quotaCPUs(1), "priority: 1, priorityClassRef: {group: kueue.x-k8s.io, kind: WorkloadPriorityClass, name: $NS-class}")
	r.awaitPending("classed", "1 more needed")
	r.object("WorkloadPriorityClass", "class", "value: 9")
	if wl := r.awaitRunning("classed"); *wl.Spec.Priority != 9 {
		t.Errorf("its priority is %d", *wl.Spec.Priority)
	}
}

func TestQuotaAsksAdmissionChecks(t *testing.T) {
	r := parallelQuotaRig(t)
	check := r.global("check")
	r.declare("q", quotaOfCPU("any=1"), "admissionChecksStrategy: {admissionChecks: [{name: $NS-check}]}")
	r.awaitActive("q", kueue.ReasonAdmissionCheckNotFound, check)
	r.object("AdmissionCheck", "check", "spec: {controllerName: example.com/check}")
	r.awaitActive("q", kueue.ReasonAdmissionCheckInactive, check)
	r.Must(harness.UpdateStatus(r.Env, check, func(c *kueue.AdmissionCheck) {
		meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{Type: kueue.ConditionActive, Status: metav1.ConditionTrue, Reason: "Active"})
	}))
	asked := func(retries int32) {
		t.Helper()
		harness.Await(r.Env, "w", "to await its check", func(wl *kueue.Workload) bool {
			entry := state.Check(wl, check)
			return state.Reserved(wl) && !state.Admitted(wl) && entry.State == kueue.CheckStatePending && (retries == 0 || *entry.RetryCount == retries)
		})
	}
	answer := func(answer kueue.CheckState, after *int32) {
		r.edit("w", func(wl *kueue.Workload) {
			state.SetCheck(wl, kueue.AdmissionCheckState{Name: check, State: answer, Message: "so I say", RequeueAfterSeconds: after}, time.Now())
		})
	}

	r.submit("w", "q", quotaCPUs(1))
	asked(0)
	r.awaitLoad("q", "pending=0 reserving=1 admitted=0 reserved=1 used=0 borrowed=0")
	awaitEventSaying(r.Env, "QuotaReserved", r.global("q"))
	answer(kueue.CheckStateRetry, new(int32(2)))
	r.await("w", kueue.WorkloadRequeued, kueue.ReasonBackoffFinished, "")
	asked(1)
	awaitEventSaying(r.Env, "EvictedDueToAdmissionCheck", "so I say")

	r.change("q", "stopPolicy: Hold")
	r.awaitLoad("q", "pending=1 reserving=0 admitted=0 reserved=0 used=0 borrowed=0")
	r.change("q", "stopPolicy: None")
	asked(1)
	answer(kueue.CheckStateReady, nil)
	r.awaitRunning("w")

	answer(kueue.CheckStateRejected, nil)
	if wl := r.await("w", kueue.WorkloadEvicted, "DeactivatedDueToAdmissionCheck", "so I say"); state.Active(wl) {
		t.Error("a rejected Workload is active")
	}
	r.setActive("w", true)
	asked(0)
}

func TestQuotaStopsAndResumes(t *testing.T) {
	r := parallelQuotaRig(t)
	r.queue("q", quotaOfCPU("any=2"))
	r.run("w"+quotaAttended, "q", quotaCPUs(1))
	r.change("q", "stopPolicy: Hold")
	r.awaitActive("q", kueue.ReasonStopped, "")
	r.submit("held", "q", quotaCPUs(1))
	r.awaitInadmissible("held", "is inactive")
	r.wantUntouched("w")

	for _, c := range []struct {
		stop, resume     func()
		evicted, resumed string
	}{
		{func() { r.change("q", "stopPolicy: HoldAndDrain") }, func() { r.change("q", "stopPolicy: None") }, kueue.ReasonClusterQueueStopped, kueue.ReasonClusterQueueRestarted},
		{func() { r.local("q", "stopPolicy: HoldAndDrain") }, func() { r.local("q", "stopPolicy: None") }, kueue.ReasonLocalQueueStopped, kueue.ReasonLocalQueueRestarted},
		{func() { r.setActive("w", false) }, func() { r.setActive("w", true) }, kueue.ReasonDeactivated, kueue.ReasonReactivated},
	} {
		c.stop()
		if wl := r.await("w", kueue.WorkloadEvicted, c.evicted, ""); !state.Reserved(wl) {
			t.Errorf("%s: its quota was taken while its pods might run", c.evicted)
		}
		r.release("w")
		c.resume()
		r.await("w", kueue.WorkloadRequeued, c.resumed, "")
		r.awaitRunning("w")
	}
	r.awaitRunning("held")
}

func TestQuotaEndsAWorkloadThatRunsTooLong(t *testing.T) {
	r := parallelQuotaRig(t)
	r.queue("q", quotaOfCPU("any=1"))
	r.submit("long", "q", quotaCPUs(1), "maximumExecutionTimeSeconds: 2")
	r.submit("next", "q", quotaCPUs(1))
	r.await("long", kueue.WorkloadEvicted, "DeactivatedDueToMaximumExecutionTimeExceeded", "2 seconds")
	r.awaitRunning("next")
	awaitEventSaying(r.Env, "MaximumExecutionTimeExceeded", "2 seconds")
}
