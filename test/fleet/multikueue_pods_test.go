package fleet

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	podapi "k8s.io/kubernetes/pkg/api/v1/pod"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/test/harness"
)

const (
	mkQueued     = "kueue.x-k8s.io/queue-name: q"
	mkContainers = "containers: [{name: c, image: app, resources: {requests: {cpu: 100m}}}]"
)

// mkPod submits a pod, which is in a group of that size unless it is 0.
func mkPod(manager *harness.Member, name string, size int) {
	manager.T.Helper()
	group := "}"
	if size > 0 {
		group = fmt.Sprintf(", kueue.x-k8s.io/pod-group-name: g}, annotations: {kueue.x-k8s.io/pod-group-total-count: '%d'}", size)
	}
	manager.MustApply(fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {%s%s}, spec: {restartPolicy: Never, %s}}", name, mkQueued, group, mkContainers))
}

// mkAwaitTwins waits until pods are ready in a worker, and shown so by the manager, which has not run them.
func mkAwaitTwins(manager, worker *harness.Member, names ...string) {
	manager.T.Helper()
	for _, name := range names {
		twin := harness.Await(worker.Env, name, "to be ready in "+worker.Name, func(p *corev1.Pod) bool { return p.DeletionTimestamp == nil && podapi.IsPodReady(p) })
		pod := harness.Await(manager.Env, name, "to show its twin", func(p *corev1.Pod) bool {
			return podapi.IsPodReady(p) && p.Status.StartTime.Equal(twin.Status.StartTime)
		})
		if pod.Spec.NodeName != "" || len(pod.Spec.SchedulingGates) == 0 {
			manager.T.Errorf("the manager let %s through", name)
		}
	}
}

func mkAwaitPhase(manager *harness.Member, name string, phase corev1.PodPhase) {
	manager.T.Helper()
	harness.Await(manager.Env, name, "to be "+string(phase), func(p *corev1.Pod) bool { return p.Status.Phase == phase })
}

func mkAwaitAll(manager *harness.Member, n int, what string, holds func(*kueue.Workload) bool) []*kueue.Workload {
	manager.T.Helper()
	return harness.AwaitList(manager.Env, "", what, func(all []*kueue.Workload) bool {
		return len(all) == n && !slices.ContainsFunc(all, func(wl *kueue.Workload) bool { return !holds(wl) })
	})
}

func mkPodsReady(wl *kueue.Workload) bool { return state.True(wl, kueue.WorkloadPodsReady) != nil }

func mkAwaitNoPods(worker *harness.Member) {
	worker.T.Helper()
	harness.AwaitList(worker.Env, "", "to leave "+worker.Name, func(all []*corev1.Pod) bool { return len(all) == 0 })
	mkAwaitEmpty(worker)
}

func TestMultiKueueRunsAPod(t *testing.T) {
	t.Parallel()
	manager, first, second := mkSetup(t, "")
	mkQueue(first, 1, "")
	mkPod(manager, "p", 0)
	mkAwaitTwins(manager, first, "p")
	name := mkAwaitAll(manager, 1, "to have its pod ready", mkPodsReady)[0].Name

	manager.Must(harness.Update(manager.Env, name, func(wl *kueue.Workload) { wl.Spec.Active = new(false) }))
	mkAwaitAll(manager, 1, "to give up its quota", func(wl *kueue.Workload) bool { return !state.Reserved(wl) })
	propAbsent[*corev1.Pod](first.Env, "p")
	mkAwaitPhase(manager, "p", corev1.PodPending)
	manager.Must(harness.Update(manager.Env, name, func(wl *kueue.Workload) { wl.Spec.Active = new(true) }))
	mkAwaitTwins(manager, first, "p")

	// Being stopped by a worker is no end.
	mkQueue(second, 1, "")
	mkQueue(first, 1, "stopPolicy: HoldAndDrain,")
	mkAwaitTwins(manager, second, "p")
	mkAwaitNoPods(first)
	second.Exit("p", 3)
	mkAwaitPhase(manager, "p", corev1.PodFailed)
	mkAwaitAll(manager, 1, "to finish", state.Finished)
	mkAwaitNoPods(second)
}

