package enrol

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

// ImpersonatorAccount names the proxy's ServiceAccount in a member, and its role.
const ImpersonatorAccount = "karmada-impersonator"

func managerAccount(name string) string { return "karmada-" + name }
func managerRole(name string) string    { return "karmada-controller-manager:" + managerAccount(name) }

func inFleetNamespace(name string) kube.Key {
	return kube.Key{Namespace: cluster.Namespace, Name: name}
}

// put stores what edit makes of an object, marked as the fleet's own, unless it is so already.
func put[T kube.Object](ctx context.Context, c *kube.Cluster, key kube.Key, edit func(T)) error {
	err := kube.ClientFor[T](c).Ensure(ctx, key, func(obj T) (bool, error) {
		before := obj.DeepCopyObject()
		if obj.GetUID() == "" {
			obj.SetLabels(map[string]string{cluster.SystemLabel: "true"})
		}
		edit(obj)
		return !equality.Semantic.DeepEqual(before, obj), nil
	})
	if err != nil {
		return fmt.Errorf("storing the %s %s: %w", c.KindOf(kube.New[T]()).Kind, key, err)
	}
	return nil
}

func ensure[T kube.Object](ctx context.Context, c *kube.Cluster, key kube.Key) error {
	return put(ctx, c, key, func(T) {})
}

// remove deletes an object, unless somebody else made it.
func remove[T kube.Object](ctx context.Context, c *kube.Cluster, key kube.Key) error {
	client := kube.ClientFor[T](c)
	obj, err := client.Fetch(ctx, key.Namespace, key.Name)
	if err == nil && obj.GetLabels()[cluster.SystemLabel] == "true" {
		err = client.Delete(ctx, obj)
	}
	return kube.UnlessGone(err)
}

func subjects(account kube.Key) []rbacv1.Subject {
	return []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: account.Namespace, Name: account.Name}}
}

// Grant gives a ServiceAccount exactly these rules, through a ClusterRole and a binding of one name.
func Grant(ctx context.Context, c *kube.Cluster, role string, account kube.Key, rules []rbacv1.PolicyRule, owners ...metav1.OwnerReference) error {
	err := put(ctx, c, kube.Key{Name: role}, func(r *rbacv1.ClusterRole) { r.Rules, r.OwnerReferences = rules, owners })
	if err != nil {
		return err
	}
	return put(ctx, c, kube.Key{Name: role}, func(b *rbacv1.ClusterRoleBinding) {
		b.RoleRef, b.Subjects, b.OwnerReferences = rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role}, subjects(account), owners
	})
}

func revoke(ctx context.Context, c *kube.Cluster, role string) error {
	return errors.Join(remove[*rbacv1.ClusterRoleBinding](ctx, c, kube.Key{Name: role}), remove[*rbacv1.ClusterRole](ctx, c, kube.Key{Name: role}))
}

// admitManager makes the account under which Works are applied, by the hub or by an agent.
func admitManager(ctx context.Context, member *kube.Cluster, name string) error {
	account, all := inFleetNamespace(managerAccount(name)), []string{"*"}
	if err := ensure[*corev1.Namespace](ctx, member, kube.Key{Name: cluster.Namespace}); err != nil {
		return err
	}
	if err := ensure[*corev1.ServiceAccount](ctx, member, account); err != nil {
		return err
	}
	return Grant(ctx, member, managerRole(name), account, []rbacv1.PolicyRule{
		{APIGroups: all, Resources: all, Verbs: all}, {NonResourceURLs: all, Verbs: []string{"get"}},
	})
}

// storeToken keeps a new token of one of issuer's accounts in a Secret of holder's.
func storeToken(ctx context.Context, issuer *kube.Cluster, account string, holder *kube.Cluster, name string, data map[string][]byte) error {
	token, err := issue(ctx, issuer, cluster.Namespace, account)
	if err != nil {
		return err
	}
	data[cluster.SecretTokenKey] = token
	return put(ctx, holder, inFleetNamespace(name), func(secret *corev1.Secret) {
		metav1.SetMetaDataAnnotation(&secret.ObjectMeta, renewAnnotation, "true")
		secret.Data = data
	})
}
