package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/queueing/topology"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/test/harness"
)

// rackRig has a queue "q" with ample quota on the flavor "racked". Nodes go by their numbers.
type rackRig struct{ queuedRig }

const (
	rackLabel    = "example.com/rack"
	rackRequired = "~/podset-required-topology: " + rackLabel
	rackNodes    = "nodeLabels: {" + harness.NodeLabel + ": $NS}"
	rackLevels   = "spec: {levels: [{nodeLabel: " + rackLabel + "}, {nodeLabel: kubernetes.io/hostname}]}"
)

// newRackRig makes a rack for each size, of that many nodes with 2 CPUs.
func newRackRig(e *harness.Env, sizes ...int) rackRig {
	r := rackRig{queuedRig{quotaRig: quotaRig{e}}}
	r.object("Topology", "tree", rackLevels)
	r.object("ResourceFlavor", "racked", "spec: {topologyName: $NS-tree, "+rackNodes+"}")
	for rack, size := range sizes {
		r.addNodes(rack, size)
	}
	r.queue("q", quotaOfCPU("racked=100"), "preemption: {withinClusterQueue: LowerPriority}")
	return r
}

func (r rackRig) addNodes(rack, n int) {
	r.Nodes(n, harness.Capacity("cpu=2"), harness.Label(rackLabel, fmt.Sprint("r", rack)))
}

func (r rackRig) node(number int) string { return r.global(fmt.Sprint(number)) }

// rackJob is an Indexed Job whose pods have a CPU each.
func rackJob(name string, pods int, labels, annotations string) string {
	return strings.ReplaceAll(fmt.Sprintf("{apiVersion: batch/v1, kind: Job, metadata: {name: %s, labels: {~/queue-name: q, %s}}, spec: {parallelism: %d, completions: %[3]d, "+
		"completionMode: Indexed, template: {metadata: {annotations: {%s}}, spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, %s}}}}",
		name, labels, pods, annotations, gateContainers(1)), "~/", kueue.KeyPrefix)
}

// rackPods is a Workload's one pod set, with a CPU for each pod.
func rackPods(count int, request string) string {
	return quotaPods(fmt.Sprintf("%d, topologyRequest: {%s}", count, request), "requests: {cpu: 1}")
}

func (r rackRig) lots(wl *kueue.Workload) string {
	var text string
	if wl.Status.Admission != nil {
		for _, set := range wl.Status.Admission.PodSetAssignments {
			text += fmt.Sprint(topology.Lots(set.TopologyAssignment))
		}
	}
	return strings.ReplaceAll(text, r.global(""), "")
}

func (r rackRig) wantLots(wl *kueue.Workload, want string) {
	r.T.Helper()
	if got := r.lots(wl); got != want {
		r.T.Errorf("%s was assigned %s, want %s", wl.Name, got, want)
	}
}

// awaitRanks waits until the running pods, by the index in a label, are on these nodes.
func (r rackRig) awaitRanks(selector, label string, nodes ...int) {
	r.T.Helper()
	harness.AwaitList(r.Env, selector, fmt.Sprint("to run on nodes ", nodes), func(pods []*corev1.Pod) bool {
		for rank, number := range nodes {
			if !slices.ContainsFunc(pods, func(pod *corev1.Pod) bool {
				return pod.Labels[label] == fmt.Sprint(rank) && pod.Spec.NodeName == r.node(number) && pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil
			}) {
				return false
			}
		}
		return true
	})
}

func (r rackRig) awaitJobOn(job string, nodes ...int) {
	r.T.Helper()
	r.awaitRanks("job-name="+job, batchv1.JobCompletionIndexAnnotation, nodes...)
}

