package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/test/harness"
)

const oneContainer = `containers: [{name: main, image: app}]`

func simulatedPod(e *harness.Env, name, annotations, spec string) {
	e.T.Helper()
	e.MustApply(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, annotations: {%s}}, spec: {%s}}`, name, annotations, spec))
}

// describeSimulated sums up a status: phase, reason, readiness, a pending
// resize, and each container's state and restarts.
func describeSimulated(pod *corev1.Pod) string {
	words := []string{string(pod.Status.Phase), pod.Status.Reason}
	if podutil.IsPodReady(pod) {
		words = append(words, "ready")
	}
	if _, resize := podutil.GetPodCondition(&pod.Status, corev1.PodResizePending); resize != nil {
		words = append(words, resize.Reason)
	}
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		state := "running"
		if c.State.Waiting != nil {
			state = c.State.Waiting.Reason
		} else if c.State.Terminated != nil {
			state = fmt.Sprint("exit-", c.State.Terminated.ExitCode)
		}
		words = append(words, c.Name+":"+state+strings.Repeat("+", int(c.RestartCount)))
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func awaitSimulated(e *harness.Env, name, want string) (pod *corev1.Pod) {
	e.T.Helper()
	e.Eventually(fmt.Sprintf("pod %s to be %q", name, want), func() error {
		pod = harness.Get[*corev1.Pod](e, name)
		if got := describeSimulated(pod); got != want {
			return fmt.Errorf("it is %q", got)
		}
		return nil
	})
	return pod
}

func TestSimulatedPodLives(t *testing.T) {
	t.Parallel()
	const (
		quick    = kubelet.RunFor + ": 10ms"
		never    = "restartPolicy: Never, "
		prepared = `initContainers: [{name: proxy, image: app, restartPolicy: Always}, {name: setup, image: app}], ` + oneContainer
	)
	// A change is an annotation to set, and the state that follows.
	type change struct{ key, value, want string }
	e := harness.New(t)
	e.Nodes(1)
	for _, c := range []struct {
		name, annotations, spec, want string
		then                          []change
	}{
		{name: "succeeds", annotations: quick, spec: never + oneContainer, want: "Succeeded main:exit-0"},
		{name: "fails", annotations: quick + ", " + kubelet.ExitCode + `: "3"`, spec: never + oneContainer, want: "Failed main:exit-3"},
		{name: "needs-no-retry", annotations: quick, spec: "restartPolicy: OnFailure, " + oneContainer, want: "Succeeded main:exit-0"},
		{name: "overdue", spec: "activeDeadlineSeconds: 1, " + oneContainer, want: "Failed DeadlineExceeded main:exit-143"},
		{name: "held", annotations: kubelet.Pending + `: "true"`, spec: oneContainer, want: "Pending main:ContainerCreating", then: []change{
			{kubelet.Pending, "false", "Running ready main:running"},
			{kubelet.Unready, "true", "Running main:running"},
			{kubelet.Unready, "false", "Running ready main:running"},
		}},
		{name: "initializes", annotations: kubelet.RunFor + ".setup: 1h", spec: never + prepared, want: "Pending proxy:running setup:running main:PodInitializing", then: []change{
			{kubelet.RunFor + ".setup", "0s", "Running ready proxy:running setup:exit-0 main:running"},
			{kubelet.RunFor, "0s", "Succeeded proxy:exit-143 setup:exit-0 main:exit-0"},
		}},
		{name: "init-fails", annotations: kubelet.ExitCode + `.setup: "1"`, spec: never + prepared, want: "Failed proxy:exit-143 setup:exit-1 main:PodInitializing"},
		{name: "one-of-two-ends", annotations: kubelet.RunFor + ".a: 0s", spec: never + `containers: [{name: a, image: app}, {name: b, image: app}]`, want: "Running a:exit-0 b:running"},
		{name: "misspelt", annotations: kubelet.RunFor + ": soon", spec: oneContainer, want: "Pending main:CreateContainerConfigError", then: []change{
			{kubelet.RunFor, "1h", "Running ready main:running"},
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := e.With(t)
			simulatedPod(e, c.name, c.annotations, c.spec)
			awaitSimulated(e, c.name, c.want)
			for _, next := range c.then {
				harness.Annotate[*corev1.Pod](e, c.name, next.key, next.value)
				awaitSimulated(e, c.name, next.want)
			}
		})
	}
}

func TestSimulatedContainersRestart(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	for name, c := range map[string]struct {
		policy string
		code   int32
	}{"always": {"Always", 0}, "on-failure": {"OnFailure", 2}} {
		simulatedPod(e, name, "", "restartPolicy: "+c.policy+", "+oneContainer)
		e.Exit(name, int(c.code))
		pod := harness.Await(e, name, "to back off", func(pod *corev1.Pod) bool {
			return strings.HasPrefix(describeSimulated(pod), "Running main:CrashLoopBackOff++")
		})
		if last := pod.Status.ContainerStatuses[0].LastTerminationState.Terminated; last.ExitCode != c.code {
			t.Errorf("%s last exited with %d", name, last.ExitCode)
		}
	}
}

func TestSimulatedReadinessGateAndImageChange(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	simulatedPod(e, "p", "", `readinessGates: [{conditionType: example.com/open}], containers: [{name: a, image: "app:1"}, {name: b, image: "app:1"}]`)
	before := awaitSimulated(e, "p", "Running a:running b:running")
	e.Must(harness.UpdateStatus(e, "p", func(pod *corev1.Pod) {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: "example.com/open", Status: corev1.ConditionTrue})
	}))
	awaitSimulated(e, "p", "Running ready a:running b:running")
	e.Must(harness.Update(e, "p", func(pod *corev1.Pod) { pod.Spec.Containers[0].Image = "app:2" }))
	after := awaitSimulated(e, "p", "Running ready a:running+ b:running")
	old, current := before.Status.ContainerStatuses[0], after.Status.ContainerStatuses[0]
	if current.Image != "app:2" || current.ImageID == old.ImageID || current.ContainerID == old.ContainerID ||
		after.Status.PodIP == "" || after.Status.PodIP != before.Status.PodIP {
		t.Errorf("before: %v\nafter: %v", before.Status, after.Status)
	}
}

func TestSimulatedPodStopsGracefully(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	simulatedPod(e, "slow", kubelet.StopFor+": 1h", "terminationGracePeriodSeconds: 7200, "+oneContainer)
	simulatedPod(e, "stubborn", kubelet.StopFor+": 1h", "terminationGracePeriodSeconds: 1, "+oneContainer)
	e.Must(harness.Update(e, "stubborn", func(pod *corev1.Pod) { pod.Finalizers = []string{"example.com/keep"} }))
	for _, name := range []string{"slow", "stubborn"} {
		awaitSimulated(e, name, "Running ready main:running")
		e.Must(harness.Delete[*corev1.Pod](e, name))
	}
	awaitSimulated(e, "stubborn", "Failed main:exit-137")
	e.Must(harness.Update(e, "stubborn", func(pod *corev1.Pod) { pod.Finalizers = nil }))
	harness.AwaitGone[*corev1.Pod](e, "stubborn")
	awaitSimulated(e, "slow", "Running ready main:running")
	harness.Annotate[*corev1.Pod](e, "slow", kubelet.StopFor, "0s")
	harness.AwaitGone[*corev1.Pod](e, "slow")
}

func TestSimulatedNodeRejectsOvercommit(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	node := e.Nodes(1, harness.Capacity("cpu=4,nvidia.com/gpu=1"))[0]
	demanding := func(name, limits string) {
		simulatedPod(e, name, "", fmt.Sprintf(`nodeName: %s, restartPolicy: Never, containers: [{name: main, image: app, resources: {limits: {%s}}}]`, node, limits))
	}
	// They reach the kubelet all at once, when the node comes back.
	harness.Annotate[*corev1.Node](e, node, kubelet.Simulated, "false")
	for i := range 12 {
		demanding(fmt.Sprint("p", i), "cpu: 1")
	}
	harness.Annotate[*corev1.Node](e, node, kubelet.Simulated, "true")
	outcomes := map[string][]string{}
	for _, pod := range harness.AwaitList(e, "", "to be judged", func(pods []*corev1.Pod) bool {
		return !slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodPending })
	}) {
		outcomes[describeSimulated(pod)] = append(outcomes[describeSimulated(pod)], pod.Name)
	}
	running := outcomes["Running ready main:running"]
	if len(running) != 4 || len(outcomes["Failed OutOfcpu"]) != 8 {
		t.Fatalf("want 4 running and 8 rejected, got %v", outcomes)
	}
	demanding("gpus", "nvidia.com/gpu: 2")
	awaitSimulated(e, "gpus", "Failed OutOfnvidia.com/gpu")
	e.Exit(running[0], 0)
	awaitSimulated(e, running[0], "Succeeded main:exit-0")
	demanding("next", "cpu: 1")
	awaitSimulated(e, "next", "Running ready main:running")
}

func TestSimulatedResize(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	node := e.Nodes(1, harness.Capacity("cpu=4"))[0]
	for _, name := range []string{"p", "neighbour"} {
		simulatedPod(e, name, "", `containers: [{name: main, image: app, resources: {requests: {cpu: 1, memory: 1Gi}},
  resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]}]`)
		awaitSimulated(e, name, "Running ready main:running")
	}
	resize := func(requests string) {
		patch := `{"spec":{"containers":[{"name":"main","resources":{"requests":{` + requests + `}}}]}}`
		_, err := harness.Client[*corev1.Pod](e).Patch(e.Ctx, harness.Get[*corev1.Pod](e, "p"), types.StrategicMergePatchType, []byte(patch), "resize")
		e.Must(err)
	}
	expect := func(state string, cpus int64) {
		t.Helper()
		harness.Await(e, "p", fmt.Sprintf("to be %q with %d CPUs", state, cpus), func(pod *corev1.Pod) bool {
			status := pod.Status.ContainerStatuses[0]
			return describeSimulated(pod) == state && status.Resources.Requests.Cpu().Value() == cpus && status.AllocatedResources.Cpu().Value() == cpus
		})
	}
	setCPUs := func(cpus string) {
		e.Must(harness.UpdateStatus(e, node, func(node *corev1.Node) { node.Status.Allocatable[corev1.ResourceCPU] = resource.MustParse(cpus) }))
	}
	resize(`"cpu":"2"`)
	expect("Running ready main:running", 2)
	resize(`"cpu":"4"`)
	expect("Running ready Deferred main:running", 2)
	// The API server itself refuses what never fitted, so the node has to shrink.
	setCPUs("3")
	expect("Running ready Infeasible main:running", 2)
	setCPUs("4")
	expect("Running ready Deferred main:running", 2)
	e.Must(harness.Delete[*corev1.Pod](e, "neighbour"))
	expect("Running ready main:running", 4)
	resize(`"memory":"2Gi"`)
	expect("Running ready main:running+", 4)
}

func TestSimulatedNodeOfAUser(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.MustApply(fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: $NS, labels: {%s: $NS}, annotations: {%s: "true"}}}`, harness.NodeLabel, kubelet.Simulated))
	simulatedPod(e, "p", "", oneContainer)
	awaitSimulated(e, "p", "Running ready main:running")
	if node := harness.Get[*corev1.Node](e, e.Namespace); node.Status.Allocatable.Cpu().Value() != 64 || node.Labels[corev1.LabelHostname] != node.Name {
		t.Errorf("the node was not filled in: %v", node)
	}
	e.Eventually("a heartbeat", func() error {
		_, err := harness.Client[*coordinationv1.Lease](e).Fetch(e.Ctx, corev1.NamespaceNodeLease, e.Namespace)
		return err
	})

	harness.Annotate[*corev1.Node](e, e.Namespace, kubelet.Unready, "true")
	harness.Await(e, e.Namespace, "to be tainted", func(node *corev1.Node) bool {
		return slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeNotReady })
	})
	awaitSimulated(e, "p", "Running main:running")
	harness.Annotate[*corev1.Node](e, e.Namespace, kubelet.Unready, "false")
	awaitSimulated(e, "p", "Running ready main:running")
}

