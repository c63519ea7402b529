package e2e

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/test/harness"
)

const agentIdleProbe = `{name: idle, containerName: c, probe: {exec: {command: ["true"]}}, podConditionType: example.com/idle,
markerPolicy: [{state: Succeeded, labels: {idle: "yes"}, annotations: {cost: "-1"}}, {state: Failed, labels: {idle: "no"}}]}`

func agentMarker(probes string) string {
	return fmt.Sprintf(`{apiVersion: apps.kruise.io/v1alpha1, kind: PodProbeMarker, metadata: {name: m}, spec: {selector: {matchLabels: {app: web}}, probes: [%s]}}`, probes)
}

func agentCondition(pod *corev1.Pod, kind corev1.PodConditionType) string {
	if _, c := podutil.GetPodCondition(&pod.Status, kind); c != nil {
		return string(c.Status) + " " + c.Message
	}
	return ""
}

func TestAgentProbesMarkPods(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	node := e.Nodes(1)[0]
	agentRunPod(e, "p", "", `containers: [{name: c, image: app}]`)
	e.MustApply(agentMarker(agentIdleProbe + `, {name: lost, containerName: x, probe: {tcpSocket: {port: 80}}, podConditionType: lost}`))
	expect := func(condition, idle, cost string) {
		t.Helper()
		harness.Await(e, "p", "to show "+condition, func(p *corev1.Pod) bool {
			got := agentCondition(p, "example.com/idle")
			return strings.HasPrefix(got+".", condition) && p.Labels["idle"] == idle && p.Annotations["cost"] == cost
		})
	}
	expect("True .", "yes", "-1")
	harness.Await(e, "p", "to tell of the missing container", func(p *corev1.Pod) bool { return agentCondition(p, "lost") == "Unknown the pod has no container x" })
	harness.Await(e, "m", "to count its pod", func(m *kruise.PodProbeMarker) bool { return m.Status.MatchedPods == 1 })
	harness.Annotate[*corev1.Pod](e, "p", kubelet.Failing, "idle")
	expect("False held", "no", "")
	harness.Annotate[*corev1.Pod](e, "p", kubelet.Failing, "")
	expect("True .", "yes", "-1")
	harness.Annotate[*corev1.Node](e, node, kubelet.RuntimeDown, "true")
	expect("True the container runtime cannot be reached", "yes", "-1")

	if held := harness.Get[*kruise.PodProbeMarker](e, "m").Finalizers; len(held) != 1 || held[0] != "kruise.io/node-pod-probe-cleanup" {
		t.Errorf("the marker has the finalizers %v", held)
	}
	e.Must(harness.Delete[*kruise.PodProbeMarker](e, "m"))
	harness.AwaitGone[*kruise.PodProbeMarker](e, "m")
	if left := harness.Get[*kruise.NodePodProbe](e, node).Spec.PodProbes; len(left) > 0 {
		t.Errorf("the marker is gone, and the node still runs %v", left)
	}
	harness.Await(e, node, "to be empty", func(n *kruise.NodePodProbe) bool { return len(n.Spec.PodProbes)+len(n.Status.PodProbeStatuses) == 0 })
	e.Must(harness.Delete[*corev1.Node](e, node))
	harness.AwaitGone[*kruise.NodePodProbe](e, node)
}

func TestAgentlessProbesFollowTheProvider(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	node := e.Nodes(1, agentAbsent, harness.Label("type", "virtual-kubelet"))[0]
	e.MustApply(agentMarker(agentIdleProbe))
	pod := agentRunPod(e, "p", "", `containers: [{name: c, image: app}]`)
	const want = `[{"name":"idle","containerName":"c","probe":{"exec":{"command":["true"]}},"podConditionType":"example.com/idle"}]`
	if pod.Annotations["kruise.io/podprobe"] != want || pod.Annotations["kruise.io/podprobemarker-list"] != "m" {
		t.Errorf("got %v", pod.Annotations)
	}
	e.Must(harness.UpdateStatus(e, "p", func(p *corev1.Pod) {
		p.Status.Conditions = append(p.Status.Conditions, corev1.PodCondition{Type: "example.com/idle", Status: corev1.ConditionFalse})
	}))
	harness.Await(e, "p", "to be marked", func(p *corev1.Pod) bool { return p.Labels["idle"] == "no" })
	if _, err := harness.Find[*kruise.NodePodProbe](e, node); err == nil {
		t.Error("a virtual node has a NodePodProbe")
	}
}

