package clusters

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	workv1alpha1 "fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/templates"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// departureCheck is how often a leaving cluster's Works and bindings are looked through.
const departureCheck = 250 * time.Millisecond

// keeper gives each Cluster an execution namespace, and empties it when the cluster leaves.
type keeper struct {
	hub             *kube.Cluster
	controller      *kube.Controller
	clusters        store
	namespaces      *kube.Store[*corev1.Namespace]
	works           *kube.Store[*workv1alpha1.Work]
	worksIn         func(namespace string) []*workv1alpha1.Work
	bindings        *kube.Store[*work.ResourceBinding]
	clusterBindings *kube.Store[*work.ClusterResourceBinding]
}

func keepNamespaces(c *kube.Cluster) {
	k := &keeper{
		hub: c, clusters: kube.Watch[*cluster.Cluster](c), namespaces: kube.Watch[*corev1.Namespace](c), works: kube.Watch[*workv1alpha1.Work](c),
		bindings: kube.Watch[*work.ResourceBinding](c), clusterBindings: kube.Watch[*work.ClusterResourceBinding](c),
	}
	k.worksIn = k.works.InNamespace()
	k.controller = kube.NewController(c, "cluster-namespace", workers, k.reconcile)
	perCluster(k.clusters, k.controller)
	k.namespaces.OnChange(func(old, current *corev1.Namespace) {
		if name, ok := cluster.OfExecutionNamespace(kube.Either(old, current).Name); ok {
			k.controller.Enqueue(kube.Key{Name: name})
		}
	})
}

func (k *keeper) reconcile(ctx context.Context, key kube.Key) error {
	record, ok := k.clusters.Get(key)
	if !ok {
		return nil
	}
	name := cluster.ExecutionNamespace(record.Name)
	namespace, exists := k.namespaces.Get(kube.Key{Name: name})
	if record.DeletionTimestamp != nil {
		return k.depart(ctx, record, namespace)
	}
	if err := k.clusters.SetFinalizer(ctx, record, cluster.Finalizer, true); err != nil || exists {
		return err
	}
	_, err := k.namespaces.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{cluster.SystemLabel: "true"}}})
	if err == nil {
		k.hub.Note(record, "CreateExecutionSpaceSucceed", "it has joined; its Works go in the namespace "+name)
	}
	return err
}

// depart removes the Works before their namespace, which also holds the rights
// that a pull member's agent needs to let go of them.
func (k *keeper) depart(ctx context.Context, record *cluster.Cluster, namespace *corev1.Namespace) error {
	if !slices.Contains(record.Finalizers, cluster.Finalizer) {
		return nil
	}
	left := k.worksIn(cluster.ExecutionNamespace(record.Name))
	if len(left) > 0 || k.named(record.Name) {
		k.controller.EnqueueAfter(kube.KeyOf(record), departureCheck)
		sheltering := k.sheltering(record.Name)
		return kube.Each(ctx, left, func(ctx context.Context, w *workv1alpha1.Work) error {
			if w.DeletionTimestamp != nil && !record.Ready() {
				// Nothing can be removed from such a member, so its objects stay there.
				return k.works.SetFinalizer(ctx, w, workv1alpha1.ExecutionFinalizer, false)
			}
			return works.Remove(ctx, k.works, w, sheltering[kube.KeyOf(w)] || works.IsSet(w.Spec.PreserveResourcesOnDeletion))
		})
	}
	if namespace != nil {
		if err := k.namespaces.Delete(ctx, namespace); err != nil {
			return err
		}
		k.hub.Note(record, "RemoveExecutionSpaceSucceed", "it has left, and has no Works any more")
	}
	return k.clusters.SetFinalizer(ctx, record, cluster.Finalizer, false)
}

// sheltering names a member's Works for the namespaces that may hold preserved
// copies, which would go with them. It asks the bindings, since those outlast the copies' Works.
func (k *keeper) sheltering(name string) map[kube.Key]bool {
	keys := map[kube.Key]bool{}
	for _, b := range k.bindings.List() {
		if works.IsSet(b.Spec.PreserveResourcesOnDeletion) {
			keys[works.Key(name, templates.Namespace.Kind, kube.Key{Name: b.Namespace})] = true
		}
	}
	return keys
}

func (k *keeper) named(name string) bool {
	is := func(target work.TargetCluster) bool { return target.Name == name }
	return slices.ContainsFunc(k.bindings.List(), func(b *work.ResourceBinding) bool { return slices.ContainsFunc(b.Spec.Clusters, is) }) ||
		slices.ContainsFunc(k.clusterBindings.List(), func(b *work.ClusterResourceBinding) bool { return slices.ContainsFunc(b.Spec.Clusters, is) })
}
