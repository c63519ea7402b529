// Package quota serves FederatedResourceQuota: it gives members their parts, and adds
// up their use. Package scheduling enforces the overall limit.
package quota

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	quotas "k8s.io/apiserver/pkg/quota/v1"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/scheduling"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

type controller struct {
	hub       *kube.Cluster
	settings  settings.Settings
	quotas    *kube.Store[*policy.FederatedResourceQuota]
	clusters  *kube.Store[*cluster.Cluster]
	works     *works.Store
	worksOf   func(key string) []*v1alpha1.Work
	scheduler *scheduling.Scheduler
}

// owner returns the quota that a Work is for.
func owner(w *v1alpha1.Work) (kube.Key, bool) {
	key := kube.Key{Namespace: w.Labels[policy.FederatedResourceQuotaNamespaceLabel], Name: w.Labels[policy.FederatedResourceQuotaNameLabel]}
	return key, key.Namespace != "" && key.Name != ""
}

// Lead declares the controllers.
func Lead(hub *kube.Cluster, s settings.Settings) {
	c := &controller{
		hub: hub, settings: s, quotas: kube.Watch[*policy.FederatedResourceQuota](hub), clusters: kube.Watch[*cluster.Cluster](hub),
		works: kube.Watch[*v1alpha1.Work](hub), scheduler: scheduling.For(hub),
	}
	c.worksOf = c.works.Index("quota", func(w *v1alpha1.Work) []string {
		if key, ok := owner(w); ok {
			return []string{key.String()}
		}
		return nil
	})
	assigner, reporter := kube.NewController(hub, "federated-quota", 2, c.assign), kube.NewReporter(c.quotas, "federated-quota-status", c.report)
	touch := func(key kube.Key) {
		assigner.Enqueue(key)
		reporter.Touch(key)
	}
	c.quotas.OnChange(func(old, current *policy.FederatedResourceQuota) { touch(kube.KeyOf(kube.Either(old, current))) })
	c.works.OnChange(func(old, current *v1alpha1.Work) {
		if key, ok := owner(kube.Either(old, current)); ok {
			touch(key)
		}
	})
	c.clusters.OnChange(func(old, _ *cluster.Cluster) {
		if old == nil {
			for _, q := range c.quotas.List() {
				touch(kube.KeyOf(q))
			}
		}
	})
	inNamespace := c.quotas.InNamespace()
	c.scheduler.OnUse(func(namespace string) {
		for _, q := range inNamespace(namespace) {
			reporter.Touch(kube.KeyOf(q))
		}
	})
}

func (c *controller) assign(ctx context.Context, key kube.Key) (failures error) {
	wanted := map[string]bool{}
	if q, ok := c.quotas.Get(key); ok && q.DeletionTimestamp == nil && !c.settings.Skips(key.Namespace) {
		for _, part := range q.Spec.StaticAssignments {
			member, joined := c.clusters.Get(kube.Key{Name: part.ClusterName})
			if !joined || member.DeletionTimestamp != nil {
				continue
			}
			wanted[cluster.ExecutionNamespace(member.Name)] = true
			err := works.Put(ctx, c.works, order(key, part))
			if errors.Is(err, works.ErrTaken) {
				c.hub.Complain(q, "SyncWorkFailed", err.Error())
			}
			failures = errors.Join(failures, err)
		}
	}
	for _, w := range c.worksOf(key.String()) {
		if !wanted[w.Namespace] {
			failures = errors.Join(failures, works.Remove(ctx, c.works, w, false))
		}
	}
	return failures
}

func order(key kube.Key, part policy.StaticClusterAssignment) works.Order {
	hard := map[string]any{}
	for name, quantity := range part.Hard {
		hard[string(name)] = quantity.String()
	}
	object := &kube.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "ResourceQuota", "spec": map[string]any{"hard": hard}}}
	object.SetNamespace(key.Namespace)
	object.SetName(key.Name)
	return works.Order{Cluster: part.ClusterName, Object: object, Marks: works.Marks{Labels: map[string]string{
		policy.FederatedResourceQuotaNamespaceLabel: key.Namespace, policy.FederatedResourceQuotaNameLabel: key.Name,
	}}}
}

func (c *controller) report(ctx context.Context, q *policy.FederatedResourceQuota) error {
	status := policy.FederatedResourceQuotaStatus{Overall: q.Spec.Overall}
	for _, w := range c.worksOf(kube.KeyOf(q).String()) {
		name, _ := cluster.OfExecutionNamespace(w.Namespace)
		var there corev1.ResourceQuotaStatus
		if reports := w.Status.ManifestStatuses; w.DeletionTimestamp == nil && len(reports) > 0 && reports[0].Status != nil && kube.Decode(reports[0].Status.Raw, &there) == nil {
			status.AggregatedStatus = append(status.AggregatedStatus, policy.ClusterQuotaStatus{ClusterName: name, Hard: there.Hard, Used: there.Used})
			status.OverallUsed = quotas.Add(status.OverallUsed, there.Used)
		}
	}
	slices.SortFunc(status.AggregatedStatus, func(a, b policy.ClusterQuotaStatus) int { return strings.Compare(a.ClusterName, b.ClusterName) })
	if c.settings.EnforceQuota && len(q.Spec.StaticAssignments) == 0 {
		status.OverallUsed = quotas.RemoveZeros(c.scheduler.Used(q))
	}
	if equality.Semantic.DeepEqual(status, q.Status) {
		return nil
	}
	next := *q
	next.Status = status
	_, err := c.quotas.UpdateStatus(ctx, &next)
	if err == nil {
		c.announce(q, &next)
	}
	return err
}

// announce tells of a change in a quota's limits, which its status now shows. A change in use has no Event.
func (c *controller) announce(old, q *policy.FederatedResourceQuota) {
	if !quotas.Equals(old.Status.Overall, q.Status.Overall) {
		c.hub.Note(q, "CollectOverallStatusSucceed", fmt.Sprintf("its status shows the overall limits of generation %d", q.Generation))
	}
	if parts := partsInForce(q); parts != "" && parts != partsInForce(old) {
		c.hub.Note(q, "SyncWorkSucceed", "its parts are in force in "+parts)
		c.hub.Note(q, "AggregateStatusSucceed", "its status adds up the use in "+parts)
	}
}

// partsInForce names the clusters that report the limits that they were assigned.
func partsInForce(q *policy.FederatedResourceQuota) string {
	var names []string
	for _, there := range q.Status.AggregatedStatus {
		if slices.ContainsFunc(q.Spec.StaticAssignments, func(part policy.StaticClusterAssignment) bool {
			return part.ClusterName == there.ClusterName && quotas.Equals(part.Hard, there.Hard)
		}) {
			names = append(names, there.ClusterName)
		}
	}
	return strings.Join(names, ", ")
}
