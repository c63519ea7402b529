package survey

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/member"
)

var ready = member.Health{Ready: true, Reason: member.ReasonReady}

func shuffled(random *rand.Rand, versions ...string) *findings {
	found := &findings{version: "v1.37.0"}
	for _, v := range random.Perm(len(versions)) {
		list := &metav1.APIResourceList{GroupVersion: versions[v]}
		for _, r := range random.Perm(4) {
			list.APIResources = append(list.APIResources, metav1.APIResource{Name: []string{"as", "bs", "cs", "as/status"}[r], Kind: "K"})
		}
		found.catalogue.served = append(found.catalogue.served, list)
	}
	return found
}

func TestShuffledDiscoveryChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var first cluster.ClusterStatus
	render(&first, ready, shuffled(random, "v1", "apps/v1", "batch/v1"))
	if got := fmt.Sprint(first.APIEnablements[0]); got != "{apps/v1 [{as K} {bs K} {cs K}]}" {
		t.Errorf("the first entry is %s", got)
	}
	for range 50 {
		next := first.DeepCopy()
		if render(next, ready, shuffled(random, "v1", "apps/v1", "batch/v1")); !reflect.DeepEqual(*next, first) {
			t.Fatalf("got %v\nwant %v", next, first)
		}
	}
}

func TestAnAPIThatDoesNotAnswerKeepsItsKinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var status cluster.ClusterStatus
	check := func(found *findings, wantReason string, wantVersions int) {
		t.Helper()
		render(&status, ready, found)
		reason := meta.FindStatusCondition(status.Conditions, cluster.ConditionCompleteAPIEnablements).Reason
		if reason != wantReason || len(status.APIEnablements) != wantVersions {
			t.Errorf("got %s with %v, want %s with %d versions", reason, status.APIEnablements, wantReason, wantVersions)
		}
	}
	check(shuffled(random, "v1", "apps/v1"), "Complete", 2)
	partial := shuffled(random, "v1")
	partial.catalogue.unread = map[schema.GroupVersion]error{{Group: "apps", Version: "v1"}: errors.New("down")}
	check(partial, "Partial", 2)
	check(&findings{catalogue: catalogue{failure: errors.New("down")}}, "Empty", 2)
	check(shuffled(random, "v1"), "Complete", 1)
}

func TestTheLedgerFollowsPods(t *testing.T) {
	cpus := func(n string) corev1.ResourceList { return corev1.ResourceList{"cpu": resource.MustParse(n)} }
	pod := func(node, cpu string) *corev1.Pod {
		return &corev1.Pod{Spec: corev1.PodSpec{NodeName: node, Containers: []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: cpus(cpu)}}}}}
	}
	l := &ledger{nodes: map[string]nodeEntry{}, asked: map[string]amounts{}}
	for name, ready := range map[string]corev1.ConditionStatus{"a": "True", "b": "True", "c": "False"} {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: corev1.NodeStatus{Allocatable: cpus("4"), Conditions: []corev1.NodeCondition{{Type: "Ready", Status: ready}}}}
		node.Status.Allocatable["pods"] = resource.MustParse("10")
		l.nodeChanged(nil, node)
	}
	models := []cluster.ResourceModel{{Grade: 0}, {Grade: 5, Ranges: []cluster.ResourceModelRange{{Name: "cpu", Min: resource.MustParse("2")}}}}
	check := func(want string) {
		t.Helper()
		nodes, s := l.summaries(models)
		if got := fmt.Sprint(*nodes, " of ", s.Allocatable.Cpu(), ": bound ", s.Allocated.Pods(), "=", s.Allocated.Cpu(), ", waiting ", s.Allocating.Pods(), "=", s.Allocating.Cpu(), " ", s.AllocatableModelings); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	waiting, bound := pod("", "2500m"), pod("a", "2500m")
	l.podChanged(nil, waiting)
	check("{3 2} of 12: bound 0=0, waiting 1=2500m [{0 0} {5 2}]")
	l.podChanged(waiting, bound)
	check("{3 2} of 12: bound 1=2500m, waiting 0=0 [{0 1} {5 1}]")
	l.podChanged(bound, nil)
	check("{3 2} of 12: bound 0=0, waiting 0=0 [{0 0} {5 2}]")
}