func TestTopologyPlacesByRank(t *testing.T) {
	t.Parallel()
	r := newRackRig(harness.New(t), 3, 2)
	// Every other pod counts, queued or not. The manager has heard of this one by the time it places later ones.
	r.MustApply(gatePod("foreign", "", "", gateContainers(1), "nodeName: "+r.node(0), "terminationGracePeriodSeconds: 0"))
	r.MustApply(rackJob("tight", 4, "", rackRequired))
	r.wantLots(r.awaitAdmitted("tight"), "[{3 2} {4 2}]")
	r.awaitJobOn("tight", 3, 3, 4, 4)

	r.MustApply(rackJob("wide", 6, "", rackRequired))
	r.awaitWorkload("wide", "to say what it lacks", func(wl *kueue.Workload) bool {
		return quotaSays(wl.Status.Conditions, kueue.WorkloadQuotaReserved, kueue.ReasonPending, "room for 5 of 6 pods of main in one "+rackLabel)
	})
	r.Must(harness.Delete[*corev1.Pod](r.Env, "foreign"))
	r.awaitJobOn("wide", 0, 0, 1, 1, 2, 2)

	// In a queue with no other kind of flavor, a job that asks for nothing is placed too.
	r.MustApply(rackJob("plain", 2, "", ""))
	r.addNodes(2, 1)
	r.awaitJobOn("plain", 5, 5)

	r.wantRefusal(r.Apply(rackJob("bad", 2, "", rackRequired+", ~/podset-unconstrained-topology: 'true'")), "spec.template.metadata.annotations[kueue.x-k8s.io/podset-required-topology]")
	r.wantRefusal(r.Apply(rackJob("bad", 2, "", "~/podset-slice-required-topology: a, ~/podset-slice-size: '3'")), "more than the set's 2 pods")
}

func TestTopologyPreemptsForRoom(t *testing.T) {
	t.Parallel()
	r := newRackRig(harness.New(t), 2, 1)
	r.object("WorkloadPriorityClass", "high", "value: 10")
	r.MustApply(rackJob("victim", 3, "", rackRequired))
	r.awaitJobOn("victim", 0, 0, 1)
	r.MustApply(rackJob("later", 2, "", rackRequired))
	r.awaitJobOn("later", 2, 2)

	r.MustApply(rackJob("urgent", 4, "~/priority-class: $NS-high", rackRequired))
	r.awaitJobOn("urgent", 0, 0, 1, 1)
	r.awaitCondition("victim", kueue.WorkloadPreempted, kueue.ReasonInClusterQueue)
	r.wantUntouched(r.awaitAdmitted("later").Name)
	harness.Await(r.Env, "victim", "to have its own template back", func(job *batchv1.Job) bool { return len(job.Spec.Template.Spec.SchedulingGates) == 0 })
}

func TestTopologyReplacesFailedNodes(t *testing.T) {
	t.Parallel()
	r := newRackRig(harness.New(t), 3, 1)
	r.MustApply(rackJob("j", 4, "", rackRequired))
	r.awaitJobOn("j", 0, 0, 1, 1)

	harness.Annotate[*corev1.Node](r.Env, r.node(0), kubelet.Unready, "true")
	harness.Await(r.Env, r.node(0), "to be NotReady", func(node *corev1.Node) bool { return !topology.Ready(node) })
	for _, pod := range harness.List[*corev1.Pod](r.Env) {
		if pod.Spec.NodeName == r.node(0) {
			r.Exit(pod.Name, 1)
		}
	}
	wl := r.awaitWorkload("j", "to have another node", func(wl *kueue.Workload) bool {
		return r.lots(wl) == "[{1 2} {2 2}]" && len(wl.Status.UnhealthyNodes) == 0
	})
	r.wantUntouched(wl.Name)

	// The other rack has room, but is out of bounds.
	r.Must(harness.Delete[*corev1.Node](r.Env, r.node(1)))
	r.awaitCondition("j", kueue.WorkloadEvicted, kueue.ReasonNodeFailures)
}

func TestTopologyFailsStrandedPods(t *testing.T) {
	t.Parallel()
	r := newRackRig(harness.New(t), 2)
	r.MustApply(strings.Replace(rackJob("j", 1, "", rackRequired), "restartPolicy", "schedulerName: absent, restartPolicy", 1))
	ungatedFor := func(node int) *corev1.Pod {
		var found *corev1.Pod
		harness.AwaitList(r.Env, "", fmt.Sprint("to select node ", node), func(pods []*corev1.Pod) bool {
			for _, found = range pods {
				if found.Spec.NodeSelector[corev1.LabelHostname] == r.node(node) && len(found.Spec.SchedulingGates) == 0 {
					return true
				}
			}
			return false
		})
		return found
	}
	first := ungatedFor(0)
	r.Must(harness.Update(r.Env, r.node(0), func(node *corev1.Node) {
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: "repair", Effect: corev1.TaintEffectNoSchedule})
	}))
	harness.Await(r.Env, first.Name, "to fail", func(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodFailed })
	ungatedFor(1)
}

