package pods

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"gomodules.xyz/jsonpatch/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
)

// Delegator gives MultiKueue the pods and parents that it runs in other clusters. Here their pods stay gated.
type Delegator struct{ c *controller }

// Unit is what one Workload stands for: pods, or else a replica of a parent.
type Unit struct {
	Resource kube.Resource
	Pods     []*corev1.Pod
	Grouped  bool
	// Parent may be shared, and is nil while it is not in the cache.
	Parent *kube.Unstructured
	// First is the Workload of the parent's first replica, if there is one.
	First *kueue.Workload
	Index int
}

// Resource is where pods are kept.
var Resource = kube.ResourceOf(podKind)

// Resources lists the kinds that a Unit can be of.
func (d Delegator) Resources() []kube.Resource {
	all := []kube.Resource{Resource}
	for _, p := range parents {
		if p.replicas != nil {
			all = append(all, p.resource)
		}
	}
	return all
}

// OnChange calls changed, which must not block, with a Workload that has admission
// checks whenever its Unit may have changed. It must be called before the cluster starts.
func (d Delegator) OnChange(changed func(*kueue.Workload)) { d.c.stepped = changed }

// Unit returns nil unless wl is for queued pods.
func (d Delegator) Unit(wl *kueue.Workload) *Unit {
	a, ours := addressOf(wl)
	if !ours {
		return nil
	} else if a.form != replica {
		u := &Unit{Resource: Resource, Grouped: a.form == group}
		d.c.census.read(a.key(), func(pods roster) { u.Pods = pods.list() })
		return u
	}
	u := &Unit{Resource: a.parent.resource, Index: a.index}
	if find := d.c.parents[a.parent]; find != nil {
		if obj := find(kube.Key{Namespace: a.namespace, Name: a.name}); obj != nil && ownedBy(wl, obj) {
			u.Parent, a.index = obj, 0
			for _, first := range d.c.claimed(a.key().String()) {
				if ownedBy(first, obj) {
					u.First = first
				}
			}
		}
	}
	return u
}

// SetStatus replaces the status of a pod, if the pod is unchanged.
func (d Delegator) SetStatus(ctx context.Context, pod *corev1.Pod, status *corev1.PodStatus) error {
	if equality.Semantic.DeepEqual(&pod.Status, status) {
		return nil
	}
	patch, err := json.Marshal([]jsonpatch.Operation{
		jsonpatch.NewOperation("replace", "/metadata/resourceVersion", pod.ResourceVersion),
		jsonpatch.NewOperation("add", "/status", status),
	})
	if err == nil {
		_, err = d.c.pods.Patch(ctx, pod, types.JSONPatchType, patch, "status")
	}
	return kube.UnlessGone(err)
}

// Copy returns a waiting pod as a worker should get it, for a Workload there that may be for only what is left of a group.
func Copy(pod *corev1.Pod, wl *kueue.Workload) *corev1.Pod {
	pod = pod.DeepCopy()
	spec := &pod.Spec
	spec.SchedulingGates = slices.DeleteFunc(spec.SchedulingGates, ownGate)
	// The worker's admission works out the first three, and only this cluster's controllers answer the gates.
	spec.Priority, spec.PreemptionPolicy, spec.Overhead, spec.ReadinessGates, spec.EphemeralContainers = nil, nil, nil, nil, nil
	if size, _ := totalOf(pod); groupOf(pod) != "" && size != total(wl.Spec.PodSets) {
		pod.Annotations[kueue.PodGroupTotalCountAnnotation] = strconv.Itoa(int(total(wl.Spec.PodSets)))
		delete(pod.Annotations, kueue.PodGroupPodIndexLabelAnnotation)
		delete(pod.Labels, kueue.PodGroupPodIndexLabel)
	}
	return &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: podKind.Version, Kind: podKind.Kind},
		ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, Labels: pod.Labels, Annotations: pod.Annotations},
		Spec:       *spec,
	}
}

// Withdrawn reports whether a pod was stopped from outside, so that its end says nothing of its work.
func Withdrawn(pod *corev1.Pod) bool {
	return hasCondition(pod, kueue.PodTerminationTarget) || pod.DeletionTimestamp != nil && stageOf(pod, false) != succeeded
}

// sent reports whether a manager has sent obj to this cluster.
func sent(obj metav1.Object) bool { return obj.GetLabels()[kueue.MultiKueueOriginLabel] != "" }
