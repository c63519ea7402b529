package main

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	scheduling "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
)

// tier is one level of the network, whose domains are runs of so many nodes.
type tier struct {
	name  string
	nodes int
}

var tiers = []tier{{"leaf", 16}, {"spine", 64}, {"core", 256}}

func (t tier) label() string { return "bench.fairlead.dev/" + t.name }

// oneGPU fits eight times on a node.
var oneGPU = shape{milliCPUs: 1000, mebibytes: 1024, gpus: 1}

// tierFor bounds jobs by each tier in turn. It returns an index of tiers.
func tierFor(job int) int { return job % len(tiers) }

// checkRoom refuses a trial that some order of placement could not finish. It
// counts the pods that fit before every leaf is one short of a gang.
func (r *rig) checkRoom(t trial) error {
	leaf := min(r.nodes, tiers[0].nodes)
	if room := r.nodes / leaf * (8*leaf - t.size + 1); (t.jobs-1)*t.size >= room {
		return fmt.Errorf("%d nodes may not have room for every gang within its bound; lower --jobs or --size", r.nodes)
	}
	return nil
}

// topology is gang placement under hard bounds, which it checks afterwards.
func topology(ctx context.Context, r *rig, t trial) (result, error) {
	if err := r.checkRoom(t); err != nil {
		return result{}, err
	}
	if err := r.addHyperNodes(ctx); err != nil {
		return result{}, fmt.Errorf("creating HyperNodes: %w", err)
	}
	jobs, spans := r.jobsOf(t, oneGPU), map[string]int{}
	for i, job := range jobs {
		job.Spec.NetworkTopology = &scheduling.NetworkTopologySpec{Mode: scheduling.HardNetworkTopologyMode, HighestTierAllowed: new(1 + tierFor(i))}
		spans[job.Name] = tiers[tierFor(i)].nodes
	}
	outcome, err := r.burst(ctx, t, jobs)
	if err != nil {
		return outcome, err
	}
	pods, err := kube.ClientFor[*corev1.Pod](r.driver).FetchAll(ctx, r.name, metav1.ListOptions{})
	domains := map[string]int{}
	for _, pod := range pods {
		if job := pod.Labels[jobKey]; spans[job] > 0 {
			domain := slices.Index(r.nodeNames, pod.Spec.NodeName) / spans[job]
			if other, seen := domains[job]; seen && other != domain {
				return outcome, fmt.Errorf("the Job %s was placed beyond its bound; is placement by topology turned on?", job)
			}
			domains[job] = domain
		}
	}
	return outcome, err
}

func (r *rig) addHyperNodes(ctx context.Context) error {
	kind := schema.GroupVersionKind{Group: "topology.volcano.sh", Version: "v1alpha1", Kind: "HyperNode"}
	client := kube.ClientOf(r.driver, kube.ResourceOf(kind))
	below, memberType, span := r.nodeNames, "Node", 1
	for level, t := range tiers {
		var names []string
		var hyperNodes []*kube.Unstructured
		for children := range slices.Chunk(below, t.nodes/span) {
			var members []any
			for _, child := range children {
				members = append(members, map[string]any{"type": memberType, "selector": map[string]any{"exactMatch": map[string]any{"name": child}}})
			}
			hyperNode := &kube.Unstructured{Object: map[string]any{"spec": map[string]any{"tier": int64(level + 1), "members": members}}}
			hyperNode.SetGroupVersionKind(kind)
			hyperNode.SetName(fmt.Sprint(r.name, "-", t.name, "-", len(names)))
			hyperNode.SetLabels(r.meta("").Labels)
			names, hyperNodes = append(names, hyperNode.GetName()), append(hyperNodes, hyperNode)
		}
		if err := provide(ctx, r, client, hyperNodes...); err != nil {
			return err
		}
		below, memberType, span = names, kind.Kind, t.nodes
	}
	return nil
}

// topologyQueued asks the same of Kueue's API. Quota is ample, so placement is all the work.
func topologyQueued(ctx context.Context, r *rig, t trial) (result, error) {
	if err := r.checkRoom(t); err != nil {
		return result{}, err
	}
	tree := &kueue.Topology{ObjectMeta: r.meta(r.uniqueName())}
	for _, level := range slices.Backward(tiers) {
		tree.Spec.Levels = append(tree.Spec.Levels, kueue.TopologyLevel{NodeLabel: level.label()})
	}
	tree.Spec.Levels = append(tree.Spec.Levels, kueue.TopologyLevel{NodeLabel: corev1.LabelHostname})
	if err := provide(ctx, r, kube.ClientFor[*kueue.Topology](r.driver), tree); err != nil {
		return result{}, fmt.Errorf("this load needs Kueue's API: %w", err)
	}
	queues, err := r.addLocalQueues(ctx, 1, t.jobs*t.size, tree.Name)
	if err != nil {
		return result{}, err
	}
	workloads := make([]*kueue.Workload, t.jobs)
	for i := range workloads {
		workloads[i] = r.workload(queues[0], t.size, oneGPU)
		workloads[i].Spec.PodSets[0].TopologyRequest = &kueue.PodSetTopologyRequest{Required: new(tiers[tierFor(i)].label())}
	}
	return r.admitAll(ctx, t, workloads, func(_ context.Context, admitted *kueue.Workload) error {
		if admitted.Status.Admission.PodSetAssignments[0].TopologyAssignment == nil {
			return fmt.Errorf("the Workload %s was admitted with no place in the topology", admitted.Name)
		}
		return nil
	})
}
