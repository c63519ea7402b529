package interpret

import (
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	registration "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	config "fairlead.dev/fairlead/api/config.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/kube"
)

func object(t *testing.T, text string) *kube.Unstructured {
	t.Helper()
	obj := &kube.Unstructured{}
	raw, err := yaml.YAMLToJSON([]byte(text))
	if err = errors.Join(err, kube.Decode(raw, &obj.Object)); err != nil {
		t.Fatal(err)
	}
	return obj
}

const widget = `{apiVersion: example.com/v1, kind: Widget, metadata: {name: w, namespace: a}, status: {up: 2},
  spec: {size: 3, big: 9007199254740993, none: [], blank: {}, pod: {spec: {containers: [{resources: {limits: {cpu: 2}}, envFrom: [{secretRef: {name: s}}]}]}}}}`

// scripted returns an interpreter that has source for every purpose.
func scripted(source string) *Interpreter {
	s := &config.Script{LuaScript: source}
	c := &config.ResourceInterpreterCustomization{Spec: config.ResourceInterpreterCustomizationSpec{
		Target: config.CustomizationTarget{APIVersion: "example.com/v1", Kind: "Widget"},
		Customizations: config.CustomizationRules{
			Retention: s, ReplicaResource: s, ComponentResource: s, ReplicaRevision: s,
			StatusReflection: s, StatusAggregation: s, HealthInterpretation: s, DependencyInterpretation: s,
		},
	}}
	c.Name = "widgets"
	i := &Interpreter{rules: &rules{bySource: map[string][]*rule{}}}
	i.replace("script/widgets", scriptRules(c))
	return i
}

