package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/test/harness"
)

func TestQueuedJobWaitsRunsAndGivesBack(t *testing.T) {
	r := parallelQueuedRig(t)
	r.queue("q", quotaOfCPU("spot=2"))
	r.MustApply(queuedJob("first, labels: {$Q}", "parallelism: 2, completions: 2"))
	pods := r.awaitPods("job-name=first", 2, 0)
	wl := r.awaitCondition("first", kueue.WorkloadPodsReady, kueue.ReasonStarted)
	if pod := pods[0]; pod.Spec.NodeSelector["pool"] != "spot" || pod.Annotations[kueue.WorkloadAnnotation] != wl.Name ||
		pod.Labels[kueue.PodSetLabel] != "main" || pod.Labels[kueue.LocalQueueNameLabel] != "q" || pod.Labels[kueue.ClusterQueueNameLabel] != r.global("q") {
		t.Errorf("the pod was not steered: %+v %v", pod.ObjectMeta, pod.Spec.NodeSelector)
	}

	r.MustApply(queuedJob("second, labels: {$Q}"))
	r.awaitCondition("second", kueue.WorkloadQuotaReserved, kueue.ReasonPending)
	r.Must(r.editJob("second", func(job *batchv1.Job) { job.Spec.Suspend = new(false) }))
	if job := r.wantSuspended("second", true); job.Generation != 1 {
		t.Errorf("the Job was resumed for a moment: its generation is %d", job.Generation)
	}

	r.Exit(pods[0].Name, 0) // its quota is enough for the second
	r.awaitPods("job-name=second", 1, 0)
	r.Exit(pods[1].Name, 0)
	r.awaitWorkload("first", "that has finished", func(wl *kueue.Workload) bool {
		return quotaSays(wl.Status.Conditions, kueue.WorkloadFinished, kueue.ReasonSucceeded, "") && len(wl.Finalizers) == 0
	})
	second := r.awaitAdmitted("second")
	r.Must(harness.Delete[*batchv1.Job](r.Env, "second"))
	harness.AwaitGone[*kueue.Workload](r.Env, second.Name)
	harness.AwaitList(r.Env, "", "to tell the first Job's story", func(events []*corev1.Event) bool {
		return !slices.ContainsFunc([]string{"CreatedWorkload", "Started", "FinishedWorkload"}, func(reason string) bool {
			return !slices.ContainsFunc(events, func(e *corev1.Event) bool { return e.InvolvedObject.Name == "first" && e.Reason == reason })
		})
	})
}

func TestQueuedJobIsPreemptedAndRestored(t *testing.T) {
	r := parallelQueuedRig(t)
	r.queue("q", quotaOfCPU("spot=3"), "preemption: {withinClusterQueue: LowerPriority}")
	r.MustApply(queuedJob(`low, labels: {$Q}, annotations: {~/job-min-parallelism: "2", ~/job-completions-equal-parallelism: "true"}`,
		"parallelism: 5, completions: 5, completionMode: Indexed"))
	r.awaitPods("job-name=low", 3, 0)
	r.wantRefusal(r.editJob("low", func(job *batchv1.Job) { job.Spec.Parallelism, job.Spec.Completions = new(int32(4)), new(int32(4)) }), "spec.parallelism")

	// The class comes after the Job that names it.
	r.MustApply(queuedJob("high, labels: {$Q, ~/priority-class: $NS-high}", "parallelism: 3"))
	jobRig{r.Env, "high"}.awaitEvent("does not exist")
	r.object("WorkloadPriorityClass", "high", "value: 10")
	r.awaitPods("job-name=high", 3, 0)
	r.awaitCondition("low", kueue.WorkloadRequeued, kueue.ReasonPreempted)
	low := r.wantSuspended("low", true)
	if spec := low.Spec.Template.Spec; *low.Spec.Parallelism != 5 || *low.Spec.Completions != 5 || spec.NodeSelector != nil || spec.Tolerations != nil || len(low.Spec.Template.Labels) != 4 {
		t.Errorf("the Job was not restored: %+v", low.Spec)
	}

	r.object("WorkloadPriorityClass", "higher", "value: 20")
	r.Must(r.editJob("low", func(job *batchv1.Job) { job.Labels[kueue.PriorityClassLabel] = r.global("higher") }))
	r.awaitPods("job-name=low", 3, 0)
	r.awaitPods("job-name=high", 0, 0)
}

