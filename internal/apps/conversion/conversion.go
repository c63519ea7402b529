// Package conversion says how OpenKruise's kinds differ between v1alpha1 and v1beta1.
package conversion

import (
	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/convert"
)

// Group converts the kinds of apps.kruise.io.
var Group = convert.Group{
	Name: v1beta1.GroupName, Old: v1alpha1.SchemeGroupVersion.Version, New: v1beta1.SchemeGroupVersion.Version,
	Rules: map[string][]convert.Rule{
		"AdvancedCronJob": advancedCronJob,
		"DaemonSet":       daemonSet,
		"NodeImage":       nodeImage,
		"SidecarSet":      sidecarSet,
		"StatefulSet":     statefulSet,
	},
}
