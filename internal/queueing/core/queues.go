package core

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/schedule/admission"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/queueing/core/lifecycle"
	"fairlead.dev/fairlead/internal/queueing/validation"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler"
)

// verdict is a ClusterQueue as the engine was last told of it.
type verdict struct {
	queue *kueue.ClusterQueue
	activity
	namespaces labels.Selector
	covered    []vector.Dim
	// sited is true if some flavor needs room on nodes, and remote if its Workloads run in other clusters.
	sited, remote bool
}

func (c *core) configure(s scheduler.State) {
	s.Workloads.Configure(Settings(s.Space, c.config))
	s.Workloads.UseNodes(s.Nodes(), registry{})
}

// Settings describes a Configuration to the engine.
func Settings(space *vector.Space, from *config.Config) (settings admission.Settings) {
	if fair := from.FairSharing; fair != nil {
		strategies := map[config.PreemptionStrategy]admission.Strategy{
			config.LessThanOrEqualToFinalShare: admission.AtMostFinalShare, config.LessThanInitialShare: admission.BelowInitialShare,
		}
		for _, name := range fair.PreemptionStrategies {
			settings.FairSharing = append(settings.FairSharing, strategies[name])
		}
	}
	settings.BlockAdmission = from.WaitForPodsReady != nil && from.WaitForPodsReady.BlockAdmission
	if usage := from.AdmissionFairSharing; usage != nil {
		settings.Usage = admission.UsageSettings{
			HalfLife: max(usage.UsageHalfLifeTime.Duration, time.Nanosecond), // to the engine, zero means off
			Interval: usage.UsageSamplingInterval.Duration,
			Weight: func(d vector.Dim) float64 {
				weight, set := usage.ResourceWeights[resourceName(space, d)]
				if !set {
					weight = 1
				}
				return weight / perUnit(d)
			},
		}
	}
	return settings
}

func resourceName(space *vector.Space, d vector.Dim) corev1.ResourceName {
	return corev1.ResourceName(space.Name(d))
}

// perUnit is how much of a vector's amount makes one of the resource.
func perUnit(d vector.Dim) float64 {
	if d == vector.CPU {
		return 1000
	}
	return 1
}

func (c *core) feedFlavor(s scheduler.State, key kube.Key) {
	flavor, ok := c.flavors.Get(key)
	if ok {
		c.offers[key.Name] = &flavor.Spec
	} else {
		delete(c.offers, key.Name)
	}
	c.feedSite(s, key.Name, flavor)
	s.Workloads.FlavorsChanged()
}

func (c *core) feedCohort(s scheduler.State, key kube.Key) {
	cohort, ok := c.cohorts.Get(key)
	if !ok {
		s.Workloads.RemoveCohort(key.Name)
		return
	}
	spec := CohortSpec(s.Space, cohort)
	// Its limits stay, since dropping them would let its queues take more.
	if err := validation.Cohort(cohort); err != nil {
		for i := range spec.Grants {
			spec.Grants[i].Nominal = 0
		}
		c.cluster.Warn(cohort, reasonInvalidSpec, "Its own quota is left out: "+err.Error())
	}
	s.Workloads.SetCohort(key.Name, spec)
}

// CohortSpec describes a Cohort to the engine.
func CohortSpec(space *vector.Space, cohort *kueue.Cohort) quota.NodeSpec {
	return nodeSpec(space, cohort.Spec.ParentName, cohort.Spec.ResourceGroups, cohort.Spec.FairSharing)
}

func nodeSpec(space *vector.Space, parent string, groups []kueue.ResourceGroup, sharing *kueue.FairSharing) quota.NodeSpec {
	spec := quota.NodeSpec{Parent: parent, Weight: weight(sharing)}
	for flavor, q := range quotas(groups) {
		limit := func(amount *resource.Quantity) int64 {
			if amount == nil {
				return quota.NoLimit
			}
			return resources.Amount(q.Name, *amount)
		}
		spec.Grants = append(spec.Grants, quota.Grant{
			CellName: cell(space, flavor, q.Name), Nominal: resources.Amount(q.Name, q.NominalQuota),
			BorrowingLimit: limit(q.BorrowingLimit), LendingLimit: limit(q.LendingLimit),
		})
	}
	return spec
}

func cell(space *vector.Space, flavor string, name corev1.ResourceName) quota.CellName {
	return quota.CellName{Flavor: flavor, Resource: space.Dim(string(name))}
}

// quotas yields each flavor's quota of each resource, and only the first of two for the same.
func quotas(groups []kueue.ResourceGroup) func(yield func(string, kueue.ResourceQuota) bool) {
	return func(yield func(string, kueue.ResourceQuota) bool) {
		seen := map[[2]string]bool{}
		for _, group := range groups {
			for _, flavor := range group.Flavors {
				for _, q := range flavor.Resources {
					key := [2]string{flavor.Name, string(q.Name)}
					if !seen[key] && !yield(flavor.Name, q) {
						return
					}
					seen[key] = true
				}
			}
		}
	}
}

