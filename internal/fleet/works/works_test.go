package works

import (
	"maps"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/kube"
)

func TestNames(t *testing.T) {
	if got := Key("one", "Deployment", kube.Key{Namespace: "default", Name: "nginx"}).String(); got != "karmada-es-one/nginx-687f7fb96f" {
		t.Errorf("the Work is %s", got)
	}
	if got := BindingName("ClusterRole", "system:Viewer"); got != "system.viewer-clusterrole" {
		t.Errorf("the binding is %s", got)
	}
}

func TestUnmarkLeavesWhatTheUserWrote(t *testing.T) {
	obj := &kube.Unstructured{}
	theirs := map[string]string{"app": "web", work.RetainReplicasLabel: "true"}
	obj.SetLabels(theirs)
	Binding.Of(&metav1.ObjectMeta{Namespace: "team", Name: "web-deployment", UID: "1"}).Put(obj)
	Policy.Of(&metav1.ObjectMeta{Name: "all", UID: "2"}).Put(obj)
	Mark(obj, &metav1.ObjectMeta{Namespace: "karmada-es-one", Name: "web-1"})
	const want = "app,clusterpropagationpolicy.karmada.io/permanent-id,karmada.io/managed,resourcebinding.karmada.io/permanent-id," +
		"resourcetemplate.karmada.io/retain-replicas,work.karmada.io/permanent-id"
	if got := obj.GetAnnotations()[work.ManagedLabelsAnnotation]; got != want {
		t.Errorf("the managed labels are %s", got)
	}
	if Unmark(obj); !maps.Equal(obj.GetLabels(), theirs) || len(obj.GetAnnotations()) > 0 {
		t.Errorf("left %v and %v", obj.GetLabels(), obj.GetAnnotations())
	}
}
