// Package clusters keeps the hub's record of its members: admission, the
// connection to each, their execution namespaces, taints and remedies.
package clusters

import (
	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/fleet/survey"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

const workers = 4

type store = *kube.Store[*cluster.Cluster]

// Hooks declares admission.
func Hooks(c *kube.Cluster, s settings.Settings) []webhook.Hook {
	return []webhook.Hook{clusterHook(c), taintPolicyHook(c, s)}
}

// Lead declares the controllers.
func Lead(c *kube.Cluster, s settings.Settings) {
	connect(c, s)
	renewTokens(c)
	survey.Report(c, s.Health.Period, cluster.Push)
	watchAgents(c, s)
	keepNamespaces(c)
	keepTaints(c, s)
	keepRemedies(c)
}

// perCluster has a controller hear of every change to a Cluster, and
// returns the function that enqueues all of them.
func perCluster(clusters store, controller *kube.Controller) (enqueueAll func()) {
	clusters.OnChange(func(old, current *cluster.Cluster) { controller.Enqueue(kube.KeyOf(kube.Either(old, current))) })
	return func() {
		for _, member := range clusters.List() {
			controller.Enqueue(kube.KeyOf(member))
		}
	}
}
