// Package frontproxy is the receiving end of an aggregated API: it tells whom
// the API server is calling for, and answers as Kubernetes' clients expect.
package frontproxy

import (
	"crypto/x509"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/authentication/request/headerrequest"

	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
)

// published is where the API server says how to recognise its front proxy.
var published = kube.Key{Namespace: metav1.NamespaceSystem, Name: "extension-apiserver-authentication"}

// User is a caller.
type User = authenticationv1.UserInfo

// Door lets in the API server's front proxy, and nobody else.
type Door struct {
	server   *webhook.Server
	settings *kube.Store[*corev1.ConfigMap]
}

// Open returns the Door of a server that has yet to start.
func Open(c *kube.Cluster, on *webhook.Server) *Door {
	return kube.Shared(c, func() *Door {
		on.AskForClientCertificates()
		return &Door{server: on, settings: kube.WatchOne[*corev1.ConfigMap](c, published)}
	})
}

// Handle serves a pattern once the caches are filled. A handler that returns an error must have written nothing.
func (d *Door) Handle(pattern string, handle func(http.ResponseWriter, *http.Request, User) error) {
	d.server.Handle(pattern, d.server.OnceOpen(func(w http.ResponseWriter, r *http.Request) {
		who, err := d.identify(r)
		if err == nil {
			err = handle(w, r, who)
		}
		if err != nil {
			Refuse(w, err)
		}
	}))
}

// Answer sends body as JSON.
func Answer[T any](w http.ResponseWriter, code int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	if err := json.NewEncoder(w).Encode(body); err != nil {
		slog.Debug("the API server left before its answer", "error", err)
	}
}

// Refuse sends err as a Status.
func Refuse(w http.ResponseWriter, err error) {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok {
		refusal = apierrors.NewInternalError(err)
	}
	status := refusal.Status()
	if apierrors.IsServiceUnavailable(refusal) && status.Details != nil && status.Details.RetryAfterSeconds > 0 {
		// Kubernetes' clients then ask again, and the next connection may reach another replica.
		w.Header().Set("Retry-After", "0")
		w.Header().Set("Connection", "close")
	}
	status.APIVersion, status.Kind = "v1", "Status"
	Answer(w, int(status.Code), status)
}

// identify believes the headers that name the user only if they come with the front proxy's certificate.
func (d *Door) identify(r *http.Request) (User, error) {
	stranger := apierrors.NewUnauthorized("this API is reached through the Kubernetes API server")
	settings, ok := d.settings.Get(published)
	roots := x509.NewCertPool()
	if !ok || !roots.AppendCertsFromPEM([]byte(settings.Data["requestheader-client-ca-file"])) {
		return User{}, stranger
	}
	var spoilt error
	list := func(key string) (values headerrequest.StaticStringSlice) {
		if text := settings.Data["requestheader-"+key]; text != "" {
			spoilt = errors.Join(spoilt, json.Unmarshal([]byte(text), &values))
		}
		return values
	}
	authenticator := headerrequest.NewDynamicVerifyOptionsSecure(func() (x509.VerifyOptions, bool) {
		return x509.VerifyOptions{Roots: roots, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}}, true
	}, list("allowed-names"), list("username-headers"), list("uid-headers"), list("group-headers"), list("extra-headers-prefix"))
	found, ok, err := authenticator.AuthenticateRequest(r)
	if spoilt != nil || err != nil || !ok {
		return User{}, stranger
	}
	who := User{Username: found.User.GetName(), UID: found.User.GetUID(), Groups: found.User.GetGroups(), Extra: map[string]authenticationv1.ExtraValue{}}
	for key, values := range found.User.GetExtra() {
		who.Extra[key] = values
	}
	return who, nil
}
