package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/frontproxy"
)

const (
	jsonType = "application/json"
	// maxBody is the API server's own limit.
	maxBody       = 3 << 20
	patchAttempts = 5
)

var resource = cluster.SchemeGroupVersion.WithResource("clusters").GroupResource()

// facade passes requests on to the stored kind, and changes the group's name in
// both directions. Paging, watches, tables and apply are thus the API server's own.
type facade struct {
	hub *kube.Cluster
	api *rest.RESTClient
}

func newFacade(c *kube.Cluster) *facade {
	return &facade{hub: c, api: c.Clientset.Discovery().RESTClient().(*rest.RESTClient)}
}

// nameOf refuses a name that would read as more than one step of a path.
func nameOf(r *http.Request) (string, error) {
	name := r.PathValue("name")
	if name != "" && len(validation.IsDNS1123Subdomain(name)) > 0 {
		return "", apierrors.NewNotFound(resource, name)
	}
	return name, nil
}

func (f *facade) serve(w http.ResponseWriter, r *http.Request, who frontproxy.User) error {
	name, err := nameOf(r)
	if err != nil {
		return err
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		return apierrors.NewRequestEntityTooLargeError(err.Error())
	}
	var answer *http.Response
	contentType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if r.Method == http.MethodPatch && contentType == string(types.StrategicMergePatchType) && name != "" {
		answer, err = f.patchStrategically(r, who, name, body)
	} else {
		answer, err = f.forward(r, who, r.Method, contentType, body)
	}
	if err != nil {
		return err
	}
	defer func() { _ = answer.Body.Close() }()
	relay(w, answer)
	return nil
}

func (f *facade) forward(r *http.Request, who frontproxy.User, method, contentType string, body []byte) (*http.Response, error) {
	if len(body) > 0 && strings.HasSuffix(contentType, "yaml") {
		var err error
		if body, err = yaml.YAMLToJSON(body); err != nil {
			return nil, apierrors.NewBadRequest(err.Error())
		}
	}
	address := f.api.Get().AbsPath(path.Join("/apis", stored, strings.TrimPrefix(r.URL.Path, "/apis/"+served))).URL()
	query := r.URL.Query()
	if slices.Contains(query["fieldManager"], kube.Manager) {
		// Admission would take the write for the manager's own, and skip it.
		query.Set("fieldManager", kube.Manager+"-for-user")
	}
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(r.Context(), method, address.String(), bytes.NewReader(inward.object(withReasons(body))))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Accept": {acceptJSON(r.Header.Get("Accept"))}, "Content-Type": {contentType}, "User-Agent": {r.UserAgent()}}
	if method != http.MethodGet {
		if err := onBehalfOf(r.Context(), f.hub, who, request.Header); err != nil {
			return nil, err
		}
	}
	return f.api.Client.Do(request)
}

// patchStrategically serves kubectl's default sort of patch, which a CRD does not take.
func (f *facade) patchStrategically(r *http.Request, who frontproxy.User, name string, patch []byte) (*http.Response, error) {
	for attempt := 1; ; attempt++ {
		current, err := f.read(r.Context(), name)
		if err != nil {
			return nil, err
		}
		patched, err := strategicpatch.StrategicMergePatch(current, patch, &cluster.Cluster{})
		if err != nil {
			return nil, apierrors.NewBadRequest(err.Error())
		}
		answer, err := f.forward(r, who, http.MethodPut, jsonType, patched)
		if err != nil || answer.StatusCode != http.StatusConflict || attempt == patchAttempts {
			return answer, err
		}
		_ = answer.Body.Close()
	}
}

func (f *facade) read(ctx context.Context, name string) ([]byte, error) {
	current, err := f.api.Get().AbsPath("/apis", stored, "clusters", name).SetHeader("Accept", jsonType).DoRaw(ctx)
	if apierrors.IsNotFound(err) {
		err = apierrors.NewNotFound(resource, name)
	}
	return current, err
}

// acceptJSON keeps the client's choice among a table, metadata and whole objects.
func acceptJSON(accept string) string {
	choices := slices.DeleteFunc(strings.Split(accept, ","), func(choice string) bool { return !strings.HasPrefix(strings.TrimSpace(choice), jsonType) })
	return strings.Join(append(choices, jsonType), ",")
}

// relay copies an answer, which is one JSON value or, for a watch, a stream of them.
func relay(w http.ResponseWriter, answer *http.Response) {
	for _, header := range []string{"Content-Type", "Retry-After", "Warning"} {
		w.Header()[header] = answer.Header[header]
	}
	w.WriteHeader(answer.StatusCode)
	decoder, flusher := json.NewDecoder(answer.Body), http.NewResponseController(w)
	for err := flusher.Flush(); err == nil; err = flusher.Flush() {
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			return
		}
		if _, err := w.Write(append(outward.object(value), '\n')); err != nil {
			slog.Debug("the API server left before its answer", "error", err)
			return
		}
	}
}
