package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/test/harness"
)

// gateRig has a queue "q", whose flavor alone opens the way to its one node.
type gateRig struct{ quotaRig }

func newGateRig(e *harness.Env, cpus int) gateRig {
	r := gateRig{quotaRig{e}}
	e.Nodes(1, harness.Label("pool", e.Namespace), harness.Taint("reserved", "yes", corev1.TaintEffectNoSchedule))
	r.object("ResourceFlavor", "pool", "spec: {nodeLabels: {pool: $NS}, tolerations: [{key: reserved, operator: Exists}]}")
	r.object("WorkloadPriorityClass", "high", "value: 10")
	r.queue("q", quotaOfCPU(fmt.Sprint("pool=", cpus)), "preemption: {withinClusterQueue: LowerPriority}")
	return r
}

func parallelGateRig(t *testing.T, cpus int) gateRig {
	t.Helper()
	t.Parallel()
	return newGateRig(harness.New(t), cpus)
}

const (
	gateQueued = "kueue.x-k8s.io/queue-name: q"
	gateUrgent = gateQueued + ", kueue.x-k8s.io/priority-class: $NS-high"
)

func gateContainers(cpus int) string {
	return fmt.Sprintf("containers: [{name: c, image: app, resources: {requests: {cpu: %d}}}]", cpus)
}

// gatePod is a manifest. "~/" in it stands for Kueue's prefix.
func gatePod(name, labels, annotations string, spec ...string) string {
	return strings.ReplaceAll(fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {%s}, annotations: {%s}}, spec: {restartPolicy: Never, %s}}",
		name, labels, annotations, strings.Join(spec, ", ")), "~/", kueue.KeyPrefix)
}

// gateSet is the manifest of a Deployment or a StatefulSet.
func gateSet(kind, name, labels string, replicas, cpus int) string {
	return fmt.Sprintf("{apiVersion: apps/v1, kind: %s, metadata: {name: %s, labels: {%s}}, spec: {replicas: %d, "+
		"selector: {matchLabels: {app: %[2]s}}, template: {metadata: {labels: {app: %[2]s}}, spec: {%[5]s}}}}", kind, name, labels, replicas, gateContainers(cpus))
}

func (r gateRig) join(group string, total, cpus int, names ...string) {
	r.T.Helper()
	for _, name := range names {
		r.MustApply(gatePod(name, gateQueued+", ~/pod-group-name: "+group, fmt.Sprintf("~/pod-group-total-count: '%d'", total), gateContainers(cpus)))
	}
}

func gateHolds(pod *corev1.Pod) bool {
	return slices.Contains(pod.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: kueue.AdmissionGate})
}

func gatePassed(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil
}

func (r gateRig) awaitPods(names ...string) (last *corev1.Pod) {
	r.T.Helper()
	for _, name := range names {
		last = harness.Await(r.Env, name, "to run", gatePassed)
	}
	return last
}

func (r gateRig) awaitReleased(names ...string) {
	r.T.Helper()
	for _, name := range names {
		harness.Await(r.Env, name, "to lose its finalizer", func(pod *corev1.Pod) bool { return len(pod.Finalizers) == 0 })
	}
}

func (r gateRig) awaitMix(selector string, running, held int) []*corev1.Pod {
	r.T.Helper()
	return harness.AwaitList(r.Env, selector, fmt.Sprintf("to be %d running and %d held", running, held), func(pods []*corev1.Pod) bool {
		others := slices.DeleteFunc(slices.Clone(pods), gatePassed)
		return len(pods) == running+held && len(others) == held && len(slices.DeleteFunc(others, gateHolds)) == 0
	})
}

func (r gateRig) awaitWorkloads(n int) []*kueue.Workload {
	r.T.Helper()
	return harness.AwaitList(r.Env, "", fmt.Sprint("to number ", n), func(all []*kueue.Workload) bool { return len(all) == n })
}

// workloadOf waits for the Workload of a plain pod, and names it.
func (r gateRig) workloadOf(pod string) string {
	r.T.Helper()
	selector := kueue.JobUIDLabel + "=" + string(harness.Get[*corev1.Pod](r.Env, pod).UID)
	return harness.AwaitList(r.Env, selector, "to exist", func(all []*kueue.Workload) bool { return len(all) == 1 })[0].Name
}

func (r gateRig) wantRefused(err error, field string) {
	r.T.Helper()
	if field = strings.ReplaceAll(field, "~/", kueue.KeyPrefix); err == nil || !strings.Contains(err.Error(), field) {
		r.T.Errorf("want a refusal that names %s, got %v", field, err)
	}
}

// define installs a CRD that takes any fields, and waits until it is served.
func (r gateRig) define(group, kind, subresources string) {
	r.T.Helper()
	plural := strings.ToLower(kind) + "s"
	r.MustApply(fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[3]s.%[1]s, annotations: {api-approved.kubernetes.io: unapproved}}
spec:
  group: %[1]s
  scope: Namespaced
  names: {kind: %[2]s, plural: %[3]s}
  versions: [{name: v1, served: true, storage: true, subresources: {%[4]s}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]`,
		group, kind, plural, subresources))
	r.Eventually(kind+" to be served", func() error {
		_, err := r.Clientset.Discovery().ServerResourcesForGroupVersion(group + "/v1")
		return err
	})
}
