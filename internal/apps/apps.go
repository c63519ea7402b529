// Package apps serves OpenKruise's API.
package apps

import (
	"slices"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/agentguard"
	"fairlead.dev/fairlead/internal/apps/budget"
	"fairlead.dev/fairlead/internal/apps/cloneset"
	"fairlead.dev/fairlead/internal/apps/conversion"
	"fairlead.dev/fairlead/internal/apps/daemonset"
	"fairlead.dev/fairlead/internal/apps/launch"
	"fairlead.dev/fairlead/internal/apps/podhook"
	"fairlead.dev/fairlead/internal/apps/probemarker"
	"fairlead.dev/fairlead/internal/apps/protection"
	"fairlead.dev/fairlead/internal/apps/recreate"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/apps/sidecarset"
	"fairlead.dev/fairlead/internal/apps/spread"
	"fairlead.dev/fairlead/internal/apps/statefulset"
	"fairlead.dev/fairlead/internal/apps/terminator"
	"fairlead.dev/fairlead/internal/apps/united"
	"fairlead.dev/fairlead/internal/convert"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/scheduler"
)

// Groups are the API groups served.
var Groups = []string{v1alpha1.GroupName, "policy.kruise.io"}

// Conversions serve the groups that have two versions.
var Conversions = []convert.Group{conversion.Group}

// Hooks declares admission, which every replica serves.
func Hooks(c *kube.Cluster, s settings.Settings) []webhook.Hook {
	launch.AddStep(c)
	return slices.Concat(
		cloneset.Hooks(c, s),
		[]webhook.Hook{statefulset.Hook(c, s), daemonset.Hook(c, s)},
		sidecarset.Hooks(c, s),
		budget.Hooks(c, s),
		protection.Hooks(c),
		spread.Hooks(c, s),
		united.Hooks(c),
		jobHooks(c, s),
		[]webhook.Hook{recreate.Hook(c)},
		probemarker.Hooks(c),
		agentguard.Hooks(s.Namespace),
		[]webhook.Hook{podhook.For(c).Webhook(s.Namespace)},
	)
}

// Lead declares the controllers.
func Lead(c *kube.Cluster, s settings.Settings, loop *scheduler.Scheduler) {
	cloneset.Setup(c, s)
	statefulset.Setup(c, s)
	daemonset.Setup(c, s)
	budget.Lead(c, s, loop)
	spread.Lead(c, s)
	united.Lead(c)
	leadJobs(c, s)
	sidecarset.Setup(c, s)
	launch.Setup(c)
	recreate.Setup(c)
	terminator.Setup(c)
	probemarker.Setup(c)
}
