package fleet

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/tally"
	"fairlead.dev/fairlead/test/harness"
)

func membersTaints(c *cluster.Cluster) string {
	var taints []string
	for _, taint := range c.Spec.Taints {
		taints = append(taints, strings.TrimPrefix(taint.ToString(), "cluster.karmada.io/"))
	}
	slices.Sort(taints)
	return strings.Join(taints, " ")
}

func membersReason(c *cluster.Cluster) string {
	if ready := meta.FindStatusCondition(c.Status.Conditions, cluster.ConditionReady); ready != nil {
		return ready.Reason
	}
	return ""
}

// membersAwaitSurvey returns once the hub has reported on a member anew, which takes one write.
func membersAwaitSurvey(f *harness.Fleet, m *harness.Member) {
	f.T.Helper()
	marker := corev1.ResourceName("example.com/" + f.Namespace)
	before := harness.Get[*cluster.Cluster](f.Env, m.Name).Status.ResourceSummary.Allocatable[marker]
	m.Nodes(1, harness.Capacity(string(marker)+"=1"))
	harness.Await(f.Env, m.Name, "to show a new node", func(c *cluster.Cluster) bool {
		return c.Status.ResourceSummary.Allocatable.Name(marker, resource.DecimalSI).Value() > before.Value()
	})
}

func TestMembersOutageTaintsAndCallsForRemedies(t *testing.T) {
	f := harness.NewFleet(t)
	f.MustApply(`
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterTaintPolicy
metadata: {name: $NS}
spec:
  targetClusters: {clusterNames: [member3]}
  addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ["True"]}]
  removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}]
  taints: [{key: down, effect: NoSchedule}]
---
apiVersion: remedy.karmada.io/v1alpha1
kind: Remedy
metadata: {name: $NS}
spec:
  decisionMatches: [{clusterConditionMatch: {conditionType: Ready, operator: NotEqual, conditionStatus: "True"}}]
  actions: [TrafficControl]`)
	down := f.Members[2]
	down.CutOff()

	// Users' taints land while the hub sets its own, and none is lost.
	var editors sync.WaitGroup
	results := make([]harness.Result, 3)
	for i, args := range [][]string{{"cordon", "member3"}, {"taint", "cluster", "member3", "a=1:NoSchedule"}, {"taint", "member3", "b:NoSchedule"}} {
		editors.Go(func() { results[i] = f.CLI(args...) })
	}
	editors.Wait()
	t.Cleanup(func() {
		f.Must(harness.Update(f.Env, "member3", func(c *cluster.Cluster) { c.Spec.Taints = nil }))
	})
	harness.Await(f.Env, "member3", fmt.Sprint("to be marked, after ", results), func(c *cluster.Cluster) bool {
		return membersReason(c) == "ClusterNotReachable" && slices.Equal(c.Status.RemedyActions, []string{"TrafficControl"}) && len(c.Status.APIEnablements) > 0 &&
			membersTaints(c) == "a=1:NoSchedule b:NoSchedule down:NoSchedule not-ready:NoSchedule unschedulable:NoSchedule"
	})
	membersAwaitSurvey(f, f.Members[0])
	if result := f.CLI("taint", "member3", "a=2:NoSchedule"); result.Code != 1 || !strings.Contains(result.Stderr, "--overwrite") {
		t.Errorf("changing a value: %+v", result)
	}
	f.MustCLI("taint", "member3", "a-", "b:NoSchedule-")
	f.MustCLI("uncordon", "member3")

	down.Restore()
	harness.Await(f.Env, "member3", "to be clear", func(c *cluster.Cluster) bool { return membersTaints(c) == "" && len(c.Status.RemedyActions) == 0 })
	propAwaitEventIn(f, "default", "down:NoSchedule-")
	propAwaitEventIn(f, "default", "Cluster/member3: it has joined")
	membersAwaitSurvey(f, down)
}

