//go:build realnode

package realnode

import (
	"fmt"
	"os"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	kruisebeta "fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	volcano "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/test/harness"
)

func TestOnARealNode(t *testing.T) {
	n := startNode(harness.Private(t))
	n.EnrolAgents()
	n.startAgent()
	t.Run("together", func(t *testing.T) {
		for name, test := range map[string]func(*node){
			"an image is pulled with a secret":       pullWithASecret,
			"a container is recreated":               recreateAContainer,
			"probes flip labels":                     flipLabels,
			"a CloneSet is updated in place":         updateInPlace,
			"env from metadata is updated in place":  updateEnvInPlace,
			"a sidecar is hot-upgraded":              hotUpgrade,
			"a job's sidecar is terminated":          terminateASidecar,
			"a sidecar's exit code is ignored":       ignoreAnExitCode,
			"broken probes say why, once":            explainBrokenProbes,
			"a Volcano Job's containers run and end": runAVolcanoJob,
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(n.in(t))
			})
		}
	})
	surviveRestarts(n)
}

func (n *node) readyPod(name string) *corev1.Pod {
	n.T.Helper()
	return harness.Await(n.Env, name, "to be ready", podutil.IsPodReady)
}

func (n *node) applyPod(name, container string) {
	n.T.Helper()
	n.MustApply(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %[1]s, labels: {app: %[1]s}},
  spec: {volumes: [{name: kept, emptyDir: {}}], containers: [{name: main, image: %[2]q, volumeMounts: [{name: kept, mountPath: /kept}], %[3]s}]}}`,
		name, publish(n.Env, public+"/"+name+":1"), container))
}

func (n *node) pullJob(name, image, secret string) {
	n.T.Helper()
	n.MustApply(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: %[1]s}, type: kubernetes.io/dockerconfigjson,
  stringData: {.dockerconfigjson: '{"auths": {%[2]q: {"username": %[3]q, "password": %[4]q}}}'}}
---
{apiVersion: apps.kruise.io/v1beta1, kind: ImagePullJob, metadata: {name: %[1]s}, spec: {image: %[5]q, pullSecrets: [%[1]s], pullPolicy: {backoffLimit: 0}}}`,
		name, private, user, secret, image))
}

func (n *node) pulled(name string) kruisebeta.ImagePullJobStatus {
	n.T.Helper()
	return harness.Await(n.Env, name, "to end", func(job *kruisebeta.ImagePullJob) bool { return job.Status.CompletionTime != nil }).Status
}

func pullWithASecret(n *node) {
	image := publish(n.Env, private+"/model:1")
	n.pullJob("wrong", image, "guess")
	if status := n.pulled("wrong"); status.Failed != 1 || n.holds(image) {
		n.T.Fatalf("with a wrong password: %+v", status)
	}
	harness.Await(n.Env, nodeName, "to say why", func(images *kruisebeta.NodeImage) bool {
		return strings.Contains(fmt.Sprint(images.Status.ImageStatuses), "401") || strings.Contains(harness.Get[*kruisebeta.ImagePullJob](n.Env, "wrong").Status.Message, "401")
	})
	n.pullJob("right", image, password)
	if status := n.pulled("right"); status.Succeeded != 1 || !n.holds(image) {
		n.T.Fatalf("with the right password: %+v", status)
	}
}

func (n *node) requestRecreation(name, pod string) {
	n.T.Helper()
	n.MustApply(fmt.Sprintf(`{apiVersion: apps.kruise.io/v1alpha1, kind: ContainerRecreateRequest, metadata: {name: %s}, spec: {podName: %s, containers: [{name: main}]}}`, name, pod))
}

// recreated returns the pod once the request has succeeded.
func (n *node) recreated(request string, before *corev1.Pod) *corev1.Pod {
	n.T.Helper()
	done := harness.Await(n.Env, request, "to end", func(r *kruise.ContainerRecreateRequest) bool { return r.Status.CompletionTime != nil })
	after := n.readyPod(before.Name)
	if states := done.Status.ContainerRecreateStates; len(states) != 1 || states[0].Phase != "Succeeded" ||
		after.UID != before.UID || containerOf(after, "main").RestartCount != containerOf(before, "main").RestartCount+1 {
		n.T.Fatalf("the request ended as %+v, and the container is %+v", done.Status, containerOf(after, "main"))
	}
	return after
}

