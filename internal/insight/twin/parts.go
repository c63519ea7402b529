package twin

import (
	"cmp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/engine/schedule"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/kube"
	queuedpods "fairlead.dev/fairlead/internal/queueing/pods"
	"fairlead.dev/fairlead/internal/scheduler"
)

// The kinds that scheduling is made of.
var (
	PodKind      = schema.GroupKind{Kind: "Pod"}
	GroupKind    = schema.GroupKind{Group: schedulingv1beta1.GroupName, Kind: "PodGroup"}
	WorkloadKind = schema.GroupKind{Group: kueue.GroupName, Kind: "Workload"}
	QueueKind    = schema.GroupKind{Group: schedulingv1beta1.GroupName, Kind: "Queue"}
	GangJobKind  = schema.GroupKind{Group: batchv1alpha1.GroupName, Kind: "Job"}
)

// Name returns the Subject for an object of a kind.
func Name(kind schema.GroupKind, key kube.Key) answer.Subject {
	return answer.Subject{Group: kind.Group, Kind: kind.Kind, Namespace: key.Namespace, Name: key.Name}
}

// KindOf is the first part of what Name was given.
func KindOf(s answer.Subject) schema.GroupKind { return schema.GroupKind{Group: s.Group, Kind: s.Kind} }

// KeyOf is the second.
func KeyOf(s answer.Subject) kube.Key { return kube.Key{Namespace: s.Namespace, Name: s.Name} }

// JobOf names an object's controller or, if it has none, the object. The
// Workload of a StatefulSet's or a LeaderWorkerSet's pods has only an owner.
func JobOf(kind schema.GroupKind, obj metav1.Object) answer.Subject {
	grouped := kind == WorkloadKind && obj.GetAnnotations()[kueue.IsGroupWorkloadAnnotation] == "true"
	for _, ref := range obj.GetOwnerReferences() {
		if owner := kube.OwnerKind(&ref); ref.Controller != nil && *ref.Controller || grouped && owner != PodKind {
			return Name(owner, kube.Key{Namespace: obj.GetNamespace(), Name: ref.Name})
		}
	}
	return Name(kind, kube.KeyOf(obj))
}

// JobOfGang names the job that a gang stands for.
func (t *Twin) JobOfGang(g *schedule.Gang) answer.Subject {
	key := scheduler.KeyOf(g)
	if t.Groups == nil {
		return Name(PodKind, key)
	} else if group, ok := t.Groups.Get(key); ok {
		return JobOf(GroupKind, group)
	}
	return Name(GroupKind, key)
}

// JobOfPod names the job that a pod is part of.
func (t *Twin) JobOfPod(pod *corev1.Pod) answer.Subject {
	var parts Parts
	switch t.addAbove(&parts, pod); {
	case len(parts.Workloads) > 0:
		return JobOf(WorkloadKind, parts.Workloads[0])
	case len(parts.Groups) > 0:
		return JobOf(GroupKind, parts.Groups[0])
	}
	return JobOf(PodKind, pod)
}

// Parts is what a job is to the scheduler. Each list is in order of name.
type Parts struct {
	Workloads []*kueue.Workload
	Groups    []*schedulingv1beta1.PodGroup
	Pods      []*corev1.Pod
}

// index finds objects by the Subjects that they belong to.
type index struct {
	podsOf      func(string) []*corev1.Pod
	podsIn      func(string) []*corev1.Pod
	groupsOf    func(string) []*schedulingv1beta1.PodGroup
	workloadsOf func(string) []*kueue.Workload
	unit        func(string) []*kueue.Workload
	cordoned    func(string) []*corev1.Node
}

func id(s answer.Subject) string { return s.Namespace + "/" + s.Name + "/" + s.Kind + "." + s.Group }

func owners[T kube.Object](obj T) (ids []string) {
	for _, ref := range obj.GetOwnerReferences() {
		ids = append(ids, id(Name(kube.OwnerKind(&ref), kube.Key{Namespace: obj.GetNamespace(), Name: ref.Name})))
	}
	return ids
}

func ownedBy[T kube.Object](store *kube.Store[T]) func(string) []T {
	if store == nil {
		return func(string) []T { return nil }
	}
	return store.Index("owners", owners[T])
}

// containers yields the PodGroup and the Workload that a pod names.
func containers(pod *corev1.Pod) (named []answer.Subject) {
	if name := pod.Annotations[schedulingv1beta1.GroupNameAnnotation]; name != "" {
		named = append(named, Name(GroupKind, kube.Key{Namespace: pod.Namespace, Name: name}))
	}
	if name := pod.Annotations[kueue.WorkloadAnnotation]; name != "" {
		named = append(named, Name(WorkloadKind, kube.Key{Namespace: pod.Namespace, Name: name}))
	}
	return named
}

