package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	topologyv1alpha1 "fairlead.dev/fairlead/api/topology.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch/configmap"
	"fairlead.dev/fairlead/internal/batch/settings"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/test/harness"
)

var deleteAtOnce = metav1.NewDeleteOptions(0)

// configured is a private sandbox, in Volcano's namespace.
type configured struct{ *harness.Env }

func (c configured) write(name, key, text string) {
	c.T.Helper()
	c.MustApply(fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {%s: %q}}", name, key, text))
}

// use returns once a configuration is in force.
func (c configured) use(text string) {
	c.T.Helper()
	c.write(settings.ConfigMap, settings.Key, text)
	harness.Await(c.Env, settings.ConfigMap+configmap.CopySuffix, "to be up to date", func(saved *corev1.ConfigMap) bool { return saved.Data[settings.Key] == text })
}

func (c configured) awaitWarning(part string, wanted bool) {
	c.T.Helper()
	c.Eventually(fmt.Sprintf("the status to show %q: %t", part, wanted), func() error {
		if output := c.MustCLI("status"); strings.Contains(output, part) != wanted {
			return fmt.Errorf("it shows %s", output)
		}
		return nil
	})
}

func schedulerConfig(actions, plugins string) string {
	return "actions: enqueue, allocate, backfill" + actions + "\ntiers: [{plugins: [{name: priority}, {name: gang}, {name: predicates}, " + plugins + "]}]\n"
}

func deleteEvery[T kube.Object](e *harness.Env) {
	e.T.Helper()
	harness.AwaitList(e, "", "to be gone", func(objects []T) bool {
		for _, obj := range objects {
			e.Must(harness.Client[T](e).Delete(e.Ctx, obj))
		}
		return len(objects) == 0
	})
}

// TestSchedulerConfigMap gives each case an empty cluster, and changes the configuration under a running manager.
func TestSchedulerConfigMap(t *testing.T) {
	t.Parallel()
	sandbox := harness.Private(t).Sandbox
	system := sandbox.Env(t, configmap.Namespace)
	system.MustApply(`{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 10}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: patient}, value: 5, preemptionPolicy: Never}`)
	for _, c := range []struct {
		name, actions, plugins string
		run                    func(*harness.Env, configured)
	}{
		{"reload", "", "{name: binpack}", configReload},
		{"discovery", "", "{name: network-topology-aware, arguments: {weight: 10}}, {name: nodeorder}", configDiscovery},
		{"preempt", ", preempt", "{name: overcommit}, {name: drf}, {name: proportion}", configPreempt},
		{"switch", ", preempt", "{name: proportion}", switchStopsEvictions},
		{"filters", ", gangpreempt", "{name: proportion}", configEvictsOnlyToFit},
		{"shields", ", preempt", "{name: conformance}, {name: cdp}, {name: pdb}", configShields},
		{"reclaim", ", reclaim", "{name: overcommit}, {name: proportion}", configReclaim},
		{"hierarchy", ", gangreclaim", "{name: capacity, enableHierarchy: true}", configHierarchy},
		{"nodegroup", "", "{name: nodeorder}, {name: nodegroup, enableHierarchy: true}", configNodeGroups},
		{"sla", "", "{name: proportion}, {name: sla}", configSLA},
		{"resourcequota", "", "{name: resourcequota}", configResourceQuota},
		{"strategy", "", `{name: nodeorder}, {name: resource-strategy-fit, arguments: {resources: {"nvidia.com/*": {type: MostAllocated}},
  sra: {enable: true, resources: nvidia.com/gpu, weight: 10}, proportional: {enable: true, resources: nvidia.com/gpu}}}`, configStrategy},
		{"tasks", "", "{name: nodeorder}, {name: task-topology, arguments: {task-topology.weight: 10}}", configTaskTopology},
		{"numa", "", "{name: numa-aware}", configNUMA},
	} {
		t.Run(c.name, func(t *testing.T) {
			e, system := sandbox.Env(t, c.name), configured{system.With(t)}
			t.Cleanup(func() {
				deleteEvery[*batchv1alpha1.Job](e)
				harness.AwaitList(e, "", "to be gone", func(pods []*corev1.Pod) bool {
					e.Must(e.Clientset.CoreV1().Pods(e.Namespace).DeleteCollection(e.Ctx, *deleteAtOnce, metav1.ListOptions{}))
					return len(pods) == 0
				})
				deleteEvery[*schedulingv1beta1.PodGroup](e)
				deleteEvery[*corev1.Node](e)
			})
			system.use(schedulerConfig(c.actions, c.plugins))
			c.run(e, system)
		})
	}
}

