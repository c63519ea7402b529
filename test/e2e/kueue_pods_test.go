package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	podapi "k8s.io/kubernetes/pkg/api/v1/pod"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/test/harness"
)

func TestGatedPodWaitsRunsAndFinishes(t *testing.T) {
	r := parallelGateRig(t, 2)
	r.MustApply(gatePod("first", gateQueued, "", gateContainers(2)))
	first, name := r.awaitPods("first"), r.workloadOf("first")
	if first.Spec.NodeSelector["pool"] != r.Namespace || first.Labels[kueue.ManagedLabel] != "true" || first.Annotations[kueue.WorkloadAnnotation] != name ||
		!slices.Contains(first.Finalizers, kueue.PodFinalizer) || !strings.HasPrefix(name, "pod-first-") {
		t.Errorf("the pod of %s started as %+v, %v", name, first.ObjectMeta, first.Spec.NodeSelector)
	}
	r.await(name, kueue.WorkloadPodsReady, kueue.ReasonStarted, "")

	r.MustApply(gatePod("second", gateQueued, "", gateContainers(1)))
	r.MustApply(gatePod("withdrawn", gateQueued, "", gateContainers(1)))
	r.awaitPending(r.workloadOf("second"), "")
	withdrawn := r.workloadOf("withdrawn")
	r.awaitMix("", 1, 2)
	r.Must(harness.Delete[*corev1.Pod](r.Env, "withdrawn"))
	harness.AwaitGone[*corev1.Pod](r.Env, "withdrawn")
	harness.AwaitGone[*kueue.Workload](r.Env, withdrawn)

	r.Exit("first", 3)
	r.await(name, kueue.WorkloadFinished, kueue.ReasonFailed, "")
	r.awaitReleased("first")
	r.awaitPods("second")
	r.Must(harness.Delete[*kueue.Workload](r.Env, r.workloadOf("second")))
	harness.AwaitGone[*corev1.Pod](r.Env, "second")
	r.awaitWorkloads(1)
}

func TestGatedPodKeepsItsQuotaUntilItStops(t *testing.T) {
	r := parallelGateRig(t, 1)
	r.MustApply(gatePod("victim", gateQueued, kubelet.StopFor+": 1h", gateContainers(1), "terminationGracePeriodSeconds: 3600"))
	r.awaitPods("victim")
	r.MustApply(gatePod("urgent", gateUrgent, "", gateContainers(1)))
	victim := harness.Await(r.Env, "victim", "to be deleted", func(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil })
	if _, c := podapi.GetPodCondition(&victim.Status, kueue.PodTerminationTarget); c == nil || c.Reason != "WorkloadEvictedDueToPreempted" {
		t.Errorf("the victim was told %+v", c)
	}
	r.awaitPending(r.workloadOf("urgent"), "")
	harness.Annotate[*corev1.Pod](r.Env, "victim", kubelet.StopFor, "0s")
	r.awaitPods("urgent")
	r.awaitWorkloads(1)
}

func TestGatedPodFollowsItsQueueAndAdoptsAWorkload(t *testing.T) {
	r := parallelGateRig(t, 4)
	r.MustApply(gatePod("lost", "~/queue-name: none", "~/admission-gated-by: example.com/x", gateContainers(1)))
	r.await(r.workloadOf("lost"), kueue.WorkloadQuotaReserved, kueue.ReasonAdmissionGated, "")
	r.Must(harness.Update(r.Env, "lost", func(pod *corev1.Pod) {
		pod.Labels[kueue.QueueNameLabel] = "q"
		delete(pod.Annotations, kueue.AdmissionGatedByAnnotation)
	}))
	r.awaitPods("lost")

	r.MustApply(gatePod("adopter", gateQueued+", ~/prebuilt-workload-name: built", "", gateContainers(1)))
	r.submit("built", "q", quotaCPUs(1))
	r.awaitPods("adopter")
	if name := r.workloadOf("adopter"); name != "built" {
		t.Errorf("the pod's Workload is %s", name)
	}
	r.join("built", 1, 1, "namesake")
	harness.AwaitList(r.Env, "", "to tell of the conflict", func(events []*corev1.Event) bool {
		return slices.ContainsFunc(events, func(e *corev1.Event) bool { return e.Reason == "WorkloadNameConflict" })
	})
	r.Must(harness.Delete[*corev1.Pod](r.Env, "namesake"))
	harness.AwaitGone[*corev1.Pod](r.Env, "namesake")
	r.wantUntouched("built")
}

