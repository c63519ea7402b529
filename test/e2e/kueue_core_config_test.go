package e2e

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/test/harness"
)

const quotaByUsage = "admissionScope: {admissionMode: UsageBasedAdmissionFairSharing}"

func quotaConsumed(lq *kueue.LocalQueue, name corev1.ResourceName) float64 {
	if lq.Status.FairSharing == nil {
		return 0
	}
	amount := lq.Status.FairSharing.AdmissionFairSharingStatus.ConsumedResources[name]
	return amount.AsApproximateFloat64()
}

// The parts share a sandbox, and those that need it quiet come first.
func TestQuotaConfigured(t *testing.T) {
	t.Parallel()
	e := harness.PrivateWith(t, `
fairSharing: {}
admissionFairSharing: {usageHalfLifeTime: 720h, usageSamplingInterval: 2s}
metrics: {enableClusterQueueResources: true}
objectRetentionPolicies: {workloads: {afterFinished: 1h, afterDeactivatedByKueue: 1s}}
resources:
  quotaCheckStrategy: IgnoreUndeclared
  transformations: [{input: example.com/slice, strategy: Replace, outputs: {credits: 3}}]
  deviceClassMappings: [{name: credits, deviceClassNames: [gpu.example.com]}]`)
	for i, part := range []struct {
		name string
		test func(quotaRig)
	}{
		{"nothing is written at rest or by a restart", quotaAtRest},
		{"killed in a burst", quotaKilledInABurst},
		{"what turns bad stops only itself", quotaTurnsBad},
		{"shares", quotaShares},
		{"charges", quotaCharges},
		{"retention", quotaRetention},
		{"past use", quotaPastUse},
	} {
		t.Run(part.name, func(t *testing.T) { part.test(newQuotaRig(e.Sandbox.Env(t, fmt.Sprint("part", i)))) })
	}
}

func quotaAtRest(r quotaRig) {
	r.object("Cohort", "c", "spec: {}")
	r.object("WorkloadPriorityClass", "class", "value: 1")
	r.queue("q", "cohortName: $NS-c", quotaOfCPU("any=2"))
	r.queue("strict", "cohortName: $NS-c", quotaOfCPU("any=1"), "queueingStrategy: StrictFIFO")
	r.run("done", "q", quotaCPUs(1))
	r.finish("done")
	r.run("running", "q", quotaCPUs(2))
	for _, name := range []string{"z", "y", "x"} {
		r.submit("waits-"+name, "q", quotaCPUs(3))
		r.submit("strict-"+name, "strict", quotaCPUs(4))
	}
	r.awaitPending("waits-x", "2 more needed")
	// Those behind the first keep the numbers that they were told.
	r.run("edited", "q", quotaCPUs(1), "priority: 7, priorityClassRef: {group: kueue.x-k8s.io, kind: WorkloadPriorityClass, name: $NS-class}")
	r.submit("lost", "none", quotaCPUs(1))
	r.submit("paused", "q", quotaCPUs(1), "active: false")
	r.awaitInadmissible("lost", "doesn't exist")
	r.awaitLoad("q", "pending=3 reserving=2 admitted=2 reserved=3 used=3 borrowed=1")
	awaitRenewals(r.Env, 2)

	before := r.Writes()
	awaitRenewals(r.Env, 1)
	r.KillManager()
	r.StartManager()
	awaitRenewals(r.Env, 2)
	written := r.Writes().Since(before)
	for _, kind := range []string{"workloads", "clusterqueues", "localqueues", "cohorts", "resourceflavors", "workloadpriorityclasses"} {
		if resource := kind + "." + kueue.GroupName; written.Total(resource, resource+"/status") > 0 {
			r.T.Errorf("%s were written: %v", kind, written)
		}
	}
	if written.Total("events") > 0 {
		r.T.Errorf("Events were written: %v", written)
	}
}

