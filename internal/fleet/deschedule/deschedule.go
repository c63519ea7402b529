// Package deschedule moves replicas that have long found no node in their cluster.
package deschedule

import (
	"context"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/evictions"
	"fairlead.dev/fairlead/internal/fleet/scheduling"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/fleet/twin"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

// These kinds remove their pods without a node first when they shrink. Others would lose pods that work.
var kinds = []schema.GroupKind{{Group: "apps", Kind: "Deployment"}, {Group: "apps", Kind: "ReplicaSet"}, {Group: "apps.kruise.io", Kind: "CloneSet"}}

type descheduler struct {
	after     time.Duration
	bindings  twin.Bindings
	scheduler *scheduling.Scheduler
	evictions evictions.Switch
	queues    sync.Map // of *kube.Controller, by member
}

// Lead declares a queue for each member, of the bindings that lack ready replicas there.
func Lead(hub *kube.Cluster, s settings.Settings) {
	if s.DescheduleAfter <= 0 {
		return
	}
	d := &descheduler{after: s.DescheduleAfter, bindings: twin.WatchBindings(hub), scheduler: scheduling.For(hub), evictions: evictions.For(hub)}
	d.bindings.OnChange(func(_, b *work.ResourceBinding) { d.consider(b) })
	member.For(hub).OnConnect(func(m *member.Member) {
		queue := m.NewController("descheduling", 1, func(ctx context.Context, key kube.Key) error { return d.reconcile(ctx, m, key) })
		d.queues.Store(m.Name, queue)
		context.AfterFunc(m.Context(), func() { d.queues.CompareAndDelete(m.Name, queue) })
		for _, b := range d.bindings.List() {
			d.consider(b)
		}
	})
}

func kindOf(b *work.ResourceBinding) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(b.Spec.Resource.APIVersion, b.Spec.Resource.Kind)
}

// unready returns, by cluster, how many of a binding's replicas are reported not to be ready.
func unready(b *work.ResourceBinding) map[string]int {
	if b == nil || !scheduling.ByRoom(&b.Spec) || !slices.Contains(kinds, kindOf(b).GroupKind()) {
		return nil
	}
	lack := map[string]int{}
	for _, item := range b.Status.AggregatedStatus {
		var counts struct {
			Ready int32 `json:"readyReplicas"`
		}
		i := slices.IndexFunc(b.Spec.Clusters, func(target work.TargetCluster) bool { return target.Name == item.ClusterName })
		if i >= 0 && item.Status != nil && kube.Decode(item.Status.Raw, &counts) == nil && counts.Ready < b.Spec.Clusters[i].Replicas {
			lack[item.ClusterName] = int(b.Spec.Clusters[i].Replicas - counts.Ready)
		}
	}
	return lack
}

func (d *descheduler) consider(b *work.ResourceBinding) {
	for name := range unready(b) {
		if queue, ok := d.queues.Load(name); ok {
			queue.(*kube.Controller).EnqueueAfter(kube.KeyOf(b), max(d.after/5, time.Second))
		}
	}
}

func (d *descheduler) reconcile(ctx context.Context, m *member.Member, key kube.Key) error {
	b, _ := d.bindings.Get(key)
	lack := unready(b)[m.Name]
	if lack == 0 {
		return nil
	}
	if d.consider(b); d.evictions.Stopped() {
		return nil
	}
	stuck, err := d.stuck(ctx, m, b)
	if err != nil || stuck == 0 {
		return kube.UnlessGone(err)
	}
	return kube.UnlessGone(d.scheduler.Move(ctx, b, map[string]int{m.Name: min(stuck, lack)}))
}

// stuck counts the pods of a binding's copy that have been unschedulable for too long.
func (d *descheduler) stuck(ctx context.Context, m *member.Member, b *work.ResourceBinding) (count int, err error) {
	copied, err := kube.ClientOf(m.Cluster, kube.ResourceOf(kindOf(b))).Fetch(ctx, b.Namespace, b.Spec.Resource.Name)
	if err != nil {
		return 0, err
	}
	var set struct {
		Spec struct {
			Replicas int32                 `json:"replicas"`
			Selector *metav1.LabelSelector `json:"selector"`
		} `json:"spec"`
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(copied.Object, &set); err != nil {
		return 0, err
	}
	// Until the copy has its latest share, the pods of an earlier move are still there.
	if set.Spec.Selector == nil || !slices.Contains(b.Spec.Clusters, work.TargetCluster{Name: m.Name, Replicas: set.Spec.Replicas}) {
		return 0, nil
	}
	selector, err := metav1.LabelSelectorAsSelector(set.Spec.Selector)
	if err != nil {
		return 0, err
	}
	pods, err := kube.ClientFor[*corev1.Pod](m.Cluster).FetchAll(ctx, b.Namespace, metav1.ListOptions{LabelSelector: selector.String()})
	placed := 0
	for _, pod := range pods {
		_, scheduled := podutil.GetPodCondition(&pod.Status, corev1.PodScheduled)
		switch {
		case !kube.Live(pod):
		case pod.Spec.NodeName != "":
			placed++
		case scheduled != nil && scheduled.Reason == corev1.PodReasonUnschedulable && time.Since(scheduled.LastTransitionTime.Time) >= d.after:
			count++
		}
	}
	// A rollout's extra pods are no part of the share.
	return max(0, min(count, int(set.Spec.Replicas)-placed)), err
}
