package fleet

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	fleetapps "fairlead.dev/fairlead/api/apps.karmada.io/v1alpha1"
	autoscaling "fairlead.dev/fairlead/api/autoscaling.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/test/harness"
)

const (
	placeDynamic = `replicaScheduling: {replicaSchedulingType: Divided, weightPreference: {dynamicWeight: AvailableReplicas}}`
	placeEvenly  = `replicaScheduling: {replicaSchedulingType: Divided}`
)

// placeDeployment applies a Deployment whose pods take some CPUs each, on the test's own nodes.
func placeDeployment(f *harness.Fleet, name string, replicas, cpus int) {
	f.T.Helper()
	f.MustApply(fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s, labels: {tier: web}}
spec:
  replicas: %[2]d
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec:
      nodeSelector: {%[4]s: $NS}
      containers: [{name: app, image: app, resources: {requests: {cpu: %[3]d}}}]`, name, replicas, cpus, harness.NodeLabel))
}

// placePolicy applies a policy for the Deployment of that name, or for all if it is "all".
func placePolicy(f *harness.Fleet, name, fields string) {
	f.T.Helper()
	f.MustApply(fmt.Sprintf(`{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: %s},
  spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: %q}], %s}}`, name, strings.TrimPrefix(name, "all"), fields))
}

func placeShares(b *work.ResourceBinding) string {
	var shares []string
	for _, target := range b.Spec.Clusters {
		shares = append(shares, fmt.Sprintf("%s=%d", target.Name, target.Replicas))
	}
	return strings.Join(shares, " ")
}

// placeAwait returns a binding once it reports these shares as scheduled.
func placeAwait(f *harness.Fleet, binding, shares string) *work.ResourceBinding {
	f.T.Helper()
	return harness.Await(f.Env, binding, "to have "+shares, func(b *work.ResourceBinding) bool {
		return placeShares(b) == shares && meta.IsStatusConditionTrue(b.Status.Conditions, work.Scheduled) && b.Status.SchedulerObservedGeneration == b.Generation
	})
}

func placeAwaitRefusal(f *harness.Fleet, binding, reason, words string) *work.ResourceBinding {
	f.T.Helper()
	return harness.Await(f.Env, binding, "to be "+reason+": "+words, func(b *work.ResourceBinding) bool {
		c := meta.FindStatusCondition(b.Status.Conditions, work.Scheduled)
		return c != nil && c.Reason == reason && strings.Contains(c.Message, words)
	})
}

func placeAwaitCopy(m *harness.Member, name string, ready int32) *appsv1.Deployment {
	m.T.Helper()
	return harness.Await(m.Env, name, fmt.Sprintf("to have %d ready replicas in %s", ready, m.Name), func(d *appsv1.Deployment) bool {
		return *d.Spec.Replicas == ready && d.Status.ReadyReplicas == ready
	})
}

func TestPlacementFollowsRoomOnRealNodes(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	f.Members[0].Nodes(4, harness.Capacity("cpu=2")) // the most in all, and no use to a pod of 3
	f.Members[1].Nodes(1, harness.Capacity("cpu=6"))
	placePolicy(f, "all", "placement: {"+placeDynamic+"}")
	placeDeployment(f, "web", 3, 3)
	b := placeAwaitRefusal(f, "web-deployment", "Unschedulable", "it needs 3 replicas and the clusters have room for 2; member1 has no room")
	if len(b.Spec.Clusters) > 0 {
		t.Errorf("a part was placed: %s", placeShares(b))
	}
	f.Members[2].Nodes(1, harness.Capacity("cpu=3"))
	placeAwait(f, "web-deployment", "member2=2 member3=1")
	propAwaitEvent(f, "ScheduleBindingSucceed Deployment/web: its wait is over; its clusters are member2, member3")
	placeAwaitCopy(f.Members[1], "web", 2)

	// Those that come together do not count on the same room.
	for i := range 6 {
		placeDeployment(f, fmt.Sprint("burst", i), 1, 2)
	}
	harness.AwaitList(f.Env, "", "to be four placed and two waiting", func(all []*work.ResourceBinding) bool {
		placed, waiting := 0, 0
		for _, b := range all {
			if placeShares(b) == "member1=1" {
				placed++
			} else if meta.IsStatusConditionFalse(b.Status.Conditions, work.Scheduled) {
				waiting++
			}
		}
		return placed == 4 && waiting == 2
	})
}

func TestPlacementSendsAGangWhereItFitsWhole(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	const definition = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: trainings.$NS.example.com}
spec:
  group: $NS.example.com
  scope: Namespaced
  names: {kind: Training, plural: trainings}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]`
	f.MustApply(definition)
	for _, m := range f.Members {
		m.MustApply(definition)
	}
	f.Members[0].Nodes(2, harness.Capacity("cpu=5")) // each part fits, and so does the sum
	f.Members[1].Nodes(1, harness.Capacity("cpu=10"))
	f.MustApply(`
apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata: {name: $NS}
spec:
  target: {apiVersion: $NS.example.com/v1, kind: Training}
  customizations:
    componentResource:
      luaScript: |
        function GetComponents(obj)
          local function part(name, replicas, cpu)
            return {name = name, replicas = replicas, replicaRequirements = {
              resourceRequest = {cpu = cpu}, nodeClaim = {nodeSelector = {["` + harness.NodeLabel + `"] = obj.metadata.namespace}}}}
          end
          return {part("leader", 1, "4"), part("worker", 2, "3")}
        end
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: training}
spec:
  resourceSelectors: [{apiVersion: $NS.example.com/v1, kind: Training}]
  placement: {spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}`)
	f.Eventually("the kind to be served", func() error {
		return f.Apply(`{apiVersion: $NS.example.com/v1, kind: Training, metadata: {name: first}}`)
	})
	placeAwait(f, "first-training", "member2=0")
}

