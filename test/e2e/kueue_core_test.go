package e2e

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/test/harness"
)

func parallelQuotaRig(t *testing.T) quotaRig {
	t.Helper()
	t.Parallel()
	return newQuotaRig(harness.New(t))
}

func TestQuotaAdmitsWaitsAndReports(t *testing.T) {
	r := parallelQuotaRig(t)
	r.queue("q", quotaOfCPU("any=4"))
	r.wantGrant(r.run("first", "q", quotaCPUs(3)), "3 cpu=3@any")
	r.submit("second", "q", quotaCPUs(2))
	waiting := r.awaitPending("second", "couldn't assign flavors to pod set main: insufficient unused quota for cpu in flavor "+r.global("any")+", 1 more needed")
	if asked := waiting.Status.ResourceRequests; len(asked) != 1 || asked[0].Resources.Cpu().Value() != 2 {
		t.Errorf("it is said to ask for %v", asked)
	}
	r.awaitLoad("q", "pending=1 reserving=1 admitted=1 reserved=3 used=3 borrowed=0")
	harness.Await(r.Env, "q", "to show its load", func(lq *kueue.LocalQueue) bool {
		s := lq.Status
		return quotaSays(s.Conditions, kueue.ConditionActive, kueue.ReasonReady, "") && s.PendingWorkloads == 1 && s.AdmittedWorkloads == 1 && s.FlavorsUsage[0].Resources[0].Total.Value() == 3
	})
	r.awaitMetrics(
		`kueue_pending_workloads{cluster_queue="$NS-q",replica_role="leader",status="inadmissible"} 1`,
		`kueue_admitted_active_workloads{cluster_queue="$NS-q",replica_role="leader"} 1`,
		`kueue_admitted_workloads_total{cluster_queue="$NS-q",priority_class="",replica_role="leader"} 1`,
		`kueue_admission_wait_time_seconds_count{cluster_queue="$NS-q",priority_class="",replica_role="leader"} 1`,
		`kueue_local_queue_resource_usage{flavor="$NS-any",name="q",namespace="$NS",replica_role="leader",resource="cpu"} 3`,
	)

	r.finish("first")
	r.awaitRunning("second")
	harness.AwaitList(r.Env, "", "to be one for each admission", func(events []*corev1.Event) bool {
		return len(events) == 2 && events[0].Reason == "Admitted" && events[1].Reason == "Admitted"
	})
	r.Must(harness.Delete[*kueue.Workload](r.Env, "second"))
	r.awaitLoad("q", "pending=0 reserving=0 admitted=0 reserved=0 used=0 borrowed=0")
}

func TestQuotaSaysWhatIsMissing(t *testing.T) {
	r := parallelQuotaRig(t)
	r.submit("w, annotations: {kueue.x-k8s.io/admission-gated-by: example.com/gate}", "q", quotaCPUs(1))
	r.await("w", kueue.WorkloadQuotaReserved, kueue.ReasonAdmissionGated, "example.com/gate")
	r.Must(harness.Update(r.Env, "w", func(wl *kueue.Workload) { wl.Annotations = nil }))
	r.awaitInadmissible("w", "LocalQueue q doesn't exist")
	r.local("q", "clusterQueue: $NS-q")
	r.awaitInadmissible("w", "ClusterQueue "+r.global("q")+" doesn't exist")

	r.change("q", quotaOfCPU("late=1"))
	r.awaitPending("w", "namespaceSelector")
	r.change("q", "namespaceSelector: {matchLabels: {team: a}}")
	r.awaitActive("q", kueue.ReasonFlavorNotFound, r.global("late"))
	r.MustApply("{apiVersion: v1, kind: Namespace, metadata: {name: $NS, labels: {team: a}}}")
	r.awaitInadmissible("w", "is inactive")
	harness.Await(r.Env, "q", "to be inactive", func(lq *kueue.LocalQueue) bool {
		return quotaSays(lq.Status.Conditions, kueue.ConditionActive, kueue.ReasonClusterQueueIsInactive, "")
	})
	r.object("ResourceFlavor", "late", "spec: {}")
	r.awaitRunning("w")

	r.submit("uncovered", "q", quotaPods("1", "requests: {memory: 1Gi}"))
	r.awaitPending("uncovered", "resource memory unavailable in ClusterQueue")
}

