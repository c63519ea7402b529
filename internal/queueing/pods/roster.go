package pods

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	podapi "k8s.io/kubernetes/pkg/api/v1/pod"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/claim"
)

// stage is how far a pod has come.
type stage uint8

const (
	waiting  stage = iota // behind the gate
	starting              // let through, and not ready
	ready
	leaving // deleted, but still on its node
	succeeded
	failed // or ended in any other way that leaves its work undone
)

// trait is all that decisions need to know of a pod. Pods with equal traits are
// decided on together, so a large group costs no more than a small one.
type trait struct {
	stage       stage
	role        string
	requests    string
	deleted     bool
	finalizer   bool
	parented    bool
	unretriable bool
	readyAway   bool // gated here, and ready in a MultiKueue worker
	terms       terms
}

// terms is what a pod says about its whole Workload.
type terms struct {
	queue, priorityClass, maxTime, gatedBy string
	total                                  int32
	fast, serving, prebuilt                bool
}

func traitOf(pod *corev1.Pod, role string) trait {
	total, _ := totalOf(pod) // 0 if it is missing or bad
	t := trait{
		role: role, requests: fingerprint(requestsOf(pod)),
		deleted:   pod.DeletionTimestamp != nil,
		finalizer: slices.Contains(pod.Finalizers, kueue.PodFinalizer),
		parented:  parented(pod),
		terms: terms{
			queue: pod.Labels[kueue.QueueNameLabel], priorityClass: pod.Labels[kueue.PriorityClassLabel],
			maxTime: pod.Labels[kueue.MaxExecTimeSecondsLabel], gatedBy: pod.Annotations[kueue.AdmissionGatedByAnnotation],
			total:    total,
			fast:     pod.Annotations[kueue.PodGroupFastAdmissionAnnotation] == "true",
			serving:  pod.Annotations[kueue.PodGroupServingAnnotation] == "true",
			prebuilt: claim.Prebuilt(pod) != "",
		},
	}
	t.stage = stageOf(pod, t.terms.serving)
	t.readyAway = t.stage == waiting && podapi.IsPodReady(pod)
	// A pod that was withdrawn before it ran has no say in how its group ends.
	t.unretriable = unretriable(pod) && (!t.deleted || !gated(pod))
	return t
}

func stageOf(pod *corev1.Pod, serving bool) stage {
	switch {
	case pod.Status.Phase == corev1.PodSucceeded && !serving && !interrupted(pod):
		return succeeded
	case podapi.IsPodTerminal(pod):
		return failed
	case pod.DeletionTimestamp != nil:
		// With no node, or deleted by force, no kubelet will report an end.
		if grace := pod.DeletionGracePeriodSeconds; pod.Spec.NodeName == "" || grace != nil && *grace == 0 {
			return failed
		}
		return leaving
	case gated(pod):
		return waiting
	case podapi.IsPodReady(pod):
		return ready
	}
	return starting
}

// interrupted reports whether pod was told to stop. Many programs then exit with 0.
func interrupted(pod *corev1.Pod) bool {
	return hasCondition(pod, kueue.PodTerminationTarget) || hasCondition(pod, corev1.DisruptionTarget)
}

func hasCondition(pod *corev1.Pod, kind corev1.PodConditionType) bool {
	_, c := podapi.GetPodCondition(&pod.Status, kind)
	return c != nil && c.Status == corev1.ConditionTrue
}

func gated(pod *corev1.Pod) bool {
	return slices.Contains(pod.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: kueue.AdmissionGate})
}

func unretriable(pod *corev1.Pod) bool {
	return pod.Annotations[kueue.RetriableInGroupAnnotation] == "false"
}

func groupOf(pod *corev1.Pod) string {
	return cmp.Or(pod.Annotations[kueue.PodGroupNameKey], pod.Labels[kueue.PodGroupNameKey])
}

// parented reports whether pod was held back on its parent's word. Such a pod gets no finalizer.
func parented(pod *corev1.Pod) bool {
	_, held := pod.Annotations[kueue.PodSuspendingParentAnnotation]
	return held
}

func totalOf(pod *corev1.Pod) (int32, bool) {
	total, err := strconv.ParseInt(pod.Annotations[kueue.PodGroupTotalCountAnnotation], 10, 32)
	if err != nil || total < 1 {
		return 0, false
	}
	return int32(total), true
}

func fingerprint(requests corev1.ResourceList) string {
	parts := make([]string, 0, len(requests))
	for name, amount := range requests {
		parts = append(parts, string(name)+"="+amount.String())
	}
	slices.Sort(parts)
	return strings.Join(parts, ",")
}

// roster holds the pods that share one Workload, sorted by trait.
type roster map[trait]map[types.UID]*corev1.Pod

func (r roster) add(t trait, pod *corev1.Pod) {
	if r[t] == nil {
		r[t] = map[types.UID]*corev1.Pod{}
	}
	r[t][pod.UID] = pod
}

func (r roster) remove(t trait, uid types.UID) {
	if delete(r[t], uid); len(r[t]) == 0 {
		delete(r, t)
	}
}

// where returns the part of the roster whose traits pass, without visiting a pod.
func (r roster) where(passes func(trait) bool) roster {
	part := roster{}
	for t, pods := range r {
		if passes(t) {
			part[t] = pods
		}
	}
	return part
}

func (r roster) at(stages ...stage) roster {
	return r.where(func(t trait) bool { return slices.Contains(stages, t.stage) })
}

func (r roster) count() (n int32) {
	for _, pods := range r {
		n += int32(len(pods))
	}
	return n
}

func (r roster) has(uid types.UID) bool {
	for _, pods := range r {
		if pods[uid] != nil {
			return true
		}
	}
	return false
}

// all visits the pods in no particular order.
func (r roster) all() iter.Seq[*corev1.Pod] {
	return func(yield func(*corev1.Pod) bool) {
		for _, pods := range r {
			for _, pod := range pods {
				if !yield(pod) {
					return
				}
			}
		}
	}
}

// sample returns one of the pods, or nil. Only what their traits share may be read from it.
func (r roster) sample() *corev1.Pod {
	for pod := range r.all() {
		return pod
	}
	return nil
}

// list returns the pods, oldest first.
func (r roster) list() []*corev1.Pod {
	return slices.SortedFunc(r.all(), func(a, b *corev1.Pod) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), strings.Compare(a.Name, b.Name))
	})
}

// oldest returns the n oldest pods, and visits none if n is not positive.
func (r roster) oldest(n int32) []*corev1.Pod {
	if n = min(n, r.count()); n <= 0 {
		return nil
	}
	return r.list()[:n]
}

// newest is the counterpart of oldest.
func (r roster) newest(n int32) []*corev1.Pod {
	if n = min(n, r.count()); n <= 0 {
		return nil
	}
	return r.list()[r.count()-n:]
}