func TestQueuedJobLosesNoIndexToAnEviction(t *testing.T) {
	r := parallelQueuedRig(t)
	r.queue("q", quotaOfCPU("spot=3"))
	r.MustApply(queuedJob(`j, labels: {$Q}, annotations: {~/job-min-parallelism: "1", ~/job-completions-equal-parallelism: "true"}`,
		"parallelism: 3, completions: 3, completionMode: Indexed"))
	for _, pod := range r.awaitPods("", 3, 0) {
		if pod.Labels[batchv1.JobCompletionIndexAnnotation] != "2" {
			r.Exit(pod.Name, 0)
		}
	}
	wl := r.awaitWorkload("j", "with two pods done", func(wl *kueue.Workload) bool { return state.Reclaimable(wl, "main") == 2 })
	r.setActive(wl.Name, false)
	r.awaitCondition("j", kueue.WorkloadRequeued, kueue.ReasonDeactivated)
	r.setActive(wl.Name, true)
	job := harness.Await(r.Env, "j", "to resume", func(job *batchv1.Job) bool { return !*job.Spec.Suspend })
	if *job.Spec.Completions != 3 {
		t.Fatalf("the Job resumed with %d completions", *job.Spec.Completions)
	}
	r.awaitPods(batchv1.JobCompletionIndexAnnotation+"=2", 1, 0)
	r.awaitLoad("q", "pending=0 reserving=1 admitted=1 reserved=1 used=1 borrowed=0")
}

func TestQueuedJobFollowsItsEdits(t *testing.T) {
	r := parallelQueuedRig(t)
	r.queue("q", quotaOfCPU("spot=3"))
	r.MustApply(queuedJob(`j, labels: {~/queue-name: nowhere, ~/max-exec-time-seconds: "900"}, annotations: {~/admission-gated-by: example.com/a}`, "completions: 9"))
	waiting := r.awaitWorkload("j", "that is gated", func(wl *kueue.Workload) bool {
		return state.Gates(wl) != "" && *wl.Spec.MaximumExecutionTimeSeconds == 900
	})
	r.Must(r.editJob("j", func(job *batchv1.Job) {
		job.Labels[kueue.QueueNameLabel], job.Spec.Parallelism = "q", new(int32(2))
		delete(job.Annotations, kueue.AdmissionGatedByAnnotation)
	}))
	r.awaitPods("job-name=j", 2, 0)
	if r.awaitAdmitted("j").UID != waiting.UID {
		t.Error("a waiting Workload lost its place over an edit")
	}
	for key, change := range map[string]func(*batchv1.Job){
		kueue.QueueNameLabel:          func(job *batchv1.Job) { delete(job.Labels, kueue.QueueNameLabel) },
		kueue.MaxExecTimeSecondsLabel: func(job *batchv1.Job) { job.Labels[kueue.MaxExecTimeSecondsLabel] = "9000" },
		kueue.PriorityClassLabel:      func(job *batchv1.Job) { job.Labels[kueue.PriorityClassLabel] = "high" },
		kueue.ElasticJobAnnotation:    func(job *batchv1.Job) { job.Annotations = map[string]string{kueue.ElasticJobAnnotation: "true"} },
		kueue.AdmissionGatedByAnnotation: func(job *batchv1.Job) {
			job.Annotations = map[string]string{kueue.AdmissionGatedByAnnotation: "example.com/b"}
		},
	} {
		r.wantRefusal(r.editJob("j", change), "["+key+"]: Forbidden")
	}

	// Growing past its Workload sends it back to the queue, and so does losing that.
	r.Must(r.editJob("j", func(job *batchv1.Job) { job.Spec.Parallelism = new(int32(4)) }))
	grown := r.awaitWorkload("j", "for 4 pods", func(wl *kueue.Workload) bool { return wl.Spec.PodSets[0].Count == 4 })
	if r.awaitPods("job-name=j", 0, 0); grown.Spec.PodSets[0].Template.Spec.NodeSelector != nil {
		t.Error("the old flavor's selector is in the new Workload")
	}
	r.change("q", quotaOfCPU("spot=4"))
	r.awaitPods("job-name=j", 4, 0)
	r.Must(harness.Delete[*kueue.Workload](r.Env, grown.Name))
	r.awaitWorkload("j", "that is new", func(wl *kueue.Workload) bool { return wl.UID != grown.UID && state.MayRun(wl) })

	r.setActive(grown.Name, false)
	r.awaitCondition("j", kueue.WorkloadRequeued, kueue.ReasonDeactivated)
	r.Must(r.editJob("j", func(job *batchv1.Job) { delete(job.Labels, kueue.QueueNameLabel) }))
	harness.AwaitGone[*kueue.Workload](r.Env, grown.Name)
}

