package member

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"

	"fairlead.dev/fairlead/internal/kube"
)

func TestAVerdictTurnsOnlyAfterItsThreshold(t *testing.T) {
	// One letter for each probe, ten seconds apart: ready, unreachable, or no credentials.
	probes := map[rune]Health{'r': healthy, 'u': {Reason: ReasonNotReachable}, 'c': {Reason: ReasonNoCredentials}}
	for _, c := range []struct{ name, seen, want string }{
		{"a new cluster is Ready as soon as it answers", "uur", "--+"},
		{"a Secret that vanishes briefly changes nothing", "rccr", "++++"},
		{"failures of several sorts add up", "rcuuu", "++++-"},
		{"one good probe starts the count over", "ruuuruuu", "++++++++"},
		{"a recovery must last too", "ruuuurrurrrr", "++++-------+"},
	} {
		var tr tracker
		var got strings.Builder
		for i, letter := range c.seen {
			tr.observe(probes[letter], time.Unix(int64(10*i), 0), DefaultTiming)
			got.WriteString(map[bool]string{true: "+", false: "-"}[tr.get().Ready])
		}
		if got.String() != c.want {
			t.Errorf("%s: %s gives %s, want %s", c.name, c.seen, &got, c.want)
		}
	}
}

func TestAStoredKubeconfigNamesNoFileOrProgram(t *testing.T) {
	const https = "server: 'https://worker.invalid'"
	for _, c := range []struct{ cluster, user, want string }{
		{https, "token: t", ""},
		{https, "exec: {command: none, apiVersion: client.authentication.k8s.io/v1}", "user.exec"},
		{https, "auth-provider: {name: oidc}", "user.auth-provider"},
		{https, "tokenFile: token", "user.tokenFile"},
		{https, "client-certificate: crt", "user.client-certificate"},
		{https, "client-key: key", "user.client-key"},
		{https + ", certificate-authority: ca", "token: t", "cluster.certificate-authority"},
		{https + ", insecure-skip-tls-verify: true", "token: t", "cluster.insecure-skip-tls-verify"},
		{"server: 'http://worker.invalid'", "token: t", "cluster.server"},
	} {
		access, err := FromKubeconfig(fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: x, contexts: [{name: x, context: {cluster: c, user: u}}],
clusters: [{name: c, cluster: {%s}}], users: [{name: u, user: {%s}}]}`, c.cluster, c.user))
		if c.want == "" && (err != nil || access.Token != "t") || c.want != "" && !strings.HasPrefix(fmt.Sprint(err), c.want+":") {
			t.Errorf("%s, %s: got %v, want %q", c.cluster, c.user, err, c.want)
		}
	}
}

func serve(t *testing.T, handle http.HandlerFunc) Access {
	server := httptest.NewTLSServer(handle)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return Access{Server: server.URL, Token: "t", CA: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})}
}

func newPool() *Pool {
	return &Pool{timing: Timing{Period: 5 * time.Millisecond}, entries: map[string]*entry{}}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	if wait.PollUntilContextTimeout(t.Context(), 5*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) { return holds(), nil }) != nil {
		t.Fatal("gave up waiting for", what)
	}
}

func TestAKindThatCannotBeListedFailsAlone(t *testing.T) {
	pool := newPool()
	pool.Connect(t.Context(), "m", serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch query := r.URL.Query(); {
		case strings.HasSuffix(r.URL.Path, "/locks"):
			w.WriteHeader(http.StatusForbidden)
		case query.Has("sendInitialEvents"):
			w.WriteHeader(http.StatusBadRequest)
		case query.Has("watch"):
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		default:
			_, _ = w.Write([]byte(`{"metadata": {"resourceVersion": "1"}, "items": [{"metadata": {"name": "a", "resourceVersion": "1"}}]}`))
		}
	}), false)
	m, _ := pool.Get("m")
	follow := func(kind string) *Watched[*kube.Unstructured] {
		return Follow(m, kube.ResourceOf(schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: kind}), kube.Selection{})
	}
	locks, doors := follow("Lock"), follow("Door")
	eventually(t, "the refusal", func() bool { return apierrors.IsForbidden(locks.Err()) })
	eventually(t, "the other kind", func() bool { return doors.Err() == nil && len(doors.List()) == 1 })
}

func TestAHungMemberHoldsOnlyItsOwnQueue(t *testing.T) {
	var down atomic.Bool
	entered, served := make(chan struct{}, 100), make(chan string, 100)
	pool := newPool()
	pool.OnConnect(func(m *Member) {
		queue := m.NewController("test", 1, func(ctx context.Context, key kube.Key) error {
			err := m.Cluster.Clientset.Discovery().RESTClient().Get().AbsPath("/work").Do(ctx).Error()
			if err == nil {
				served <- key.Name
			}
			return err
		})
		queue.Enqueue(kube.Key{Name: m.Name})
	})
	var hangs atomic.Bool
	hangs.Store(true)
	pool.Connect(t.Context(), "hung", serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/work" && hangs.Load() {
			entered <- struct{}{}
			<-r.Context().Done()
		} else if down.Load() {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}), false)
	<-entered
	pool.Connect(t.Context(), "well", serve(t, func(http.ResponseWriter, *http.Request) {}), false)
	if name := <-served; name != "well" {
		t.Fatalf("%s was served first", name)
	}

	// The call that hangs is given up with the member, and made again on its return.
	down.Store(true)
	m, _ := pool.Get("hung")
	eventually(t, "the pause", func() bool { return !m.Answering() && pool.Health("hung").Reason == ReasonNotReady })
	hangs.Store(false)
	down.Store(false)
	if name := <-served; name != "hung" {
		t.Fatalf("%s was served again", name)
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	var followed atomic.Bool
	pool := newPool()
	pool.Connect(t.Context(), "m", serve(t, func(w http.ResponseWriter, r *http.Request) {
		followed.CompareAndSwap(false, r.URL.Path == "/elsewhere")
		http.Redirect(w, r, "/elsewhere", http.StatusFound)
	}), false)
	eventually(t, "a verdict", func() bool { return strings.Contains(pool.Health("m").Message, "redirect") })
	if followed.Load() {
		t.Error("the redirect was followed")
	}
}

func TestTheProxyIsGreetedWithItsHeaders(t *testing.T) {
	greetings := make(chan []string, 1)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case greetings <- r.Header.Values("X-Tunnel"):
		default:
		}
		w.WriteHeader(http.StatusForbidden)
	}))
	defer proxy.Close()
	access := serve(t, func(http.ResponseWriter, *http.Request) {})
	access.ProxyURL, access.ProxyHeader = proxy.URL, map[string]string{"X-Tunnel": "a,b"}
	newPool().Connect(t.Context(), "m", access, false)
	if got := fmt.Sprint(<-greetings); got != "[a b]" {
		t.Errorf("the proxy got %s", got)
	}
}

func TestAStoredVerdictOutlastsMissingCredentials(t *testing.T) {
	pool := newPool()
	pool.timing.Failure = time.Hour
	for name, wasReady := range map[string]bool{"known": true, "new": false} {
		pool.Fail(t.Context(), name, errors.New("no Secret"), wasReady)
	}
	eventually(t, "both to be probed", func() bool {
		known := &pool.entries["known"].health
		known.mu.Lock()
		defer known.mu.Unlock()
		return !known.disputed.IsZero() && pool.Health("new").Reason == ReasonNoCredentials
	})
	if !pool.Health("known").Ready {
		t.Error("the cluster lost its verdict before the threshold")
	}
}
