package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	topologyv1alpha1 "fairlead.dev/fairlead/api/topology.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/test/harness"
)

func hyperNodeManifest(name string, tier int, members ...string) string {
	return fmt.Sprintf("{apiVersion: topology.volcano.sh/v1alpha1, kind: HyperNode, metadata: {name: $NS-%s}, spec: {tier: %d, tierName: $NS-tier%[2]d, members: [%s]}}",
		name, tier, strings.Join(members, ", "))
}

func hyperMember(kind, name string) string {
	return "{type: " + kind + ", selector: {exactMatch: {name: $NS-" + name + "}}}"
}

func awaitHyperNode(e *harness.Env, name, reason string, nodes int64) {
	e.T.Helper()
	harness.Await(e, e.Namespace+"-"+name, fmt.Sprint("to be ", reason, " with nodes: ", nodes), func(h *topologyv1alpha1.HyperNode) bool {
		ready := meta.FindStatusCondition(h.Status.Conditions, topologyv1alpha1.ReadyCondition)
		return ready != nil && ready.Reason == reason && h.Status.NodeCount == nodes
	})
}

// threeRacks makes nodes of one CPU: racks a and b, of 2 and 3, in one block, and rack c of 4. It returns the racks of given nodes.
func threeRacks(t *testing.T) (*harness.Env, func(nodes []string) string) {
	t.Helper()
	t.Parallel()
	e := harness.New(t)
	names := append(e.Nodes(5, harness.Capacity("cpu=1")), e.Nodes(4, harness.Capacity("cpu=1"), harness.Label("rack", e.Namespace))...)
	e.MustApply(hyperNodeManifest("a", 1, hyperMember("Node", "0"), hyperMember("Node", "1")))
	e.MustApply(hyperNodeManifest("b", 1, `{type: Node, selector: {regexMatch: {pattern: "^$NS-[2-4]$"}}}`))
	e.MustApply(hyperNodeManifest("c", 1, "{type: Node, selector: {labelMatch: {matchLabels: {rack: $NS}}}}"))
	e.MustApply(hyperNodeManifest("block", 2, hyperMember("HyperNode", "a"), hyperMember("HyperNode", "b")))
	awaitHyperNode(e, "block", "InTree", 5)
	return e, func(nodes []string) (racks string) {
		for _, node := range nodes {
			racks += string("aabbbcccc"[slices.Index(names, node)])
		}
		return racks
	}
}

func TestHyperNodeBoundsAGang(t *testing.T) {
	e, racks := threeRacks(t)
	gangJob{name: "wide", pods: 5, spec: "networkTopology: {highestTierAllowed: 1}"}.submit(e).waits("one HyperNode of tier 1")
	gangJob{name: "typo", pods: 1, spec: "networkTopology: {highestTierName: none}"}.submit(e).waits("no HyperNode of the tier")
	for _, name := range []string{"wide", "typo"} {
		e.Must(harness.Delete[*batchv1alpha1.Job](e, name))
	}
	named := gangJob{name: "named", pods: 5, spec: "networkTopology: {highestTierName: $NS-tier2}"}.submit(e)
	named.want("the racks of a gang that needs a block", strings.Contains(racks(named.runs()), "c"), "false")
	named.finish()
	named.awaitPhase(batchv1alpha1.JobCompleted)

	near := gangJob{name: "near", pods: 3, spec: "networkTopology: {mode: soft}"}.submit(e)
	near.want("the racks of a soft gang that fits in one", racks(near.runs()), "bbb")
	gangJob{name: "far", pods: 6, spec: "networkTopology: {mode: soft, highestTierAllowed: 1}"}.submit(e).runs()
}

func TestHyperNodeHoldsEachPartition(t *testing.T) {
	e, racks := threeRacks(t)
	job := gangJob{
		name: "j", pods: 4, task: "partitionPolicy: {totalPartitions: 2, partitionSize: 2, minPartitions: 2, networkTopology: {highestTierAllowed: 1}}",
		spec: "networkTopology: {highestTierAllowed: 2}, policies: [{event: PodFailed, action: RestartPartition}]",
	}.submit(e)
	placed := racks(job.runs())
	if placed[0] != placed[1] || placed[2] != placed[3] {
		t.Errorf("the pods are in racks %s", placed)
	}
	job.want("the partition of the last pod", job.pod("w-3").Labels[batchv1alpha1.PartitionIDLabel], "1")
	before := job.awaitRunning(4, 0)
	e.Exit("j-w-2", 1)
	job.wantReplaced(before, job.awaitRunning(4, 1), "w-2", "w-3")
}

func TestHyperNodeKeepsAReplacementWithinTheBound(t *testing.T) {
	e, racks := threeRacks(t)
	job := gangJob{name: "j", pods: 3, spec: "networkTopology: {highestTierAllowed: 1}"}.submit(e)
	nodes := job.runs()
	job.want("the racks", racks(nodes), "bbb")
	before := job.awaitRunning(3, 0)

	// Racks a and c are idle, and the rack of the survivors has no room.
	e.Must(harness.Delete[*corev1.Node](e, nodes[0]))
	e.Must(e.Clientset.CoreV1().Pods(e.Namespace).Delete(e.Ctx, "j-w-0", *deleteAtOnce))
	awaitGangSays(e, job.groupName(), "one HyperNode of tier 1")
	spare := e.Nodes(1, harness.Capacity("cpu=1"))[0]
	e.MustApply(hyperNodeManifest("b", 1, `{type: Node, selector: {regexMatch: {pattern: "^$NS-[2-49]$"}}}`))
	job.want("the replacement's node", job.runs()[0], spare)
	job.wantReplaced(before, job.podUIDs(), "w-0")
}

func TestHyperNodeFaultsStayWhereTheyAre(t *testing.T) {
	e, racks := threeRacks(t)
	mustRefuse(t, e.Apply(hyperNodeManifest("bad", 1, `{type: Node, selector: {regexMatch: {pattern: "("}}}`)), "spec.members[0].selector.regexMatch.pattern")
	e.MustApply(hyperNodeManifest("x", 2, hyperMember("HyperNode", "y")))
	e.MustApply(hyperNodeManifest("y", 3, hyperMember("HyperNode", "x")))
	e.MustApply(hyperNodeManifest("z", 1, hyperMember("Node", "0")))
	awaitHyperNode(e, "x", "Cycle", 0)
	awaitHyperNode(e, "y", "Cycle", 0)
	awaitHyperNode(e, "z", "Overlap", 0)

	e.MustApply(`{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: r, annotations: {scheduling.volcano.sh/group-min-member: "4"}},
spec: {replicas: 4, selector: {matchLabels: {gang: r}}, template: {metadata: {labels: {gang: r}, annotations: {volcano.sh/network-topology-highest-tier: "1"}},
  spec: {schedulerName: volcano, containers: [{name: c, image: app, ` + asking("cpu: 1") + `}]}}}}`)
	if placed := racks(awaitGangBound(e, "r", 4)); placed != "cccc" {
		t.Errorf("an automatic group with a bound is in racks %s", placed)
	}
	e.Must(harness.Delete[*topologyv1alpha1.HyperNode](e, e.Namespace+"-z"))
	awaitHyperNode(e, "a", "InTree", 2)
}