func TestQueuedJobIsChargedWhileAFinalizerKeepsItRunning(t *testing.T) {
	r := parallelQueuedRig(t)
	r.queue("q", quotaOfCPU("spot=1"))
	r.MustApply(queuedJob("kept, finalizers: [example.com/archive], labels: {$Q}"))
	pods := r.awaitPods("job-name=kept", 1, 0)
	harness.Await(r.Env, "kept", "to count its pod", func(job *batchv1.Job) bool { return job.Status.Active == 1 })
	r.Must(harness.Delete[*batchv1.Job](r.Env, "kept"))
	r.MustApply(queuedJob("next, labels: {$Q}"))
	r.awaitCondition("next", kueue.WorkloadQuotaReserved, kueue.ReasonPending)
	r.Exit(pods[0].Name, 0)
	r.awaitPods("job-name=next", 1, 0)
	r.Must(r.editJob("kept", func(job *batchv1.Job) { job.Finalizers = nil }))
}

func TestQueuedJobsAreChecked(t *testing.T) {
	r := parallelQueuedRig(t)
	for metadata, want := range map[string]string{
		`labels: {~/queue-name: Bad_Name}`:                                      "metadata.labels[kueue.x-k8s.io/queue-name]",
		`labels: {$Q, ~/max-exec-time-seconds: "0"}`:                            "metadata.labels[kueue.x-k8s.io/max-exec-time-seconds]",
		`labels: {$Q}, annotations: {~/job-min-parallelism: "2"}`:               "must be above 0 and below the Job's 2 pods",
		`labels: {$Q}, annotations: {~/job-completions-equal-parallelism: "t"}`: "only an Indexed Job",
		`labels: {$Q}, annotations: {~/admission-gated-by: plain}`:              "metadata.annotations[kueue.x-k8s.io/admission-gated-by]",
	} {
		r.wantRefusal(r.Apply(queuedJob("bad, "+metadata, "parallelism: 2")), want)
	}
	r.MustApply(queuedJob("plain"))
	r.wantRefusal(r.editJob("plain", func(job *batchv1.Job) { job.Labels[kueue.QueueNameLabel] = "q" }), "unless the job is suspended")
}

func TestQueuedJobTakesAPrebuiltWorkload(t *testing.T) {
	r := parallelQueuedRig(t)
	r.queue("q", quotaOfCPU("spot=9"))
	r.MustApply(queuedJob("fits, labels: {$Q, ~/prebuilt-workload-name: two}", "parallelism: 2"))
	r.submit("two", "q", quotaCPUs(2))
	r.awaitPods("job-name=fits", 2, 0)
	r.run("one", "q", quotaCPUs(1))
	r.MustApply(queuedJob("larger, labels: {$Q, ~/prebuilt-workload-name: one}", "parallelism: 2"))
	r.MustApply(queuedJob("thief, labels: {$Q, ~/prebuilt-workload-name: two}", "parallelism: 2"))
	r.awaitCondition("larger", kueue.WorkloadFinished, kueue.ReasonOutOfSync)
	jobRig{r.Env, "thief"}.awaitEvent("without another owner")
	r.wantSuspended("larger", true)
	r.wantSuspended("thief", true)
}

