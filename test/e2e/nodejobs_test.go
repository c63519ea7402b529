package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/test/harness"
)

func broadcastTemplate(restartPolicy string) string {
	return "template: {spec: {restartPolicy: " + restartPolicy + ", nodeSelector: {" + harness.NodeLabel + ": $NS}, containers: [{name: c, image: app, resources: {limits: {cpu: 2}}}]}}"
}

// awaitBroadcast takes the phase, and the numbers desired, active, succeeded and failed.
func awaitBroadcast(e *harness.Env, name, want string) *v1beta1.BroadcastJob {
	e.T.Helper()
	return harness.Await(e, name, "to read "+want, func(j *v1beta1.BroadcastJob) bool {
		s := j.Status
		return fmt.Sprint(s.Phase, " ", s.Desired, s.Active, s.Succeeded, s.Failed) == want
	})
}

func awaitRunningPods(e *harness.Env, n int) (running []*corev1.Pod) {
	e.T.Helper()
	harness.AwaitList(e, "", fmt.Sprint("to include ", n, " that run"), func(pods []*corev1.Pod) bool {
		running = slices.DeleteFunc(slices.Clone(pods), func(p *corev1.Pod) bool { return p.Status.Phase != corev1.PodRunning || p.DeletionTimestamp != nil })
		return len(running) == n
	})
	return running
}

func TestBroadcastJobRunsOnceOnEachSuitableNode(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	suitable := e.Nodes(3)
	e.Nodes(1, harness.Capacity("cpu=1"))
	e.Nodes(1, harness.Taint("reserved", "", corev1.TaintEffectNoSchedule))
	e.Nodes(1, func(n *corev1.Node) { n.Spec.Unschedulable = true })
	e.MustApply(kruiseObject("BroadcastJob", "b", "parallelism: 50%, failurePolicy: {type: Continue}, "+broadcastTemplate("Never")))
	awaitBroadcast(e, "b", "running 3 2 0 0")
	first := awaitRunningPods(e, 2)
	e.Must(harness.Update(e, first[0].Spec.NodeName, func(n *corev1.Node) { n.Spec.Unschedulable = true }))
	e.Exit(first[0].Name, 0)
	e.Exit(first[1].Name, 1)
	awaitBroadcast(e, "b", "running 3 1 1 1")
	e.Exit(awaitRunningPods(e, 1)[0].Name, 0)
	awaitBroadcast(e, "b", "completed 3 0 2 1")
	var used []string
	for _, pod := range harness.List[*corev1.Pod](e, v1beta1.BroadcastJobNameLabel+"=b") {
		used = append(used, pod.Spec.NodeName)
	}
	if slices.Sort(used); !slices.Equal(used, suitable) {
		t.Errorf("the pods ran on %v", used)
	}
	e.Must(harness.Update(e, "b", func(j *v1beta1.BroadcastJob) { j.Spec.CompletionPolicy.TTLSecondsAfterFinished = new(int32(0)) }))
	harness.AwaitGone[*v1beta1.BroadcastJob](e, "b")
}

func TestBroadcastJobFailsFast(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(2)
	e.MustApply(kruiseObject("BroadcastJob", "b", "failurePolicy: {restartLimit: 1}, "+broadcastTemplate("OnFailure")))
	pods := awaitRunningPods(e, 2)
	e.Exit(pods[0].Name, 1)
	wantPart(e, awaitBroadcast(e, "b", "failed 2 0 0 1").Status.Conditions[0].Message, pods[0].Spec.NodeName)
	harness.AwaitGone[*corev1.Pod](e, pods[1].Name)
	harness.Await(e, pods[0].Name, "to stay, and stop restarting", func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodFailed })
}