func quotaKilledInABurst(r quotaRig) {
	const jobs, limit = 150, 20
	r.queue("a", "cohortName: $NS", quotaOfCPU("any=10"), "preemption: {withinClusterQueue: LowerPriority, reclaimWithinCohort: Any}")
	r.queue("b", "cohortName: $NS", quotaOfCPU("any=10"), "preemption: {withinClusterQueue: LowerPriority, reclaimWithinCohort: Any}")

	// A watch sees every stored state in order. Each Workload ends as soon as it runs.
	var held, most, finished atomic.Int64
	var pause sync.RWMutex // keeps the rest of the burst for the next kill
	holds := func(wl *kueue.Workload) int64 {
		if wl == nil || !state.Reserved(wl) || state.Finished(wl) {
			return 0
		}
		return int64(wl.Spec.PodSets[0].Count)
	}
	workloads, client := kube.Watch[*kueue.Workload](r.Cluster), harness.Client[*kueue.Workload](r.Env)
	finisher := kube.NewController(r.Cluster, "finisher", 4, func(ctx context.Context, key kube.Key) (err error) {
		pause.RLock()
		defer pause.RUnlock()
		if wl, ok := workloads.Get(key); ok && state.MayRun(wl) {
			wl = state.Edit(wl)
			state.Finish(wl, kueue.ReasonSucceeded, "", time.Now())
			_, err = client.UpdateStatus(ctx, wl)
		}
		return err
	})
	workloads.OnChange(func(old, wl *kueue.Workload) {
		if wl == nil || wl.Namespace != r.Namespace {
			return
		}
		most.Store(max(most.Load(), held.Add(holds(wl)-holds(old))))
		if finisher.Enqueue(kube.KeyOf(wl)); state.Finished(wl) && (old == nil || !state.Finished(old)) {
			finished.Add(1)
		}
	})
	for i := range jobs {
		r.submit(fmt.Sprint("w", i), []string{"a", "a", "b"}[i%3], quotaCPUs(1+i%4), fmt.Sprint("priority: ", i%5))
	}
	r.Must(r.Cluster.Start(r.T.Context()))
	for _, goal := range []int64{jobs / 10, jobs / 3, jobs} {
		r.Eventually("the burst to go on", func() error {
			if n := finished.Load(); n < goal {
				return fmt.Errorf("%d have finished", n)
			}
			return nil
		})
		if goal < jobs {
			r.KillManager()
			pause.Lock()
			r.StartManager()
			pause.Unlock()
		}
	}
	if n := most.Load(); n > limit || n < limit/2 {
		r.T.Errorf("at most %d CPUs were held, of %d", n, limit)
	}
	r.awaitLoad("a", "pending=0 reserving=0 admitted=0 reserved=0 used=0 borrowed=0")
}

func quotaTurnsBad(r quotaRig) {
	r.object("Cohort", "c", "spec: {"+quotaOfCPU("any=5")+"}")
	r.queue("bad", "cohortName: $NS-c", quotaOfCPU("any=2"))
	r.queue("good", "cohortName: $NS-c", quotaOfCPU("any=2"))
	r.run("before", "bad", quotaCPUs(2))

	// With the manager and its hooks away, nothing checks a change.
	r.KillManager()
	hooks := r.Clientset.AdmissionregistrationV1()
	r.Must(hooks.MutatingWebhookConfigurations().DeleteCollection(r.Ctx, metav1.DeleteOptions{}, metav1.ListOptions{}))
	r.Must(hooks.ValidatingWebhookConfigurations().DeleteCollection(r.Ctx, metav1.DeleteOptions{}, metav1.ListOptions{}))
	r.Eventually("the hooks to be gone", func() error {
		return cmp.Or(
			r.Apply(quotaManifest("ClusterQueue", "name: $NS-bad, annotations: {fairlead.dev/minimum-run-time: soon}", "spec: {}")),
			r.Apply(quotaManifest("Cohort", "name: $NS-c", "spec: {fairSharing: {weight: -1}}")),
			r.Apply(quotaManifest("Workload", "name: negative", "spec: {queueName: good, "+quotaPods("1", "requests: {cpu: -1}")+"}")),
		)
	})
	r.StartManager()

	r.awaitActive("bad", "InvalidSpec", "minimum-run-time")
	r.awaitInadmissible("negative", "the amount of cpu must be between")
	awaitEventSaying(r.Sandbox.Env(r.T, metav1.NamespaceDefault), "InvalidSpec", "spec.fairSharing.weight")
	r.run("fine", "good", quotaCPUs(2))
	r.submit("borrower", "good", quotaCPUs(1))
	r.awaitPending("borrower", "1 more needed")
	r.wantUntouched("before")
}

