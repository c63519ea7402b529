package e2e

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/test/harness"
)

const powerless = "would not be enough"

// configPreempt fills the cluster, so that the claimant is admitted only by counting what it may evict.
func configPreempt(e *harness.Env, _ configured) {
	e.Nodes(1, harness.Capacity("cpu=8"))
	gangJob{name: "elastic", pods: 3, spec: "minAvailable: 2", task: "minAvailable: 2"}.submit(e).runs()
	gangJob{name: "three", pods: 3}.submit(e).runs()
	gangJob{name: "lone", pods: 1}.submit(e).runs()
	gangJob{name: "single", pods: 1}.submit(e).runs()
	lost := watchLosses(e)

	patient := gangJob{name: "patient", pods: 1, spec: "priorityClassName: patient"}.submit(e).waits("waiting")
	patient.want("the victims of a job that never preempts", lost(), "")
	claimant := gangJob{name: "claimant", pods: 4, spec: "priorityClassName: high"}.submit(e)
	claimant.runs()
	claimant.want("the victims", lost(), "elastic-w-2 three-w-0 three-w-1 three-w-2")
}

func configEvictsOnlyToFit(e *harness.Env, _ configured) {
	nodes := e.Nodes(2, harness.Capacity("cpu=2"))
	on := func(i int) string { return "nodeSelector: {kubernetes.io/hostname: " + nodes[i] + "}" }
	for i := range nodes {
		gangJob{name: fmt.Sprint("low", i), pods: 1, podSpec: on(i)}.submit(e).runs()
		gangJob{name: fmt.Sprint("rival", i), pods: 1, podSpec: on(i), spec: "priorityClassName: high"}.submit(e).runs()
	}
	shunning := func(rivals string) string {
		return `affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname,
  labelSelector: {matchExpressions: [{key: gang, operator: In, values: [` + rivals + `]}]}}]}}`
	}
	lost := watchLosses(e)
	barred := gangJob{name: "barred", pods: 1, spec: "priorityClassName: high", podSpec: shunning("rival0, rival1")}.submit(e).waits(powerless)
	barred.want("the victims of a job that no node would take", lost(), "")
	// It would fit once the rivals end, so it has a node held against younger jobs.
	e.Must(harness.Delete[*batchv1alpha1.Job](e, "barred"))
	picky := gangJob{name: "picky", pods: 1, spec: "priorityClassName: high", podSpec: shunning("rival1")}.submit(e)
	picky.runs()
	picky.want("the victims", lost(), "low0-w-0")
}

func configShields(e *harness.Env, _ configured) {
	e.Nodes(1, harness.Capacity("cpu=4"))
	for _, job := range []gangJob{
		{name: "budgeted"},
		{name: "marked", annotations: `volcano.sh/preemptable: "false"`},
		{name: "fresh", annotations: "volcano.sh/cooldown-time: 1h"},
		{name: "critical", podSpec: "priorityClassName: system-cluster-critical"},
	} {
		job.pods = 1
		job.submit(e).runs()
	}
	budget := func(minimum int32) {
		e.T.Helper()
		e.MustApply(fmt.Sprintf("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}, spec: {minAvailable: %d, selector: {matchLabels: {gang: budgeted}}}}", minimum))
	}
	budget(1)
	harness.Await(e, "b", "to be counted", func(b *policyv1.PodDisruptionBudget) bool { return b.Status.CurrentHealthy == 1 })
	lost := watchLosses(e)
	claimant := gangJob{name: "claimant", pods: 1, spec: "priorityClassName: high"}.submit(e).waits(powerless)
	claimant.want("the victims", lost(), "")
	budget(0)
	claimant.runs()
	gangJob{name: "second", pods: 1, spec: "priorityClassName: high"}.submit(e).waits(powerless)
	claimant.want("the victims", lost(), "budgeted-w-0")
}

// configReclaim has a tainted node that would make room for every queue's share, if it counted.
func configReclaim(e *harness.Env, _ configured) {
	e.Nodes(1, harness.Capacity("cpu=4"))
	e.Nodes(1, harness.Taint("reserved", "yes", corev1.TaintEffectNoSchedule))
	volcanoQueue(e, "early", "reclaimable: false")
	volcanoQueue(e, "late", "")
	// Its pods linger when evicted, and each is made again as soon as it is gone.
	borrower := gangJob{name: "borrower", pods: 4, spec: "queue: $NS-early, minAvailable: 1", task: "minAvailable: 1", podAnnotations: "sandbox.fairlead.dev/stop-for: 1s"}.submit(e)
	borrower.runs()
	lost := watchLosses(e)
	entitled := gangJob{name: "entitled", pods: 2, spec: "queue: $NS-late"}.submit(e).waits("waiting")
	entitled.want("the victims in a queue that is not reclaimable", lost(), "")

	volcanoQueue(e, "early", "reclaimable: true")
	entitled.runs()
	entitled.want("the victims", lost(), "borrower-w-2 borrower-w-3")
	lost = watchLosses(e)
	awaitGangSays(e, borrower.groupName(), "further pods are waiting")
	entitled.want("the victims of the pods that came back", lost(), "")
}

func configHierarchy(e *harness.Env, _ configured) {
	e.Nodes(1)
	org := volcanoQueue(e, "org", "capability: {cpu: 4}, deserved: {cpu: 4}")
	volcanoQueue(e, "a", "parent: $NS-org, deserved: {cpu: 2}")
	volcanoQueue(e, "b", "parent: $NS-org, deserved: {cpu: 2}")
	gangJob{name: "own", pods: 2, spec: "queue: $NS-a"}.submit(e).runs()
	gangJob{name: "borrowed", pods: 2, spec: "queue: $NS-a"}.submit(e).runs()
	gangJob{name: "excess", pods: 1, spec: "queue: $NS-a"}.submit(e).waits("parent", "capability of 4")
	lost := watchLosses(e)
	entitled := gangJob{name: "entitled", pods: 2, spec: "queue: $NS-b"}.submit(e)
	entitled.runs()
	entitled.want("the victims", lost(), "borrowed-w-0 borrowed-w-1")
	harness.Await(e, org, "to count its children once", func(q *schedulingv1beta1.Queue) bool { return q.Status.Allocated.Cpu().Value() == 4 })
}
