// Package daemonset serves Advanced DaemonSet.
package daemonset

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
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
	runner := sets.NewController(cluster, s, describe, func(ctx context.Context, p *pass) error { return act(ctx, p, nodes.List()) })
	nodes.OnChange(func(old, node *corev1.Node) {
		if old == nil || node == nil || !maps.Equal(old.Labels, node.Labels) || !equality.Semantic.DeepEqual(old.Spec.Taints, node.Spec.Taints) {
			runner.NudgeAll()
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

func act(ctx context.Context, p *pass, all []*corev1.Node) error {
	spec := defaulted(p.Set.Spec)
	manual := spec.UpdateStrategy.Type != v1beta1.RollingUpdateDaemonSetStrategyType
	rolling := &v1beta1.RollingUpdateDaemonSet{}
	if !manual {
		rolling = spec.UpdateStrategy.RollingUpdate
	}
	selector, err := metav1.LabelSelectorAsSelector(cmp.Or(rolling.Selector, &metav1.LabelSelector{}))
	if err != nil {
		selector = labels.Nothing() // admission has refused it, unless it was stored before
	}
	nodes, members := survey(&spec.Template.Spec, selector, all, p.Members)
	status := count(nodes)
	desired := int(status.DesiredNumberScheduled)
	plan := pernode.Next(pernode.Goal{
		Partition: template.Amount(rolling.Partition).Down(desired), Burst: max(1, template.Amount(spec.BurstReplicas).Up(desired)),
		Surge: template.Amount(rolling.MaxSurge).Up(desired), MaxUnavailable: max(1, template.Amount(rolling.MaxUnavailable).Up(desired)),
		Paused: rolling.Paused != nil && *rolling.Paused, Manual: manual, PartitionedScaling: spec.ScaleStrategy != nil && spec.ScaleStrategy.PartitionedScaling,
	}, nodes)

	style := sets.Style{InPlace: rolling.Type == v1beta1.InplaceRollingUpdateType}
	stepErr := sets.All(ctx, plan.Steps, func(ctx context.Context, step pernode.Step) error {
		return p.Apply(ctx, step.Verb, members[step.Pod], style, func() error { return nil })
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
	return sets.Worst(createErr, updateErr, report(ctx, p, status))
}

// survey returns the nodes that should have a pod or have one, by name, and the member behind each pod.
func survey(spec *corev1.PodSpec, selector labels.Selector, all []*corev1.Node, members []*sets.Member) ([]*pernode.Node, map[*pernode.Pod]*sets.Member) {
	model := &corev1.Pod{Spec: *spec.DeepCopy()}
	daemon.AddOrUpdateDaemonPodTolerations(&model.Spec)
	affinity := nodeaffinity.GetRequiredNodeAffinity(model)
	repels := func(node *corev1.Node, effect corev1.TaintEffect) bool {
		_, found := scheduling.FindMatchingUntoleratedTaint(klog.Background(), node.Spec.Taints, model.Spec.Tolerations, func(t *corev1.Taint) bool { return t.Effect == effect }, true)
		return found
	}
	byName := make(map[string]*pernode.Node, len(all))
	for _, node := range all {
		matches, _ := affinity.Match(node) // a term that does not parse matches nothing
		tolerated := matches && (spec.NodeName == "" || spec.NodeName == node.Name) && !repels(node, corev1.TaintEffectNoExecute)
		byName[node.Name] = &pernode.Node{
			Name: node.Name, Tolerated: tolerated, Wanted: tolerated && !repels(node, corev1.TaintEffectNoSchedule), Selected: selector.Matches(labels.Set(node.Labels)),
		}
	}
	behind := make(map[*pernode.Pod]*sets.Member, len(members))
	for _, m := range members {
		name, _ := daemon.GetTargetNodeName(m.Pod) // a pod that is meant for no node is on none that exists
		if byName[name] == nil && m.Pod.Spec.NodeName != "" {
			continue // Kubernetes collects the pods of a node that is gone
		} else if byName[name] == nil {
			byName[name] = &pernode.Node{Name: name}
		}
		pod := &pernode.Pod{Pod: m.Seen, Leaving: m.Leaving, Ended: m.Ended}
		behind[pod], byName[name].Pods = m, append(byName[name].Pods, pod)
	}
	maps.DeleteFunc(byName, func(_ string, node *pernode.Node) bool { return !node.Wanted && len(node.Pods) == 0 })
	return slices.SortedFunc(maps.Values(byName), func(a, b *pernode.Node) int { return strings.Compare(a.Name, b.Name) }), behind
}

func count(nodes []*pernode.Node) (status v1beta1.DaemonSetStatus) {
	for _, node := range nodes {
		var present, ready, available, old bool
		for _, pod := range node.Pods {
			live := !pod.Leaving && !pod.Ended
			present, ready, available, old = present || live, ready || pod.Ready, available || pod.Available, old || live && !pod.Updated
		}
		if sets.Count(&status.NumberMisscheduled, present && !node.Wanted); node.Wanted {
			status.DesiredNumberScheduled++
			sets.Count(&status.CurrentNumberScheduled, present)
			sets.Count(&status.NumberReady, ready)
			sets.Count(&status.NumberAvailable, available)
			sets.Count(&status.NumberUnavailable, !available)
			// During a surge the old pod is the one that serves.
			sets.Count(&status.UpdatedNumberScheduled, present && !old)
		}
	}
	return status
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
