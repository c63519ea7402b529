package e2e

import (
	"regexp"
	"strings"

	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/test/harness"
	"fairlead.dev/fairlead/test/monitoring"
)

// switchStopsEvictions sets the switch while no manager runs, with evictions due as soon as one does.
func switchStopsEvictions(e *harness.Env, system configured) {
	e.Nodes(1, harness.Capacity("cpu=2"))
	gangJob{name: "low", pods: 2}.submit(e).runs()
	r := newQuotaRig(e)
	r.queue("q", quotaOfCPU("any=1"), "preemption: {withinClusterQueue: LowerPriority}")
	r.queue("drained", quotaOfCPU("any=1"))
	r.run("low", "q", quotaCPUs(1))
	r.run("drained", "drained", quotaCPUs(1))
	lost := watchLosses(e)

	e.KillManager()
	e.MustCLI("evictions", "stop", "--reason", "a drill")
	if result := e.CLI("status"); result.Code == 0 || !strings.Contains(result.Stdout, "all evictions are stopped: a drill") ||
		!strings.Contains(result.Stdout, "fairlead evictions resume") || !strings.Contains(result.Stderr, "restart it") {
		e.T.Errorf("the status with no manager is %+v", result)
	}
	e.StartManager()
	e.MustApply(`{apiVersion: apps.kruise.io/v1alpha1, kind: DaemonSet, metadata: {name: stuck}, spec: {selector: {matchLabels: {app: stuck}},
  template: {metadata: {labels: {app: stuck}}, spec: {serviceAccountName: missing, containers: [{name: c, image: app}]}}}}`)

	r.change("drained", "stopPolicy: HoldAndDrain")
	r.submit("high", "q", quotaCPUs(1), "priority: 1")
	claimant := gangJob{name: "claimant", pods: 2, spec: "priorityClassName: high"}.submit(e).waits(explain.Spared)
	r.awaitPending("high", explain.Spared)
	if said := e.MustCLI("explain", "vcjob/claimant"); !strings.Contains(said, "not now: "+explain.Spared) {
		e.T.Errorf("explain says:\n%s", said)
	}
	r.awaitMetrics("fairlead_evictions_stopped 1")
	claimant.want("the victims while evictions are stopped", lost(), "")
	r.wantUntouched("low", "drained")

	e.MustCLI("evictions", "resume")
	claimant.runs()
	r.awaitRunning("high")
	r.await("drained", kueue.WorkloadEvicted, kueue.ReasonClusterQueueStopped, "")

	system.awaitWarning(e.Namespace+"/stuck", true)
	e.Must(harness.Delete[*kruise.DaemonSet](e, "stuck"))
	system.awaitWarning("Retrying", false)
	switchWantMetrics(e)
}

var switchMetricName = regexp.MustCompile(`(\w+)\{`)

// switchWantMetrics checks, once there have been bindings, admissions and evictions,
// that the manager serves every series that the alerts and the dashboard name.
func switchWantMetrics(e *harness.Env) {
	_, queries, err := monitoring.Read()
	e.Must(err)
	names, served := switchMetricName.FindAllStringSubmatch(strings.Join(queries, "\n"), -1), fetchEndpoint(e, "/metrics")
	if len(names) < len(queries) {
		e.T.Errorf("found only %d names in %d queries", len(names), len(queries))
	}
	for _, name := range names {
		if name[1] != "up" && !strings.Contains(served, "\n"+name[1]+"{") && !strings.Contains(served, "\n"+name[1]+" ") {
			e.T.Errorf("%s is not served", name[1])
		}
	}
}
