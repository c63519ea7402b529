package templates

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/kube"
)

func TestWhatStaysOnTheHub(t *testing.T) {
	for _, c := range []struct {
		kind, namespace, name string
		stays                 bool
	}{
		{"Secret", "team", "a", false},
		{"Secret", "karmada-cluster", "member1", true},
		{"Namespace", "", "kube-system", true},
		{"RoleBinding.rbac.authorization.k8s.io", "team", "a", true},
		{"CustomResourceDefinition.apiextensions.k8s.io", "", "books.example.com", false},
		{"CustomResourceDefinition.apiextensions.k8s.io", "", "clusters.store.fairlead.dev", true},
	} {
		if err := Check(settings.Default(), schema.ParseGroupKind(c.kind), kube.Key{Namespace: c.namespace, Name: c.name}); (err != nil) != c.stays {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