func TestQuotaChargesALimitBeforeADefaultRequest(t *testing.T) {
	r := parallelQuotaRig(t)
	r.queue("q", quotaOfCPU("any=20"))
	r.MustApply("{apiVersion: v1, kind: LimitRange, metadata: {name: r}, spec: {limits: [{type: Container, defaultRequest: {cpu: 1}, max: {cpu: 4}}]}}")
	r.submit("later", "q", quotaPods("1", "limits: {cpu: 5}", "runtimeClassName: $NS"))
	r.awaitInadmissible("later", "RuntimeClass "+r.Namespace+" does not exist")
	r.MustApply("{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: $NS}, handler: vm, overhead: {podFixed: {cpu: 500m}}}")
	r.awaitInadmissible("later", "maximum cpu usage per Container is 4")

	r.wantGrant(r.run("limited", "q", quotaPods("1", "limits: {cpu: 3}")), "1 cpu=3@any")
	r.wantGrant(r.run("bare", "q", quotaPods("2", "")), "2 cpu=2@any")
	r.Must(harness.Delete[*corev1.LimitRange](r.Env, "r"))
	r.wantGrant(r.awaitRunning("later"), "1 cpu=5500m@any")
}

func TestQuotaReachesAFitBehindMisfitsAndDrainsAllThatFit(t *testing.T) {
	r := parallelQuotaRig(t)
	r.queue("q", quotaOfCPU("any=100"))
	r.run("hog", "q", quotaCPUs(98))
	r.run("brief", "q", quotaCPUs(2))
	for i := range 40 {
		r.submit(fmt.Sprint("misfit", i), "q", quotaPods("1", fmt.Sprintf("requests: {cpu: %dm}", 2001+i)), "priority: 10")
	}
	r.submit("small", "q", quotaCPUs(2))
	r.awaitPending("small", "2 more needed")
	r.finish("brief")
	r.awaitRunning("small")
	r.awaitLoad("q", "pending=40 reserving=2 admitted=2 reserved=100 used=100 borrowed=0")

	// Nothing happens after this one event, so the rest are not drawn in by later ones.
	r.finish("hog")
	r.awaitLoad("q", "pending=0 reserving=41 admitted=41 reserved=82820m used=82820m borrowed=0")
}

// The names are in order, which is what counts within one second after a restart.
func TestQuotaStrictQueueHoldsTheRest(t *testing.T) { holdBehind(t, "a-head", "z-small") }

func TestQuotaGoesByArrivalWithinASecond(t *testing.T) { holdBehind(t, "z-head", "a-small") }

func holdBehind(t *testing.T, head, small string) {
	t.Helper()
	r := parallelQuotaRig(t)
	r.queue("q", quotaOfCPU("any=3"), "queueingStrategy: StrictFIFO")
	r.run("running", "q", quotaCPUs(2))
	r.submit(head, "q", quotaCPUs(3))
	r.submit(small, "q", quotaCPUs(1))
	r.awaitPending(small, "waiting its turn")
	r.finish("running")
	r.awaitRunning(head)
	r.awaitPending(small, "1 more needed")
}

func TestQuotaPrefersBorrowingToAFlavorWithNoVictims(t *testing.T) {
	r := parallelQuotaRig(t)
	r.object("ResourceFlavor", "spot", "spec: {}")
	r.queue("lender", "cohortName: $NS", quotaOfCPU("spot=5, lendingLimit: 3"))
	r.queue("q", "cohortName: $NS", quotaOfCPU("any=2", "spot=0"), "preemption: {withinClusterQueue: LowerPriority}",
		"flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: TryNextFlavor, preference: PreemptionOverBorrowing}")
	r.wantGrant(r.run("first", "q", quotaCPUs(2)), "2 cpu=2@any")
	r.wantGrant(r.run("second", "q", quotaCPUs(2)), "2 cpu=2@spot")
	r.submit("past-the-limit", "q", quotaCPUs(2))
	r.awaitPending("past-the-limit", r.global("spot")+", 1 more needed")
}