func TestAgentProbesGrantNothing(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	probe := func(handler string) string {
		return agentMarker("{name: p, containerName: c, podConditionType: up, probe: {" + handler + "}}")
	}
	for manifest, want := range map[string]string{
		probe("httpGet: {host: elsewhere.invalid, port: 80}"):   "probe.httpGet.host",
		probe("tcpSocket: {host: elsewhere.invalid, port: 80}"): "probe.tcpSocket.host",
		probe("grpc: {port: 80}"):                               "probe.grpc",
		probe("tcpSocket: {port: 70000}"):                       "spec.probes[0].probe.tcpSocket.port",
		probe("tcpSocket: {port: 80}, period: 3"):               "period",
		probe(""): "handler",
		agentMarker(agentIdleProbe + "," + agentIdleProbe):                           "Duplicate",
		agentMarker(strings.Replace(agentIdleProbe, "example.com/idle", "Ready", 1)): "podConditionType",
	} {
		mustRefuse(t, e.Apply(manifest), want)
	}

	e.MustApply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NS}, rules: [{apiGroups: [apps.kruise.io], resources: [podprobemarkers, nodepodprobes], verbs: ["*"]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: $NS}, roleRef: {kind: ClusterRole, name: $NS}, subjects: [{kind: User, name: $NS}]}`)
	tenant := e.As(e.Namespace)
	e.Eventually("a probe that needs no rights", func() error { return tenant.Apply(probe("tcpSocket: {port: 80}")) })
	mustRefuse(t, tenant.Apply(probe("exec: {command: [id]}")), "may not create pods/exec")
	mustRefuse(t, tenant.Apply(agentMarker(agentIdleProbe)), "may not patch pods")
	mustRefuse(t, tenant.Apply(`{apiVersion: apps.kruise.io/v1alpha1, kind: NodePodProbe, metadata: {name: $NS}, spec: {podProbes: [
{namespace: $NS, name: p, uid: u, IP: "", probes: [{name: p, containerName: c, probe: {exec: {command: [id]}}}]}]}}`), "may not create pods/exec")
}

func TestAgentProbesOfOneMarkerCannotFillANode(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	node := e.Nodes(1, agentAbsent)[0]
	var probes []string
	for i := range 64 {
		probes = append(probes, fmt.Sprintf("{name: p%d, containerName: c, probe: {exec: {command: [%s]}}, markerPolicy: [{state: Failed}]}", i, strings.Repeat("x", 8100)))
	}
	for _, name := range []string{"large", "larger"} {
		agentRunPod(e, name, "", `containers: [{name: c, image: app}]`)
	}
	e.MustApply(agentMarker(strings.Join(probes, ",")))
	agentEvent(e, "TooManyProbes")
	harness.Await(e, node, "to hold the pod that fits", func(n *kruise.NodePodProbe) bool {
		return len(n.Spec.PodProbes) == 1 && n.Spec.PodProbes[0].Name == "large"
	})
}

func TestAgentWorksWhileTheManagerIsDown(t *testing.T) {
	e := harness.New(t)
	node := e.Nodes(1)[0]
	as := agentAccount(e, node)
	e.MustApply(agentMarker(agentIdleProbe))
	marked := func(pod, idle string) *corev1.Pod {
		return harness.Await(e, pod, "to be marked "+idle, func(p *corev1.Pod) bool {
			return p.Labels["idle"] == idle && strings.HasPrefix(agentCondition(p, "example.com/idle"), "True") == (idle == "yes")
		})
	}
	for _, pod := range []string{"steady", "flips"} {
		agentRunPod(e, pod, "", `containers: [{name: c, image: app}]`)
	}
	marked("flips", "yes")
	steady, generation := marked("steady", "yes"), harness.Get[*kruise.NodePodProbe](e, node).Generation

	e.KillManager()
	// The guard on agents must not stand in the way of anybody else's update.
	harness.Annotate[*corev1.Pod](e, "flips", kubelet.Failing, "c")
	e.Eventually("an agent's report", func() error { return agentReports[*kruise.NodePodProbe](e, as, node) })
	e.StartManager()
	marked("flips", "no")
	if harness.Get[*corev1.Pod](e, "steady").ResourceVersion != steady.ResourceVersion || harness.Get[*kruise.NodePodProbe](e, node).Generation != generation {
		t.Error("the manager's restart rewrote a pod or its node's probes")
	}
}
