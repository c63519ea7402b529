package gateway

import (
	"context"
	"errors"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/enrol"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// courier sends the proxy's rights to pull members as Works, since the hub cannot write there.
type courier struct {
	hub      *kube.Cluster
	clusters *kube.Store[*cluster.Cluster]
	works    *works.Store
	grants   grants
}

func sendImpersonation(hub *kube.Cluster) {
	c := &courier{hub, kube.Watch[*cluster.Cluster](hub), kube.Watch[*v1alpha1.Work](hub), watchGrants(hub)}
	controller := kube.NewController(hub, "pull-impersonation", 1, c.reconcile)
	enqueueAll := func() {
		for _, record := range c.clusters.List() {
			controller.Enqueue(kube.KeyOf(record))
		}
	}
	c.grants.roles.OnChange(func(_, _ *rbacv1.ClusterRole) { enqueueAll() })
	c.grants.bindings.OnChange(func(_, _ *rbacv1.ClusterRoleBinding) { enqueueAll() })
	c.clusters.OnChange(func(old, current *cluster.Cluster) {
		if current != nil && (old == nil || old.Generation != current.Generation) {
			controller.Enqueue(kube.KeyOf(current))
		}
	})
	c.works.OnChange(func(old, current *v1alpha1.Work) {
		if old != nil && (current == nil || old.Generation != current.Generation) && strings.HasPrefix(old.Name, enrol.ImpersonatorAccount) {
			name, _ := cluster.OfExecutionNamespace(old.Namespace)
			controller.Enqueue(kube.Key{Name: name})
		}
	})
}

func (c *courier) reconcile(ctx context.Context, key kube.Key) (failures error) {
	record, ok := c.clusters.Get(key)
	if !ok || record.DeletionTimestamp != nil || record.Spec.SyncMode != cluster.Pull {
		return nil
	}
	if record.Spec.ImpersonatorSecretRef == nil {
		return errors.Join(c.withdraw(ctx, key.Name, "ClusterRole"), c.withdraw(ctx, key.Name, "ClusterRoleBinding"))
	}
	for _, obj := range enrol.Granting(enrol.ImpersonatorAccount, accountIn(record), c.grants.of(key.Name).rules()) {
		failures = errors.Join(failures, c.send(ctx, key.Name, obj))
	}
	return failures
}

func (c *courier) send(ctx context.Context, member string, obj kube.Object) error {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	if err != nil {
		return err
	}
	manifest := &kube.Unstructured{Object: fields}
	manifest.SetGroupVersionKind(c.hub.KindOf(obj))
	manifest.SetAnnotations(map[string]string{work.ConflictResolutionAnnotation: work.ConflictResolutionOverwrite})
	return works.Put(ctx, c.works, works.Order{Cluster: member, Object: manifest})
}

func (c *courier) withdraw(ctx context.Context, member, kind string) error {
	w, ok := c.works.Get(works.Key(member, kind, kube.Key{Name: enrol.ImpersonatorAccount}))
	if !ok {
		return nil
	}
	if binding, _ := works.Binding.Named(w); binding.Name != "" {
		return nil // a policy propagates a namesake
	}
	return works.Remove(ctx, c.works, w, false)
}
