package core

import (
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/quota"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler"
)

// activity adds to a ClusterQueue's verdict what only its tree can tell.
func (c *core) activity(s scheduler.State, queue string) activity {
	a := c.verdicts[queue].activity
	if a.active() && s.Workloads.Node(queue).Cyclic {
		return activity{reasonCohortCycle, "Can't admit new workloads: the cohorts above it form a cycle"}
	}
	return a
}

func (c *core) localActivity(s scheduler.State, lq *kueue.LocalQueue) activity {
	switch queue := lq.Spec.ClusterQueue; {
	case lq.Spec.StopPolicy.Stops():
		return activity{kueue.ReasonStopped, "The LocalQueue is stopped"}
	case c.verdicts[queue].queue == nil:
		return activity{kueue.ReasonClusterQueueDoesNotExist, "ClusterQueue " + queue + " does not exist"}
	case !c.activity(s, queue).active():
		return activity{kueue.ReasonClusterQueueIsInactive, "ClusterQueue " + queue + " is inactive"}
	}
	return activity{kueue.ReasonReady, "Can submit new workloads"}
}

// conditions returns stored with Active set, and how that differs.
func (a activity) conditions(stored []metav1.Condition, generation int64) ([]metav1.Condition, difference) {
	condition := metav1.Condition{Type: kueue.ConditionActive, Status: metav1.ConditionFalse, Reason: a.reason, Message: a.message, ObservedGeneration: generation}
	if a.active() {
		condition.Status = metav1.ConditionTrue
	}
	if updated := slices.Clone(stored); meta.SetStatusCondition(&updated, condition) {
		return updated, standing
	}
	return stored, same
}

func compare[T any](stored, current *T) difference {
	if equality.Semantic.DeepEqual(stored, current) {
		return same
	}
	return counts
}

func (c *core) renderClusterQueue(s scheduler.State, cq *kueue.ClusterQueue) (*kueue.ClusterQueue, difference) {
	// Feeding it calls for another report.
	if fed := c.verdicts[cq.Name].queue; fed == nil || fed.UID != cq.UID || respecified(fed, cq) {
		return cq, same
	}
	tally, updated := s.Workloads.Tally(cq.Name), *cq
	conditions, change := c.activity(s, cq.Name).conditions(cq.Status.Conditions, cq.Generation)
	updated.Status = kueue.ClusterQueueStatus{
		Conditions:         conditions,
		FlavorsReservation: usage(s.Space, cq, tally.Reserved), FlavorsUsage: usage(s.Space, cq, tally.Used),
		PendingWorkloads: int32(tally.Pending), ReservingWorkloads: int32(tally.Reserving), AdmittedWorkloads: int32(tally.Admitted),
		FairSharing: c.share(s.Workloads.Node(cq.Name)),
	}
	return &updated, max(change, compare(&cq.Status, &updated.Status))
}

func usage(space *vector.Space, cq *kueue.ClusterQueue, amounts map[quota.CellName]int64) (flavors []kueue.FlavorUsage) {
	for flavor, q := range quotas(cq.Spec.ResourceGroups) {
		i := slices.IndexFunc(flavors, func(f kueue.FlavorUsage) bool { return f.Name == flavor })
		if i < 0 {
			i, flavors = len(flavors), append(flavors, kueue.FlavorUsage{Name: flavor})
		}
		total, borrowed := amounts[cell(space, flavor, q.Name)], int64(0)
		if cq.Spec.CohortName != "" {
			borrowed = max(0, total-resources.Amount(q.Name, q.NominalQuota))
		}
		flavors[i].Resources = append(flavors[i].Resources, kueue.ResourceUsage{Name: q.Name, Total: resources.Quantity(q.Name, total), Borrowed: resources.Quantity(q.Name, borrowed)})
	}
	return flavors
}

func (c *core) share(n *quota.Node) *kueue.FairSharingStatus {
	if c.config.FairSharing == nil || n == nil {
		return nil
	}
	return &kueue.FairSharingStatus{WeightedShare: ceiling(n.Share())}
}

func ceiling(share float64) int64 {
	if share >= math.MaxInt64 {
		return math.MaxInt64
	}
	return int64(math.Ceil(share))
}

func (c *core) renderCohort(s scheduler.State, cohort *kueue.Cohort) (*kueue.Cohort, difference) {
	updated := *cohort
	updated.Status = kueue.CohortStatus{FairSharing: c.share(s.Workloads.CohortNode(cohort.Name))}
	return &updated, compare(&cohort.Status, &updated.Status)
}

func (c *core) renderLocalQueue(s scheduler.State, lq *kueue.LocalQueue) (*kueue.LocalQueue, difference) {
	id := kube.KeyOf(lq).String()
	tally, updated := s.Workloads.LocalTally(id), *lq
	conditions, change := c.localActivity(s, lq).conditions(lq.Status.Conditions, lq.Generation)
	updated.Status = kueue.LocalQueueStatus{
		Conditions:       conditions,
		PendingWorkloads: int32(tally.Pending), ReservingWorkloads: int32(tally.Reserving), AdmittedWorkloads: int32(tally.Admitted),
		FairSharing: lq.Status.FairSharing,
	}
	cq := c.verdicts[lq.Spec.ClusterQueue].queue
	if cq != nil {
		updated.Status.FlavorsReservation, updated.Status.FlavorsUsage = localUsage(s.Space, cq, tally.Reserved), localUsage(s.Space, cq, tally.Used)
	}
	change = max(change, compare(&lq.Status, &updated.Status))
	if c.config.AdmissionFairSharing != nil && cq != nil && byUsage(cq) {
		if updated.Status.FairSharing = consumption(s, id); drifted(lq.Status.FairSharing, updated.Status.FairSharing) {
			change = max(change, counts)
		}
	}
	return &updated, change
}

func localUsage(space *vector.Space, cq *kueue.ClusterQueue, amounts map[quota.CellName]int64) (flavors []kueue.LocalQueueFlavorUsage) {
	for _, flavor := range usage(space, cq, amounts) {
		local := kueue.LocalQueueFlavorUsage{Name: flavor.Name}
		for _, used := range flavor.Resources {
			local.Resources = append(local.Resources, kueue.LocalQueueResourceUsage{Name: used.Name, Total: used.Total})
		}
		flavors = append(flavors, local)
	}
	return flavors
}