func (t *Twin) declareIndexes() {
	t.groupsOf, t.workloadsOf, t.podsIn = ownedBy(t.Groups), ownedBy(t.Queued), t.Pods.InNamespace()
	if t.Queued != nil {
		t.unit = t.Queued.Index("queued-pods", queuedpods.UnitsOf)
	}
	t.cordoned = kube.Watch[*corev1.Node](t.Shadow.Cluster).Index("cordoned", func(node *corev1.Node) []string {
		return []string{strconv.FormatBool(node.Spec.Unschedulable)}
	})
	t.podsOf = t.Pods.Index("belongs", func(pod *corev1.Pod) []string {
		ids := owners(pod)
		for _, s := range containers(pod) {
			ids = append(ids, id(s))
		}
		return ids
	})
}

// Below returns a subject, if it is a part, and the parts that go when it is deleted.
func (t *Twin) Below(subject answer.Subject) (parts Parts) {
	t.add(&parts, subject)
	parts.Workloads, parts.Groups = append(parts.Workloads, t.workloadsOf(id(subject))...), append(parts.Groups, t.groupsOf(id(subject))...)
	parts.Pods = append(parts.Pods, t.podsOf(id(subject))...)
	for _, wl := range parts.Workloads {
		parts.Pods = append(parts.Pods, t.podsOf(id(Name(WorkloadKind, kube.KeyOf(wl))))...)
	}
	return parts.tidy()
}

// Around is Below, with the pods that a selector picks if there is one, and all that any of these wait under.
func (t *Twin) Around(subject answer.Subject, selector labels.Selector) Parts {
	parts := t.Below(subject)
	if len(parts.Pods) == 0 && selector != nil {
		parts.Pods = slices.DeleteFunc(t.podsIn(subject.Namespace), func(pod *corev1.Pod) bool { return !selector.Matches(labels.Set(pod.Labels)) })
	}
	for _, wl := range parts.Workloads {
		parts.Groups = append(parts.Groups, t.groupsOf(id(JobOf(WorkloadKind, wl)))...)
	}
	for _, group := range parts.Groups {
		parts.Workloads = append(parts.Workloads, t.workloadsOf(id(JobOf(GroupKind, group)))...)
	}
	for _, pod := range parts.Pods {
		t.addAbove(&parts, pod)
	}
	return parts.tidy()
}

func (t *Twin) addAbove(parts *Parts, pod *corev1.Pod) {
	for _, s := range containers(pod) {
		t.add(parts, s)
	}
	parts.Workloads = append(parts.Workloads, t.workloadsOf(id(Name(PodKind, kube.KeyOf(pod))))...)
	// A pod behind the gate does not name its Workload yet, and need not own it.
	if unit := queuedpods.UnitOf(pod); unit != "" && t.unit != nil {
		parts.Workloads = append(parts.Workloads, t.unit(unit)...)
	}
}

func (t *Twin) add(parts *Parts, s answer.Subject) {
	obj, ok := t.Shadow.Lookup(KindOf(s), KeyOf(s))
	if !ok {
		return
	}
	switch obj := obj.(type) {
	case *corev1.Pod:
		parts.Pods = append(parts.Pods, obj)
	case *schedulingv1beta1.PodGroup:
		parts.Groups = append(parts.Groups, obj)
	case *kueue.Workload:
		parts.Workloads = append(parts.Workloads, obj)
	}
}

func (p Parts) tidy() Parts {
	return Parts{distinct(p.Workloads), distinct(p.Groups), distinct(p.Pods)}
}

func distinct[T kube.Object](objects []T) []T {
	slices.SortFunc(objects, func(a, b T) int { return cmp.Compare(a.GetName(), b.GetName()) })
	return slices.CompactFunc(objects, func(a, b T) bool { return a.GetName() == b.GetName() })
}

// Cordoned returns the nodes that are marked unschedulable.
func (t *Twin) Cordoned() []*corev1.Node { return t.cordoned("true") }

// Templates returns where a queued job has the templates of its pods.
func (t *Twin) Templates(job *kube.Unstructured) []workload.Path {
	return t.Drafter.Templates(t.ctx, job)
}

// Unqueueable says why a job that should have a Workload cannot, or returns nil.
func (t *Twin) Unqueueable(job *kube.Unstructured) (err error) {
	if t.Drafter != nil {
		_, err = t.Drafter.Draft(t.ctx, job)
	}
	return err
}
