package clusters

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	remedy "fairlead.dev/fairlead/api/remedy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

func keepRemedies(c *kube.Cluster) {
	clusters, remedies := kube.Watch[*cluster.Cluster](c), kube.Watch[*remedy.Remedy](c)
	enqueueAll := perCluster(clusters, kube.NewController(c, "cluster-remedies", workers, func(ctx context.Context, key kube.Key) error {
		record, ok := clusters.Get(key)
		if !ok {
			return nil
		}
		actions := actionsFor(record, remedies.List())
		if slices.Equal(actions, record.Status.RemedyActions) {
			return nil
		}
		record = record.DeepCopy()
		record.Status.RemedyActions = actions
		_, err := clusters.UpdateStatus(ctx, record)
		return kube.UnlessGone(err)
	}))
	remedies.OnChange(func(_, _ *remedy.Remedy) { enqueueAll() })
}

func actionsFor(c *cluster.Cluster, remedies []*remedy.Remedy) (actions []string) {
	holds := func(match remedy.DecisionMatch) bool {
		test := match.ClusterConditionMatch
		if test == nil {
			return false
		}
		condition := meta.FindStatusCondition(c.Status.Conditions, test.ConditionType)
		return condition != nil && (string(condition.Status) == test.ConditionStatus) == (test.Operator == remedy.Equal)
	}
	for _, r := range remedies {
		covers := r.Spec.ClusterAffinity == nil || slices.Contains(r.Spec.ClusterAffinity.ClusterNames, c.Name)
		if covers && (len(r.Spec.DecisionMatches) == 0 || slices.ContainsFunc(r.Spec.DecisionMatches, holds)) {
			actions = append(actions, r.Spec.Actions...)
		}
	}
	slices.Sort(actions)
	return slices.Compact(actions)
}
