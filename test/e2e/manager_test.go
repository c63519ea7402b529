package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"

	registration "k8s.io/api/admissionregistration/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/status"
	"fairlead.dev/fairlead/test/harness"
)

func mustMention(err error, phrase string) error {
	if err == nil || !strings.Contains(err.Error(), phrase) {
		return fmt.Errorf("want an error with %q, got: %w", phrase, err)
	}
	return nil
}

func plainJob(name string, replicas int, requests string) string {
	return fmt.Sprintf(`{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: %s}, spec: {tasks: [{name: w, replicas: %d,
template: {metadata: {labels: {gang: %[1]s}}, spec: {restartPolicy: Never, containers: [{name: main, image: app, %[3]s}]}}}]}}`, name, replicas, asking(requests))
}

// awaitRenewals lets the leader live through some renewals of its Lease, which
// outlast the delays of all its deferred writes.
func awaitRenewals(e *harness.Env, count int) {
	e.T.Helper()
	seen := map[string]bool{}
	e.Eventually("the Lease to be renewed", func() error {
		lease, err := harness.Client[*coordinationv1.Lease](e).Fetch(e.Ctx, status.DefaultNamespace, status.LeaseName)
		if err != nil {
			return err
		}
		if seen[lease.ResourceVersion] = true; len(seen) <= count {
			return fmt.Errorf("renewed %d times", len(seen)-1)
		}
		return nil
	})
}

// managerWrites returns the lines in which the leader counts its writes.
func managerWrites(e *harness.Env) (lines []string) {
	e.T.Helper()
	for line := range strings.Lines(fetchEndpoint(e, "/metrics")) {
		if strings.HasPrefix(line, "fairlead_api_writes_total") {
			lines = append(lines, line)
		}
	}
	return lines
}

func fetchEndpoint(e *harness.Env, path string) string {
	e.T.Helper()
	report, err := status.Check(e.Ctx, e.Config)
	e.Must(err)
	response, err := http.Get("http://" + report.Metrics + path)
	e.Must(err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		e.T.Fatalf("GET %s: %s, %v", path, response.Status, err)
	}
	return string(body)
}

func TestKilledInABurst(t *testing.T) {
	t.Parallel()
	const jobs, size = 40, 15
	e := harness.Private(t)
	e.Nodes(jobs * size / 8) // room for exactly the burst
	// The Jobs are held back by their queue, then let go at once.
	e.Must(harness.Update(e, schedulingv1beta1.DefaultQueue, func(q *schedulingv1beta1.Queue) {
		q.Spec.Capability = corev1.ResourceList{"nvidia.com/gpu": {}}
	}))
	for i := range jobs {
		e.MustApply(plainJob(fmt.Sprint("j", i), size, "nvidia.com/gpu: 1"))
	}
	e.Must(harness.Update(e, schedulingv1beta1.DefaultQueue, func(q *schedulingv1beta1.Queue) { q.Spec.Capability = nil }))

	created := func() int {
		list, err := e.Clientset.CoreV1().Pods(e.Namespace).List(e.Ctx, metav1.ListOptions{Limit: 1})
		e.Must(err)
		return len(list.Items) + int(ptr.Deref(list.RemainingItemCount, 0))
	}
	interrupted := 0
	for _, progress := range []int{size * 2, jobs * size / 3, jobs * size * 2 / 3} {
		e.Eventually("the burst to go on", func() error {
			if n := created(); n < progress {
				return fmt.Errorf("%d pods", n)
			}
			return nil
		})
		e.KillManager()
		if len(boundNodes(harness.List[*corev1.Pod](e))) < jobs*size {
			interrupted++
		}
		if progress == size*2 {
			if result := e.CLI("status"); result.Code == 0 {
				t.Errorf("status of a killed manager: %+v", result)
			}
			e.MustApply(`{apiVersion: batch/v1, kind: Job, metadata: {name: unrelated}, spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}}`)
		}
		e.StartManager()
	}
	if interrupted == 0 {
		t.Fatal("the burst was over before the first kill")
	}
	harness.AwaitList(e, "", "all to run", func(all []*batchv1alpha1.Job) bool {
		for _, job := range all {
			if job.Status.State.Phase != batchv1alpha1.JobRunning || job.Status.Running != size || job.Status.RetryCount != 0 {
				return false
			}
		}
		return len(all) == jobs
	})
	if pods, groups := created(), len(harness.List[*schedulingv1beta1.PodGroup](e)); pods != jobs*size || groups != jobs {
		t.Errorf("%d pods and %d groups, want %d and %d", pods, groups, jobs*size, jobs)
	}
	for write, count := range e.Writes() {
		if write.Verb == "DELETE" && write.Resource == "pods" {
			t.Errorf("%d pods were deleted on the way", count)
		}
	}

	// With gangs running and gangs waiting, a leader at rest writes nothing, nor does a new one.
	e.MustApply(plainJob("unadmitted", 1, "nvidia.com/gpu: 1"))
	operatorGang{name: "unplaced", pods: 2, minimum: 2, container: asking("nvidia.com/gpu: 1")}.apply(e)
	operatorGang{name: "incomplete", pods: 1, minimum: 2}.apply(e)
	awaitPodReasons(e, "unplaced", "Unschedulable", "Unschedulable")
	awaitPodReasons(e, "incomplete", "WaitingForGang")
	awaitRenewals(e, 3)
	before := managerWrites(e)
	awaitRenewals(e, 4)
	if after := managerWrites(e); len(before) == 0 || fmt.Sprint(after) != fmt.Sprint(before) {
		t.Errorf("writes at rest: before\n%vafter\n%v", before, after)
	}
	e.KillManager()
	e.StartManager()
	awaitRenewals(e, 5)
	if writes := managerWrites(e); len(writes) > 0 {
		t.Errorf("a restart wrote:\n%v", writes)
	}
}