func TestTopologySparesAPodBehindAnotherGate(t *testing.T) {
	t.Parallel()
	r := newRackRig(harness.New(t), 2)
	r.MustApply(strings.Replace(rackJob("j", 1, "", rackRequired), "restartPolicy", "schedulingGates: [{name: example.com/hold}], restartPolicy", 1))
	pod := harness.AwaitList(r.Env, "", "to be made", func(pods []*corev1.Pod) bool { return len(pods) == 1 })[0]
	r.Must(harness.Delete[*corev1.Node](r.Env, r.node(0)))
	harness.AwaitList(r.Env, "", "to move to the other node", func(all []*kueue.Workload) bool {
		return len(all) == 1 && strings.Contains(r.lots(all[0]), "{1 1}")
	})
	r.Must(harness.Update(r.Env, pod.Name, func(pod *corev1.Pod) {
		pod.Spec.SchedulingGates = slices.DeleteFunc(pod.Spec.SchedulingGates, func(g corev1.PodSchedulingGate) bool { return g.Name != kueue.TopologyGate })
	}))
	harness.Await(r.Env, pod.Name, "to run there itself", func(pod *corev1.Pod) bool { return pod.Spec.NodeName == r.node(1) })
}

func TestTopologyForQueuedPods(t *testing.T) {
	t.Parallel()
	r := newRackRig(harness.New(t), 1, 2)
	for _, index := range []int{3, 1, 0, 2} {
		r.MustApply(gatePod(fmt.Sprint("p", 3-index), fmt.Sprintf("~/queue-name: q, ~/pod-group-name: g, ~/pod-group-pod-index: '%d'", index),
			"~/pod-group-total-count: '4', "+rackRequired, gateContainers(1)))
		if index == 3 {
			harness.Await(r.Env, "p0", "to have both gates", func(pod *corev1.Pod) bool { return len(pod.Spec.SchedulingGates) == 2 })
		}
	}
	r.awaitRanks("", kueue.PodGroupPodIndexLabel, 1, 1, 2, 2)
	for _, pod := range harness.List[*corev1.Pod](r.Env) {
		if pod.Generation != 2 {
			t.Errorf("the spec of %s was changed %d times", pod.Name, pod.Generation-1)
		}
	}
}

func TestTopologyGroupsAndSlices(t *testing.T) {
	t.Parallel()
	r := newRackRig(harness.New(t), 2, 3, 3)
	set := func(name string, count int) string {
		return fmt.Sprintf("{name: %s, count: %d, topologyRequest: {required: %s, podSetGroupName: g}, template: {spec: {%s}}}", name, count, rackLabel, gateContainers(1))
	}
	r.wantLots(r.run("led", "q", "podSets: ["+set("leader", 1)+", "+set("workers", 4)+"]"), "[{4 1}][{2 2} {3 2}]")
	r.wantLots(r.run("sliced", "q", rackPods(9, "podSetSliceRequiredTopology: "+rackLabel+", podSetSliceSize: 3")), "[{0 2} {1 1} {5 2} {6 2} {7 2}]")
	r.submit("alone", "q", "podSets: ["+set("leader", 1)+"]")
	r.awaitInadmissible("alone", "exactly 2 sets")
}

func TestTopologyLifetime(t *testing.T) {
	t.Parallel()
	r := rackRig{queuedRig{quotaRig: quotaRig{harness.New(t)}}}
	r.addNodes(0, 2)
	r.object("ResourceFlavor", "racked", "spec: {topologyName: $NS-tree, "+rackNodes+"}")
	r.declare("q", quotaOfCPU("racked=100"))
	r.awaitActive("q", kueue.ReasonTopologyNotFound, "")
	r.MustApply(rackJob("j", 3, "", rackRequired))

	// With no level for hosts, pods get only their rack.
	r.object("Topology", "tree", "spec: {levels: [{nodeLabel: "+rackLabel+"}]}")
	r.wantLots(r.awaitAdmitted("j"), "[{r0 3}]")
	if pod := r.awaitPods("job-name=j", 3, 0)[0]; pod.Spec.NodeSelector[rackLabel] != "r0" {
		t.Errorf("the selector is %v", pod.Spec.NodeSelector)
	}
	r.wantLots(r.run("last", "q", quotaCPUs(1)), "[{r0 1}]")

	r.object("Topology", "spare", rackLevels)
	r.object("ResourceFlavor", "spare", "spec: {topologyName: $NS-spare, "+rackNodes+"}")
	harness.Await(r.Env, r.global("spare"), "to be guarded", func(t *kueue.Topology) bool { return len(t.Finalizers) > 0 })
	r.Must(harness.Delete[*kueue.Topology](r.Env, r.global("spare")))
	r.declare("other", quotaOfCPU("spare=1"))
	r.awaitActive("other", kueue.ReasonReady, "")
	r.Must(harness.Delete[*kueue.ClusterQueue](r.Env, r.global("other")))
	r.Must(harness.Delete[*kueue.ResourceFlavor](r.Env, r.global("spare")))
	harness.AwaitGone[*kueue.Topology](r.Env, r.global("spare"))
}