func TestBroadcastJobPausesAndServesNewNodes(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(2)
	e.MustApply(kruiseObject("BroadcastJob", "b", "paused: true, parallelism: 1, completionPolicy: {type: Never}, failurePolicy: {type: Pause}, "+broadcastTemplate("Never")))
	awaitBroadcast(e, "b", "paused 2 0 0 0")
	e.Must(harness.Update(e, "b", func(j *v1beta1.BroadcastJob) { j.Spec.Paused = false }))
	failing := awaitRunningPods(e, 1)[0].Name
	e.Exit(failing, 1)
	awaitBroadcast(e, "b", "paused 2 0 0 1")
	e.Must(harness.Delete[*corev1.Pod](e, failing))
	for done := range 2 {
		awaitBroadcast(e, "b", fmt.Sprint("running 2 1 ", done, " 0"))
		e.Exit(awaitRunningPods(e, 1)[0].Name, 0)
	}
	awaitBroadcast(e, "b", "running 2 0 2 0")
	e.Nodes(1)
	awaitBroadcast(e, "b", "running 3 1 2 0")
	e.Must(harness.Update(e, "b", func(j *v1beta1.BroadcastJob) {
		j.Spec.CompletionPolicy = v1beta1.CompletionPolicy{Type: v1beta1.Always, ActiveDeadlineSeconds: new(int64(1))}
	}))
	wantPart(e, awaitBroadcast(e, "b", "failed 3 0 2 0").Status.Conditions[0].Reason, "DeadlineExceeded")
	awaitRunningPods(e, 0)
}

func TestNodeJobAdmission(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	const debug, target = "selector: {}, template: {ephemeralContainers: [{name: d, image: tools%s}]}", "targetRef: {apiVersion: apps/v1, name: s, kind: "
	const zone = "}, requiredPersistentTopology: {nodeTopologyKeys: [zone]}"
	cron := func(fields string) string { return kruiseObject("AdvancedCronJob", "c", fields) }
	wantRefusals(userWithRules(e, ""), map[string]string{
		"spec.template.spec.restartPolicy":                      kruiseObject("BroadcastJob", "b", broadcastTemplate("Always")),
		"spec.failurePolicy.type":                               kruiseObject("BroadcastJob", "b", "failurePolicy: {type: Stop}, "+broadcastTemplate("Never")),
		"exactly one of":                                        cron(`schedule: "@daily", template: {}`),
		"spec.schedule":                                         cron(`schedule: "TZ=Mars/Olympus 0 0 * * *", template: {broadcastJobTemplate: {spec: {` + broadcastTemplate("Never") + "}}}"),
		"jobTemplate.spec.template.spec.restartPolicy":          cron(`schedule: "@daily", template: {jobTemplate: {spec: {` + broadcastTemplate("Always") + "}}}"),
		"broadcastJobTemplate.spec.template.spec.restartPolicy": cron(`schedule: "@daily", template: {broadcastJobTemplate: {spec: {` + broadcastTemplate("Always") + "}}}"),
		"may not patch pods/ephemeralcontainers":                kruiseObject("EphemeralJob", "j", fmt.Sprintf(debug, ", targetContainerName: main, volumeMounts: [{name: v, mountPath: /v}]")),
		"spec.template.ephemeralContainers[0].ports":            kruiseObject("EphemeralJob", "j", fmt.Sprintf(debug, ", ports: [{containerPort: 80}]")),
		"may not update statefulsets s":                         kruiseObject("PersistentPodState", "p", target+"StatefulSet"+zone),
		"spec.targetRef.kind":                                   kruiseObject("PersistentPodState", "p", target+"Deployment"+zone),
		"spec.requiredPersistentTopology":                       kruiseObject("PersistentPodState", "p", target+"StatefulSet}"),
	})
}

// advancedCron drives an AdvancedCronJob named c through slots that lie in the past.
type advancedCron struct {
	*harness.Env
	epoch time.Time
}

// newAdvancedCron makes one that last ran 1,000 hours ago, and is not due.
func newAdvancedCron(e *harness.Env, fields string) advancedCron {
	r := advancedCron{e, time.Now().Add(-1000 * time.Hour).Truncate(time.Second)}
	e.MustApply(strings.Replace(kruiseObject("AdvancedCronJob", "c", `schedule: "@every 2000h", `+fields), "v1alpha1", "v1beta1", 1))
	r.rewind()
	return r
}

