package metrics

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/frontproxy"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/member"
)

// sourceAnnotation names the cluster that a pod's or a node's metrics come from.
const sourceAnnotation = "resource.karmada.io/query-from-cluster"

var versions = map[string][]string{Resource: {"v1beta1"}, Custom: {"v1beta1", "v1beta2"}}

// Discovery is fixed, since an API that waits for a member to describe itself would be unavailable with it.
var resources = map[string][]metav1.APIResource{
	Resource: {
		{Name: "nodes", Kind: "NodeMetrics", Verbs: metav1.Verbs{"get", "list"}},
		{Name: "pods", Kind: "PodMetrics", Namespaced: true, Verbs: metav1.Verbs{"get", "list"}},
	},
	Custom: {{Name: "pods/*", Kind: "MetricValueList", Namespaced: true, Verbs: metav1.Verbs{"get"}}},
}

// leading says that this replica is the one that is connected to the members.
type leading struct{ atomic.Bool }

func leadingOf(hub *kube.Cluster) *leading {
	return kube.Shared(hub, func() *leading { return &leading{} })
}

// Lead keeps the APIs pointed at the hub's managers, and makes this one answer.
func Lead(hub *kube.Cluster, r *webhook.Registrar) {
	hub.Go(func(context.Context) { leadingOf(hub).Store(true) })
	for group, served := range versions {
		r.MaintainAPI(group, served)
	}
}

// Serve adds the APIs to a server that has yet to start. The hub's API server has
// authorized each call by its path, which is the one that members are asked for.
func Serve(hub *kube.Cluster, on *webhook.Server) {
	door, pool := frontproxy.Open(hub, on), member.For(hub)
	handle := func(pattern string, merge func(*http.Request, []Answer[*kube.Unstructured]) (*kube.Unstructured, error)) {
		door.Handle("GET "+pattern, func(w http.ResponseWriter, r *http.Request, _ frontproxy.User) error {
			if !leadingOf(hub).Load() {
				// Clients retry, and on a new connection the Service may pick the leader.
				w.Header().Set("Retry-After", "1")
				w.Header().Set("Connection", "close")
				return apierrors.NewServiceUnavailable("only the leading replica is connected to the members; try again")
			}
			answers, err := forward(r, pool)
			if err != nil {
				return err
			}
			merged, err := merge(r, answers)
			if err == nil {
				frontproxy.Answer(w, http.StatusOK, merged.Object)
			}
			return err
		})
	}
	for group, served := range versions {
		for _, version := range served {
			root := "/apis/" + group + "/" + version
			door.Handle("GET "+root, func(w http.ResponseWriter, _ *http.Request, _ frontproxy.User) error {
				frontproxy.Answer(w, http.StatusOK, metav1.APIResourceList{
					TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"}, GroupVersion: group + "/" + version, APIResources: resources[group],
				})
				return nil
			})
			if group == Custom {
				handle(root+"/", sums)
				continue
			}
			for _, list := range []string{"/nodes", "/pods", "/namespaces/{namespace}/pods"} {
				handle(root+list, concatenation)
			}
			handle(root+"/nodes/{name}", single)
			handle(root+"/namespaces/{namespace}/pods/{name}", single)
		}
	}
}

// forward returns the answers of the members that have one, of which there is at least one.
func forward(r *http.Request, pool *member.Pool) ([]Answer[*kube.Unstructured], error) {
	// Escaped dots pass the router, and would lead the hub's credentials to another API.
	if path.Clean(r.URL.Path) != r.URL.Path {
		return nil, apierrors.NewBadRequest("the path has an empty, . or .. segment")
	}
	query := r.URL.Query()
	if query.Has("watch") {
		return nil, apierrors.NewMethodNotSupported(schema.GroupResource{Resource: "metrics"}, "watch")
	}
	maps.DeleteFunc(query, func(name string, _ []string) bool {
		return name != "labelSelector" && name != "fieldSelector" && name != "metricLabelSelector"
	})
	answers := Gather(r.Context(), pool.List(), func(ctx context.Context, m *member.Member) (*kube.Unstructured, error) {
		fields, err := Get[map[string]any](ctx, m, r.URL.Path, query)
		return &kube.Unstructured{Object: fields}, err
	})
	failure := error(apierrors.NewNotFound(schema.GroupResource{Resource: "metrics"}, path.Base(r.URL.Path)))
	answers = slices.DeleteFunc(answers, func(a Answer[*kube.Unstructured]) bool {
		if a.Err != nil && !apierrors.IsNotFound(a.Err) {
			failure = apierrors.NewServiceUnavailable(fmt.Sprintf("cluster %s: %v", a.Cluster, a.Err))
		}
		return a.Err != nil || a.Value.Object == nil
	})
	if len(answers) == 0 {
		return nil, failure
	}
	return answers, nil
}

func items(list *kube.Unstructured) (objects []map[string]any) {
	all, _ := list.Object["items"].([]any)
	for _, item := range all {
		if object, ok := item.(map[string]any); ok {
			objects = append(objects, object)
		}
	}
	return objects
}

func listOf(like *kube.Unstructured, objects []map[string]any) *kube.Unstructured {
	return &kube.Unstructured{Object: map[string]any{"apiVersion": like.GetAPIVersion(), "kind": like.GetKind(), "metadata": struct{}{}, "items": objects}}
}

func attribute(object map[string]any, cluster string) map[string]any {
	_ = unstructured.SetNestedField(object, cluster, "metadata", "annotations", sourceAnnotation) // malformed metadata goes without
	return object
}

func concatenation(_ *http.Request, answers []Answer[*kube.Unstructured]) (*kube.Unstructured, error) {
	all := []map[string]any{}
	for _, a := range answers {
		for _, object := range items(a.Value) {
			all = append(all, attribute(object, a.Cluster))
		}
	}
	return listOf(answers[0].Value, all), nil
}

func single(r *http.Request, answers []Answer[*kube.Unstructured]) (*kube.Unstructured, error) {
	if len(answers) > 1 {
		return nil, apierrors.NewConflict(schema.GroupResource{Group: Resource, Resource: path.Base(path.Dir(r.URL.Path))}, r.PathValue("name"),
			fmt.Errorf("both %s and %s have one of that name", answers[0].Cluster, answers[1].Cluster))
	}
	return &kube.Unstructured{Object: attribute(answers[0].Value.Object, answers[0].Cluster)}, nil
}

// sums adds up the values that members give for objects of one name.
func sums(_ *http.Request, answers []Answer[*kube.Unstructured]) (*kube.Unstructured, error) {
	all, firsts := []map[string]any{}, map[kube.Key]map[string]any{}
	for _, a := range answers {
		for _, object := range items(a.Value) {
			var key kube.Key
			key.Namespace, _, _ = unstructured.NestedString(object, "describedObject", "namespace")
			key.Name, _, _ = unstructured.NestedString(object, "describedObject", "name")
			first := firsts[key]
			if first == nil {
				all, firsts[key] = append(all, object), object
				continue
			}
			var sum resource.Quantity
			for _, of := range []map[string]any{first, object} {
				value, err := resource.ParseQuantity(fmt.Sprint(of["value"]))
				if err != nil {
					return nil, fmt.Errorf("the value for %s: %w", key, err)
				}
				sum.Add(value)
			}
			first["value"] = sum.String()
		}
	}
	return listOf(answers[0].Value, all), nil
}
