package room

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/kube"
)

func cpus(n int64) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: *resource.NewQuantity(n, resource.DecimalSI)}
}

func offer(n int64) corev1.ResourceList {
	list := cpus(n)
	list[corev1.ResourcePods] = resource.MustParse("100")
	return list
}

func node(name string, n int64) *corev1.Node {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"name": name}}, Status: corev1.NodeStatus{Allocatable: offer(n)}}
}

func pod(name, on string, n int64) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", UID: types.UID(name)},
		Spec:       corev1.PodSpec{NodeName: on, Containers: []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: cpus(n)}}}},
	}
}

func pods(count int, n int64) Part { return Part{Count: count, Requests: cpus(n)} }

func expect(t *testing.T, f *floor, what string, want int, parts ...Part) {
	t.Helper()
	if got := f.free(parts); got != want {
		t.Errorf("%s: room for %d, want %d", what, got, want)
	}
}

func TestRoomIsCountedNodeByNode(t *testing.T) {
	f, tainted, cordoned := newFloor(), node("tainted", 8), node("cordoned", 8)
	tainted.Spec.Taints, cordoned.Spec.Unschedulable = []corev1.Taint{{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}}, true
	for _, n := range []*corev1.Node{node("a", 5), node("b", 5), tainted, cordoned} {
		f.setNode(nil, n)
	}
	expect(t, f, "fragments do not add up", 2, pods(1, 3))
	expect(t, f, "a selector", 1, Part{Count: 1, Requests: cpus(3), Nodes: &work.NodeClaim{NodeSelector: map[string]string{"name": "a"}}})
	expect(t, f, "a toleration", 4, Part{Count: 1, Requests: cpus(3), Nodes: &work.NodeClaim{Tolerations: []corev1.Toleration{{Key: "gpu", Operator: "Exists"}}}})
	expect(t, f, "a gang whose parts fit only apart", 0, pods(2, 3), pods(1, 4))
	expect(t, f, "a gang that fits", 1, pods(2, 3), pods(2, 2))
	expect(t, f, "an absurd gang", 0, pods(1<<31-1, 0), pods(1, 1))

	running := pod("running", "a", 3)
	f.setPod(nil, running)
	f.setPod(nil, pod("waiting", "", 1))
	f.setPod(nil, pod("hopeless", "", 6))
	expect(t, f, "with pods bound and waiting", 6, pods(1, 1))
	done := running.DeepCopy()
	if done.Status.Phase = corev1.PodSucceeded; !f.setPod(running, done) {
		t.Error("a pod's end woke nobody")
	}
	expect(t, f, "after a pod's end", 9, pods(1, 1))
}

func TestClaimedRoomIsCountedOnce(t *testing.T) {
	f, ticket := newFloor(), Ticket{Binding: kube.Key{Namespace: "team", Name: "web"}}
	f.setNode(nil, node("a", 10))
	f.claim(ticket, []Part{pods(3, 2)})
	expect(t, f, "claimed", 4, pods(1, 1))
	f.setPod(nil, pod("first", "", 2))
	f.setPod(nil, pod("second", "a", 2))
	expect(t, f, "two of three have come", 4, pods(1, 1))
	f.setPod(nil, pod("stranger", "a", 1))
	expect(t, f, "another pod has come", 3, pods(1, 1))
	if !f.release(ticket) || len(f.awaited) > 0 {
		t.Errorf("the claim did not end cleanly: %v", f.awaited)
	}
	expect(t, f, "released", 5, pods(1, 1))
}

func TestAClaimLastsWhileItsPodsAreAwaitedButNotForEver(t *testing.T) {
	gains := 0
	g, slow, done, ticket := New(nil, func() { gains++ }), newFloor(), newFloor(), Ticket{Binding: kube.Key{Name: "web"}}
	for _, f := range []*floor{slow, done} {
		f.setNode(nil, node("a", 10))
		g.Claim(ticket, Reading{floor: f}, []Part{pods(3, 2)}, func() bool { return f == slow })
	}
	inSlow, inDone := g.claims[ticket][0], g.claims[ticket][1]
	g.review(ticket, inDone)
	expect(t, done, "not awaited", 10, pods(1, 1))
	for range claimRenewals {
		g.review(ticket, inSlow)
	}
	expect(t, slow, "awaited", 4, pods(1, 1))
	if g.review(ticket, inSlow) || gains != 2 || len(g.claims) > 0 {
		t.Errorf("%d gains, and the claims %v", gains, g.claims)
	}
	expect(t, slow, "given up", 10, pods(1, 1))
}

func TestEstimatesFromASummary(t *testing.T) {
	expect(t, summarize(nil), "no summary", 0, pods(1, 0))
	c := &cluster.Cluster{}
	c.Status.ResourceSummary = &cluster.ResourceSummary{Allocatable: offer(20), Allocated: cpus(5), Allocating: cpus(2)}
	expect(t, summarize(c.Status.ResourceSummary), "totals", 4, pods(1, 3))
	c.Spec.ResourceModels = []cluster.ResourceModel{
		{Grade: 1, Ranges: []cluster.ResourceModelRange{{Name: "cpu", Min: resource.MustParse("2")}}},
		{Grade: 2, Ranges: []cluster.ResourceModelRange{{Name: "cpu", Min: resource.MustParse("4")}}},
	}
	c.Status.ResourceSummary.AllocatableModelings = []cluster.AllocatableModeling{{Grade: 1, Count: 2}, {Grade: 2, Count: 2}}
	if got := modelled(c, []Part{pods(1, 3)}); got != 2 {
		t.Errorf("by grades there is room for %d, want 2", got)
	}
}
