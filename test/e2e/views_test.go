package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"fairlead.dev/fairlead/internal/replay/report"
	"fairlead.dev/fairlead/test/harness"
)

func TestQueuesShowsBothTrees(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	r := newQuotaRig(e)
	r.object("Cohort", "lab", "spec: {parentName: $NS-org, "+quotaOfCPU("any=1")+"}")
	r.object("Cohort", "x", "spec: {parentName: $NS-y}")
	r.object("Cohort", "y", "spec: {parentName: $NS-x}")
	r.declare("a", "cohortName: $NS-lab", quotaOfCPU("any=2, borrowingLimit: 4"))
	r.declare("b", "cohortName: $NS-org", quotaOfCPU("any=4"))
	for _, name := range []string{"first", "second"} {
		e.MustApply(quotaManifest("Workload", "name: "+name, "spec: {queueName: a, podSets: [{name: main, count: 1, template: {spec: {containers: [{name: c, image: app, resources: {requests: {cpu: 4500m}}}]}}}]}"))
	}
	e.MustApply(`{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: $NS}, spec: {deserved: {cpu: 1}, capability: {cpu: 3}}}`)
	for _, name := range []string{"first", "second"} {
		e.Eventually("the queue to take work", func() error {
			if result := e.CLI("job", "run", name, "--queue", e.Namespace, "--requests", "cpu=2"); result.Code != 0 {
				return errors.New(result.Stderr)
			}
			return nil
		})
	}
	shows := func(e *harness.Env, want string, args ...string) {
		t.Helper()
		e.Eventually("the tree", func() error {
			got := regexp.MustCompile(` +`).ReplaceAllString(strings.ReplaceAll(e.MustCLI(append([]string{"queues"}, args...)...), e.Namespace, "NS"), " ")
			if !strings.Contains(got, want) {
				return fmt.Errorf("want\n%s\nin\n%s", want, got)
			}
			return nil
		})
	}
	shows(e, `NS-org Cohort - 1 1 cpu NS-any 4500m 7 0 7
├─ NS-lab Cohort - 1 1 cpu NS-any 4500m 3 1500m -
│ └─ NS-a ClusterQueue Active 1 1 cpu NS-any 4500m 2 2500m 6
└─ NS-b ClusterQueue Active 0 0 cpu NS-any 0 4 0 -
`)
	shows(e, "─ NS Queue Open 1 1 cpu - 2 1 1 3\n", "--resource", "cpu")
	shows(e, "NS-y Cohort Cycle 0 0 - - - - - -\n└─ NS-x Cohort")
	shows(e, "│ └─ NS/a LocalQueue Active 1 1 cpu NS-any 4500m - 0 -\n", "-n", e.Namespace)
	shows(e, `"borrowed": 2.5`, "-o", "json")

	tenant := e.As("tenant")
	if result := tenant.CLI("queues"); result.Code != 1 || !strings.Contains(result.Stderr, "no kind of queue that you may list") {
		t.Errorf("without rights: %+v", result)
	}
	e.MustApply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r}, rules: [{apiGroups: [kueue.x-k8s.io], resources: [localqueues], verbs: [list]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: r}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: tenant}]}`)
	e.Eventually("a tenant's own queues", func() error {
		if result := tenant.CLI("queues"); !strings.Contains(result.Stdout, "\n"+e.Namespace+"/a ") || !strings.Contains(result.Stderr, "Left out: clusterqueues") {
			return fmt.Errorf("%+v", result)
		}
		return nil
	})
}

func TestCompletionOffersNamesFromTheCluster(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	newQuotaRig(e).declare("q", quotaOfCPU("any=1"))
	e.MustCLI("job", "run", "train")
	e.MustApply(`{apiVersion: apps.kruise.io/v1alpha1, kind: CloneSet, metadata: {name: web}, spec: {replicas: 0, selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: app}]}}}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: "$(reboot)"}}`)
	// The last word is cobra's directive: 4 is no files, 6 is also no space, and 0 is files.
	for typed, want := range map[string]string{
		"job view ":                      "train :4",
		"job view train ":                ":4",
		"job run ":                       ":4",
		"job delete --name t":            "train :4",
		"job list --queue def":           "default :4",
		"queue stop clusterqueue $NS":    "$NS-q :4",
		"queue describe lq ":             "q :4",
		"rollout undo cl":                "cloneset/ :6",
		"rollout status cloneset/":       "cloneset/web :4",
		"rollout pause cloneset w":       "web :4",
		"explain vcjob/":                 "vcjob/train :4",
		"explain pod":                    "pod/ podgroup/ :6",
		"explain role/":                  ":4",
		"queues -o ":                     "json yaml :4",
		"ui -n $NS":                      "$NS :4",
		"replay ":                        ":0",
		"replay jobs.csv --config f":     "fifo :0",
		"job view --kubeconfig /absent ": ":4",
	} {
		expand := strings.NewReplacer("$NS", e.Namespace).Replace
		if got := strings.Join(strings.Fields(e.MustCLI(strings.Split("__complete "+expand(typed), " ")...)), " "); got != expand(want) {
			t.Errorf("%q offers %q, want %q", typed, got, want)
		}
	}
	if script := e.MustCLI("completion", "bash"); !strings.Contains(script, "__start_fairlead") {
		t.Errorf("the script for bash is %.200s", script)
	}
}

func TestReplayComparesConfigurations(t *testing.T) {
	t.Parallel()
	e, dir := harness.New(t), t.TempDir()
	file := func(name, text string) string {
		e.Must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		return filepath.Join(dir, name)
	}
	jobs := file("jobs.csv", "\ufeffMarch\r\n\r\nAccount;Submitted;Duration;GPUs;Note\r\na;0;60;8;\r\na;0;60;8;\r\nb;10;5;8;x\r\n")
	const clusterQueue = "---\n{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: %s}, spec: {cohortName: all, preemption: {reclaimWithinCohort: Any}," +
		" resourceGroups: [{coveredResources: [nvidia.com/gpu], flavors: [{name: f, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}]}]}}\n"
	const queue = "{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: a}, spec: {capability: {nvidia.com/gpu: 8}}}"
	replay := []string{"replay", jobs, "--columns", "team=account", "--time-unit", "1m", "--nodes", "2"}
	page := filepath.Join(dir, "report.html")

	var r report.Report
	e.Must(json.Unmarshal([]byte(e.MustCLI(slices.Concat(replay, []string{
		"-o", "json", "--html", page, "--config", "skip", "--config", file("capped.yaml", queue),
		"--config", file("kueue.yaml", fmt.Sprintf(clusterQueue+clusterQueue, "a", "b")),
		"--config", file("node.yaml", "{apiVersion: v1, kind: Node, metadata: {name: big}, status: {allocatable: {cpu: 96, memory: 1Ti, pods: 110, nvidia.com/gpu: 24}}}"),
	})...)), &r))
	var got []string
	for _, run := range r.Runs {
		got = append(got, fmt.Sprint(run.ByTeam[0].Queue, " ", run.ByTeam[0].Max, " ", run.ByTeam[1].Max, " ", run.All.Evictions))
	}
	if want := []string{"default 0s 50m00s 0", "a 1h00m 0s 0", "a 5m00s 0s 1", "default 0s 0s 0"}; !slices.Equal(got, want) {
		t.Errorf("a's queue, the teams' waits and the evictions are %q, want %q", got, want)
	}
	if html, err := os.ReadFile(page); err != nil || !strings.Contains(string(html), "capped.yaml") {
		t.Errorf("the report: %v", err)
	}
	if result := e.CLI(replay...); !strings.Contains(result.Stdout, "GPU utilisation") || result.Stderr != "Columns not read: Note\n" {
		t.Errorf("as text: %+v", result)
	}
	for want, flags := range map[string][]string{
		"would overwrite":          {"--html", jobs},
		"the presets are":          {"--config", "fifi"},
		"spec.capabilty":           {"--config", file("typo.yaml", strings.Replace(queue, "capability", "capabilty", 1))},
		"Pod p: a replay reads":    {"--config", file("pod.yaml", "{apiVersion: v1, kind: Pod, metadata: {name: p}}")},
		"spec.topologyName":        {"--config", file("flavor.yaml", quotaManifest("ResourceFlavor", "name: f", "spec: {topologyName: t}"))},
		`line 6: Note is "x", whi`: {"--columns", "pods=note"},
	} {
		if result := e.CLI(slices.Concat(replay, flags)...); result.Code != 1 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%q: got %+v, want %q", flags, result, want)
		}
	}
}
