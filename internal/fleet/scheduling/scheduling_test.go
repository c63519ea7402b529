package scheduling

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/yaml"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	policy "fairlead.dev/fairlead/api/policy.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/fleet/room"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/member"
)

func parse[T any](t *testing.T, text string) *T {
	t.Helper()
	var value T
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return &value
}

func testScheduler(t *testing.T) *Scheduler {
	s := &Scheduler{settings: settings.Settings{Failover: true}, ledger: newLedger(), gauge: room.New(&member.Pool{}, func() {})}
	f := &fleet{}
	for _, text := range []string{
		`metadata: {name: a, labels: {tier: gold}}, spec: {syncMode: Pull, provider: own, region: north, zones: [p, q]}`,
		`metadata: {name: b}, spec: {syncMode: Pull, region: south, zone: q, taints: [{key: soft, effect: PreferNoSchedule}]}`,
		`metadata: {name: c}, spec: {syncMode: Pull, taints: [{key: old, effect: NoExecute, timeAdded: "2020-01-01T00:00:00Z"}]}`,
		`metadata: {name: d, deletionTimestamp: "2020-01-01T00:00:00Z"}, spec: {syncMode: Pull}`,
	} {
		c := parse[cluster.Cluster](t, `{`+text+`, status: {conditions: [{type: Ready, status: "True"}], resourceSummary: {allocatable: {pods: 3}},
      apiEnablements: [{groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}]}}`)
		f, _ = f.with(c.Name, c)
	}
	s.fleet.Store(f)
	return s
}

