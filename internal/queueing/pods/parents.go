package pods

import (
	"fmt"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	kruisealpha "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	kruisebeta "fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/config"
)

// parent is a kind that has no switch to suspend it, so its pods are queued instead.
type parent struct {
	// framework is the kind's name in the configuration and in its pods' annotation.
	framework string
	resource  kube.Resource
	template  workload.Path
	// labels are put on the templates. They, and the marks that go with them, are
	// exactly Kueue's: any other change to a template would restart its pods.
	labels      map[string]string
	annotations map[string]string
	// handsDown says that the templates repeat the parent's queue and priority.
	handsDown bool
	// replicas is nil if each pod gets a Workload of its own.
	replicas *replicas
}

// replicas describes a parent whose pods are admitted in groups.
type replicas struct {
	// count is how many groups there are; if empty, one. Each has size pods,
	// the first of which is made from leader, if that template exists.
	count, size, leader workload.Path
	// pauses says that size may go to zero and back. Otherwise it is fixed.
	pauses bool
	// indexLabel numbers the pods of a group.
	indexLabel string
	// locate finds a pod's place from the pod alone.
	locate func(*corev1.Pod) (parent, index, role string)
}

var parents = []*parent{{
	framework: config.FrameworkDeployment, resource: kube.ResourceOf(appsv1.SchemeGroupVersion.WithKind("Deployment")),
	template: "spec.template", labels: map[string]string{kueue.ManagedLabel: "true"}, handsDown: true,
}, {
	framework: config.FrameworkStatefulSet, resource: statefulSets,
	template: "spec.template",
	replicas: &replicas{size: "spec.replicas", pauses: true, indexLabel: appsv1.PodIndexLabel, locate: locateInStatefulSet},
}, {
	framework: config.FrameworkLeaderWorkerSet,
	resource:  kube.ResourceOf(schema.GroupVersionKind{Group: "leaderworkerset.x-k8s.io", Version: "v1", Kind: "LeaderWorkerSet"}),
	template:  "spec.leaderWorkerTemplate.workerTemplate", annotations: map[string]string{kueue.PodGroupServingAnnotation: "true"}, handsDown: true,
	replicas: &replicas{
		count: "spec.replicas", size: "spec.leaderWorkerTemplate.size", leader: "spec.leaderWorkerTemplate.leaderTemplate",
		indexLabel: "leaderworkerset.sigs.k8s.io/worker-index", locate: locateInLeaderWorkerSet,
	},
}, {
	framework: config.FrameworkCloneSet, resource: kube.ResourceOf(kruisealpha.SchemeGroupVersion.WithKind("CloneSet")),
	template: "spec.template", labels: map[string]string{kueue.ManagedLabel: "true"}, handsDown: true,
}, {
	framework: config.FrameworkAdvancedStatefulSet, resource: kube.ResourceOf(kruisebeta.SchemeGroupVersion.WithKind("StatefulSet")),
	template: "spec.template", labels: map[string]string{kueue.ManagedLabel: "true"}, handsDown: true,
}}

var statefulSets = kube.ResourceOf(appsv1.SchemeGroupVersion.WithKind("StatefulSet"))

const (
	leaderRole = "leader"
	workerRole = "worker"
	// maxReplicas bounds the Workloads of one parent.
	maxReplicas = 10000
)

func locateInStatefulSet(pod *corev1.Pod) (parent, index, role string) {
	if ref := kube.ControllerOf(pod, statefulSets.GroupKind()); ref != nil {
		parent = ref.Name
	}
	return parent, "0", kueue.DefaultPodSetName
}

func locateInLeaderWorkerSet(pod *corev1.Pod) (parent, index, role string) {
	const prefix = "leaderworkerset.sigs.k8s.io/"
	if role = leaderRole; pod.Annotations[prefix+"leader-name"] != "" {
		role = workerRole
	}
	return pod.Labels[prefix+"name"], pod.Labels[prefix+"group-index"], role
}

func parentNamed(framework string) *parent {
	for _, p := range parents {
		if p.framework == framework {
			return p
		}
	}
	return nil
}

// templates returns obj's pod templates, the leader's first. The last has the count of a whole replica.
func (p *parent) templates(obj *kube.Unstructured) ([]workload.PodSet, error) {
	rules := []workload.PodSetRule{{Name: kueue.DefaultPodSetName, Template: p.template}}
	if r := p.replicas; r != nil {
		if rules[0].Count = r.size; r.leader.Get(obj.Object) != nil {
			rules[0].Name = workerRole
			rules = []workload.PodSetRule{{Name: leaderRole, Template: r.leader}, rules[0]}
		}
	}
	return (&workload.Row{PodSets: rules}).Read(obj.Object, nil)
}

// holder returns the framework on whose word obj's pods are held back, or "".
func (p *parent) holder(obj *kube.Unstructured) string {
	template, _ := p.template.Get(obj.Object).(workload.Object)
	framework, _, _ := unstructured.NestedString(template, "metadata", "annotations", kueue.PodSuspendingParentAnnotation)
	return framework
}

// count returns how many replicas obj has.
func (p *parent) count(obj *kube.Unstructured) (int, *field.Error) {
	value := p.replicas.count.Get(obj.Object)
	if value == nil {
		return 1, nil
	}
	if n, ok := value.(int64); ok && n >= 0 && n <= maxReplicas {
		return int(n), nil
	}
	return 0, field.Invalid(p.replicas.count.Field(), fmt.Sprintf("%.80s", fmt.Sprint(value)), fmt.Sprintf("must be from 0 to %d in a queue", maxReplicas))
}

// order describes one of obj's replicas.
func (p *parent) order(obj *kube.Unstructured, index int) (*order, error) {
	templates, err := p.templates(obj)
	if err != nil {
		return nil, err
	}
	count, bad := p.count(obj)
	return &order{parent: obj, sets: p.podSets(templates), spare: bad == nil && index >= count}, nil
}

// podSets returns those of one replica.
func (p *parent) podSets(templates []workload.PodSet) (sets []kueue.PodSet) {
	for _, t := range templates {
		if t.Name == workerRole {
			t.Count = max(0, t.Count-1)
		}
		sets = append(sets, podSetFrom(t.Name, t.Count, &t.Template, p.replicas.indexLabel))
	}
	return sets
}

// describe makes a new Workload that of one of obj's replicas.
func (p *parent) describe(wl *kueue.Workload, obj metav1.Object, index int) {
	metav1.SetMetaDataAnnotation(&wl.ObjectMeta, kueue.JobOwnerGVKAnnotation, p.resource.String())
	metav1.SetMetaDataAnnotation(&wl.ObjectMeta, kueue.JobOwnerNameAnnotation, obj.GetName())
	if p.replicas.count != "" {
		wl.Name = claim.Name(p.resource.GroupKind(), fmt.Sprintf("%s-%d", obj.GetName(), index), obj.GetUID())
		metav1.SetMetaDataAnnotation(&wl.ObjectMeta, kueue.ComponentWorkloadIndexAnnotation, strconv.Itoa(index))
	}
}

// own makes obj an owner of wl, and not its controller: after a handback, Kueue
// would take a Workload that has one for another job's, and delete the pods.
func (p *parent) own(wl *kueue.Workload, obj metav1.Object) {
	claim.Own(wl, obj, p.resource.GroupVersionKind)
	ref := metav1.GetControllerOfNoCopy(wl)
	ref.Controller, ref.BlockOwnerDeletion = nil, nil
}
