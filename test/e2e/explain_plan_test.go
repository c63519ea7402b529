package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/types"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/batch/configmap"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/insight/plan"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/test/harness"
)

// These share a private sandbox, in which the scheduler preempts.
func TestExplainPlansAndSnapshots(t *testing.T) {
	t.Parallel()
	e := harness.Private(t)
	configured{e.Sandbox.Env(t, configmap.Namespace)}.use(schedulerConfig(", preempt", "{name: binpack}"))
	for i, name := range []string{"low", "middle", "high"} {
		e.MustApply(fmt.Sprintf("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: %s}, value: %d}", name, i+1))
	}
	e.Nodes(3, harness.Capacity("cpu=2"))
	t.Run("plans come true", func(t *testing.T) { explainRandomPlans(e.With(t)) })
	for i, c := range explainClusterCauses {
		t.Run(c.name, func(t *testing.T) {
			e := e.Sandbox.Env(t, fmt.Sprint("cause-", i))
			explainCheck(e, e, c, len(c.remedies)-1)
		})
	}
	t.Run("a snapshot comes to life", func(t *testing.T) { explainSnapshot(e.Sandbox.Env(t, "snapshot")) })
}

// explainPool adds a node that only pods with the fields returned can use.
func explainPool(e *harness.Env) (node, podFields string) {
	nodes := e.Nodes(1, harness.Capacity("cpu=2"), harness.Label("pool", e.Namespace), harness.Taint("pool", e.Namespace, corev1.TaintEffectNoSchedule))
	return nodes[0], "nodeSelector: {pool: $NS}, tolerations: [{key: pool, operator: Exists}]"
}

// explainClusterCauses have a last remedy that is only for those who may list more than their namespace.
var explainClusterCauses = []explainCause{
	{"cordoned node", func(e *harness.Env) {
		node, pool := explainPool(e)
		e.Must(harness.Update(e, node, func(n *corev1.Node) { n.Spec.Unschedulable = true }))
		gangJob{name: "it", pods: 1, podSpec: pool}.submit(e)
	}, explainGangJob, answer.Placement, "unschedulable", []string{"uncordoned"}},
	{"equal priority", func(e *harness.Env) {
		_, pool := explainPool(e)
		queue := "queue: " + volcanoQueue(e, "q", "")
		gangJob{name: "first", pods: 1, asks: "cpu: 2", podSpec: pool, spec: queue}.submit(e).runs()
		gangJob{name: "it", pods: 1, asks: "cpu: 2", podSpec: pool, spec: queue}.submit(e)
	}, explainGangJob, answer.Placement, "room for 0", []string{"/first", "PriorityClass low"}},
	{"equal rank", func(e *harness.Env) {
		r := newQuotaRig(e)
		_, pool := explainPool(e)
		r.object("WorkloadPriorityClass", "rush", "value: 5")
		r.queue("q", quotaOfCPU("any=1"), "preemption: {withinClusterQueue: LowerPriority}")
		r.run("first", "q", quotaCPUs(1))
		r.MustApply(strings.Replace(queuedJob("it, labels: {$Q}"), "restartPolicy", pool+", restartPolicy", 1))
	}, explainBatchJob, answer.Quota, "insufficient", []string{"/first", "raised to 2 cpu", "WorkloadPriorityClass"}},
}

// explainRunning maps each Volcano Job and Workload that runs to something that changes when it is evicted.
func explainRunning(e *harness.Env) map[string]string {
	pods := map[string][]types.UID{}
	for _, pod := range harness.List[*corev1.Pod](e, "gang") {
		if pod.Spec.NodeName != "" && pod.DeletionTimestamp == nil {
			pods[pod.Labels["gang"]] = append(pods[pod.Labels["gang"]], pod.UID)
		}
	}
	running := map[string]string{}
	for name, uids := range pods {
		running[name] = fmt.Sprint(uids)
	}
	for _, wl := range harness.List[*kueue.Workload](e) {
		if state.MayRun(wl) {
			running[wl.Name] = fmt.Sprint(wl.Status.SchedulingStats)
		}
	}
	return running
}

