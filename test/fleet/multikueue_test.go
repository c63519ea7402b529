package fleet

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/status"
	"fairlead.dev/fairlead/test/harness"
)

const mkKind = "apiVersion: kueue.x-k8s.io/v1beta2, kind: "

// mkQueue gives a member a queue with room for some CPUs.
func mkQueue(m *harness.Member, cpus int, fields string) {
	m.T.Helper()
	m.MustApply(fmt.Sprintf(`{%[1]sClusterQueue, metadata: {name: $NS}, spec: {namespaceSelector: {}, %[3]s
  resourceGroups: [{coveredResources: [cpu], flavors: [{name: $NS, resources: [{name: cpu, nominalQuota: %[2]d}]}]}]}}
---
{%[1]sLocalQueue, metadata: {name: q}, spec: {clusterQueue: $NS}}`, mkKind, cpus, fields))
}

func mkName(worker *harness.Member) string { return worker.Namespace + "-" + worker.Name }

// mkSetup makes member1 the manager of the two others, which have no room yet. flavor is added to all flavors.
// Parallel tests thus also show that MultiKueueClusters which lead to one cluster leave each other's jobs alone.
func mkSetup(t *testing.T, flavor string) (manager, first, second *harness.Member) {
	members := harness.NewWorkers(t)
	manager = members[0]
	manager.MustApply(`{` + mkKind + `MultiKueueConfig, metadata: {name: $NS}, spec: {clusters: [$NS-member2, $NS-member3]}}
---
{` + mkKind + `AdmissionCheck, metadata: {name: $NS}, spec: {controllerName: kueue.x-k8s.io/multikueue, parameters: {apiGroup: kueue.x-k8s.io, kind: MultiKueueConfig, name: $NS}}}
---
{` + mkKind + `ResourceFlavor, metadata: {name: $NS}, spec: {nodeLabels: {only: on-the-manager}, ` + flavor + `}}`)
	mkQueue(manager, 10, "admissionChecksStrategy: {admissionChecks: [{name: $NS}]},")
	for _, worker := range members[1:] {
		worker.MustApply("{" + mkKind + "ResourceFlavor, metadata: {name: $NS}, spec: {nodeLabels: {kubernetes.io/os: linux}, " + flavor + "}}")
		mkQueue(worker, 0, "")
		kubeconfig, err := os.ReadFile(worker.Relayed)
		manager.Must(err)
		harness.Create(manager.Env, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: status.DefaultNamespace, Name: mkName(worker)}, Data: map[string][]byte{"kubeconfig": kubeconfig}})
		manager.MustApply(fmt.Sprintf("{%sMultiKueueCluster, metadata: {name: %[2]s}, spec: {clusterSource: {kubeConfig: {location: %[2]s}}}}", mkKind, mkName(worker)))
	}
	mkAwaitCheck(manager, "Active")
	return manager, members[1], members[2]
}

func mkAwaitCheck(manager *harness.Member, reason string) {
	manager.T.Helper()
	harness.Await(manager.Env, manager.Namespace, "to be "+reason, func(c *kueue.AdmissionCheck) bool {
		return len(c.Status.Conditions) > 0 && c.Status.Conditions[0].Reason == reason
	})
}