func TestMultiKueueRunsAPodGroup(t *testing.T) {
	t.Parallel()
	manager, first, second := mkSetup(t, "")
	mkQueue(first, 1, "")
	for _, name := range []string{"a", "b", "c"} {
		mkPod(manager, name, 3)
	}
	mkAwaitTwins(manager, first, "a", "b", "c")
	first.Exit("a", 0)
	first.Exit("b", 1)
	mkAwaitPhase(manager, "a", corev1.PodSucceeded)
	mkAwaitPhase(manager, "b", corev1.PodFailed)
	mkPod(manager, "d", 3)
	mkAwaitTwins(manager, first, "d")

	manager.Must(harness.Delete[*corev1.Pod](manager.Env, "c"))
	harness.AwaitGone[*corev1.Pod](first.Env, "c")
	harness.AwaitGone[*corev1.Pod](manager.Env, "c")
	mkPod(manager, "c", 3)
	mkAwaitTwins(manager, first, "c")

	// Only what is left moves.
	mkQueue(second, 1, "")
	mkQueue(first, 1, "stopPolicy: HoldAndDrain,")
	mkAwaitTwins(manager, second, "c", "d")
	mkAwaitNoPods(first)
	mkAwaitAll(second, 1, "to have all its pods ready", mkPodsReady)
	propAbsent[*corev1.Pod](second.Env, "a")
	second.Exit("c", 0)
	second.Exit("d", 0)
	mkAwaitAll(manager, 1, "to succeed", mkSays("Pods succeeded: 3/3"))
	mkAwaitNoPods(second)
}

func mkSet(manager *harness.Member, kind, image string, replicas int) {
	manager.T.Helper()
	manager.MustApply(fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: app, labels: {%s}}, spec: {replicas: %d, selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: %s, resources: {requests: {cpu: 600m}}}]}}}}`, kind, mkQueued, replicas, image))
}

func TestMultiKueueSpreadsADeployment(t *testing.T) {
	t.Parallel()
	manager, first, second := mkSetup(t, "")
	mkQueue(first, 1, "")
	mkQueue(second, 1, "")
	mkSet(manager, "Deployment", "app", 2)
	harness.Await(manager.Env, "app", "to be available", func(d *appsv1.Deployment) bool { return d.Status.AvailableReplicas == 2 })
	for _, worker := range []*harness.Member{first, second} {
		pods := harness.List[*corev1.Pod](worker.Env)
		if len(pods) != 1 {
			t.Fatalf("%s has %d pods", worker.Name, len(pods))
		}
		mkAwaitTwins(manager, worker, pods[0].Name)
	}
	manager.Must(harness.Delete[*appsv1.Deployment](manager.Env, "app"))
	mkAwaitNoPods(first)
	mkAwaitNoPods(second)
}

func TestMultiKueueRunsAStatefulSet(t *testing.T) {
	t.Parallel()
	manager, first, _ := mkSetup(t, "")
	mkQueue(first, 2, "")
	runs := func(image string) {
		harness.AwaitList(first.Env, "", "to run "+image, func(pods []*corev1.Pod) bool {
			return len(pods) == 2 && !slices.ContainsFunc(pods, func(p *corev1.Pod) bool { return !podapi.IsPodReady(p) || p.Spec.Containers[0].Image != image })
		})
	}
	mkSet(manager, "StatefulSet", "app", 2)
	runs("app")
	mkAwaitAll(manager, 1, "to have its pods ready", mkPodsReady)
	mkAwaitAll(first, 1, "to be the only one", state.MayRun)
	if said := manager.MustCLI("explain", "pod/app-0"); !strings.Contains(said, "RUNNING: it was sent to MultiKueueCluster "+mkName(first)) {
		t.Errorf("its gated pod is explained as:\n%s", said)
	}
	mkSet(manager, "StatefulSet", "next", 2)
	runs("next")
	if slices.ContainsFunc(harness.List[*corev1.Pod](manager.Env), func(p *corev1.Pod) bool { return len(p.Spec.SchedulingGates) == 0 }) {
		t.Error("the manager let a pod through")
	}
	mkSet(manager, "StatefulSet", "next", 0)
	mkAwaitNoPods(first)
	harness.Await(manager.Env, "app", "to have no pod", func(s *appsv1.StatefulSet) bool { return s.Status.Replicas == 0 })
	mkSet(manager, "StatefulSet", "next", 2)
	runs("next")
	manager.Must(harness.Delete[*appsv1.StatefulSet](manager.Env, "app"))
	mkAwaitNoPods(first)
}

func TestMultiKueueKeepsALeaderWorkerSetTogether(t *testing.T) {
	t.Parallel()
	manager, first, second := mkSetup(t, "")
	resource := kube.ResourceOf(schema.GroupVersionKind{Group: "leaderworkerset.x-k8s.io", Version: "v1", Kind: "LeaderWorkerSet"})
	for _, m := range []*harness.Member{manager, first, second} {
		m.MustApply(fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %s}, spec: {group: %s, scope: Namespaced,
  names: {kind: %s, plural: %s}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`,
			resource.Name(), resource.Group, resource.Kind, resource.Plural))
	}
	scale := func(replicas int64, in *harness.Member) {
		manager.Eventually("the kind to be served", func() error {
			return manager.Apply(fmt.Sprintf(`{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: llm, labels: {%s}},
  spec: {replicas: %d, leaderWorkerTemplate: {size: 2, workerTemplate: {spec: {%s}}}}}`, mkQueued, replicas, mkContainers))
		})
		mkAwaitAll(manager, int(replicas), "to be in "+in.Name, func(wl *kueue.Workload) bool { return state.MayRun(wl) && wl.Status.ClusterName == mkName(in) })
		in.Eventually("the parent to follow", func() error {
			parent, err := kube.ClientOf(in.Cluster, resource).Fetch(in.Ctx, in.Namespace, "llm")
			if err == nil && workload.Path("spec.replicas").Get(parent.Object) != replicas {
				err = fmt.Errorf("its spec is %v", parent.Object["spec"])
			}
			return err
		})
		mkAwaitAll(in, int(replicas), "to be adopted", func(wl *kueue.Workload) bool { return state.MayRun(wl) && len(wl.OwnerReferences) == 1 })
	}
	mkQueue(second, 1, "")
	scale(2, second)
	mkQueue(first, 1, "")
	scale(3, second)
	mkQueue(second, 1, "stopPolicy: HoldAndDrain,")
	scale(3, first)
	mkAwaitEmpty(second)
	scale(1, first)
}

