package sidecarset

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/inplace"
)

// noVersion is what an idle twin has as its own version, and a lone worker as its peer's.
const noVersion = "0"

// pair is a hot sidecar's twins within a pod.
type pair struct {
	pod          *corev1.Pod
	worker, idle *corev1.Container
}

func pairOf(pod *corev1.Pod, c *v1beta1.SidecarContainer) (pair, bool) {
	if !hot(c) {
		return pair{}, false
	}
	names := twinsOf(c.Name)
	if entry[string](pod.Annotations[workingTwinKey], c.Name) == names[1] {
		slices.Reverse(names[:])
	}
	p := pair{pod, containerNamed(pod.Spec.Containers, names[0]), containerNamed(pod.Spec.Containers, names[1])}
	return p, p.worker != nil && p.idle != nil
}

// handingOver reports whether the idle twin still runs the image before.
func (p pair) handingOver() bool {
	version := p.pod.Annotations[altVersionPrefix+p.worker.Name]
	return version != "" && version != noVersion
}

func (p pair) handedOver() bool {
	return p.handingOver() && podutil.GetExistingContainerStatus(p.pod.Status.ContainerStatuses, p.worker.Name).Ready
}

// standing is where a pod is with one set.
type standing struct {
	hash, revision string
	// upgradable is whether only images set it apart from the latest edition.
	upgradable bool
	// touched is whether it has ever been upgraded, and busy whether that is still under way.
	touched, busy bool
	// retirable is whether a hot sidecar's old twin can now be emptied.
	retirable bool
}

func standingOf(s *set, pod *corev1.Pod) standing {
	r, state := entry[record](pod.Annotations[hashKey], s.Name), entry[inplace.State](pod.Annotations[upgradeStateKey], s.Name)
	landed := state.Landed(pod)
	at := standing{
		hash: r.Hash, revision: r.Revision, touched: state.Revision != "", busy: !landed,
		upgradable: r.Hash == s.latest.hash || entry[record](pod.Annotations[hashWithoutImageKey], s.Name).Hash == s.latest.hashWithoutImage,
	}
	for i := range s.Spec.Containers {
		c := &s.Spec.Containers[i]
		if p, ok := pairOf(pod, c); ok {
			at.busy, at.retirable = at.busy || p.handingOver(), at.retirable || landed && p.handedOver()
		} else if hot(c) || containerNamed(pod.Spec.Containers, c.Name) == nil {
			at.upgradable = false
		}
	}
	return at
}

// swap changes the images of a copy of a pod, and records it.
type swap struct {
	set   *set
	pod   *corev1.Pod
	state inplace.State
}

func newSwap(s *set, pod *corev1.Pod, now metav1.Time) *swap {
	w := &swap{set: s, pod: pod.DeepCopy(), state: inplace.State{Revision: s.latest.hash, UpdateTimestamp: now}}
	if earlier := entry[inplace.State](pod.Annotations[upgradeStateKey], s.Name); !earlier.Landed(pod) {
		w.state.LastContainerStatuses = earlier.LastContainerStatuses
	}
	return w
}

func (w *swap) change(c *corev1.Container, image string) {
	if c.Image != image {
		w.state.Record(w.pod, c.Name)
		c.Image = image
		annotateEntry(w.pod, upgradeStateKey, w.set.Name, w.state)
	}
}

// upgraded returns an upgradable pod with the images of e, the set's latest edition.
func upgraded(s *set, e edition, pod *corev1.Pod, now metav1.Time) (*corev1.Pod, error) {
	w := newSwap(s, pod, now)
	for i := range e.Containers {
		c := &e.Containers[i]
		p, twinned := pairOf(w.pod, c)
		if !twinned {
			w.change(containerNamed(w.pod.Spec.Containers, c.Name), c.Image)
			continue
		}
		if p.worker.Image == c.Image {
			continue
		}
		// After a handover that failed, the old twin still does the work, and must be left to it.
		if !p.handingOver() {
			p.worker, p.idle = p.idle, p.worker
		}
		w.change(p.worker, c.Image)
		annotateEntry(w.pod, workingTwinKey, c.Name, p.worker.Name)
		marks := w.pod.Annotations
		marks[versionPrefix+p.worker.Name], marks[altVersionPrefix+p.idle.Name] = s.ResourceVersion, s.ResourceVersion
		marks[altVersionPrefix+p.worker.Name] = marks[versionPrefix+p.idle.Name]
	}
	e.stamp(w.pod, s.Name, now)
	return w.pod, patchAnnotations(w.pod, e.PatchPodMetadata)
}

// retired returns a retirable pod with its old twins emptied.
func retired(s *set, pod *corev1.Pod, now metav1.Time) *corev1.Pod {
	w := newSwap(s, pod, now)
	for i := range s.Spec.Containers {
		c := &s.Spec.Containers[i]
		if p, ok := pairOf(w.pod, c); ok && p.handedOver() {
			w.change(p.idle, c.UpgradeStrategy.HotUpgradeEmptyImage)
			w.pod.Annotations[versionPrefix+p.idle.Name], w.pod.Annotations[altVersionPrefix+p.worker.Name] = noVersion, noVersion
		}
	}
	return w.pod
}

// verdictOn returns what a pod's condition says of whether a set can upgrade it: true, false or nothing.
func verdictOn(pod *corev1.Pod, set string) string {
	if _, stored := podutil.GetPodCondition(&pod.Status, upgradableCondition); stored != nil {
		return string(entries(stored.Message)[set])
	}
	return ""
}

// flagged returns the pod with its condition saying whether a set can upgrade it.
func flagged(pod *corev1.Pod, set string, upgradable bool, now metav1.Time) *corev1.Pod {
	condition := corev1.PodCondition{Type: upgradableCondition}
	if _, stored := podutil.GetPodCondition(&pod.Status, upgradableCondition); stored != nil {
		condition = *stored
	}
	was := condition.Status
	condition.Message = withEntry(condition.Message, set, upgradable)
	condition.Status, condition.Reason = corev1.ConditionTrue, "AllSidecarsetUpgradable"
	for _, verdict := range entries(condition.Message) {
		if string(verdict) == "false" {
			condition.Status, condition.Reason = corev1.ConditionFalse, "UpdateImmutableField"
		}
	}
	if condition.Status != was {
		condition.LastTransitionTime = now
	}
	pod = pod.DeepCopy()
	pod.Status.Conditions = append(slices.DeleteFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == upgradableCondition }), condition)
	return pod
}
