package validation

import kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"

// ClusterQueue says what is wrong with one that is already stored, as it may be
// if it was written under other rules or while the hooks were away.
func ClusterQueue(queue *kueue.ClusterQueue) error {
	return checkClusterQueue(queue, queue).ToAggregate()
}

// Cohort is ClusterQueue for a Cohort.
func Cohort(cohort *kueue.Cohort) error { return checkCohort(cohort, cohort).ToAggregate() }