func recreateAContainer(n *node) {
	n.applyPod("again", `lifecycle: {preStop: {exec: {command: [touch, /kept/stopped]}}}`)
	before := n.readyPod("again")
	n.run(before, "main", "touch /scratch")
	n.requestRecreation("again", "again")
	n.run(n.recreated("again", before), "main", "test -e /kept/stopped && test ! -e /scratch")
}

func (n *node) markProbes(app string, probes map[string]string) {
	n.T.Helper()
	var list []string
	for name, handler := range probes {
		if !strings.Contains(handler, "timeoutSeconds") {
			handler += ", timeoutSeconds: 30"
		}
		list = append(list, fmt.Sprintf(`{name: %[1]s, containerName: main, probe: {%[2]s}, podConditionType: %[1]s,
  markerPolicy: [{state: Succeeded, labels: {%[1]s: "yes"}}, {state: Failed, labels: {%[1]s: "no"}}]}`, name, handler))
	}
	n.MustApply(fmt.Sprintf(`{apiVersion: apps.kruise.io/v1alpha1, kind: PodProbeMarker, metadata: {name: %[1]s},
  spec: {selector: {matchLabels: {app: %[1]s}}, probes: [%[2]s]}}`, app, strings.Join(list, ", ")))
}

func flipLabels(n *node) {
	n.applyPod("probed", "")
	n.markProbes("probed", map[string]string{
		"exec": "exec: {command: [test, -e, /kept/page]}", "tcp": "tcpSocket: {port: 8080}", "http": "httpGet: {port: 8080, path: /page}",
	})
	await := func(want string) *corev1.Pod {
		return harness.Await(n.Env, "probed", "to be labelled "+want, func(pod *corev1.Pod) bool {
			return pod.Labels["exec"]+" "+pod.Labels["tcp"]+" "+pod.Labels["http"] == want
		})
	}
	n.run(await("no no no"), "main", "touch /kept/page; httpd -p 8080 -h /kept")
	n.run(await("yes yes yes"), "main", "rm /kept/page")
	await("no yes no")
}

// probeSays waits for a probe's condition to have a status, and a message with some words.
func (n *node) probeSays(pod, probe string, status corev1.ConditionStatus, words string) (condition *corev1.PodCondition) {
	n.T.Helper()
	harness.Await(n.Env, pod, fmt.Sprintf("to have %s=%s with %q", probe, status, words), func(pod *corev1.Pod) bool {
		_, condition = podutil.GetPodCondition(&pod.Status, corev1.PodConditionType(probe))
		return condition != nil && condition.Status == status && strings.Contains(condition.Message, words)
	})
	return condition
}

// The runtime words each failure anew, which must not count as a change.
func explainBrokenProbes(n *node) {
	n.applyPod("broken", "")
	n.markProbes("broken", map[string]string{
		"lost": "exec: {command: [no-such-program]}", "slow": `exec: {command: [sleep, "600"]}, timeoutSeconds: 1`, "shut": "httpGet: {port: 8080}",
		"clock": `exec: {command: [test, -e, /kept/go]}, successThreshold: 5`,
	})
	results := func() []*corev1.PodCondition {
		return []*corev1.PodCondition{
			n.probeSays("broken", "lost", corev1.ConditionFalse, "no-such-program"),
			n.probeSays("broken", "slow", corev1.ConditionFalse, "did not end within 1s"),
			n.probeSays("broken", "shut", corev1.ConditionFalse, "connection refused"),
		}
	}
	first := results()
	n.run(harness.Get[*corev1.Pod](n.Env, "broken"), "main", "touch /kept/go")
	n.probeSays("broken", "clock", corev1.ConditionTrue, "") // five rounds later
	if later := results(); !equality.Semantic.DeepEqual(first, later) {
		n.T.Errorf("the results went from %v to %v", first, later)
	}
}

