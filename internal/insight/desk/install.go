package desk

import (
	"context"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/authentication/user"

	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/kube"
)

// RoleName names the ClusterRole, and its binding, by which anyone may ask.
const RoleName = "fairlead-questions"

// Definition returns the CRD of Question. Admission checks what the schema leaves open.
func Definition() *apiextensionsv1.CustomResourceDefinition {
	type props = apiextensionsv1.JSONSchemaProps
	resource := kube.ResourceOf(answer.QuestionKind)
	open := func(description string) props {
		return props{Type: "object", Description: description, XPreserveUnknownFields: new(true)}
	}
	return &apiextensionsv1.CustomResourceDefinition{
		TypeMeta:   metav1.TypeMeta{APIVersion: apiextensionsv1.SchemeGroupVersion.String(), Kind: "CustomResourceDefinition"},
		ObjectMeta: metav1.ObjectMeta{Name: resource.Name()},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: resource.Group, Scope: apiextensionsv1.ClusterScoped,
			Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: resource.Kind, ListKind: resource.Kind + "List", Plural: resource.Plural, Singular: strings.ToLower(resource.Kind)},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
				Name: resource.Version, Served: true, Storage: true,
				Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &props{
					Type: "object", Description: "A question to Fairlead's manager. It is created as a dry run, and comes back with its reply.",
					Properties: map[string]props{"spec": open("What is asked."), "reply": open("What the manager says.")},
				}},
			}},
		},
	}
}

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