func TestPlacementBySpreadAndWorkloadAffinity(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	placePolicy(f, "wide", "placement: {spreadConstraints: [{spreadByField: cluster, minGroups: 2}]}")
	placeDeployment(f, "wide", 1, 1)
	placeAwait(f, "wide-deployment", "member1=1 member2=1 member3=1")
	placePolicy(f, "wide", "placement: {clusterAffinity: {clusterNames: [nowhere]}}")
	if b := placeAwaitRefusal(f, "wide-deployment", "NoClusterFit", "member1 is not selected by the policy"); len(b.Spec.Clusters) > 0 {
		t.Errorf("it is still in %s", placeShares(b))
	}

	placePolicy(f, "all", `placement: {clusterAffinity: {clusterNames: [member1, member2]}, spreadConstraints: [{maxGroups: 1}],
    workloadAffinity: {antiAffinity: {groupByLabelKey: tier}}}`)
	placeDeployment(f, "a", 1, 1)
	placeDeployment(f, "b", 1, 1)
	var homes []string
	for _, name := range []string{"a-deployment", "b-deployment"} {
		homes = append(homes, placeShares(harness.Await(f.Env, name, "to have a cluster", func(b *work.ResourceBinding) bool { return len(b.Spec.Clusters) > 0 })))
	}
	if homes[0] == homes[1] {
		t.Fatalf("both have %s", homes[0])
	}
	placeDeployment(f, "c", 1, 1)
	placeAwaitRefusal(f, "c-deployment", "NoClusterFit", "anti-affinity group tier=web")
	f.Must(harness.Delete[*appsv1.Deployment](f.Env, "a"))
	placeAwait(f, "c-deployment", homes[0])
}

func TestPlacementFailsOverToABackupAndRebalancesBack(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	primary, backup := f.Members[0], f.Members[1]
	backup.Nodes(1)
	policy := func(toleration int) {
		placePolicy(f, "web", fmt.Sprintf(`propagateDeps: true,
    failover: {application: {decisionConditions: {tolerationSeconds: %d}, purgeMode: Never}},
    placement: {clusterAffinities: [{affinityName: primary, clusterNames: [member1]}, {affinityName: backup, clusterNames: [member2]}]}`, toleration))
	}
	policy(300)
	placeDeployment(f, "web", 2, 1)
	placeAwait(f, "web-deployment", "member1=2")
	policy(2)
	harness.Await(f.Env, "web-deployment", "to leave the primary", func(b *work.ResourceBinding) bool { return len(b.Spec.GracefulEvictionTasks) > 0 })
	policy(300)
	placeAwaitCopy(backup, "web", 2)
	b := harness.Await(f.Env, "web-deployment", "to be healthy in the backup", func(b *work.ResourceBinding) bool {
		return b.Status.SchedulerObservedAffinityName == "backup" && slices.ContainsFunc(b.Status.AggregatedStatus, func(item work.AggregatedStatusItem) bool {
			return item.ClusterName == "member2" && item.Health == work.ResourceHealthy
		})
	})
	if task := b.Spec.GracefulEvictionTasks[0]; task.FromCluster != "member1" || task.Reason != work.EvictionReasonApplicationFailure {
		t.Errorf("the task is %+v", task)
	}
	propAwaitEvent(f, "Deployment/web: leaving cluster member1")
	harness.Get[*appsv1.Deployment](primary.Env, "web")
	f.Must(harness.Update(f.Env, "web-deployment", func(b *work.ResourceBinding) {
		for i := range b.Spec.GracefulEvictionTasks {
			b.Spec.GracefulEvictionTasks[i].SuppressDeletion = new(false)
		}
	}))
	harness.AwaitGone[*appsv1.Deployment](primary.Env, "web")
	placeAwait(f, "web-deployment", "member2=2")

	primary.Nodes(1)
	const rebalancer = `{apiVersion: apps.karmada.io/v1alpha1, kind: WorkloadRebalancer, metadata: {name: $NS}, spec: {%s workloads: [
    {apiVersion: apps/v1, kind: Deployment, namespace: $NS, name: web}, {apiVersion: apps/v1, kind: Deployment, namespace: $NS, name: absent}]}}`
	f.MustApply(fmt.Sprintf(rebalancer, ""))
	placeAwaitCopy(primary, "web", 2)
	results := harness.Await(f.Env, f.Namespace, "to finish", func(r *fleetapps.WorkloadRebalancer) bool { return r.Status.FinishTime != nil }).Status.ObservedWorkloads
	if len(results) != 2 || results[0].Reason != fleetapps.RebalanceObjectNotFound || results[1].Result != fleetapps.RebalanceSuccessful {
		t.Errorf("the results are %+v", results)
	}
	f.MustApply(fmt.Sprintf(rebalancer, "ttlSecondsAfterFinished: 0,"))
	harness.AwaitGone[*fleetapps.WorkloadRebalancer](f.Env, f.Namespace)
}