func TestQuotaRetriesWhenAFlavorIsEdited(t *testing.T) {
	r := parallelQuotaRig(t)
	r.object("ResourceFlavor", "spot", "spec: {nodeLabels: {tier: spot}, nodeTaints: [{key: spot, effect: NoSchedule}]}")
	r.queue("q", quotaOfCPU("spot=2"))
	r.submit("w", "q", quotaPods("1", "requests: {cpu: 1}", "nodeSelector: {tier: gold}"))
	r.awaitPending("w", "untolerated taint spot:NoSchedule")
	r.object("ResourceFlavor", "spot", "spec: {nodeTaints: []}")
	r.awaitPending("w", "do not match the node selector")
	r.object("ResourceFlavor", "spot", "spec: {nodeLabels: {tier: gold}}")
	r.awaitRunning("w")
}

func TestQuotaFollowsThePodsThatCount(t *testing.T) {
	r := parallelQuotaRig(t)
	r.queue("q", quotaOfCPU("any=6"))
	r.run("set", "q", quotaCPUs(4))
	reclaim := func(n int32) {
		r.edit("set", func(wl *kueue.Workload) { wl.Status.ReclaimablePods = []kueue.ReclaimablePod{{Name: "main", Count: n}} })
	}
	reclaim(3)
	r.awaitLoad("q", "pending=0 reserving=1 admitted=1 reserved=1 used=1 borrowed=0")
	reclaim(1)
	r.wantGrant(r.run("flexible", "q", quotaPods("10, minCount: 2", "requests: {cpu: 1}")), "3 cpu=3@any")
	r.awaitLoad("q", "pending=0 reserving=2 admitted=2 reserved=6 used=6 borrowed=0")
}

func TestQuotaChargesAgainASetThatWasAllDoneAtAdmission(t *testing.T) {
	r := parallelQuotaRig(t)
	r.queue("q", quotaOfCPU("any=6"))
	r.submit("set", "q", quotaCPUs(4), "active: false")
	r.edit("set", func(wl *kueue.Workload) { wl.Status.ReclaimablePods = []kueue.ReclaimablePod{{Name: "main", Count: 4}} })
	r.setActive("set", true)
	r.wantGrant(r.awaitRunning("set"), "0 cpu=0@any")
	r.edit("set", func(wl *kueue.Workload) { wl.Status.ReclaimablePods = nil })
	r.awaitLoad("q", "pending=0 reserving=1 admitted=1 reserved=4 used=4 borrowed=0")
}

func TestQuotaGrowsAnElasticJobByTheDifference(t *testing.T) {
	r := parallelQuotaRig(t)
	const elastic = `, annotations: {kueue.x-k8s.io/elastic-job: "true"`
	r.queue("q", quotaOfCPU("any=5"))
	r.run("three"+elastic+"}", "q", quotaCPUs(3))
	r.wantGrant(r.run("five"+elastic+", kueue.x-k8s.io/workload-slice-replacement-for: $NS/three}", "q", quotaCPUs(5)), "5 cpu=5@any")
	r.await("three", kueue.WorkloadFinished, kueue.ReasonWorkloadSliceReplaced, "five")
	r.awaitLoad("q", "pending=0 reserving=1 admitted=1 reserved=5 used=5 borrowed=0")
	r.Must(harness.Update(r.Env, "five", func(wl *kueue.Workload) { wl.Spec.PodSets[0].Count = 2 }))
	r.awaitLoad("q", "pending=0 reserving=1 admitted=1 reserved=2 used=2 borrowed=0")
}

