package e2e

import (
	"fmt"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/test/harness"
)

// queuedLife is what a job of some kind looks like at each stage.
type queuedLife struct {
	apiVersion, kind, spec string
	sets                   string
	suspend, selector      workload.Path
	running, done          string
}

func queuedKubeflow(version, kind, prefix string) queuedLife {
	return queuedLife{
		"kubeflow.org/" + version, kind, prefix + "ReplicaSpecs: {Worker: {replicas: 2, template: $POD}}", "worker=2",
		"spec.runPolicy.suspend", workload.Path("spec." + prefix + "ReplicaSpecs.Worker.template.spec.nodeSelector"),
		`{replicaStatuses: {Worker: {active: 2}}, conditions: [{type: Running, status: "True"}]}`, `{conditions: [{type: Succeeded, status: "True"}]}`,
	}
}

const (
	queuedRay    = "headGroupSpec: {template: $POD}, workerGroupSpecs: [{groupName: w, replicas: 2, template: $POD}]"
	queuedJobSet = "replicatedJobs: [{name: w, replicas: 2, template: {spec: {parallelism: 2, template: $POD}}}]"
)

var queuedLives = []queuedLife{
	{
		"jobset.x-k8s.io/v1alpha2", "JobSet", queuedJobSet, "w=4", "spec.suspend", "spec.replicatedJobs[0].template.spec.template.spec.nodeSelector",
		"{replicatedJobsStatus: [{name: w, active: 2, ready: 2}]}", `{conditions: [{type: Completed, status: "True"}]}`,
	},
	queuedKubeflow("v2beta1", "MPIJob", "mpi"), queuedKubeflow("v1", "PyTorchJob", "pytorch"), queuedKubeflow("v1", "XGBoostJob", "xgb"),
	queuedKubeflow("v1", "PaddleJob", "paddle"), queuedKubeflow("v1", "JAXJob", "jax"), queuedKubeflow("v1", "TFJob", "tf"),
	{
		"trainer.kubeflow.org/v1alpha1", "TrainJob", "runtimeRef: {name: runtime}", "w=4", "spec.suspend",
		"spec.runtimePatches[0].trainingRuntimeSpec.template.spec.replicatedJobs[0].template.spec.template.spec.nodeSelector",
		"{jobsStatus: [{name: w, active: 2, ready: 2}]}", `{conditions: [{type: Complete, status: "True"}]}`,
	},
	{"ray.io/v1", "RayCluster", queuedRay, "head=1 w=2", "spec.suspend", "spec.headGroupSpec.template.spec.nodeSelector", "{state: ready}", ""},
	{
		"ray.io/v1", "RayJob", "shutdownAfterJobFinishes: true, rayClusterSpec: {" + queuedRay + "}", "head=1 w=2 submitter=1", "spec.suspend", "spec.submitterPodTemplate.spec.nodeSelector",
		"{jobDeploymentStatus: Running, rayClusterStatus: {state: ready}}", "{jobDeploymentStatus: Complete, jobStatus: SUCCEEDED}",
	},
	{
		"ray.io/v1", "RayService", "rayClusterConfig: {" + queuedRay + "}", "head=1 w=2", "spec.rayClusterConfig.suspend",
		"spec.rayClusterConfig.workerGroupSpecs[0].template.spec.nodeSelector", `{conditions: [{type: Ready, status: "True"}]}`, "",
	},
	{
		"workload.codeflare.dev/v1beta2", "AppWrapper", "components: [{template: {apiVersion: batch/v1, kind: Job, spec: {parallelism: 2, template: $POD}}}]",
		"appwrapper-0=2", "spec.suspend", "spec.components[0].podSetInfos[0].nodeSelector",
		`{conditions: [{type: QuotaReserved, status: "True"}, {type: PodsReady, status: "True"}]}`, "{phase: Succeeded}",
	},
	{
		"sparkoperator.k8s.io/v1beta2", "SparkApplication", "driver: {cores: 1, memory: 1g}, executor: {instances: 1, cores: 1}", "driver=1 executor=1",
		"spec.suspend", "spec.executor.nodeSelector", "{applicationState: {state: RUNNING}, executorState: {a: RUNNING}}", "{applicationState: {state: COMPLETED}}",
	},
}

