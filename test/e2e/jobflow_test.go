package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	flowv1alpha1 "fairlead.dev/fairlead/api/flow.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/test/harness"
)

func flowTemplate(name, fields string) string {
	return fmt.Sprintf("---\napiVersion: flow.volcano.sh/v1alpha1\nkind: JobTemplate\nmetadata: {name: %s}\nspec: {tasks: [%s], %s}\n", name, flowTask, fields)
}

func flowManifest(fields string) string {
	return "apiVersion: flow.volcano.sh/v1alpha1\nkind: JobFlow\nmetadata: {name: f}\nspec: {" + strings.ReplaceAll(fields, "\n", " ") + "}"
}

func awaitFlow(e *harness.Env, phase flowv1alpha1.Phase, message string) *flowv1alpha1.JobFlow {
	e.T.Helper()
	return harness.Await(e, "f", fmt.Sprintf("to be %s and say %q", phase, message), func(f *flowv1alpha1.JobFlow) bool {
		return f.Status.State.Phase == phase && strings.Contains(f.Status.State.Message, message)
	})
}

func TestJobFlowFromStartToEnd(t *testing.T) {
	e := parallelWithNode(t)
	a, b, c := jobRig{e, "f-a"}, jobRig{e, "f-b"}, jobRig{e, "f-c"}
	e.MustApply(flowManifest(`jobRetainPolicy: delete, flows: [{name: c, dependsOn: {targets: [a, b]}}, {name: a},
{name: b, dependsOn: {targets: [a]}, patch: {jobSpec: {tasks: [{name: t, template: {spec: {containers: [{name: main, image: patched}]}}}]}}}]`))
	awaitFlow(e, flowv1alpha1.Pending, "step a: there is no JobTemplate")
	e.MustApply(flowTemplate("a", "ttlSecondsAfterFinished: 0") + flowTemplate("b", "maxRetry: 7") + flowTemplate("c", ""))
	awaitFlow(e, flowv1alpha1.Running, "")
	a.want("the number of Jobs", len(harness.List[*batchv1alpha1.Job](e, flowv1alpha1.CreatedByJobFlowKey+"="+e.Namespace+".f")), "1")
	a.finish(0)
	harness.AwaitGone[*batchv1alpha1.Job](e, a.name)
	b.want("the image", b.pod("t-0").Spec.Containers[0].Image, "patched")
	b.want("maxRetry", b.job().Spec.MaxRetry, "7")
	harness.Await(e, "b", "to list its Job", func(t *flowv1alpha1.JobTemplate) bool {
		return slices.Equal(t.Status.JobDependsOnList, []string{b.name})
	})
	awaitOutput(e, "a Completed - b Running a", "job", "flow", "get", "f")
	awaitOutput(e, "f-b-t-0 1/1 Running", "job", "pods", "-j", b.name, "-q", "default")
	b.finish(0)
	c.finish(0)
	a.want("the completed Jobs", awaitFlow(e, flowv1alpha1.Succeed, "").Status.CompletedJobs, "[f-a f-b f-c]")
	harness.AwaitList(e, "", "to be deleted", func(jobs []*batchv1alpha1.Job) bool { return len(jobs) == 0 })
	awaitOutput(e, "f Succeed 3/3", "job", "flow", "list")
}

func TestJobFlowFailsWithItsJob(t *testing.T) {
	e := parallelWithNode(t)
	e.MustApply(flowTemplate("a", "") + flowTemplate("b", "") + flowTemplate("c", "") + flowTemplate("d", ""))
	e.MustApply(flowManifest(`flows: [{name: a}, {name: b, dependsOn: {targets: [a]}}, {name: d, patch: {jobSpec: {minAvailable: 5}}},
{name: c, dependsOn: {targets: [a], probe: {taskStatusList: [{taskName: t, phase: Failed}]}}}]`))
	awaitFlow(e, flowv1alpha1.Running, "spec.minAvailable: Invalid value: 5")
	a := jobRig{e, "f-a"}
	a.finish(1)
	status := awaitFlow(e, flowv1alpha1.Failed, "Job f-a is Failed").Status
	a.want("the other Jobs", slices.Concat(status.PendingJobs, status.RunningJobs), "[f-c]")
}

