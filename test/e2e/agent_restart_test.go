package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/agent/metaenv"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/test/harness"
)

type agentRequest = kruise.ContainerRecreateRequest

func agentRequestManifest(name, spec string) string {
	return fmt.Sprintf(`{apiVersion: apps.kruise.io/v1alpha1, kind: ContainerRecreateRequest, metadata: {name: %s}, spec: {%s}}`, name, spec)
}

func agentRunPod(e *harness.Env, name, annotations, spec string) *corev1.Pod {
	e.T.Helper()
	e.MustApply(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: web}, annotations: {%s}}, spec: {%s}}`, name, annotations, spec))
	return harness.Await(e, name, "to run", func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodRunning })
}

func agentCompleted(e *harness.Env, name string) *agentRequest {
	e.T.Helper()
	return harness.Await(e, name, "to be completed and tidied", func(r *agentRequest) bool {
		return r.Status.CompletionTime != nil && r.Labels[kruise.ContainerRecreateRequestActiveKey] == "" && len(r.Finalizers) == 0
	})
}

func agentRestarts(pod *corev1.Pod) string {
	var counts []int32
	for _, status := range pod.Status.ContainerStatuses {
		counts = append(counts, status.RestartCount)
	}
	return fmt.Sprint(counts)
}

func agentEvent(e *harness.Env, reason string) {
	e.T.Helper()
	harness.AwaitList(e, "", "to include "+reason, func(events []*corev1.Event) bool {
		return slices.ContainsFunc(events, func(event *corev1.Event) bool { return event.Reason == reason })
	})
}

func agentAbsent(node *corev1.Node) { node.Annotations[kubelet.NoAgent] = "true" }

func TestAgentRecreatesContainers(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	node := e.Nodes(1)[0]
	agentRunPod(e, "p", kubelet.Failing+": preStop", `containers: [{name: a, image: app, lifecycle: {preStop: {exec: {command: [drain]}}}}, {name: b, image: app}, {name: c, image: app}]`)
	for spec, want := range map[string]string{
		`foo: bar`:                                                              "foo",
		`podName: q, containers: [{name: a}]`:                                   "spec.podName",
		`podName: p, containers: []`:                                            "spec.containers",
		`podName: p, containers: [{name: x}]`:                                   "no such container",
		`podName: p, containers: [{name: a}, {name: a}]`:                        "Duplicate",
		`podName: p, containers: [{name: a}], activeDeadlineSeconds: 2`:         "activeDeadlineSeconds",
		`podName: p, containers: [{name: a}], strategy: {failurePolicy: Retry}`: "failurePolicy",
		`podName: p, containers: [{name: b, preStop: {exec: {command: [id]}}}]`: "spec.containers[0].preStop",
	} {
		mustRefuse(t, e.Apply(agentRequestManifest("bad", spec)), want)
	}

	manifest := agentRequestManifest("r", `podName: p, containers: [{name: a}, {name: b}], strategy: {orderedRecreate: true}`)
	e.MustApply(manifest)
	r := agentCompleted(e, "r")
	for _, s := range r.Status.ContainerRecreateStates {
		if s.Phase != kruise.ContainerRecreateRequestSucceeded || !s.IsKilled {
			t.Errorf("got %+v", s)
		}
	}
	if got := agentRestarts(harness.Get[*corev1.Pod](e, "p")); got != "[1 1 0]" || r.Spec.Containers[0].PreStop.Exec == nil {
		t.Errorf("restarts are %s after %+v", got, r.Spec)
	}
	e.MustApply(manifest)
	mustRefuse(t, e.Apply(agentRequestManifest("r", `podName: p, containers: [{name: c}]`)), "cannot be changed")
	mustRefuse(t, harness.Update(e, "r", func(r *agentRequest) { r.Labels[kruise.ContainerRecreateRequestNodeNameKey] = "other" }), "cannot be changed")

	// A dead runtime shows in the status, and the requests go on in turn when it is back.
	harness.Annotate[*corev1.Node](e, node, kubelet.RuntimeDown, "true")
	agentRunPod(e, "later", "", `containers: [{name: c, image: app}]`)
	e.MustApply(agentRequestManifest("down", `podName: p, containers: [{name: c}]`))
	harness.Await(e, "down", "to tell of the runtime", func(r *agentRequest) bool { return strings.Contains(r.Status.Message, "cannot be reached") })
	e.MustApply(agentRequestManifest("next", `podName: p, containers: [{name: c}], strategy: {forceRecreate: true}, ttlSecondsAfterFinished: 0`))
	harness.Await(e, "next", "to wait its turn", func(r *agentRequest) bool { return r.Status.Phase == kruise.ContainerRecreateRequestPending })
	harness.Annotate[*corev1.Node](e, node, kubelet.RuntimeDown, "false")
	harness.AwaitGone[*agentRequest](e, "next")
	if got := agentRestarts(harness.Get[*corev1.Pod](e, "p")); got != "[1 1 2]" {
		t.Errorf("restarts are %s", got)
	}
	agentEvent(e, "FailedPreStopHook")
}

func TestAgentlessRequestsEnd(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1, agentAbsent)
	agentRunPod(e, "p", "", `containers: [{name: c, image: app}]`)
	e.MustApply(agentRequestManifest("timed", `podName: p, containers: [{name: c}], activeDeadlineSeconds: 3`))
	if message := agentCompleted(e, "timed").Status.Message; !strings.Contains(message, "activeDeadlineSeconds") {
		t.Error(message)
	}
	e.MustApply(agentRequestManifest("open", `podName: p, containers: [{name: c}]`))
	e.Must(harness.Delete[*corev1.Pod](e, "p"))
	if message := agentCompleted(e, "open").Status.Message; message != "the pod is gone" {
		t.Error(message)
	}
}

func TestAgentDrainsBeforeRecreating(t *testing.T) {
	t.Parallel()
	r := newCloneRig(t, "replicas: 1")
	pod := r.settled(1, 1)[0].Name
	held := func(p *corev1.Pod) bool {
		_, c := podutil.GetPodCondition(&p.Status, pub.KruisePodReady)
		return c.Status == corev1.ConditionFalse && !podutil.IsPodReady(p)
	}
	r.MustApply(agentRequestManifest("slow", "podName: "+pod+", containers: [{name: c}], strategy: {unreadyGracePeriodSeconds: 3600}"))
	harness.Await(r.Env, pod, "to leave service", held)
	r.Must(harness.Delete[*agentRequest](r.Env, "slow"))
	harness.AwaitGone[*agentRequest](r.Env, "slow")
	r.MustApply(agentRequestManifest("quick", "podName: "+pod+", containers: [{name: c}], strategy: {unreadyGracePeriodSeconds: 1}"))
	agentCompleted(r.Env, "quick")
	harness.Await(r.Env, pod, "to serve after one restart", func(p *corev1.Pod) bool { return podutil.IsPodReady(p) && agentRestarts(p) == "[1]" })
}

func TestAgentUpdatesVariablesInPlace(t *testing.T) {
	t.Parallel()
	r := cloneRig{harness.New(t)}
	with, without := r.Nodes(1)[0], r.Nodes(1, agentAbsent)[0]
	r.MustApply(`{apiVersion: apps.kruise.io/v1alpha1, kind: CloneSet, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}},
