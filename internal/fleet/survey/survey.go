// Package survey writes what is seen of members into their Clusters' status. The
// hub runs it for push members, and a pull member's agent for its own.
package survey

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

// findings are one survey of a member. What could not be read is left empty.
type findings struct {
	version   string
	catalogue catalogue
	nodes     *cluster.NodeSummary
	resources *cluster.ResourceSummary
}

type surveyor struct {
	clusters *kube.Store[*cluster.Cluster]
	pool     *member.Pool
	mode     cluster.ClusterSyncMode
	period   time.Duration
	writer   *kube.Controller
	latest   sync.Map // of *atomic.Pointer[findings], by *member.Member
}

// Report keeps the status of the Clusters of one mode, from the members in the hub's pool.
func Report(hub *kube.Cluster, period time.Duration, mode cluster.ClusterSyncMode) {
	s := &surveyor{clusters: kube.Watch[*cluster.Cluster](hub), pool: member.For(hub), mode: mode, period: period}
	s.writer = kube.NewController(hub, "cluster-status", 4, s.write)
	s.clusters.OnChange(func(old, current *cluster.Cluster) { s.writer.Enqueue(kube.KeyOf(kube.Either(old, current))) })
	s.pool.OnHealth(func(name string) { s.writer.Enqueue(kube.Key{Name: name}) })
	s.pool.OnConnect(s.follow)
}

// follow surveys a member once a period, which also bounds the writes that its pods' churn can cause.
func (s *surveyor) follow(m *member.Member) {
	var latest atomic.Pointer[findings]
	s.latest.Store(m, &latest)
	context.AfterFunc(m.Context(), func() { s.latest.Delete(m) })
	room := newLedger(m)
	var controller *kube.Controller
	controller = m.NewController("cluster-survey", 1, func(ctx context.Context, key kube.Key) error {
		controller.EnqueueAfter(key, s.period)
		record, ok := s.clusters.Get(key)
		if !ok {
			return nil
		}
		found, err := discover(ctx, m)
		if err != nil {
			return err
		}
		found.nodes, found.resources = room.summaries(record.Spec.ResourceModels)
		latest.Store(found)
		s.writer.Enqueue(key)
		return nil
	})
	key := kube.Key{Name: m.Name}
	room.onFilled(func() { controller.Enqueue(key) })
	controller.Enqueue(key)
}

func (s *surveyor) findingsOf(name string) *findings {
	m, _ := s.pool.Get(name)
	if latest, ok := s.latest.Load(m); ok {
		return latest.(*atomic.Pointer[findings]).Load()
	}
	return nil
}

func (s *surveyor) write(ctx context.Context, key kube.Key) error {
	record, ok := s.clusters.Get(key)
	if !ok || record.Spec.SyncMode != s.mode {
		return nil
	}
	next := record.DeepCopy()
	render(&next.Status, s.pool.Health(key.Name), s.findingsOf(key.Name))
	if equality.Semantic.DeepEqual(next.Status, record.Status) {
		return nil
	}
	if next.Ready() != record.Ready() {
		ctx = kube.InLane(ctx, kube.Urgent)
	}
	_, err := s.clusters.UpdateStatus(ctx, next)
	return kube.UnlessGone(err)
}

// render leaves what is not known as it was last reported.
func render(status *cluster.ClusterStatus, health member.Health, found *findings) {
	// A member turns Ready together with its kinds, so that nothing is placed on half a picture.
	if health.Reason != "" && (!health.Ready || found != nil) {
		setCondition(status, cluster.ConditionReady, health.Ready, health.Reason, health.Message)
	}
	if found == nil {
		return
	}
	if found.version != "" {
		status.KubernetesVersion = found.version
	}
	found.catalogue.render(status)
	if found.nodes != nil {
		status.NodeSummary, status.ResourceSummary = found.nodes, found.resources
	}
}

// setCondition ignores a change of wording alone, such as another port in the same error.
func setCondition(status *cluster.ClusterStatus, kind string, holds bool, reason, message string) {
	condition := metav1.Condition{Type: kind, Status: metav1.ConditionFalse, Reason: reason, Message: message}
	if holds {
		condition.Status = metav1.ConditionTrue
	}
	if old := meta.FindStatusCondition(status.Conditions, kind); old == nil || old.Status != condition.Status || old.Reason != reason {
		meta.SetStatusCondition(&status.Conditions, condition)
	}
}
