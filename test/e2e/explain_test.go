package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/test/harness"
)

// explainCause is one way for the subject, which is always called "it", to be held up.
type explainCause struct {
	name     string
	arrange  func(*harness.Env)
	kind     schema.GroupKind
	step     answer.Step
	says     string
	remedies []string // a part of each, and there are no others that start it at once
}

const explainHour = "fairlead.dev/expected-runtime: 1h"

func explainRacks(e *harness.Env) {
	for _, rack := range []string{"a", "b"} {
		e.Nodes(1, harness.Capacity("cpu=2"), harness.Label("rack", e.Namespace+rack))
		e.MustApply(fmt.Sprintf(`{apiVersion: topology.volcano.sh/v1alpha1, kind: HyperNode, metadata: {name: $NS-%s},
spec: {tier: 1, members: [{type: Node, selector: {labelMatch: {matchLabels: {rack: $NS%[1]s}}}}]}}`, rack))
	}
}

func explainQuota(e *harness.Env, fields ...string) quotaRig {
	r := newQuotaRig(e)
	r.Nodes(1)
	r.queue("q", append(fields, quotaOfCPU("any=2"))...)
	return r
}

var explainCauses = []explainCause{
	{"no queue", func(e *harness.Env) {
		e.Nodes(1)
		e.MustApply(`{apiVersion: v1, kind: Pod, metadata: {name: it, annotations: {scheduling.volcano.sh/queue-name: $NS-gone}},
spec: {schedulerName: volcano, containers: [{name: c, image: app}]}}`)
	}, explainPod, answer.Queue, "does not exist", []string{"created"}},
	{"closed queue", func(e *harness.Env) {
		e.Nodes(1)
		queue := volcanoQueue(e, "q", "")
		operatorGang{name: "it", pods: 0, minimum: 1, group: "queue: " + queue}.apply(e)
		e.MustCLI("queue", "close", queue)
		operatorGang{name: "it", pods: 1, minimum: 1}.apply(e)
	}, explainGroup, answer.Queue, "is closed", []string{"opened"}},
	{"capability", func(e *harness.Env) {
		e.Nodes(1)
		queue := "queue: " + volcanoQueue(e, "q", "capability: {cpu: 2}")
		gangJob{name: "first", pods: 2, spec: queue}.submit(e).runs()
		gangJob{name: "it", pods: 2, spec: queue}.submit(e)
	}, explainGangJob, answer.Quota, "capability of 2", []string{"/first", "raised to 4 cpu"}},
	{"fifo", func(e *harness.Env) {
		e.Nodes(1, harness.Capacity("cpu=2"))
		queue := "queue: " + volcanoQueue(e, "q", "dequeueStrategy: fifo, capability: {cpu: 2}")
		gangJob{name: "first", pods: 3, spec: queue}.submit(e).waits("capability")
		gangJob{name: "it", pods: 1, spec: queue}.submit(e)
	}, explainGangJob, answer.Order, "first in, first out", []string{"/first", "let later jobs pass"}},
	{"missing pods", func(e *harness.Env) {
		e.Nodes(1)
		operatorGang{name: "it", pods: 2, minimum: 3}.apply(e)
	}, explainGroup, answer.Pods, "needs 3 pods and has 2", []string{"minMember: 2"}},
	{"full nodes", func(e *harness.Env) {
		e.Nodes(2, harness.Capacity("cpu=2"))
		gangJob{name: "first", pods: 2, asks: "cpu: 2"}.submit(e).runs()
		gangJob{name: "it", pods: 2, asks: "cpu: 2"}.submit(e)
	}, explainGangJob, answer.Placement, "room for 0 of the 2 pods", []string{"/first"}},
	{"held nodes", func(e *harness.Env) {
		e.Nodes(2, harness.Capacity("cpu=2"))
		gangJob{name: "first", pods: 1, asks: "cpu: 2", annotations: explainHour}.submit(e).runs()
		gangJob{name: "large", pods: 2, asks: "cpu: 2"}.submit(e).waits("waiting for nodes")
		gangJob{name: "it", pods: 1, asks: "cpu: 2"}.submit(e)
	}, explainGangJob, answer.Placement, "held for a job that is ahead", []string{"declare a run time of at most 5"}},
	{"hypernode", func(e *harness.Env) {
		explainRacks(e)
		gangJob{name: "it", pods: 2, asks: "cpu: 2", spec: "networkTopology: {highestTierAllowed: 1}"}.submit(e)
	}, explainGangJob, answer.Placement, "one HyperNode of tier 1", []string{"not requiring it"}},
	{"stopped queue", func(e *harness.Env) {
		r := explainQuota(e)
		r.local("q", "stopPolicy: Hold")
		r.MustApply(queuedJob("it, labels: {$Q}"))
	}, explainBatchJob, answer.Queue, "LocalQueue q is stopped", []string{"resumed"}},
	{"quota", func(e *harness.Env) {
		r := explainQuota(e)
		r.queue("spare", quotaOfCPU("any=1"))
		r.run("first", "q", quotaCPUs(2))
		r.MustApply(queuedJob("it, labels: {$Q}"))
	}, explainBatchJob, answer.Quota, "insufficient unused quota for cpu", []string{"/first", "raised to 3 cpu", "LocalQueue spare"}},
	{"strict order", func(e *harness.Env) {
		r := explainQuota(e, "queueingStrategy: StrictFIFO")
		r.submit("first", "q", quotaCPUs(3))
		r.submit("it", "q", quotaCPUs(1))
	}, explainWorkload, answer.Order, "StrictFIFO", []string{"/first", "let later jobs pass"}},
	{"deactivated", func(e *harness.Env) {
		explainQuota(e).submit("it", "q", quotaCPUs(1), "active: false")
	}, explainWorkload, answer.Job, "spec.active: false", []string{"activate"}},
	{"admission check", func(e *harness.Env) {
		r := newQuotaRig(e)
		r.object("AdmissionCheck", "vet", "spec: {controllerName: example.com/vet}")
		r.Must(harness.UpdateStatus(e, r.global("vet"), func(check *kueue.AdmissionCheck) {
			meta.SetStatusCondition(&check.Status.Conditions, metav1.Condition{Type: kueue.ConditionActive, Status: metav1.ConditionTrue, Reason: "Up"})
		}))
		r.queue("q", quotaOfCPU("any=2"), "admissionChecksStrategy: {admissionChecks: [{name: $NS-vet}]}")
		r.submit("it", "q", quotaCPUs(1))
	}, explainWorkload, answer.Checks, "-vet", nil},
	{"rack", func(e *harness.Env) {
		newRackRig(e, 1, 1).MustApply(rackJob("it", 3, "", rackRequired))
	}, explainBatchJob, answer.Placement, "in one " + rackLabel, []string{"not requiring it"}},
	{"another scheduler", func(e *harness.Env) {
		e.MustApply("{apiVersion: v1, kind: Pod, metadata: {name: it}, spec: {containers: [{name: c, image: app}]}}")
	}, explainPod, answer.Placement, "left to default-scheduler", nil},
}

