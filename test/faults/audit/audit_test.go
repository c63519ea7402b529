package audit

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"
)

func object(apiVersion, kind, name, metadata, fields string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, uid: %[2]s%[3]s, %s}, %s}", apiVersion, kind, name, metadata, fields)
}

func pod(name, metadata, node string) string {
	return object("v1", "Pod", name, "namespace: ns, labels: {app: web}, annotations: {scheduling.k8s.io/group-name: g}, "+metadata,
		"spec: {schedulerName: volcano, nodeName: '"+node+"', containers: [{resources: {requests: {cpu: 1}}}], volumes: [{persistentVolumeClaim: {claimName: data}}]}, "+
			"status: {conditions: [{type: Ready, status: 'True'}]}")
}

func workload(name, queue string, cpus int) string {
	return object("kueue.x-k8s.io/v1beta2", "Workload", name, "namespace: ns", fmt.Sprintf("status: {conditions: [{type: QuotaReserved, status: 'True'}], "+
		"admission: {clusterQueue: %s, podSetAssignments: [{flavors: {cpu: f}, resourceUsage: {cpu: %d}}]}}", queue, cpus))
}

func clusterQueue(name, cohort string) string {
	return object("kueue.x-k8s.io/v1beta2", "ClusterQueue", name, "", "spec: {cohortName: '"+cohort+"', resourceGroups: [{flavors: [{name: f, resources: [{name: cpu, nominalQuota: 2}]}]}]}")
}

// Each history is sound until its last write. A minute passes between writes.
func TestEachInvariantCanFail(t *testing.T) {
	const deleted = "deletionTimestamp: '2020-01-01T00:00:00Z'"
	group := func(minimum int) string {
		return object("scheduling.volcano.sh/v1beta1", "PodGroup", "g", "namespace: ns", fmt.Sprintf("spec: {queue: q, minMember: %d}", minimum))
	}
	claim := func(metadata string) string {
		return object("v1", "PersistentVolumeClaim", "data", "namespace: ns, "+metadata, "")
	}
	twoBindings := []string{pod("a", "", ""), pod("b", "", ""), pod("a", "", "n1"), pod("b", "", "n1")}
	for _, c := range []struct {
		want    string
		history []string
	}{
		{"over-committed node", append([]string{object("v1", "Node", "n1", "", "status: {allocatable: {cpu: 1}}")}, twoBindings...)},
		{"over-committed quota", append([]string{object("scheduling.volcano.sh/v1beta1", "Queue", "q", "", "spec: {capability: {cpu: 1}}"), group(1)}, twoBindings...)},
		{"over-committed quota", []string{clusterQueue("q", ""), workload("a", "q", 2), workload("b", "q", 1)}},
		{"over-committed quota", []string{clusterQueue("p", "c"), clusterQueue("q", "c"), workload("a", "q", 4), workload("b", "p", 1)}},
		{"lasting partial gang", []string{group(2), pod("a", "", "n1"), pod("b", "", ""), pod("b", "", ""), pod("b", "", "")}},
		{"overdrawn budget", []string{
			object("policy.kruise.io/v1alpha1", "PodUnavailableBudget", "b", "namespace: ns", "spec: {selector: {matchLabels: {app: web}}}, status: {desiredAvailable: 1}"),
			pod("a", "", "n1"), pod("b", "", "n1"), pod("a", deleted, "n1"), pod("b", deleted, "n1"),
		}},
		{"lost claim", []string{claim(""), pod("a", "", "n1"), claim(deleted)}},
		{"leaked finalizer", []string{pod("a", "finalizers: [example.com/other]", ""), pod("a", "finalizers: [kueue.x-k8s.io/managed]", "")}},
	} {
		t.Run(c.want, func(t *testing.T) {
			a, now := newAuditor(), time.Now()
			found := func() string { return fmt.Sprint(a.Breaches(), a.leftovers()) }
			sound := found()
			for i, text := range append([]string{object("v1", "Namespace", "ns", "", "")}, c.history...) {
				if found() != sound {
					t.Fatalf("before write %d: %s", i, found())
				}
				raw, err := yaml.YAMLToJSON([]byte(text))
				obj := decode(nil, raw)
				if obj == nil {
					t.Fatalf("cannot read %s: %v", text, err)
				}
				a.see(string(obj.GetUID()), obj, now.Add(time.Duration(i)*time.Minute))
			}
			if !strings.Contains(found(), c.want) {
				t.Errorf("found %s", found())
			}
		})
	}
}