// rollOut applies a CloneSet and returns its pod, once that is updated and ready.
func (n *node) rollOut(name, image, colour string) *corev1.Pod {
	n.T.Helper()
	n.MustApply(fmt.Sprintf(`{apiVersion: apps.kruise.io/v1alpha1, kind: CloneSet, metadata: {name: %[1]s}, spec: {
  selector: {matchLabels: {app: %[1]s}}, updateStrategy: {type: InPlaceIfPossible}, template: {metadata: {labels: {app: %[1]s, colour: %[3]s}},
  spec: {containers: [{name: main, image: %[2]q, env: [{name: COLOUR, valueFrom: {fieldRef: {fieldPath: "metadata.labels['colour']"}}}]}]}}}}`,
		name, publish(n.Env, image), colour))
	harness.Await(n.Env, name, "to roll out", func(set *kruise.CloneSet) bool {
		return set.Status.ObservedGeneration == set.Generation && set.Status.UpdatedReadyReplicas == 1 && set.Status.Replicas == 1
	})
	return harness.List[*corev1.Pod](n.Env, "app="+name)[0]
}

func updateInPlace(n *node) {
	before := n.rollOut("web", public+"/web:1", "red")
	after := n.rollOut("web", public+"/web:2", "red")
	if image := n.run(after, "main", "echo $IMAGE"); after.UID != before.UID || after.Status.PodIP != before.Status.PodIP || image != public+"/web:2" {
		n.T.Errorf("pod %s at %s became %s at %s, and runs %s", before.UID, before.Status.PodIP, after.UID, after.Status.PodIP, image)
	}
}

func updateEnvInPlace(n *node) {
	before := n.rollOut("painted", public+"/painted:1", "red")
	harness.Await(n.Env, before.Name, "to be known to the agent", func(pod *corev1.Pod) bool {
		return strings.Contains(pod.Annotations["apps.kruise.io/runtime-containers-meta"], runtimeID(before, "main"))
	})
	after := n.rollOut("painted", public+"/painted:1", "blue")
	if colour := n.run(after, "main", "echo $COLOUR"); after.UID != before.UID || colour != "blue" {
		n.T.Errorf("pod %s became %s, and is %s", before.UID, after.UID, colour)
	}
	if restarts := containerOf(after, "main").RestartCount; restarts != 1 {
		n.T.Errorf("the container restarted %d times", restarts)
	}
}

func hotUpgrade(n *node) {
	idle := publish(n.Env, public+"/idle:1")
	mesh := func(image string) {
		n.MustApply(fmt.Sprintf(`{apiVersion: apps.kruise.io/v1beta1, kind: SidecarSet, metadata: {name: mesh}, spec: {selector: {matchLabels: {app: meshed}},
  containers: [{name: mesh, image: %q, upgradeStrategy: {upgradeType: HotUpgrade, hotUpgradeEmptyImage: %q}}]}}`, publish(n.Env, image), idle))
	}
	mesh(public + "/mesh:1")
	n.applyPod("meshed", "")
	before := n.readyPod("meshed")
	mesh(public + "/mesh:2")
	after := harness.Await(n.Env, "meshed", "to have handed over", func(pod *corev1.Pod) bool {
		return podutil.IsPodReady(pod) && containerOf(pod, "mesh-1").Image == idle && containerOf(pod, "mesh-2").Image == public+"/mesh:2"
	})
	if alt := n.run(after, "mesh-2", "echo $SIDECARSET_VERSION_ALT"); alt != "1" || runtimeID(after, "main") != runtimeID(before, "main") {
		n.T.Errorf("the new sidecar took over from version %q, and the application is %+v", alt, containerOf(after, "main"))
	}
}