func mkSubmit(manager *harness.Member, name, fields string) {
	manager.T.Helper()
	manager.MustApply(fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: %s, labels: {kueue.x-k8s.io/queue-name: q}}, spec: {%s
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: app, resources: {requests: {cpu: 100m}}}]}}}}`, name, fields))
}

func mkAwaitWorkload(m *harness.Member, job, what string, holds func(*kueue.Workload) bool) (found *kueue.Workload) {
	m.T.Helper()
	harness.AwaitList(m.Env, "", "of "+job+" "+what+" in "+m.Name, func(all []*kueue.Workload) bool {
		return slices.ContainsFunc(all, func(wl *kueue.Workload) bool {
			found = wl
			return strings.HasPrefix(wl.Name, "job-"+job+"-") && holds(wl)
		})
	})
	return found
}

func mkSays(text string) func(*kueue.Workload) bool {
	return func(wl *kueue.Workload) bool {
		return strings.Contains(fmt.Sprint(wl.Status.AdmissionChecks, wl.Status.Conditions), text)
	}
}

// mkAwaitRun returns the job's pod in a worker, once the manager shows it as ready.
func mkAwaitRun(manager, worker *harness.Member, job string) string {
	manager.T.Helper()
	mkAwaitWorkload(manager, job, "to be admitted by "+worker.Name, func(wl *kueue.Workload) bool { return state.MayRun(wl) && wl.Status.ClusterName == mkName(worker) })
	pods := harness.AwaitList(worker.Env, "job-name="+job, "to run in "+worker.Name, func(pods []*corev1.Pod) bool {
		return len(pods) == 1 && pods[0].Status.Phase == corev1.PodRunning && pods[0].DeletionTimestamp == nil
	})
	harness.Await(manager.Env, job, "to show its pod", func(j *batchv1.Job) bool {
		return j.Status.Active == 1 && j.Status.Ready != nil && *j.Status.Ready == 1
	})
	return pods[0].Name
}

func mkAwaitEmpty(worker *harness.Member) {
	worker.T.Helper()
	harness.AwaitList(worker.Env, "", "to leave "+worker.Name, func(all []*kueue.Workload) bool { return len(all) == 0 })
	harness.AwaitList(worker.Env, "", "to leave "+worker.Name, func(all []*batchv1.Job) bool { return len(all) == 0 })
}

func mkComplete(manager, worker *harness.Member, job, pod string) {
	manager.T.Helper()
	worker.Exit(pod, 0)
	harness.Await(manager.Env, job, "to complete", func(j *batchv1.Job) bool { return j.Status.CompletionTime != nil && j.Status.Succeeded == 1 })
	mkAwaitWorkload(manager, job, "to finish", state.Finished)
}

func TestMultiKueueLifeOfAJob(t *testing.T) {
	t.Parallel()
	manager, first, second := mkSetup(t, "")
	mkSubmit(manager, "train", "")
	mkAwaitWorkload(manager, "train", "to say why it waits", mkSays(mkName(second)+": "))

	mkQueue(second, 1, "")
	mkAwaitRun(manager, second, "train")
	mkAwaitEmpty(first)

	// A worker that evicts the job loses it.
	mkQueue(first, 1, "")
	mkQueue(second, 1, "stopPolicy: HoldAndDrain,")
	mkAwaitRun(manager, first, "train")
	mkAwaitEmpty(second)

	// So does one whose manager evicts it, and the quota here comes back only then.
	name := mkAwaitWorkload(manager, "train", "to exist", state.MayRun).Name
	manager.Must(harness.Update(manager.Env, name, func(wl *kueue.Workload) { wl.Spec.Active = new(false) }))
	mkAwaitWorkload(manager, "train", "to give up its quota", func(wl *kueue.Workload) bool { return !state.Reserved(wl) })
	propAbsent[*batchv1.Job](first.Env, "train")
	manager.Must(harness.Update(manager.Env, name, func(wl *kueue.Workload) { wl.Spec.Active = new(true) }))

	mkComplete(manager, first, "train", mkAwaitRun(manager, first, "train"))
	mkAwaitEmpty(first)
	if pods := harness.List[*corev1.Pod](manager.Env); len(pods) > 0 {
		t.Errorf("the manager ran %s itself", pods[0].Name)
	}
}

func TestMultiKueueStartsEachJobOnce(t *testing.T) {
	t.Parallel()
	manager, first, second := mkSetup(t, "")
	mkQueue(first, 1, "")
	mkQueue(second, 1, "")
	// A worker's own job of the same name is in the way there, and is left alone.
	first.MustApply("{apiVersion: batch/v1, kind: Job, metadata: {name: j0}, spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: c, image: own}]}}}}")
	const jobs = 5
	for i := range jobs {
		mkSubmit(manager, "j"+strconv.Itoa(i), "")
	}
	for i := range jobs {
		name, chosen, other := "j"+strconv.Itoa(i), first, second
		if mkAwaitWorkload(manager, name, "to be admitted", state.MayRun).Status.ClusterName == mkName(second) {
			chosen, other = second, first
		}
		mkAwaitRun(manager, chosen, name)
		if pods := harness.List[*corev1.Pod](other.Env, "job-name="+name); len(pods) > 0 {
			t.Errorf("%s also started in %s", name, other.Name)
		}
		manager.Must(harness.Delete[*batchv1.Job](manager.Env, name))
	}
	mkAwaitEmpty(second)
	harness.AwaitList(first.Env, "", "to be only the worker's own", func(all []*batchv1.Job) bool {
		return len(all) == 1 && all[0].Spec.Template.Spec.Containers[0].Image == "own"
	})
}

func TestMultiKueueLeavesTopologyToTheWorker(t *testing.T) {
	t.Parallel()
	manager, first, second := mkSetup(t, "topologyName: $NS")
	for _, m := range []*harness.Member{manager, first, second} {
		m.MustApply("{" + mkKind + "Topology, metadata: {name: $NS}, spec: {levels: [{nodeLabel: kubernetes.io/hostname}]}}")
	}
	mkQueue(first, 1, "")
	mkSubmit(manager, "near", "")
	if pod := harness.Get[*corev1.Pod](first.Env, mkAwaitRun(manager, first, "near")); pod.Spec.NodeSelector[corev1.LabelHostname] == "" {
		t.Errorf("the pod was not placed by topology: %v", pod.Spec.NodeSelector)
	}
}

func TestMultiKueueRefusals(t *testing.T) {
	t.Parallel()
	manager, first, _ := mkSetup(t, "")
	mkSubmit(manager, "foreign", "managedBy: example.com/other,")
	mkAwaitWorkload(manager, "foreign", "to be rejected", mkSays("spec.managedBy must be kueue.x-k8s.io/multikueue"))

	if old := harness.Get[*v1beta1.MultiKueueCluster](manager.Env, mkName(first)); old.Spec.KubeConfig.Location != mkName(first) {
		t.Errorf("v1beta1 shows %+v", old.Spec)
	}
	propRefused(t, manager.Apply("{"+mkKind+"MultiKueueConfig, metadata: {name: $NS}, spec: {quotaManagement: Automated}}"), "spec.quotaManagement: Forbidden")
	const cluster = "{" + mkKind + "MultiKueueCluster, metadata: {name: $NS}, spec: {clusterSource: {%s}}}"
	propRefused(t, manager.Apply(fmt.Sprintf(cluster, "clusterProfileRef: {name: a}")), "spec.clusterSource.clusterProfileRef: Forbidden")
	manager.MustApply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NS}, rules: [{apiGroups: [kueue.x-k8s.io], resources: [multikueueclusters], verbs: ["*"]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: $NS}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: $NS}, subjects: [{kind: User, name: $NS}]}`)
	editor := manager.As(manager.Namespace)
	manager.Eventually("the editor to be refused the Secret", func() error {
		if err := editor.Apply(fmt.Sprintf(cluster, "kubeConfig: {location: "+mkName(first)+"}")); !strings.Contains(fmt.Sprint(err), "allowed to get that Secret") {
			return fmt.Errorf("the answer is %q", fmt.Sprint(err))
		}
		return nil
	})

	harness.Create(manager.Env, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: status.DefaultNamespace, Name: manager.Namespace}, StringData: map[string]string{"kubeconfig": `{apiVersion: v1, kind: Config,
current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}], clusters: [{name: c, cluster: {server: "` + first.Config.Host + `"}}], users: [{name: u, user: {exec: {command: "false"}}}]}`}})
	manager.MustApply(fmt.Sprintf(cluster, "kubeConfig: {location: $NS}"))
	harness.Await(manager.Env, manager.Namespace, "to refuse a kubeconfig that runs a program", func(c *kueue.MultiKueueCluster) bool {
		active := meta.FindStatusCondition(c.Status.Conditions, kueue.ConditionActive)
		return active != nil && active.Reason == "BadKubeConfig" && strings.Contains(active.Message, "user.exec")
	})
}

