package fleet

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/test/harness"
)

const membersPath = "/apis/cluster.karmada.io/v1alpha1/clusters"

func membersAPI(e *harness.Env) rest.Interface { return e.Clientset.Discovery().RESTClient() }

func membersWantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

// membersRehearse applies a Cluster as a dry run, and returns what would be stored.
func membersRehearse(e *harness.Env, name, spec string) (stored cluster.Cluster, err error) {
	body := fmt.Sprintf("{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: %s}, spec: {%s}}", name, spec)
	// The manager's own name as the field manager must not get a write past admission.
	result := membersAPI(e).Patch(types.ApplyPatchType).AbsPath(membersPath, name).Param("dryRun", "All").Param("force", "true").
		Param("fieldManager", "fairlead-manager").Body([]byte(body)).Do(e.Ctx)
	if err := result.Error(); err != nil {
		return stored, err
	}
	raw, _ := result.Raw()
	return stored, json.Unmarshal(raw, &stored)
}

// membersGrant gives a user rules throughout the cluster of e.
func membersGrant(e *harness.Env, kind, subject, rules string) {
	e.MustApply(fmt.Sprintf(`
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %[2]s}, rules: [%[3]s]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: %[2]s}, subjects: [{kind: %[1]s, name: %[2]s}],
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[2]s}}`, kind, subject, rules))
}

func TestMembersStatus(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	record := harness.Await(f.Env, "member1", "to count its nodes", func(c *cluster.Cluster) bool {
		return c.Status.NodeSummary != nil && c.Status.NodeSummary.ReadyNum >= 2
	})
	if _, served := record.Resource("apps/v1", "Deployment"); !served || !strings.HasPrefix(record.Status.KubernetesVersion, "v1.") ||
		!meta.IsStatusConditionTrue(record.Status.Conditions, cluster.ConditionCompleteAPIEnablements) ||
		record.Status.ResourceSummary.Allocatable.Cpu().Value() < 128 || len(record.Status.ResourceSummary.AllocatableModelings) != 9 {
		t.Errorf("status: %+v", record.Status)
	}
	if id := harness.Get[*corev1.Namespace](f.Members[0].Env, "kube-system").UID; record.Spec.ID != string(id) || !slices.Contains(record.Finalizers, cluster.Finalizer) {
		t.Errorf("id %s, want %s; finalizers %v", record.Spec.ID, id, record.Finalizers)
	}
	harness.Await(f.Env, "karmada-es-member1", "to be marked", func(n *corev1.Namespace) bool { return n.Labels[cluster.SystemLabel] == "true" })
}

func TestMembersFacade(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	api := membersAPI(f.Env)
	text := func(request *rest.Request) string {
		t.Helper()
		raw, err := request.DoRaw(f.Ctx)
		if err != nil || strings.Contains(string(raw), cluster.StoredGroupName) {
			t.Fatalf("%v: %.2000s", err, raw)
		}
		return string(raw)
	}
	var table metav1.Table
	f.Must(json.Unmarshal([]byte(text(api.Get().AbsPath(membersPath).Param("includeObject", "Object").SetHeader("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io"))), &table))
	if row := fmt.Sprint(table.Rows[0].Cells); !strings.HasPrefix(row, "[member1 v1.") || !strings.Contains(row, " Push True ") {
		t.Errorf("the first row is %s", row)
	}
	_, err := harness.Find[*cluster.Cluster](f.Env, "nobody")
	membersWantError(t, err, `clusters.cluster.karmada.io "nobody" not found`)

	stream, err := api.Get().AbsPath(membersPath).Param("watch", "true").Param("fieldSelector", "metadata.name=member2").Stream(f.Ctx)
	f.Must(err)
	defer func() { _ = stream.Close() }()
	annotate := `{"metadata": {"annotations": {"note": %s}}}`
	text(api.Patch(types.StrategicMergePatchType).AbsPath(membersPath, "member2").Body(fmt.Appendf(nil, annotate, `"`+f.Namespace+`"`)))
	var event struct{ Object cluster.Cluster }
	for events := json.NewDecoder(stream); event.Object.Annotations["note"] != f.Namespace; {
		f.Must(events.Decode(&event))
	}
	if event.Object.APIVersion != "cluster.karmada.io/v1alpha1" {
		t.Errorf("the watch gave a %s", event.Object.APIVersion)
	}
	text(api.Patch(types.MergePatchType).AbsPath(membersPath, "member2").Body(fmt.Appendf(nil, annotate, "null")))
	unexplained := `{"status": {"conditions": [{"type": "Cooled", "status": "False", "reason": "", "message": "", "lastTransitionTime": "2026-01-01T00:00:00Z"}]}}`
	if stored := text(api.Patch(types.MergePatchType).AbsPath(membersPath, "member2/status").Param("dryRun", "All").Body([]byte(unexplained))); !strings.Contains(stored, `"reason":"Unspecified"`) {
		t.Errorf("a condition without a reason became %.2000s", stored)
	}

	f.Eventually("the schema", func() error {
		return api.Get().AbsPath("/openapi/v3/apis/cluster.karmada.io/v1alpha1").Do(f.Ctx).Error()
	})
	if schema := text(api.Get().AbsPath("/openapi/v3/apis/cluster.karmada.io/v1alpha1")); !strings.Contains(schema, "syncMode") {
		t.Errorf("the schema is %.500s", schema)
	}
}