func TestQueuedJobTakesWhatChecksAdd(t *testing.T) {
	r := parallelQueuedRig(t)
	r.object("AdmissionCheck", "check", "spec: {controllerName: example.com/check}")
	r.Must(harness.UpdateStatus(r.Env, r.global("check"), func(check *kueue.AdmissionCheck) {
		check.Status.Conditions = []metav1.Condition{{Type: kueue.ConditionActive, Status: metav1.ConditionTrue, Reason: "Up", LastTransitionTime: metav1.Now()}}
	}))
	r.queue("q", quotaOfCPU("spot=2"), "admissionChecksStrategy: {admissionChecks: [{name: $NS-check}]}")
	for name, pool := range map[string]string{"agrees": "spot", "conflicts": "fixed"} {
		r.MustApply(queuedJob(name + ", labels: {$Q}"))
		wl := r.awaitWorkload(name, "with quota", state.Reserved)
		r.wantSuspended(name, true)
		r.edit(wl.Name, func(wl *kueue.Workload) {
			check := &wl.Status.AdmissionChecks[0]
			check.State, check.PodSetUpdates = kueue.CheckStateReady, []kueue.PodSetUpdate{{Name: "main", Labels: map[string]string{"checked": "yes"}, NodeSelector: map[string]string{"pool": pool}}}
		})
	}
	r.awaitPods("checked=yes", 1, 0)
	r.awaitCondition("conflicts", kueue.WorkloadFinished, kueue.ReasonFailedToStart)
	r.wantSuspended("conflicts", true)
}

func TestQueuedElasticJobGrowsAndShrinks(t *testing.T) {
	r := parallelQueuedRig(t)
	r.queue("q", quotaOfCPU("spot=3"))
	r.MustApply(queuedJob(`j, labels: {$Q}, annotations: {~/elastic-job: "true"}`, "parallelism: 2, completions: 100"))
	scale := func(pods int32) { r.Must(r.editJob("j", func(job *batchv1.Job) { job.Spec.Parallelism = &pods })) }
	first, original := r.awaitPods("", 2, 0), r.awaitAdmitted("j")
	scale(4)
	r.awaitCondition("j", kueue.WorkloadQuotaReserved, kueue.ReasonPending)
	r.awaitPods("", 2, 2)
	scale(3)
	r.await(original.Name, kueue.WorkloadFinished, kueue.ReasonWorkloadSliceReplaced, "")
	if pods := r.awaitPods("", 3, 0); !slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return pod.UID == first[0].UID }) {
		t.Error("growing replaced a running pod")
	}
	scale(1)
	r.awaitLoad("q", "pending=0 reserving=1 admitted=1 reserved=1 used=1 borrowed=0")

	// Eviction takes a waiting slice with it.
	scale(5)
	r.awaitPods("", 1, 4)
	slice := r.awaitAdmitted("j")
	r.setActive(slice.Name, false)
	r.awaitPods("", 0, 0)
	scale(3)
	r.setActive(slice.Name, true)
	r.awaitPods("", 3, 0)
}

func TestQueuedByADefaultQueueAppliedWithTheJob(t *testing.T) {
	r := parallelQueuedRig(t)
	r.queue("q", quotaOfCPU("spot=1"))
	r.MustApply(quotaManifest("LocalQueue", "name: default", "spec: {clusterQueue: $NS-q}") + "\n---\n" + queuedJob("j", "parallelism: 2"))
	if job := r.wantSuspended("j", true); job.Labels[kueue.QueueNameLabel] != "default" {
		t.Errorf("the Job has the labels %v", job.Labels)
	}
	r.wantRefusal(r.editJob("j", func(job *batchv1.Job) { delete(job.Labels, kueue.QueueNameLabel) }), "has a default LocalQueue")
}

