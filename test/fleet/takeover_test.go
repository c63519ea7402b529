package fleet

import (
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/crds"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/status"
	"fairlead.dev/fairlead/test/harness"
)

func TestTakeoverOfAKarmadaHub(t *testing.T) {
	t.Parallel()
	recorded := func(name string) []*kube.Unstructured { return harness.Recorded(t, "testdata/karmada-"+name+".yaml") }
	hub, members := recorded("hub"), [][]*kube.Unstructured{recorded("member1"), recorded("member2")}
	f := harness.ReplayFleet(t, "work", hub, members...)
	f.StandInCRDs("policy.karmada.io", "work.karmada.io")
	// This stands in for Karmada's aggregated API server.
	served := crds.For(cluster.StoredGroupName)[0]
	served.Name, served.Spec.Group = "clusters."+cluster.GroupName, cluster.GroupName
	served = f.StandInCRD(served)

	credentials := f.Sandbox.Env(t, cluster.Namespace)
	for _, m := range f.Members {
		m.StandInCRDs("batch.volcano.sh")
		m.MustApply(`
{apiVersion: v1, kind: ServiceAccount, metadata: {name: hub}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: hub},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}, subjects: [{kind: ServiceAccount, name: hub, namespace: $NS}]}`)
		token, err := m.Clientset.CoreV1().ServiceAccounts(m.Namespace).CreateToken(m.Ctx, "hub", &authenticationv1.TokenRequest{}, metav1.CreateOptions{})
		f.Must(err)
		f.Must(harness.Update(credentials, m.Name, func(s *corev1.Secret) {
			s.Data = map[string][]byte{cluster.SecretTokenKey: []byte(token.Status.Token), cluster.SecretCAKey: m.Config.CAData}
		}))
		f.Must(harness.Update(f.Env, m.Name, func(c *cluster.Cluster) { c.Spec.APIEndpoint, c.Finalizers = m.Config.Host, nil }))
	}

	f.MustCLI("takeover", "karmada", "-n", status.DefaultNamespace)
	f.Must(kube.ClientFor[*apiextensionsv1.CustomResourceDefinition](f.Cluster).Delete(f.Ctx, served))
	harness.AwaitGone[*apiextensionsv1.CustomResourceDefinition](f.Env, served.Name)
	f.StartManager()
	f.MustCLI("takeover", "karmada", "-n", status.DefaultNamespace)

	// Changes go before what is unchanged, so each template gets a mark, to show that it has had its turn.
	for _, d := range harness.List[*appsv1.Deployment](f.Env) {
		harness.Annotate[*appsv1.Deployment](f.Env, d.Name, "seen", "yes")
	}
	for i, m := range f.Members {
		harness.AwaitList(m.Env, "", "to be marked", func(all []*appsv1.Deployment) bool {
			return !slices.ContainsFunc(all, func(d *appsv1.Deployment) bool { return d.Annotations["seen"] == "" })
		})
		uid := harness.Get[*cluster.Cluster](f.Env, m.Name).UID
		if owners := harness.Get[*corev1.Secret](credentials, m.Name).OwnerReferences; len(owners) != 1 || owners[0].UID != uid {
			t.Errorf("the Secret of %s (%s) belongs to %v", m.Name, uid, owners)
		}
		m.WantKept(members[i], "spec", "data", "metadata.labels.app", "status.containerStatuses")
		for _, pod := range harness.List[*corev1.Pod](m.Env) {
			if !slices.ContainsFunc(members[i], func(obj *kube.Unstructured) bool { return obj.GetUID() == pod.UID }) {
				t.Errorf("the pod %s in %s is new", pod.Name, m.Name)
			}
		}
	}
	harness.Await(f.Env, "train-job", "to be read as a gang", func(b *work.ResourceBinding) bool { return len(b.Spec.Components) > 0 })
	f.WantKept(slices.DeleteFunc(hub, func(obj *kube.Unstructured) bool { return obj.GetKind() == "Cluster" }), "spec.placement", "spec.template", "metadata.labels")
}
