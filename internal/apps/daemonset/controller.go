// Package daemonset serves Advanced DaemonSet.
package daemonset

import (
	"cmp"
	"context"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	daemon "k8s.io/kubernetes/pkg/controller/daemon/util"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/apps/revision"
	"fairlead.dev/fairlead/internal/apps/sets"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/engine/rollout"
	"fairlead.dev/fairlead/internal/engine/rollout/pernode"
	"fairlead.dev/fairlead/internal/kube"
)

type pass = sets.Pass[*v1beta1.DaemonSet]

// Setup declares the controller.
func Setup(cluster *kube.Cluster, s settings.Settings) {
	nodes := kube.Watch[*corev1.Node](cluster)
	runner := sets.NewController(cluster, s, describe, func(set *v1beta1.DaemonSet) sets.Census[*v1beta1.DaemonSet] { return begin(set, nodes) })
	nodes.OnChange(func(old, node *corev1.Node) {
		if old == nil || node == nil || !maps.Equal(old.Labels, node.Labels) || !equality.Semantic.DeepEqual(old.Spec.Taints, node.Spec.Taints) {
			for _, set := range runner.Store.List() {
				runner.Tell(kube.KeyOf(set), sets.Part{Node: kube.Either(old, node).Name})
			}
		}
	})
}

func describe(set *v1beta1.DaemonSet) sets.Spec {
	return sets.Spec{
		Workload: revision.Workload{
			Owner: set, Template: &set.Spec.Template, Update: set.Name + "-" + set.Status.UpdateRevision, Collisions: set.Status.CollisionCount, BareHashLabel: true,
		},
		Selector: set.Spec.Selector, Hooks: rollout.Hooks{PreDelete: template.Hooks(set.Spec.Lifecycle).PreDelete},
		MinReady: time.Duration(set.Spec.MinReadySeconds) * time.Second, HistoryLimit: set.Spec.RevisionHistoryLimit,
		Names: func(string) bool { return true },
	}
}

func begin(set *v1beta1.DaemonSet, nodes *kube.Store[*corev1.Node]) *census {
	c := &census{
		spec: defaulted(set.Spec), rolling: &v1beta1.RollingUpdateDaemonSet{}, cache: nodes,
		on: map[string]map[string]*sets.Member{}, filed: map[string]*pernode.Node{}, plan: pernode.NewSet(),
	}
	if !c.manual() {
		c.rolling = c.spec.UpdateStrategy.RollingUpdate
	}
	selector, err := metav1.LabelSelectorAsSelector(cmp.Or(c.rolling.Selector, &metav1.LabelSelector{}))
	if err != nil {
		selector = labels.Nothing() // admission has refused it, unless it was stored before
	}
	c.suit = suitability(&c.spec.Template.Spec, selector)
	return c
}

func (c *census) manual() bool {
	return c.spec.UpdateStrategy.Type != v1beta1.RollingUpdateDaemonSetStrategyType
}

func (c *census) Act(ctx context.Context, p *pass) error {
	// Only by now is the set told of every change to a node.
	if !c.surveyed {
		for _, node := range c.cache.List() {
			c.survey(node.Name)
		}
		c.surveyed = true
	}
	for _, name := range p.ChangedNodes() {
		c.survey(name)
	}
	spec, rolling, desired := &c.spec, c.rolling, int(c.counts.DesiredNumberScheduled)
	plan := c.plan.Next(pernode.Goal{
		Partition: template.Amount(rolling.Partition).Down(desired), Burst: max(1, template.Amount(spec.BurstReplicas).Up(desired)),
		Surge: template.Amount(rolling.MaxSurge).Up(desired), MaxUnavailable: max(1, template.Amount(rolling.MaxUnavailable).Up(desired)),
		Paused: rolling.Paused != nil && *rolling.Paused, Manual: c.manual(), PartitionedScaling: spec.ScaleStrategy != nil && spec.ScaleStrategy.PartitionedScaling,
	})

	style := sets.Style{InPlace: rolling.Type == v1beta1.InplaceRollingUpdateType}
	stepErr := sets.All(ctx, plan.Steps, func(ctx context.Context, step pernode.Step) error {
		return p.Apply(ctx, step.Verb, p.Member(step.Pod.Name), style, func() error { return nil })
	})
	createErr := kube.Each(ctx, plan.Create, func(ctx context.Context, node string) error {
		return p.Create(ctx, p.History.Update, func(pod *corev1.Pod) {
			daemon.AddOrUpdateDaemonPodTolerations(&pod.Spec)
			if pod.Spec.Affinity = daemon.ReplaceDaemonSetPodNodeNameNodeAffinity(pod.Spec.Affinity, node); style.InPlace {
				inplace.AddGate(pod, pub.InPlaceUpdateReady)
			}
		})
	})
	updateErr := sets.Worst(stepErr, p.Tend(ctx, style))
	p.Warn("FailedCreate", createErr)
	p.Warn("FailedUpdate", updateErr)
	return sets.Worst(createErr, updateErr, report(ctx, p, c.counts))
}

func report(ctx context.Context, p *pass, status v1beta1.DaemonSetStatus) error {
	was := &p.Set.Status
	status.ObservedGeneration, status.UpdateRevision, status.Conditions = p.Set.Generation, p.History.Update.Hash(), was.Conditions
	if status.CollisionCount = was.CollisionCount; p.History.Collisions > 0 {
		status.CollisionCount = new(p.History.Collisions)
	}
	if equality.Semantic.DeepEqual(&status, was) {
		return nil
	}
	changed := *p.Set
	changed.Status = status
	return p.Report(ctx, &changed, status.ObservedGeneration != was.ObservedGeneration ||
		status.NumberUnavailable == 0 && status.UpdatedNumberScheduled == status.DesiredNumberScheduled)
}
