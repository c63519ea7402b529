package e2e

import (
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/test/harness"
)

func TestKueueVerbs(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	name := e.Namespace
	queue := func(line string) []string { return strings.Fields("queue " + strings.ReplaceAll(line, "$NS", name)) }
	shows := func(want, line string) {
		t.Helper()
		awaitOutput(e, strings.ReplaceAll(want, "$NS", name), queue(line)...)
	}
	lacks := func(unwanted, line string) {
		t.Helper()
		if out := e.MustCLI(queue(line)...); strings.Contains(out, unwanted) {
			t.Errorf("%s shows %s:\n%s", line, unwanted, out)
		}
	}

	shows("effect: NoSchedule key: spot value: sure tolerations: - key: spot operator: Exists",
		"create rf $NS --node-taints spot=sure:NoSchedule --tolerations spot --dry-run=client -o yaml")
	shows("created (server dry run)", "create rf $NS --dry-run=server")
	shows("resourceflavor.kueue.x-k8s.io/$NS created", "create resourceflavor $NS")
	mustFail(t, e.CLI(queue("create lq main -c $NS")...), "--ignore-unknown-cq")
	mustFail(t, e.CLI(queue("create cq $NS --nominal-quota cpu=2")...), "--nominal-quota")
	mustFail(t, e.CLI(queue("create cq $NS --nominal-quota a:cpu=2 --lending-limit b:cpu=1")...), "--lending-limit: b has no")
	e.MustCLI(queue("create cq $NS --cohort $NS --nominal-quota $NS:cpu=2;memory=1.5Gi --borrowing-limit $NS:cpu=0 --queuing-strategy StrictFIFO")...)
	e.MustCLI(queue("create lq main -c $NS")...)
	shows(`- borrowingLimit: "0" name: cpu nominalQuota: "2" - name: memory nominalQuota: 1536Mi`, "get cq $NS -o yaml")

	for _, job := range []string{"first", "second"} {
		e.MustApply(`{apiVersion: batch/v1, kind: Job, metadata: {name: ` + job + `, labels: {kueue.x-k8s.io/queue-name: main}}, spec: {template: {spec: {
			restartPolicy: Never, containers: [{name: c, image: app, resources: {requests: {cpu: 2}}}]}}}}`)
		shows("job.batch "+job+" main $NS", "list workload")
	}
	shows("first main $NS ADMITTED", "list kwl --status admitted -q main -c $NS")
	shows("second main $NS PENDING", "list kwl --for job/second")
	lacks("first", "list kwl --for job.batch/second")
	lacks("second", "list kwl --status admitted")
	shows("1/1 Running", "list pods --for job/first")
	lacks("first", "list pods --for job/second")
	mustFail(t, e.CLI(queue("list pods --for job/third")...), "not found")
	shows("$NS $NS 1 1 true", "list cq --active=true")
	lacks(name, "list cq --active=false")
	shows("$NS main $NS 1 1", "list lq -A -c $NS")
	shows("resourceflavor.kueue.x-k8s.io/$NS", "list rf -o name --field-selector metadata.name=$NS")
	shows("Cluster Queue: $NS", "describe lq main")

	e.MustCLI(queue("stop cq $NS --keep-already-running")...)
	shows("Hold", "get cq $NS -o jsonpath={.spec.stopPolicy}")
	e.MustCLI(queue("resume cq $NS")...)
	waiting := strings.TrimSpace(e.MustCLI(queue("list kwl --for job/second -o jsonpath={.items[0].metadata.name}")...))
	e.MustCLI(queue("stop workload " + waiting)...)
	harness.Await(e, waiting, "to be inactive", func(w *kueue.Workload) bool { return !state.Active(w) })
	e.MustCLI(queue("resume workload " + waiting)...)
	e.MustCLI(queue(`patch lq main --type merge -p {"metadata":{"labels":{"team":"a"}}}`)...)
	shows("main", "list lq -l team=a")

	running := strings.TrimSpace(e.MustCLI(queue("list kwl --for job/first -o jsonpath={.items[0].metadata.name}")...))
	mustFail(t, e.CLIWithInput("n\n", queue("delete workload "+running)...), "nothing was deleted")
	shows("job.batch/first deleted (server dry run)", "delete workload --all --dry-run=server")
	harness.Get[*batchv1.Job](e, "first")
	if result := e.CLIWithInput("y\n", queue("delete workload "+running)...); result.Code != 0 {
		t.Fatalf("%+v", result)
	}
	harness.AwaitGone[*batchv1.Job](e, "first")
	harness.Await(e, waiting, "to be admitted", state.Admitted)

	e.MustCLI(queue("delete workload --all --yes")...)
	for _, line := range []string{"delete lq main", "delete cq $NS", "delete rf $NS"} {
		e.MustCLI(queue(line)...)
	}
	mustFail(t, e.CLI(queue("get cq $NS")...), "not found")
}
