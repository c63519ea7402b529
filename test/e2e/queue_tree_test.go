package e2e

import (
	"testing"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/test/harness"
)

func TestQueueTreeCountsAndCascades(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	org, dept := volcanoQueue(e, "org", "capability: {cpu: 1}"), volcanoQueue(e, "dept", "parent: $NS-org")
	busy, shut := volcanoQueue(e, "busy", "parent: $NS-dept"), volcanoQueue(e, "shut", "parent: $NS-dept")
	state := func(name string, want schedulingv1beta1.QueueState, byParent bool) {
		t.Helper()
		harness.Await(e, name, "to be "+string(want), func(q *schedulingv1beta1.Queue) bool {
			return q.Status.State == want && (q.Annotations[schedulingv1beta1.ClosedByParentAnnotation] == "true") == byParent
		})
	}

	// Without capacity's hierarchy, a parent's capability binds nothing.
	gangJob{name: "j", pods: 2, spec: "queue: $NS-busy"}.submit(e).runs()
	harness.Await(e, org, "to count what is below it", func(q *schedulingv1beta1.Queue) bool {
		return q.Status.Running == 1 && q.Status.Allocated.Cpu().Value() == 2
	})
	mustRefuse(t, e.Apply(jobManifest("k", "queue: $NS-dept, tasks: [{"+plainTemplate+"}]")), "only a queue without children")
	mustRefuse(t, harness.Delete[*schedulingv1beta1.Queue](e, dept), "children must be deleted first")

	e.MustCLI("queue", "close", shut)
	state(shut, schedulingv1beta1.QueueClosed, false)
	e.MustCLI("queue", "close", org)
	state(busy, schedulingv1beta1.QueueClosing, true)
	state(org, schedulingv1beta1.QueueClosing, false)
	e.Must(harness.Delete[*batchv1alpha1.Job](e, "j"))
	state(org, schedulingv1beta1.QueueClosed, false)
	state(dept, schedulingv1beta1.QueueClosed, true)

	e.MustApply(commandManifest("early", "OpenQueue", "Queue", busy, harness.Get[*schedulingv1beta1.Queue](e, busy).UID))
	awaitEventSaying(e.Sandbox.Env(t, "default"), "CommandIgnored", dept+" is closed")
	e.MustCLI("queue", "open", org)
	state(busy, schedulingv1beta1.QueueOpen, false)
	state(shut, schedulingv1beta1.QueueClosed, false)
}