func expect(t *testing.T, got any, err error, want string) {
	t.Helper()
	raw, _ := json.Marshal(got)
	text := strings.ReplaceAll(string(raw), `"`, "")
	if err != nil {
		text = "error: " + err.Error()
	}
	if !strings.Contains(text, want) || err != nil && !strings.HasPrefix(want, "error: ") {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func TestScriptsAnswerEveryOperation(t *testing.T) {
	i, ctx, obj := scripted(`
		local kube = require("kube")
		function GetReplicas(o) return o.spec.size, kube.accuratePodRequirements(o.spec.pod) end
		function GetComponents(o) return {{name = "b", replicas = 1}, {name = "a", replicas = kube.getResourceQuantity(kube.resourceAdd("1500m", "500m", nil))}} end
		function ReviseReplica(o, n) o.spec.size = n; o.spec.made = {}; o.spec.pod = nil; return o end
		function Retain(desired, observed) desired.spec.held = observed.status.up; return desired end
		function ReflectStatus(o) print("ignored"); return {up = o.status.up, day = os.date("!%Y", 0)} end
		function AggregateStatus(o, items)
			o.status.up = 0
			for _, item in ipairs(items or {}) do o.status.up = o.status.up + item.status.up end
			o.spec = nil
			return o
		end
		function InterpretHealth(o) return o.status.up >= o.spec.size end
		function GetDependencies(o) return kube.getPodDependencies(o.spec.pod, o.metadata.namespace) end`), t.Context(), object(t, widget)

	replicas, needs, err := i.Replicas(ctx, obj)
	expect(t, []any{replicas, needs}, err, "[3,{resourceRequest:{cpu:2}}]")
	gang, err := i.Components(ctx, obj)
	expect(t, gang.Components, err, "[{name:a,replicas:2},{name:b,replicas:1}]")
	dependencies, err := i.Dependencies(ctx, obj)
	expect(t, dependencies, err, "[{apiVersion:v1,kind:Secret,namespace:a,name:s}]")
	status, err := i.Reflect(ctx, obj)
	expect(t, status, err, "{day:1970,up:2}")
	healthy, err := i.Healthy(ctx, obj)
	expect(t, healthy, err, "false")

	item := work.AggregatedStatusItem{Status: &runtime.RawExtension{Raw: []byte(`{"up":2}`)}}
	merged, err := i.Aggregate(ctx, obj, []work.AggregatedStatusItem{item, item})
	expect(t, merged, err, "size:3},status:{up:4}")
	merged, err = i.Aggregate(ctx, obj, []work.AggregatedStatusItem{item})
	expect(t, []any{merged}, err, "[null]")

	err = errors.Join(i.Revise(ctx, obj, 1), i.Retain(ctx, obj, object(t, widget)))
	expect(t, obj.Object["spec"], err, "{big:9007199254740993,blank:{},held:2,none:[],size:1}")
}

func TestAVolcanoJobNeedsOnlyItsMinimum(t *testing.T) {
	for name, c := range map[string]struct{ job, a, b, want string }{
		"no minimum":         {"", "", "", "2 4 map[]"},
		"a task's":           {"", "", "minAvailable: 1,", "2 1 map[b:3]"},
		"the job's is more":  {"minAvailable: 4,", "minAvailable: 1,", "minAvailable: 1,", "2 2 map[b:2]"},
		"none at all":        {"minAvailable: 0,", "minAvailable: 0,", "minAvailable: 0,", "1 0 map[a:1 b:4]"},
		"more than there is": {"minAvailable: 9,", "minAvailable: 9,", "minAvailable: 1,", "2 4 map[]"},
	} {
		gang, err := scripted("").Components(t.Context(), object(t, fmt.Sprintf(`{apiVersion: batch.volcano.sh/v1alpha1, kind: Job,
      spec: {%s tasks: [{%s name: a, replicas: 2, template: {}}, {%s name: b, replicas: 4, template: {}}]}}`, c.job, c.a, c.b)))
		if err != nil {
			t.Fatal(name, err)
		}
		if got := fmt.Sprint(gang.Components[0].Replicas, gang.Components[1].Replicas, gang.Spare); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestBadScriptsFailAloneAndSayWhy(t *testing.T) {
	const prefix = "error: ResourceInterpreterCustomization widgets: Retain: "
	for body, want := range map[string]string{
		`while true do pcall(function() end) end`:                       "the script was stopped: it ran for more than 1s",
		`string.find(string.rep("a", 90), string.rep("a*", 40) .. "b")`: "the script was stopped: it ran for more than 1s",
		`local s = string.rep("x", 2^31)`:                               "the script was stopped: it needed more than 256 MiB",
		`local s = "x"; while true do s = s .. s end`:                   "the script was stopped: it ",
		`local function f() return 1 + f() end; f()`:                    "",
		`o.spec.self = o`:                 "a table holds itself",
		`o.spec.gap = {[2] = 1, x = 2}`:   "a table must have either",
		`o.spec.f = print`:                "a function cannot be stored",
		`o.spec.s = string.rep("x", 5e6)`: "the values are larger than 4 MiB",
		`o.metadata.namespace = "b"`:      "the answer must be the object, with the same",
		`return nil`:                      "the answer must be the object",
		`return o.absent.field`:           "script:1: attempt to index",
		`require("io")`:                   "script:1: there is no module io",
		`error(tostring(io or package or load or loadstring or dofile or os.getenv or os.execute or os.exit or setmetatable or rawset or setfenv))`: "script:1: nil",
	} {
		obj := object(t, widget)
		expect(t, body, scripted("function Retain(o) do "+body+" end return o end").Retain(t.Context(), obj, obj), prefix+want)
	}
	healthy, err := scripted("function InterpretHealth() return true end").Healthy(t.Context(), object(t, widget))
	expect(t, healthy, err, "true")
}

func TestDependenciesStayInTheirNamespace(t *testing.T) {
	found, err := scripted(`function GetDependencies() return {{apiVersion = "v1", kind = "Secret", namespace = "b", name = "s"}} end`).Dependencies(t.Context(), object(t, widget))
	expect(t, found, err, "error: ResourceInterpreterCustomization widgets: InterpretDependency: dependency 1 is in the namespace b")
}

func TestEveryScriptAddsItsDependencies(t *testing.T) {
	const secrets = `function GetDependencies() return {{apiVersion = "v1", kind = "Secret", name = "%s"}, {apiVersion = "v1", kind = "Secret", name = "both"}} end`
	i := scripted(fmt.Sprintf(secrets, "one"))
	i.replace("script/more", scripted(fmt.Sprintf(secrets, "two")).all())
	found, err := i.Dependencies(t.Context(), object(t, widget))
	var names []string
	for _, d := range found {
		names = append(names, d.Name)
	}
	expect(t, names, err, "[both,one,two]")
}

func TestARuleThatKeepsStallingIsRested(t *testing.T) {
	g, now := newGuard(1), time.Unix(0, 0)
	for range patience {
		if err := g.admit(now); err != nil {
			t.Fatal(err)
		}
		g.record(stalled{errors.New("late")}, now)
	}
	if g.admit(now.Add(rest/2)) == nil || g.admit(now.Add(rest)) != nil || g.admit(now.Add(rest)) == nil {
		t.Fatal("it should let one call through, and only after the rest")
	}
	if g.record(errors.New("wrong, but prompt"), now); g.admit(now) != nil {
		t.Fatal("a prompt answer should end the rest")
	}
}

func TestWebhooks(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call config.ResourceInterpreterContext
		if err := json.NewDecoder(r.Body).Decode(&call); err != nil {
			t.Error(err)
		}
		response := &config.ResourceInterpreterResponse{UID: call.Request.UID, Successful: true, PatchType: config.PatchTypeJSONPatch}
		switch call.Request.Operation {
		case config.InterpretReplica:
			response.Replicas = new(int32(7))
		case config.ReviseReplica:
			response.Patch = fmt.Appendf(nil, `[{"op":"replace","path":"/spec","value":{"size":%d}}]`, *call.Request.DesiredReplicas)
		case config.Retain:
			response.Patch = []byte(`[{"op":"replace","path":"/metadata/name","value":"other"}]`)
		case config.InterpretHealth:
			response.Successful, response.Status = false, &config.RequestStatus{Code: 500, Message: "no idea"}
		case config.InterpretStatus:
			response.UID = "another"
		default:
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
			return
		}
		if err := json.NewEncoder(w).Encode(config.ResourceInterpreterContext{Response: response}); err != nil {
			t.Error(err)
		}
	}))
	defer server.Close()
	c := &config.ResourceInterpreterWebhookConfiguration{Webhooks: []config.ResourceInterpreterWebhook{{
		Name:         "w.example.com",
		ClientConfig: registration.WebhookClientConfig{URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})},
		Rules:        []config.RuleWithOperations{{Operations: []config.InterpreterOperation{"*"}, APIGroups: []string{"example.com"}, APIVersions: []string{"*"}, Kinds: []string{"Widget"}}},
	}}}
	c.Name = "a"
	i, ctx, obj := scripted("function GetReplicas() return 1 end"), t.Context(), object(t, widget)
	i.replace("webhook/a", webhookRules(c))
	replicas, _, err := i.Replicas(ctx, obj)
	expect(t, []int32{replicas}, err, "[1]") // a script outranks it
	i.replace("script/widgets", nil)
	replicas, _, err = i.Replicas(ctx, obj)
	expect(t, []int32{replicas}, err, "[7]")
	err = i.Revise(ctx, obj, 5)
	expect(t, obj, err, "spec:{size:5}")

	const failed = "error: interpreter webhook a/w.example.com: "
	expect(t, nil, i.Retain(ctx, obj, obj), failed+"Retain: the answer must be the object")
	_, err = i.Healthy(ctx, obj)
	expect(t, nil, err, failed+"InterpretHealth: it refused, with code 500: no idea")
	_, err = i.Reflect(ctx, obj)
	expect(t, nil, err, failed+"InterpretStatus: the answer must have a response with the request's uid")
	_, err = i.Dependencies(ctx, obj)
	expect(t, nil, err, failed+"InterpretDependency: it answered 307")
	healthy, err := i.Healthy(ctx, object(t, "{apiVersion: v1, kind: ConfigMap}"))
	expect(t, healthy, err, "true")
}

func TestCompletionsAreSplitWithoutLoss(t *testing.T) {
	targets := []work.TargetCluster{{Name: "b", Replicas: 2}, {Name: "a", Replicas: 1}}
	for cluster, want := range map[string]string{"a": "{completions:3}", "b": "{completions:7}"} {
		job := object(t, "{apiVersion: batch/v1, kind: Job, spec: {completions: 10}}")
		SplitCompletions(job, cluster, targets)
		expect(t, job.Object["spec"], nil, want)
	}
}
