// Package queueing serves Kueue's API.
package queueing

import (
	"context"
	"errors"
	"slices"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/convert"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/conversion"
	"fairlead.dev/fairlead/internal/queueing/core"
	"fairlead.dev/fairlead/internal/queueing/jobs"
	"fairlead.dev/fairlead/internal/queueing/multikueue"
	"fairlead.dev/fairlead/internal/queueing/pods"
	"fairlead.dev/fairlead/internal/queueing/provisioning"
	"fairlead.dev/fairlead/internal/queueing/topology"
	"fairlead.dev/fairlead/internal/queueing/validation"
	"fairlead.dev/fairlead/internal/scheduler"
)

// Groups are the API groups served.
var Groups = []string{kueue.GroupName}

// Conversions serve the groups that have two versions.
var Conversions = []convert.Group{conversion.Group}

// Hooks declares admission, which every replica serves. namespace is the manager's own.
func Hooks(c *kube.Cluster, rules *claim.Rules, namespace string) []webhook.Hook {
	hooks := slices.Concat(
		validation.Hooks(c),
		[]webhook.Hook{rules.Hook()},
		jobs.Hooks(c, rules),
		pods.Hooks(c, rules),
		multikueue.Hooks(c, namespace),
	)
	for i := range hooks {
		hooks[i].Forbids = true // as Kueue does
	}
	return hooks
}

// Lead declares the controllers.
func Lead(ctx context.Context, c *kube.Cluster, loop *scheduler.Scheduler, rules *claim.Rules, namespace string) error {
	jobs.Setup(c, rules)
	gated := pods.Setup(c, rules)
	provisioning.Setup(c, rules)
	multikueue.Setup(c, rules, gated, namespace)
	topology.Setup(c)
	return errors.Join(
		core.Setup(c, loop, rules.Config),
	)
}
