package enrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

// HubSecret, in a pull member, tells its agent who it is and how to reach the hub.
var HubSecret = inFleetNamespace("fairlead-hub")

// The keys of HubSecret, besides those of a Cluster's Secret.
const (
	nameKey       = "cluster"
	serverKey     = "server"
	serverNameKey = "serverName"
	proxyKey      = "proxyURL"
)

// ReadHubSecret returns the member's name in the fleet, and the way to its hub.
func ReadHubSecret(secret *corev1.Secret) (name string, access member.Access) {
	text := func(key string) string { return string(secret.Data[key]) }
	return text(nameKey), member.Access{
		Server: text(serverKey), ServerName: text(serverNameKey), ProxyURL: text(proxyKey),
		CA: secret.Data[cluster.SecretCAKey], Token: text(cluster.SecretTokenKey),
	}
}

func agentAccount(name string) string { return "agent-" + name }
func agentRole(name string) string    { return "fairlead:agent:" + name }

func checkUnclaimed(ctx context.Context, site *Site, name string) error {
	secret, err := kube.ClientFor[*corev1.Secret](site.Cluster).Fetch(ctx, HubSecret.Namespace, HubSecret.Name)
	if err == nil && string(secret.Data[nameKey]) != name {
		return fmt.Errorf("this cluster already pulls from a hub, as %s: unjoin it there, or delete its Secret %s", secret.Data[nameKey], HubSecret)
	}
	return kube.UnlessGone(err)
}

// admitAgent gives an agent rights to its own cluster's status, Lease, Works and token, and no other's.
func admitAgent(ctx context.Context, hub, site *Site, j Joining, owners []metav1.OwnerReference) error {
	server := cmp.Or(j.Endpoint, hub.config.Host)
	if err := member.CheckServer(server); err != nil {
		return fmt.Errorf("the hub's address %w", err)
	}
	proxy, err := proxyOf(hub.config)
	if err != nil {
		return err
	}
	namespace := cluster.ExecutionNamespace(j.Name)
	if wait.PollUntilContextCancel(ctx, pollPeriod, true, func(ctx context.Context) (bool, error) {
		found, err := kube.ClientFor[*corev1.Namespace](hub.Cluster).Fetch(ctx, "", namespace)
		return err == nil && found.DeletionTimestamp == nil, nil
	}) != nil {
		return fmt.Errorf("the hub has not made the namespace %s yet: run this again", namespace)
	}
	account, read := inFleetNamespace(agentAccount(j.Name)), []string{"get", "list", "watch"}
	role, write := agentRole(j.Name), []string{"update", "patch"}
	_, err = Grant(ctx, hub.Cluster, role, account, []rbacv1.PolicyRule{
		rule(cluster.StoredGroupName, "clusters", read, j.Name),
		rule(cluster.StoredGroupName, "clusters/status", write, j.Name),
		rule("config.karmada.io", "*", read),
	}, owners...)
	if err := errors.Join(err,
		put(ctx, hub.Cluster, account, func(a *corev1.ServiceAccount) { a.OwnerReferences = owners }),
		put(ctx, hub.Cluster, inFleetNamespace(j.Name), func(l *coordinationv1.Lease) { l.OwnerReferences = owners }),
		grantIn(ctx, hub.Cluster, inFleetNamespace(role), account, owners,
			rule(coordinationv1.GroupName, "leases", write, j.Name), renewing(account)),
		grantIn(ctx, hub.Cluster, kube.Key{Namespace: namespace, Name: role}, account, owners,
			rule("work.karmada.io", "works", append(read, write...)),
			rule("work.karmada.io", "works/status", write),
			rule("", "events", []string{"get", "create"})),
	); err != nil {
		return err
	}
	return storeToken(ctx, hub.Cluster, account.Name, site.Cluster, HubSecret.Name, map[string][]byte{
		nameKey: []byte(j.Name), serverKey: []byte(server), serverNameKey: []byte(hub.config.ServerName), proxyKey: []byte(proxy), cluster.SecretCAKey: hub.config.CAData,
	})
}
