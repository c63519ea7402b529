package config

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	defaultPodsReadyTimeout = 30 * time.Minute
	v1beta1PodsReadyTimeout = 5 * time.Minute
)

// fill sets the defaults for which zero means unset.
func (c *Config) fill(podsReadyTimeout time.Duration) {
	if c.ManagedJobsNamespaceSelector == nil {
		c.ManagedJobsNamespaceSelector = &metav1.LabelSelector{}
		c.Spare(metav1.NamespaceSystem)
	}
	if len(c.Integrations.Frameworks) == 0 {
		c.Integrations.Frameworks = []string{FrameworkJob}
	}
	if w := c.WaitForPodsReady; w != nil {
		w.Timeout.Duration = cmp.Or(w.Timeout.Duration, podsReadyTimeout)
		w.RecoveryTimeout = cmp.Or(w.RecoveryTimeout, new(w.Timeout))
		w.RequeuingStrategy.Timestamp = cmp.Or(w.RequeuingStrategy.Timestamp, Eviction)
	}
	if f := c.FairSharing; f != nil && len(f.PreemptionStrategies) == 0 {
		f.PreemptionStrategies = []PreemptionStrategy{LessThanOrEqualToFinalShare, LessThanInitialShare}
	}
	if a := c.AdmissionFairSharing; a != nil {
		a.UsageSamplingInterval.Duration = cmp.Or(a.UsageSamplingInterval.Duration, 5*time.Minute)
	}
	c.Resources.QuotaCheckStrategy = cmp.Or(c.Resources.QuotaCheckStrategy, BlockUndeclared)
	for i := range c.Resources.Transformations {
		t := &c.Resources.Transformations[i]
		t.Strategy = cmp.Or(t.Strategy, Retain)
	}
}

// Spare takes a namespace out of ManagedJobsNamespaceSelector. The manager
// spares its own: were its pods held for quota, nobody would release them.
func (c *Config) Spare(namespace string) {
	selector := c.ManagedJobsNamespaceSelector
	for i := range selector.MatchExpressions {
		if term := &selector.MatchExpressions[i]; term.Key == corev1.LabelMetadataName && term.Operator == metav1.LabelSelectorOpNotIn {
			if !slices.Contains(term.Values, namespace) {
				term.Values = append(term.Values, namespace)
			}
			return
		}
	}
	selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{
		Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpNotIn, Values: []string{namespace},
	})
}