func TestMembersAdmission(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	stored, err := membersRehearse(f.Env, f.Namespace, "syncMode: Pull, zone: a, taints: [{key: k, effect: NoExecute}]")
	f.Must(err)
	if spec := stored.Spec; spec.Zone != "" || !slices.Equal(spec.Zones, []string{"a"}) || spec.Taints[0].TimeAdded == nil || len(spec.ResourceModels) != 9 {
		t.Errorf("defaults: %+v", spec)
	}
	taken := harness.Get[*cluster.Cluster](f.Env, "member1").Spec.ID
	for spec, want := range map[string]string{
		"apiEndpoint: 'http://member.invalid'":         "spec.apiEndpoint",
		"proxyURL: 'ftp://proxy.invalid'":              "spec.proxyURL",
		"zone: a, zones: [b]":                          "spec.zone",
		"taints: [{key: k, effect: PreferNoSchedule}]": "spec.taints[0].effect",
		"id: " + taken:                                 "already joined, as member1",
		"resourceModels: [{grade: 0, ranges: [{name: cpu, min: 0, max: 1}]}, {grade: 1, ranges: [{name: cpu, min: 2, max: 3}]}]": "spec.resourceModels[1].ranges[0].min",
	} {
		_, err := membersRehearse(f.Env, f.Namespace, "syncMode: Push, "+spec)
		membersWantError(t, err, want)
	}
	_, err = membersRehearse(f.Env, strings.Repeat("a", 49), "syncMode: Push")
	membersWantError(t, err, "metadata.name")
	_, err = membersRehearse(f.Env, "member1", "syncMode: Push, id: another")
	membersWantError(t, err, "the name member1 belongs to the cluster with id "+taken)
	membersWantError(t, f.Apply(`{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: $NS}, spec: {taints: [{key: k, effect: NoExecute}]}}`),
		"--allow-no-execute-taint-policy")
}

func TestMembersEditorCannotRedirectASecret(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	membersGrant(f.Env, "User", f.Namespace, "{apiGroups: [cluster.karmada.io], resources: [clusters], verbs: [patch]}")
	editor := f.As(f.Namespace)
	f.Eventually("the right to edit", func() error {
		_, err := membersRehearse(editor, "member1", "syncMode: Push, region: elsewhere")
		return err
	})
	_, err := membersRehearse(editor, "member1", "syncMode: Push, apiEndpoint: 'https://member.invalid'")
	membersWantError(t, err, "spec.secretRef: Forbidden: "+f.Namespace+" may not read this Secret")
	_, err = membersRehearse(editor, f.Namespace, "syncMode: Push")
	membersWantError(t, err, "may not create Clusters")
}