func TestMultiKueueLosesAWorkerAndGetsItBack(t *testing.T) {
	manager, first, second := mkSetup(t, "")
	mkQueue(first, 1, "")
	mkQueue(second, 1, "")
	const settings = "multiKueue: {workerLostTimeout: 4s, dispatcherName: kueue.x-k8s.io/multikueue-dispatcher-incremental, incrementalDispatcherConfig: {stepSize: 1}}"
	manager.Reconfigure(settings)
	mkSubmit(manager, "long", "")
	pod := mkAwaitRun(manager, first, "long")

	manager.Reconfigure(settings)
	mkSubmit(manager, "later", "")
	mkComplete(manager, first, "later", mkAwaitRun(manager, first, "later"))
	if again := mkAwaitRun(manager, first, "long"); again != pod {
		t.Fatalf("a restart of the manager replaced %s with %s", pod, again)
	}

	first.Hang()
	pod = mkAwaitRun(manager, second, "long")
	mkAwaitCheck(manager, "SomeActiveClusters")
	stale := harness.Get[*batchv1.Job](first.Env, "long")

	// A job is waiting for the worker when it returns.
	mkQueue(second, 0, "")
	mkSubmit(manager, "next", "")
	mkAwaitWorkload(manager, "next", "to have quota", state.Reserved)
	manager.MustApply("{" + mkKind + "MultiKueueConfig, metadata: {name: $NS}, spec: {clusters: [$NS-member2]}}")
	events, err := first.Clientset.BatchV1().Jobs(first.Namespace).Watch(first.Ctx, metav1.ListOptions{ResourceVersion: stale.ResourceVersion, TimeoutSeconds: new(int64(180))})
	first.Must(err)
	defer events.Stop()
	first.Restore()
	mkAwaitRun(manager, first, "next")
	for event := range events.ResultChan() {
		if job := event.Object.(*batchv1.Job); job.Name == "next" {
			t.Fatal("a job was sent before the stale one was deleted")
		} else if job.Name == "long" && event.Type == "DELETED" {
			break
		}
	}
	mkComplete(manager, second, "long", pod)
}

func TestMultiKueueKeepsALostWorkersJobWhileEvictionsAreStopped(t *testing.T) {
	manager, first, _ := mkSetup(t, "")
	mkQueue(first, 1, "")
	manager.MustCLI("evictions", "stop")
	t.Cleanup(func() { manager.MustCLI("evictions", "resume") })
	manager.Reconfigure("multiKueue: {workerLostTimeout: 1ms}")
	mkAwaitCheck(manager, "Active")
	mkSubmit(manager, "long", "")
	pod := mkAwaitRun(manager, first, "long")

	first.CutOff()
	mkAwaitCheck(manager, "SomeActiveClusters")
	first.Restore()
	mkAwaitCheck(manager, "Active")
	mkComplete(manager, first, "long", pod)
}