// live takes a job through admission, eviction, a second admission and its end.
func (life queuedLife) live(k looseKind) {
	name := strings.ToLower(life.kind)
	if created := k.mustCreate(name+", labels: {$Q}", life.spec); life.suspend.Get(created.Object) != true {
		k.T.Fatalf("it was stored unsuspended: %v", created.Object)
	}
	wl := k.awaitAdmitted(name)
	var sets []string
	for _, set := range wl.Spec.PodSets {
		sets = append(sets, fmt.Sprint(set.Name, "=", set.Count))
	}
	if got := strings.Join(sets, " "); got != life.sets {
		k.T.Errorf("its pod sets are %s, want %s", got, life.sets)
	}
	k.awaitAt(name, life.suspend, "false")
	k.awaitAt(name, life.selector, "map[pool:spot]")
	k.setStatus(name, life.running)
	k.awaitCondition(name, kueue.WorkloadPodsReady, kueue.ReasonStarted)

	k.setActive(wl.Name, false)
	k.awaitAt(name, life.suspend, "true")
	if !state.Reserved(k.awaitWorkload(name, "that is evicted", state.Evicted)) {
		k.T.Error("its quota was given up while it had pods")
	}
	k.setStatus(name, "{}")
	k.awaitCondition(name, kueue.WorkloadRequeued, kueue.ReasonDeactivated)
	k.awaitAt(name, life.selector, "<nil>")
	k.setActive(wl.Name, true)
	k.awaitAt(name, life.suspend, "false")
	if k.awaitAdmitted(name).UID != wl.UID {
		k.T.Error("its Workload was replaced")
	}
	if life.done != "" {
		k.setStatus(name, life.done)
		k.awaitCondition(name, kueue.WorkloadFinished, kueue.ReasonSucceeded)
	}
}

// Every CRD here is installed after the manager has started.
func queuedKinds(r queuedRig) {
	r.queue("q", `resourceGroups: [{coveredResources: [cpu, memory], flavors: [{name: $NS-spot, resources: [{name: cpu, nominalQuota: 100}, {name: memory, nominalQuota: 100Gi}]}]}]`)
	r.define("trainer.kubeflow.org/v1alpha1", "ClusterTrainingRuntime", apiextensionsv1.ClusterScoped).mustCreate("runtime", "template: {spec: {"+queuedJobSet+"}}")
	kinds := map[string]looseKind{}
	for _, life := range queuedLives {
		kinds[life.kind] = r.define(life.apiVersion, life.kind, apiextensionsv1.NamespaceScoped)
	}
	r.T.Run("each", func(t *testing.T) {
		for _, life := range queuedLives {
			t.Run(life.kind, func(t *testing.T) {
				k := kinds[life.kind]
				k.Env = k.With(t)
				life.live(k)
			})
		}
	})
	_, err := kinds["RayJob"].create("bad, labels: {$Q}", "rayClusterSpec: {"+queuedRay+"}")
	r.wantRefusal(err, "spec.shutdownAfterJobFinishes")
	_, err = kinds["JobSet"].create("bad, labels: {$Q}", strings.Replace(queuedJobSet, "$POD", "{spec: {containers: [{resources: {requests: {cpu: -1}}}]}}", 1))
	r.wantRefusal(err, "spec.replicatedJobs[0].template.spec.template")
	queuedRestartIsChargedAgain(kinds["JobSet"])
	queuedAutoscaler(kinds["RayJob"], kinds["RayCluster"])

	// A kind that is removed takes its Workloads along, and can come back.
	crd, last := kinds["RayService"].resource.Name(), r.awaitAdmitted("rayservice")
	r.Must(harness.Delete[*apiextensionsv1.CustomResourceDefinition](r.Env, crd))
	harness.AwaitGone[*apiextensionsv1.CustomResourceDefinition](r.Env, crd)
	harness.AwaitList(r.Env, kueue.JobUIDLabel+"="+last.Labels[kueue.JobUIDLabel], "to hold no quota", func(left []*kueue.Workload) bool {
		return len(left) == 0 || state.Finished(left[0])
	})
	r.define("ray.io/v1", "RayService", apiextensionsv1.NamespaceScoped).mustCreate("again, labels: {$Q}", "rayClusterConfig: {"+queuedRay+"}")
	r.awaitAdmitted("again")
}