func terminateASidecar(n *node) {
	n.MustApply(fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: escorted}, spec: {template: {spec: {restartPolicy: Never, containers: [
  {name: main, image: %[1]q, command: [sleep, "1"]},
  {name: proxy, image: %[1]q, command: [sh, -c, "trap 'exit 0' TERM; sleep 86400 & wait"], env: [{name: KRUISE_TERMINATE_SIDECAR_WHEN_JOB_EXIT, value: "true"}]}]}}}}`,
		publish(n.Env, public+"/escorted:1")))
	harness.AwaitList(n.Env, "job-name=escorted", "to succeed", func(pods []*corev1.Pod) bool {
		return len(pods) == 1 && pods[0].Status.Phase == corev1.PodSucceeded && containerOf(pods[0], "proxy").State.Terminated != nil
	})
}

// The sidecar has to be killed, and under OnFailure the kubelet would start it again.
func ignoreAnExitCode(n *node) {
	n.MustApply(fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: stubborn}, spec: {template: {spec: {restartPolicy: OnFailure, terminationGracePeriodSeconds: 1, containers: [
  {name: main, image: %[1]q, command: [sleep, "1"]},
  {name: proxy, image: %[1]q, command: [sleep, "86400"], env: [
    {name: KRUISE_TERMINATE_SIDECAR_WHEN_JOB_EXIT, value: "true"}, {name: KRUISE_TERMINATE_SIDECAR_IGNORE_EXIT_CODE, value: "true"}]}]}}}}`,
		publish(n.Env, public+"/stubborn:1")))
	harness.AwaitList(n.Env, "job-name=stubborn", "to succeed", func(pods []*corev1.Pod) bool {
		if len(pods) != 1 {
			return false
		}
		end := containerOf(pods[0], "proxy").State.Terminated
		return pods[0].Status.Phase == corev1.PodSucceeded && end != nil && end.ExitCode != 0
	})
	harness.Await(n.Env, "stubborn", "to succeed", func(job *batchv1.Job) bool { return job.Status.Succeeded == 1 && job.Status.Failed == 0 })
}

func runAVolcanoJob(n *node) {
	n.MustApply(fmt.Sprintf(`{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: gang}, spec: {minAvailable: 2, plugins: {env: []}, tasks: [{name: worker, replicas: 2,
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: %q, command: [sh, -c, "echo -n rank $VC_TASK_INDEX >/dev/termination-log"]}]}}}]}}`,
		publish(n.Env, public+"/gang:1")))
	harness.Await(n.Env, "gang", "to complete", func(job *volcano.Job) bool { return job.Status.State.Phase == volcano.JobCompleted })
	for rank := range 2 {
		pod := harness.Get[*corev1.Pod](n.Env, fmt.Sprint("gang-worker-", rank))
		if end := containerOf(pod, "main").State.Terminated; end == nil || end.Message != fmt.Sprint("rank ", rank) {
			n.T.Errorf("%s ended as %+v", pod.Name, end)
		}
	}
}

// surviveRestarts asks for a restart while the runtime is down, and again while the agent is.
func surviveRestarts(n *node) {
	n.applyPod("survivor", "")
	n.markProbes("survivor", map[string]string{"alive": "exec: {command: [test, -e, /kept]}"})
	pod := n.readyPod("survivor")
	n.probeSays("survivor", "alive", corev1.ConditionTrue, "")
	n.containerd.Stop(os.Kill)
	n.containerd = nil
	n.requestRecreation("without-runtime", "survivor")
	harness.Await(n.Env, "without-runtime", "to say what is wrong", func(r *kruise.ContainerRecreateRequest) bool {
		return strings.Contains(fmt.Sprint(r.Status), "containerd.sock")
	})
	n.probeSays("survivor", "alive", corev1.ConditionTrue, "containerd.sock")
	n.pullJob("without-runtime", private+"/model:1", password)
	if status := n.pulled("without-runtime"); !strings.Contains(status.Message, "containerd.sock") {
		n.T.Errorf("a pull with no runtime ended as %+v", status)
	}
	n.startRuntime()
	pod = n.recreated("without-runtime", pod)

	n.Must(n.agent.Err())
	n.agent.Stop(os.Kill)
	n.requestRecreation("without-agent", "survivor")
	n.startAgent()
	n.run(n.recreated("without-agent", pod), "main", "touch /kept/marked")
	n.markProbes("survivor", map[string]string{"marked": "exec: {command: [test, -e, /kept/marked]}"})
	n.probeSays("survivor", "marked", corev1.ConditionTrue, "")
}