func TestGatedPodOfAnotherControllerIsQueuedLater(t *testing.T) {
	r := parallelGateRig(t, 1)
	r.MustApply(gatePod("held", "", "~/pod-suspending-parent: other", "schedulingGates: [{name: ~/admission}]", gateContainers(1)))
	r.Must(harness.Update(r.Env, "held", func(pod *corev1.Pod) {
		pod.Labels = map[string]string{kueue.QueueNameLabel: "q", kueue.ManagedLabel: "true"}
	}))
	r.awaitPods("held")
}

func TestGatedPodThatContradictsACheckFailsToStart(t *testing.T) {
	r := parallelGateRig(t, 1)
	check := r.global("outside")
	r.object("AdmissionCheck", "outside", "spec: {controllerName: example.com/x}")
	r.Must(harness.UpdateStatus(r.Env, check, func(c *kueue.AdmissionCheck) {
		meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{Type: kueue.ConditionActive, Status: metav1.ConditionTrue, Reason: "Active"})
	}))
	r.queue("checked", quotaOfCPU("pool=1"), "admissionChecksStrategy: {admissionChecks: [{name: $NS-outside}]}")
	r.MustApply(gatePod("p", "~/queue-name: checked, team: red", "", gateContainers(1)))
	name := r.workloadOf("p")
	harness.Await(r.Env, name, "to have quota", state.Reserved)
	r.edit(name, func(wl *kueue.Workload) {
		updates := []kueue.PodSetUpdate{{Name: "main", Labels: map[string]string{"team": "blue"}}}
		state.SetCheck(wl, kueue.AdmissionCheckState{Name: check, State: kueue.CheckStateReady, PodSetUpdates: updates}, time.Now())
	})
	r.await(name, kueue.WorkloadFinished, kueue.ReasonFailedToStart, "team")
	r.awaitReleased("p")
	r.awaitMix("", 0, 1)
}

func TestGatedGroupReplacesAndFinishes(t *testing.T) {
	r := parallelGateRig(t, 4)
	r.join("g", 3, 2, "driver")
	r.join("g", 3, 1, "w1", "w2")
	r.awaitPods("driver", "w1", "w2")
	if wl := r.await("g", kueue.WorkloadPodsReady, kueue.ReasonStarted, ""); len(wl.Spec.PodSets) != 2 || len(wl.OwnerReferences) != 3 {
		t.Errorf("the Workload has %d pod sets and the owners %v", len(wl.Spec.PodSets), wl.OwnerReferences)
	}
	r.join("g", 3, 1, "surplus")
	harness.AwaitGone[*corev1.Pod](r.Env, "surplus")

	r.Exit("w1", 1)
	r.await("g", kueue.WorkloadWaitingForReplacementPods, "PodsFailed", "")
	r.join("g", 3, 1, "w3")
	r.awaitPods("w3")
	r.awaitReleased("w1")

	r.MustApply(gatePod("next", gateQueued, "", gateContainers(2)))
	r.awaitPending(r.workloadOf("next"), "")
	r.Exit("driver", 0)
	r.awaitPods("next")
	r.Exit("w2", 0)
	r.Exit("w3", 0)
	r.await("g", kueue.WorkloadFinished, kueue.ReasonSucceeded, "3/3")
	r.awaitReleased("driver", "w2", "w3")
}

