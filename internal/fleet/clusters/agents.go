package clusters

import (
	"context"
	"sync"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/kube"
)

// watchAgents marks the pull members whose agents have fallen silent. It goes by
// when it saw a sign of life, so it trusts no other clock, and the hub's own
// downtime counts against nobody.
func watchAgents(c *kube.Cluster, s settings.Settings) {
	clusters := kube.Watch[*cluster.Cluster](c)
	var heard sync.Map // of time.Time, by cluster
	var controller *kube.Controller
	controller = kube.NewController(c, "cluster-agents", workers, func(ctx context.Context, key kube.Key) error {
		record, ok := clusters.Get(key)
		if !ok || record.Spec.SyncMode != cluster.Pull {
			heard.Delete(key.Name)
			return nil
		}
		grace := s.AgentGrace
		silent := metav1.Condition{Type: cluster.ConditionReady, Status: metav1.ConditionUnknown, Reason: "ClusterStatusUnknown", Message: "the member's agent has stopped reporting"}
		if ready := meta.FindStatusCondition(record.Status.Conditions, cluster.ConditionReady); ready == nil {
			grace, silent.Reason, silent.Message = grace*3/2, "ClusterStatusNeverUpdated", "no agent has reported: run `fairlead pull` in the member"
		} else if ready.Status == metav1.ConditionUnknown {
			return nil
		}
		last, _ := heard.LoadOrStore(key.Name, time.Now())
		if left := grace - time.Since(last.(time.Time)); left > 0 {
			controller.EnqueueAfter(key, left)
			return nil
		}
		record = record.DeepCopy()
		meta.SetStatusCondition(&record.Status.Conditions, silent)
		_, err := clusters.UpdateStatus(kube.InLane(ctx, kube.Urgent), record)
		return kube.UnlessGone(err)
	})
	clusters.OnChange(func(old, current *cluster.Cluster) {
		unknown := func(c *cluster.Cluster) bool {
			return meta.IsStatusConditionPresentAndEqual(c.Status.Conditions, cluster.ConditionReady, metav1.ConditionUnknown)
		}
		if old == nil || current == nil || unknown(old) {
			heard.Delete(kube.Either(old, current).Name) // the wait starts over
		}
		controller.Enqueue(kube.KeyOf(kube.Either(old, current)))
	})
	leases := kube.MirrorPart(kube.ClientFor[*coordinationv1.Lease](c), kube.Selection{Namespace: cluster.Namespace})
	leases.OnChange(func(_, lease *coordinationv1.Lease) {
		if lease != nil {
			heard.Store(lease.Name, time.Now())
		}
	})
	c.Go(leases.Run)
}