func quotaShares(r quotaRig) {
	r.object("Cohort", "top", "spec: {"+quotaOfCPU("any=4")+"}")
	r.object("Cohort", "side", "spec: {parentName: $NS-top, fairSharing: {weight: 2}}")
	r.queue("a", "cohortName: $NS-top", quotaOfCPU("any=0"))
	r.queue("b", "cohortName: $NS-side", quotaOfCPU("any=0"), "preemption: {reclaimWithinCohort: Any}")
	r.run("older", "a", quotaCPUs(2))
	r.run("newer", "a", quotaCPUs(2))
	r.run("fair", "b", quotaCPUs(2))
	r.await("newer", kueue.WorkloadPreempted, kueue.ReasonInCohortFairSharing, "")
	harness.Await(r.Env, r.global("a"), "to show its share", func(q *kueue.ClusterQueue) bool { return q.Status.FairSharing.WeightedShare == 500 })
	harness.Await(r.Env, r.global("side"), "to show its share", func(c *kueue.Cohort) bool {
		return c.Status.FairSharing != nil && c.Status.FairSharing.WeightedShare == 250
	})
	r.awaitMetrics(
		`kueue_cohort_weighted_share{cohort="$NS-side",replica_role="leader"} 250`,
		`kueue_cluster_queue_resource_usage{cluster_queue="$NS-a",cohort="$NS-top",flavor="$NS-any",replica_role="leader",resource="cpu"} 2`,
		`kueue_cluster_queue_borrowing_limit{cluster_queue="$NS-a",cohort="$NS-top",flavor="$NS-any",replica_role="leader",resource="cpu"} +Inf`,
		`kueue_cluster_queue_resource_pending{cluster_queue="$NS-a",replica_role="leader",resource="cpu"} 2`,
		`kueue_cluster_queue_resource_pending{cluster_queue="$NS-b",replica_role="leader",resource="cpu"} 0`,
		`kueue_cohort_subtree_quota{cohort="$NS-top",flavor="$NS-any",replica_role="leader",resource="cpu"} 4`,
		`kueue_cohort_subtree_resource_reservations{cohort="$NS-side",flavor="$NS-any",replica_role="leader",resource="cpu"} 2`,
		`kueue_cohort_subtree_admitted_active_workloads{cohort="$NS-top",replica_role="leader"} 2`,
	)
	r.wantUntouched("older", "fair")
}

func quotaCharges(r quotaRig) {
	r.queue("q", quotaOf("credits", "any=100"))
	r.submit("w", "q", quotaPods("2", "limits: {cpu: 1, example.com/slice: 2}", "resourceClaims: [{name: d, resourceClaimTemplateName: gpus}]"))
	r.awaitInadmissible("w", "ResourceClaimTemplate gpus does not exist")
	r.MustApply(`{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: gpus},
spec: {spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu.example.com, count: 4}}]}}}}`)
	r.wantGrant(r.awaitRunning("w"), "2 credits=20@any")
}

