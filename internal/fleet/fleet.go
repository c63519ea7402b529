// Package fleet serves Karmada's API, on a hub.
package fleet

import (
	"context"
	"slices"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/convert"
	"fairlead.dev/fairlead/internal/fleet/applier"
	"fairlead.dev/fairlead/internal/fleet/autoscale"
	"fairlead.dev/fairlead/internal/fleet/clusters"
	"fairlead.dev/fairlead/internal/fleet/conversion"
	"fairlead.dev/fairlead/internal/fleet/deschedule"
	"fairlead.dev/fairlead/internal/fleet/failover"
	"fairlead.dev/fairlead/internal/fleet/gateway"
	"fairlead.dev/fairlead/internal/fleet/interpret"
	"fairlead.dev/fairlead/internal/fleet/metrics"
	"fairlead.dev/fairlead/internal/fleet/namespaces"
	"fairlead.dev/fairlead/internal/fleet/override"
	"fairlead.dev/fairlead/internal/fleet/propagation"
	"fairlead.dev/fairlead/internal/fleet/quota"
	"fairlead.dev/fairlead/internal/fleet/rebalance"
	"fairlead.dev/fairlead/internal/fleet/scheduling"
	"fairlead.dev/fairlead/internal/fleet/services"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/member"
)

// Groups are the API groups that have CRDs.
var Groups = []string{
	cluster.StoredGroupName, "apps.karmada.io", "autoscaling.karmada.io", "config.karmada.io", "multicluster.x-k8s.io",
	"policy.karmada.io", "remedy.karmada.io", "work.karmada.io",
}

// Conversions serve the groups that have two versions.
var Conversions = []convert.Group{conversion.Group}

// Hooks declares admission, which every replica serves.
func Hooks(c *kube.Cluster, s settings.Settings) []webhook.Hook {
	return slices.Concat(
		propagation.Hooks(c, s),
		clusters.Hooks(c, s),
		interpret.Hooks(c),
		override.Hooks(c),
		services.Hooks(c),
		rebalance.Hooks(c),
		quota.Hooks(c, s),
		autoscale.Hooks(c),
	)
}

// Serve adds the aggregated APIs, which every replica serves, to a server that has yet to start.
func Serve(c *kube.Cluster, s settings.Settings, on *webhook.Server) {
	member.For(c).Pace(s.Health)
	gateway.Serve(c, on)
	metrics.Serve(c, on)
}

// Lead declares the controllers, and registers the aggregated APIs.
func Lead(ctx context.Context, c *kube.Cluster, s settings.Settings, registrar *webhook.Registrar) error {
	clusters.Lead(c, s)
	gateway.Lead(c, registrar)
	scheduling.Lead(c, s)
	propagation.Lead(c, s)
	namespaces.Lead(c, s)
	applier.Setup(c)
	failover.Lead(c, s)
	deschedule.Lead(c, s)
	rebalance.Lead(c)
	services.Lead(c)
	quota.Lead(c, s)
	autoscale.Lead(c, s)
	metrics.Lead(c, registrar)
	return nil
}

// Probe returns an error until the API server serves Clusters.
func Probe(ctx context.Context, c *kube.Cluster) error { return gateway.Probe(ctx, c) }
