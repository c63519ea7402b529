package gateway

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/enrol"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/frontproxy"
)

// passed are the only headers that reach a member, so none can carry an identity.
var passed = []string{
	"Accept", "Accept-Encoding", "Content-Type", "User-Agent", "If-None-Match", "Connection", "Upgrade", "X-Stream-Protocol-Version",
	"Origin", "Sec-Websocket-Key", "Sec-Websocket-Version", "Sec-Websocket-Protocol", "Sec-Websocket-Extensions",
}

type proxy struct {
	hub      *kube.Cluster
	clusters *kube.Store[*cluster.Cluster]
	grants   grants
}

func newProxy(c *kube.Cluster) *proxy {
	return &proxy{hub: c, clusters: kube.Watch[*cluster.Cluster](c), grants: watchGrants(c)}
}

func (p *proxy) serve(w http.ResponseWriter, r *http.Request, who frontproxy.User) error {
	name, path := r.PathValue("name"), r.PathValue("path")
	record, ok := p.clusters.Get(kube.Key{Name: name})
	if !ok {
		return apierrors.NewNotFound(resource, name)
	}
	if slices.Contains(strings.Split(path, "/"), "..") {
		return apierrors.NewBadRequest(`the path must not contain ".."`)
	}
	access, err := enrol.Access(r.Context(), p.hub, record, enrol.Impersonator)
	if unusable, ok := errors.AsType[enrol.UnusableError](err); ok {
		return apierrors.NewServiceUnavailable(fmt.Sprintf("the hub has no way into %s: %s", name, unusable))
	} else if err != nil {
		return err
	}
	config, err := access.Config(nil)
	if err != nil {
		return err
	}
	config.NextProtos = []string{"http/1.1"} // exec and port-forward upgrade the connection
	transport, err := rest.TransportFor(config)
	if err != nil {
		return err
	}
	server, err := url.Parse(access.Server)
	if err != nil {
		return err
	}
	granted := p.grants.of(name).groups
	groups := slices.DeleteFunc(slices.Clone(who.Groups), func(group string) bool { return !granted.Has(group) })
	(&httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1,
		Rewrite: func(call *httputil.ProxyRequest) {
			header := http.Header{}
			for _, name := range passed {
				if values := call.Out.Header[name]; values != nil {
					header[name] = values
				}
			}
			impersonate(header, who.Username, groups)
			call.Out.Header, call.Out.URL.Path, call.Out.URL.RawPath = header, "/"+path, ""
			// A transport that has a proxy is this request's alone, and must not keep its connection.
			call.Out.Close = access.ProxyURL != "" && header.Get("Upgrade") == ""
			call.SetURL(server)
		},
		ModifyResponse: func(answer *http.Response) error {
			answer.Header.Del("Set-Cookie")
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			frontproxy.Refuse(w, apierrors.NewServiceUnavailable(fmt.Sprintf("reaching %s: %v", name, err)))
		},
	}).ServeHTTP(w, r)
	return nil
}