func TestMultiKueueLeavesAloneWhatRanBeforeItsCheck(t *testing.T) {
	t.Parallel()
	manager, first, _ := mkSetup(t, "")
	mkQueue(first, 1, "")
	manager.Must(harness.Update(manager.Env, manager.Namespace, func(cq *kueue.ClusterQueue) { cq.Spec.AdmissionChecksStrategy = nil }))
	manager.Eventually("the queue to have no check", func() error {
		if cq := harness.Get[*kueue.ClusterQueue](manager.Env, manager.Namespace); len(cq.Status.Conditions) == 0 || cq.Status.Conditions[0].ObservedGeneration != cq.Generation {
			return fmt.Errorf("its status is %+v", cq.Status)
		}
		return nil
	})
	mkPod(manager, "p", 0)
	mkSubmit(manager, "j", "")
	mkAwaitAll(manager, 2, "to be admitted", state.MayRun)
	mkQueue(manager, 10, "admissionChecksStrategy: {admissionChecks: [{name: $NS}]},")
	mkAwaitAll(manager, 2, "to stay", func(wl *kueue.Workload) bool {
		return state.MayRun(wl) && mkSays("before its queue had this check")(wl)
	})
	if sent := harness.List[*kueue.Workload](first.Env); len(sent) > 0 {
		t.Errorf("%s was sent", sent[0].Name)
	}
}

// It runs alone, since any other test's connection would be watching the worker's Jobs already.
func TestMultiKueueFindsAJobThatNothingLeadsTo(t *testing.T) {
	first := harness.NewWorkers(t)[1]
	const job = `{apiVersion: batch/v1, kind: Job, metadata: {name: %s, labels: {kueue.x-k8s.io/multikueue-origin: multikueue, %s}},
  spec: {suspend: true, template: {spec: {restartPolicy: Never, %s}}}}`
	first.MustApply(fmt.Sprintf(job, "child", "", mkContainers))
	first.MustApply(fmt.Sprintf(job, "orphan", "kueue.x-k8s.io/prebuilt-workload-name: gone", mkContainers))
	mkSetup(t, "") // a new connection searches at once
	harness.AwaitGone[*batchv1.Job](first.Env, "orphan")
	harness.Get[*batchv1.Job](first.Env, "child")
}
