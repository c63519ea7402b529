package fleet

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/test/harness"
)

func TestApplierAcceptsWhatAMemberAddsForGood(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	m := f.Members[0]
	harness.Await(m.Env, "default", "to exist", func(*corev1.ServiceAccount) bool { return true })
	// The member's admission copies this into the Pod, from which no update can take it.
	m.MustApply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}, imagePullSecrets: [{name: local}]}")
	f.MustApply(propPolicy("p", "{apiVersion: v1, kind: Pod}, {apiVersion: v1, kind: PersistentVolumeClaim}", propTo("member1")) + `
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {serviceAccountName: robot, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`)
	harness.Await(f.Env, "p-pod", "to be applied and healthy", func(b *work.ResourceBinding) bool {
		return meta.IsStatusConditionTrue(b.Status.Conditions, work.FullyApplied) && b.Status.AggregatedStatus[0].Health == work.ResourceHealthy
	})

	propAwaitApplied(f, "data-persistentvolumeclaim", work.FullyAppliedSuccessReason)
	f.Must(harness.Update(m.Env, "data", func(c *corev1.PersistentVolumeClaim) {
		if c.Spec.StorageClassName == nil {
			c.Spec.StorageClassName = new("the-default")
		}
	}))
	harness.Annotate[*corev1.PersistentVolumeClaim](f.Env, "data", "edited", "yes")
	harness.Await(m.Env, "data", "to follow an edit", func(c *corev1.PersistentVolumeClaim) bool { return c.Annotations["edited"] != "" })
}

func TestAScriptThatBreaksDeletesNothingAndSaysWhy(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	m, kind := f.Members[0], schema.GroupVersionKind{Group: f.Namespace + ".example.com", Version: "v1", Kind: "Flock"}
	interpretDefine(f.Env, kind.Group, kind.Version, kind.Kind)
	interpretDefine(m.Env, kind.Group, kind.Version, kind.Kind)
	const flock = "{apiVersion: $NS.example.com/v1, kind: Flock, metadata: {name: a}, spec: {size: %s}}"
	f.MustApply(`{apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterCustomization, metadata: {name: $NS},
spec: {target: {apiVersion: $NS.example.com/v1, kind: Flock}, customizations: {
  replicaResource: {luaScript: "function GetReplicas(o) return o.spec.size + 0 end"},
  healthInterpretation: {luaScript: "function InterpretHealth(o) error('no verdict') end"}}}}
---
` + propPolicy("p", "{apiVersion: $NS.example.com/v1, kind: Flock}", propTo("member1")))
	f.Eventually("the kind to be served", func() error { return f.Apply(fmt.Sprintf(flock, "2")) })
	propAwaitApplied(f, "a-flock", work.FullyAppliedSuccessReason)
	propAwaitWorkEvent(f, m.Name, "Flock", "a", "InterpretHealthFailed", "ResourceInterpreterCustomization "+f.Namespace+": InterpretHealth: script:1: no verdict")
	copies := kube.ClientOf(m.Cluster, kube.ResourceOf(kind))
	before, err := copies.Fetch(m.Ctx, m.Namespace, "a")
	f.Must(err)

	f.MustApply(fmt.Sprintf(flock, "many"))
	propAwaitApplied(f, "a-flock", f.Namespace+": InterpretReplica")
	f.MustApply(fmt.Sprintf(flock, "3"))
	f.Eventually("the mended template to arrive", func() error {
		after, err := copies.Fetch(m.Ctx, m.Namespace, "a")
		if f.Must(err); after.GetUID() != before.GetUID() {
			t.Fatal("the copy was deleted while its script failed")
		} else if after.GetGeneration() == before.GetGeneration() {
			return fmt.Errorf("it is %v", after.Object["spec"])
		}
		return nil
	})
}

func TestATenantCannotLiftItsQuotaInTheMembers(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	m := f.Members[0]
	const quotas = "{apiVersion: v1, kind: ResourceQuota, name: q}"
	f.MustApply(propPolicy("limits", quotas, propTo("member1")) + `
{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: "1"}}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: tenant}, rules: [{apiGroups: [policy.karmada.io, work.karmada.io], resources: ['*'], verbs: ['*']}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: tenant}, roleRef: {kind: Role, name: tenant}, subjects: [{kind: User, name: $NS}]}`)
	propAwaitApplied(f, "q-resourcequota", work.FullyAppliedSuccessReason)
	tenant := f.As(f.Namespace)
	const raise = `{apiVersion: policy.karmada.io/v1alpha1, kind: OverridePolicy, metadata: {name: more}, spec: {resourceSelectors: [%s],
overrideRules: [{overriders: {plaintext: [{path: /spec, operator: add, value: {hard: {pods: "100"}}}], annotationsOverrider: [{operator: add, value: {raised: "yes"}}]}}]}}`
	f.Eventually("the tenant's rights", func() error { return tenant.Apply(fmt.Sprintf(raise, "")) })
	const refusal = "may not update resourcequotas"
	propRefused(t, tenant.Apply(fmt.Sprintf(raise, quotas)), refusal)
	propRefused(t, tenant.Apply(propPolicy("away", quotas, "priority: 1, preemption: Always, "+propTo("member2"))), refusal)
	propRefused(t, harness.Update(tenant, "q-resourcequota", func(b *work.ResourceBinding) { b.Spec.Clusters = nil }), refusal)
	const fences = "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy}"
	propRefused(t, tenant.Apply(fmt.Sprintf(raise, fences)), "may not update networkpolicies")
	propRefused(t, tenant.Apply(propPolicy("away", fences, propTo("member2"))), "may not update networkpolicies")
	propRefused(t, tenant.Apply(fmt.Sprintf(raise, "{apiVersion: v1, kind: Service}")), "may not update services")

	// The override without selectors is in force for other kinds, and passes the quota by.
	tenant.MustApply(propPolicy("p", propConfigMaps, propTo("member1")))
	f.MustApply(propConfigMap("a", "1"))
	harness.Await(m.Env, "a", "to be overridden", func(c *corev1.ConfigMap) bool { return c.Annotations["raised"] != "" })
	harness.Annotate[*corev1.ResourceQuota](f.Env, "q", "edited", "yes")
	if q := harness.Await(m.Env, "q", "to follow an edit", func(q *corev1.ResourceQuota) bool { return q.Annotations["edited"] != "" }); q.Spec.Hard.Pods().Value() != 1 {
		t.Errorf("the quota is %v", q.Spec.Hard)
	}
	f.MustApply(propPolicy("fences", fences, propTo("member1")) + "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: closed}, spec: {podSelector: {}}}")
	if fence := harness.Await(m.Env, "closed", "to arrive", func(*networkingv1.NetworkPolicy) bool { return true }); fence.Annotations["raised"] != "" {
		t.Error("the tenant's override changed a NetworkPolicy")
	}
}