func TestJobFlowProbes(t *testing.T) {
	t.Parallel()
	var healthy atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !healthy.Load() || r.URL.Path != "/ready" || r.Header.Get("X-Token") != "k" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()
	address := netip.MustParseAddrPort(server.Listener.Addr().String())
	e := harness.New(t)
	node := e.Nodes(1)[0]
	e.MustApply(flowTemplate("a", "") + flowTemplate("b", ""))
	e.MustApply(flowManifest(fmt.Sprintf(`flows: [{name: a}, {name: b, dependsOn: {targets: [a], probe: {taskStatusList: [{taskName: t, phase: Running}],
tcpSocketList: [{taskName: t, port: %d}], httpGetList: [{taskName: t, port: %[1]d, path: /ready, httpHeader: {name: X-Token, value: k}}]}}}]`, address.Port())))
	awaitFlow(e, flowv1alpha1.Running, "neither in its node's podCIDRs")
	e.Must(harness.UpdateStatus(e, "f-a-t-0", func(pod *corev1.Pod) {
		pod.Status.PodIP, pod.Status.PodIPs = address.Addr().String(), []corev1.PodIP{{IP: address.Addr().String()}}
	}))
	e.Must(harness.Update(e, node, func(node *corev1.Node) {
		node.Spec.PodCIDR = netip.PrefixFrom(address.Addr(), address.Addr().BitLen()).String()
		node.Spec.PodCIDRs = []string{node.Spec.PodCIDR}
	}))
	awaitFlow(e, flowv1alpha1.Running, "pod f-a-t-0 answers 503")
	b := jobRig{e, "f-b"}
	b.want("the number of Jobs", len(harness.List[*batchv1alpha1.Job](e)), "1")
	healthy.Store(true)
	b.awaitPhase(batchv1alpha1.JobRunning)
}

func TestJobFlowAndCronJobRefusals(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.MustApply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: flows}, rules: [{apiGroups: [flow.volcano.sh], resources: [jobflows], verbs: ["*"]}]}`)
	e.MustApply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: flows}, roleRef: {kind: Role, name: flows}, subjects: [{kind: User, name: tenant}]}`)
	probing := func(probe string) string {
		return flowManifest("flows: [{name: a}, {name: b, dependsOn: {targets: [a], probe: {" + probe + "}}}]")
	}
	tasks, tenant := "tasks: ["+flowTask+"]", e.As("tenant")
	for _, c := range []struct {
		as             *harness.Env
		manifest, want string
	}{
		{e, flowManifest("flows: [{name: a, dependsOn: {targets: [b]}}, {name: b, dependsOn: {targets: [a]}}]"), "a → b → a"},
		{e, flowManifest("flows: [{name: a, dependsOn: {targets: [z]}}]"), "spec.flows[0].dependsOn.targets[0]"},
		{e, flowManifest("flows: [{name: a}, {name: a}]"), "spec.flows[1].name: Duplicate"},
		{e, flowManifest("flows: [{name: a, patch: {jobSpec: {tasks: [{replica: 2}]}}}]"), "spec.flows[0].patch.jobSpec.tasks[0].replica"},
		{e, probing("httpGetList: [{httpHeader: {name: Host, value: other}}]"), "httpGetList[0].httpHeader.name"},
		{e, probing("taskStatusList: [{phase: Happy}]"), "taskStatusList[0].phase"},
		{tenant, probing("tcpSocketList: [{port: 80}]"), "may not get pods/proxy"},
		{tenant, flowManifest("flows: [{name: a, patch: {jobSpec: {queue: q}}}]"), "may not create jobs"},
		{e, flowTemplate("a", "minAvailable: 2"), "spec.minAvailable"},
		{e, cronManifest("c", "schedule: never", tasks), "spec.schedule"},
		{e, cronManifest("c", `schedule: "TZ=UTC 0 0 * * *"`, tasks), "set timeZone"},
		{e, cronManifest("c", `schedule: "@daily", timeZone: Mars/Olympus`, tasks), "spec.timeZone"},
		{e, cronManifest(strings.Repeat("c", 53), `schedule: "@daily"`, tasks), "metadata.name"},
		{e, cronManifest("c", `schedule: "@daily"`, tasks+", minAvailable: 2"), "spec.jobTemplate.spec.minAvailable"},
	} {
		e.Eventually("a refusal with "+c.want, func() error {
			if err := c.as.Apply(c.manifest); err == nil {
				t.Fatalf("accepted: %s", c.manifest)
			} else if !strings.Contains(err.Error(), c.want) {
				return err // a new RoleBinding takes a moment
			}
			return nil
		})
	}
}