func TestFitNodes(t *testing.T) {
	t.Parallel()
	r := rackRig{queuedRig{quotaRig: quotaRig{harness.New(t)}}}
	r.addNodes(0, 2)
	r.object("ResourceFlavor", "fixed, annotations: {fairlead.dev/fit-nodes: 'true'}", "spec: {"+rackNodes+"}")
	r.queue("q", quotaOfCPU("fixed=100"))
	r.submit("fat", "q", quotaPods("1", "requests: {cpu: 3}"))
	r.awaitPending("fat", "room for 0 of 1 pod of main, and would have too little if nothing else ran (of 2 nodes, 2 ran out of cpu)")

	r.MustApply(rackJob("j", 3, "", ""))
	r.wantLots(r.awaitAdmitted("j"), "[]")
	r.awaitPods("job-name=j", 3, 0)
	r.run("one", "q", quotaCPUs(1))
	r.submit("more", "q", quotaCPUs(1))
	r.awaitPending("more", "room for 0 of 1 pod")
	r.finish("one")
	r.awaitRunning("more")

	r.wantRefusal(r.Apply(quotaManifest("ResourceFlavor", "name: $NS-bad, annotations: {fairlead.dev/fit-nodes: sure}", "spec: {}")), kueue.FitNodesAnnotation)
	harness.Annotate[*kueue.ResourceFlavor](r.Env, r.global("fixed"), kueue.FitNodesAnnotation, "false")
	r.awaitRunning("fat")
}

func TestTopologySurvivesRestart(t *testing.T) {
	r := newRackRig(harness.New(t), 2, 2)
	r.MustApply(rackJob("bound", 3, "", rackRequired))
	r.awaitJobOn("bound", 0, 0, 1)
	promised := r.run("promised", "q", rackPods(3, "required: "+rackLabel))

	r.KillManager()
	r.StartManager()
	r.submit("too-many", "q", rackPods(3, "unconstrained: true"))
	r.awaitPending("too-many", "room for 2 of 3 pods")
	r.wantLots(r.run("rest", "q", rackPods(2, "unconstrained: true")), "[{1 1} {3 1}]")
	if now := harness.Get[*kueue.Workload](r.Env, "promised"); now.ResourceVersion != promised.ResourceVersion {
		t.Errorf("the restart rewrote %+v", now.Status)
	}
}

// rackAfterProvisioning is part of TestProvisioning, which has the CRD.
func rackAfterProvisioning(t *testing.T, requests *kube.Client[*kube.Unstructured]) {
	r := newRackRig(harness.New(t))
	a := autoscaler{gateRig{quotaRig: r.quotaRig}, requests}
	r.object("ProvisioningRequestConfig", "how", "spec: {provisioningClassName: racks}")
	r.object("AdmissionCheck", "nodes", "spec: {controllerName: kueue.x-k8s.io/provisioning-request, "+
		"parameters: {apiGroup: kueue.x-k8s.io, kind: ProvisioningRequestConfig, name: $NS-how}}")
	r.change("q", "admissionChecksStrategy: {admissionChecks: [{name: $NS-nodes}]}")
	r.awaitActive("q", kueue.ReasonReady, "")

	r.submit("w", "q", rackPods(4, "required: "+rackLabel))
	a.answer(a.request("w", 1, "racks"), "Provisioned", "True", "")
	wl := r.await("w", kueue.WorkloadAdmitted, kueue.ReasonPendingDelayedTopologyRequests, "has no nodes")
	if !state.AwaitsTopology(wl.Status.Admission.PodSetAssignments[0]) {
		t.Errorf("its placement is not delayed: %+v", wl.Status.Admission)
	}
	r.addNodes(0, 2)
	wl = r.awaitRunning("w")
	if r.wantLots(wl, "[{0 2} {1 2}]"); wl.Status.Admission.PodSetAssignments[0].DelayedTopologyRequest != kueue.DelayedTopologyRequestReady {
		t.Errorf("its placement is still delayed: %+v", wl.Status.Admission)
	}
}
