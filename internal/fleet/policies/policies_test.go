package policies

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
)

// policyOf makes the policy "namespace/name", or "/name", which selects Deployments.
func policyOf(t *testing.T, key, selector, spec string) *policy.PropagationPolicy {
	t.Helper()
	namespace, name, _ := strings.Cut(key, "/")
	p := &policy.PropagationPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, UID: types.UID(name)}}
	if err := yaml.UnmarshalStrict([]byte("{resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, "+selector+"}], "+spec+"}"), &p.Spec); err != nil {
		t.Fatal(err)
	}
	return p
}

func TestWhichPolicyClaims(t *testing.T) {
	const byName, byLabel, preempts = "name: web", "labelSelector: {matchLabels: {app: web}}", "preemption: Always, "
	for name, c := range map[string]struct {
		winner, loser [3]string
		claimed       string // which of the two has the template already
	}{
		"namespaced over priority":       {winner: [3]string{"team/b"}, loser: [3]string{"/a", byName, "priority: 9"}},
		"priority over a name":           {winner: [3]string{"team/b", "", "priority: 1"}, loser: [3]string{"team/a", byName}},
		"a name over labels":             {winner: [3]string{"team/b", byName}, loser: [3]string{"team/a", byLabel}},
		"labels over a kind":             {winner: [3]string{"team/b", byLabel}, loser: [3]string{"team/a"}},
		"the first by name":              {winner: [3]string{"team/a"}, loser: [3]string{"team/b"}},
		"a name sets labels aside":       {winner: [3]string{"team/b", byName + ", labelSelector: {matchLabels: {a: b}}"}, loser: [3]string{"team/a"}},
		"not from another namespace":     {winner: [3]string{"/b"}, loser: [3]string{"other/a", "namespace: team"}},
		"a claim sticks":                 {winner: [3]string{"/b"}, loser: [3]string{"team/a", byName, "priority: 9"}, claimed: "b"},
		"until it ceases to match":       {winner: [3]string{"/b"}, loser: [3]string{"team/a", "name: db"}, claimed: "a"},
		"preemption by priority":         {winner: [3]string{"team/b", byName, preempts + "priority: 1"}, loser: [3]string{"team/a", byName}, claimed: "a"},
		"no preemption among equals":     {winner: [3]string{"team/b"}, loser: [3]string{"team/a", byName, preempts}, claimed: "b"},
		"namespaced preempts any other":  {winner: [3]string{"team/b", byName, preempts}, loser: [3]string{"/a", byName, "priority: 9"}, claimed: "a"},
		"but is never preempted by such": {winner: [3]string{"team/b"}, loser: [3]string{"/a", byName, preempts + "priority: 9"}, claimed: "b"},
	} {
		obj := &kube.Unstructured{}
		obj.SetNamespace("team")
		obj.SetName("web")
		obj.SetLabels(map[string]string{"app": "web"})
		both := []*policy.PropagationPolicy{policyOf(t, c.loser[0], c.loser[1], c.loser[2]), policyOf(t, c.winner[0], c.winner[1], c.winner[2])}
		for _, p := range both {
			if p.Name == c.claimed {
				works.Policy.Of(p).Put(obj)
			}
		}
		if got := Choose(Matches(both, func(schema.GroupVersionKind) *kube.Unstructured { return obj }), obj); got == nil || got.Policy != both[1] {
			t.Errorf("%s: chose %+v", name, got)
		}
	}
}

func TestDefaults(t *testing.T) {
	p := policyOf(t, "team/a", "", `propagateDeps: true, failover: {application: {purgeMode: Gracefully}},
placement: {spreadConstraints: [{}], replicaScheduling: {replicaSchedulingType: Divided}}`)
	want := policyOf(t, "team/a", "namespace: team", `propagateDeps: true, failover: {application: {purgeMode: Gracefully, gracePeriodSeconds: 600}},
placement: {spreadConstraints: [{spreadByField: cluster, minGroups: 1}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}`)
	if problems := admit(settings.Default(), p, nil); len(problems) > 0 || !equality.Semantic.DeepEqual(p.Spec, want.Spec) {
		t.Errorf("got %+v and %v", p.Spec, problems)
	}
	if p.Labels[policy.PropagationPolicyPermanentIDLabel] == "" || len(p.Finalizers) != 1 {
		t.Errorf("got %+v", p.ObjectMeta)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range [][3]string{
		{"spec.resourceSelectors[0].namespace", "namespace: other"},
		{"spec.resourceSelectors[0].name", "", "preemption: Always"},
		{"spec.resourceSelectors[0].labelSelector.matchExpressions[0].operator", "labelSelector: {matchExpressions: [{key: a, operator: Near}]}"},
		{"spec.placement.clusterAffinities", "", "placement: {clusterAffinity: {}, clusterAffinities: [{affinityName: a}]}"},
		{"spec.placement.clusterAffinities[1].affinityName", "", "placement: {clusterAffinities: [{affinityName: a}, {affinityName: a}]}"},
		{"spec.placement.clusterAffinities[0].overflowAffinities", "", "placement: {clusterAffinities: [{affinityName: a, clusterNames: [x], overflowAffinities: [{affinityName: b}]}]}"},
		{"spec.placement.clusterAffinity.fieldSelector.matchExpressions[0].key", "", "placement: {clusterAffinity: {fieldSelector: {matchExpressions: [{key: size, operator: In}]}}}"},
		{"spec.placement.spreadConstraints", "", "placement: {spreadConstraints: [{spreadByField: region}]}"},
		{"spec.placement.spreadConstraints[1].spreadByField", "", "placement: {spreadConstraints: [{}, {spreadByField: cluster}]}"},
		{"spec.placement.spreadConstraints[0].spreadByLabel", "", "placement: {spreadConstraints: [{spreadByField: cluster, spreadByLabel: a}]}"},
		{"spec.placement.spreadConstraints[0].maxGroups", "", "placement: {spreadConstraints: [{minGroups: 3, maxGroups: 2}]}"},
		{"spec.propagateDeps", "", "failover: {application: {}}"},
		{"spec.failover.application.gracePeriodSeconds", "", "propagateDeps: true, failover: {application: {purgeMode: Never, gracePeriodSeconds: 1}}"},
		{"spec.failover.cluster.statePreservation.rules[0].jsonPath", "", "failover: {cluster: {statePreservation: {rules: [{aliasLabelName: a, jsonPath: '{.a'}]}}}"},
		{"spec.suspension.dispatchingOnClusters", "", "suspension: {dispatching: true, dispatchingOnClusters: {clusterNames: [a]}}"},
	} {
		if problems := admit(settings.Default(), policyOf(t, "team/a", c[1], c[2]), nil); len(problems) != 1 || problems[0].Field != c[0] {
			t.Errorf("want a refusal of %s, got %v", c[0], problems)
		}
	}
}

func TestRolesNeedTheAdministratorsConsent(t *testing.T) {
	p, s := policyOf(t, "team/a", "", ""), settings.Default()
	p.Spec.ResourceSelectors[0] = policy.ResourceSelector{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "RoleBinding"}
	if problems := admit(s, p, nil); len(problems) != 1 || !strings.Contains(problems[0].Detail, "--propagate-rbac") {
		t.Errorf("without the flag: %v", problems)
	}
	if s.PropagateRBAC = true; len(admit(s, p, nil)) > 0 {
		t.Error("refused in spite of the flag")
	}
}
