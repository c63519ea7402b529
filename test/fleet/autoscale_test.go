package fleet

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	autoscaling "fairlead.dev/fairlead/api/autoscaling.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/test/harness"
)

// autoscaleServeMetrics gives a member metrics APIs by which each pod uses some CPUs, and has a backlog of
// as many, and by which the Service "door" sees ten requests.
func autoscaleServeMetrics(m *harness.Member, load int) {
	perPod := func(list, item string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			pods, err := harness.Client[*corev1.Pod](m.Env).FetchAll(r.Context(), m.Namespace, metav1.ListOptions{LabelSelector: r.URL.Query().Get("labelSelector")})
			if err != nil {
				http.Error(w, err.Error(), http.StatusInternalServerError)
				return
			}
			var items []string
			for _, pod := range pods {
				items = append(items, fmt.Sprintf(item, pod.Name, time.Now().Add(time.Hour).Format(time.RFC3339), load))
			}
			_, _ = fmt.Fprintf(w, `{"kind": %q, "items": [%s]}`, list, strings.Join(items, ","))
		}
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/apis/{group}/v1beta1", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `{"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": "%s/v1beta1", "resources": [{"name": "pods", "kind": "PodMetrics", "verbs": ["get"]}]}`, r.PathValue("group"))
	})
	mux.Handle("/apis/metrics.k8s.io/v1beta1/namespaces/{namespace}/pods",
		perPod("PodMetricsList", `{"metadata": {"name": %q}, "timestamp": %q, "window": "1s", "containers": [{"name": "app", "usage": {"cpu": "%d"}}]}`))
	mux.Handle("/apis/custom.metrics.k8s.io/v1beta1/namespaces/{namespace}/pods/{all}/backlog",
		perPod("MetricValueList", `{"describedObject": {"name": %q}, "timestamp": %q, "value": "%d"}`))
	mux.HandleFunc("/apis/custom.metrics.k8s.io/v1beta1/namespaces/{namespace}/services/door/requests", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"kind": "MetricValueList", "items": [{"describedObject": {"name": "door"}, "value": "10"}]}`)
	})
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		mux.ServeHTTP(w, r)
	}))
	m.T.Cleanup(server.Close)
	m.Eventually("the namespace to arrive", func() error {
		return m.Apply(`{apiVersion: v1, kind: Service, metadata: {name: metrics}, spec: {type: ExternalName, externalName: 127.0.0.1}}`)
	})
	for _, group := range []string{"metrics.k8s.io", "custom.metrics.k8s.io"} {
		m.MustApply(fmt.Sprintf(`{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1beta1.%[1]s}, spec: {group: %[1]s, version: v1beta1,
    groupPriorityMinimum: 100, versionPriority: 1, insecureSkipTLSVerify: true, service: {namespace: $NS, name: metrics, port: %[2]d}}}`, group, server.Listener.Addr().(*net.TCPAddr).Port))
	}
}

func autoscaleHPA(name, fields string) string {
	return fmt.Sprintf(`{apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: %[1]s},
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %[1]s}, %[2]s}}`, name, fields)
}

func autoscaleByMetrics(t *testing.T) {
	f := harness.NewFleet(t)
	for i, m := range f.Members[:2] {
		m.Nodes(1)
		autoscaleServeMetrics(m, 1+2*i)
	}
	const both = "clusterAffinity: {clusterNames: [member1, member2]}"
	placePolicy(f, "all", "placement: {"+both+", "+placeEvenly+"}")
	placePolicy(f, "twin", "placement: {"+both+"}")
	// Only the mean over both members, which is 2, is above the first two targets.
	const backlog = `metrics: [{type: Pods, pods: {metric: {name: backlog}, target: {type: AverageValue, averageValue: %s}}}]`
	cases := map[string]struct {
		fields string
		want   int32
	}{
		"busy":   {"maxReplicas: 4, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 100}}}]", 4},
		"queued": {"maxReplicas: 4, " + fmt.Sprintf(backlog, "1"), 4},
		"twin":   {"maxReplicas: 9, " + fmt.Sprintf(backlog, "2"), 2},
		"door": {`maxReplicas: 9, metrics: [{type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: door},
      metric: {name: requests}, target: {type: AverageValue, averageValue: 5}}}]`, 4},
	}
	for name := range cases {
		placeDeployment(f, name, 2, 1)
	}
	for name := range cases {
		harness.Await(f.Env, name, "to be ready", func(d *appsv1.Deployment) bool {
			return d.Status.ReadyReplicas == map[bool]int32{false: 2, true: 4}[name == "twin"]
		})
	}
	get := func(path string) (string, error) {
		body, err := f.Clientset.Discovery().RESTClient().Get().AbsPath(strings.ReplaceAll(path, "$NS", f.Namespace)).DoRaw(f.Ctx)
		return string(body), err
	}
	for path, words := range map[string][]string{
		"/apis/metrics.k8s.io/v1beta1/namespaces/$NS/pods":                          {`query-from-cluster":"member1"`, `query-from-cluster":"member2"`},
		"/apis/custom.metrics.k8s.io/v1beta1/namespaces/$NS/services/door/requests": {`"value":"20"`},
	} {
		f.Eventually("the hub to merge "+path, func() error {
			body, err := get(path)
			for _, word := range words {
				if !strings.Contains(body, word) {
					return fmt.Errorf("no %s in %s: %w", word, body, err)
				}
			}
			return nil
		})
	}
	for name, c := range cases {
		f.MustApply(autoscaleHPA(name, c.fields))
	}
	for name, c := range cases {
		hpa := harness.Await(f.Env, name, "to settle", func(h *autoscaling.FederatedHPA) bool {
			return h.Status.CurrentReplicas == c.want && h.Status.DesiredReplicas == c.want && len(h.Status.CurrentMetrics) == 1 && h.Status.CurrentMetrics[0].Type != ""
		})
		if object := hpa.Status.CurrentMetrics[0].Object; object != nil && object.DescribedObject.APIVersion != "v1" {
			t.Errorf("the status describes %+v", object.DescribedObject)
		}
	}
	placeAwait(f, "busy-deployment", "member1=2 member2=2")
}

func TestAutoscaleOnATimetable(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	placeDeployment(f, "web", 1, 1)
	f.MustApply(autoscaleHPA("other", "maxReplicas: 5"))
	run := func(name, target, change string) autoscaling.ExecutionHistory {
		f.MustApply(fmt.Sprintf(`{apiVersion: autoscaling.karmada.io/v1alpha1, kind: CronFederatedHPA, metadata: {name: %s},
      spec: {scaleTargetRef: {%s}, rules: [{name: new-year, schedule: "0 0 1 1 *", timeZone: Asia/Tokyo, %s}]}}`, name, target, change))
		harness.Await(f.Env, name, "to know its next time", func(c *autoscaling.CronFederatedHPA) bool { return len(c.Status.ExecutionHistories) == 1 })
		f.Must(harness.UpdateStatus(f.Env, name, func(c *autoscaling.CronFederatedHPA) {
			c.Status.ExecutionHistories[0].NextExecutionTime = new(metav1.NewTime(time.Now().AddDate(-3, 0, 0)))
		}))
		return harness.Await(f.Env, name, "to run", func(c *autoscaling.CronFederatedHPA) bool {
			return c.Status.ExecutionHistories[0].NextExecutionTime.After(time.Now())
		}).Status.ExecutionHistories[0]
	}
	const hpa = "apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, name: other"
	if h := run("scale", "apiVersion: apps/v1, kind: Deployment, name: web", "targetReplicas: 7"); len(h.SuccessfulExecutions) != 1 ||
		*harness.Get[*appsv1.Deployment](f.Env, "web").Spec.Replicas != 7 {
		t.Errorf("scaling: %+v", h)
	}
	if h := run("floor", hpa, "targetMinReplicas: 3"); *harness.Get[*autoscaling.FederatedHPA](f.Env, "other").Spec.MinReplicas != 3 {
		t.Errorf("a new minimum: %+v", h)
	}
	if h := run("crossed", hpa, "targetMinReplicas: 6"); len(h.FailedExecutions) != 1 || !strings.Contains(h.FailedExecutions[0].Message, "above a maxReplicas of 5") {
		t.Errorf("a minimum above the maximum: %+v", h)
	}
}

func TestAutoscaleRefusals(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	f.MustApply(`
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: tenant}, rules: [{apiGroups: [autoscaling.karmada.io], resources: ["*"], verbs: ["*"]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: tenant}, roleRef: {kind: Role, name: tenant}, subjects: [{kind: User, name: tenant}]}`)
	cron := func(rule string) string {
		return `{apiVersion: autoscaling.karmada.io/v1alpha1, kind: CronFederatedHPA, metadata: {name: c},
      spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, rules: [{name: r, ` + rule + `}]}}`
	}
	tenant := f.As("tenant")
	for manifest, words := range map[string]string{
		autoscaleHPA("web", "maxReplicas: 2"):                 "tenant may not scale Deployment web",
		autoscaleHPA("web", "minReplicas: 3, maxReplicas: 2"): "spec.maxReplicas",
		autoscaleHPA("web", "maxReplicas: 2, metrics: [{type: External, external: {metric: {name: m}, target: {type: Value, value: 1}}}]"): "spec.metrics[0].external",
		cron(`schedule: "@daily", targetReplicas: 1`):                     "tenant may not scale Deployment web",
		cron(`schedule: "soon", targetReplicas: 1`):                       "spec.rules[0].schedule",
		cron(`schedule: "@daily", timeZone: Atlantis, targetReplicas: 1`): "spec.rules[0].timeZone",
		cron(`schedule: "@daily", targetMinReplicas: 1`):                  "spec.rules[0].targetMinReplicas",
	} {
		f.Eventually("a refusal that says "+words, func() error {
			if err := tenant.Apply(manifest); err == nil || !strings.Contains(err.Error(), words) {
				return fmt.Errorf("the answer was: %w", err)
			}
			return nil
		})
	}
}
