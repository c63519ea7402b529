package e2e

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/test/harness"
)

// quotaRig drives queues with bare Workloads, as an outside integration would.
// Its cluster-scoped objects are called "$NS-" and a short name.
type quotaRig struct{ *harness.Env }

// newQuotaRig starts with the flavor "any".
func newQuotaRig(e *harness.Env) quotaRig {
	r := quotaRig{e}
	r.object("ResourceFlavor", "any", "spec: {}")
	return r
}

func (r quotaRig) global(name string) string { return r.Namespace + "-" + name }

func quotaManifest(kind, metadata, fields string) string {
	return fmt.Sprintf("{apiVersion: kueue.x-k8s.io/v1beta2, kind: %s, metadata: {%s}, %s}", kind, metadata, fields)
}

// object applies a cluster-scoped object. name may be followed by further metadata.
func (r quotaRig) object(kind, name, fields string) {
	r.T.Helper()
	r.MustApply(quotaManifest(kind, "name: $NS-"+name, fields))
}

// quotaOf is a resource group of one resource. Each flavor is "NAME=NOMINAL", and perhaps further fields.
func quotaOf(resource string, flavors ...string) string {
	entries := make([]string, len(flavors))
	for i, flavor := range flavors {
		name, amount, _ := strings.Cut(flavor, "=")
		entries[i] = fmt.Sprintf("{name: $NS-%s, resources: [{name: %s, nominalQuota: %s}]}", name, resource, amount)
	}
	return fmt.Sprintf("resourceGroups: [{coveredResources: [%s], flavors: [%s]}]", resource, strings.Join(entries, ", "))
}

func quotaOfCPU(flavors ...string) string { return quotaOf("cpu", flavors...) }

// declare applies a ClusterQueue for all namespaces, and a LocalQueue of the short name that leads to it.
func (r quotaRig) declare(name string, fields ...string) {
	r.T.Helper()
	r.object("ClusterQueue", name, "spec: {namespaceSelector: {}, "+strings.Join(fields, ", ")+"}")
	r.local(name, "clusterQueue: $NS-"+name)
}

func (r quotaRig) local(name, fields string) {
	r.T.Helper()
	r.MustApply(quotaManifest("LocalQueue", "name: "+name, "spec: {"+fields+"}"))
}

// queue is declare, and waits until the queue is active.
func (r quotaRig) queue(name string, fields ...string) {
	r.T.Helper()
	r.declare(name, fields...)
	r.awaitActive(name, kueue.ReasonReady, "")
}

func (r quotaRig) change(queue, fields string) {
	r.T.Helper()
	r.object("ClusterQueue", queue, "spec: {"+fields+"}")
}

func quotaSays(conditions []metav1.Condition, kind, reason, text string) bool {
	c := meta.FindStatusCondition(conditions, kind)
	return c != nil && c.Reason == reason && strings.Contains(c.Message, text)
}

func (r quotaRig) awaitActive(queue, reason, text string) {
	r.T.Helper()
	harness.Await(r.Env, r.global(queue), "to be "+reason, func(cq *kueue.ClusterQueue) bool {
		return quotaSays(cq.Status.Conditions, kueue.ConditionActive, reason, text) && cq.Status.Conditions[0].ObservedGeneration == cq.Generation
	})
}

// awaitLoad waits for a ClusterQueue's counts, and the first resource of its first flavor.
func (r quotaRig) awaitLoad(queue, want string) *kueue.ClusterQueue {
	r.T.Helper()
	return harness.Await(r.Env, r.global(queue), "to show "+want, func(cq *kueue.ClusterQueue) bool {
		s := cq.Status
		if len(s.FlavorsUsage) == 0 {
			return false
		}
		reserved, used := s.FlavorsReservation[0].Resources[0], s.FlavorsUsage[0].Resources[0]
		return want == fmt.Sprintf("pending=%d reserving=%d admitted=%d reserved=%s used=%s borrowed=%s",
			s.PendingWorkloads, s.ReservingWorkloads, s.AdmittedWorkloads, &reserved.Total, &used.Total, &reserved.Borrowed)
	})
}

// quotaAttended, after a Workload's name, says that the test will release it when it is evicted.
const quotaAttended = ", finalizers: [kueue.x-k8s.io/resource-in-use]"

