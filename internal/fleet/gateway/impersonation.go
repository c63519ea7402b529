package gateway

import (
	"context"
	"slices"
	"sync"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/enrol"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

// repairPeriod is how long an edit to the role within a member may stand.
const repairPeriod = 5 * time.Minute

// grants reads from the hub's RBAC who may use a member's proxy.
type grants struct {
	roles    *kube.Store[*rbacv1.ClusterRole]
	bindings *kube.Store[*rbacv1.ClusterRoleBinding]
}

type grantees struct{ users, groups, accounts sets.Set[string] }

func watchGrants(c *kube.Cluster) grants {
	return grants{kube.Watch[*rbacv1.ClusterRole](c), kube.Watch[*rbacv1.ClusterRoleBinding](c)}
}

func (g grants) of(name string) grantees {
	hasAny := func(listed []string, wanted ...string) bool {
		return slices.ContainsFunc(listed, func(value string) bool { return slices.Contains(wanted, value) })
	}
	opensProxy := func(rule rbacv1.PolicyRule) bool {
		return hasAny(rule.APIGroups, cluster.GroupName, "*") && hasAny(rule.Resources, "clusters/proxy", "*/proxy", "*") &&
			(len(rule.ResourceNames) == 0 || hasAny(rule.ResourceNames, name))
	}
	found := grantees{sets.New[string](), sets.New[string](), sets.New[string]()}
	byKind := map[string]sets.Set[string]{rbacv1.UserKind: found.users, rbacv1.GroupKind: found.groups, rbacv1.ServiceAccountKind: found.accounts}
	for _, binding := range g.bindings.List() {
		if role, ok := g.roles.Get(kube.Key{Name: binding.RoleRef.Name}); ok && slices.ContainsFunc(role.Rules, opensProxy) {
			for _, subject := range binding.Subjects {
				byKind[subject.Kind].Insert(subject.Name)
			}
		}
	}
	return found
}

func (g grantees) rules() (rules []rbacv1.PolicyRule) {
	allow := func(names sets.Set[string], resources ...string) {
		rules = append(rules, rbacv1.PolicyRule{APIGroups: []string{""}, Verbs: []string{"impersonate"}, Resources: resources, ResourceNames: sets.List(names)})
	}
	if g.users.Len() > 0 {
		allow(g.users, "users")
	}
	if g.accounts.Len() > 0 {
		allow(g.accounts, "serviceaccounts")
	}
	if g.groups.Len() > 0 {
		allow(g.groups, "groups")
		// Nobody can list a group's members, and a group cannot be impersonated without one.
		allow(nil, "serviceaccounts", "users")
	}
	return rules
}

// accountIn names the proxy's ServiceAccount in a member that has one.
func accountIn(record *cluster.Cluster) kube.Key {
	return kube.Key{Namespace: record.Spec.ImpersonatorSecretRef.Namespace, Name: enrol.ImpersonatorAccount}
}

func syncImpersonation(c *kube.Cluster) {
	clusters, hub := kube.Watch[*cluster.Cluster](c), watchGrants(c)
	var queues sync.Map // of *kube.Controller, by *member.Member
	member.For(c).OnConnect(func(m *member.Member) {
		var controller *kube.Controller
		controller = m.NewController("cluster-impersonation", 1, func(ctx context.Context, key kube.Key) error {
			record, ok := clusters.Get(key)
			if !ok || record.DeletionTimestamp != nil || record.Spec.ImpersonatorSecretRef == nil {
				return nil
			}
			controller.EnqueueAfter(key, repairPeriod)
			changed, err := enrol.Grant(ctx, m.Cluster, enrol.ImpersonatorAccount, accountIn(record), hub.of(m.Name).rules())
			if changed && err == nil {
				c.Note(record, "SyncImpersonationConfigSucceed", "the member has been told who may use its proxy")
			}
			return err
		})
		queues.Store(m, controller)
		context.AfterFunc(m.Context(), func() { queues.Delete(m) })
		controller.Enqueue(kube.Key{Name: m.Name})
	})
	enqueueAll := func() {
		for m, controller := range queues.Range {
			controller.(*kube.Controller).Enqueue(kube.Key{Name: m.(*member.Member).Name})
		}
	}
	hub.roles.OnChange(func(_, _ *rbacv1.ClusterRole) { enqueueAll() })
	hub.bindings.OnChange(func(_, _ *rbacv1.ClusterRoleBinding) { enqueueAll() })
	clusters.OnChange(func(old, current *cluster.Cluster) {
		if old != nil && current != nil && old.Spec.ImpersonatorSecretRef == nil && current.Spec.ImpersonatorSecretRef != nil {
			enqueueAll()
		}
	})
}