func TestJobTemplateVerbs(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	both := flowTemplate("a", "") + flowTemplate("b", "")
	mustFail(t, e.CLIWithInput(both, "job", "flow", "create", "-f", "-"), "not a JobFlow")
	if result := e.CLIWithInput(both, "job", "template", "create", "-f", "-"); result.Code != 0 {
		t.Fatal(result)
	}
	awaitOutput(e, "b default 1 0", "job", "template", "list")
	awaitOutput(e, "kind: JobTemplate", "job", "template", "describe", "-N", "a")
	e.MustCLI("job", "template", "delete", "a")
	mustFail(t, e.CLIWithInput(both, "job", "template", "delete", "-f", "-"), `"a" not found`)
	harness.AwaitGone[*flowv1alpha1.JobTemplate](e, "b")
}

func TestVolcanoMetricsComeAndGo(t *testing.T) {
	r := newJobRig(t)
	r.MustApply("{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: $NS}, spec: {weight: 3, capability: {cpu: 2, nvidia.com/gpu: 1}}}")
	r.submit("queue: $NS, tasks: [{name: t, replicas: 2, $POD}]")
	r.awaitRunning(2, 0)
	over := jobRig{r.Env, "over"}
	over.submit("queue: $NS, tasks: [{name: t, replicas: 2, $POD}]")
	scrape := func() string { return strings.ReplaceAll(fetchEndpoint(r.Env, "/metrics"), r.Namespace, "$NS") }
	r.Eventually("some metrics", func() error {
		text := scrape()
		for _, line := range []string{
			`queue_allocated_milli_cpu{queue_name="$NS"} 2000`, `queue_request_milli_cpu{queue_name="$NS"} 4000`,
			`queue_deserved_milli_cpu{queue_name="$NS"} 2000`, `queue_real_capacity_milli_cpu{queue_name="$NS"} 2000`,
			`queue_capacity_scalar_resources{queue_name="$NS",resource="nvidia.com/gpu"} 1000`,
			`queue_share{queue_name="$NS"} 1`, `queue_weight{queue_name="$NS"} 3`, `queue_pod_group_running_count{queue_name="$NS"} 1`,
			`unschedule_task_count{job_id="` + over.groupName() + `"} 2`,
			`e2e_job_scheduling_duration{job_name="` + r.groupName() + `",job_namespace="$NS",queue="$NS"}`,
			`e2e_scheduling_latency_milliseconds_count`,
		} {
			if !strings.Contains(text, "\nvolcano_"+line) {
				return fmt.Errorf("there is no volcano_%s", line)
			}
		}
		return nil
	})
	r.Must(harness.Delete[*batchv1alpha1.Job](r.Env, over.name))
	r.command("TerminateJob")
	r.Eventually("the Job's series to end", func() error {
		if strings.Contains(scrape(), `job_namespace="$NS"`) {
			return fmt.Errorf("the namespace %s still has one", r.Namespace)
		}
		return nil
	})
}