func configReload(e *harness.Env, system configured) {
	e.Nodes(2, harness.Capacity("cpu=8"))
	nodesFor := func(name, want string) {
		e.T.Helper()
		job := gangJob{name: name, pods: 2}.submit(e)
		job.want("the number of nodes under "+name, distinctCount(job.runs()), want)
		job.finish()
		job.awaitPhase(batchv1alpha1.JobCompleted)
	}
	nodesFor("packed", "1")
	system.use(schedulerConfig("", "{name: nodeorder}"))
	nodesFor("spread", "2")

	system.write(settings.ConfigMap, settings.Key, schedulerConfig("", "{name: binpack}, {name: tdm}"))
	awaitEventSaying(system.Env, "InvalidConfiguration", `"tdm"`)
	system.awaitWarning(`"tdm"`, true)
	nodesFor("kept", "2")
	e.KillManager()
	e.StartManager()
	system.awaitWarning(`"tdm"`, true)
	nodesFor("restarted", "2")

	system.use(schedulerConfig("", "") + "configurations: [{name: allocate, arguments: {fairlead.dev/reservation: false}}]")
	system.awaitWarning("Warning", false)
	gangJob{name: "first", pods: 1, asks: "cpu: 8"}.submit(e).runs()
	gangJob{name: "large", pods: 2, asks: "cpu: 8"}.submit(e).waits("waiting for nodes")
	gangJob{name: "overtaker", pods: 1}.submit(e).runs()

	e.Must(harness.Delete[*corev1.ConfigMap](system.Env, settings.ConfigMap))
	harness.AwaitGone[*corev1.ConfigMap](system.Env, settings.ConfigMap+configmap.CopySuffix)
}

func configDiscovery(e *harness.Env, system configured) {
	const name, key = "volcano-controller-configmap", "volcano-controller.conf"
	small, large := e.Nodes(2, harness.Capacity("cpu=1"), harness.Label("rack", "a")), e.Nodes(3, harness.Capacity("cpu=1"), harness.Label("rack", "b"))
	system.write(name, key, `networkTopologyDiscovery: [{source: label, enabled: true,
  config: {networkTopologyTypes: {net: [{nodeLabel: rack}, {nodeLabel: kubernetes.io/hostname}]}}}]`)
	counts := func(want ...int64) {
		e.T.Helper()
		harness.AwaitList(e, topologyv1alpha1.SourceLabel+"=label", fmt.Sprint("to have ", want), func(all []*topologyv1alpha1.HyperNode) bool {
			var got []int64
			for _, h := range all {
				got = append(got, h.Status.NodeCount)
			}
			slices.Sort(got)
			return slices.Equal(got, want)
		})
	}
	counts(2, 3)
	pair := gangJob{name: "pair", pods: 2, spec: "networkTopology: {highestTierName: rack}"}.submit(e)
	pair.want("the nodes", slices.Sorted(slices.Values(pair.runs())), fmt.Sprint(small))
	pair.finish()
	pair.awaitPhase(batchv1alpha1.JobCompleted)

	// A pod without a topology joins the rack that is already in use.
	gangJob{name: "seed", pods: 1, podSpec: "nodeSelector: {kubernetes.io/hostname: " + large[2] + "}"}.submit(e).runs()
	loose := gangJob{name: "loose", pods: 1}.submit(e)
	loose.want("whether it is in the fuller rack", slices.Contains(large, loose.runs()[0]), "true")

	system.write(name, key, "networkTopologyDiscovery: [{source: ufm, enabled: true}]")
	system.awaitWarning(`"ufm"`, true)
	deleteEvery[*corev1.Node](e)
	counts()
}

func configNodeGroups(e *harness.Env, _ configured) {
	var nodes []string
	for _, group := range []string{"a", "b", "c"} {
		nodes = append(nodes, e.Nodes(1, harness.Label(schedulingv1beta1.NodeGroupLabel, group))...)
	}
	volcanoQueue(e, "org", "")
	volcanoQueue(e, "team", "parent: $NS-org")
	job := gangJob{name: "j", pods: 3, spec: "queue: $NS-team"}.submit(e).waits("not the queue's")
	volcanoQueue(e, "org", "affinity: {nodeGroupAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [b, c], preferredDuringSchedulingIgnoredDuringExecution: [c]}}")
	job.want("the nodes", slices.Compact(job.runs()), fmt.Sprint(nodes[2:]))
}