func TestGatedGroupFreesTheNamesOfEvictedPods(t *testing.T) {
	r := parallelGateRig(t, 2)
	r.join("g", 2, 1, "a", "b")
	r.awaitPods("a", "b")
	before := r.awaitRunning("g")
	r.MustApply(gatePod("urgent", gateUrgent, "", gateContainers(2)))
	r.awaitPods("urgent")
	harness.AwaitGone[*corev1.Pod](r.Env, "a")
	harness.AwaitGone[*corev1.Pod](r.Env, "b")
	r.await("g", kueue.WorkloadWaitingForReplacementPods, kueue.ReasonPreempted, "")

	r.join("g", 2, 1, "a", "b")
	r.Exit("urgent", 0)
	r.awaitPods("a", "b")
	if r.awaitRunning("g").UID != before.UID {
		t.Error("the group lost its Workload, and with it its place in the queue")
	}
	r.Must(harness.Delete[*kueue.Workload](r.Env, "g"))
	r.awaitMix(kueue.PodGroupNameKey, 0, 0)
	harness.AwaitGone[*kueue.Workload](r.Env, "g")
}

func TestGatedDeploymentDrawsPodByPod(t *testing.T) {
	r := parallelGateRig(t, 2)
	r.MustApply(gateSet("Deployment", "web", gateQueued, 3, 1))
	for _, pod := range r.awaitMix("app=web", 2, 1) {
		if len(pod.Finalizers) > 0 || pod.Annotations[kueue.PodSuspendingParentAnnotation] != "deployment" {
			t.Errorf("a pod was made as %+v", pod.ObjectMeta)
		}
	}
	r.awaitWorkloads(3)
	harness.Await(r.Env, "web", "to be partly ready", func(d *appsv1.Deployment) bool { return d.Status.ReadyReplicas == 2 })
	r.wantRefused(r.Apply(gateSet("Deployment", "web", "kueue.x-k8s.io/queue-name: other", 3, 1)), "labels[~/queue-name]")

	r.MustApply(gatePod("urgent", gateUrgent, "", gateContainers(1)))
	r.awaitPods("urgent")
	r.awaitMix("app=web", 1, 2)
	r.Must(harness.Delete[*appsv1.Deployment](r.Env, "web"))
	r.awaitMix("app=web", 0, 0)
	r.awaitWorkloads(1)
}

func TestGatedParentWaitsDespiteAnotherKindsMark(t *testing.T) {
	r := parallelGateRig(t, 0)
	for kind, mark := range map[string]string{"Deployment": "statefulset", "StatefulSet": "deployment"} {
		name := strings.ToLower(kind)
		marked := fmt.Sprintf("template: {metadata: {annotations: {%s: %s}, ", kueue.PodSuspendingParentAnnotation, mark)
		r.MustApply(strings.Replace(gateSet(kind, name, gateQueued, 1, 1), "template: {metadata: {", marked, 1))
		r.awaitMix("app="+name, 0, 1)
	}
	r.awaitWorkloads(2)
}

