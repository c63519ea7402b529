package scheduling

import (
	"sort"

	corev1 "k8s.io/api/core/v1"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/engine/assign"
	"fairlead.dev/fairlead/internal/kube"
)

// Forecast is a decision that is not stored, and claims nothing.
type Forecast struct {
	// Pending says that nothing can be decided until a member has been read.
	Pending bool
	// Reason and Message are those of the Scheduled condition. There are none if Fairlead is not to schedule the binding.
	Reason, Message string
	Targets         []work.TargetCluster
	// Decision is empty for a workload that is left where it is.
	Decision assign.Decision
}

// Forecast says what would be decided for a binding now. quotas, unless nil, stand in for its namespace's.
func (s *Scheduler) Forecast(b *work.ResourceBinding, quotas []*policy.FederatedResourceQuota) Forecast {
	if !active(b) {
		return Forecast{Targets: b.Spec.Clusters}
	}
	o := s.decide(b, occasion{quotas: quotas})
	return Forecast{o.pending, o.reason, o.message, o.targets, o.decision}
}

// Quotas returns those that are enforced in a namespace.
func (s *Scheduler) Quotas(namespace string) []*policy.FederatedResourceQuota {
	if s.quotas == nil || namespace == "" {
		return nil
	}
	return s.quotas(namespace)
}

// Enough returns the limits of a quota that are too low for a binding, at the least values that would do.
func (s *Scheduler) Enough(b *work.ResourceBinding, quota *policy.FederatedResourceQuota) corev1.ResourceList {
	wanted, limits := usageOf(b, s.Forecast(b, []*policy.FederatedResourceQuota{}).Targets), corev1.ResourceList{}
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	for _, over := range s.ledger.overruns(kube.KeyOf(b), wanted, quota) {
		limits[over.key] = bounded(requested(over.key), over.total)
	}
	return limits
}

// MostReplicas returns the highest count below its own at which a binding could be scheduled, or zero.
func (s *Scheduler) MostReplicas(b *work.ResourceBinding) int32 {
	if unitOf(&b.Spec) != assign.Replicas {
		return 0
	}
	fewer := *b
	return int32(sort.Search(max(0, int(b.Spec.Replicas)-1), func(n int) bool {
		fewer.Spec.Replicas = int32(n + 1)
		return s.Forecast(&fewer, nil).Reason != work.BindingReasonSuccess
	}))
}