func explainRandomManifest(random *rand.Rand, round int) string {
	size, priority := 1+random.IntN(3), random.IntN(3)
	switch kind := random.IntN(10); {
	case kind < 4:
		return fmt.Sprintf(`{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: j%d}, spec: {priorityClassName: %s, tasks: [{name: w, replicas: %d,
template: {metadata: {labels: {gang: j%[1]d}}, spec: {restartPolicy: Never, containers: [{name: c, image: app, command: [run], resources: {limits: {cpu: 2}}}]}}}]}}`,
			round, []string{"low", "middle", "high"}[priority], size)
	case kind < 8:
		return quotaManifest("Workload", fmt.Sprint("name: w", round), fmt.Sprintf("spec: {queueName: q, priority: %d, %s}", priority, quotaCPUs(size)))
	case kind < 9:
		return quotaManifest("ClusterQueue", "name: $NS-q", "spec: {"+quotaOfCPU(fmt.Sprint("any=", 3+size))+"}")
	}
	return fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: added-%d, annotations: {sandbox.fairlead.dev/simulated: "true"}}, status: {capacity: {cpu: 2, memory: 8Gi}}}`, round)
}

func explainRandomPlans(e *harness.Env) {
	newQuotaRig(e).queue("q", quotaOfCPU("any=3"), "preemption: {withinClusterQueue: LowerPriority}")
	random, seen := rand.New(rand.NewPCG(8, 1)), map[string]int{}
	for round := range 18 {
		text, before := strings.ReplaceAll(explainRandomManifest(random, round), "$NS", e.Namespace), explainRunning(e)
		result := e.CLIWithInput("---\n"+text, "plan", "-f", "-", "-o", "json", "--max-evictions", "0")
		var p plan.Plan
		if err := json.Unmarshal([]byte(result.Stdout), &p); err != nil || result.Code != 2*min(1, len(p.Evict)) || len(p.Ignored) > 0 {
			e.T.Fatalf("round %d: %v: %+v", round, err, result)
		}
		want := map[string]bool{} // whether each is the run that it was
		for name := range before {
			want[name] = true
		}
		for _, eviction := range p.Evict {
			delete(want, eviction.Job.Name)
		}
		for _, job := range p.Admit {
			want[job.Name] = false
		}
		e.MustApply(text)
		for _, wait := range p.Wait {
			explainAwaitReason(e, wait.Job)
		}
		e.Eventually(fmt.Sprintf("round %d to go as planned:\n%s\n%s", round, text, result.Stdout), func() error {
			got := map[string]bool{}
			for name, run := range explainRunning(e) {
				got[name] = run == before[name]
			}
			if !maps.Equal(got, want) {
				return fmt.Errorf("running are %v, not %v", got, want)
			}
			return nil
		})
		for _, eviction := range p.Evict {
			if !slices.Contains(p.Admit, eviction.Job) {
				explainAwaitReason(e, eviction.Job)
			}
		}
		seen["admit"], seen["evict"], seen["wait"] = seen["admit"]+len(p.Admit), seen["evict"]+len(p.Evict), seen["wait"]+len(p.Wait)
	}
	if slices.Min(slices.Collect(maps.Values(seen))) < 2 {
		e.T.Errorf("the scenario shows too little: %v", seen)
	}
}

// explainAwaitReason returns once the real scheduler has refused a job.
func explainAwaitReason(e *harness.Env, job answer.Subject) {
	e.T.Helper()
	if job.Kind == "Workload" {
		quotaRig{e}.awaitPending(job.Name, "insufficient")
	} else {
		submitted{jobRig: jobRig{e, job.Name}}.waits("waiting for nodes")
	}
}

func explainSnapshot(e *harness.Env) {
	_, pool := explainPool(e)
	e.MustApply(`{apiVersion: v1, kind: Secret, metadata: {name: hush-secret}, stringData: {a: hush}}