// quotaPods is a pod set of count pods with one container. count may be followed by further fields.
func quotaPods(count, resources string, podFields ...string) string {
	return fmt.Sprintf("podSets: [{name: main, count: %s, template: {spec: {%s}}}]", count,
		strings.Join(append(podFields, "containers: [{name: c, image: app, resources: {"+resources+"}}]"), ", "))
}

// quotaCPUs is a pod set of n pods with a CPU each.
func quotaCPUs(n int) string { return quotaPods(fmt.Sprint(n), "requests: {cpu: 1}") }

// submit applies a Workload. name may be followed by further metadata.
func (r quotaRig) submit(name, queue string, fields ...string) {
	r.T.Helper()
	r.MustApply(quotaManifest("Workload", "name: "+name, fmt.Sprintf("spec: {queueName: %s, %s}", queue, strings.Join(fields, ", "))))
}

// run is submit, and waits for the admission.
func (r quotaRig) run(name, queue string, fields ...string) *kueue.Workload {
	r.T.Helper()
	r.submit(name, queue, fields...)
	name, _, _ = strings.Cut(name, ",")
	return r.awaitRunning(name)
}

func (r quotaRig) awaitRunning(name string) *kueue.Workload {
	r.T.Helper()
	return harness.Await(r.Env, name, "to be admitted", state.MayRun)
}

func (r quotaRig) await(name, kind, reason, text string) *kueue.Workload {
	r.T.Helper()
	return harness.Await(r.Env, name, fmt.Sprintf("to have %s for %s, saying %q", kind, reason, text), func(wl *kueue.Workload) bool {
		return quotaSays(wl.Status.Conditions, kind, reason, text)
	})
}

func (r quotaRig) awaitPending(name, text string) *kueue.Workload {
	r.T.Helper()
	return r.await(name, kueue.WorkloadQuotaReserved, kueue.ReasonPending, text)
}

func (r quotaRig) awaitInadmissible(name, text string) {
	r.T.Helper()
	r.await(name, kueue.WorkloadQuotaReserved, kueue.ReasonInadmissible, text)
}

func (r quotaRig) edit(name string, change func(*kueue.Workload)) {
	r.T.Helper()
	r.Must(harness.UpdateStatus(r.Env, name, change))
}

func (r quotaRig) finish(name string) {
	r.T.Helper()
	r.edit(name, func(wl *kueue.Workload) { state.Finish(wl, kueue.ReasonSucceeded, "", time.Now()) })
}

func (r quotaRig) release(name string) {
	r.T.Helper()
	harness.Await(r.Env, name, "to be evicted", state.Evicted)
	r.edit(name, func(wl *kueue.Workload) { state.Release(wl, time.Now()) })
}

func (r quotaRig) setActive(name string, active bool) {
	r.T.Helper()
	r.Must(harness.Update(r.Env, name, func(wl *kueue.Workload) { wl.Spec.Active = &active }))
}

// wantUntouched fails unless the Workloads run and were never evicted.
func (r quotaRig) wantUntouched(names ...string) {
	r.T.Helper()
	for _, name := range names {
		if wl := harness.Get[*kueue.Workload](r.Env, name); !state.MayRun(wl) || wl.Status.SchedulingStats != nil {
			r.T.Errorf("%s should have been left running: %+v", name, wl.Status)
		}
	}
}

// wantGrant compares wl's only pod set with "COUNT RESOURCE=AMOUNT@FLAVOR...".
func (r quotaRig) wantGrant(wl *kueue.Workload, want string) {
	r.T.Helper()
	set := wl.Status.Admission.PodSetAssignments[0]
	var uses []string
	for name, amount := range set.ResourceUsage {
		uses = append(uses, fmt.Sprintf("%s=%s@%s", name, &amount, strings.TrimPrefix(string(set.Flavors[name]), r.global(""))))
	}
	slices.Sort(uses)
	if got := fmt.Sprint(*set.Count, " ", strings.Join(uses, " ")); got != want {
		r.T.Errorf("%s got %q, want %q", wl.Name, got, want)
	}
}

// awaitMetrics waits for lines, in which "$NS" stands for the namespace.
func (r quotaRig) awaitMetrics(lines ...string) {
	r.T.Helper()
	r.Eventually("some metrics", func() error {
		text := strings.ReplaceAll(fetchEndpoint(r.Env, "/metrics"), r.Namespace, "$NS")
		for _, line := range lines {
			if !strings.Contains(text, "\n"+line+"\n") {
				return fmt.Errorf("there is no line %s", line)
			}
		}
		return nil
	})
}