func TestMembersProxyActsAsItsCaller(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	inside, team := harness.NewWorkers(t)[0], f.Namespace
	inside.MustApply(fmt.Sprintf(`
{apiVersion: v1, kind: ConfigMap, metadata: {name: ours}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: team}, subjects: [{kind: Group, name: %s}],
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: admin}}`, team))
	tenant := f.As("tenant", team, "not-granted")
	through := func(name string, path ...string) *rest.Request {
		return membersAPI(tenant).Get().AbsPath(append([]string{membersPath, name, "proxy"}, path...)...)
	}
	refused := func(what string, request *rest.Request) {
		t.Helper()
		if err := request.Do(f.Ctx).Error(); !apierrors.IsForbidden(err) {
			t.Errorf("%s: got %v", what, err)
		}
	}
	own := []string{"api/v1/namespaces", inside.Namespace, "configmaps"}
	refused("without a grant on the hub", through("member1", own...))
	membersGrant(f.Env, "Group", team, "{apiGroups: [cluster.karmada.io], resources: [clusters/proxy], resourceNames: [member1], verbs: ['*']}")
	f.Eventually("the grant to reach the member", func() error { return through("member1", own...).Do(f.Ctx).Error() })
	propAwaitEventIn(f, "default", "SyncImpersonationConfigSucceed Cluster/member1")
	refused("another namespace", through("member1", "api/v1/namespaces/karmada-cluster/serviceaccounts"))
	refused("another member", through("member2", own...))

	review, err := membersAPI(tenant).Post().AbsPath(membersPath, "member1/proxy/apis/authentication.k8s.io/v1/selfsubjectreviews").
		SetHeader("Content-Type", "application/json").SetHeader("Accept", "application/json").SetHeader("X-Remote-Group", "system:masters").Body([]byte("{}")).DoRaw(f.Ctx)
	if want := `{"username":"tenant","groups":["` + team + `","system:authenticated"]}`; err != nil || !strings.Contains(string(review), want) {
		t.Errorf("the member saw %s (%v), want %s", review, err, want)
	}

	stream, err := through("member1", own...).Param("watch", "true").SetHeader("Accept", "application/json").Stream(f.Ctx)
	f.Must(err)
	defer func() { _ = stream.Close() }()
	inside.MustApply("{apiVersion: v1, kind: ConfigMap, metadata: {name: later}}")
	var event struct{ Object corev1.ConfigMap }
	for events := json.NewDecoder(stream); event.Object.Name != "later"; {
		f.Must(events.Decode(&event))
	}

	// exec and port-forward upgrade the connection as this does.
	plain := rest.CopyConfig(tenant.Config)
	plain.NextProtos = []string{"http/1.1"}
	transport, err := rest.TransportFor(plain)
	f.Must(err)
	upgrade, err := http.NewRequestWithContext(f.Ctx, http.MethodGet, through("member1", own...).Param("watch", "true").URL().String(), nil)
	f.Must(err)
	upgrade.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"MDEyMzQ1Njc4OWFiY2RlZg=="}, "Origin": {"https://client.invalid"}}
	switched, err := transport.RoundTrip(upgrade)
	f.Must(err)
	defer func() { _ = switched.Body.Close() }()
	if first, err := bufio.NewReader(switched.Body).ReadString('}'); switched.StatusCode != http.StatusSwitchingProtocols || !strings.Contains(first, "ADDED") {
		t.Errorf("an upgrade got %s, then %q (%v)", switched.Status, first, err)
	}

	// A member that refuses takes nothing from the answers of the others.
	result := tenant.CLI("get", "cm", "ours", "-n", inside.Namespace, "--clusters", "member1,member2")
	if lines := strings.Fields(result.Stdout); result.Code != 1 || len(lines) < 6 || lines[1] != "CLUSTER" || lines[4]+" "+lines[5] != "ours member1" || !strings.Contains(result.Stderr, "member2: ") {
		t.Errorf("get: %+v", result)
	}
	if out := f.MustCLI("get", "configmap/ours", "-n", inside.Namespace, "-o", "yaml"); strings.Count(out, "fairlead.dev/cluster: member1") != 1 {
		t.Errorf("get as an administrator: %s", out)
	}
}