func TestGatedStatefulSetIsOneWorkload(t *testing.T) {
	r := parallelGateRig(t, 3)
	r.MustApply(gateSet("StatefulSet", "db", gateQueued, 3, 1))
	r.awaitMix("app=db", 3, 0)
	name := r.awaitWorkloads(1)[0].Name
	r.wantGrant(r.await(name, kueue.WorkloadPodsReady, kueue.ReasonStarted, ""), "3 cpu=3@pool")
	// Kueue, after a handback, would delete the pods of a Workload that has a controller.
	uncontrolled := func(wl *kueue.Workload) bool {
		return len(wl.OwnerReferences) == 1 && wl.OwnerReferences[0].Controller == nil
	}
	if wl := harness.Get[*kueue.Workload](r.Env, name); !uncontrolled(wl) {
		t.Errorf("the Workload has the owners %v", wl.OwnerReferences)
	}
	r.Must(harness.Update(r.Env, name, func(wl *kueue.Workload) { wl.OwnerReferences[0].Controller = new(true) }))
	harness.Await(r.Env, name, "to lose its controller", uncontrolled)
	r.wantRefused(r.Apply(gateSet("StatefulSet", "db", gateQueued, 4, 1)), "spec.replicas")
	r.wantRefused(r.Apply(gateSet("StatefulSet", "db", gateQueued, 3, 2)), "spec.template.spec.containers")

	r.Must(harness.Update(r.Env, "db", func(set *appsv1.StatefulSet) { set.Spec.Template.Spec.Containers[0].Image = "newer" }))
	harness.Await(r.Env, "db-0", "to be updated", func(pod *corev1.Pod) bool { return gatePassed(pod) && pod.Spec.Containers[0].Image == "newer" })
	r.wantUntouched(name)

	r.MustApply(gatePod("urgent", gateUrgent, "", gateContainers(1)))
	r.awaitPods("urgent")
	r.awaitMix("app=db", 0, 1)
	harness.Await(r.Env, "db-0", "to show where it waits", func(pod *corev1.Pod) bool { return !gatePassed(pod) && pod.Labels[kueue.QueueNameLabel] != "" })
	r.Exit("urgent", 0)
	r.awaitMix("app=db", 3, 0)

	r.MustApply(gateSet("StatefulSet", "db", gateQueued, 0, 1))
	r.await(name, kueue.WorkloadQuotaReserved, kueue.ReasonOnHold, "")
	harness.Await(r.Env, "db", "to have no pods", func(set *appsv1.StatefulSet) bool { return set.Status.Replicas == 0 })
	r.MustApply(gateSet("StatefulSet", "db", gateQueued, 2, 1))
	r.awaitMix("app=db", 2, 0)
	r.wantGrant(r.awaitRunning(name), "2 cpu=2@pool")
	r.Must(harness.Delete[*appsv1.StatefulSet](r.Env, "db"))
	harness.AwaitGone[*kueue.Workload](r.Env, name)
}

func TestGatedLeaderWorkerSetIsAWorkloadPerReplica(t *testing.T) {
	r := parallelGateRig(t, 4)
	r.define("leaderworkerset.x-k8s.io", "LeaderWorkerSet", "")
	apply := func(replicas, size int) error {
		return r.Apply(fmt.Sprintf("{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: llm, labels: {%s}}, spec: {replicas: %d, "+
			"leaderWorkerTemplate: {size: %d, leaderTemplate: {spec: {%s}}, workerTemplate: {spec: {%s}}}}}", gateQueued, replicas, size, gateContainers(2), gateContainers(1)))
	}
	r.Must(apply(1, 3))
	first := r.awaitRunning(r.awaitWorkloads(1)[0].Name)
	if sets := first.Spec.PodSets; !strings.HasPrefix(first.Name, "leaderworkerset-llm-0-") || fmt.Sprint(sets[0].Name, sets[0].Count, sets[1].Name, sets[1].Count) != "leader1worker2" {
		t.Errorf("the Workload %s has %+v", first.Name, sets)
	}
	r.wantRefused(apply(1, 4), "spec.leaderWorkerTemplate.size")
	r.Must(apply(2, 3))
	second := r.awaitWorkloads(2)[1].Name

	// Its controller makes pods from the stored templates, and labels them with their place.
	resource := kube.ResourceOf(schema.GroupVersionKind{Group: "leaderworkerset.x-k8s.io", Version: "v1", Kind: "LeaderWorkerSet"})
	stored, err := kube.ClientOf(r.Cluster, resource).Fetch(r.Ctx, r.Namespace, "llm")
	r.Must(err)
	for replica := range 2 {
		for i, role := range []string{"leader", "worker", "worker"} {
			template, _, _ := unstructured.NestedMap(stored.Object, "spec", "leaderWorkerTemplate", role+"Template")
			pod := &corev1.Pod{}
			r.Must(runtime.DefaultUnstructuredConverter.FromUnstructured(template, pod))
			pod.Name = fmt.Sprintf("llm-%d-%d", replica, i)
			pod.Labels["leaderworkerset.sigs.k8s.io/name"], pod.Labels["leaderworkerset.sigs.k8s.io/group-index"] = "llm", fmt.Sprint(replica)
			if i > 0 {
				pod.Annotations["leaderworkerset.sigs.k8s.io/leader-name"] = fmt.Sprintf("llm-%d-0", replica)
			}
			harness.Create(r.Env, pod)
		}
	}
	r.await(first.Name, kueue.WorkloadPodsReady, kueue.ReasonStarted, "")
	r.awaitMix("", 3, 3)
	r.awaitMix(kueue.PodSetLabel+"=worker", 2, 0)

	r.Must(apply(1, 3))
	for i := range 3 {
		r.Must(harness.Delete[*corev1.Pod](r.Env, fmt.Sprint("llm-1-", i)))
	}
	harness.AwaitGone[*kueue.Workload](r.Env, second)
	r.wantUntouched(first.Name)
}

