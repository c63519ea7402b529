package gateway

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/kube-openapi/pkg/handler3"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/frontproxy"
)

const schemaPause = 500 * time.Millisecond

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

// schema is read ahead of requests. The API server holds a lock while it asks for it, so
// asking back from within a request would deadlock with the next change to any group's schema.
type schema struct {
	text   atomic.Pointer[json.RawMessage]
	reader *kube.Controller
}

func (f *facade) readSchema() *schema {
	s := &schema{}
	s.reader = kube.NewController(f.hub, "cluster-schema", 1, func(ctx context.Context, key kube.Key) error {
		text, err := f.api.Get().AbsPath("/openapi/v3/apis", stored).SetHeader("Accept", jsonType).Timeout(time.Minute).DoRaw(ctx)
		if apierrors.IsNotFound(err) {
			s.reader.EnqueueAfter(key, schemaPause) // a new CRD's is published a moment after it is served
			return nil
		} else if err == nil {
			s.text.Store(new(json.RawMessage(schemaNames.Replace(string(text)))))
		}
		return err
	})
	s.reader.Enqueue(kube.Key{})
	return s
}

func (s *schema) serve(w http.ResponseWriter, _ *http.Request, _ frontproxy.User) error {
	s.reader.EnqueueAfter(kube.Key{}, schemaPause) // an upgrade may have changed the CRD
	text := s.text.Load()
	if text == nil {
		return apierrors.NewServiceUnavailable("the schema of Clusters has not been read yet")
	}
	frontproxy.Answer(w, http.StatusOK, *text)
	return nil
}
