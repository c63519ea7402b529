package faults

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"fairlead.dev/fairlead/internal/sandbox/folder"
	"fairlead.dev/fairlead/test/harness"
)

// injected is in every error that the proxy makes up.
const injected = "injected fault"

var (
	requests = request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}
	// A fault in an Event or a Lease would be counted, and test nothing. The rest
	// is how a manager starts, where any error ends it.
	spared = []string{"events", "leases", "customresourcedefinitions", "subjectaccessreviews"}
)

// proxy stands in for a sandbox's API server, with its certificate.
type proxy struct {
	name    string
	dice    *dice
	outage  func(fault) // nil if this API server's writes bring none
	forward *httputil.ReverseProxy
	expired sync.Map // the paths whose next resumed watch is refused
}

// startProxy returns its address. It runs until the test ends.
func startProxy(e *harness.Env, name string, d *dice, outage func(fault)) string {
	e.T.Helper()
	dir := e.Sandbox.Dir
	config, err := clientcmd.BuildConfigFromFlags("", dir.File(folder.ManagerKubeconfig))
	e.Must(err)
	config.DisableCompression = true
	target, err := url.Parse(config.Host)
	e.Must(err)
	var transports byCredentials
	transports.manager, err = rest.TransportFor(config)
	e.Must(err)
	transports.bearer, err = rest.TransportFor(rest.AnonymousClientConfig(config))
	e.Must(err)
	identity, err := tls.LoadX509KeyPair(dir.File("pki/apiserver.pem"), dir.File("pki/apiserver.pem"))
	e.Must(err)
	clients := x509.NewCertPool()
	clients.AppendCertsFromPEM(config.CAData)

	quiet := log.New(io.Discard, "", 0)
	server := httptest.NewUnstartedServer(&proxy{name: name, dice: d, outage: outage, forward: &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, Transport: transports, FlushInterval: -1, ErrorLog: quiet,
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			refuse(w, apierrors.NewServiceUnavailable(fmt.Sprint(injected, ": ", err)))
		},
	}})
	server.Config.ErrorLog = quiet
	server.TLS = &tls.Config{
		Certificates: []tls.Certificate{identity}, ClientCAs: clients, ClientAuth: tls.VerifyClientCertIfGiven, NextProtos: []string{"h2", "http/1.1"},
	}
	server.StartTLS()
	e.T.Cleanup(func() { _ = server.Config.Close() })
	return server.Listener.Addr().String()
}

// byCredentials lends the manager's certificate only to a client that showed one. A token travels by itself.
type byCredentials struct{ manager, bearer http.RoundTripper }

func (t byCredentials) RoundTrip(r *http.Request) (*http.Response, error) {
	if len(r.TLS.VerifiedChains) > 0 {
		return t.manager.RoundTrip(r)
	}
	return t.bearer.RoundTrip(r)
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	info, err := requests.NewRequestInfo(r)
	if err != nil || !info.IsResourceRequest || slices.Contains(spared, info.Resource) {
		p.forward.ServeHTTP(w, r)
		return
	}
	sort := fmt.Sprint(p.name, " ", info.Verb, " ", info.APIGroup, "/", info.Resource, "/", info.Subresource)
	switch {
	case info.Verb == "watch":
		p.watch(w, r, sort)
	case r.Method != http.MethodGet:
		p.write(w, r, sort)
	case info.Namespace == "" || info.Namespace == metav1.NamespaceSystem || info.Namespace == managerNamespace:
		p.forward.ServeHTTP(w, r)
	default:
		if f, delay := p.dice.roll(sort, readOdds); f != "" {
			fail(w, f, delay)
		} else {
			p.forward.ServeHTTP(w, r)
		}
	}
}

func (p *proxy) write(w http.ResponseWriter, r *http.Request, sort string) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	// A write that has left the manager lands even if the manager dies.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), time.Minute)
	r = r.Clone(ctx)
	r.Body = io.NopCloser(bytes.NewReader(body))
	send := func(w http.ResponseWriter) {
		defer cancel()
		p.forward.ServeHTTP(w, r)
	}
	var f fault
	var delay time.Duration
	if p.outage != nil {
		f = p.dice.outage()
	}
	if f == "" {
		f, delay = p.dice.roll(sort, writeOdds)
	}
	switch f {
	case "":
		send(w)
		return
	case serverRestarts:
		p.outage(f)
		send(w)
		return
	case answerTimesOut, connectionCut, killedAfter:
		send(httptest.NewRecorder())
	case landsLate:
		time.AfterFunc(delay, func() {
			defer func() { _ = recover() }() // forwarding aborts by panic, which only a server would catch
			send(httptest.NewRecorder())
		})
	default:
		cancel()
	}
	if f == killedBefore || f == killedAfter {
		p.outage(f)
	}
	fail(w, f, delay)
}

func fail(w http.ResponseWriter, f fault, delay time.Duration) {
	switch f {
	case writeFails, readFails:
		refuse(w, apierrors.NewInternalError(fmt.Errorf("%s: %s", injected, f)))
	case throttled:
		// With this header client-go tries again by itself. Without it, the caller must.
		if delay > longestDelay/2 {
			w.Header().Set("Retry-After", "1")
		}
		refuse(w, apierrors.NewTooManyRequests(injected, 0))
	case answerTimesOut, landsLate:
		refuse(w, apierrors.NewTimeoutError(injected, 0))
	default:
		panic(http.ErrAbortHandler)
	}
}

func refuse(w http.ResponseWriter, err *apierrors.StatusError) {
	status := err.Status()
	status.APIVersion, status.Kind = "v1", "Status"
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(int(status.Code))
	_ = json.NewEncoder(w).Encode(status) // the client may be gone
}

func (p *proxy) watch(w http.ResponseWriter, r *http.Request, sort string) {
	if _, expired := p.expired.LoadAndDelete(r.URL.Path); expired && !r.URL.Query().Has("sendInitialEvents") {
		refuse(w, apierrors.NewResourceExpired(injected))
		return
	}
	forward := *p.forward
	forward.ModifyResponse = func(response *http.Response) error {
		if response.StatusCode == http.StatusOK {
			response.Body = &stream{ReadCloser: response.Body, proxy: p, sort: sort, path: r.URL.Path}
		}
		return nil
	}
	forward.ServeHTTP(w, r)
}

// stream is a watch's events, on their way to the manager.
type stream struct {
	io.ReadCloser
	proxy      *proxy
	sort, path string
	pieces     int
}

func (s *stream) Read(into []byte) (int, error) {
	n, err := s.ReadCloser.Read(into)
	// The first piece is all that most kinds ever send, and a fault in it only slows the start.
	if s.pieces++; err != nil || s.pieces == 1 {
		return n, err
	}
	switch f, delay := s.proxy.dice.roll(s.sort, watchOdds); f {
	case watchDelayed:
		time.Sleep(delay)
	case watchExpired:
		s.proxy.expired.Store(s.path, true)
		fallthrough
	case watchDropped:
		return 0, io.EOF
	}
	return n, nil
}
