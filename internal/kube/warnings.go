package kube

import "slices"

// SetWarning publishes a fault that Fairlead works around, for `fairlead status`
// to show. It replaces the last one on the same topic; "" withdraws that.
func (c *Cluster) SetWarning(topic, warning string) {
	if warning == "" {
		c.warnings.Delete(topic)
	} else {
		c.warnings.Store(topic, warning)
	}
}

// Warnings returns those that stand, sorted.
func (c *Cluster) Warnings() (warnings []string) {
	for _, warning := range c.warnings.Range {
		warnings = append(warnings, warning.(string))
	}
	slices.Sort(warnings)
	return warnings
}
