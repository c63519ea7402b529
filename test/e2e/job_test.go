package e2e

import (
	"errors"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/test/harness"
)

func TestJobCompletesAndKeepsItsCounts(t *testing.T) {
	r := newJobRig(t)
	r.submit(`tasks: [{name: m, replicas: 1, $POD}, {name: w, replicas: 2, $POD}]`)
	r.awaitRunning(3, 0)
	group, pod := r.group(), r.pod("w-1")
	r.want("the gang", []any{group.Spec.MinMember, group.Spec.MinTaskMember, group.Spec.MinResources.Cpu()}, "[3 map[m:1 w:2] 3]")
	r.want("the pod's labels", pod.Labels, "map[volcano.sh/job-name:j volcano.sh/job-namespace:"+r.Namespace+
		" volcano.sh/queue-name:default volcano.sh/task-index:1 volcano.sh/task-spec:w]")
	r.want("the pod's annotations", pod.Annotations, "map[scheduling.k8s.io/group-name:"+group.Name+" volcano.sh/job-name:j volcano.sh/job-retry-count:0"+
		" volcano.sh/job-version:0 volcano.sh/queue-name:default volcano.sh/task-index:1 volcano.sh/task-spec:w volcano.sh/template-uid:j-w]")

	for _, name := range []string{"j-m-0", "j-w-0", "j-w-1"} {
		r.Exit(name, 0)
	}
	var phases []batchv1alpha1.JobPhase
	for _, condition := range r.awaitPhase(batchv1alpha1.JobCompleted).Status.Conditions {
		phases = append(phases, condition.Status)
	}
	r.want("the history", phases, "[Pending Running Completed]")
	harness.AwaitGone[*schedulingv1beta1.PodGroup](r.Env, group.Name)

	r.evict("w-0")
	r.command(busv1alpha1.ResumeJobAction)
	r.awaitEvent("ResumeJob does not apply to a Job that is Completed")
	r.want("the successes", r.job().Status.Succeeded, "3")
}

func TestJobFailsAndExpires(t *testing.T) {
	r := newJobRig(t)
	r.submit(`ttlSecondsAfterFinished: 1, tasks: [{name: w, replicas: 1, $POD}]`)
	r.awaitRunning(1, 0)
	r.Exit("j-w-0", 1)
	r.awaitEvent("0 pods of task w succeeded")
	harness.AwaitGone[*batchv1alpha1.Job](r.Env, "j")
}

func TestJobHasNoPodsUntilAdmitted(t *testing.T) {
	r := newJobRig(t)
	r.MustApply(`{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: $NS}, spec: {capability: {cpu: 1}}}`)
	r.submit(`queue: $NS, tasks: [{name: w, replicas: 2, $POD}]`)
	r.awaitPhase(batchv1alpha1.JobPending)
	r.want("the pods", r.podUIDs(), "map[]")
	r.MustApply(`{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: $NS}, spec: {capability: {cpu: 2}}}`)
	r.awaitRunning(2, 0)
}

func TestJobDependsOn(t *testing.T) {
	r := newJobRig(t)
	r.submit(`minAvailable: 1, tasks: [{name: m, replicas: 1, dependsOn: {name: [w]}, $POD},
		{name: w, replicas: 1, template: {metadata: {annotations: {` + kubelet.Pending + `: "true"}}, $SPEC}}]`)
	r.await("to wait", func(s batchv1alpha1.JobStatus) bool { return s.Pending == 1 && s.State.Message == "Task m waits for w" })
	r.want("the number of pods", len(r.podUIDs()), "1")
	harness.Annotate[*corev1.Pod](r.Env, "j-w-0", kubelet.Pending, "false")
	r.awaitRunning(2, 0)
}

func TestJobScales(t *testing.T) {
	r := newJobRig(t)
	r.submit(`plugins: {svc: []}, policies: [{event: PodEvicted, action: TerminateJob}], tasks: [{name: w, replicas: 2, $POD}]`)
	first := r.awaitRunning(2, 0)
	for _, c := range []struct {
		replicas int32
		want     string
		dropped  []string
	}{{3, "[3 3 3]", nil}, {1, "[1 1 1]", []string{"w-1"}}} {
		r.Must(harness.Update(r.Env, "j", func(job *batchv1alpha1.Job) {
			job.Spec.MinAvailable, job.Spec.Tasks[0].Replicas, job.Spec.Tasks[0].MinAvailable = c.replicas, c.replicas, &c.replicas
		}))
		r.wantReplaced(first, r.awaitRunning(c.replicas, 0), c.dropped...)
		group, hosts := r.group(), harness.Get[*corev1.ConfigMap](r.Env, "j-svc")
		r.want("the sizes", []any{group.Spec.MinMember, group.Spec.MinResources.Cpu(), hosts.Data["VC_W_NUM"]}, c.want)
	}
}