func TestQueuedVolcanoJob(t *testing.T) {
	r := parallelQueuedRig(t)
	j := jobRig{r.Env, "j"}
	r.queue("q", quotaOfCPU("spot=2"), "preemption: {withinClusterQueue: LowerPriority}")
	r.MustApply(queuedManifest("batch.volcano.sh/v1alpha1", "Job", "j, labels: {$Q}",
		`maxRetry: 1, policies: [{event: "*", action: TerminateJob}], tasks: [{name: ps, replicas: 1, template: $POD}, {name: w, replicas: 2, template: $POD}]`))
	r.awaitCondition("j", kueue.WorkloadQuotaReserved, kueue.ReasonPending)
	j.await("to say why it waits", func(s batchv1alpha1.JobStatus) bool { return strings.Contains(s.State.Message, "LocalQueue q") })
	if pods, groups := harness.List[*corev1.Pod](r.Env), harness.List[*schedulingv1beta1.PodGroup](r.Env); len(pods)+len(groups) > 0 {
		t.Fatalf("a Job that is not admitted has %d pods and %d PodGroups", len(pods), len(groups))
	}
	r.change("q", quotaOfCPU("spot=3"))
	before := j.awaitRunning(3, 0)
	if pod := j.pod("w-1"); pod.Spec.NodeSelector["pool"] != "spot" || pod.Labels[kueue.PodSetLabel] != "w" {
		t.Errorf("the pod was not steered: %v %v", pod.Labels, pod.Spec.NodeSelector)
	}
	r.awaitCondition("j", kueue.WorkloadPodsReady, kueue.ReasonStarted)

	r.object("WorkloadPriorityClass", "high", "value: 10")
	r.MustApply(queuedJob("high, labels: {$Q, ~/priority-class: $NS-high}"))
	high := r.awaitPods("job-name=high", 1, 0)
	if left := j.podUIDs(); len(harness.List[*corev1.Pod](r.Env, batchv1alpha1.JobNameKey)) > 0 {
		t.Errorf("the quota was given up under the pods %v", left)
	}
	r.Exit(high[0].Name, 0)
	j.wantReplaced(before, j.awaitRunning(3, 0), "ps-0", "w-0", "w-1")

	j.command("AbortJob")
	r.awaitLoad("q", "pending=0 reserving=0 admitted=0 reserved=0 used=0 borrowed=0")
	j.command("ResumeJob")
	for name := range maps.Keys(j.awaitRunning(3, 0)) {
		r.Exit("j-"+name, 0)
	}
	r.awaitWorkload("j", "that has finished", state.Finished)
}

// One private sandbox serves all that needs a Configuration, CRDs of its own or a dead manager.
func TestQueuedOnTheirOwnCluster(t *testing.T) {
	t.Parallel()
	e := harness.Private(t)
	run := func(name string, test func(queuedRig)) {
		t.Run(name, func(t *testing.T) { test(newQueuedRig(e.Sandbox.Env(t, strings.ToLower(name)))) })
	}
	run("Prepaid", queuedVolcanoJobSkipsTheShare)
	run("Stopped", queuedWhileStopped)
	run("Kinds", queuedKinds)
	e.Reconfigure(`manageJobsWithoutQueueName: true
managedJobsNamespaceSelector: {matchLabels: {kubernetes.io/metadata.name: configured}}
integrations: {frameworks: [batch/job], externalFrameworks: [Flow.v1.example.com], labelKeysToCopy: [team]}
objectRetentionPolicies: {workloads: {afterDeactivatedByKueue: 0s}}
fairlead:
  kinds:
  - apiVersion: example.com/v1
    kind: Render
    suspend: spec.hold
    podSets: [{at: "spec.roles[*]", nameFrom: name, template: pod, count: size}]
    active: {path: status.running}
    succeeded: {path: status.phase, in: [Done]}
`)
	run("Configured", queuedAsConfigured)
}