func explainAtOnce(a answer.Answer) []answer.Remedy {
	return slices.DeleteFunc(slices.Clone(a.Remedies), func(r answer.Remedy) bool { return !r.Start.Now })
}

// explainCheck brings a cause about, applies one of its remedies, and sees the job start.
func explainCheck(e, asker *harness.Env, c explainCause, remedy int) {
	c.arrange(e)
	offers := func(a answer.Answer, part string) int {
		return slices.IndexFunc(explainAtOnce(a), func(r answer.Remedy) bool { return strings.Contains(r.Text, part) })
	}
	a := harness.AwaitAnswer(asker, c.kind, "it", func(a answer.Answer) bool {
		return a.Blocking().Step == c.step && strings.Contains(a.Summary, c.says) && len(explainAtOnce(a)) == len(c.remedies) &&
			!slices.ContainsFunc(c.remedies, func(part string) bool { return offers(a, part) < 0 })
	})
	if len(c.remedies) > 0 {
		harness.Enact(e, explainAtOnce(a)[offers(a, c.remedies[remedy])])
		harness.AwaitAnswer(asker, c.kind, "it", explainRuns)
	}
}

func TestExplainNamesEachCauseAndItsRemediesWork(t *testing.T) {
	t.Parallel()
	for _, c := range explainCauses {
		for i := range max(1, len(c.remedies)) {
			t.Run(fmt.Sprint(c.name, " ", i), func(t *testing.T) {
				t.Parallel()
				e := harness.New(t)
				explainCheck(e, harness.Tenant(e), c, i)
			})
		}
	}
}

