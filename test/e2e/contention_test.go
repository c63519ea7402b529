package e2e

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	policy "fairlead.dev/fairlead/api/policy.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/test/harness"
)

// These scenarios keep a node, a quota or a budget at its limit, where any slip is a breach.

const contendedRun = kubelet.RunFor + ": 1s"

func TestContendedGangsEachRunOnce(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(3, harness.Capacity("cpu=3"))
	queues := []string{volcanoQueue(e, "capped", "capability: {cpu: 5}"), volcanoQueue(e, "free", "weight: 1")}
	var jobs []submitted
	for i := range 6 {
		jobs = append(jobs, gangJob{name: fmt.Sprint("j", i), pods: 3 + i%3, spec: "queue: " + queues[i%2], podAnnotations: contendedRun}.submit(e))
	}
	for _, job := range jobs {
		s := job.awaitPhase(batchv1alpha1.JobCompleted).Status
		job.want(job.name+"'s successes, failures and retries", fmt.Sprint(s.Succeeded, s.Failed, s.RetryCount), fmt.Sprint(job.pods, 0, 0))
	}
}

func TestContendedQuotaServesEveryone(t *testing.T) {
	t.Parallel()
	r := newQuotaRig(harness.New(t))
	r.Nodes(1)
	r.object("WorkloadPriorityClass", "high", "value: 10")
	const preemption = "cohortName: $NS, preemption: {withinClusterQueue: LowerPriority, reclaimWithinCohort: Any}"
	r.queue("q", quotaOfCPU("any=2"), preemption)
	r.queue("other", quotaOfCPU("any=2"), preemption)
	labels := []string{"$Q", "~/queue-name: other", "$Q, ~/priority-class: $NS-high"}
	for i := range 6 {
		r.MustApply(queuedManifest("batch/v1", "Job", fmt.Sprintf("j%d, labels: {%s}", i, labels[i/2]),
			"parallelism: 2, completions: 2, template: {metadata: {annotations: {"+contendedRun+"}}, spec: {restartPolicy: Never, "+gateContainers(1)+"}}"))
	}
	for i := range 3 {
		r.MustApply(gatePod(fmt.Sprint("p", i), gateUrgent, contendedRun, gateContainers(1)))
	}
	harness.AwaitList(r.Env, "", "to complete", func(jobs []*batchv1.Job) bool {
		return !slices.ContainsFunc(jobs, func(job *batchv1.Job) bool { return job.Status.CompletionTime == nil })
	})
	harness.AwaitList(r.Env, "", "to be finished and released", func(all []*kueue.Workload) bool {
		return !slices.ContainsFunc(all, func(wl *kueue.Workload) bool { return !state.Finished(wl) || len(wl.Finalizers) > 0 })
	})
	harness.AwaitList(r.Env, "", "to lose their finalizers", func(pods []*corev1.Pod) bool {
		return !slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return len(pod.Finalizers) > 0 })
	})
	for _, queue := range []string{"q", "other"} {
		r.awaitLoad(queue, "pending=0 reserving=0 admitted=0 reserved=0 used=0 borrowed=0")
	}
}

// contendedDrain evicts all the pods at once, each as soon as its budget lets it.
func contendedDrain(e *harness.Env, pods []*corev1.Pod) {
	e.T.Helper()
	e.Eventually("the pods to be evicted", func() error {
		var all sync.WaitGroup
		for i, pod := range pods {
			all.Go(func() {
				err := e.Clientset.CoreV1().Pods(e.Namespace).EvictV1(e.Ctx, &policyv1.Eviction{
					ObjectMeta: metav1.ObjectMeta{Name: pod.Name}, DeleteOptions: metav1.NewPreconditionDeleteOptions(string(pod.UID)),
				})
				if err == nil || apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
					pods[i] = nil
				}
			})
		}
		all.Wait()
		if pods = slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return pod == nil }); len(pods) > 0 {
			return fmt.Errorf("%d are left", len(pods))
		}
		return nil
	})
}

func TestContendedBudgetKeepsPodsAndClaims(t *testing.T) {
	t.Parallel()
	const replicas = 4
	r := newCloneRig(t, fmt.Sprintf("replicas: %d, updateStrategy: {type: InPlaceIfPossible, maxUnavailable: 100%%}, %s", replicas, cloneClaims))
	r.MustApply(pubManifest(policy.ProtectOperationsAnnotation+": 'UPDATE,DELETE,EVICT'", pubSelector+"maxUnavailable: 1"))
	claims := func() map[string]types.UID {
		uids := map[string]types.UID{}
		for _, claim := range harness.List[*corev1.PersistentVolumeClaim](r.Env) {
			if claim.DeletionTimestamp == nil {
				uids[claim.Name] = claim.UID
			}
		}
		return uids
	}
	first, before := r.settled(replicas, replicas), claims()
	contendedDrain(r.Env, slices.Clone(first))
	second := harness.AwaitList(r.Env, "app=web", "to be replaced", func(pods []*corev1.Pod) bool { return len(pods) == replicas && r.survivors(first, pods) == 0 })
	r.setImage("app:2")
	if n := r.survivors(second, r.settled(replicas, replicas)); n != replicas {
		t.Errorf("%d pods were updated in place, want %d", n, replicas)
	}
	if after := claims(); !maps.Equal(before, after) {
		t.Errorf("the claims were %v, and are %v", before, after)
	}
}