func TestMembersASlowOneIsStillServed(t *testing.T) {
	f := harness.NewFleet(t)
	f.Members[2].Slow(200 * time.Millisecond)
	f.MustApply(`{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: p},
  spec: {resourceSelectors: [{apiVersion: v1, kind: ConfigMap}], placement: {}}}`)
	const n = 30
	for i := range n {
		f.MustApply(fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: c%d, labels: {set: slow}}}", i))
	}
	for _, m := range f.Members {
		harness.AwaitList(m.Env, "set=slow", "to arrive", func(copies []*corev1.ConfigMap) bool { return len(copies) == n })
	}
}

func TestMembersRestartAndRotationWriteNothing(t *testing.T) {
	f := harness.NewFleet(t)
	for _, m := range f.Members {
		membersAwaitSurvey(f, m) // whatever earlier tests left in the members has been reported by then
	}
	const status = "clusters.store.fairlead.dev/status"
	version, before := harness.Get[*cluster.Cluster](f.Env, "member2").ResourceVersion, f.Writes()
	secrets := kube.ClientFor[*corev1.Secret](f.Cluster)
	secret, err := secrets.Fetch(f.Ctx, cluster.Namespace, "member2")
	f.Must(err)
	f.Must(secrets.Delete(f.Ctx, secret))
	restore := sync.OnceFunc(func() {
		secret.ObjectMeta = metav1.ObjectMeta{Namespace: secret.Namespace, Name: secret.Name, Labels: secret.Labels, Annotations: secret.Annotations, OwnerReferences: secret.OwnerReferences}
		_, err := secrets.Create(f.Ctx, secret)
		f.Must(err)
	})
	defer restore()

	f.RestartManager("--cluster-failure-threshold=10m")
	membersAwaitSurvey(f, f.Members[0])
	if record := harness.Get[*cluster.Cluster](f.Env, "member2"); record.ResourceVersion != version {
		t.Errorf("member2 was written while its Secret was away: %+v", record.Status.Conditions)
	}
	restore()
	membersAwaitSurvey(f, f.Members[1])
	writes := f.Writes().Since(before)
	// The namespaces of earlier tests are still being emptied.
	maps.DeleteFunc(writes, func(w tally.Write, _ int) bool { return w.Verb == "DELETE" })
	if writes.Total(status) != 2 || writes.Total("clusters.store.fairlead.dev", "replicasets.apps", "jobs.batch", "customresourcedefinitions.apiextensions.k8s.io", "apiservices.apiregistration.k8s.io") > 0 {
		t.Errorf("want only the two new nodes' reports, got %v", writes)
	}
}

func TestMembersAnAgeingTokenIsRenewed(t *testing.T) {
	f := harness.NewFleet(t)
	store := func(name string, change func(token []byte) []byte) {
		f.Must(kube.ClientFor[*corev1.Secret](f.Cluster).Ensure(f.Ctx, kube.Key{Namespace: cluster.Namespace, Name: name}, func(secret *corev1.Secret) (bool, error) {
			secret.Data[cluster.SecretTokenKey] = change(secret.Data[cluster.SecretTokenKey])
			return true, nil
		}))
	}
	// No API server grants a token that would age within a test.
	aged, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.RegisteredClaims{
		Subject:  "system:serviceaccount:karmada-cluster:karmada-impersonator",
		IssuedAt: jwt.NewNumericDate(time.Now().Add(-time.Hour)), ExpiresAt: jwt.NewNumericDate(time.Now().Add(time.Hour)),
	}).SignedString([]byte("test"))
	f.Must(err)
	store("member3-impersonator", func([]byte) []byte { return []byte(aged) })
	// Changed credentials make a new connection, which looks at its tokens first.
	store("member3", func(token []byte) []byte { return append(token, '\n') })
	f.Eventually("the proxy to have a good token", func() error {
		return membersAPI(f.Env).Get().AbsPath(membersPath, "member3/proxy/api/v1/namespaces/default").Do(f.Ctx).Error()
	})
}
