package lifecycle

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
)

// Slot is a pod's place in its Job.
type Slot struct {
	Task  string
	Index int
}

// SlotOf reads a pod's place from its name, which unlike its labels cannot be edited.
func SlotOf(job, pod string) (Slot, bool) {
	rest, named := strings.CutPrefix(pod, job+"-")
	dash := strings.LastIndexByte(rest, '-')
	index, err := strconv.Atoi(rest[dash+1:])
	if !named || dash < 1 || err != nil || index > maxIndex {
		return Slot{}, false
	}
	return Slot{rest[:dash], index}, true
}

// Pod is a pod that a Job owns, as last seen.
type Pod struct {
	Object *corev1.Pod
	Slot
	// Gone is set once the pod no longer exists. It must still be shown to Decide
	// until a Plan made with it has been stored or has needed no storing.
	Gone bool
	Signs
}

// Signs is all that decisions read from a pod's changing state. A change to
// anything else needs no decision.
type Signs struct {
	// phase never ends for a pod that was cut short by its deletion, whatever
	// its containers exit with.
	phase    corev1.PodPhase
	leaving  bool
	rejected bool
	ready    bool
	restarts int32
}

// See brings p up to date with a later state of the same pod.
func (p *Pod) See(pod *corev1.Pod) {
	p.Object = pod
	p.leaving = pod.DeletionTimestamp != nil || slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		// Kubernetes fails the pods of a removed node just before it deletes them.
		return c.Type == corev1.DisruptionTarget && c.Reason == "DeletionByPodGC"
	})
	if p.ended() {
		return
	}
	p.phase = cmp.Or(pod.Status.Phase, corev1.PodPending)
	if end := p.endedAt(); p.ended() && pod.DeletionTimestamp != nil && (end.IsZero() || !end.Before(p.deletedAt())) {
		p.phase = corev1.PodRunning
	}
	p.rejected = p.phase == corev1.PodFailed && rejected(pod)
	p.ready, p.restarts = p.phase == corev1.PodRunning, 0
	for _, c := range pod.Status.ContainerStatuses {
		p.ready = p.ready && c.Ready
		p.restarts += c.RestartCount
	}
	for _, c := range pod.Status.InitContainerStatuses {
		p.restarts += c.RestartCount
	}
}

func (p *Pod) ended() bool { return p.phase == corev1.PodSucceeded || p.phase == corev1.PodFailed }

func (p *Pod) departing() bool { return p.leaving || p.Gone }

// endedAt is when the last container exited, or zero.
func (p *Pod) endedAt() (last time.Time) {
	for _, c := range slices.Concat(p.Object.Status.InitContainerStatuses, p.Object.Status.ContainerStatuses) {
		if end := c.State.Terminated; end != nil && end.FinishedAt.After(last) {
			last = end.FinishedAt.Time
		}
	}
	return last
}

// deletedAt is when someone asked for the pod's deletion, or zero.
func (p *Pod) deletedAt() time.Time {
	if p.Object.DeletionTimestamp == nil {
		return time.Time{}
	}
	return p.Object.DeletionTimestamp.Add(-time.Duration(ptr.Deref(p.Object.DeletionGracePeriodSeconds, 0)) * time.Second)
}

// exitCode is that of the first container in the spec, or 0. The kubelet sorts statuses by name.
func (p *Pod) exitCode() int32 {
	for _, c := range p.Object.Status.ContainerStatuses {
		if c.Name == p.Object.Spec.Containers[0].Name && c.State.Terminated != nil {
			return c.State.Terminated.ExitCode
		}
	}
	return 0
}

// predates reports whether the pod was made for an earlier version of its Job.
func (p *Pod) predates(version int32) bool {
	own, err := strconv.ParseInt(p.Object.Annotations[batchv1alpha1.JobVersionAnnotation], 10, 32)
	return err == nil && int32(own) < version
}

// rejected reports whether a failed pod was turned away by its kubelet before it started.
func rejected(pod *corev1.Pod) bool {
	status := &pod.Status
	started := slices.ContainsFunc(slices.Concat(status.InitContainerStatuses, status.ContainerStatuses), func(c corev1.ContainerStatus) bool {
		return c.RestartCount > 0 || c.State.Running != nil || c.State.Terminated != nil && !c.State.Terminated.StartedAt.IsZero()
	})
	return !started && (strings.HasPrefix(status.Message, "Pod was rejected") || strings.HasPrefix(status.Reason, "OutOf") ||
		slices.Contains([]string{"UnexpectedAdmissionError", "NodeAffinity", "NodePorts", "TaintToleration", "TopologyAffinityError"}, status.Reason))
}