func weight(sharing *kueue.FairSharing) float64 {
	if sharing == nil || sharing.Weight == nil {
		return 1
	}
	return min(max(0, sharing.Weight.AsApproximateFloat64()), float64(vector.Unlimited))
}

var policies = map[kueue.PreemptionPolicy]admission.Policy{
	kueue.PreemptionPolicyLowerPriority:             admission.Lower,
	kueue.PreemptionPolicyLowerOrNewerEqualPriority: admission.LowerOrNewerEqual,
	kueue.PreemptionPolicyAny:                       admission.Any,
}

func (c *core) feedClusterQueue(s scheduler.State, key kube.Key) {
	c.queueReports.review(key)
	cq, ok := c.clusterQueues.Get(key)
	if !ok {
		delete(c.verdicts, key.Name)
		s.Workloads.RemoveQueue(key.Name)
		c.metrics.forgetQueue(key.Name)
		return
	}
	// A selector or a duration that does not parse has made the queue inactive.
	v := verdict{queue: cq, activity: c.judge(cq), namespaces: labels.Everything()}
	if selector, err := metav1.LabelSelectorAsSelector(cq.Spec.NamespaceSelector); err == nil {
		v.namespaces = selector
	}
	remote := c.checkedBy(cq, kueue.MultiKueueControllerName)
	v.sited, v.remote = slices.ContainsFunc(flavorsOf(cq), c.sited), len(remote) > 0
	spec := QueueSpec(s.Space, cq)
	spec.Halted, spec.Delayed = !v.active(), append(remote, c.checkedBy(cq, kueue.ProvisioningRequestControllerName)...)
	for _, group := range spec.Groups {
		v.covered = append(v.covered, group.Resources...)
	}
	c.verdicts[key.Name] = v
	s.Workloads.SetQueue(key.Name, spec)
	c.queueGuard.Enqueue(key)
}

// QueueSpec describes a ClusterQueue to the engine, but for Halted and Delayed, which depend on other objects.
func QueueSpec(space *vector.Space, cq *kueue.ClusterQueue) admission.QueueSpec {
	minRunTime, _ := time.ParseDuration(cq.Annotations[kueue.MinimumRunTimeAnnotation])
	fungibility := ptr.Deref(cq.Spec.FlavorFungibility, kueue.FlavorFungibility{})
	preemption := ptr.Deref(cq.Spec.Preemption, kueue.ClusterQueuePreemption{})
	borrowing := ptr.Deref(preemption.BorrowWithinCohort, kueue.BorrowWithinCohort{})
	spec := admission.QueueSpec{
		NodeSpec: nodeSpec(space, cq.Spec.CohortName, cq.Spec.ResourceGroups, cq.Spec.FairSharing),
		Strict:   cq.Spec.QueueingStrategy == kueue.StrictFIFO, ByUsage: byUsage(cq),

		SkipBorrowing: fungibility.WhenCanBorrow == kueue.TryNextFlavor, SkipPreempting: fungibility.WhenCanPreempt != kueue.MayStopSearch,
		PreferPreempting: fungibility.Preference == kueue.PreemptionOverBorrowing,

		Within: policies[preemption.WithinClusterQueue], Reclaim: policies[preemption.ReclaimWithinCohort],
		ReclaimWhileBorrowing: borrowing.Policy == kueue.PreemptionPolicyLowerPriority, BorrowThreshold: borrowing.MaxPriorityThreshold,
		MinRunTime: minRunTime,
	}
	for _, group := range cq.Spec.ResourceGroups {
		var g admission.Group
		for _, name := range group.CoveredResources {
			g.Resources = append(g.Resources, space.Dim(string(name)))
		}
		for _, flavor := range group.Flavors {
			g.Flavors = append(g.Flavors, flavor.Name)
		}
		spec.Groups = append(spec.Groups, g)
	}
	return spec
}

func byUsage(cq *kueue.ClusterQueue) bool {
	return cq.Spec.AdmissionScope != nil && cq.Spec.AdmissionScope.AdmissionMode == kueue.UsageBasedAdmissionFairSharing
}

func flavorsOf(cq *kueue.ClusterQueue) (names []string) {
	for _, group := range cq.Spec.ResourceGroups {
		for _, flavor := range group.Flavors {
			names = append(names, flavor.Name)
		}
	}
	return names
}

func checksOf(cq *kueue.ClusterQueue) (names []string) {
	for _, rule := range lifecycle.Rules(cq) {
		names = append(names, rule.Name)
	}
	return names
}

func (c *core) feedLocalQueue(s scheduler.State, key kube.Key) {
	c.localReports.review(key)
	lq, ok := c.localQueues.Get(key)
	if !ok {
		s.Workloads.RemoveLocalQueue(key.String())
		c.metrics.forgetLocalQueue(key)
		return
	}
	s.Workloads.SetLocalQueue(key.String(), admission.LocalQueueSpec{Queue: lq.Spec.ClusterQueue, Weight: weight(lq.Spec.FairSharing)}, storedConsumption(s.Space, lq))
}