func TestExplainGoesByTheCallersRights(t *testing.T) {
	t.Parallel()
	e, other := harness.New(t), harness.New(t)
	tenant, r := harness.Tenant(e), explainQuota(e)
	theirs := quotaRig{other}
	theirs.local("q", "clusterQueue: "+r.global("q"))
	theirs.run("takeover-bid", "q", quotaCPUs(2), "maximumExecutionTimeSeconds: 3600")
	r.submit("it", "q", quotaCPUs(1))
	a := harness.AwaitAnswer(tenant, explainWorkload, "it", func(a answer.Answer) bool { return a.Blocking().Step == answer.Quota })
	if wait := a.Start.At.Sub(a.At); wait < 50*time.Minute || wait > time.Hour {
		t.Errorf("the other Workload has an hour at most, and the start is %+v", a.Start)
	}

	explainWant(e, tenant.MustCLI("explain", "workload/it"), "WAITING", "BLOCKED", "another team's job, ends by", "from declared run times")
	if told := tenant.MustCLI("explain", "workload", "it", "-o", "json"); strings.Contains(told, "takeover-bid") || strings.Contains(told, other.Namespace) {
		t.Errorf("a tenant is told another's names:\n%s", told)
	}
	explainWant(e, e.MustCLI("explain", "workload/it"), "stop "+other.Namespace+"/takeover-bid (starts now)")
	for _, name := range []string{"takeover-bid", "no-such"} {
		explainWant(e, tenant.CLI("explain", "workload/"+name, "-n", other.Namespace).Stderr, "is forbidden")
	}
	explainWant(e, tenant.CLI("explain", "workload/no-such").Stderr, `"no-such" not found`)
	explainWant(e, tenant.CLI("explain", "wrokload/it").Stderr, `no kind "wrokload"`)
	explainWant(e, tenant.CLI("explain", "secret/it").Stderr, "has no pods")
	explainWant(e, fmt.Sprint(e.Apply("{apiVersion: fairlead.dev/v1alpha1, kind: Question, metadata: {name: q}, spec: {settings: true}}")), "never stored")
}

func TestExplainARollout(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1, harness.Capacity("cpu=1"))
	e.MustApply(`{apiVersion: apps.kruise.io/v1alpha1, kind: CloneSet, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}},
template: {metadata: {labels: {app: web}}, spec: {schedulerName: fairlead, containers: [{name: c, image: app, resources: {requests: {cpu: 1}}}]}}}}`)
	harness.AwaitList(e, "app=web", "one to run", func(pods []*corev1.Pod) bool { return len(pods) == 2 && len(stayingUIDs(pods)) == 1 })
	says := func(parts ...string) {
		e.Eventually("the rollout to be explained", func() error {
			if told := e.MustCLI("explain", "clone/web"); slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(told, part) }) {
				return fmt.Errorf("it says:\n%s", told)
			}
			return nil
		})
	}
	says("WAITING", "Progressing", "Placement  BLOCKED")
	e.Nodes(1)
	says("RUNNING", "ok: Complete, 2 of 2 updated")
}
