package fleet

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/works"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/test/harness"
)

const (
	propConfigMaps  = "{apiVersion: v1, kind: ConfigMap, labelSelector: {matchLabels: {sent: 'yes'}}}"
	propDeployments = "{apiVersion: apps/v1, kind: Deployment}"
)

func propPolicy(name, selector, spec string) string {
	return fmt.Sprintf("{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: %s}, spec: {resourceSelectors: [%s], %s}}\n---\n", name, selector, spec)
}

func propTo(members string) string {
	return "placement: {clusterAffinity: {clusterNames: [" + members + "]}}"
}

func propConfigMap(name, value string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, labels: {sent: 'yes'}}, data: {key: %q}}\n---\n", name, value)
}

func propDeployment(name string, replicas int, pod string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s}, spec: {replicas: %[2]d, selector: {matchLabels: {app: %[1]s}},
template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: c, image: app}], %[3]s}}}}`+"\n---\n", name, replicas, pod)
}

func propAwaitValue(m *harness.Member, name, value string) *corev1.ConfigMap {
	m.T.Helper()
	return harness.Await(m.Env, name, "to say "+value+" in "+m.Name, func(c *corev1.ConfigMap) bool { return c.Data["key"] == value })
}

// propAwaitApplied waits for the binding's FullyApplied condition to contain text.
func propAwaitApplied(f *harness.Fleet, name, text string) *work.ResourceBinding {
	f.T.Helper()
	return harness.Await(f.Env, name, "to say "+text, func(b *work.ResourceBinding) bool {
		condition := meta.FindStatusCondition(b.Status.Conditions, work.FullyApplied)
		return condition != nil && strings.Contains(condition.Reason+" "+condition.Message, text)
	})
}

func propAbsent[T kube.Object](e *harness.Env, name string) {
	e.T.Helper()
	if _, err := harness.Find[T](e, name); !apierrors.IsNotFound(err) {
		e.T.Fatalf("%s should not exist: %v", name, err)
	}
}

func propRefused(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("want a refusal with %q, got %v", text, err)
	}
}

func propAwaitEvent(f *harness.Fleet, text string) {
	f.T.Helper()
	propAwaitEventIn(f, f.Namespace, text)
}

// propAwaitEventIn waits for an Event that contains text when it is spelt REASON KIND/NAME: MESSAGE.
func propAwaitEventIn(f *harness.Fleet, namespace, text string) {
	f.T.Helper()
	there := *f.Env
	there.Namespace = namespace
	harness.AwaitList(&there, "", "to say "+text, func(events []*corev1.Event) bool {
		return slices.ContainsFunc(events, func(e *corev1.Event) bool {
			return strings.Contains(e.Reason+" "+e.InvolvedObject.Kind+"/"+e.InvolvedObject.Name+": "+e.Message, text)
		})
	})
}

// propAwaitWorkEvent waits for an Event, whose message begins with text, on the Work that carries a template to a member.
func propAwaitWorkEvent(f *harness.Fleet, member, kind, name, reason, text string) {
	f.T.Helper()
	at := works.Key(member, kind, kube.Key{Namespace: f.Namespace, Name: name})
	propAwaitEventIn(f, at.Namespace, reason+" Work/"+at.Name+": "+text)
}

func TestPropagationLifeOfADeployment(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	one, two := f.Members[0], f.Members[1]
	f.MustApply(propDeployment("web", 3, "") + propPolicy("p", propDeployments, `placement: {replicaScheduling: {weightPreference: {staticWeightList: [
{targetCluster: {clusterNames: [member1]}, weight: 2}, {targetCluster: {clusterNames: [member2]}, weight: 1}]}}}`))
	harness.Await(f.Env, "web", "to be rolled out", func(d *appsv1.Deployment) bool {
		return d.Status.AvailableReplicas == 3 && d.Status.ObservedGeneration == d.Generation
	})
	b, first := propAwaitApplied(f, "web-deployment", work.FullyAppliedSuccessReason), harness.Get[*appsv1.Deployment](one.Env, "web")
	if *first.Spec.Replicas != 2 || first.Labels[work.ResourceBindingPermanentIDLabel] != works.Binding.ID(b) || first.Annotations[policy.PropagationPolicyNameAnnotation] != "p" {
		t.Errorf("the copy is %+v", first)
	}
	if old := harness.Get[*v1alpha1.ResourceBinding](f.Env, "web-deployment"); old.Spec.Resource.Replicas != 3 || len(old.Status.AggregatedStatus) != 2 {
		t.Errorf("the old version says %+v", old)
	}

	f.Must(harness.Update(one.Env, "web", func(d *appsv1.Deployment) {
		d.Labels["local"], d.Spec.Template.Spec.Containers[0].Env = "kept", []corev1.EnvVar{{Name: "DRIFT"}}
	}))
	harness.Await(one.Env, "web", "to be put back", func(d *appsv1.Deployment) bool {
		return len(d.Spec.Template.Spec.Containers[0].Env) == 0 && d.Labels["local"] == "kept"
	})
	deleted := harness.Get[*appsv1.Deployment](two.Env, "web")
	f.Must(harness.Delete[*appsv1.Deployment](two.Env, "web"))
	harness.Await(two.Env, "web", "to be made again", func(d *appsv1.Deployment) bool { return d.UID != deleted.UID })

	for _, tier := range []string{"front", ""} {
		f.Must(harness.Update(f.Env, "web", func(d *appsv1.Deployment) {
			if d.Labels["tier"] = tier; tier == "" {
				delete(d.Labels, "tier")
			}
		}))
		harness.Await(one.Env, "web", "to follow the template's labels", func(d *appsv1.Deployment) bool { return d.Labels["tier"] == tier && d.Labels["local"] == "kept" })
	}

	f.Must(harness.Delete[*appsv1.Deployment](f.Env, "web"))
	harness.AwaitGone[*appsv1.Deployment](one.Env, "web")
	harness.AwaitGone[*appsv1.Deployment](two.Env, "web")
	harness.AwaitGone[*work.ResourceBinding](f.Env, "web-deployment")
}

func TestPropagationClaims(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	const named = "{apiVersion: v1, kind: ConfigMap, name: a}"
	f.MustApply(propPolicy("first", propConfigMaps, propTo("member1")) + propConfigMap("a", "1"))
	kept := propAwaitValue(f.Members[0], "a", "1")

	f.Must(harness.Delete[*policy.PropagationPolicy](f.Env, "first"))
	harness.AwaitGone[*policy.PropagationPolicy](f.Env, "first")
	if labels := harness.Get[*corev1.ConfigMap](f.Env, "a").Labels; len(labels) != 1 {
		t.Errorf("the claim outlived its policy: %v", labels)
	}
	f.MustApply(propPolicy("second", propConfigMaps, propTo("member1, member2")))
	propAwaitValue(f.Members[1], "a", "1")
	if harness.Get[*corev1.ConfigMap](f.Members[0].Env, "a").UID != kept.UID {
		t.Error("the copy did not survive its policy")
	}

	f.MustApply(propPolicy("third", named, "priority: 1, preemption: Always, "+propTo("member3")))
	propAwaitValue(f.Members[2], "a", "1")
	harness.AwaitGone[*corev1.ConfigMap](f.Members[0].Env, "a")
	propAwaitEvent(f, fmt.Sprintf("ConfigMap/a: the policy %[1]s/third took it from the policy %[1]s/second", f.Namespace))
	propRefused(t, f.Apply(propPolicy("third", named, "schedulerName: other")), "spec.schedulerName")
}

func TestPropagationLazyPolicy(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	f.MustApply(propConfigMap("old", "1") + propPolicy("p", propConfigMaps, "activationPreference: Lazy, "+propTo("member1")))
	harness.Await(f.Env, "old", "to be claimed", func(c *corev1.ConfigMap) bool { return c.Annotations[policy.PropagationPolicyNameAnnotation] == "p" })
	f.MustApply(propConfigMap("new", "1"))
	propAwaitValue(f.Members[0], "new", "1")
	propAbsent[*work.ResourceBinding](f.Env, "old-configmap")

	f.MustApply(propPolicy("p", propConfigMaps, propTo("member2")))
	f.Eventually("an edit to meet the new placement", func() error {
		f.Must(harness.Update(f.Env, "old", func(c *corev1.ConfigMap) { c.Data["key"] += "+" }))
		_, err := harness.Find[*corev1.ConfigMap](f.Members[1].Env, "old")
		return err
	})
	propAbsent[*corev1.ConfigMap](f.Members[1].Env, "new")
	f.MustApply(propConfigMap("new", "2"))
	propAwaitValue(f.Members[1], "new", "2")
}

func TestPropagationConflictsAndPreservation(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	one := f.Members[0]
	harness.Await(one.Env, f.Namespace, "to arrive", func(*corev1.Namespace) bool { return true })
	one.MustApply(propConfigMap("a", "theirs") + propConfigMap("b", "theirs"))
	f.MustApply(propPolicy("p", propConfigMaps, propTo("member1")) + propConfigMap("a", "ours") + propConfigMap("b", "ours"))
	propAwaitApplied(f, "a-configmap", "is not managed by the hub")
	propAwaitApplied(f, "b-configmap", "is not managed by the hub")
	propAwaitWorkEvent(f, "member1", "ConfigMap", "a", "SyncFailed", "ConfigMap "+f.Namespace+"/a already exists")

	f.Must(harness.Delete[*corev1.ConfigMap](f.Env, "b"))
	key := works.Key("member1", "ConfigMap", kube.Key{Namespace: f.Namespace, Name: "b"})
	execution := *f.Env
	execution.Namespace = key.Namespace
	harness.AwaitGone[*v1alpha1.Work](&execution, key.Name)
	propAwaitValue(one, "b", "theirs")

	harness.Annotate[*corev1.ConfigMap](f.Env, "a", work.ConflictResolutionAnnotation, work.ConflictResolutionOverwrite)
	propAwaitValue(one, "a", "ours")
	f.MustApply(propPolicy("p", propConfigMaps, "preserveResourcesOnDeletion: true"))
	harness.Await(f.Env, "a-configmap", "to preserve", func(b *work.ResourceBinding) bool { return works.IsSet(b.Spec.PreserveResourcesOnDeletion) })
	f.Must(harness.Delete[*corev1.ConfigMap](f.Env, "a"))
	harness.Await(one.Env, "a", "to be given up", func(c *corev1.ConfigMap) bool { return len(c.Labels) == 1 && len(c.Annotations) == 0 })
}

func TestPropagationSuspension(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	const hold = "suspension: {dispatchingOnClusters: {clusterNames: [%s]}}"
	f.MustApply(propPolicy("p", propConfigMaps, fmt.Sprintf(hold, "member2")) + propConfigMap("a", "1"))
	propAwaitValue(f.Members[0], "a", "1")
	propAwaitApplied(f, "a-configmap", "member2: dispatching is suspended")
	propAbsent[*corev1.ConfigMap](f.Members[1].Env, "a")
	propAwaitWorkEvent(f, "member2", "ConfigMap", "a", "WorkDispatching", "Changes are held back")

	f.MustApply(propPolicy("p", propConfigMaps, fmt.Sprintf(hold, "member1")))
	propAwaitWorkEvent(f, "member2", "ConfigMap", "a", "WorkDispatching", "Changes reach")
	propAwaitValue(f.Members[1], "a", "1")
	f.MustApply(propConfigMap("a", "2"))
	propAwaitValue(f.Members[1], "a", "2")
	propAwaitApplied(f, "a-configmap", work.FullyAppliedSuccessReason)
	propAwaitValue(f.Members[0], "a", "1")
	f.Must(harness.Delete[*corev1.ConfigMap](f.Env, "a"))
	harness.AwaitGone[*corev1.ConfigMap](f.Members[0].Env, "a")
}

func TestPropagationDependencies(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	const mounts = "volumes: [{name: v, configMap: {name: shared}}], imagePullSecrets: [{name: pull}]"
	for i, name := range []string{"a", "b"} {
		f.MustApply(propDeployment(name, 1, mounts) + propPolicy(name, "{apiVersion: apps/v1, kind: Deployment, name: "+name+"}", "propagateDeps: true, "+propTo(f.Members[i].Name)))
	}
	f.MustApply(propConfigMap("shared", "1") + "{apiVersion: v1, kind: Secret, metadata: {name: pull}}")
	propAwaitValue(f.Members[0], "shared", "1")
	propAwaitValue(f.Members[1], "shared", "1")
	harness.Await(f.Members[0].Env, "pull", "to follow", func(*corev1.Secret) bool { return true })
	propAwaitEvent(f, "Deployment/a: it takes along: ConfigMap shared, Secret pull")
	propAwaitEvent(f, "ResourceBinding/a-deployment: its dependencies follow it")
	f.Must(harness.Update(f.Env, "a", func(p *policy.PropagationPolicy) { p.Spec.ConflictResolution = policy.ConflictOverwrite }))
	propAwaitEvent(f, "ResourceBinding/shared-configmap: the workloads that need it disagree on conflictResolution, so it is Overwrite")
	if preserved := harness.Get[*work.ResourceBinding](f.Env, "shared-configmap").Spec.PreserveResourcesOnDeletion; preserved == nil || *preserved {
		t.Error("the dependency's binding does not say that it is not preserved")
	}

	f.Must(harness.Delete[*appsv1.Deployment](f.Env, "a"))
	harness.AwaitGone[*corev1.ConfigMap](f.Members[0].Env, "shared")
	f.MustApply(propConfigMap("shared", "2"))
	propAwaitValue(f.Members[1], "shared", "2")
	propAbsent[*corev1.ConfigMap](f.Members[2].Env, "shared")
	f.Must(harness.Delete[*appsv1.Deployment](f.Env, "b"))
	harness.AwaitGone[*work.ResourceBinding](f.Env, "shared-configmap")
	harness.AwaitGone[*corev1.ConfigMap](f.Members[1].Env, "shared")
}

func TestPropagationOfACustomKind(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	const group = "$NS.example.com"
	f.MustApply(propPolicy("p", "{apiVersion: "+group+"/v1, kind: Book}", propTo("member1")) + `
{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterPropagationPolicy, metadata: {name: $NS}, spec: {
  resourceSelectors: [{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, name: books.` + group + `}], ` + propTo("member1") + `}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: books.` + group + `}, spec: {group: ` + group + `, scope: Namespaced,
  names: {plural: books, kind: Book}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`)
	f.Eventually("the hub to serve books", func() error {
		return f.Apply("{apiVersion: " + group + "/v1, kind: Book, metadata: {name: b}, spec: {pages: 1.5}}")
	})
	propAwaitApplied(f, "b-book", work.FullyAppliedSuccessReason)
	harness.Await(f.Env, "books."+f.Namespace+".example.com-customresourcedefinition", "to be applied", func(b *work.ClusterResourceBinding) bool {
		return meta.IsStatusConditionTrue(b.Status.Conditions, work.FullyApplied)
	})
}

func TestPropagationOfNamespaces(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	const namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: $NS-%s, labels: {%s}}}\n---\n"
	f.MustApply(fmt.Sprintf(namespace, "home", policy.NamespaceSkipAutoPropagationLabel+": 'true'") + fmt.Sprintf(namespace, "sent", ""))
	name, one := f.Namespace+"-sent", f.Members[0]
	for _, m := range f.Members {
		harness.Await(m.Env, name, "to arrive", func(*corev1.Namespace) bool { return true })
		propAbsent[*corev1.Namespace](m.Env, f.Namespace+"-home")
	}

	// A policy that takes the namespace away from a member must not delete it there.
	for _, member := range []string{"member1", "member2"} {
		f.MustApply(`{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterPropagationPolicy, metadata: {name: $NS}, spec: {
resourceSelectors: [{apiVersion: v1, kind: Namespace, name: $NS-sent}], ` + propTo(member) + "}}")
		harness.Await(one.Env, name, "to change hands", func(n *corev1.Namespace) bool {
			return n.DeletionTimestamp == nil && (n.Labels[work.ClusterResourceBindingPermanentIDLabel] != "") == (member == one.Name)
		})
	}
	f.Must(harness.Delete[*corev1.Namespace](f.Env, name))
	for _, m := range f.Members {
		m.Eventually("the namespace to be deleted in "+m.Name, func() error {
			n, err := harness.Find[*corev1.Namespace](m.Env, name)
			if err == nil && n.DeletionTimestamp == nil {
				return errors.New("it is still active")
			}
			return kube.UnlessGone(err)
		})
	}
}

func TestPropagationSaysWhyItWaits(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	f.MustApply(propPolicy("p", propConfigMaps, "dependentOverrides: [broken], "+propTo("member1, member2")) + propConfigMap("a", "1") + propConfigMap("b", "1"))
	propAwaitEvent(f, "waits for its dependentOverrides: broken")
	propAbsent[*work.ResourceBinding](f.Env, "a-configmap")

	f.MustApply(`{apiVersion: policy.karmada.io/v1alpha1, kind: OverridePolicy, metadata: {name: broken}, spec: {resourceSelectors: [{apiVersion: v1, kind: ConfigMap, name: a}],
overrideRules: [{targetCluster: {clusterNames: [member1]}, overriders: {plaintext: [{path: /no/such/path, operator: replace, value: 1}]}}]}}`)
	propAwaitApplied(f, "a-configmap", "member1: OverridePolicy broken")
	propAwaitEvent(f, "ApplyOverridePolicyFailed ConfigMap/a: member1: OverridePolicy broken")
	propAwaitValue(f.Members[1], "a", "1")
	propAwaitValue(f.Members[0], "b", "1")

	f.MustApply(propPolicy("other", propDeployments, "schedulerName: mine") + propDeployment("web", 1, ""))
	propAwaitApplied(f, "web-deployment", `waiting for the scheduler "mine"`)

	f.MustApply(propPolicy("nowhere", "{apiVersion: v1, kind: Secret, name: lost}", propTo("absent")) + "{apiVersion: v1, kind: Secret, metadata: {name: lost}}")
	propAwaitEvent(f, "Secret/lost: NoClusterFit")
}

func TestPropagationSparesOnlyKarmadasOwnGroups(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	propRefused(t, f.Apply(propPolicy("own", "{apiVersion: work.karmada.io/v1alpha1, kind: Work}", propTo("member1"))), "never propagated")
	f.MustApply(propPolicy("theirs", "{apiVersion: example.karmada.io/v1, kind: Foo}", propTo("member1")))
}

func TestPropagationDeletionProtection(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	harness.Create(f.Env, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "a", Labels: map[string]string{work.DeletionProtectionLabel: work.DeletionProtectionAlways}}})
	propRefused(t, harness.Delete[*corev1.ConfigMap](f.Env, "a"), "remove the label")
	f.Must(harness.Update(f.Env, "a", func(c *corev1.ConfigMap) { c.Labels = nil }))
	f.Must(harness.Delete[*corev1.ConfigMap](f.Env, "a"))
}

func TestPropagationKeepsATenantInItsNamespace(t *testing.T) {
	t.Parallel()
	f, other := harness.NewFleet(t), harness.NewFleet(t)
	other.MustApply(propConfigMap("private", "1"))
	const grant = `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: $NS, namespace: %[1]s}, rules: [{apiGroups: [%[2]s], resources: ['*'], verbs: ['*']}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: $NS, namespace: %[1]s}, roleRef: {kind: Role, name: $NS}, subjects: [{kind: User, name: $NS}]}`
	f.MustApply(fmt.Sprintf(grant, "$NS", "'', work.karmada.io, policy.karmada.io"))
	f.MustApply(fmt.Sprintf(grant, "karmada-es-member1", "work.karmada.io"))
	tenant := f.As(f.Namespace)
	f.Eventually("the tenant's rights", func() error { return tenant.Apply(propConfigMap("own", "1")) })

	const binding = `{apiVersion: work.karmada.io/v1alpha2, kind: ResourceBinding, metadata: {name: %s, %s},
spec: {resource: {apiVersion: v1, kind: ConfigMap, %s}, propagateDeps: true, clusters: [{name: member1}]}}`
	propRefused(t, tenant.Apply(fmt.Sprintf(binding, "private-configmap", "", "name: private, namespace: "+other.Namespace)), "spec.resource.namespace")
	propRefused(t, tenant.Apply(propPolicy("p", "{apiVersion: v1, kind: ConfigMap, namespace: "+other.Namespace+"}", "")), "spec.resourceSelectors[0].namespace")
	propRefused(t, tenant.Apply(propPolicy("p", "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding}", "")), "--propagate-rbac")
	tenant.MustApply(fmt.Sprintf(binding, "own-configmap", "annotations: {"+work.DependenciesAnnotation+`: '[{"apiVersion": "v1", "kind": "ConfigMap", "namespace": "`+other.Namespace+`", "name": "private"}]'}`, "name: own"))
	propAwaitApplied(f, "own-configmap", "is not owned by")
	tenant.MustApply(`{apiVersion: work.karmada.io/v1alpha1, kind: ResourceBinding, metadata: {name: odd}, spec: {resource: {apiVersion: v1, kind: ConfigMap, name: own}, clusters: [{name: member1}]}}`)
	propAwaitApplied(f, "odd", "only a binding that is named own-configmap")
	propAbsent[*corev1.ConfigMap](f.Members[0].Env, "own")
	propAbsent[*work.ResourceBinding](other.Env, "private-configmap")

	const manual = `{apiVersion: work.karmada.io/v1alpha1, kind: Work, metadata: {name: $NS, namespace: %s},
spec: {workload: {manifests: [{apiVersion: v1, kind: ConfigMap, metadata: {name: manual, namespace: %s}, data: {key: '1'}}]}}}`
	propRefused(t, tenant.Apply(fmt.Sprintf(manual, "$NS", "$NS")), "metadata.namespace")
	propRefused(t, tenant.Apply(fmt.Sprintf(manual, "karmada-es-member1", other.Namespace)), "spec.workload.manifests[0]")
	tenant.MustApply(fmt.Sprintf(manual, "karmada-es-member1", "$NS"))
	propAwaitValue(f.Members[0], "manual", "1")
}