func TestGatedPodsOfAQueuedJobAreLeftToIt(t *testing.T) {
	r := parallelGateRig(t, 2)
	r.local("default", "clusterQueue: $NS-q")
	r.MustApply(gatePod("plain", "", "", gateContainers(1)))
	if pod := r.awaitPods("plain"); pod.Labels[kueue.QueueNameLabel] != "default" {
		t.Errorf("the pod has the labels %v", pod.Labels)
	}
	r.MustApply(fmt.Sprintf("{apiVersion: batch/v1, kind: Job, metadata: {name: j, labels: {%[1]s}}, "+
		"spec: {template: {metadata: {labels: {%[1]s}}, spec: {restartPolicy: Never, %s}}}}", gateQueued, gateContainers(1)))
	if pod := r.awaitMix("job-name=j", 1, 0)[0]; pod.Labels[kueue.ManagedLabel] != "" || slices.Contains(pod.Finalizers, kueue.PodFinalizer) {
		t.Errorf("the Job's pod was queued again: %+v", pod.ObjectMeta)
	}
	r.awaitWorkloads(2)
}

func TestGatedPodsAreChecked(t *testing.T) {
	r := parallelGateRig(t, 0)
	const member, pair = gateQueued + ", ~/pod-group-name: g", "~/pod-group-total-count: '2'"
	for _, c := range []struct{ labels, annotations, field string }{
		{member, "", "annotations[~/pod-group-total-count]"},
		{member, "~/pod-group-total-count: '0'", "annotations[~/pod-group-total-count]"},
		{member, "~/pod-group-total-count: '99999999999'", "annotations[~/pod-group-total-count]"},
		{gateQueued, pair, "labels[~/pod-group-name]"},
		{gateQueued + ", ~/pod-group-name: Not_A_Name", pair, "labels[~/pod-group-name]"},
		{member + ", ~/prebuilt-workload-name: other", pair, "must equal"},
		{member + ", ~/pod-group-pod-index: '2'", pair, "labels[~/pod-group-pod-index]"},
		{member, pair + ", ~/role-hash: A/B", "annotations[~/role-hash]"},
		{gateQueued + ", ~/managed: 'false'", "", "labels[~/managed]"},
		{gateQueued, "~/elastic-job: 'true'", "annotations[~/elastic-job]"},
	} {
		r.wantRefused(r.Apply(gatePod("bad", c.labels, c.annotations, gateContainers(1))), c.field)
	}
	r.wantRefused(r.Apply(gatePod("bad", gateQueued, "", gateContainers(1), "nodeName: n1")), "waits in a queue")

	r.MustApply(gatePod("held", member, pair+", ~/retriable-in-group: 'false'", gateContainers(1)))
	for field, change := range map[string]func(*corev1.Pod){
		"spec.schedulingGates":              func(pod *corev1.Pod) { pod.Spec.SchedulingGates = nil },
		"labels[~/managed]":                 func(pod *corev1.Pod) { delete(pod.Labels, kueue.ManagedLabel) },
		"labels[~/queue-name]":              func(pod *corev1.Pod) { delete(pod.Labels, kueue.QueueNameLabel) },
		"labels[~/pod-group-name]":          func(pod *corev1.Pod) { pod.Labels[kueue.PodGroupNameKey] = "h" },
		"annotations[~/retriable-in-group]": func(pod *corev1.Pod) { delete(pod.Annotations, kueue.RetriableInGroupAnnotation) },
	} {
		r.wantRefused(harness.Update(r.Env, "held", change), field)
	}
	r.MustApply(gatePod("free", "a: b", "", gateContainers(1)))
	r.wantRefused(harness.Update(r.Env, "free", func(pod *corev1.Pod) { pod.Labels[kueue.QueueNameLabel] = "q" }), "only when it is created")
}