func (r advancedCron) rewind() {
	r.Must(harness.UpdateStatus(r.Env, "c", func(c *v1beta1.AdvancedCronJob) { c.Status.LastScheduleTime = &metav1.Time{Time: r.epoch} }))
}

// every changes the interval, through the older version, and names the job for the slot at that hour after the epoch.
func (r advancedCron) every(hours, slot time.Duration) string {
	r.T.Helper()
	r.Must(harness.Update(r.Env, "c", func(c *v1alpha1.AdvancedCronJob) { c.Spec.Schedule = fmt.Sprint("@every ", hours*time.Hour) }))
	return fmt.Sprint("c-", r.epoch.Add(slot*time.Hour).Unix())
}

func (r advancedCron) awaitActive(slot time.Duration, names ...string) {
	r.T.Helper()
	harness.Await(r.Env, "c", fmt.Sprint("to have begun the slot at hour ", int(slot), " and to list ", names), func(c *v1beta1.AdvancedCronJob) bool {
		return c.Status.LastScheduleTime.Time.Equal(r.epoch.Add(slot*time.Hour)) &&
			slices.EqualFunc(c.Status.Active, names, func(ref corev1.ObjectReference, name string) bool { return ref.Name == name })
	})
}

func TestAdvancedCronJobResumesAndRunsASlotOnce(t *testing.T) {
	r := newAdvancedCron(parallelWithNode(t), "concurrencyPolicy: Forbid, successfulJobsHistoryLimit: 0, "+
		"template: {jobTemplate: {metadata: {labels: {team: a}}, spec: {"+broadcastTemplate("Never")+"}}}")
	first := r.every(7, 994) // 141 earlier slots were missed
	r.awaitActive(994, first)
	if job := harness.Get[*batchv1.Job](r.Env, first); job.Labels["team"] != "a" || job.Annotations[v1beta1.ScheduledAtAnnotation] == "" {
		t.Errorf("the Job's metadata is %+v", job.ObjectMeta)
	}
	second := r.every(4, 998)
	pod := awaitRunningPods(r.Env, 1)[0]
	r.awaitActive(994, first)
	r.Exit(pod.Name, 0)
	r.awaitActive(998, second)
	harness.AwaitGone[*batchv1.Job](r.Env, first)
	r.Must(harness.Delete[*batchv1.Job](r.Env, second))
	r.awaitActive(998)
	if jobs := harness.List[*batchv1.Job](r.Env); len(jobs) > 0 {
		t.Errorf("%s ran again", jobs[0].Name)
	}
}

func TestAdvancedCronJobReplacesImageLists(t *testing.T) {
	r := newAdvancedCron(parallelWithNode(t), "template: {imageListPullJobTemplate: {spec: {images: [app], parallelism: 0, "+pullOwnNodes+"}}}")
	first := r.every(900, 900)
	r.awaitActive(900, first)
	r.awaitActive(990, r.every(90, 990))
	harness.AwaitGone[*v1beta1.ImageListPullJob](r.Env, first)
	wantPart(r.Env, harness.Get[*v1alpha1.AdvancedCronJob](r.Env, "c").Status.Type, "ImageListPullJob")
}

func TestAdvancedCronJobSlotRunsOnceAcrossARestart(t *testing.T) {
	e := harness.New(t)
	e.Nodes(1)
	r := newAdvancedCron(e, "template: {broadcastJobTemplate: {spec: {completionPolicy: {ttlSecondsAfterFinished: 0}, "+broadcastTemplate("Never")+"}}}")
	name := r.every(900, 900)
	r.awaitActive(900, name)
	harness.Await(e, name, "to be let go", func(j *v1beta1.BroadcastJob) bool { return len(j.Finalizers) == 0 && j.Status.Active == 1 })
	pod := awaitRunningPods(e, 1)[0]
	resting := jobsAtRest(t)
	before := resting()
	e.KillManager()
	// As if it had died between creating the job and saying so, and the job had then been deleted.
	e.Must(harness.Update(e, name, func(j *v1beta1.BroadcastJob) { j.Finalizers = []string{"fairlead.dev/record-slot"} }))
	r.rewind()
	e.Must(harness.Delete[*v1beta1.BroadcastJob](e, name))
	e.StartManager()
	harness.AwaitGone[*v1beta1.BroadcastJob](e, name)
	r.awaitActive(900)
	harness.AwaitGone[*corev1.Pod](e, pod.Name)
	if jobs := harness.List[*v1beta1.BroadcastJob](e); len(jobs) > 0 {
		t.Errorf("%s ran again", jobs[0].Name)
	}
	if after := resting(); after != before {
		t.Errorf("the restart changed resource versions from %s to %s", before, after)
	}
}

