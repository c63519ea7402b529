package fleet

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/enrol"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/folder"
	"fairlead.dev/fairlead/test/harness"
)

func membersWantFailure(e *harness.Env, want string, args ...string) {
	e.T.Helper()
	if result := e.CLI(args...); result.Code != 1 || !strings.Contains(result.Stderr, want) {
		e.T.Errorf("%q: got %+v, want a failure with %q", args, result, want)
	}
}

func TestMembersJoinRefusesMixUps(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	first, second := f.Members[0], f.Members[1]
	membersWantFailure(f.Env, "the name member1 belongs to another cluster", "join", "member1", "--cluster-kubeconfig", second.Kubeconfig)
	membersWantFailure(f.Env, "already joined, as member2", "join", "again", "--cluster-kubeconfig", second.Kubeconfig)
	membersWantFailure(f.Env, "cannot be its own member", "join", "self", "--cluster-kubeconfig", f.Kubeconfig)
	membersWantFailure(first.Env, "does not lead to a hub", "join", "other", "--cluster-kubeconfig", second.Kubeconfig)
	membersWantFailure(f.Env, "another cluster than member1", "unjoin", "member1", "--cluster-kubeconfig", second.Kubeconfig)
	membersWantFailure(first.Env, "does not lead to a hub", "unjoin", "member1", "--cluster-kubeconfig", first.Kubeconfig)
	if _, err := harness.Find[*rbacv1.ClusterRole](second.Env, "karmada-controller-manager:karmada-again"); !apierrors.IsNotFound(err) {
		t.Errorf("a refused join left a role behind: %v", err)
	}
	membersWantFailure(f.Env, "this cluster is a hub", "manager", "--standalone", "-n", "fairlead-system")
	membersWantFailure(first.Env, "another Fairlead manager runs workloads", "manager", "--standalone", "--hub", "-n", "fairlead-system")
	membersWantFailure(first.Env, "this cluster has nodes", "manager", "--standalone", "--hub", "-n", f.Namespace)
	membersWantFailure(f.Env, "--failover is a setting of a hub", "manager", "--failover")
}