func TestGatedPodsWhileFairleadIsDown(t *testing.T) {
	r := newGateRig(harness.New(t), 4)
	r.MustApply(gateSet("StatefulSet", "db", gateQueued, 1, 1))
	r.MustApply(gateSet("Deployment", "web", gateQueued, 1, 1))
	r.join("g", 2, 1, "a", "b")
	harness.AwaitList(r.Env, "", "to be ready", func(all []*kueue.Workload) bool {
		return len(all) == 3 && !slices.ContainsFunc(all, func(wl *kueue.Workload) bool { return state.True(wl, kueue.WorkloadPodsReady) == nil })
	})
	r.join("late", 1, 1, "c")
	r.awaitPending("late", "")
	versions := func() (all []string) {
		for _, wl := range harness.List[*kueue.Workload](r.Env) {
			all = append(all, wl.Name+"@"+wl.ResourceVersion)
		}
		for _, pod := range harness.List[*corev1.Pod](r.Env) {
			all = append(all, pod.Name+"@"+pod.ResourceVersion)
		}
		return all
	}
	before := versions()
	r.KillManager()
	r.StartManager()
	awaitRenewals(r.Env, 2)
	if after := versions(); !slices.Equal(before, after) {
		t.Errorf("a restart turned %v into %v", before, after)
	}

	r.KillManager()
	r.MustApply(gatePod("free", "a: b", "", gateContainers(1)))
	r.Must(harness.Update(r.Env, "free", func(pod *corev1.Pod) { pod.Spec.Containers[0].Image = "newer" }))
	for _, kind := range []string{"Deployment", "StatefulSet"} {
		name := strings.ToLower(kind)
		r.MustApply(gateSet(kind, name, "", 1, 1))
		r.MustApply(gateSet(kind, name, "a: b", 1, 2))
		harness.AwaitList(r.Env, "app="+name, "to exist", func(pods []*corev1.Pod) bool { return len(pods) > 0 })
		r.wantRefused(r.Apply(gateSet(kind, name, gateQueued, 1, 2)), "failed calling webhook")
		r.wantRefused(r.Apply(gateSet(kind, "queued", gateQueued, 1, 1)), "failed calling webhook")
	}
	r.wantRefused(r.Apply(gatePod("queued", gateQueued, "", gateContainers(1))), "failed calling webhook")
	r.wantRefused(harness.Update(r.Env, "c", func(pod *corev1.Pod) { pod.Spec.SchedulingGates = nil }), "failed calling webhook")
	// A queued StatefulSet's pods name no queue, and must not get past either.
	r.Must(harness.Delete[*corev1.Pod](r.Env, "db-0"))
	harness.AwaitList(r.Env, "", "to tell of the refusal", func(events []*corev1.Event) bool {
		return slices.ContainsFunc(events, func(e *corev1.Event) bool {
			return e.InvolvedObject.Name == "db" && strings.Contains(e.Message, "failed calling webhook")
		})
	})
	r.Exit("a", 0)
	r.Exit("b", 0)

	r.StartManager()
	r.await("g", kueue.WorkloadFinished, kueue.ReasonSucceeded, "")
	r.awaitReleased("a", "b")
	r.awaitPods("c", "db-0")
}
