package why

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	podstate "k8s.io/kubernetes/pkg/api/v1/pod"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/twin"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// followPods is for a subject that neither engine holds back. stored is its parts before the trial, and parts after.
func (q *inquiry) followPods(stored, parts twin.Parts) {
	started := q.started != nil && q.started(q.trial)
	if gang := q.gangOf(parts); gang != nil {
		_, placed := q.trial.Starts[q.twin.JobOfGang(gang)]
		started = started || placed
	}
	q.started, q.ideas = nil, nil
	live := slices.DeleteFunc(slices.Clone(stored.Pods), podstate.IsPodTerminal)
	unplaced := slices.DeleteFunc(slices.Clone(live), func(pod *corev1.Pod) bool {
		p := q.twin.Pod(string(pod.UID))
		return pod.Spec.NodeName != "" || pod.DeletionTimestamp != nil || p != nil && p.Spec().State > schedule.Waiting
	})
	pending := slices.DeleteFunc(slices.Clone(live), func(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodRunning })
	workers := workersOf(stored.Workloads)
	switch ending := q.ending(stored); {
	case ending != "" && len(live) == 0:
		q.State, q.Summary = answer.Finished, ending
	case len(workers) > 0:
		q.State, q.Summary = answer.Running, "it was sent to MultiKueueCluster "+strings.Join(workers, ", ")
	case started:
		q.State, q.Summary = answer.Starting, "nothing holds it back"
		q.noteEvictions()
	case len(unplaced) > 0:
		q.unplaced(unplaced)
	case len(pending) > 0:
		q.State, q.Summary = answer.Starting, fmt.Sprintf("%d of %s yet to start on their nodes", len(pending), explain.Count(len(live), "pod"))
		for _, c := range slices.Concat(pending[0].Status.InitContainerStatuses, pending[0].Status.ContainerStatuses) {
			if w := c.State.Waiting; w != nil && w.Reason != "PodInitializing" {
				q.note(answer.Pods, fmt.Sprintf("container %s of %s: %s", c.Name, pending[0].Name, cmp.Or(w.Message, w.Reason)))
			}
		}
	case len(live) > 0:
		q.State, q.Summary = answer.Running, explain.Count(len(live), "pod")+" running"
	case slices.ContainsFunc(stored.Workloads, state.MayRun):
		q.State, q.Summary = answer.Running, "it is admitted"
	default:
		q.idle()
	}
}

// workersOf names the clusters that run Workloads in this one's stead.
func workersOf(workloads []*kueue.Workload) (names []string) {
	for _, wl := range workloads {
		if state.MayRun(wl) && wl.Status.ClusterName != "" {
			names = append(names, wl.Status.ClusterName)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (q *inquiry) noteEvictions() {
	var victims []string
	for _, e := range q.trial.Evictions {
		if e.For == q.job || e.For == q.Subject {
			victims = append(victims, explain.Count(e.Pods, "pod")+" of "+q.name(e.Job))
		}
	}
	if len(victims) > 0 {
		q.note(answer.Preempt, "it evicts:", victims[:min(len(victims), maxShown)]...)
	}
}

// ending says how a subject has ended, or returns "".
func (q *inquiry) ending(parts twin.Parts) string {
	if phase, _, _ := unstructured.NestedString(q.Object.Object, "status", "state", "phase"); slices.Contains([]string{"Completed", "Failed", "Terminated"}, phase) {
		return "it is " + phase
	}
	for _, c := range each(q.Object.Object, "status", "conditions") {
		if kind := fmt.Sprint(c["type"]); c["status"] == "True" && slices.Contains([]string{"Complete", "Completed", "Succeeded", "Failed"}, kind) {
			return "it is " + kind
		}
	}
	if len(parts.Workloads) > 0 && !slices.ContainsFunc(parts.Workloads, func(wl *kueue.Workload) bool { return !state.Finished(wl) }) {
		return "its Workload has finished: " + state.True(parts.Workloads[0], kueue.WorkloadFinished).Reason
	}
	if len(parts.Pods) > 0 && (q.Subject.Kind == twin.PodKind.Kind || q.Subject.Kind == twin.GroupKind.Kind) {
		return "its pods have ended"
	}
	return ""
}

// unplaced is for pods that Fairlead's scheduler is not asked to place, or not yet.
func (q *inquiry) unplaced(pods []*corev1.Pod) {
	pod := pods[0]
	q.Since = pod.CreationTimestamp.Time
	if gates := pod.Spec.SchedulingGates; len(gates) > 0 {
		text := fmt.Sprintf("pod %s has the scheduling gate %s", pod.Name, gates[0].Name)
		q.block(answer.Pods, "waiting for a gate to be lifted: "+text, text)
		return
	}
	word := "it has said nothing yet"
	if _, c := podstate.GetPodCondition(&pod.Status, corev1.PodScheduled); c != nil && c.Message != "" {
		word = c.Message
	}
	text := fmt.Sprintf("%s left to %s", explain.Count(len(pods), "pod"), cmp.Or(pod.Spec.SchedulerName, corev1.DefaultSchedulerName))
	q.block(answer.Placement, "waiting for nodes: "+text+": "+word, text, word)
}

// idle is for a subject that has nothing to schedule.
func (q *inquiry) idle() {
	text := "it has no pods, PodGroup or Workload"
	suspended, _, _ := unstructured.NestedBool(q.Object.Object, "spec", "suspend")
	if err := q.twin.Unqueueable(q.Object); err != nil {
		text = "it cannot be queued: " + err.Error()
	} else if phase, _, _ := unstructured.NestedString(q.Object.Object, "status", "state", "phase"); suspended || phase == "Aborted" {
		text = "it is suspended, and no queue will resume it"
	}
	q.block(answer.Job, "waiting for its controller: "+text, text)
}
