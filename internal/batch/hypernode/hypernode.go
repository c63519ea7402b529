// Package hypernode keeps Volcano's picture of the network: it makes one sound
// tree of the HyperNodes, reports on each, and discovers them from node labels.
package hypernode

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	topologyv1alpha1 "fairlead.dev/fairlead/api/topology.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/scheduler"
)

// Changes gather for restFactor times as long as the last rebuild took, so a
// small tree follows at once and a large one takes a bounded part of one core.
const (
	restFactor = 10
	maxRest    = 5 * time.Second
)

type keeper struct {
	cluster    *kube.Cluster
	nodes      *kube.Store[*corev1.Node]
	hyperNodes *kube.Store[*topologyv1alpha1.HyperNode]
	reporter   *kube.Reporter
	branches   atomic.Pointer[map[string]*branch]
	rest       atomic.Int64 // a time.Duration
}

// Setup declares the controllers. apply is called within core's Update, before
// its first pass and whenever the tree changes.
func Setup(c *kube.Cluster, core *scheduler.Scheduler, apply func(scheduler.State, Tree)) {
	k := &keeper{cluster: c, nodes: kube.Watch[*corev1.Node](c), hyperNodes: kube.Watch[*topologyv1alpha1.HyperNode](c)}
	k.reporter = kube.NewReporter(k.hyperNodes, "hypernode-status", k.report)
	var applied Tree
	begun := make(chan struct{})
	core.Update(func(state scheduler.State) {
		applied = k.rebuild()
		apply(state, applied)
		close(begun)
	})
	controller := kube.NewController(c, "hypernode-tree", 1, func(ctx context.Context, _ kube.Key) error {
		select {
		case <-begun:
		case <-ctx.Done():
			return nil
		}
		if tree := k.rebuild(); !reflect.DeepEqual(tree, applied) {
			applied = tree
			core.Update(func(state scheduler.State) { apply(state, tree) })
		}
		return nil
	})
	c.Derives(controller)
	outdated := func() { controller.EnqueueAfter(kube.Key{}, time.Duration(k.rest.Load())) }
	onRelabel(k.nodes, outdated)
	k.hyperNodes.OnChange(func(old, current *topologyv1alpha1.HyperNode) {
		if old == nil || current == nil || old.Generation != current.Generation {
			outdated()
		} else {
			k.reporter.Touch(kube.KeyOf(current))
		}
	})
	discover(c)
}

func onRelabel(nodes *kube.Store[*corev1.Node], do func()) {
	nodes.OnChange(func(old, node *corev1.Node) {
		if old == nil || node == nil || !maps.Equal(old.Labels, node.Labels) {
			do()
		}
	})
}

func (k *keeper) rebuild() Tree {
	start, hyperNodes := time.Now(), k.hyperNodes.List()
	var nodes []*corev1.Node
	if len(hyperNodes) > 0 {
		nodes = k.nodes.List()
	}
	tree, branches := build(hyperNodes, nodes)
	k.branches.Store(&branches)
	for _, b := range branches {
		if _, changed := b.status(b.object); changed {
			k.reporter.Touch(kube.KeyOf(b.object))
		}
	}
	k.rest.Store(int64(min(restFactor*time.Since(start), maxRest)))
	return tree
}

func (b *branch) status(stored *topologyv1alpha1.HyperNode) (status topologyv1alpha1.HyperNodeStatus, changed bool) {
	ready := metav1.Condition{Type: topologyv1alpha1.ReadyCondition, Status: metav1.ConditionTrue, Reason: "InTree", ObservedGeneration: stored.Generation}
	if b.reason != "" {
		ready.Status, ready.Reason, ready.Message = metav1.ConditionFalse, b.reason, b.message
	}
	status = topologyv1alpha1.HyperNodeStatus{NodeCount: b.count, Conditions: slices.Clone(stored.Status.Conditions)}
	changed = meta.SetStatusCondition(&status.Conditions, ready)
	return status, changed || b.count != stored.Status.NodeCount
}

func (k *keeper) report(ctx context.Context, stored *topologyv1alpha1.HyperNode) error {
	branches := k.branches.Load()
	if branches == nil {
		return nil
	}
	b := (*branches)[stored.Name]
	if b == nil || b.object.UID != stored.UID || b.object.Generation != stored.Generation {
		return nil // a rebuild is due, and will ask again
	}
	updated, changed := *stored, false
	if updated.Status, changed = b.status(stored); !changed {
		return nil
	}
	_, err := k.hyperNodes.UpdateStatus(ctx, &updated)
	if err == nil && b.reason != "" {
		k.cluster.Warn(stored, b.reason, b.message)
	}
	return err
}