func TestStandbyTakesOver(t *testing.T) {
	t.Parallel()
	e := harness.Private(t)
	e.Nodes(1)
	leader := func() string {
		var report status.Report
		result := e.CLI("status", "-o", "json")
		e.Must(json.Unmarshal([]byte(result.Stdout), &report))
		if report.Ready != (result.Code == 0) {
			t.Fatalf("status: %+v", result)
		}
		return map[bool]string{true: report.Leader}[report.Ready]
	}
	awaitLeader := func(want string) {
		e.Eventually(want+" to lead", func() error {
			if got := leader(); got != want {
				return fmt.Errorf("the leader is %q", got)
			}
			return nil
		})
	}
	second := e.StartAnotherManager("second")
	e.KillManager()
	awaitLeader("second")
	third := e.StartAnotherManager("third")
	second.Stop(syscall.SIGTERM)
	awaitLeader("third")
	e.MustApply(plainJob("j", 2, "cpu: 1"))
	awaitGangBound(e, "j", 2)
	fetchEndpoint(e, "/healthz")
	fetchEndpoint(e, "/readyz")

	// The leader mends what admission depends on.
	secrets := harness.Client[*corev1.Secret](e)
	secret, err := secrets.Fetch(e.Ctx, status.DefaultNamespace, webhook.SecretName)
	e.Must(err)
	e.Must(secrets.Delete(e.Ctx, secret))
	e.Must(harness.Delete[*registration.MutatingWebhookConfiguration](e, webhook.ConfigurationName))
	harness.Await(e, webhook.ConfigurationName, "to return", func(*registration.MutatingWebhookConfiguration) bool { return true })
	restored, err := secrets.Fetch(e.Ctx, status.DefaultNamespace, webhook.SecretName)
	if err != nil || string(restored.Data["tls.crt"]) != string(secret.Data["tls.crt"]) {
		t.Errorf("the certificates were not restored: %v", err)
	}

	// A leader whose Lease is taken from it exits.
	e.Eventually("the Lease to be taken", func() error {
		return harness.Client[*coordinationv1.Lease](e).Ensure(e.Ctx, kube.Key{Namespace: status.DefaultNamespace, Name: status.LeaseName},
			func(lease *coordinationv1.Lease) (bool, error) {
				lease.Spec.HolderIdentity, lease.Spec.LeaseDurationSeconds = new("usurper"), new(int32(3600))
				return true, nil
			})
	})
	e.Eventually("the deposed leader to exit", func() error { return mustMention(third.Err(), "lost the leader's Lease") })
}

func TestManifestsAndAPIsNeedNoCluster(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	printed := e.MustCLI("manifests", "--crds", "--server", "https://127.0.0.1:1")
	if !strings.Contains(printed, "name: podgroups.scheduling.volcano.sh") || printed != e.MustCLI("manifests", "--crds") {
		t.Errorf("unexpected or unstable manifests:\n%.500s", printed)
	}
	if result := e.CLI("manager", "--apis", "volcano,slurm"); result.Code == 0 || !strings.Contains(result.Stderr, `--apis: this release does not serve "slurm"`) {
		t.Errorf("got %+v", result)
	}
}
