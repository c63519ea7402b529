package chart_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"helm.sh/helm/v4/pkg/strvals"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/component-helpers/auth/rbac/validation"
	security "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/chart"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/install"
	"fairlead.dev/fairlead/internal/manager"
	"fairlead.dev/fairlead/internal/queueing/claim"
)

// The namespace would be a number if a template forgot to quote it.
const namespace = "123"

const everything = "crds.install=false,agent.enabled=true,pull.cluster=edge,certificates.source=cert-manager," +
	"kueue.config.fairlead.visibility=true,kruise.gates.CloneSetShortHash=true,image.pullSecrets={registry},manager.extraArgs={--profiling}"

func try(settings string) ([]*unstructured.Unstructured, error) {
	values, err := strvals.Parse(settings)
	if err != nil {
		return nil, err
	}
	return chart.Render(namespace, values)
}

func render(t *testing.T, settings string) []*unstructured.Unstructured {
	t.Helper()
	objects, err := try(settings)
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func typed[T any](t *testing.T, fields map[string]any) (value T) {
	t.Helper()
	if err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(fields, &value, true); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestMistakesAreNamed(t *testing.T) {
	for settings, want := range map[string]string{
		"manager.replica=3":                  "manager.replica is not a value of the chart",
		"agnet.enabled=true":                 "agnet is not a value of the chart",
		"manager.replicas=many":              "manager.replicas must be of type integer",
		"apis={slurm}":                       "apis[0] should be one of",
		"apis={kueue},takeover={volcano}":    "takeover: the volcano API is not on",
		"apis=null":                          "apis is required",
		"apis={kueue},agent.enabled=true":    "agent.enabled: the agent serves the kruise API",
		"apis={volcano},kueue.config.kind=C": "kueue.config: the kueue API is not on",
		"certificates.issuerRef.name=mine":   "certificates.issuerRef: needs",
		"hub.etcd.replicas=2":                "hub.etcd.replicas should be one of",
	} {
		if _, err := try(settings); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", settings, err, want)
		}
	}
}

func TestObjectsAreSoundAndCanBeFoundAgain(t *testing.T) {
	scheme := api.NewScheme()
	for _, settings := range []string{everything, "hub.enabled=true", "hub.enabled=true,hub.contents=true,crds.install=false", "standalone=true,manager.resources=null"} {
		objects := render(t, settings)
		if !reflect.DeepEqual(objects, render(t, settings)) {
			t.Errorf("%s renders differently each time", settings)
		}
		for _, obj := range objects {
			if into, err := scheme.New(obj.GroupVersionKind()); err == nil {
				if err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(obj.Object, into, true); err != nil {
					t.Errorf("%s %s: %v", obj.GetKind(), obj.GetName(), err)
				}
			}
			kept := obj.GetAnnotations()["helm.sh/resource-policy"] == "keep"
			if found := slices.Contains(install.Kinds, obj.GroupVersionKind().GroupKind()) && obj.GetLabels()["fairlead.dev/installed-in"] == namespace; found == kept {
				t.Errorf("%s %s: Helm keeps it: %t; `fairlead uninstall` finds it: %t", obj.GetKind(), obj.GetName(), kept, found)
			}
		}
	}
}

func TestPodsAreConfined(t *testing.T) {
	judge, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, obj := range append(render(t, everything), render(t, "hub.enabled=true")...) {
		fields, runs, _ := unstructured.NestedMap(obj.Object, "spec", "template")
		if !runs {
			continue
		}
		names = append(names, obj.GetName())
		pod := typed[corev1.PodTemplateSpec](t, fields)
		if obj.GetName() == "fairlead-agent" {
			pod.Spec.HostNetwork, pod.Spec.Volumes = false, nil
		}
		restricted := security.LevelVersion{Level: security.LevelRestricted, Version: security.LatestVersion()}
		if verdict := policy.AggregateCheckResults(judge.EvaluatePod(restricted, &pod.ObjectMeta, &pod.Spec)); !verdict.Allowed {
			t.Errorf("%s: %s", obj.GetName(), verdict.ForbiddenDetail())
		}
		for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			if !*c.SecurityContext.ReadOnlyRootFilesystem {
				t.Errorf("%s: %s can write its files", obj.GetName(), c.Name)
			}
		}
	}
	if len(names) != 6 {
		t.Errorf("checked %v", names)
	}
}

func TestTheChartAndAStandaloneManagerDefineTheSameKinds(t *testing.T) {
	cases := map[string][]*apiextensionsv1.CustomResourceDefinition{"hub.enabled=true,hub.contents=true": manager.HubCRDs(namespace)}
	for _, name := range manager.APINames() {
		cases["apis={"+name+"}"], _ = manager.CRDs([]string{name}, namespace)
	}
	cases["takeover={kruise,kueue}"] = cases["apis={volcano}"]
	cases["apis={kueue},takeover={kueue}"] = cases["apis={kueue}"][len(cases["apis={kueue}"])-1:] // only that of questions
	for settings, want := range cases {
		got := slices.DeleteFunc(render(t, settings), func(obj *unstructured.Unstructured) bool { return obj.GetKind() != chart.DefinitionKind })
		if !slices.EqualFunc(got, want, func(obj *unstructured.Unstructured, want *apiextensionsv1.CustomResourceDefinition) bool {
			crd := typed[apiextensionsv1.CustomResourceDefinition](t, obj.Object)
			return equality.Semantic.DeepEqual(crd.Spec, want.Spec) && reflect.DeepEqual(crd.Labels, want.Labels) && crd.Annotations["helm.sh/resource-policy"] == "keep"
		}) {
			t.Errorf("%s: the chart's %d CRDs are not the manager's %d", settings, len(got), len(want))
		}
	}
}

