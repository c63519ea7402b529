package jobs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// An elastic job runs under a series of Workloads, its slices. Its pods are gated,
// and let through up to the size of the slice that is admitted.

var elasticGate = corev1.PodSchedulingGate{Name: kueue.ElasticJobGate}

func replaces(wl, old *kueue.Workload) bool {
	return wl.Annotations[kueue.WorkloadSliceReplacementForAnnotation] == kube.KeyOf(old).String()
}

// makeSlice names a new Workload, and makes it the successor of replaced unless that is nil.
func (j *job) makeSlice(wl, replaced *kueue.Workload) {
	// A job that is scaled through a child has one generation for many sizes.
	for extra := []string{strconv.FormatInt(j.object.GetGeneration(), 10)}; ; extra = append(extra, "") {
		wl.Name = claim.Name(j.row.GroupVersionKind().GroupKind(), j.object.GetName(), j.object.GetUID(), extra...)
		if _, taken := j.workloads.Get(kube.KeyOf(wl)); !taken {
			break
		}
	}
	first := wl.Name
	if replaced != nil {
		first = cmp.Or(replaced.Annotations[kueue.WorkloadSliceNameAnnotation], replaced.Name)
		metav1.SetMetaDataAnnotation(&wl.ObjectMeta, kueue.WorkloadSliceReplacementForAnnotation, kube.KeyOf(replaced).String())
		wl.Spec.PodSets = j.resized(replaced)
	}
	metav1.SetMetaDataAnnotation(&wl.ObjectMeta, kueue.ElasticJobAnnotation, "true")
	metav1.SetMetaDataAnnotation(&wl.ObjectMeta, kueue.WorkloadSliceNameAnnotation, first)
}

// resized returns wl's pod sets with the job's counts. The job's own templates hold what admission added.
func (v *view) resized(wl *kueue.Workload) []kueue.PodSet {
	resized := &kueue.Workload{Spec: kueue.WorkloadSpec{PodSets: slices.Clone(wl.Spec.PodSets)}}
	for _, set := range v.sets {
		podSetIn(resized, set.Name).Count = set.Count
	}
	return resized.Spec.PodSets
}

// resize follows the counts of a running job. next is the slice that waits to replace wl, or nil.
func (j *job) resize(ctx context.Context, wl, next *kueue.Workload) error {
	grown := slices.ContainsFunc(j.sets, func(set workload.PodSet) bool { return set.Count > podSetIn(wl, set.Name).Count })
	recount := func(slice *kueue.Workload) error {
		if j.sameCounts(slice) {
			return j.update(ctx, slice, nil)
		}
		return j.update(ctx, slice, func(spec *kueue.WorkloadSpec) { spec.PodSets = j.resized(slice) })
	}
	switch {
	case next == nil && grown:
		return j.create(ctx, wl)
	case next == nil:
		return recount(wl)
	case state.Admitted(next):
		return nil // wl is about to finish
	case !grown, j.workloads.Deleting(next), !j.fits(next), state.Reserved(next) && !j.sameCounts(next):
		return j.workloads.Discard(ctx, next)
	case state.Evicted(next) && state.Reserved(next):
		return j.release(ctx, next)
	}
	return cmp.Or(recount(next), j.update(ctx, wl, nil))
}

// ungater lifts the gates of one elastic job's pods. Its keys name first slices.
type ungater struct {
	pods     *kube.Store[*corev1.Pod]
	podsOf   func(string) []*corev1.Pod
	slicesOf func(string) []*kueue.Workload
}

func firstSlice(obj metav1.Object) (kube.Key, bool) {
	name := obj.GetAnnotations()[kueue.WorkloadSliceNameAnnotation]
	return kube.Key{Namespace: obj.GetNamespace(), Name: name}, name != ""
}

func bySlice[T object](store *kube.Store[T], controller *kube.Controller) func(string) []T {
	store.OnChange(func(old, current T) {
		if key, ok := firstSlice(kube.Either(old, current)); ok {
			controller.Enqueue(key)
		}
	})
	return store.Index("first-slice", func(obj T) []string {
		if key, ok := firstSlice(obj); ok {
			return []string{key.String()}
		}
		return nil
	})
}

func ungateElasticPods(c *kube.Cluster) {
	u := &ungater{pods: kube.Watch[*corev1.Pod](c)}
	controller := kube.NewController(c, "elastic-pods", 4, u.reconcile)
	u.podsOf, u.slicesOf = bySlice(u.pods, controller), bySlice(kube.Watch[*kueue.Workload](c), controller)
}

func (u *ungater) reconcile(ctx context.Context, key kube.Key) error {
	wl, next, _ := choose(u.slicesOf(key.String()))
	if next != nil && state.Admitted(next) {
		wl = next
	}
	if wl == nil || !state.MayRun(wl) {
		return nil
	}
	room := map[string]int32{}
	for i, set := range wl.Spec.PodSets {
		room[set.Name] = granted(wl, &wl.Spec.PodSets[i])
	}
	var gated, chosen []*corev1.Pod
	for _, pod := range u.podsOf(key.String()) {
		switch {
		case !kube.Live(pod):
		case slices.Contains(pod.Spec.SchedulingGates, elasticGate):
			gated = append(gated, pod)
		default:
			room[pod.Labels[kueue.PodSetLabel]]--
		}
	}
	slices.SortFunc(gated, func(a, b *corev1.Pod) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	for _, pod := range gated {
		if set := pod.Labels[kueue.PodSetLabel]; room[set] > 0 {
			room[set]--
			chosen = append(chosen, pod)
		}
	}
	return kube.Each(kube.InLane(ctx, kube.Urgent), chosen, func(ctx context.Context, pod *corev1.Pod) error {
		patch := fmt.Appendf(nil, `{"metadata":{"uid":%q},"spec":{"schedulingGates":[{"$patch":"delete","name":%q}]}}`, pod.UID, elasticGate.Name)
		_, err := u.pods.Patch(ctx, pod, types.StrategicMergePatchType, patch)
		return kube.UnlessGone(err)
	})
}
