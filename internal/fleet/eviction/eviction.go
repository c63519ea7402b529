// Package eviction says what a binding's eviction tasks mean for its Works.
package eviction

import (
	"slices"

	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
)

// Lingering names the clusters that were given up, but whose Works stay as they are for now.
func Lingering(spec *work.ResourceBindingSpec) []string { return clusters(spec, false) }

// Purging names the clusters whose Works must be gone before any new one is written.
func Purging(spec *work.ResourceBindingSpec) []string { return clusters(spec, true) }

func clusters(spec *work.ResourceBindingSpec, direct bool) (names []string) {
	for _, task := range spec.GracefulEvictionTasks {
		if task.PurgeMode.Direct() == direct {
			names = append(names, task.FromCluster)
		}
	}
	return names
}

// Labels returns the state that the copy in a cluster inherits. Only a copy that is
// the one successor of a copy that is gone does, or two would resume from the same state.
func Labels(spec *work.ResourceBindingSpec, cluster string) map[string]string {
	for _, task := range slices.Backward(spec.GracefulEvictionTasks) {
		successors := slices.DeleteFunc(slices.Clone(spec.Clusters), func(target work.TargetCluster) bool {
			return slices.Contains(task.ClustersBeforeFailover, target.Name)
		})
		if task.PurgeMode.Direct() && len(task.PreservedLabelState) > 0 && len(successors) == 1 && successors[0].Name == cluster {
			return task.PreservedLabelState
		}
	}
	return nil
}
