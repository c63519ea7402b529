package e2e

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	registration "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	kueuev1beta1 "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/sandbox/child"
	"fairlead.dev/fairlead/internal/status"
	"fairlead.dev/fairlead/test/harness"
)

// TestAvailability is one story on one sandbox: each part leaves a leader for the next.
func TestAvailability(t *testing.T) {
	t.Parallel()
	e := harness.Private(t)
	e.Nodes(1)
	e.MustApply(apiObject("v1beta2", "LocalQueue", "converted", "clusterQueue: none"))
	first, second := e.TakeManager(), e.StartAnotherManager("second")
	if t.Run("admission holds through a rotation", func(t *testing.T) { haRotate(e.With(t)) }) &&
		t.Run("admission holds through a clean stop", func(t *testing.T) { haStop(e.With(t), first) }) {
		t.Run("a frozen leader does no harm", func(t *testing.T) { haFreeze(e.With(t), second) })
	}
}

// haCalls asks for admission and conversion without pause. The function that it
// returns lets some more calls pass, and fails the test if any has failed.
func haCalls(e *harness.Env) (finish func()) {
	job := &batchv1alpha1.Job{}
	e.Must(yaml.Unmarshal([]byte(plainJob("probe", 1, "cpu: 1")), job))
	job.Namespace = e.Namespace
	jobs, queues := harness.Client[*batchv1alpha1.Job](e), harness.Client[*kueuev1beta1.LocalQueue](e)
	ctx, stop := context.WithCancel(e.T.Context())
	var passed atomic.Int64
	failed := make(chan error, 1)
	go func() {
		for ; ctx.Err() == nil; passed.Add(1) {
			_, err := queues.Fetch(ctx, e.Namespace, "converted")
			if err = errors.Join(err, jobs.Rehearse(ctx, job)); err != nil {
				failed <- err
				return
			}
		}
	}()
	more := func() {
		e.T.Helper()
		want := passed.Load() + 10
		e.Eventually("further calls", func() error {
			if len(failed) > 0 {
				e.T.Fatalf("after %d calls: %v", passed.Load(), <-failed)
			} else if passed.Load() < want {
				return errors.New("too few")
			}
			return nil
		})
	}
	more()
	return func() {
		e.T.Helper()
		more()
		stop()
	}
}

func haAwaitLeader(e *harness.Env, want string) {
	e.T.Helper()
	e.Eventually(want+" to lead", func() error {
		report, err := status.Check(e.Ctx, e.Config)
		if err == nil && report.Leader != want {
			return fmt.Errorf("the leader is %s", report.Leader)
		}
		return err
	})
}

// haRotate goes round until none of the first certificates is left.
func haRotate(e *harness.Env) {
	defer haCalls(e)()
	system, served := e.Sandbox.Env(e.T, status.DefaultNamespace), map[string]bool{}
	for range 3 {
		_, err := e.Clientset.CoreV1().Secrets(status.DefaultNamespace).Patch(e.Ctx, webhook.SecretName, types.MergePatchType, []byte(`{"data":{"tls.key":null}}`), metav1.PatchOptions{})
		e.Must(err)
		keys := harness.Await(system, webhook.SecretName, "to rotate", func(s *corev1.Secret) bool { return len(s.Data["tls.key"]) > 0 }).Data
		served[string(keys["tls.crt"])] = true
		harness.Await(e, webhook.ConfigurationName, "to trust the next certificate", func(c *registration.MutatingWebhookConfiguration) bool {
			return strings.Contains(string(c.Webhooks[0].ClientConfig.CABundle), string(keys["next.crt"]))
		})
		awaitRenewals(e, 2)
	}
	if len(served) != 3 {
		e.T.Errorf("three rotations gave %d certificates", len(served))
	}
}

// haStop stops a leader whose callers keep coming. It ends only once they have gone to its successor.
func haStop(e *harness.Env, leader *child.Process) {
	defer haCalls(e)()
	if code := leader.Stop(syscall.SIGTERM); code != 0 {
		e.T.Errorf("the leader exited with %d: %v", code, leader.Err())
	}
	haAwaitLeader(e, "second")
}

// haHindrance is someone's webhook, which can hold bindings up within the API server.
type haHindrance struct {
	holding atomic.Bool
	held    atomic.Int64
}

func haHinder(e *harness.Env) *haHindrance {
	h := &haHindrance{}
	// It fails open, so a binding that outwaits it lands.
	foreignWebhook(e, "Ignore", `{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods/binding]}`, func(ctx context.Context) bool {
		if !h.holding.Load() {
			return true
		}
		h.held.Add(1)
		defer h.held.Add(-1)
		<-ctx.Done()
		return false
	})
	return h
}

// jam submits a gang of more pods than the writer has slots, and returns once its bindings are held up.
func (h *haHindrance) jam(e *harness.Env, gang string) {
	h.holding.Store(true)
	e.MustApply(plainJob(gang, haGangSize, "cpu: 100m"))
	e.Eventually("bindings to be held up", func() error {
		if h.held.Load() < kube.Parallelism*3/4 {
			return fmt.Errorf("%d are", h.held.Load())
		}
		return nil
	})
}

const haGangSize = 40

// haFreeze stops a leader while some of a gang's bindings are held up, and the others have yet to be sent.
func haFreeze(e *harness.Env, leader *child.Process) {
	slow := haHinder(e)
	e.StartAnotherManager("third")
	slow.jam(e, "gang")
	e.Must(syscall.Kill(leader.Pid(), syscall.SIGSTOP))
	slow.holding.Store(false)

	haAwaitLeader(e, "third")
	if n := slow.held.Load(); n > 0 {
		e.T.Errorf("%d bindings of the frozen leader could still land while its successor leads", n)
	}
	awaitGangBound(e, "gang", haGangSize)
	harness.Await(e, "gang", "to run", func(job *batchv1alpha1.Job) bool { return job.Status.Running == haGangSize })
	awaitRenewals(e, 2)
	before := e.Writes()
	e.Must(syscall.Kill(leader.Pid(), syscall.SIGCONT))
	e.Eventually("the old leader to exit", func() error { return mustMention(leader.Err(), "lost the leader's Lease") })
	haAwaitLeader(e, "third")
	for write, count := range e.Writes().Since(before) {
		if write.Resource != "events" && count > 0 {
			e.T.Errorf("after the old leader woke: %d of %s", count, write)
		}
	}
}

// A namespace's first budget widens the webhook's registration, and its admission waits for that write.
func TestAdmissionDoesNotWaitBehindBindings(t *testing.T) {
	t.Parallel()
	e := harness.Private(t)
	e.Nodes(1)
	haHinder(e).jam(e, "gang")
	e.MustApply(`{apiVersion: policy.kruise.io/v1alpha1, kind: PodUnavailableBudget, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, maxUnavailable: 1}}`)
}
