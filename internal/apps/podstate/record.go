package podstate

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/owners"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/apps/statefulset"
	"fairlead.dev/fairlead/internal/kube"
)

type recorder struct {
	*states
	workloads workloads
	nodes     *kube.Store[*corev1.Node]
	pods      *kube.Store[*corev1.Pod]
	owned     func(metav1.Object) []*corev1.Pod
	queue     *kube.Controller
}

// Lead declares the controllers.
func Lead(c *kube.Cluster, s settings.Settings) {
	r := &recorder{
		states: shared(c, s), nodes: kube.Watch[*corev1.Node](c), pods: kube.Watch[*corev1.Pod](c),
		workloads: workloads{kube.Watch[*appsv1.StatefulSet](c), kube.Watch[*v1beta1.StatefulSet](c), owners.For(c)},
	}
	r.owned, r.queue = r.pods.ByController(), kube.NewController(c, "persistentpodstates", 4, r.reconcile)
	generator := newGenerator(r.states, r.workloads)
	changed := func(namespace string, workload owners.Ref) {
		if p := r.of(namespace, workload); p != nil {
			r.queue.Enqueue(kube.KeyOf(p))
		}
	}
	inNamespace := func(namespace string) {
		for _, p := range r.inNamespace(namespace) {
			r.queue.Enqueue(kube.KeyOf(p))
		}
	}
	r.store.OnChange(func(old, current *state) {
		p := kube.Either(old, current)
		if r.queue.Enqueue(kube.KeyOf(p)); metav1.GetControllerOfNoCopy(p) != nil || current == nil {
			generator.check(p.Namespace, targetOf(p))
		}
	})
	set := func(obj metav1.Object, apiVersion string) {
		ref := owners.Ref{APIVersion: apiVersion, Kind: nativeKind.Kind, Name: obj.GetName()}
		if changed(obj.GetNamespace(), ref); asks(obj) || r.of(obj.GetNamespace(), ref) != nil {
			generator.check(obj.GetNamespace(), ref)
		}
	}
	r.workloads.native.OnChange(func(old, current *appsv1.StatefulSet) {
		set(kube.Either(old, current), nativeKind.GroupVersion().String())
	})
	r.workloads.advanced.OnChange(func(old, current *v1beta1.StatefulSet) {
		set(kube.Either(old, current), advancedKind.GroupVersion().String())
	})
	r.workloads.others.OnChange(inNamespace)
	r.pods.OnChange(func(old, current *corev1.Pod) {
		pod := kube.Either(old, current)
		owner, owned := controllerOf(pod)
		if !owned || current != nil && !podutil.IsPodReady(current) {
			return
		}
		// Listed kinds are heard of through their pods, and so are not watched while they have none.
		if changed(pod.Namespace, owner); r.custom(owner.GroupKind()) {
			generator.check(pod.Namespace, owner)
		}
	})
	r.nodes.OnChange(func(old, node *corev1.Node) {
		if node != nil && (old == nil || !maps.Equal(old.Labels, node.Labels)) {
			for _, p := range r.store.List() {
				r.queue.EnqueueAfter(kube.KeyOf(p), kube.ReportDelay)
			}
		}
	})
}

func (r *recorder) reconcile(ctx context.Context, key kube.Key) error {
	p, exists := r.store.Get(key)
	if !exists {
		return nil
	}
	target, err := r.workloads.get(ctx, p.Namespace, targetOf(p))
	if err != nil {
		r.cluster.Warn(p, "FailedGetTarget", err.Error())
		return err
	}
	updated := *p
	if updated.Status = (v1alpha1.PersistentPodStateStatus{ObservedGeneration: p.Generation}); target != nil {
		updated.Status.PodStates = r.records(p, target)
	}
	if equality.Semantic.DeepEqual(updated.Status, p.Status) {
		return nil
	}
	_, err = r.store.UpdateStatus(ctx, &updated)
	return kube.UnlessGone(err)
}

func (r *recorder) records(p *state, target *workload) map[string]v1alpha1.PodState {
	records := map[string]v1alpha1.PodState{}
	maps.Copy(records, p.Status.PodStates)
	topology, annotations := slices.Clone(requiredKeys(p)), []string{}
	for _, preferred := range p.Spec.PreferredPersistentTopology {
		topology = append(topology, preferred.Preference.NodeTopologyKeys...)
	}
	for _, annotation := range p.Spec.PersistentPodAnnotations {
		annotations = append(annotations, annotation.Key)
	}
	present := map[string]bool{}
	for _, pod := range r.owned(target) {
		present[pod.Name] = true
		if node, ok := r.nodes.Get(kube.Key{Name: pod.Spec.NodeName}); ok && podutil.IsPodReady(pod) && pod.DeletionTimestamp == nil {
			records[pod.Name] = v1alpha1.PodState{NodeName: node.Name, NodeTopologyLabels: pick(node.Labels, topology), Annotations: pick(pod.Annotations, annotations)}
		}
	}
	// Nothing is forgotten unless it is known which pods are wanted.
	if wanted, err := statefulset.Ordinals(&target.spec); err == nil && target.spec.Replicas != nil &&
		p.Spec.PersistentPodStateRetentionPolicy != v1alpha1.PersistentPodStateRetentionPolicyWhenDeleted {
		maps.DeleteFunc(records, func(name string, _ v1alpha1.PodState) bool {
			ordinal, err := strconv.Atoi(name[strings.LastIndexByte(name, '-')+1:])
			return err == nil && !present[name] && !wanted.Has(ordinal)
		})
	}
	return records
}
