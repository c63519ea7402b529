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
// It reports whether the rules are new.
func Grant(ctx context.Context, c *kube.Cluster, role string, account kube.Key, rules []rbacv1.PolicyRule, owners ...metav1.OwnerReference) (changed bool, err error) {
	if err := put(ctx, c, kube.Key{Name: role}, func(r *rbacv1.ClusterRole) {
		changed = !equality.Semantic.DeepEqual(r.Rules, rules)
		r.Rules, r.OwnerReferences = rules, owners
	}); err != nil {
		return false, err
	}
	return changed, put(ctx, c, kube.Key{Name: role}, func(b *rbacv1.ClusterRoleBinding) {
		b.RoleRef, b.Subjects, b.OwnerReferences = roleRef("ClusterRole", role), subjects(account), owners
	})
}

// Granting returns the objects that Grant would store, for a Work to carry.
func Granting(role string, account kube.Key, rules []rbacv1.PolicyRule) []kube.Object {
	named := metav1.ObjectMeta{Name: role, Labels: map[string]string{cluster.SystemLabel: "true"}}
	return []kube.Object{
		&rbacv1.ClusterRole{ObjectMeta: named, Rules: append([]rbacv1.PolicyRule{}, rules...)},
		&rbacv1.ClusterRoleBinding{ObjectMeta: named, RoleRef: roleRef("ClusterRole", role), Subjects: subjects(account)},
	}
}

// grantIn is Grant for a Role, in the namespace of its key.
func grantIn(ctx context.Context, c *kube.Cluster, role, account kube.Key, owners []metav1.OwnerReference, rules ...rbacv1.PolicyRule) error {
	return errors.Join(
		put(ctx, c, role, func(r *rbacv1.Role) { r.Rules, r.OwnerReferences = rules, owners }),
		put(ctx, c, role, func(b *rbacv1.RoleBinding) {
			b.RoleRef, b.Subjects, b.OwnerReferences = roleRef("Role", role.Name), subjects(account), owners
		}))
}

func roleRef(kind, name string) rbacv1.RoleRef {
	return rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: kind, Name: name}
}

func rule(group, resource string, verbs []string, names ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: verbs, ResourceNames: names}
}

// renewing lets an account get new tokens for itself.
func renewing(account kube.Key) rbacv1.PolicyRule {
	return rule("", "serviceaccounts/token", []string{"create"}, account.Name)
}

func revokeIn(ctx context.Context, c *kube.Cluster, role kube.Key) error {
	return errors.Join(remove[*rbacv1.RoleBinding](ctx, c, role), remove[*rbacv1.Role](ctx, c, role))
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
	_, err := Grant(ctx, member, managerRole(name), account, []rbacv1.PolicyRule{
		{APIGroups: all, Resources: all, Verbs: all}, {NonResourceURLs: all, Verbs: []string{"get"}},
	})
	return err
}

// storeToken keeps a new token of one of issuer's accounts in a Secret of holder's.
func storeToken(ctx context.Context, issuer *kube.Cluster, account string, holder *kube.Cluster, name string, data map[string][]byte) error {
	token, err := issue(ctx, issuer.Clientset, cluster.Namespace, account)
	if err != nil {
		return err
	}
	data[cluster.SecretTokenKey] = token
	return put(ctx, holder, inFleetNamespace(name), func(secret *corev1.Secret) {
		metav1.SetMetaDataAnnotation(&secret.ObjectMeta, renewAnnotation, "true")
		secret.Data = data
	})
}