---
{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: first, annotations: {note: hush, ` + explainHour + `}}, spec: {tasks: [{name: w, replicas: 1, template: {
  metadata: {labels: {gang: first}}, spec: {restartPolicy: Never, ` + pool + `, containers: [{name: c, image: app, command: [hush], args: [hush], env: [{name: A, value: hush}],
  envFrom: [{secretRef: {name: hush-secret}}], livenessProbe: {exec: {command: [hush]}}, resources: {limits: {cpu: 2}}}]}}}]}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: whole}, spec: {minAvailable: 1, selector: {matchLabels: {gang: first}}}}`)
	submitted{jobRig{e, "first"}, 1}.runs()
	gangJob{name: "it", pods: 1, asks: "cpu: 2", podSpec: pool, spec: "priorityClassName: middle"}.submit(e).waits("waiting for nodes")
	live := harness.AwaitAnswer(e, explainGangJob, "it", func(a answer.Answer) bool { return a.Blocking().Step == answer.Placement && !a.Start.At.IsZero() })

	e.MustApply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: reader}, rules: [{apiGroups: ["*"], resources: ["*"], verbs: [get, list]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: reader}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader},
 subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: reader}]}`)
	path := filepath.Join(e.T.TempDir(), "snapshot.json")
	e.Eventually("a reader's snapshot", func() error {
		if result := e.As("reader").CLI("snapshot", path); result.Code != 0 || result.Stderr != "" {
			return fmt.Errorf("%+v", result)
		}
		return nil
	})
	if text := explainRead(e, path); strings.Contains(text, "hush") {
		e.T.Errorf("the snapshot holds a secret: %s", text[strings.Index(text, "hush")-100:][:200])
	}

	offline := e.MustCLI("explain", "vcjob/it", "--from", path)
	explainWant(e, offline, "Start      "+live.Start.When(live.At), "snapshot/first, ends by", "PodDisruptionBudget snapshot/whole allows no disruption", "stop snapshot/first (starts now)")
	urgent := `{"apiVersion": "batch.volcano.sh/v1alpha1", "kind": "Job", "metadata": {"name": "urgent", "annotations": {"fairlead.dev/expected-runtime": "2h"}},
"spec": {"priorityClassName": "high", "tasks": [{"name": "w", "replicas": 1, "template": {"spec": {"nodeSelector": {"pool": "snapshot"}, "tolerations": [{"operator": "Exists"}],
"containers": [{"name": "c", "image": "app", "resources": {"limits": {"cpu": 2}}}]}}}]}}`
	planned := e.CLIWithInput(urgent, "plan", "-f", "-", "--from", path)
	explainWant(e, planned.Stdout+planned.Stderr, "Wait       Job snapshot/urgent, start about", "Delay      Job snapshot/it, from about")
	explainWant(e, e.CLIWithInput(strings.Replace(urgent, `"tasks"`, `"quue": "q", "tasks"`, 1), "plan", "-f", "-", "--from", path).Stderr, "spec.quue")

	revived := harness.Launch(e.T, filepath.Join(e.T.TempDir(), "revived"), "--from", path, "--no-fsync").Env(e.T, e.Namespace)
	harness.AwaitAnswer(revived, explainGangJob, "it", func(a answer.Answer) bool { return a.Summary == live.Summary && !a.Start.At.IsZero() })
	if got, want := explainRunning(revived), explainRunning(e); !maps.Equal(got, want) {
		e.T.Errorf("running are %v, not %v", got, want)
	}
	revived.Exit("first-w-0", 0)
	submitted{jobRig{revived, "it"}, 1}.runs()

	e.KillManager()
	if told := e.CLI("explain", "vcjob/it").Stderr; !strings.Contains(told, "no manager answered") || strings.Contains(told, "/admit/") {
		e.T.Errorf("with no manager, explain says: %s", told)
	}
	// What is left is a cluster with Volcano's and Kueue's kinds, and nothing of Fairlead's.
	e.Must(harness.Delete[*apiextensionsv1.CustomResourceDefinition](e, "questions.fairlead.dev"))
	e.Eventually("a plan without Fairlead", func() error {
		result := e.As("reader").CLIWithInput(urgent, "plan", "-f", "-")
		if !strings.Contains(result.Stdout, "Delay      Job snapshot/it") || !strings.Contains(result.Stderr, "could not read Kueue's Configuration") {
			return fmt.Errorf("%+v", result)
		}
		return nil
	})
}