// jobsAtRest makes objects that have nothing left to do, and returns a function that reads their versions.
func jobsAtRest(t *testing.T) func() string {
	e := harness.New(t)
	node := e.Nodes(1)[0]
	e.MustApply(strings.Join([]string{
		pullSecretManifest("login", "right"),
		kruiseObject("ImageListPullJob", "l", pullOwnNodes+", images: [app], pullSecrets: [login], completionPolicy: {type: Never}"),
		kruiseObject("BroadcastJob", "b", broadcastTemplate("Never")),
		kruiseObject("EphemeralJob", "j", "selector: {matchLabels: {app: none}}, template: {ephemeralContainers: [{name: d, image: tools}]}"),
		distributionManifest("kind: Secret, metadata: {name: shared}, stringData: {a: b}", "includedNamespaces: {list: [{name: $NS}]}"),
	}, "\n---\n"))
	harness.Await(e, "l", "to succeed", func(l *v1beta1.ImageListPullJob) bool { return l.Status.Succeeded == 1 })
	awaitBroadcast(e, "b", "running 1 1 0 0")
	harness.Await(e, "j", "to wait", func(j *v1alpha1.EphemeralJob) bool { return j.Status.Phase == v1alpha1.EphemeralJobWaiting })
	harness.Await(e, e.Namespace, "to succeed", func(d *v1alpha1.ResourceDistribution) bool { return d.Status.Succeeded == 1 })
	return func() string {
		return strings.Join([]string{
			harness.Get[*v1beta1.ImageListPullJob](e, "l").ResourceVersion, harness.List[*v1beta1.ImagePullJob](e)[0].ResourceVersion,
			harness.Get[*v1beta1.NodeImage](e, node).ResourceVersion, harness.Get[*v1beta1.BroadcastJob](e, "b").ResourceVersion,
			harness.Get[*v1alpha1.EphemeralJob](e, "j").ResourceVersion, harness.Get[*corev1.Secret](e, "shared").ResourceVersion,
			harness.Get[*v1alpha1.ResourceDistribution](e, e.Namespace).ResourceVersion,
		}, " ")
	}
}

