package e2e

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/test/harness"
)

func TestWorkloadStatusRefusalsNameTheField(t *testing.T) {
	t.Parallel()
	r := newQuotaRig(harness.New(t))
	r.queue("q", quotaOfCPU("any=4"))
	r.run("running", "q", quotaCPUs(4))
	r.submit("waiting", "none", quotaCPUs(2))
	write := func(name, status string) error {
		patch, err := yaml.YAMLToJSON([]byte("status: {" + status + "}"))
		r.Must(err)
		_, err = harness.Client[*kueue.Workload](r.Env).Patch(r.Ctx, harness.Get[*kueue.Workload](r.Env, name), types.MergePatchType, patch, "status")
		return err
	}
	const (
		stamp  = `lastTransitionTime: "2020-01-01T00:00:00Z", message: ""`
		check  = "admissionChecks: [{name: c, state: Ready, " + stamp + ", podSetUpdates: [%s]}]"
		grant  = "admission: {clusterQueue: q, podSetAssignments: [%s]}"
		placed = "{name: main, topologyAssignment: {levels: [rack], slices: [{domainCount: 2, valuesPerLevel: [{universal: a}], podCounts: {individual: [1]}}]}}"
	)
	r.Must(write("running", "reclaimablePods: [{name: main, count: 2}]"))
	for _, c := range []struct{ workload, status, field string }{
		{"running", "admission: null", "status.admission: Required"},
		{"running", "admission: {clusterQueue: other}", "status.admission: Forbidden"},
		{"running", "reclaimablePods: [{name: main, count: 5}]", "status.reclaimablePods[0].count"},
		{"waiting", "reclaimablePods: [{name: other, count: 1}]", "status.reclaimablePods[0].name"},
		{"waiting", `conditions: [{type: QuotaReserved, status: "True", reason: Mine, ` + stamp + "}]", "status.admission: Required"},
		{"waiting", fmt.Sprintf(grant, "{name: other}"), "podSetAssignments[0].name"},
		{"waiting", fmt.Sprintf(grant, "{name: main, count: 2, resourceUsage: {cpu: 3m}}"), "resourceUsage[cpu]"},
		{"waiting", fmt.Sprintf(grant, placed), "slices[0].podCounts"},
		{"waiting", fmt.Sprintf(check, "{name: other}"), "podSetUpdates[0].name"},
		{"waiting", fmt.Sprintf(check, "{name: main, nodeSelector: {a: b c}}"), "podSetUpdates[0].nodeSelector"},
		{"waiting", "clusterName: a, nominatedClusterNames: [b]", "status.nominatedClusterNames"},
	} {
		if err := write(c.workload, c.status); err == nil || !strings.Contains(err.Error(), c.field) {
			t.Errorf("%s: got %v, want a refusal of %s", c.status, err, c.field)
		}
	}
	r.finish("running")
}