// Another Volcano Queue is guaranteed 60 of the 64 CPUs, which binds only the Job that no ClusterQueue has admitted.
func queuedVolcanoJobSkipsTheShare(r queuedRig) {
	r.queue("q", quotaOfCPU("spot=100"))
	submit := func(name, queue string, cpus int) jobRig {
		r.MustApply(queuedManifest("batch.volcano.sh/v1alpha1", "Job", name, fmt.Sprintf(`queue: %s, tasks: [{name: w, replicas: 1, template: {spec:
{tolerations: [{operator: Exists}], containers: [{name: c, image: app, resources: {requests: {cpu: %d}}}]}}}]`, queue, cpus)))
		name, _, _ = strings.Cut(name, ",")
		return jobRig{r.Env, name}
	}
	r.MustApply(`{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: small}, spec: {capability: {cpu: 1}}}
---
{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: guaranteed}, spec: {deserved: {cpu: 60}, guarantee: {resource: {cpu: 60}}}}`)
	plain := submit("plain", "default", 10)
	capped := submit("capped, labels: {$Q}", "small", 2)
	submit("admitted, labels: {$Q}", "default", 10).awaitRunning(1, 0)
	r.awaitCondition("admitted", kueue.WorkloadPodsReady, kueue.ReasonStarted)
	r.awaitCondition("capped", kueue.WorkloadPodsReady, kueue.ReasonWaitForStart)
	if pods := harness.List[*corev1.Pod](r.Env); len(pods) != 1 {
		r.T.Errorf("%d pods exist: the plain Job is %s and the capped one %s", len(pods), plain.job().Status.State.Phase, capped.job().Status.State.Phase)
	}
}

func queuedWhileStopped(r queuedRig) {
	r.queue("q", quotaOfCPU("spot=1"))
	r.MustApply(queuedJob("runs, labels: {$Q}"))
	r.awaitCondition("runs", kueue.WorkloadPodsReady, kueue.ReasonStarted)
	r.MustApply(queuedJob("waits, labels: {$Q}"))
	r.awaitCondition("waits", kueue.WorkloadQuotaReserved, kueue.ReasonPending)
	defaulted := quotaRig{r.Sandbox.Env(r.T, "defaulted")}
	defaulted.local("default", "clusterQueue: none")
	awaitRenewals(r.Env, 2)

	r.KillManager()
	r.MustApply(queuedJob("plain", "suspend: true"))
	r.Must(r.editJob("waits", func(job *batchv1.Job) { job.Annotations = map[string]string{"note": "harmless"} }))
	for _, err := range []error{
		r.Apply(queuedJob("new, labels: {$Q}")),
		defaulted.Apply(queuedJob("unlabelled")),
		r.editJob("plain", func(job *batchv1.Job) { job.Labels[kueue.QueueNameLabel] = "q" }),
		r.editJob("runs", func(job *batchv1.Job) { delete(job.Labels, kueue.QueueNameLabel) }),
		r.editJob("waits", func(job *batchv1.Job) { job.Spec.Suspend = new(false) }),
	} {
		r.wantRefusal(err, "failed calling webhook")
	}

	before := r.Writes()
	r.StartManager()
	awaitRenewals(r.Env, 2)
	workloads := "workloads." + kueue.GroupName
	if written := r.Writes().Since(before); written.Total("jobs.batch", workloads, workloads+"/status", "mutatingwebhookconfigurations.admissionregistration.k8s.io") > 0 {
		r.T.Errorf("a restart wrote: %v", written)
	}

	r.KillManager()
	r.Exit(r.awaitPods("job-name=runs", 1, 0)[0].Name, 0)
	r.Must(harness.Delete[*batchv1.Job](r.Env, "runs"))
	r.StartManager()
	r.awaitPods("job-name=waits", 1, 0)
}