func quotaRetention(r quotaRig) {
	r.queue("q", quotaOfCPU("any=3"))
	r.run("recent", "q", quotaCPUs(1))
	r.run("ancient"+quotaAttended, "q", quotaCPUs(1))
	r.submit("overrun", "q", quotaCPUs(1), "maximumExecutionTimeSeconds: 1")
	r.finish("recent")
	r.edit("ancient", func(wl *kueue.Workload) { state.Finish(wl, kueue.ReasonSucceeded, "", time.Now().Add(-2*time.Hour)) })
	harness.AwaitGone[*kueue.Workload](r.Env, "ancient")
	harness.AwaitGone[*kueue.Workload](r.Env, "overrun")
	harness.Get[*kueue.Workload](r.Env, "recent")
}

// With a half-life of a month, each sample adds half a millionth of a GPU.
func quotaPastUse(r quotaRig) {
	const gpu = "example.com/gpu"
	oneGPU := quotaPods("1", "limits: {"+gpu+": 1}")
	r.queue("heavy", quotaOf(gpu, "any=1"), quotaByUsage)
	r.local("light", "clusterQueue: $NS-heavy")
	r.run("first", "heavy", oneGPU)
	r.submit("second", "heavy", oneGPU, "priority: 10")
	r.submit("newcomer", "light", oneGPU)
	before := harness.Await(r.Env, "heavy", "to have used a little", func(lq *kueue.LocalQueue) bool { return quotaConsumed(lq, gpu) > 1e-6 })
	if used := quotaConsumed(before, gpu); used > 1e-3 {
		r.T.Errorf("its use of %g was rounded up", used)
	}
	r.KillManager()
	r.finish("first")
	r.StartManager()
	r.awaitRunning("newcomer")
	after := harness.Await(r.Env, "heavy", "to be idle", func(lq *kueue.LocalQueue) bool { return lq.Status.AdmittedWorkloads == 0 })
	if quotaConsumed(after, gpu) < 0.99*quotaConsumed(before, gpu) {
		r.T.Errorf("its use fell from %g to %g", quotaConsumed(before, gpu), quotaConsumed(after, gpu))
	}
}

func TestQuotaWaitsForPods(t *testing.T) {
	t.Parallel()
	r := newQuotaRig(harness.PrivateWith(t, `
admissionFairSharing: {usageHalfLifeTime: 200ms, usageSamplingInterval: 1500ms}
waitForPodsReady: {timeout: 1h, recoveryTimeout: 1s, blockAdmission: true, requeuingStrategy: {backoffBaseSeconds: 1, backoffLimitCount: 1}}`))
	ready := func(name string, ready bool, reason string) {
		r.edit(name, func(wl *kueue.Workload) { state.Set(wl, kueue.WorkloadPodsReady, ready, reason, "", time.Now()) })
	}
	r.queue("q", quotaOfCPU("any=5"), quotaByUsage)
	r.run("steady", "q", quotaCPUs(2))
	r.submit("flaky", "q", quotaCPUs(1))
	r.await("flaky", kueue.WorkloadQuotaReserved, kueue.ReasonWaiting, "PodsReady")
	ready("steady", true, kueue.ReasonStarted)
	for _, outcome := range []string{kueue.ReasonBackoffFinished, "DeactivatedDueToRequeuingLimitExceeded"} {
		r.awaitRunning("flaky")
		ready("flaky", true, kueue.ReasonRecovered)
		ready("flaky", false, kueue.ReasonWaitForRecovery)
		r.await("flaky", kueue.WorkloadRequeued, outcome, "")
	}
	awaitEventSaying(r.Env, "EvictedDueToPodsReadyTimeout", "not ready within 1s")
	r.wantUntouched("steady")

	// The average never quite arrives, and yet writing stops.
	settled := harness.Await(r.Env, "q", "to average what runs", func(lq *kueue.LocalQueue) bool {
		return lq.Status.AdmittedWorkloads == 1 && math.Abs(quotaConsumed(lq, corev1.ResourceCPU)-2) < 0.001
	})
	awaitRenewals(r.Env, 2)
	if now := harness.Get[*kueue.LocalQueue](r.Env, "q"); now.ResourceVersion != settled.ResourceVersion {
		t.Errorf("it went on from %+v to %+v", settled.Status.FairSharing, now.Status.FairSharing)
	}
}
