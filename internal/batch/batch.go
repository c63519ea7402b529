// Package batch serves Volcano's API.
package batch

import (
	"context"
	"slices"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	flowv1alpha1 "fairlead.dev/fairlead/api/flow.volcano.sh/v1alpha1"
	nodeinfov1alpha1 "fairlead.dev/fairlead/api/nodeinfo.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	topologyv1alpha1 "fairlead.dev/fairlead/api/topology.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch/admission"
	"fairlead.dev/fairlead/internal/batch/autogroup"
	"fairlead.dev/fairlead/internal/batch/cron"
	"fairlead.dev/fairlead/internal/batch/flow"
	"fairlead.dev/fairlead/internal/batch/grant"
	"fairlead.dev/fairlead/internal/batch/job"
	"fairlead.dev/fairlead/internal/batch/metrics"
	"fairlead.dev/fairlead/internal/batch/podgroup"
	"fairlead.dev/fairlead/internal/batch/queue"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/scheduler"
)

// Groups are the API groups served.
var Groups = []string{batchv1alpha1.GroupName, busv1alpha1.GroupName, flowv1alpha1.GroupName, nodeinfov1alpha1.GroupName, schedulingv1beta1.GroupName, topologyv1alpha1.GroupName}

// Hooks declares admission, which every replica serves.
func Hooks(c *kube.Cluster) []webhook.Hook {
	return slices.Concat(admission.Hooks(c), flow.Hooks(c), []webhook.Hook{cron.Hook(c)})
}

// Lead declares the controllers.
func Lead(ctx context.Context, c *kube.Cluster, core *scheduler.Scheduler, grants grant.Source) error {
	scheduling := podgroup.Setup(c, core, grants)
	job.Setup(c, scheduling, grants)
	queue.Setup(c, scheduling)
	cron.Setup(c)
	flow.Setup(c)
	metrics.Setup(c, core)
	autogroup.Setup(c, core.Names())
	return queue.Ensure(ctx, c)
}