func TestPlacementLeavesReplicasInAMemberThatIsCutOff(t *testing.T) {
	f := harness.NewFleet(t)
	lost, other := f.Members[0], f.Members[1]
	lost.Nodes(1, harness.Capacity("cpu=20"))
	other.Nodes(1, harness.Capacity("cpu=20"))
	const both = "clusterAffinity: {clusterNames: [member1, member2]}, "
	for name, strategy := range map[string]string{"fixed": placeEvenly, "fluid": placeDynamic} {
		placePolicy(f, name, "placement: {"+both+strategy+"}")
		placeDeployment(f, name, 2, 1)
		placeAwait(f, name+"-deployment", "member1=1 member2=1")
		placeAwaitCopy(lost, name, 1)
	}
	lost.CutOff()
	lost.AwaitReady(false)
	placeDeployment(f, "fixed", 4, 1)
	placeDeployment(f, "fluid", 4, 1)
	placeAwait(f, "fixed-deployment", "member1=2 member2=2")
	placeAwait(f, "fluid-deployment", "member1=1 member2=3")
	placeAwaitCopy(other, "fluid", 3)
	lost.Restore()
	placeAwaitCopy(lost, "fixed", 2)
	placeAwaitCopy(lost, "fluid", 1)
}

func TestPlacementResumesWithoutWritesAndByPriority(t *testing.T) {
	f := harness.NewFleet(t)
	first := f.Members[0]
	first.Nodes(1, harness.Capacity("cpu=2"))
	f.MustApply(`
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: $NS}, value: 100}
---
{apiVersion: autoscaling.karmada.io/v1alpha1, kind: CronFederatedHPA, metadata: {name: rare},
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: placed}, rules: [{name: r, schedule: "@every 1000h", targetReplicas: 1}]}}`)
	placePolicy(f, "all", "placement: {"+placeDynamic+"}")
	placePolicy(f, "urgent", "schedulePriority: {priorityClassSource: KubePriorityClass, priorityClassName: $NS}, placement: {"+placeDynamic+"}")
	placeDeployment(f, "placed", 2, 1)
	harness.Await(f.Env, "placed", "to be ready", func(d *appsv1.Deployment) bool { return d.Status.ReadyReplicas == 2 })
	for _, name := range []string{"patient", "urgent"} {
		placeDeployment(f, name, 1, 1)
		placeAwaitRefusal(f, name+"-deployment", "Unschedulable", "room for 0")
		harness.Await(f.Env, name+"-deployment", "to be reported on", func(b *work.ResourceBinding) bool { return len(b.Status.Conditions) == 2 })
	}
	versions := func() []string {
		return []string{
			harness.Await(f.Env, "rare", "to be planned", func(c *autoscaling.CronFederatedHPA) bool { return len(c.Status.ExecutionHistories) > 0 }).ResourceVersion,
			placeAwait(f, "placed-deployment", "member1=2").ResourceVersion,
			harness.Get[*work.ResourceBinding](f.Env, "patient-deployment").ResourceVersion,
		}
	}
	before := versions()
	f.RestartManager()
	first.Nodes(1, harness.Capacity("cpu=1"))
	placeAwait(f, "urgent-deployment", "member1=1")
	placeAwaitCopy(first, "urgent", 1)
	if after := versions(); !slices.Equal(before, after) {
		t.Errorf("the versions went from %v to %v", before, after)
	}
}
