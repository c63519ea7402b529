package daemonset

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
	daemon "k8s.io/kubernetes/pkg/controller/daemon/util"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/sets"
	"fairlead.dev/fairlead/internal/engine/rollout/pernode"
	"fairlead.dev/fairlead/internal/kube"
)

// census is where a DaemonSet's pods are, and where they should be.
type census struct {
	spec    v1beta1.DaemonSetSpec
	rolling *v1beta1.RollingUpdateDaemonSet
	cache   *kube.Store[*corev1.Node]
	suit    func(*corev1.Node) *pernode.Node
	// on holds the members by node and name, and filed what the plan and the counts know of each node.
	on     map[string]map[string]*sets.Member
	filed  map[string]*pernode.Node
	plan   *pernode.Set
	counts v1beta1.DaemonSetStatus
	// surveyed says that every node has been looked at once.
	surveyed bool
}

// suitability judges nodes for the pods of spec.
func suitability(spec *corev1.PodSpec, selector labels.Selector) func(*corev1.Node) *pernode.Node {
	model := &corev1.Pod{Spec: *spec.DeepCopy()}
	daemon.AddOrUpdateDaemonPodTolerations(&model.Spec)
	affinity := nodeaffinity.GetRequiredNodeAffinity(model)
	repels := func(node *corev1.Node, effect corev1.TaintEffect) bool {
		_, found := scheduling.FindMatchingUntoleratedTaint(klog.Background(), node.Spec.Taints, model.Spec.Tolerations, func(t *corev1.Taint) bool { return t.Effect == effect }, true)
		return found
	}
	return func(node *corev1.Node) *pernode.Node {
		matches, _ := affinity.Match(node) // a term that does not parse matches nothing
		tolerated := matches && (spec.NodeName == "" || spec.NodeName == node.Name) && !repels(node, corev1.TaintEffectNoExecute)
		return &pernode.Node{
			Name: node.Name, Tolerated: tolerated, Wanted: tolerated && !repels(node, corev1.TaintEffectNoSchedule), Selected: selector.Matches(labels.Set(node.Labels)),
		}
	}
}

func (c *census) Note(_ *pass, was, is *sets.Member) {
	if was != nil {
		node, _ := daemon.GetTargetNodeName(was.Pod)
		if delete(c.on[node], was.Pod.Name); len(c.on[node]) == 0 {
			delete(c.on, node)
		}
		c.survey(node)
	}
	if is != nil {
		node, _ := daemon.GetTargetNodeName(is.Pod) // a pod that is meant for no node is on none that exists
		if c.on[node] == nil {
			c.on[node] = map[string]*sets.Member{}
		}
		c.on[node][is.Pod.Name] = is
		c.survey(node)
	}
}

// survey files a node afresh, if it should have a pod or has one.
func (c *census) survey(name string) {
	if was := c.filed[name]; was != nil {
		c.count(was, -1)
		c.plan.Drop(name)
		delete(c.filed, name)
	}
	node := &pernode.Node{Name: name}
	cached, exists := c.cache.Get(kube.Key{Name: name})
	if exists {
		node = c.suit(cached)
	}
	for _, m := range c.on[name] {
		// Kubernetes collects the pods of a node that is gone.
		if exists || m.Pod.Spec.NodeName == "" {
			node.Pods = append(node.Pods, &pernode.Pod{Pod: m.Seen, Leaving: m.Leaving, Ended: m.Ended})
		}
	}
	if node.Wanted || len(node.Pods) > 0 {
		c.count(node, 1)
		c.plan.Put(node)
		c.filed[name] = node
	}
}

func (c *census) count(node *pernode.Node, sign sets.Sign) {
	var present, ready, available, old bool
	for _, pod := range node.Pods {
		live := !pod.Leaving && !pod.Ended
		present, ready, available, old = present || live, ready || pod.Ready, available || pod.Available, old || live && !pod.Updated
	}
	if sign.Count(&c.counts.NumberMisscheduled, present && !node.Wanted); node.Wanted {
		sign.Count(&c.counts.DesiredNumberScheduled, true)
		sign.Count(&c.counts.CurrentNumberScheduled, present)
		sign.Count(&c.counts.NumberReady, ready)
		sign.Count(&c.counts.NumberAvailable, available)
		sign.Count(&c.counts.NumberUnavailable, !available)
		// During a surge the old pod is the one that serves.
		sign.Count(&c.counts.UpdatedNumberScheduled, present && !old)
	}
}
