package visibility

import (
	"crypto/x509"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"

	authenticationv1 "k8s.io/api/authentication/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/authentication/request/headerrequest"

	"fairlead.dev/fairlead/internal/kube"
)

// proxySettings is where the API server publishes how to recognise its front proxy.
var proxySettings = kube.Key{Namespace: metav1.NamespaceSystem, Name: "extension-apiserver-authentication"}

var errStandby = apierrors.NewServiceUnavailable("only the leading replica knows the order of the queues; try again")

type user = authenticationv1.UserInfo

// handler returns the body of an answer.
type handler func(*http.Request, user) (any, error)

func (s *Server) authenticated(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body any
		who, err := s.identify(r)
		if err == nil {
			body, err = h(r, who)
		}
		w.Header().Set("Content-Type", "application/json")
		if errors.Is(err, errStandby) {
			// Clients retry, and on a new connection the Service may pick the leader.
			w.Header().Set("Retry-After", "1")
			w.Header().Set("Connection", "close")
		}
		if err != nil {
			refusal, ok := errors.AsType[*apierrors.StatusError](err)
			if !ok {
				refusal = apierrors.NewInternalError(err)
			}
			status := refusal.Status()
			status.APIVersion, status.Kind = "v1", "Status"
			w.WriteHeader(int(status.Code))
			body = status
		}
		if err := json.NewEncoder(w).Encode(body); err != nil {
			slog.Debug("the API server left before its answer", "error", err)
		}
	}
}

// identify believes the headers that name the user only if they come with the front proxy's certificate.
func (s *Server) identify(r *http.Request) (user, error) {
	stranger := apierrors.NewUnauthorized("this API is reached through the Kubernetes API server")
	settings, ok := s.proxy.Get(proxySettings)
	roots := x509.NewCertPool()
	if !ok || !roots.AppendCertsFromPEM([]byte(settings.Data["requestheader-client-ca-file"])) {
		return user{}, stranger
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
		return user{}, stranger
	}
	who := user{Username: found.User.GetName(), UID: found.User.GetUID(), Groups: found.User.GetGroups(), Extra: map[string]authenticationv1.ExtraValue{}}
	for key, values := range found.User.GetExtra() {
		who.Extra[key] = values
	}
	return who, nil
}