func queuedChildOf(owner *kube.Unstructured) string {
	return fmt.Sprintf("ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s, controller: true}]", owner.GetAPIVersion(), owner.GetKind(), owner.GetName(), owner.GetUID())
}

func queuedRestartIsChargedAgain(k looseKind) {
	k.queue("small", quotaOfCPU("spot=4"))
	parent := k.mustCreate("restarts, labels: {~/queue-name: small}", queuedJobSet)
	k.awaitAt("restarts", "spec.suspend", "false")
	k.MustApply(queuedJob("child, labels: {~/queue-name: small}, " + queuedChildOf(parent)))
	k.setStatus("restarts", "{replicatedJobsStatus: [{name: w, active: 1, succeeded: 1}]}")
	k.awaitLoad("small", "pending=0 reserving=1 admitted=1 reserved=2 used=2 borrowed=0")
	k.setStatus("restarts", "{restarts: 1, replicatedJobsStatus: [{name: w, active: 2}]}")
	k.awaitLoad("small", "pending=0 reserving=1 admitted=1 reserved=4 used=4 borrowed=0")
	k.wantSuspended("child", false)
}

func queuedAutoscaler(jobs, clusters looseKind) {
	job := jobs.mustCreate(`scales, labels: {$Q}, annotations: {~/elastic-job: "true"}`, "shutdownAfterJobFinishes: true, rayClusterSpec: {enableInTreeAutoscaling: true, "+queuedRay+"}")
	jobs.awaitAt("scales", "spec.suspend", "false")
	jobs.awaitAt("scales", "spec.rayClusterSpec.headGroupSpec.template.spec.schedulingGates[0].name", kueue.ElasticJobGate)
	clusters.mustCreate("made, labels: {$Q}, "+queuedChildOf(job), queuedRay)
	jobs.setStatus("scales", "{jobDeploymentStatus: Running, rayClusterName: made}")
	for _, workers := range []int32{3, 5} {
		clusters.patch("made", fmt.Sprintf("spec: {workerGroupSpecs: [{groupName: w, replicas: %d}]}", workers))
		jobs.awaitWorkload("scales", "that has grown", func(wl *kueue.Workload) bool { return state.MayRun(wl) && wl.Spec.PodSets[1].Count == workers })
	}
	clusters.awaitAt("made", "spec.suspend", "<nil>")
}

func queuedAsConfigured(r queuedRig) {
	r.queue("q", quotaOfCPU("spot=9"))
	queuedLife{
		kind: "Render", spec: "roles: [{name: paint, size: 2, pod: $POD}]", sets: "paint=2",
		suspend: "spec.hold", selector: "spec.roles[0].pod.spec.nodeSelector", running: "{running: 2}", done: "{phase: Done}",
	}.live(r.define("example.com/v1", "Render", apiextensionsv1.NamespaceScoped))

	r.MustApply(queuedJob("unlabelled, labels: {team: red}"))
	r.wantSuspended("unlabelled", true)
	r.awaitWorkload("unlabelled", "with its label", func(wl *kueue.Workload) bool { return wl.Labels["team"] == "red" })
	elsewhere := queuedRig{quotaRig{r.Sandbox.Env(r.T, "elsewhere")}}
	elsewhere.MustApply(queuedJob("ignored, labels: {$Q}"))
	elsewhere.wantSuspended("ignored", false)

	// The child of another controller's job gets no Workload, and does not run ahead of its parent's.
	flow := r.define("example.com/v1", "Flow", apiextensionsv1.NamespaceScoped).mustCreate("flow, labels: {$Q}", "")
	r.MustApply(queuedJob("step, " + queuedChildOf(flow)))
	step := harness.Await(r.Env, "step", "to be suspended", func(job *batchv1.Job) bool { return *job.Spec.Suspend })

	r.MustApply(queuedJob(`slow, labels: {$Q, ~/max-exec-time-seconds: "1"}`))
	harness.AwaitGone[*batchv1.Job](r.Env, "slow")
	if own := harness.List[*kueue.Workload](r.Env, kueue.JobUIDLabel+"="+string(step.UID)); len(own) > 0 {
		r.T.Errorf("the child has the Workload %s", own[0].Name)
	}
}
