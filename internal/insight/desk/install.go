package desk

import (
	"context"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apiserver/pkg/authentication/user"

	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/kube"
)

// RoleName names the ClusterRole, and its binding, by which anyone may ask.
const RoleName = "fairlead-questions"

// openToAll lets every user ask. That grants nothing by itself: each answer goes by the caller's own rights.
func openToAll(ctx context.Context, c *kube.Cluster) error {
	resource, key := kube.ResourceOf(answer.QuestionKind), kube.Key{Name: RoleName}
	rules := []rbacv1.PolicyRule{{APIGroups: []string{resource.Group}, Resources: []string{resource.Plural}, Verbs: []string{"create"}}}
	if err := kube.ClientFor[*rbacv1.ClusterRole](c).Ensure(ctx, key, func(role *rbacv1.ClusterRole) (bool, error) {
		changed := !equality.Semantic.DeepEqual(role.Rules, rules)
		role.Rules = rules
		return changed, nil
	}); err != nil {
		return err
	}
	// A binding that exists is the administrator's, who may have narrowed it.
	return kube.ClientFor[*rbacv1.ClusterRoleBinding](c).Ensure(ctx, key, func(binding *rbacv1.ClusterRoleBinding) (bool, error) {
		if binding.UID == "" {
			binding.RoleRef = rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: RoleName}
			binding.Subjects = []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: user.AllAuthenticated}}
		}
		return false, nil
	})
}
