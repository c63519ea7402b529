package fleet

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/test/harness"
)

func propMany(prefix string, n int, value string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(propConfigMap(fmt.Sprint(prefix, i), value))
	}
	return all.String()
}

func propAwaitAllApplied(f *harness.Fleet, n int) {
	f.T.Helper()
	harness.AwaitList(f.Env, "", "to be applied", func(bindings []*work.ResourceBinding) bool {
		return len(bindings) == n && !slices.ContainsFunc(bindings, func(b *work.ResourceBinding) bool {
			return !meta.IsStatusConditionTrue(b.Status.Conditions, work.FullyApplied)
		})
	})
}

// propVersions lists the resource version of all that propagation writes for a test, on the hub and in the members.
func propVersions(f *harness.Fleet) (versions []string) {
	note := func(obj metav1.Object) {
		if !strings.HasPrefix(obj.GetName(), "probe") {
			versions = append(versions, obj.GetName()+"@"+obj.GetResourceVersion())
		}
	}
	for _, b := range harness.List[*work.ResourceBinding](f.Env) {
		note(b)
		for _, m := range f.Members {
			for _, w := range propWorksOf(m, f, b) {
				note(w)
			}
		}
	}
	for _, e := range []*harness.Env{f.Env, f.Members[0].Env, f.Members[1].Env, f.Members[2].Env} {
		for _, c := range harness.List[*corev1.ConfigMap](e, "sent") {
			note(c)
		}
		for _, s := range harness.List[*corev1.Service](e) {
			note(s)
		}
	}
	return versions
}

func propWorksOf(m *harness.Member, f *harness.Fleet, b *work.ResourceBinding) []*v1alpha1.Work {
	execution := *f.Env
	execution.Namespace = cluster.ExecutionNamespace(m.Name)
	return harness.List[*v1alpha1.Work](&execution, work.ResourceBindingPermanentIDLabel+"="+works.Binding.ID(b))
}

func TestPropagationAcrossRestarts(t *testing.T) {
	f := harness.NewFleet(t)
	const n = 12
	f.MustApply(propPolicy("p", propConfigMaps+", {apiVersion: v1, kind: Service}", "") + propMany("a", n, "1") +
		"{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {type: NodePort, ports: [{port: 80}]}}")
	first := propAwaitValue(f.Members[0], "a0", "1")
	f.MustApply(propMany("b", n, "1"))
	f.KillManager()
	f.MustApply(propConfigMap("a1", "edited"))
	f.Must(harness.Delete[*corev1.ConfigMap](f.Env, "a2"))
	f.StartManager()
	propAwaitValue(f.Members[2], "a1", "edited")
	for _, m := range f.Members {
		harness.AwaitList(m.Env, "sent", "to be complete", func(all []*corev1.ConfigMap) bool { return len(all) == 2*n-1 })
	}
	if harness.Get[*corev1.ConfigMap](f.Members[0].Env, "a0").UID != first.UID {
		t.Error("a copy was deleted in the restart")
	}

	// A later template's whole journey shows that what came before it has settled.
	probe := func(name string, total int) {
		f.MustApply(propConfigMap(name, "1"))
		propAwaitAllApplied(f, total)
	}
	probe("probe1", 2*n+1)
	probe("probe2", 2*n+2)
	before := propVersions(f)
	f.RestartManager()
	probe("probe3", 2*n+3)
	probe("probe4", 2*n+4)
	if after := propVersions(f); !slices.Equal(before, after) {
		t.Errorf("a restart rewrote %v", slices.DeleteFunc(after, func(version string) bool { return slices.Contains(before, version) }))
	}
}

func TestPropagationWritesLittle(t *testing.T) {
	f := harness.NewFleet(t)
	const n = 10
	// The pods are never scheduled, so that the copies' status comes to rest at once.
	f.MustApply(propPolicy("p", propDeployments, "") + propDeployment("warm", 1, "schedulerName: none"))
	propAwaitAllApplied(f, 1)
	for i := range n {
		f.MustApply(propDeployment(fmt.Sprint("d", i), 1, "schedulerName: none"))
	}
	propAwaitAllApplied(f, n+1)
	for _, b := range harness.List[*work.ResourceBinding](f.Env) {
		if b.Generation != 1 {
			t.Errorf("the spec of %s was written %d times", b.Name, b.Generation)
		}
		for _, m := range f.Members {
			if found := propWorksOf(m, f, b); len(found) != 1 || found[0].Generation != 1 {
				t.Errorf("%s has in %s the Works %+v", b.Name, m.Name, found)
			}
			if d := harness.Get[*appsv1.Deployment](m.Env, b.Spec.Resource.Name); d.Generation != 1 {
				t.Errorf("%s was written %d times in %s", d.Name, d.Generation, m.Name)
			}
		}
	}
}

