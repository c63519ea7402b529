package snapshot

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/kube"
)

// Config returns a connection that reads the snapshot as if it were a cluster in which nothing happens. It opens no socket.
func (s *Snapshot) Config() *rest.Config {
	server := server{kinds: map[schema.GroupVersionResource]*Kind{}, snapshot: s}
	// A kind that the cluster lacked, or that a later release reads, is empty.
	for kind := range api.NewScheme().AllKnownTypes() {
		resource := kube.ResourceOf(kind)
		server.kinds[kind.GroupVersion().WithResource(resource.Plural)] = &Kind{Group: kind.Group, Version: kind.Version, Kind: kind.Kind}
	}
	for i := range s.Kinds {
		server.kinds[s.Kinds[i].Resource().GroupVersion().WithResource(s.Kinds[i].Plural)] = &s.Kinds[i]
	}
	return &rest.Config{Host: "http://snapshot.invalid", Transport: server, QPS: -1}
}

type server struct {
	snapshot *Snapshot
	kinds    map[schema.GroupVersionResource]*Kind
}

var paths = request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}

func (s server) RoundTrip(r *http.Request) (*http.Response, error) {
	info, err := paths.NewRequestInfo(r)
	if err != nil {
		return nil, err
	}
	resource := schema.GroupVersionResource{Group: info.APIGroup, Version: info.APIVersion, Resource: info.Resource}
	kind := s.kinds[resource]
	switch {
	case r.Method != http.MethodGet || r.URL.Query().Has("sendInitialEvents"):
		return refuse(apierrors.NewMethodNotSupported(resource.GroupResource(), info.Verb))
	case !info.IsResourceRequest:
		return s.discovery(strings.Trim(r.URL.Path, "/"))
	case kind == nil:
	case info.Verb == "watch":
		events, silence := io.Pipe()
		context.AfterFunc(r.Context(), func() { _ = silence.CloseWithError(r.Context().Err()) })
		return response(http.StatusOK, events), nil
	case info.Verb == "list":
		return list(kind, info)
	default:
		if obj := kind.Get(kube.Key{Namespace: info.Namespace, Name: info.Name}); obj != nil {
			return respond(http.StatusOK, obj)
		} else if obj := kind.Get(kube.Key{Name: info.Name}); obj != nil {
			return respond(http.StatusOK, obj) // a Namespace is said to be in itself
		}
	}
	return refuse(apierrors.NewNotFound(resource.GroupResource(), info.Name))
}

func list(kind *Kind, info *request.RequestInfo) (*http.Response, error) {
	byLabel, err := labels.Parse(info.LabelSelector)
	if err != nil {
		return nil, err
	}
	byField, err := fields.ParseSelector(info.FieldSelector)
	if err != nil {
		return nil, err
	}
	return respond(http.StatusOK, struct {
		metav1.TypeMeta `json:",inline"`
		Metadata        metav1.ListMeta      `json:"metadata"`
		Items           []*kube.Unstructured `json:"items"`
	}{
		metav1.TypeMeta{APIVersion: kind.Resource().GroupVersion().String(), Kind: kind.Kind + "List"}, metav1.ListMeta{ResourceVersion: "1"},
		slices.DeleteFunc(slices.Clone(kind.Items), func(obj *kube.Unstructured) bool {
			return info.Namespace != "" && obj.GetNamespace() != info.Namespace ||
				!byLabel.Empty() && !byLabel.Matches(labels.Set(obj.GetLabels())) || !byField.Matches(fields.Set{"metadata.name": obj.GetName()})
		}),
	})
}

func (s server) discovery(path string) (*http.Response, error) {
	groups, resources := &metav1.APIGroupList{}, &metav1.APIResourceList{}
	_, resources.GroupVersion, _ = strings.Cut(path, "/")
	for _, k := range s.snapshot.Kinds {
		version := metav1.GroupVersionForDiscovery{GroupVersion: k.Resource().GroupVersion().String(), Version: k.Version}
		if version.GroupVersion == resources.GroupVersion {
			resources.APIResources = append(resources.APIResources, metav1.APIResource{
				Name: k.Plural, SingularName: strings.ToLower(k.Kind), Kind: k.Kind, Namespaced: k.Namespaced, ShortNames: k.ShortNames,
			})
		}
		switch i := slices.IndexFunc(groups.Groups, func(g metav1.APIGroup) bool { return g.Name == k.Group }); {
		case k.Group == "":
		case i < 0:
			groups.Groups = append(groups.Groups, metav1.APIGroup{Name: k.Group, PreferredVersion: version, Versions: []metav1.GroupVersionForDiscovery{version}})
		case !slices.Contains(groups.Groups[i].Versions, version):
			groups.Groups[i].Versions = append(groups.Groups[i].Versions, version)
		}
	}
	// As in a cluster, Kubernetes' own kinds win over their namesakes.
	slices.SortStableFunc(groups.Groups, func(a, b metav1.APIGroup) int { return strings.Count(a.Name, ".") - strings.Count(b.Name, ".") })
	switch {
	case path == "api":
		return respond(http.StatusOK, &metav1.APIVersions{Versions: []string{"v1"}})
	case path == "apis":
		return respond(http.StatusOK, groups)
	case len(resources.APIResources) > 0:
		return respond(http.StatusOK, resources)
	}
	return refuse(apierrors.NewNotFound(schema.GroupResource{}, path))
}

func refuse(err *apierrors.StatusError) (*http.Response, error) {
	status := err.Status()
	status.APIVersion, status.Kind = "v1", "Status"
	return respond(int(status.Code), status)
}

func respond[T any](code int, body T) (*http.Response, error) {
	text, err := json.Marshal(body)
	return response(code, io.NopCloser(bytes.NewReader(text))), err
}

func response(code int, body io.ReadCloser) *http.Response {
	return &http.Response{StatusCode: code, Header: http.Header{"Content-Type": {runtime.ContentTypeJSON}}, Body: body}
}
