package e2e

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"

	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/test/harness"
)

const ownQueue = "apiVersion: scheduling.volcano.sh/v1beta1\nkind: Queue\nmetadata: {name: $NS}\nspec: {capability: {cpu: 3}}\n"

// queuedGroup is a PodGroup of one in the test's queue.
func queuedGroup(name string, cpus int) string {
	return fmt.Sprintf("apiVersion: scheduling.volcano.sh/v1beta1\nkind: PodGroup\nmetadata: {name: %s}\nspec: {queue: $NS, minMember: 1, minResources: {cpu: %d}}\n", name, cpus)
}

func queuedPod(group string) string {
	return fmt.Sprintf(`apiVersion: v1
kind: Pod
metadata: {name: %s, annotations: {scheduling.k8s.io/group-name: %[1]s}}
spec: {schedulerName: volcano, containers: [{name: c, image: app, resources: {requests: {cpu: 1}}}]}`, group)
}

func awaitQueueState(e *harness.Env, state schedulingv1beta1.QueueState) *schedulingv1beta1.Queue {
	e.T.Helper()
	return harness.Await(e, e.Namespace, "to be "+string(state), func(q *schedulingv1beta1.Queue) bool { return q.Status.State == state })
}

func TestQueuesRootAndDefaultExist(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	for name, parent := range map[string]string{"root": "", "default": "root"} {
		q := harness.Get[*schedulingv1beta1.Queue](e, name)
		if q.Status.State != schedulingv1beta1.QueueOpen || q.Spec.Weight != 1 || q.Spec.Parent != parent || *q.Spec.Reclaimable != (name == "default") {
			t.Errorf("%s is %+v, %+v", name, q.Spec, q.Status)
		}
	}
}

func TestQueueClosesOnceItsGroupsAreGone(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	e.MustApply(ownQueue + "---\n" + queuedGroup("g", 1) + "---\n" + queuedPod("g"))
	uid := awaitQueueState(e, schedulingv1beta1.QueueOpen).UID
	harness.Await(e, "g", "to run", func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodRunning })

	e.MustApply(commandManifest("close", "CloseQueue", "Queue", e.Namespace, uid))
	awaitQueueState(e, schedulingv1beta1.QueueClosing)
	mustRefuse(t, e.Apply(queuedGroup("late", 1)), "the Queue is Closing")

	e.Must(harness.Delete[*schedulingv1beta1.PodGroup](e, "g"))
	awaitQueueState(e, schedulingv1beta1.QueueClosed)
	if pod := harness.Get[*corev1.Pod](e, "g"); pod.DeletionTimestamp != nil {
		t.Error("closing the queue stopped a running pod")
	}

	e.MustApply(commandManifest("open", "OpenQueue", "Queue", e.Namespace, uid))
	awaitQueueState(e, schedulingv1beta1.QueueOpen)
	e.MustApply(queuedGroup("late", 1))
}

func TestQueueReportsItsLoad(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	e.MustApply(ownQueue)
	for _, manifest := range []string{queuedGroup("runs", 1), queuedPod("runs"), queuedGroup("admitted", 1), queuedGroup("waits", 4)} {
		e.MustApply(manifest)
	}
	harness.Await(e, e.Namespace, "to count each phase", func(q *schedulingv1beta1.Queue) bool {
		s := q.Status
		return s.Running == 1 && s.Inqueue == 1 && s.Pending == 1 && s.Allocated.Cpu().Value() == 1
	})
	harness.Await(e, "root", "to include it", func(q *schedulingv1beta1.Queue) bool {
		return q.Status.Running >= 1 && q.Status.Allocated.Cpu().Value() >= 1
	})

	e.Must(harness.Delete[*schedulingv1beta1.PodGroup](e, "waits"))
	e.Must(harness.Delete[*corev1.Pod](e, "runs"))
	e.Must(harness.Delete[*schedulingv1beta1.PodGroup](e, "runs"))
	harness.Await(e, e.Namespace, "to let go", func(q *schedulingv1beta1.Queue) bool {
		s := q.Status
		return s.Running == 0 && s.Inqueue == 1 && s.Pending == 0 && s.Allocated.Cpu().IsZero()
	})
}

// It kills the shared manager, and so is not parallel.
func TestQueueSurvivesARestart(t *testing.T) {
	e := harness.New(t)
	e.Nodes(1)
	e.MustApply(ownQueue + "---\n" + queuedGroup("g", 1) + "---\n" + queuedPod("g"))
	e.MustApply(commandManifest("sync", "SyncQueue", "Queue", e.Namespace, awaitQueueState(e, schedulingv1beta1.QueueOpen).UID))
	busy := harness.Await(e, e.Namespace, "to report its pod", func(q *schedulingv1beta1.Queue) bool {
		return q.Status.Running == 1 && q.Status.Allocated.Cpu().Value() == 1
	})

	// A second queue is Closing, and loses its last group while the manager is down.
	other := harness.New(t)
	other.MustApply(ownQueue + "---\n" + queuedGroup("g", 1))
	other.MustApply(commandManifest("close", "CloseQueue", "Queue", other.Namespace, awaitQueueState(other, schedulingv1beta1.QueueOpen).UID))
	awaitQueueState(other, schedulingv1beta1.QueueClosing)
	e.KillManager()
	other.Must(harness.Delete[*schedulingv1beta1.PodGroup](other, "g"))
	e.StartManager()
	awaitQueueState(other, schedulingv1beta1.QueueClosed)

	// A report that was asked for after the restart comes after those that the restart caused.
	other.MustCLI("queue", "open", other.Namespace)
	other.MustApply(queuedGroup("later", 1))
	harness.Await(other, other.Namespace, "to count a new group", func(q *schedulingv1beta1.Queue) bool { return q.Status.Inqueue == 1 })
	if now := harness.Get[*schedulingv1beta1.Queue](e, e.Namespace); now.ResourceVersion != busy.ResourceVersion {
		t.Errorf("the restart rewrote a queue from %+v to %+v", busy.Status, now.Status)
	}
}