updateStrategy: {type: InPlaceIfPossible}, template: {metadata: {labels: {app: web, zone: a}}, spec: {
topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}],
containers: [{name: a, image: app, env: [{name: ZONE, valueFrom: {fieldRef: {fieldPath: "metadata.labels['zone']"}}}]}, {name: b, image: app}]}}}}`)
	on := func(pods []*corev1.Pod, node string) *corev1.Pod {
		return pods[slices.IndexFunc(pods, func(p *corev1.Pod) bool { return p.Spec.NodeName == node })]
	}
	before := r.settled(2, 2)
	kept := on(before, with)
	harness.Await(r.Env, kept.Name, "to be recorded", func(p *corev1.Pod) bool { return len(metaenv.RecordOf(p).Containers) == 2 })
	r.edit(func(spec *kruise.CloneSetSpec) { spec.Template.Labels["zone"] = "b" })
	after := r.settled(2, 2)
	harness.AwaitGone[*corev1.Pod](r.Env, on(before, without).Name)
	if pod := harness.Get[*corev1.Pod](r.Env, kept.Name); r.survivors(before, after) != 1 || agentRestarts(pod) != "[1 0]" || pod.Labels["zone"] != "b" {
		t.Errorf("restarts are %s, with labels %v", agentRestarts(pod), pod.Labels)
	}
}

func TestAgentEndsSidecars(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	node, virtual := e.Nodes(1)[0], e.Nodes(1, agentAbsent, harness.Label("type", "virtual-kubelet"))[0]
	const (
		ends    = `{name: KRUISE_TERMINATE_SIDECAR_WHEN_JOB_EXIT, value: "true"}`
		ignored = ends + `, {name: KRUISE_TERMINATE_SIDECAR_IGNORE_EXIT_CODE, value: "true"}`
	)
	job := func(name, node, policy, mainCode, stopCode string, sidecars ...string) {
		containers := "{name: main, image: app}"
		for i, env := range sidecars {
			containers += fmt.Sprintf(", {name: s%d, image: proxy, env: [%s]}", i, env)
		}
		agentRunPod(e, name, fmt.Sprintf("%s: %q", kubelet.StopCode, stopCode), fmt.Sprintf("nodeName: %s, restartPolicy: %s, containers: [%s]", node, policy, containers))
		harness.Annotate[*corev1.Pod](e, name, kubelet.RunFor+".main", "0s", kubelet.ExitCode+".main", mainCode)
	}
	job("retrying", node, "OnFailure", "1", "0", ends)
	job("stubborn", node, "OnFailure", "0", "143", ends)
	job("clean", node, "OnFailure", "0", "0", ends, ends)
	job("counted", node, "Never", "0", "143", ends)
	job("ignored", node, "OnFailure", "0", "143", ignored)
	job("mixed", node, "Never", "1", "0", ends, ignored)
	job("serverless", virtual, "Never", "0", "0", `{name: KRUISE_TERMINATE_SIDECAR_WHEN_JOB_EXIT_WITH_IMAGE, value: quit}`)
	for name, phase := range map[string]corev1.PodPhase{"clean": corev1.PodSucceeded, "counted": corev1.PodFailed, "ignored": corev1.PodSucceeded, "mixed": corev1.PodFailed} {
		pod := harness.Await(e, name, "to be "+string(phase), func(p *corev1.Pod) bool {
			return p.Status.Phase == phase && !slices.ContainsFunc(p.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.State.Terminated == nil })
		})
		agentCompleted(e, "sidecar-termination-"+string(pod.UID))
	}
	harness.Await(e, "serverless", "to get the image that exits", func(p *corev1.Pod) bool { return p.Spec.Containers[1].Image == "quit" })
	agentEvent(e, "SidecarRestarted")
	if sidecar := harness.Get[*corev1.Pod](e, "retrying").Status.ContainerStatuses[1]; sidecar.State.Running == nil {
		t.Errorf("the sidecar of a job that will be retried is %+v", sidecar.State)
	}
}