func TestPropagationPastAHungMember(t *testing.T) {
	f := harness.NewFleet(t)
	hung := f.Members[2]
	f.MustApply(propPolicy("p", propConfigMaps, "placement: {clusterTolerations: [{operator: Exists}]}") + propConfigMap("kept", "1") + propConfigMap("dropped", "1"))
	propAwaitAllApplied(f, 2)
	kept := propAwaitValue(hung, "kept", "1")

	hung.Hang()
	const n = 30 // more than any pool of workers
	f.MustApply(propMany("a", n, "1") + propConfigMap("kept", "2"))
	f.Must(harness.Delete[*corev1.ConfigMap](f.Env, "dropped"))
	complete := func(m *harness.Member) {
		harness.AwaitList(m.Env, "sent", "to be complete", func(all []*corev1.ConfigMap) bool { return len(all) == n+1 })
		harness.AwaitGone[*corev1.ConfigMap](m.Env, "dropped")
	}
	complete(f.Members[0])
	complete(f.Members[1])
	propAwaitApplied(f, "a0-configmap", hung.Name)
	hung.AwaitReady(false)

	hung.Restore()
	complete(hung)
	if propAwaitValue(hung, "kept", "2").UID != kept.UID {
		t.Error("a copy was replaced while its member was away")
	}
	propAwaitAllApplied(f, n+1)
}

func TestPropagationOfRoles(t *testing.T) {
	f := harness.NewFleet(t)
	f.RestartManager("--propagate-rbac")
	f.MustApply(propPolicy("p", "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role}", propTo("member1")) +
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: 'team:Reader'}, rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]}")
	propAwaitApplied(f, "team.reader-role", work.FullyAppliedSuccessReason)
	f.MustApply(`{apiVersion: policy.karmada.io/v1alpha1, kind: OverridePolicy, metadata: {name: more}, spec: {
overrideRules: [{overriders: {plaintext: [{path: /rules/0/verbs/0, operator: replace, value: '*'}]}}]}}`)
	propAwaitApplied(f, "team.reader-role", "only a ClusterOverridePolicy")
	if verbs := harness.Get[*rbacv1.Role](f.Members[0].Env, "team:Reader").Rules[0].Verbs; verbs[0] != "get" {
		t.Errorf("the role grants %v", verbs)
	}
}

func TestPropagationOfAKindThatCannotBeListed(t *testing.T) {
	f := harness.NewFleet(t)
	one := f.Members[0]
	const role = "karmada-controller-manager:karmada-member1"
	all := harness.Get[*rbacv1.ClusterRole](one.Env, role).Rules
	grant := func(rules ...rbacv1.PolicyRule) {
		f.Must(harness.Update(one.Env, role, func(r *rbacv1.ClusterRole) { r.Rules = rules }))
	}
	every := []string{"*"}
	t.Cleanup(func() { grant(all...) })
	grant(rbacv1.PolicyRule{APIGroups: every, Resources: every, Verbs: []string{"get", "create", "update", "delete"}},
		rbacv1.PolicyRule{APIGroups: []string{"", "apps"}, Resources: every, Verbs: every}, rbacv1.PolicyRule{NonResourceURLs: every, Verbs: every})

	f.MustApply(propPolicy("p", propConfigMaps+", {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy}", propTo("member1")) + propConfigMap("a", "1") +
		"{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: closed}, spec: {podSelector: {}}}")
	if b := propAwaitApplied(f, "closed-networkpolicy", work.FullyAppliedSuccessReason); b.Status.AggregatedStatus[0].Health != work.ResourceUnknown {
		t.Errorf("what cannot be seen is %+v", b.Status.AggregatedStatus)
	}
	harness.Get[*networkingv1.NetworkPolicy](one.Env, "closed")
	propAwaitValue(one, "a", "1")
	one.MustApply(propConfigMap("a", "drifted"))
	propAwaitValue(one, "a", "1")

	grant(all...)
	harness.Await(f.Env, "closed-networkpolicy", "to be seen", func(b *work.ResourceBinding) bool { return b.Status.AggregatedStatus[0].Health == work.ResourceHealthy })
}

func TestPropagationOfAKindWhoseDefinitionIsDeleted(t *testing.T) {
	f := harness.NewFleet(t)
	group, m := f.Namespace+".example.com", f.Members[0]
	for _, kind := range []string{"Herd", "Flock"} {
		interpretDefine(f.Env, group, "v1", kind)
		interpretDefine(m.Env, group, "v1", kind)
		selector := "apiVersion: " + group + "/v1, kind: " + kind
		f.Eventually("the hub to serve the kind", func() error { return f.Apply("{" + selector + ", metadata: {name: a}}") })
		f.MustApply(propPolicy(strings.ToLower(kind), "{"+selector+"}", propTo("member1")))
		propAwaitApplied(f, "a-"+strings.ToLower(kind), work.FullyAppliedSuccessReason)
	}
	undefine := func(plural string) {
		f.Must(harness.Delete[*apiextensionsv1.CustomResourceDefinition](f.Env, plural+"."+group))
		harness.AwaitGone[*apiextensionsv1.CustomResourceDefinition](f.Env, plural+"."+group)
	}
	awaitNoCopy := func(kind string) {
		copies := kube.ClientOf(m.Cluster, kube.ResourceOf(schema.GroupVersionKind{Group: group, Version: "v1", Kind: kind}))
		f.Eventually("the copy to go", func() error {
			if _, err := copies.Fetch(m.Ctx, m.Namespace, "a"); err != nil {
				return kube.UnlessGone(err)
			}
			return fmt.Errorf("the %s is there", kind)
		})
	}
	undefine("herds")
	awaitNoCopy("Herd")
	f.KillManager()
	undefine("flocks")
	f.StartManager()
	awaitNoCopy("Flock")
}
