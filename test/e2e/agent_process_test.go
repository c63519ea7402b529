package e2e

import (
	"bytes"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	goruntime "runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"

	"fairlead.dev/fairlead/api"
	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	kruisebeta "fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/agent/cri/critest"
	"fairlead.dev/fairlead/internal/agent/metaenv"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/status"
	"fairlead.dev/fairlead/test/harness"
)

// agentAccount returns e as an agent whose token is bound to a pod on node, or to nothing.
func agentAccount(e *harness.Env, node string) *harness.Env {
	e.T.Helper()
	e.EnrolAgents()
	var bound *authenticationv1.BoundObjectReference
	if node != "" {
		e.Eventually("the agent's pod", func() error {
			return e.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {namespace: %s, name: %s},
spec: {nodeName: %[2]s, serviceAccountName: %s, terminationGracePeriodSeconds: 0, containers: [{name: c, image: agent}]}}`, status.DefaultNamespace, node, agent.Program))
		})
		bound = &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: node}
	}
	as := *e
	as.Kubeconfig = e.AgentKubeconfig(bound)
	var err error
	as.Config, err = clientcmd.BuildConfigFromFlags("", as.Kubeconfig)
	e.Must(err)
	as.Cluster, err = kube.Connect("e2e", as.Config, api.NewScheme())
	e.Must(err)
	return &as
}

// agentReports writes an object's status, as it is, with the rights of an agent.
func agentReports[T kube.Object](e, as *harness.Env, name string) error {
	_, err := harness.Client[T](as).UpdateStatus(e.Ctx, harness.Get[T](e, name))
	return err
}

func TestAgentKeepsToItsNode(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	nodes := e.Nodes(2, agentAbsent)
	own, unbound := agentAccount(e, nodes[0]), agentAccount(e, "")
	e.MustApply(agentMarker(agentIdleProbe))
	attempts := func(as *harness.Env, node string) []error {
		_, err := harness.Client[*corev1.Pod](as).Annotate(e.Ctx, harness.Get[*corev1.Pod](e, node), map[string]string{metaenv.RecordKey: "{}"})
		return []error{err, agentReports[*kruise.NodePodProbe](e, as, node), agentReports[*kruisebeta.NodeImage](e, as, node)}
	}
	for _, node := range nodes {
		agentRunPod(e, node, "", "nodeName: "+node+", containers: [{name: c, image: app}]")
		e.MustApply(agentRequestManifest(node, "podName: "+node+", containers: [{name: c}]"))
		e.Eventually("a NodeImage", func() error {
			return e.Apply("{apiVersion: apps.kruise.io/v1beta1, kind: NodeImage, metadata: {name: " + node + "}}")
		})
		harness.Await(e, node, "to exist", func(*kruise.NodePodProbe) bool { return true })
		e.Must(harness.UpdateStatus(e, node, func(r *agentRequest) { r.Status.Phase = kruise.ContainerRecreateRequestPending }))
	}
	e.Eventually("the agent to report on its own node", func() error {
		return errors.Join(append(attempts(own, nodes[0]), agentReports[*agentRequest](e, own, nodes[0]))...)
	})
	for _, err := range append(attempts(own, nodes[1]), agentReports[*agentRequest](e, own, nodes[1])) {
		mustRefuse(t, err, "an object of another node")
	}
	for _, err := range attempts(unbound, nodes[0]) {
		mustRefuse(t, err, "must be bound")
	}
	_, err := harness.Client[*corev1.Pod](own).Annotate(e.Ctx, harness.Get[*corev1.Pod](e, nodes[0]), map[string]string{"other": "key"})
	mustRefuse(t, err, "can change only")
}

// The agent is the real program here, on a full node, with a stand-in for the runtime.
func TestAgentProcessSurvivesRestarts(t *testing.T) {
	t.Parallel()
	const pods, probesEach = 110, 10
	e := harness.New(t)
	node := e.Nodes(1, agentAbsent, harness.Capacity("pods=120"))[0]
	var probes []string
	for i := range probesEach {
		probes = append(probes, fmt.Sprintf(`{name: p%d, containerName: c, probe: {exec: {command: ["true"]}, periodSeconds: 2},
markerPolicy: [{state: Failed, labels: {p%[1]d: failed}}]}`, i))
	}
	e.MustApply(agentMarker(strings.Join(probes, ",")))
	for i := range pods {
		e.MustApply(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: p%d, labels: {app: web}}, spec: {nodeName: %s, containers: [{name: c, image: app}]}}`, i, node))
	}
	all := func(state kruise.ProbeState) *kruise.NodePodProbe {
		t.Helper()
		return harness.Await(e, node, "to have only "+string(state), func(n *kruise.NodePodProbe) bool {
			count := 0
			for _, pod := range n.Status.PodProbeStatuses {
				for _, result := range pod.ProbeStates {
					if result.State == state {
						count++
					}
				}
			}
			return count == pods*probesEach
		})
	}
	runtime, kubeconfig := critest.New(t), agentAccount(e, node).Kubeconfig
	process := e.StartAgent(kubeconfig, node, runtime.Endpoint)
	all(kruise.ProbeUnknown)
	logged, err := os.ReadFile(process.Log)
	if e.Must(err); bytes.Count(logged, []byte("\n")) > pods {
		t.Error("without a runtime, the agent logs a line for each probe")
	}
	runtime.Up()
	steady := all(kruise.ProbeSucceeded)
	twoRounds := func() {
		t.Helper()
		goal := runtime.Commands.Load() + 2*pods*probesEach
		e.Eventually("two rounds of probes", func() error {
			if left := goal - runtime.Commands.Load(); left > 0 {
				return fmt.Errorf("%d to go", left)
			}
			return nil
		})
	}
	twoRounds()
	if goruntime.GOOS == "linux" {
		built, err := buildinfo.ReadFile(fmt.Sprintf("/proc/%d/exe", process.Pid()))
		e.Must(err)
		raced := slices.Contains(built.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) // the detector takes far more than the agent
		text, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid()))
		e.Must(err)
		_, rest, _ := strings.Cut(string(text), "RssAnon:")
		var kib int
		_, err = fmt.Sscan(rest, &kib)
		e.Must(err)
		if t.Logf("the agent holds %d KiB of anonymous memory", kib); kib >= 40<<10 && !raced {
			t.Error("that is over 40 MiB")
		}
	}
	process.Stop(os.Kill)
	e.StartAgent(kubeconfig, node, runtime.Endpoint)
	twoRounds()
	if now := harness.Get[*kruise.NodePodProbe](e, node); now.ResourceVersion != steady.ResourceVersion {
		t.Error("steady probes, or the agent's restart, caused a write")
	}

	e.MustApply(agentRequestManifest("r", "podName: p0, containers: [{name: c}]"))
	harness.Await(e, "r", "to stop its container", func(r *agentRequest) bool {
		return len(r.Status.ContainerRecreateStates) == 1 && r.Status.ContainerRecreateStates[0].IsKilled
	})
}
