// Package apps serves OpenKruise's API.
package apps

import (
	"slices"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/conversion"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/convert"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// Groups are the API groups served.
var Groups = []string{v1alpha1.GroupName, "policy.kruise.io"}

// Conversions serve the groups that have two versions.
var Conversions = []convert.Group{conversion.Group}

// Hooks declares admission, which every replica serves.
func Hooks(c *kube.Cluster, s settings.Settings) []webhook.Hook {
	return slices.Concat(
		[]webhook.Hook{},
	)
}

// Lead declares the controllers.
func Lead(c *kube.Cluster, s settings.Settings) {
}