func configSLA(e *harness.Env, _ configured) {
	e.Nodes(1, harness.Capacity("cpu=1"))
	first := gangJob{name: "first", pods: 1}.submit(e)
	first.runs()
	older := gangJob{name: "older", pods: 1}.submit(e).waits("waiting")
	urgent := gangJob{name: "urgent", pods: 1, annotations: "sla-waiting-time: 1s"}.submit(e)
	urgent.pod("w-0")
	urgent.waits("waiting")
	first.finish()
	urgent.runs()
	older.waits("waiting")
}

func configResourceQuota(e *harness.Env, _ configured) {
	e.Nodes(1)
	e.MustApply("{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {requests.cpu: 3}}}")
	harness.Await(e, "q", "to be counted", func(q *corev1.ResourceQuota) bool { return len(q.Status.Used) > 0 })
	first, second := gangJob{name: "first", pods: 2}.submit(e), gangJob{name: "second", pods: 2}.submit(e)
	first.runs()
	second.waits("ResourceQuota q")
	second.want("the number of its pods", len(second.podUIDs()), "0")
	e.MustApply("{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {requests.cpu: 4}}}")
	second.runs()
}

func configStrategy(e *harness.Env, _ configured) {
	e.Nodes(2, harness.Capacity("cpu=10"))
	plain := e.Nodes(1, harness.Capacity("cpu=4,nvidia.com/gpu=0"))
	cpus := gangJob{name: "cpus", pods: 4}.submit(e)
	cpus.want("the nodes of pods without GPUs", slices.Compact(cpus.runs()), fmt.Sprint(plain))
	gangJob{name: "greedy", pods: 1, asks: "cpu: 9"}.submit(e).waits("for pods that use nvidia.com/gpu")
	e.Must(harness.Delete[*batchv1alpha1.Job](e, "greedy"))
	const gpu = "cpu: 1, nvidia.com/gpu: 1"
	packed := gangJob{name: "packed", pods: 2, asks: gpu}.submit(e)
	packed.want("the number of nodes", distinctCount(packed.runs()), "1")
	own := gangJob{name: "own", pods: 1, asks: gpu, podAnnotations: `volcano.sh/resource-strategy-scoring-type: LeastAllocated,
  volcano.sh/resource-strategy-weight: '{"nvidia.com/gpu": 1}'`}.submit(e)
	own.want("whether a pod that asks to be spread is", own.runs()[0] != packed.runs()[0], "true")
}

func configTaskTopology(e *harness.Env, _ configured) {
	e.Nodes(4)
	template := "template: {metadata: {labels: {gang: j}}, spec: {containers: [{name: c, image: app, " + asking("cpu: 8") + "}]}}"
	e.MustApply(`{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: j, annotations: {
  volcano.sh/task-topology-affinity: "ps,a", volcano.sh/task-topology-anti-affinity: ps, volcano.sh/task-topology-task-order: "ps,a"}},
spec: {tasks: [{name: a, replicas: 2, ` + template + `}, {name: ps, replicas: 2, ` + template + `}]}}`)
	job := submitted{jobRig{e, "j"}, 4}
	nodes := job.runs()
	job.want("the numbers of nodes, of all pods and of ps", []int{distinctCount(nodes), distinctCount(nodes[2:])}, "[2 2]")
}

func configNUMA(e *harness.Env, _ configured) {
	nodes := e.Nodes(3)
	report := func(node, free, reserved string) {
		e.T.Helper()
		e.MustApply(fmt.Sprintf(`{apiVersion: nodeinfo.volcano.sh/v1alpha1, kind: Numatopology, metadata: {name: %s},
spec: {policies: {CPUManagerPolicy: static, TopologyManagerPolicy: single-numa-node}, numares: {cpu: {allocatable: %q, capacity: 4}}, resReserved: {cpu: %q},
  cpuDetail: {"0": {numa: 0}, "1": {numa: 0}, "2": {numa: 1}, "3": {numa: 1}}}}`, node, free, reserved))
	}
	report(nodes[1], "0-2", "500m")
	report(nodes[2], "0,2-3", "1")
	job := gangJob{name: "j", pods: 2, asks: "cpu: 2, memory: 1Gi", task: "topologyPolicy: single-numa-node"}.submit(e).waits("cannot align", "no Numatopology")
	report(nodes[1], "0-2", "0")
	job.want("the nodes", slices.Sorted(slices.Values(job.runs())), fmt.Sprint(nodes[1:]))
}