func TestEphemeralJob(t *testing.T) {
	e := parallelWithNode(t)
	for _, name := range []string{"a", "b", "c"} {
		e.MustApply(`{apiVersion: v1, kind: Pod, metadata: {name: ` + name + `, labels: {app: x}, annotations: {` + kubelet.RunFor + `.debug: 1h}}, spec: {containers: [{name: main, image: app}]}}`)
	}
	awaitRunningPods(e, 3)
	apply := func(name, fields, container string) {
		e.MustApply(kruiseObject("EphemeralJob", name, fields+"selector: {matchLabels: {app: x}}, template: {ephemeralContainers: [{image: tools, "+container+"}]}"))
	}
	await := func(name, want string) v1alpha1.EphemeralJobStatus {
		t.Helper()
		return harness.Await(e, name, "to read "+want, func(j *v1alpha1.EphemeralJob) bool {
			s := j.Status
			return fmt.Sprint(s.Phase, " ", s.Matches, s.Running, s.Succeeded, s.Failed) == want
		}).Status
	}
	apply("two", "replicas: 2, ", "name: debug")
	await("two", "Running 3 1 0 0")
	harness.Annotate[*corev1.Pod](e, "a", kubelet.RunFor+".debug", "0s")
	await("two", "Running 3 1 1 0")
	harness.Annotate[*corev1.Pod](e, "b", kubelet.RunFor+".debug", "0s", kubelet.ExitCode+".debug", "1")
	await("two", "Failed 3 0 1 1")

	apply("rest", "activeDeadlineSeconds: 3600, ", "name: debug") // the name is taken in two pods
	await("rest", "Running 1 1 0 0")
	apply("rest", "activeDeadlineSeconds: 1, ", "name: debug")
	await("rest", "Failed 1 1 0 0")

	apply("refused", "", "name: mounts, volumeMounts: [{name: absent, mountPath: /x}]")
	wantPart(e, fmt.Sprint(await("refused", "Failed 3 0 0 3").Conditions), "absent")

	apply("all", "paused: true, parallelism: 3, ", "name: quick")
	await("all", "Paused 3 0 0 0")
	e.Must(harness.Update(e, "all", func(j *v1alpha1.EphemeralJob) {
		j.Spec.Paused, j.Finalizers = false, []string{"apps.kruise.io/ephemeralcontainers-cleanup"}
	}))
	await("all", "Succeeded 3 0 3 0")
	apply("all", "ttlSecondsAfterFinished: 0, ", "name: quick")
	harness.AwaitGone[*v1alpha1.EphemeralJob](e, "all")
}

func TestPersistentPodState(t *testing.T) {
	t.Parallel()
	for _, apiVersion := range []string{"apps/v1", "apps.kruise.io/v1beta1"} {
		t.Run(apiVersion, func(t *testing.T) {
			t.Parallel()
			e := harness.New(t)
			e.Nodes(1, harness.Label("zone", "a"))
			set := func(generate bool, replicas int) {
				e.MustApply(fmt.Sprintf(`{apiVersion: %s, kind: StatefulSet, metadata: {name: s, annotations: {kruise.io/auto-generate-persistent-pod-state: "%t",
    kruise.io/required-persistent-topology: zone, kruise.io/preferred-persistent-topology: kubernetes.io/hostname, kruise.io/persistent-pod-annotations: "ip, other"}},
  spec: {replicas: %d, selector: {matchLabels: {app: s}}, template: {metadata: {labels: {app: s}, annotations: {ip: x}}, spec: {containers: [{name: c, image: app}]}}}}`, apiVersion, generate, replicas))
			}
			records := func(n int) map[string]v1alpha1.PodState {
				t.Helper()
				return harness.Await(e, "s", fmt.Sprint("to hold ", n, " records"), func(p *v1alpha1.PersistentPodState) bool {
					return len(p.Status.PodStates) == n && p.Status.ObservedGeneration == p.Generation
				}).Status.PodStates
			}
			steered := func(name string) {
				t.Helper()
				pod := harness.Await(e, name, "to be steered", func(p *corev1.Pod) bool { return p.Annotations[v1alpha1.InjectedPersistentPodStateKey] == "s" })
				if terms := pod.Spec.Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution; pod.Spec.NodeSelector["zone"] != "a" || len(terms) != 1 || terms[0].Weight != 100 {
					t.Errorf("the pod has %v and %v", pod.Spec.NodeSelector, terms)
				}
			}
			set(true, 2)
			if record := records(2)["s-1"]; record.NodeTopologyLabels["zone"] != "a" || record.Annotations["ip"] != "x" || record.NodeName == "" {
				t.Errorf("the record is %+v", record)
			}
			e.Must(harness.Delete[*corev1.Pod](e, "s-0"))
			steered("s-0")
			set(true, 1)
			records(1)
			e.Must(harness.Update(e, "s", func(p *v1alpha1.PersistentPodState) {
				p.Spec.PersistentPodStateRetentionPolicy = v1alpha1.PersistentPodStateRetentionPolicyWhenDeleted
			}))
			records(1)
			set(true, 0)
			harness.AwaitGone[*corev1.Pod](e, "s-0")
			set(true, 1)
			steered("s-0")
			set(false, 1)
			harness.AwaitGone[*v1alpha1.PersistentPodState](e, "s")
		})
	}
}
