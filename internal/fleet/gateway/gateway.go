// Package gateway serves cluster.karmada.io, an aggregated API: Clusters, from
// the CRD that stores them, and the proxy into each member. Only the API server
// is let in, and it has authorised each request by then.
package gateway

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/frontproxy"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

var (
	served = cluster.SchemeGroupVersion.String()
	stored = cluster.StoredGroupVersion.String()
)

// ProxyPath is where, on the hub, a member's own API begins.
func ProxyPath(name string) string { return "/apis/" + served + "/clusters/" + name + "/proxy" }

// Serve adds the API to a server that has yet to start.
func Serve(c *kube.Cluster, on *webhook.Server) {
	door, f, p := frontproxy.Open(c, on), newFacade(c), newProxy(c)
	root := "/apis/" + served
	door.Handle("GET "+root, discovery)
	door.Handle(root+"/clusters", f.serve)
	door.Handle(root+"/clusters/{name}", f.serve)
	door.Handle(root+"/clusters/{name}/status", f.serve)
	door.Handle(ProxyPath("{name}"), p.serve)
	door.Handle(ProxyPath("{name}")+"/{path...}", p.serve)
	door.Handle("GET /openapi/v2", emptySchema)
	door.Handle("GET /openapi/v3", schemaIndex)
	door.Handle("GET /openapi/v3"+root, f.readSchema().serve)
}

// Lead has the API server send the API here, and keeps the proxy's rights in each member.
func Lead(c *kube.Cluster, registrar *webhook.Registrar) {
	registrar.MaintainFacade(cluster.GroupName, []string{cluster.SchemeGroupVersion.Version})
	syncImpersonation(c)
	sendImpersonation(c)
}

// Probe returns an error until clients can find and read Clusters.
func Probe(ctx context.Context, c *kube.Cluster) error {
	client := c.Clientset.Discovery()
	if err := client.RESTClient().Get().AbsPath("/apis", served, "clusters").Param("limit", "1").MaxRetries(0).Do(ctx).Error(); err != nil {
		return fmt.Errorf("the API server does not serve %s yet: %w", served, err)
	}
	// Other groups may fail, which is not this one's concern.
	_, lists, _ := client.ServerGroupsAndResourcesWithContext(ctx)
	if !slices.ContainsFunc(lists, func(list *metav1.APIResourceList) bool {
		return list.GroupVersion == served && len(list.APIResources) > 0
	}) {
		return errors.New("the API server does not list " + served + " yet")
	}
	return nil
}

func discovery(w http.ResponseWriter, _ *http.Request, _ frontproxy.User) error {
	frontproxy.Answer(w, http.StatusOK, metav1.APIResourceList{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"}, GroupVersion: served,
		APIResources: []metav1.APIResource{
			{Name: "clusters", SingularName: "cluster", Kind: "Cluster", Verbs: metav1.Verbs{"create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"}},
			{Name: "clusters/proxy", Kind: "ClusterProxyOptions", Verbs: metav1.Verbs{"create", "delete", "get", "patch", "update"}},
			{Name: "clusters/status", Kind: "Cluster", Verbs: metav1.Verbs{"get", "patch", "update"}},
		},
	})
	return nil
}
