package filters

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"fairlead.dev/fairlead/internal/engine/placement"
)

// checks is the plugins that have something to check for one pod.
type checks struct {
	filters *Filters
	pod     *corev1.Pod
	state   *framework.CycleState
	plugins []filter
	only    *fwk.PreFilterResult
}

func (f *Filters) prepare(plugins []filter, state *framework.CycleState, pod *corev1.Pod) (checks, placement.Refusal) {
	c := checks{filters: f, pod: pod, state: state}
	for _, plugin := range plugins {
		only, status := plugin.PreFilter(f.ctx, state, pod, f.view.all.list)
		if status.IsSkip() {
			continue
		}
		if refusal := refusalOf(status); refusal != "" {
			return c, refusal
		}
		c.plugins, c.only = append(c.plugins, plugin), c.only.Merge(only)
	}
	return c, ""
}

func (c *checks) has(plugin fwk.Plugin) bool {
	return slices.ContainsFunc(c.plugins, func(active filter) bool { return active.Name() == plugin.Name() })
}

func (c *checks) filter(info fwk.NodeInfo) placement.Refusal {
	if !c.only.AllNodes() && !c.only.NodeNames.Has(info.Node().Name) {
		return "are not among those the pod or its volumes name"
	}
	for _, plugin := range c.plugins {
		if refusal := refusalOf(plugin.Filter(c.filters.ctx, c.state, c.pod, info)); refusal != "" {
			return refusal
		}
	}
	return ""
}
