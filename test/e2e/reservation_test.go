package e2e

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/scheduler"
	"fairlead.dev/fairlead/test/harness"
)

func TestReservationBackfillAndOverrun(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(2, harness.Capacity("cpu=1"))
	e.Nodes(1, harness.Label(harness.NodeLabel, "none")) // so that the cluster's total admits everything
	first := gangJob{name: "first", pods: 1, podSpec: "activeDeadlineSeconds: 3600"}.submit(e)
	first.runs()
	large := gangJob{name: "large", pods: 2}.submit(e).waits("waiting for nodes")

	// One node is idle, yet a job that does not say when it ends cannot have it.
	endless := gangJob{name: "endless", pods: 1}.submit(e).waits("waiting for nodes")
	slow := gangJob{name: "slow", pods: 1, annotations: scheduler.ExpectedRuntimeAnnotation + ": 2h"}.submit(e).waits("waiting for nodes")
	harness.Annotate[*batchv1alpha1.Job](e, "slow", scheduler.ExpectedRuntimeAnnotation, "1s")
	slow.runs()

	// It runs on past its second, which is of no account until it alone is in the way.
	lost := watchLosses(e)
	first.finish()
	large.runs()
	large.want("the pods that stopped", lost(), "first-w-0 slow-w-0")
	endless.waits("waiting for nodes")
}

func TestAutoscalersSeeALackOfNodesOnly(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1, harness.Capacity("cpu=1"))
	volcanoQueue(e, "open", "")
	volcanoQueue(e, "capped", "capability: {cpu: 1}")
	gangJob{name: "huge", pods: 2, asks: "cpu: 100k", spec: "queue: $NS-open"}.submit(e)
	awaitPodReasons(e, "huge", corev1.PodReasonUnschedulable, corev1.PodReasonUnschedulable)
	operatorGang{name: "capped", pods: 2, minimum: 2, group: "queue: $NS-capped", container: asking("cpu: 1")}.apply(e)
	awaitPodReasons(e, "capped", scheduler.ReasonQueued, scheduler.ReasonQueued)
}
