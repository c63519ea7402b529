package fleet

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	discoveryv2 "k8s.io/api/apidiscovery/v2"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/test/harness"
)

func restShuffle[T any](items []T) {
	rand.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// restShuffleDiscovery has the hub reach a member through a front that gives each answer
// of discovery in another order. It returns a wait for that many further surveys.
func restShuffleDiscovery(f *harness.Fleet, m *harness.Member) (awaitSurveys func(n int64)) {
	target, err := url.Parse(m.Config.Host)
	f.Must(err)
	var surveys atomic.Int64
	proxy := &httputil.ReverseProxy{
		FlushInterval: -1, ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
		Rewrite: func(call *httputil.ProxyRequest) {
			call.SetURL(target)
			call.Out.Header.Del("Accept-Encoding")
		},
		ModifyResponse: func(answer *http.Response) error {
			path := answer.Request.URL.Path
			if path != "/api" && path != "/apis" {
				return nil
			}
			defer func(body io.Closer) { _ = body.Close() }(answer.Body)
			var groups discoveryv2.APIGroupDiscoveryList
			if err := json.NewDecoder(answer.Body).Decode(&groups); err != nil {
				return err
			}
			restShuffle(groups.Items)
			for _, group := range groups.Items {
				restShuffle(group.Versions)
				for _, version := range group.Versions {
					restShuffle(version.Resources)
				}
			}
			if len(groups.Items) > 1 {
				surveys.Add(1)
			}
			text, err := json.Marshal(groups)
			answer.Body = io.NopCloser(bytes.NewReader(text))
			answer.Header.Del("Content-Length")
			return err
		},
	}
	proxy.Transport, err = rest.TransportFor(rest.AnonymousClientConfig(m.Config))
	f.Must(err)
	front := httptest.NewTLSServer(proxy)
	direct := harness.Get[*cluster.Cluster](f.Env, m.Name).Spec.APIEndpoint
	route := func(address string) {
		f.Must(harness.Update(f.Env, m.Name, func(c *cluster.Cluster) {
			c.Spec.APIEndpoint, c.Spec.InsecureSkipTLSVerification = address, address != direct
		}))
	}
	f.T.Cleanup(func() {
		route(direct)
		front.Close()
	})
	route(front.URL)
	return func(n int64) {
		f.T.Helper()
		until := surveys.Load() + n
		f.Eventually("surveys of "+m.Name, func() error {
			if left := until - surveys.Load(); left > 0 {
				return fmt.Errorf("%d are yet to come", left)
			}
			return nil
		})
	}
}

func TestNothingIsWrittenAtRestOrAfterARestart(t *testing.T) {
	f := harness.NewFleet(t)
	awaitSurveys := restShuffleDiscovery(f, f.Members[2])
	f.MustApply(propPolicy("p", propConfigMaps+", {apiVersion: v1, kind: Service}, {apiVersion: v1, kind: PersistentVolumeClaim}", "") +
		propPolicy("divided", propDeployments+", {apiVersion: batch/v1, kind: Job}", "propagateDeps: true, "+interpretDivided) +
		propPolicy("waiting", "{apiVersion: v1, kind: ServiceAccount, name: held}", "dependentOverrides: [absent]") +
		propPolicy("nowhere", "{apiVersion: v1, kind: ServiceAccount, name: homeless}", propTo("absent")) +
		interpretOverride("mirror", "web", "member1", "imageOverrider: [{component: Registry, operator: add, value: mirror.example.com}]") +
		interpretOverride("broken", "odd", "member1", "plaintext: [{operator: remove, path: /no/such/path}]") +
		propConfigMap("a", "1") + propDeployment("web", 4, "imagePullSecrets: [{name: pull}]") + propDeployment("odd", 2, "") + `
{apiVersion: v1, kind: Secret, metadata: {name: pull}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: held}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: homeless}}
---
{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {type: NodePort, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: sum}, spec: {parallelism: 2, completions: 2,
  template: {metadata: {annotations: {sandbox.fairlead.dev/run-for: 10ms}}, spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}}`)
	harness.Await(f.Env, "web", "to be rolled out", func(d *appsv1.Deployment) bool { return d.Status.AvailableReplicas == 4 })
	harness.Await(f.Env, "odd", "to run where it can", func(d *appsv1.Deployment) bool { return d.Status.AvailableReplicas == 1 })
	harness.Await(f.Env, "sum", "to complete", func(j *batchv1.Job) bool { return j.Status.CompletionTime != nil })
	propAwaitEvent(f, "waits for its dependentOverrides: absent")
	harness.AwaitList(f.Env, "", "of earlier tests to be gone", func(all []*corev1.Namespace) bool {
		return !slices.ContainsFunc(all, func(n *corev1.Namespace) bool { return n.DeletionTimestamp != nil })
	})

	const surveys = 6
	before := f.Writes()
	f.Eventually("a spell without any write", func() error {
		before = f.Writes()
		awaitSurveys(surveys)
		if writes := f.Writes().Since(before); len(writes) > 0 {
			return fmt.Errorf("it had %v", writes)
		}
		return nil
	})

	f.RestartManager()
	// A repair shows that the new manager has been through its Works, and takes no write on the hub.
	for _, m := range f.Members {
		m.MustApply(propConfigMap("a", "drifted"))
		propAwaitValue(m, "a", "1")
	}
	awaitSurveys(surveys)
	if writes := f.Writes().Since(before); len(writes) > 0 {
		t.Errorf("after a restart the hub had %v", writes)
	}
	if apis := harness.Get[*cluster.Cluster](f.Env, "member3").Status.APIEnablements; !slices.ContainsFunc(apis, func(api cluster.APIEnablement) bool {
		return strings.HasPrefix(api.GroupVersion, "apps/")
	}) {
		t.Errorf("the shuffled member serves %v", apis)
	}
}
