package clusters

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/enrol"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

// connect keeps a Member in the pool for every push cluster. A Secret may be in
// any namespace, and is read once a period so that none has to be cached.
func connect(c *kube.Cluster, s settings.Settings) {
	clusters, pool := kube.Watch[*cluster.Cluster](c), member.For(c)
	var controller *kube.Controller
	controller = kube.NewController(c, "cluster-connection", workers, func(ctx context.Context, key kube.Key) error {
		record, ok := clusters.Get(key)
		if !ok || record.Spec.SyncMode != cluster.Push {
			pool.Remove(key.Name)
			return nil
		}
		access, err := enrol.Access(ctx, c, record, enrol.Manager)
		if unusable, ok := errors.AsType[enrol.UnusableError](err); ok {
			pool.Fail(ctx, key.Name, unusable, record.Ready())
			controller.EnqueueAfter(key, min(s.Health.Period, 2*time.Second))
			return nil
		} else if err != nil {
			return err
		}
		pool.Connect(ctx, key.Name, access, record.Ready())
		controller.EnqueueAfter(key, s.Health.Period)
		return nil
	})
	clusters.OnChange(func(old, current *cluster.Cluster) {
		if current == nil {
			// At once, so that a namesake does not inherit its health.
			pool.Remove(old.Name)
		}
		if old == nil || current == nil || old.Generation != current.Generation {
			controller.Enqueue(kube.KeyOf(kube.Either(old, current)))
		}
	})
}

// renewTokens replaces the tokens that join obtained, well before they expire.
func renewTokens(c *kube.Cluster) {
	clusters, secrets := kube.Watch[*cluster.Cluster](c), kube.ClientFor[*corev1.Secret](c)
	member.For(c).OnConnect(func(m *member.Member) {
		var controller *kube.Controller
		controller = m.NewController("cluster-tokens", 1, func(ctx context.Context, key kube.Key) error {
			record, ok := clusters.Get(key)
			if !ok {
				return nil
			}
			controller.EnqueueAfter(key, enrol.RenewalCheck)
			// The manager's own token comes last, since a new one ends this Member.
			for _, ref := range []*cluster.LocalSecretReference{record.Spec.ImpersonatorSecretRef, record.Spec.SecretRef} {
				if ref == nil {
					continue
				}
				secret, err := secrets.Fetch(ctx, ref.Namespace, ref.Name)
				if err == nil {
					_, err = enrol.Renew(ctx, secrets, secret, m.Cluster)
				}
				if kube.UnlessGone(err) != nil {
					return err
				}
			}
			return nil
		})
		controller.Enqueue(kube.Key{Name: m.Name})
	})
	var pulled *kube.Controller
	pulled = kube.NewController(c, "cluster-proxy-tokens", workers, func(ctx context.Context, key kube.Key) error {
		record, ok := clusters.Get(key)
		if !ok || record.Spec.SyncMode != cluster.Pull || record.Spec.ImpersonatorSecretRef == nil || record.Spec.APIEndpoint == "" {
			return nil
		}
		pulled.EnqueueAfter(key, enrol.RenewalCheck)
		return enrol.RenewProxy(ctx, c, record, time.Now())
	})
	clusters.OnChange(func(old, current *cluster.Cluster) {
		if current != nil && (old == nil || old.Generation != current.Generation) {
			pulled.Enqueue(kube.KeyOf(current))
		}
	})
}
