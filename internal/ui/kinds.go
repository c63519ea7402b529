package ui

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	scheduling "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	topology "fairlead.dev/fairlead/api/topology.volcano.sh/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/overview"
	"fairlead.dev/fairlead/internal/rollouts"
)

type objects = overview.Objects

// watch follows every kind that the dashboard shows.
func (c *Cluster) watch(ctx context.Context) {
	go wait.UntilWithContext(ctx, c.pulse, pulsePeriod)
	typed(c, false, func(o *objects) *[]*corev1.Node { return &o.Nodes }).follow(ctx, c)
	typed(c, false, func(o *objects) *[]*topology.HyperNode { return &o.HyperNodes }).follow(ctx, c)
	typed(c, false, func(o *objects) *[]*kueue.Topology { return &o.Topologies }).follow(ctx, c)
	typed(c, false, func(o *objects) *[]*scheduling.Queue { return &o.Queues }).follow(ctx, c)
	typed(c, false, func(o *objects) *[]*kueue.Cohort { return &o.Cohorts }).follow(ctx, c)
	typed(c, false, func(o *objects) *[]*kueue.ClusterQueue { return &o.ClusterQueues }).follow(ctx, c)
	typed(c, true, func(o *objects) *[]*scheduling.PodGroup { return &o.PodGroups }).follow(ctx, c)
	typed(c, true, func(o *objects) *[]*kueue.Workload { return &o.Workloads }).follow(ctx, c)

	local := typed(c, true, func(o *objects) *[]*kueue.LocalQueue { return &o.LocalQueues })
	local.ownOnly = true
	local.follow(ctx, c)
	pods := typed(c, true, func(o *objects) *[]*corev1.Pod { return &o.Pods })
	pods.fields = "status.phase!=Succeeded,status.phase!=Failed"
	pods.follow(ctx, c)

	for kind, namespaced := range rollouts.Kinds {
		loose(c, kind, namespaced, func(o *objects) *[]*kube.Unstructured { return &o.Rollouts }).follow(ctx, c)
	}
	typed(c, true, func(o *objects) *[]*work.ResourceBinding { return &o.Bindings }).follow(ctx, c)
	typed(c, false, func(o *objects) *[]*work.ClusterResourceBinding { return &o.ClusterBindings }).follow(ctx, c)
	loose(c, overview.MemberKind, false, func(o *objects) *[]*kube.Unstructured { return &o.Members }).follow(ctx, c)
}

func typed[T kube.Object](c *Cluster, namespaced bool, into func(*objects) *[]T) mirrored[T] {
	return mirrored[T]{client: kube.ClientFor[T](c.api), kind: kube.ResourceOf(c.api.KindOf(kube.New[T]())), namespaced: namespaced, into: into}
}

func loose(c *Cluster, kind kube.Resource, namespaced bool, into func(*objects) *[]*kube.Unstructured) mirrored[*kube.Unstructured] {
	return mirrored[*kube.Unstructured]{client: kube.ClientOf(c.api, kind), kind: kind, namespaced: namespaced, into: into}
}