func TestJobVolumes(t *testing.T) {
	r := newJobRig(t)
	const claim = `{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`
	r.submit(`volumes: [{mountPath: /scratch, volumeClaim: ` + claim + `}, {mountPath: /data, volumeClaimName: data}], tasks: [{name: w, replicas: 1, $POD}]`)
	job := r.awaitMessage("PersistentVolumeClaim data does not exist")
	r.MustApply(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: ` + claim + `}`)

	pod, inline := r.pod("w-0"), job.Spec.Volumes[0].VolumeClaimName
	mounted := map[string]string{}
	for _, volume := range pod.Spec.Volumes {
		for _, mount := range pod.Spec.Containers[0].VolumeMounts {
			if mount.Name == volume.Name && volume.PersistentVolumeClaim != nil {
				mounted[mount.MountPath] = volume.PersistentVolumeClaim.ClaimName
			}
		}
	}
	r.want("the mounts", mounted, "map[/data:data /scratch:"+inline+"]")
	r.await("to list its claims", func(s batchv1alpha1.JobStatus) bool {
		return s.State.Message == "" && s.ControlledResources["volume-pvc-"+inline] == inline
	})
	r.command(busv1alpha1.TerminateJobAction)
	r.awaitPhase(batchv1alpha1.JobTerminated)
	r.want("the number of claims", len(harness.List[*corev1.PersistentVolumeClaim](r.Env)), "2")
	r.want("the claim's owner", harness.Get[*corev1.PersistentVolumeClaim](r.Env, inline).OwnerReferences[0].UID, string(job.UID))
}

func TestJobResumesWithoutSpendingRetries(t *testing.T) {
	r := newJobRig(t)
	r.submit(`policies: [{event: PodEvicted, action: TerminateJob}], tasks: [{name: w, replicas: 2, $POD}]`)
	first := r.awaitRunning(2, 0)
	r.Exit("j-w-0", 0)
	r.awaitRunning(1, 0)
	for range 4 {
		r.command(busv1alpha1.AbortJobAction)
		r.awaitPhase(batchv1alpha1.JobAborted)
		r.command(busv1alpha1.ResumeJobAction)
		r.wantReplaced(first, r.awaitRunning(1, 0), "w-1")
	}
}

func TestJobCommandsRunInOrderOnTheirOwnTarget(t *testing.T) {
	r := newJobRig(t)
	r.submit(`tasks: [{name: w, replicas: 1, $POD}]`)
	r.awaitRunning(1, 0)
	job := r.job()
	predecessor := job.DeepCopy()
	predecessor.UID = "gone"
	r.commandTo(predecessor, busv1alpha1.TerminateJobAction)
	for range 3 {
		r.commandTo(job, busv1alpha1.AbortJobAction)
		r.commandTo(job, busv1alpha1.ResumeJobAction)
	}
	r.await("to run after all six", func(s batchv1alpha1.JobStatus) bool { return s.Version == 6 && s.Running == 1 })
	r.want("the Commands left", len(harness.List[*busv1alpha1.Command](r.Env)), "0")
}

func TestJobCommandOutlastsFailingWrites(t *testing.T) {
	r := newJobRig(t)
	r.submit(`tasks: [{name: w, replicas: 1, $POD}]`)
	r.awaitRunning(1, 0)
	r.MustApply(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: $NS}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
    resourceRules: [{apiGroups: [batch.volcano.sh], apiVersions: ["*"], resources: [jobs/status], operations: [UPDATE]}]
  validations: [{expression: "false", message: frozen-$NS}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: $NS}
spec: {policyName: $NS, validationActions: [Deny]}`)
	r.Eventually("the policy to take effect", func() error {
		if harness.UpdateStatus(r.Env, "j", func(*batchv1alpha1.Job) {}) == nil {
			return errors.New("the status can still be written")
		}
		return nil
	})
	r.command(busv1alpha1.AbortJobAction)
	r.Eventually("the manager to be refused", func() error {
		if !strings.Contains(r.ManagerLog(), "frozen-"+r.Namespace) {
			return errors.New("its log does not say so")
		}
		return nil
	})
	r.want("the Commands that would outlast a crash", len(harness.List[*busv1alpha1.Command](r.Env)), "1")
	r.want("the pod's deletion, ahead of the decision", r.pod("w-0").DeletionTimestamp, "<nil>")
	r.Must(harness.Delete[*admissionv1.ValidatingAdmissionPolicyBinding](r.Env, r.Namespace))
	r.awaitPhase(batchv1alpha1.JobAborted)
	harness.AwaitList(r.Env, "", "to be gone", func(commands []*busv1alpha1.Command) bool { return len(commands) == 0 })
}