func TestBindings(t *testing.T) {
	const (
		web     = `resource: {apiVersion: apps/v1, kind: Deployment, name: web}, replicas: 3, `
		evenly  = `placement: {replicaScheduling: {replicaSchedulingType: Divided}}`
		applied = `metadata: {annotations: {policy.karmada.io/applied-placement: '{ "replicaScheduling": {"replicaSchedulingType": "Divided"} }'}}, `
		last    = `status: {lastScheduledTime: "2021-01-01T00:00:00Z"}`
	)
	for name, c := range map[string]struct{ binding, want string }{
		"labels and fields":  {`spec: {` + web + `placement: {clusterAffinity: {labelSelector: {matchLabels: {tier: gold}}, fieldSelector: {matchExpressions: [{key: provider, operator: In, values: [own]}]}}}}`, "[{a 3}] Success"},
		"any zone":           {`spec: {` + web + `placement: {clusterAffinity: {fieldSelector: {matchExpressions: [{key: zone, operator: NotIn, values: [p]}]}}}}`, "[{b 3}] Success"},
		"one in each region": {`spec: {` + web + `placement: {spreadConstraints: [{spreadByField: cluster, maxGroups: 1}, {spreadByField: region, minGroups: 2}]}}`, "[{a 3} {b 3}] Success"},
		"exclusion wins":     {`spec: {` + web + `placement: {clusterAffinity: {clusterNames: [a, b], exclude: [a]}}}`, "[{b 3}] Success"},
		"a toleration":       {`spec: {` + web + `placement: {clusterTolerations: [{key: old, operator: Exists}]}}`, "[{a 3} {b 3} {c 3}] Success"},
		"one that ran out":   {`spec: {` + web + `placement: {clusterTolerations: [{key: old, operator: Exists, effect: NoExecute, tolerationSeconds: 9}]}}`, "[{a 3} {b 3}] Success"},
		"an even UID":        {`spec: {resource: {apiVersion: apps/v1, kind: Deployment, name: web, uid: a}, replicas: 3, ` + evenly + `}`, "[{a 2} {b 1}] Success"},
		"an odd UID":         {`spec: {resource: {apiVersion: apps/v1, kind: Deployment, name: web, uid: b}, replicas: 3, ` + evenly + `}`, "[{a 1} {b 2}] Success"},
		"the largest weight": {`spec: {` + web + `placement: {replicaScheduling: {weightPreference: {staticWeightList: [{weight: 9, targetCluster: {clusterNames: [b]}}, {weight: 1, targetCluster: {}}]}}}}`, "[{b 3}] Success"},
		"room by summary":    {`spec: {resource: {apiVersion: apps/v1, kind: Deployment, name: web}, replicas: 7, placement: {replicaScheduling: {replicaDivisionPreference: Aggregated}}}`, "[] Unschedulable: waiting for room: it needs 7 replicas and the clusters have room for 6; c has the taint old:NoExecute, which is not tolerated; d is leaving the fleet"},
		"a kind not served":  {`spec: {resource: {apiVersion: x/v1, kind: X, name: x}, placement: {clusterAffinity: {exclude: [c, d]}}}`, "[] NoClusterFit: no cluster fits: the fleet has 4 clusters; a does not serve x/v1 X (and 1 more); c is not selected"},
		"a bad selector":     {`spec: {` + web + `clusters: [{name: a, replicas: 3}], placement: {clusterAffinity: {labelSelector: {matchLabels: {"?": x}}}}}`, "[{a 3}] SchedulerError: spec.placement.clusterAffinity"},
		"suspended":          {`spec: {` + web + `suspension: {scheduling: true}, placement: {}}`, "[] unreported"},
		"another's":          {`spec: {` + web + `schedulerName: mine, placement: {}}`, "[] unreported"},
		"taken over":         {applied + last + `, spec: {` + web + evenly + `, clusters: [{name: c, replicas: 3}], rescheduleTriggeredAt: "2020-01-01T00:00:00Z"}`, "[{c 3}] Success"},
		"a gang, copied":     {applied + `spec: {resource: {apiVersion: apps/v1, kind: Deployment, name: web}, components: [{name: w, replicas: 2}], ` + evenly + `, clusters: [{name: a}, {name: b}]}`, "[{a 0} {b 0}] Success"},
		"triggered":          {applied + last + `, spec: {` + web + evenly + `, clusters: [{name: a, replicas: 3}], rescheduleTriggeredAt: "2099-01-01T00:00:00Z"}`, "[{a 2} {b 1}] Success"},
		"a cluster leaves":   {applied + `spec: {` + web + evenly + `, clusters: [{name: d, replicas: 3}]}`, "[{a 2} {b 1}] Success"},
	} {
		t.Run(name, func(t *testing.T) {
			s, b := testScheduler(t), parse[work.ResourceBinding](t, "{"+c.binding+"}")
			settle := func() {
				s.Schedule(&b.ObjectMeta, &b.Spec, &b.Status)
				s.Report(&b.ObjectMeta, &b.Spec, &b.Status)
			}
			settle()
			got := fmt.Sprint(b.Spec.Clusters, " unreported")
			if condition := meta.FindStatusCondition(b.Status.Conditions, work.Scheduled); condition != nil {
				got = fmt.Sprint(b.Spec.Clusters, " ", condition.Reason, ": ", condition.Message)
			}
			if !strings.HasPrefix(got, c.want) {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			before := b.DeepCopy()
			s = testScheduler(t)
			if settle(); !reflect.DeepEqual(before, b) {
				t.Errorf("a restart changed\n%+v\nto\n%+v", before, b)
			}
		})
	}
}

func TestQuotaCountsExactlyAndCountsSparePods(t *testing.T) {
	quota := parse[policy.FederatedResourceQuota](t, `{metadata: {namespace: team, name: q}, spec: {overall: {requests.memory: 1, pods: 9}}}`)
	s := testScheduler(t)
	s.quotas = func(string) []*policy.FederatedResourceQuota { return []*policy.FederatedResourceQuota{quota} }
	gang := func(name, memory string, spare int32) *work.ResourceBinding {
		b := parse[work.ResourceBinding](t, `{metadata: {namespace: team, name: `+name+`}, spec: {clusters: [{name: a}],
      components: [{name: w, replicas: 2, replicaRequirements: {resourceRequest: {memory: "`+memory+`"}}}]}}`)
		RecordSpare(b, map[string]int32{"w": spare})
		return b
	}
	shows := func(want string) {
		t.Helper()
		used := s.Used(quota)
		if got := fmt.Sprint(used.Name("requests.memory", ""), " ", used.Pods()); got != want {
			t.Errorf("the use is %s, want %s", got, want)
		}
	}
	first := gang("first", "100m", 1)
	s.ledger.set(kube.KeyOf(first), s.entryOf(first), time.Time{})
	shows("300m 3")
	for b, passes := range map[*work.ResourceBinding]bool{
		gang("fits", "350m", 0): false, gang("large", "351m", 0): true, gang("elastic", "0", 5): true, gang("vast", "1e999999999", 0): true,
	} {
		if excess, _ := s.ledger.excess(kube.KeyOf(b), usageOf(b, b.Spec.Clusters), s.quotas("")); (excess != "") != passes {
			t.Errorf("%s: got %q", b.Name, excess)
		}
	}
	first.Annotations[overQuotaAnnotation] = `{"memory":2048,"pods":1}`
	s.ledger.set(kube.KeyOf(first), s.entryOf(first), time.Time{})
	shows("2Ki 1")
	if s.ledger.set(kube.KeyOf(first), entry{}, time.Time{}); len(s.ledger.used)+len(s.ledger.entries) > 0 {
		t.Errorf("the ledger keeps %v", s.ledger.used)
	}
}

func TestAShareIsAwaitedUntilItIsHealthyOrWithdrawn(t *testing.T) {
	const there = `spec: {clusters: [{name: a, replicas: 2}]}`
	for binding, want := range map[string]bool{
		there: true,
		there + `, status: {aggregatedStatus: [{clusterName: a, health: Unhealthy}, {clusterName: b, health: Healthy}]}`: true,
		there + `, status: {aggregatedStatus: [{clusterName: a, health: Healthy}]}`:                                      false,
		there + `, metadata: {deletionTimestamp: "2020-01-01T00:00:00Z"}`:                                                false,
		`spec: {clusters: [{name: a, replicas: 1}, {name: b, replicas: 2}]}`:                                             false,
	} {
		if awaits(parse[work.ResourceBinding](t, "{"+binding+"}"), work.TargetCluster{Name: "a", Replicas: 2}) != want {
			t.Errorf("%s: want %t", binding, want)
		}
	}
}
