package fleet

import (
	"fmt"
	"strings"
	"testing"

	batch "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/test/harness"
)

func TestPlacementSendsAVolcanoJobWhereItFitsWhole(t *testing.T) {
	t.Parallel()
	f := harness.NewFleet(t)
	f.Members[0].Nodes(2, harness.Capacity("cpu=5")) // each task fits, and so does the sum
	f.Members[1].Nodes(1, harness.Capacity("cpu=10"))
	f.MustApply(`{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: gangs},
  spec: {resourceSelectors: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job}], placement: {` + placeEvenly + `}}}`)
	task := func(name string, replicas, cpus int) string {
		return fmt.Sprintf("{name: %s, replicas: %d, template: {spec: {restartPolicy: Never, nodeSelector: {%s: $NS}, containers: [{name: c, image: app, resources: {requests: {cpu: %d}}}]}}},",
			name, replicas, harness.NodeLabel, cpus)
	}
	submit := func(name, tasks string) {
		f.MustApply(fmt.Sprintf("{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: %s}, spec: {tasks: [%s]}}", name, tasks))
	}
	runs := func(name, shares string, pods int32) {
		placeAwait(f, name+"-job", shares)
		harness.Await(f.Env, name, "to show all its pods running", func(j *batch.Job) bool { return j.Status.Running == pods })
	}
	submit("mixed", task("leader", 1, 4)+task("worker", 2, 3))
	runs("mixed", "member2=0", 3)

	// One task is a gang too. Two of its pods would fit in member1, and the third in member3.
	f.Members[2].Nodes(1, harness.Capacity("cpu=3"))
	submit("even", task("worker", 3, 3))
	if b := placeAwaitRefusal(f, "even-job", "Unschedulable", ""); len(b.Spec.Clusters) > 0 {
		t.Fatalf("it went to %s", placeShares(b))
	}
	f.Must(harness.Delete[*batch.Job](f.Env, "mixed"))
	runs("even", "member2=0", 3)

	// Only a job's minimum has to fit.
	submit("elastic", strings.Replace(task("worker", 5, 4), "{", "{minAvailable: 2, ", 1))
	runs("elastic", "member1=0", 2)
}
