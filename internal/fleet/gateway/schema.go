package gateway

import (
	"encoding/json"
	"net/http"
	"strings"

	"k8s.io/kube-openapi/pkg/handler3"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube/frontproxy"
)

// The schema is the stored kind's under other names. `kubectl explain` reads it,
// and `kubectl apply` learns from it that the server checks fields.
var schemaNames = strings.NewReplacer(
	cluster.StoredGroupName, cluster.GroupName, "dev.fairlead.store.", "io.karmada.cluster.", "StoreFairleadDev", "ClusterKarmadaIo",
)

// emptySchema keeps the API server from logging an error each time it asks for the older format.
func emptySchema(w http.ResponseWriter, _ *http.Request, _ frontproxy.User) error {
	frontproxy.Answer(w, http.StatusOK, json.RawMessage(`{"swagger": "2.0", "info": {"title": "Fairlead", "version": "v1alpha1"}, "paths": {}}`))
	return nil
}

func schemaIndex(w http.ResponseWriter, _ *http.Request, _ frontproxy.User) error {
	frontproxy.Answer(w, http.StatusOK, handler3.OpenAPIV3Discovery{Paths: map[string]handler3.OpenAPIV3DiscoveryGroupVersion{
		"apis/" + served: {ServerRelativeURL: "/openapi/v3/apis/" + served},
	}})
	return nil
}

func (f *facade) schema(w http.ResponseWriter, r *http.Request, _ frontproxy.User) error {
	text, err := f.api.Get().AbsPath("/openapi/v3/apis", stored).SetHeader("Accept", jsonType).DoRaw(r.Context())
	if err == nil {
		frontproxy.Answer(w, http.StatusOK, json.RawMessage(schemaNames.Replace(string(text))))
	}
	return err
}
