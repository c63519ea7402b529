package e2e

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/test/harness"
)

func distributionManifest(resource, targets string) string {
	return kruiseObject("ResourceDistribution", "$NS", "resource: {apiVersion: v1, "+resource+"}, targets: {"+targets+"}")
}

func TestResourceDistribution(t *testing.T) {
	t.Parallel()
	e, selected, foreign := harness.New(t), harness.New(t), harness.New(t)
	choose := func(value string) {
		e.Must(harness.Update(e, selected.Namespace, func(n *corev1.Namespace) { n.Labels["distribution"] = value }))
	}
	distribute := func(fields string) {
		e.MustApply(distributionManifest("kind: Secret, metadata: {name: shared}, "+fields, "namespaceLabelSelector: {matchLabels: {distribution: $NS}}, "+
			"includedNamespaces: {list: [{name: $NS}, {name: $NS-absent}, {name: "+foreign.Namespace+"}]}"))
	}
	await := func(want string) {
		t.Helper()
		harness.Await(e, e.Namespace, "to read "+want, func(d *v1alpha1.ResourceDistribution) bool {
			got := fmt.Sprint(d.Status.Succeeded, "/", d.Status.Desired)
			for _, c := range d.Status.Conditions {
				if c.Status == "True" {
					got += fmt.Sprint(" ", c.Type, c.FailedNamespaces)
				}
			}
			return got == want && d.Status.ObservedGeneration == d.Generation
		})
	}
	holds := func(in *harness.Env, value string) {
		t.Helper()
		harness.Await(in, "shared", "to hold "+value, func(s *corev1.Secret) bool { return string(s.Data["key"]) == value })
	}
	absent := " NamespaceNotExists[" + e.Namespace + "-absent]"
	foreign.MustApply("{apiVersion: v1, kind: Secret, metadata: {name: shared}, stringData: {key: theirs}}")
	distribute("stringData: {key: one}")
	await("1/3 ConflictOccurred[" + foreign.Namespace + "]" + absent)
	holds(foreign, "theirs")
	choose(e.Namespace)
	holds(selected, "one")
	e.Must(harness.Update(selected, "shared", func(s *corev1.Secret) { s.Data["key"] = []byte("edited") }))
	holds(selected, "one")
	e.Must(harness.Update(selected, "shared", func(s *corev1.Secret) { s.Data["added"] = []byte("by hand") }))
	harness.Await(selected, "shared", "to lose the added key", func(s *corev1.Secret) bool { return len(s.Data) == 1 && s.Data["key"] != nil })
	e.Must(harness.Delete[*corev1.Secret](foreign, "shared"))
	await("3/4" + absent)
	distribute("immutable: true, stringData: {key: two}")
	holds(foreign, "two")
	distribute("immutable: true, stringData: {key: three}")
	holds(foreign, "three")
	choose("no")
	harness.AwaitGone[*corev1.Secret](selected, "shared")
	wantRefusals(e, map[string]string{"cannot change": distributionManifest("kind: Secret, metadata: {name: renamed}", "")})
	e.Must(harness.Delete[*v1alpha1.ResourceDistribution](e, e.Namespace))
	harness.AwaitGone[*corev1.Secret](e, "shared")
}

func TestResourceDistributionAdmission(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	user := userWithRules(e, `{apiGroups: [""], resources: [configmaps], verbs: [create, update, delete]}`)
	const configMap, own = "kind: ConfigMap, metadata: {name: c}, ", "includedNamespaces: {list: [{name: $NS}]}"
	wantRefusals(user, map[string]string{
		"in every namespace":           distributionManifest(configMap, "allNamespaces: true"),
		"in namespace default":         distributionManifest(configMap, "includedNamespaces: {list: [{name: default}]}"),
		"may not create secrets":       distributionManifest("kind: Secret, metadata: {name: s}", own),
		"spec.resource.kind":           distributionManifest("kind: Pod, metadata: {name: p}", own),
		"spec.resource.dta":            distributionManifest(configMap+"dta: {a: b}", own),
		"spec.resource.data[a b]":      distributionManifest(configMap+"data: {a b: c}", own),
		"excludedNamespaces.list[0].n": distributionManifest(configMap, own+", excludedNamespaces: {list: [{name: $NS}]}"),
	})
	user.MustApply(distributionManifest(configMap+"data: {a: b}", own))
	harness.Await(e, "c", "to be copied", func(c *corev1.ConfigMap) bool {
		return c.Data["a"] == "b" && c.Annotations[v1alpha1.DistributedFromKey] == e.Namespace
	})
}