func TestQuotaCycleStopsOnlyItsTree(t *testing.T) {
	r := parallelQuotaRig(t)
	r.object("Cohort", "low", "spec: {parentName: $NS-top}")
	r.object("Cohort", "top", "spec: {"+quotaOfCPU("any=4")+"}")
	r.queue("q", "cohortName: $NS-low", quotaOfCPU("any=0"))
	r.queue("apart", quotaOfCPU("any=1"))
	r.run("before", "q", quotaCPUs(2))
	r.awaitLoad("q", "pending=0 reserving=1 admitted=1 reserved=2 used=2 borrowed=2")

	r.object("Cohort", "top", "spec: {parentName: $NS-low}")
	r.awaitActive("q", "CohortCycle", "cycle")
	r.submit("during", "q", quotaCPUs(1))
	r.awaitInadmissible("during", "form a cycle")
	r.run("elsewhere", "apart", quotaCPUs(1))
	r.object("Cohort", "top", "spec: {parentName: null}")
	r.awaitRunning("during")
	r.wantUntouched("before")
}

func TestQuotaKeepsWhatIsInUse(t *testing.T) {
	r := parallelQuotaRig(t)
	r.queue("q", quotaOfCPU("any=2"))
	r.run("w", "q", quotaCPUs(1))
	harness.Await(r.Env, r.global("any"), "to be guarded", func(f *kueue.ResourceFlavor) bool { return slices.Contains(f.Finalizers, kueue.ResourceInUseFinalizer) })
	harness.Await(r.Env, r.global("q"), "to be guarded", func(q *kueue.ClusterQueue) bool { return slices.Contains(q.Finalizers, kueue.ResourceInUseFinalizer) })
	r.Must(harness.Delete[*kueue.ResourceFlavor](r.Env, r.global("any")))
	r.Must(harness.Delete[*kueue.ClusterQueue](r.Env, r.global("q")))
	r.awaitActive("q", kueue.ReasonTerminating, "")
	r.submit("late", "q", quotaCPUs(1))
	r.awaitInadmissible("late", "is inactive")
	harness.Get[*kueue.ResourceFlavor](r.Env, r.global("any"))

	r.finish("w")
	harness.AwaitGone[*kueue.ClusterQueue](r.Env, r.global("q"))
	harness.AwaitGone[*kueue.ResourceFlavor](r.Env, r.global("any"))
}

func TestQuotaGoesToOthersWhenAnAdmissionIsRefused(t *testing.T) {
	r := parallelQuotaRig(t)
	r.queue("q", quotaOfCPU("any=1"))
	r.submit("refused", "none", quotaCPUs(1), "priority: 10")
	r.MustApply(`apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: $NS}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
    resourceRules: [{apiGroups: [kueue.x-k8s.io], apiVersions: [v1beta2], operations: [UPDATE], resources: [workloads/status], resourceNames: [refused]}]
  validations: [{expression: "!has(object.status) || !has(object.status.admission)", message: not this one}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: $NS}
spec: {policyName: $NS, validationActions: [Deny]}`)
	r.Eventually("the policy to be in force", func() error {
		err := harness.UpdateStatus(r.Env, "refused", func(wl *kueue.Workload) {
			wl.Status.Admission = &kueue.Admission{ClusterQueue: "none", PodSetAssignments: []kueue.PodSetAssignment{}}
		})
		return mustMention(err, "not this one")
	})
	r.edit("refused", func(wl *kueue.Workload) { wl.Status.Admission = nil })
	r.Must(harness.Update(r.Env, "refused", func(wl *kueue.Workload) { wl.Spec.QueueName = "q" }))
	r.run("next", "q", quotaCPUs(1))
	r.awaitInadmissible("refused", "not this one")
	if state.Reserved(harness.Get[*kueue.Workload](r.Env, "refused")) {
		t.Error("both hold the one CPU")
	}
}