func TestJobRemembersSuccessesOnARemovedNode(t *testing.T) {
	r := newJobRig(t)
	r.submit(`tasks: [{name: w, replicas: 2, $POD}]`)
	r.awaitRunning(2, 0)
	r.Exit("j-w-0", 0)
	node := harness.Await(r.Env, "j-w-0", "to succeed", func(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodSucceeded }).Spec.NodeName
	// Kubernetes does the same with a removed node's pods, a minute later.
	r.Must(harness.Delete[*corev1.Node](r.Env, node))
	r.Must(r.Clientset.CoreV1().Pods(r.Namespace).DeleteCollection(r.Ctx, *metav1.NewDeleteOptions(0), metav1.ListOptions{}))

	spare := r.Nodes(1)[0]
	harness.Await(r.Env, "j-w-1", "to run alone", func(pod *corev1.Pod) bool { return pod.Spec.NodeName == spare })
	r.Exit("j-w-1", 0)
	r.want("the successes", r.awaitPhase(batchv1alpha1.JobCompleted).Status.Succeeded, "2")
	r.want("the number of pods", len(r.podUIDs()), "1")
}

func TestJobWaitsOutARefusal(t *testing.T) {
	r := newJobRig(t)
	r.submit(`tasks: [{name: w, replicas: 3, template: {spec: {serviceAccountName: late, containers: [{name: main, image: app}]}}}]`)
	r.want("the phase", r.awaitMessage(`serviceaccount "late" not found`).Status.State.Phase, "Pending")
	r.MustApply(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: late}}`)
	r.awaitRunning(3, 0)
	r.await("to drop the message", func(s batchv1alpha1.JobStatus) bool { return s.State.Message == "" })
}

func TestJobLeavesNamesakesAlone(t *testing.T) {
	r := newJobRig(t)
	r.MustApply(`
{apiVersion: v1, kind: Secret, metadata: {name: j-ssh}, stringData: {mine: "yes"}}
---
{apiVersion: v1, kind: Pod, metadata: {name: j-w-0}, spec: {containers: [{name: main, image: other}]}}`)
	r.submit(`plugins: {ssh: []}, tasks: [{name: w, replicas: 1, $POD}]`)
	r.awaitMessage("Secret j-ssh already exists and does not belong to this Job")
	r.command(busv1alpha1.AbortJobAction)
	r.await("to clean up", func(s batchv1alpha1.JobStatus) bool {
		return s.State.Phase == batchv1alpha1.JobAborted && len(s.ControlledResources) == 0
	})
	r.want("the Secret", string(harness.Get[*corev1.Secret](r.Env, "j-ssh").Data["mine"]), "yes")

	r.Must(harness.Delete[*corev1.Secret](r.Env, "j-ssh"))
	r.command(busv1alpha1.ResumeJobAction)
	r.awaitMessage("Pod j-w-0 already exists and does not belong to this Job")
	r.want("the pod's image", r.pod("w-0").Spec.Containers[0].Image, "other")
	r.evict("w-0")
	r.awaitRunning(1, 0)
}

func TestJobPoliciesCatchUpAfterACrash(t *testing.T) {
	e := harness.New(t)
	e.Nodes(1)
	evicted, failed, idle := jobRig{e, "evicted"}, jobRig{e, "failed"}, jobRig{e, "idle"}
	for _, r := range []jobRig{evicted, failed, idle} {
		r.submit(`plugins: {svc: [], ssh: []}, policies: [{event: PodEvicted, action: RestartJob}, {event: PodFailed, action: RestartPod}],
			tasks: [{name: w, replicas: 2, $POD}]`)
	}
	beforeEviction, beforeFailure := evicted.awaitRunning(2, 0), failed.awaitRunning(2, 0)
	idle.awaitRunning(2, 0)
	versions := func() string {
		return idle.job().ResourceVersion + " " + harness.Get[*corev1.Secret](e, "idle-ssh").ResourceVersion
	}

	e.KillManager()
	atRest := versions()
	evicted.evict("w-0")
	e.Exit("failed-w-1", 1)
	harness.AwaitGone[*corev1.Pod](e, "evicted-w-0")
	e.StartManager()
	evicted.wantReplaced(beforeEviction, evicted.awaitRunning(2, 1), "w-0", "w-1")
	failed.wantReplaced(beforeFailure, failed.awaitRunning(2, 1), "w-1")
	idle.want("the idle Job's resource versions", versions(), atRest)
}