// rightsOf returns a test of whether a ClusterRole allows "VERB RESOURCE.GROUP".
func rightsOf(t *testing.T, role, settings string) func(string) bool {
	t.Helper()
	objects := render(t, "crds.install=false,"+settings)
	i := slices.IndexFunc(objects, func(obj *unstructured.Unstructured) bool {
		return obj.GetKind() == "ClusterRole" && obj.GetName() == role
	})
	rules := typed[rbacv1.ClusterRole](t, objects[i].Object).Rules
	return func(action string) bool {
		verb, resource, _ := strings.Cut(action, " ")
		resource, group, _ := strings.Cut(resource, ".")
		allowed, _ := validation.Covers(rules, []rbacv1.PolicyRule{{Verbs: []string{verb}, APIGroups: []string{group}, Resources: []string{resource}}})
		return allowed
	}
}

func TestRights(t *testing.T) {
	const custom = "apis={kueue},kueue.config.fairlead.kinds[0].apiVersion=example.com/v1,kueue.config.fairlead.kinds[0].kind=Study," +
		"kueue.config.integrations.externalFrameworks={Class.v1.other.example.com}"
	for _, c := range []struct{ role, settings, may, mayNot string }{
		{"fairlead-manager", "apis={kueue}", "patch jobs.batch", "get secrets,create pods,list queues.scheduling.volcano.sh,create apiservices.apiregistration.k8s.io"},
		{"fairlead-manager", custom, "patch studies.example.com,get classes.other.example.com", "patch classes.other.example.com"},
		{"fairlead-manager", "apis={volcano}", "create pods", "list secrets,list configmaps,list workloads.kueue.x-k8s.io,patch jobs.batch"},
		{"fairlead-manager", "manager.replicas=2", "create pods/binding", "get pods/exec,get nodes/proxy,update nodes,create serviceaccounts/token,impersonate users," +
			"create clusterrolebindings.rbac.authorization.k8s.io,update customresourcedefinitions.apiextensions.k8s.io,update mutatingwebhookconfigurations.admissionregistration.k8s.io"},
		{"fairlead-manager", "hub.enabled=true,hub.contents=true", "patch deployments.apps", "impersonate users,escalate clusterroles.rbac.authorization.k8s.io,delete secrets"},
		{"fairlead-edit", "rbac.aggregate=true", "create jobs.batch.volcano.sh,patch clonesets/scale.apps.kruise.io,list workloads.kueue.x-k8s.io",
			"update workloads.kueue.x-k8s.io,create localqueues.kueue.x-k8s.io,update jobs/status.batch.volcano.sh,create sidecarsets.apps.kruise.io"},
		{"fairlead-view", "rbac.aggregate=true", "list clonesets.apps.kruise.io", "create clonesets.apps.kruise.io,get resourcedistributions.apps.kruise.io"},
		{"fairlead-queue-viewer", "rbac.aggregate=true", "list queues.scheduling.volcano.sh,list clusterqueues.kueue.x-k8s.io", "update queues.scheduling.volcano.sh"},
		{"fairlead-queue-admin", "rbac.aggregate=true", "update queues.scheduling.volcano.sh,create localqueues.kueue.x-k8s.io", "create multikueueclusters.kueue.x-k8s.io"},
	} {
		allows := rightsOf(t, c.role, c.settings)
		for actions, want := range map[string]bool{c.may: true, c.mayNot: false} {
			for action := range strings.SplitSeq(actions, ",") {
				if allows(action) != want {
					t.Errorf("%s with %s may %s: %t", c.role, c.settings, action, !want)
				}
			}
		}
	}
}

func TestTheManagerMaySteerEveryKindThatItQueues(t *testing.T) {
	allows := rightsOf(t, "fairlead-manager", "apis={kueue,volcano}")
	for _, row := range workload.Builtin() {
		if name := claim.ResourceOf(&row).Name(); !allows("watch "+name) || !allows("patch "+name) {
			t.Errorf("the chart gives no rights on %s", name)
		}
	}
}

func TestTheAgentWaitsForOpenKruisesTakeover(t *testing.T) {
	for api, want := range map[string]bool{"kruise": false, "kueue": true} {
		objects := render(t, "crds.install=false,agent.enabled=true,takeover={"+api+"}")
		if got := slices.ContainsFunc(objects, func(obj *unstructured.Unstructured) bool { return obj.GetName() == "fairlead-agent" }); got != want {
			t.Errorf("while %s awaits its takeover, the chart has the agent: %t", api, got)
		}
	}
}

func TestOldClustersAreRefused(t *testing.T) {
	for server, supported := range map[string]bool{"v1.33.9": false, "v1.34.0-eks-1": true, "v1.37.2": true} {
		if err := chart.CheckKubernetes(server); (err == nil) != supported {
			t.Errorf("%s: %v", server, err)
		}
	}
}