func TestMembersPullMode(t *testing.T) {
	f := harness.NewFleet(t)
	edge, stranger := f.Members[2], f.Members[1]
	keeping := harness.NewFleet(t)
	keeping.MustApply(propPolicy("p", propConfigMaps, "preserveResourcesOnDeletion: true") + propConfigMap("kept", "1"))
	propAwaitValue(keeping.Members[2], "kept", "1")
	f.MustCLI("unjoin", "member3", "--cluster-kubeconfig", edge.Kubeconfig)
	t.Cleanup(func() { f.MustCLI("join", "member3", "--cluster-kubeconfig", edge.Relayed) })
	if harness.Get[*corev1.Namespace](edge.Env, keeping.Namespace).DeletionTimestamp != nil {
		t.Error("a preserved copy is being deleted with its namespace")
	}
	harness.Get[*corev1.ConfigMap](keeping.Members[2].Env, "kept")
	if _, err := kube.ClientFor[*corev1.Secret](f.Cluster).Fetch(f.Ctx, cluster.Namespace, "member3"); !apierrors.IsNotFound(err) {
		t.Errorf("the hub kept the member's token: %v", err)
	}
	harness.AwaitGone[*rbacv1.ClusterRoleBinding](edge.Env, "karmada-controller-manager:karmada-member3")

	f.MustCLI("join", "edge", "--pull", "--cluster-kubeconfig", edge.Kubeconfig)
	t.Cleanup(func() { f.CLI("unjoin", "edge", "--force", "--wait=5s", "--cluster-kubeconfig", edge.Kubeconfig) })
	pull := append([]string{"pull"}, harness.QuickProbes...)
	agent := edge.Background(pull...)
	harness.Await(f.Env, "edge", "to be reported", func(c *cluster.Cluster) bool {
		return c.Ready() && membersTaints(c) == "" && c.Status.NodeSummary != nil && c.Spec.APIEndpoint == ""
	})
	f.MustApply(`
{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: p},
 spec: {resourceSelectors: [{apiVersion: v1, kind: ConfigMap}], placement: {clusterAffinity: {clusterNames: [edge]}}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: "1"}}`)
	harness.Await(edge.Env, "settings", "to arrive", func(c *corev1.ConfigMap) bool { return c.Data["a"] == "1" })
	f.Eventually("the agent's report", func() error {
		works, err := kube.ClientFor[*work.Work](f.Cluster).FetchAll(f.Ctx, "karmada-es-edge", metav1.ListOptions{})
		for _, w := range works {
			if strings.HasPrefix(w.Name, "settings-") && meta.IsStatusConditionTrue(w.Status.Conditions, work.WorkApplied) {
				return nil
			}
		}
		return fmt.Errorf("none of %d Works says so (%w)", len(works), err)
	})

	membersCheckPulledCopies(f, edge)
	membersCheckPulledProxy(f, edge)

	for _, beyond := range []authorizationv1.ResourceAttributes{
		{Verb: "list", Group: "work.karmada.io", Resource: "works", Namespace: "karmada-es-member1"},
		{Verb: "get", Resource: "secrets", Namespace: cluster.Namespace, Name: "member1"},
		{Verb: "update", Group: cluster.StoredGroupName, Resource: "clusters", Subresource: "status", Name: "member1"},
		{Verb: "update", Group: cluster.StoredGroupName, Resource: "clusters", Name: "edge"},
		{Verb: "patch", Group: "coordination.k8s.io", Resource: "leases", Namespace: cluster.Namespace, Name: "other"},
	} {
		review, err := f.Clientset.AuthorizationV1().SubjectAccessReviews().Create(f.Ctx, &authorizationv1.SubjectAccessReview{
			Spec: authorizationv1.SubjectAccessReviewSpec{User: "system:serviceaccount:karmada-cluster:agent-edge", ResourceAttributes: &beyond},
		}, metav1.CreateOptions{})
		if f.Must(err); review.Status.Allowed {
			t.Errorf("the agent may %+v", beyond)
		}
	}

	// Another cluster that got hold of the agent's Secret cannot take over the record.
	secret, err := kube.ClientFor[*corev1.Secret](edge.Cluster).Fetch(f.Ctx, cluster.Namespace, "fairlead-hub")
	f.Must(err)
	harness.Create(stranger.Env, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: secret.Namespace, Name: secret.Name}, Data: secret.Data})
	membersWantFailure(stranger.Env, "the name edge belongs to the cluster with id", "pull")

	agent.Stop(os.Kill)
	harness.Await(f.Env, "edge", "to be given up", func(c *cluster.Cluster) bool {
		return membersReason(c) == "ClusterStatusUnknown" && membersTaints(c) == "unreachable:NoSchedule"
	})
	f.MustApply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: "2"}}`)
	f.Must(harness.Delete[*appsv1.Deployment](f.Env, "web"))
	edge.Background(pull...)
	harness.AwaitGone[*appsv1.Deployment](edge.Env, "web")
	harness.Await(edge.Env, "settings", "to catch up", func(c *corev1.ConfigMap) bool { return c.Data["a"] == "2" })
	harness.Await(f.Env, "edge", "to be back", func(c *cluster.Cluster) bool { return c.Ready() && membersTaints(c) == "" })

	f.MustCLI("unjoin", "edge", "--cluster-kubeconfig", edge.Kubeconfig)
	harness.AwaitGone[*corev1.ConfigMap](edge.Env, "settings")
	if _, err := kube.ClientFor[*corev1.Secret](f.Cluster).Fetch(f.Ctx, cluster.Namespace, "edge-impersonator"); !apierrors.IsNotFound(err) {
		t.Errorf("the hub kept the proxy's token: %v", err)
	}
}

// membersCheckPulledProxy opens the proxy to edge, which joined without it, and closes it again.
func membersCheckPulledProxy(f *harness.Fleet, edge *harness.Member) {
	read := func(as *harness.Env) error {
		return membersAPI(as).Get().AbsPath(membersPath, "edge/proxy/api/v1/namespaces", edge.Namespace, "configmaps/settings").Do(f.Ctx).Error()
	}
	secret := func(name string) (*corev1.Secret, error) {
		return kube.ClientFor[*corev1.Secret](f.Cluster).Fetch(f.Ctx, cluster.Namespace, name)
	}
	if err := read(f.Env); !apierrors.IsServiceUnavailable(err) {
		f.T.Errorf("before it was let in, the proxy got %v", err)
	}
	join := []string{"join", "edge", "--cluster-kubeconfig", edge.Kubeconfig, "--proxy-endpoint", edge.Config.Host}
	membersWantFailure(f.Env, "--proxy-endpoint needs --pull", join...)
	f.MustCLI(append(join, "--pull")...)
	f.Eventually("the proxy to reach edge", func() error { return read(f.Env) })
	if _, err := secret("edge"); !apierrors.IsNotFound(err) {
		f.T.Errorf("the hub has more than the proxy's token: %v", err)
	}

	// A later grant on the hub reaches the member, whose own RBAC then decides.
	membersGrant(f.Env, "Group", f.Namespace, "{apiGroups: [cluster.karmada.io], resources: [clusters/proxy], resourceNames: [edge], verbs: [get]}")
	harness.Await(edge.Env, enrol.ImpersonatorAccount, "to name the group", func(r *rbacv1.ClusterRole) bool {
		return slices.ContainsFunc(r.Rules, func(rule rbacv1.PolicyRule) bool { return slices.Contains(rule.ResourceNames, f.Namespace) })
	})
	if err := read(f.As("visitor", f.Namespace)); !apierrors.IsForbidden(err) {
		f.T.Errorf("without rights in the member, a visitor got %v", err)
	}

	old, err := secret("edge-impersonator")
	f.Must(err)
	f.Must(enrol.RenewProxy(f.Ctx, f.Cluster, harness.Get[*cluster.Cluster](f.Env, "edge"), time.Now().AddDate(0, 6, 0)))
	renewed, err := secret("edge-impersonator")
	if f.Must(err); bytes.Equal(old.Data[cluster.SecretTokenKey], renewed.Data[cluster.SecretTokenKey]) {
		f.T.Error("an ageing token was not renewed")
	}
	f.Must(read(f.Env))

	f.Must(harness.Update(f.Env, "edge", func(c *cluster.Cluster) { c.Spec.ImpersonatorSecretRef = nil }))
	harness.AwaitGone[*rbacv1.ClusterRoleBinding](edge.Env, enrol.ImpersonatorAccount)
}

// membersCheckPulledCopies has the agent of edge do all that the hub does for a push member.
func membersCheckPulledCopies(f *harness.Fleet, edge *harness.Member) {
	edge.MustApply(propConfigMap("taken", "theirs"))
	f.MustApply(propConfigMap("taken", "ours") + propDeployment("web", 2, "") + propPolicy("web", propDeployments, propTo("edge")) + `
{apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterCustomization, metadata: {name: $NS}, spec: {target: {apiVersion: v1, kind: ConfigMap},
 customizations: {healthInterpretation: {luaScript: "function InterpretHealth(o) assert(o.data.key ~= 'ours', 'judged by the agent') return true end"}}}}`)
	harness.Await(f.Env, "web", "to be rolled out", func(d *appsv1.Deployment) bool {
		return d.Status.AvailableReplicas == 2 && d.Status.ObservedGeneration == d.Generation
	})
	propAwaitApplied(f, "taken-configmap", "is not managed by the hub")
	harness.Annotate[*corev1.ConfigMap](f.Env, "taken", v1alpha2.ConflictResolutionAnnotation, v1alpha2.ConflictResolutionOverwrite)
	adopted := propAwaitValue(edge, "taken", "ours")
	propAwaitEventIn(f, cluster.ExecutionNamespace("edge"), "judged by the agent")

	edge.MustApply(propConfigMap("taken", "drifted"))
	propAwaitValue(edge, "taken", "ours")
	f.Must(harness.Delete[*corev1.ConfigMap](edge.Env, "taken"))
	harness.Await(edge.Env, "taken", "to be made again", func(c *corev1.ConfigMap) bool { return c.UID != adopted.UID })
}

func TestMembersSandboxRunsAFleet(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "fleet")
	sandbox := harness.Launch(t, dir, "--clusters=1", "--nodes=0", "--no-fsync")
	hub := sandbox.Env(t, "team")
	joined := harness.Get[*cluster.Cluster](hub, "member1")
	if !joined.Ready() {
		t.Errorf("the sandbox was ready before its member: %+v", joined.Status.Conditions)
	}
	// This member has no nodes, so only its controllers give it away.
	member := sandbox.Dir.File(folder.MemberKubeconfig("member1"))
	membersWantFailure(hub, "controller is on, and would run the templates", "manager", "--standalone", "--hub", "--kubeconfig", member, "-n", "elsewhere")

	sandbox.Stop(syscall.SIGTERM)
	if _, err := os.Stat(member); err == nil {
		t.Error("the member's kubeconfig outlived the sandbox")
	}
	hub = harness.Launch(t, dir, "--no-fsync").Env(t, "team")
	if again := harness.Get[*cluster.Cluster](hub, "member1"); again.UID != joined.UID {
		t.Errorf("the reopened sandbox has another member: %s", again.UID)
	}
	if out := hub.MustCLI("get", "ns", "kube-system"); !strings.Contains(out, "member1") {
		t.Errorf("get: %s", out)
	}
}