func TestSandboxRunsStockControllers(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(2, harness.Label(corev1.LabelTopologyZone, "zone-a"))
	e.MustApply(`
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 2
  selector: {matchLabels: {app: db}}
  template: {metadata: {labels: {app: db}}, spec: {` + oneContainer + `}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: once}
spec:
  completions: 2
  template: {metadata: {annotations: {` + kubelet.RunFor + `: 0s}}, spec: {restartPolicy: Never, ` + oneContainer + `}}
`)
	harness.Await(e, "once", "to succeed", func(job *batchv1.Job) bool { return job.Status.Succeeded == 2 })
	harness.Await(e, "db", "to be ready", func(set *appsv1.StatefulSet) bool { return set.Status.ReadyReplicas == 2 })
	volume := harness.Get[*corev1.PersistentVolume](e, harness.Get[*corev1.PersistentVolumeClaim](e, "data-db-0").Spec.VolumeName)
	if !strings.Contains(volume.Spec.NodeAffinity.String(), "zone-a") {
		t.Errorf("the volume is not tied to its zone: %v", volume.Spec)
	}
	e.Must(harness.Delete[*appsv1.StatefulSet](e, "db"))
	harness.AwaitGone[*corev1.PersistentVolume](e, volume.Name)
}

func TestSandboxProtectsHostFiles(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	attempt := 0
	// The API server takes a moment to load the policy. No claim ever binds these volumes.
	e.Eventually("the volume to be refused", func() error {
		attempt++
		err := e.Apply(fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: $NS-%d}, spec: {storageClassName: $NS, capacity: {storage: 1Gi},
  accessModes: [ReadWriteOnce], persistentVolumeReclaimPolicy: Delete, hostPath: {path: /tmp/$NS}}}`, attempt))
		if answer := fmt.Sprint(err); !strings.Contains(answer, "use Retain") {
			return fmt.Errorf("the answer was %s", answer)
		}
		return nil
	})
}
