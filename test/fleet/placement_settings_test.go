package fleet

import (
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/test/harness"
)

// These share one restart of the hub's manager.
func TestPlacementWithSettings(t *testing.T) {
	harness.NewFleet(t).RestartManager("--failover", "--eviction-rate=100", "--enforce-federated-quota", "--follow-member-autoscalers",
		"--unschedulable-threshold=1s", "--horizontal-pod-autoscaler-sync-period=1s")
	t.Run("Taints", placeTaintsEvict)
	for name, test := range map[string]func(*testing.T){
		"Quota": placeQuotaHoldsBack, "Explain": explainQuota, "Stuck": placeStuckReplicasMove, "Autoscaling": autoscaleByMetrics, "MembersAutoscale": placeMembersAutoscale,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func placeTaintsEvict(t *testing.T) {
	f := harness.NewFleet(t)
	first, second := f.Members[0], f.Members[1]
	first.Nodes(1)
	second.Nodes(1, harness.Capacity("cpu=2"))
	f.Members[2].Nodes(1)
	const both = "clusterAffinity: {clusterNames: [member1, member2]}, " + placeEvenly
	placePolicy(f, "web", "placement: {"+both+"}")
	placePolicy(f, "hardy", "placement: {"+both+", clusterTolerations: [{key: $NS, operator: Exists}]}")
	placePolicy(f, "stateful", `failover: {cluster: {purgeMode: Directly, statePreservation: {rules: [{aliasLabelName: was-ready, jsonPath: "{.readyReplicas}"}]}}},
    placement: {clusterTolerations: [{key: $NS, operator: Exists, effect: NoExecute, tolerationSeconds: 1}],
      clusterAffinities: [{affinityName: a, clusterNames: [member1]}, {affinityName: b, clusterNames: [member3]}]}`)
	placeDeployment(f, "web", 4, 1)
	placeDeployment(f, "hardy", 2, 0)
	placeDeployment(f, "stateful", 3, 0)
	for _, name := range []string{"web", "hardy", "stateful"} {
		harness.Await(f.Env, name, "to be ready", func(d *appsv1.Deployment) bool { return d.Status.ReadyReplicas == *d.Spec.Replicas })
	}

	taint := func(wanted bool) {
		f.Must(harness.Update(f.Env, first.Name, func(c *cluster.Cluster) {
			if c.Spec.Taints = slices.DeleteFunc(c.Spec.Taints, func(t corev1.Taint) bool { return t.Key == f.Namespace }); wanted {
				c.Spec.Taints = append(c.Spec.Taints, corev1.Taint{Key: f.Namespace, Effect: corev1.TaintEffectNoExecute})
			}
		}))
	}
	t.Cleanup(func() { taint(false) })
	// While evictions are stopped a taint moves nothing, though a later binding shows that the hub has seen it.
	f.MustCLI("evictions", "stop")
	t.Cleanup(func() { f.MustCLI("evictions", "resume") })
	taint(true)
	placePolicy(f, "later", "placement: {clusterAffinity: {clusterNames: [member1, member3]}}")
	placeDeployment(f, "later", 1, 0)
	harness.Await(f.Env, "later", "to be ready", func(d *appsv1.Deployment) bool { return d.Status.ReadyReplicas > 0 })
	placeAwait(f, "later-deployment", "member3=1")
	placeAwait(f, "web-deployment", "member1=2 member2=2")
	f.MustCLI("evictions", "resume")
	// Another controller's task, added at the same moment, survives beside the hub's.
	f.Must(harness.Update(f.Env, "web-deployment", func(b *work.ResourceBinding) {
		b.Spec.GracefulEvictionTasks = append(b.Spec.GracefulEvictionTasks, work.GracefulEvictionTask{FromCluster: "member3", Reason: "Drill", Producer: "test", SuppressDeletion: new(true)})
	}))

	harness.Await(f.Members[2].Env, "stateful", "to inherit the state", func(d *appsv1.Deployment) bool { return d.Labels["was-ready"] == "3" })
	if _, err := harness.Find[*appsv1.Deployment](first.Env, "stateful"); err == nil {
		t.Error("the new copy began before the old one was gone")
	}
	// The second member has room for only half, so the old copy stays.
	b := harness.Await(f.Env, "web-deployment", "to be unhealthy in the second member", func(b *work.ResourceBinding) bool {
		return placeShares(b) == "member2=4" && slices.ContainsFunc(b.Status.AggregatedStatus, func(item work.AggregatedStatusItem) bool { return item.Health == work.ResourceUnhealthy })
	})
	if len(b.Spec.GracefulEvictionTasks) != 2 {
		t.Errorf("the tasks are %+v", b.Spec.GracefulEvictionTasks)
	}
	placeAwaitCopy(first, "web", 2)
	second.Nodes(1)
	harness.AwaitGone[*appsv1.Deployment](first.Env, "web")
	placeAwaitCopy(second, "web", 4)

	// The cluster's return moves nothing.
	taint(false)
	placePolicy(f, "probe", "placement: {clusterAffinity: {clusterNames: [member1]}}")
	placeDeployment(f, "probe", 1, 0)
	placeAwait(f, "probe-deployment", "member1=1")
	placeAwait(f, "web-deployment", "member2=4")
	placeAwait(f, "hardy-deployment", "member1=1 member2=1")
}

func placeQuotaHoldsBack(t *testing.T) {
	f := harness.NewFleet(t)
	first := f.Members[0]
	quota := func(cpus string) {
		f.MustApply(`{apiVersion: policy.karmada.io/v1alpha1, kind: FederatedResourceQuota, metadata: {name: team}, spec: {overall: {cpu: ` + cpus + `}}}`)
	}
	used := func(cpus int64) {
		harness.Await(f.Env, "team", "to show its use", func(q *policy.FederatedResourceQuota) bool {
			return q.Status.Overall != nil && q.Status.OverallUsed.Cpu().Value() == cpus && (cpus > 0 || len(q.Status.OverallUsed) == 0)
		})
	}
	copyAsks := func(cpus int64) func(*appsv1.Deployment) bool {
		return func(d *appsv1.Deployment) bool {
			return d.Spec.Template.Spec.Containers[0].Resources.Requests.Cpu().Value() == cpus
		}
	}
	quota("10")
	used(0)
	placePolicy(f, "all", "placement: {clusterAffinity: {clusterNames: [member1, member2]}}")
	placeDeployment(f, "web", 2, 2)
	harness.Await(first.Env, "web", "to arrive", copyAsks(2))
	used(8)
	placeDeployment(f, "web", 2, 3)
	placeAwaitRefusal(f, "web-deployment", "QuotaExceeded", "it needs 4 more cpu; the namespace has taken 8 of the 10")
	placeDeployment(f, "small", 1, 1)
	harness.Await(first.Env, "small", "to arrive", copyAsks(1))
	used(10)
	if !copyAsks(2)(harness.Get[*appsv1.Deployment](first.Env, "web")) {
		t.Error("the larger request reached a member")
	}
	quota("14")
	harness.Await(first.Env, "web", "to grow", copyAsks(3))
	used(14)
}

func placeStuckReplicasMove(t *testing.T) {
	f := harness.NewFleet(t)
	first, second := f.Members[0], f.Members[1]
	first.Nodes(1, harness.Capacity("cpu=8"))
	second.Nodes(1, harness.Capacity("cpu=4"))
	// The hub cannot know that the pods will be larger in the first member.
	f.MustApply(`{apiVersion: policy.karmada.io/v1alpha1, kind: OverridePolicy, metadata: {name: larger}, spec: {overrideRules: [{
    targetCluster: {clusterNames: [member1]},
    overriders: {plaintext: [{path: /spec/template/spec/containers/0/resources/requests/cpu, operator: replace, value: "5"}]}}]}}`)
	placePolicy(f, "web", "dependentOverrides: [larger], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}")
	placeDeployment(f, "web", 3, 1)
	placeAwait(f, "web-deployment", "member1=1 member2=2")
	propAwaitEvent(f, "DescheduleBindingSucceed Deployment/web: replicas that found no node have moved")
	placeAwaitCopy(first, "web", 1)
	placeAwaitCopy(second, "web", 2)
}
