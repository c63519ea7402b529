// Package settings holds what an administrator can choose about a hub.
package settings

import (
	"errors"
	"regexp"
	"time"

	"github.com/spf13/pflag"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/member"
)

// Settings are fixed for the life of a manager.
type Settings struct {
	// Namespace is the manager's own.
	Namespace string
	// Health paces the probes of members.
	Health member.Timing
	// AgentGrace is how long a pull member's agent may be silent.
	AgentGrace time.Duration
	// Failover lets NoExecute taints evict what does not tolerate them.
	Failover bool
	// NoExecuteTaintPolicies lets a ClusterTaintPolicy set NoExecute taints.
	NoExecuteTaintPolicies bool
	// PropagateEmpty keeps a workload that has no replicas in its clusters.
	PropagateEmpty bool
	// PropagateRBAC lets policies select roles and role bindings.
	PropagateRBAC bool
	// EnforceQuota makes a FederatedResourceQuota's overall limit hold back bindings.
	EnforceQuota bool
	// FollowAutoscalers lets propagated HorizontalPodAutoscalers scale their targets' copies.
	FollowAutoscalers bool
	// EvictionRate is how many bindings may leave tainted clusters in a second.
	EvictionRate float64
	// DescheduleAfter is how long a replica may find no node before it moves. Zero is for ever.
	DescheduleAfter time.Duration
	// AutoscalePeriod is the time between a FederatedHPA's measurements.
	AutoscalePeriod time.Duration

	skipped *regexp.Regexp
}

// Default returns the settings of a hub that was given no flags.
func Default() Settings {
	return Settings{
		Health: member.DefaultTiming, AgentGrace: 40 * time.Second, skipped: regexp.MustCompile(`^kube-.*$`),
		EvictionRate: 0.5, DescheduleAfter: 5 * time.Minute, AutoscalePeriod: 15 * time.Second,
	}
}

// Flags returns the flags that change s.
func (s *Settings) Flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("hub", pflag.ContinueOnError)
	s.Health.AddFlags(flags)
	flags.DurationVar(&s.AgentGrace, "agent-grace", s.AgentGrace, "how long a pull member's agent may be silent before the member counts as unreachable")
	flags.BoolVar(&s.Failover, "failover", s.Failover, "move workloads off clusters whose NoExecute taints they do not tolerate")
	flags.BoolVar(&s.NoExecuteTaintPolicies, "allow-no-execute-taint-policy", s.NoExecuteTaintPolicies, "let a ClusterTaintPolicy set NoExecute taints")
	flags.BoolVar(&s.PropagateEmpty, "enable-empty-workload-propagation", s.PropagateEmpty, "keep workloads in the clusters where they have no replicas")
	flags.BoolVar(&s.PropagateRBAC, "propagate-rbac", s.PropagateRBAC, "let policies propagate roles and role bindings")
	flags.BoolVar(&s.EnforceQuota, "enforce-federated-quota", s.EnforceQuota, "hold back what would pass a FederatedResourceQuota's overall limit")
	flags.BoolVar(&s.FollowAutoscalers, "follow-member-autoscalers", s.FollowAutoscalers, "let propagated HorizontalPodAutoscalers scale their targets, and write the members' total into a divided template")
	flags.Float64Var(&s.EvictionRate, "eviction-rate", s.EvictionRate, "how many workloads may leave tainted clusters in a second")
	flags.DurationVar(&s.DescheduleAfter, "unschedulable-threshold", s.DescheduleAfter, "how long a replica that was placed by free room may find no node before it moves; 0 never moves it")
	flags.DurationVar(&s.AutoscalePeriod, "horizontal-pod-autoscaler-sync-period", s.AutoscalePeriod, "the time between a FederatedHPA's measurements")
	flags.Func("skipped-propagating-namespaces", "a regular expression for the whole names of namespaces that are never propagated (default kube-.*)", func(pattern string) (err error) {
		s.skipped, err = regexp.Compile("^(?:" + pattern + ")$")
		return err
	})
	return flags
}

// Validate names the flag whose value cannot work.
func (s Settings) Validate() error {
	if s.AgentGrace <= 0 {
		return errors.New("--agent-grace: must be positive")
	}
	if !(s.EvictionRate > 0) || s.AutoscalePeriod <= 0 {
		return errors.New("--eviction-rate and --horizontal-pod-autoscaler-sync-period: must be positive")
	}
	return s.Health.Validate()
}

// Skips reports whether a namespace, and all that is in it, stays on the hub.
func (s Settings) Skips(namespace string) bool {
	if namespace == "" {
		return false
	}
	_, execution := cluster.OfExecutionNamespace(namespace)
	return execution || namespace == s.Namespace || namespace == cluster.Namespace || namespace == "karmada-system" ||
		s.skipped != nil && s.skipped.MatchString(namespace)
}
