//go:build browser

package browser

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	scheduling "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/insight/answer"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/internal/ui"
)

// fixed is a cluster in memory, for sizes that a test cannot afford and names that an API server would refuse.
type fixed struct {
	sync.Mutex
	version uint64
	view    ui.View
	answer  answer.Answer
}

func (f *fixed) Version() uint64 {
	f.Lock()
	defer f.Unlock()
	return f.version
}

func (f *fixed) Read() ui.View {
	f.Lock()
	defer f.Unlock()
	return f.view
}

func (f *fixed) Explain(context.Context, answer.Subject) (answer.Answer, error) { return f.answer, nil }

func (f *fixed) serve(ctx context.Context, t *testing.T) string {
	server, err := ui.Listen(f, 0)
	must(t, err)
	go func() { _ = server.Serve(ctx) }() // the page would show a failure
	return server.URL()
}

func gpuPod(namespace, name, node string, gpus int64) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: corev1.PodSpec{NodeName: node, Containers: []corev1.Container{{
		Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{kubelet.GPU: *resource.NewQuantity(gpus, resource.DecimalSI)}},
	}}}}
}

func waitingGroup(namespace, name, queue, reason string) *scheduling.PodGroup {
	group := &scheduling.PodGroup{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, CreationTimestamp: metav1.NewTime(time.Now().Add(-time.Hour).Truncate(time.Hour))}}
	group.Spec.Queue, group.Spec.MinMember = queue, 8
	group.Status.Conditions = []scheduling.PodGroupCondition{{Type: scheduling.PodGroupUnschedulable, Message: reason}}
	return group
}

func TestFiveThousandNodesAndTenThousandWaitingJobs(t *testing.T) {
	f := &fixed{view: ui.View{Name: "large"}, answer: answer.Answer{Summary: "the answer"}}
	v := &f.view
	for i := range 5000 {
		node := kubelet.NewNode(fmt.Sprintf("gpu-%04d", i))
		node.Labels["example.com/block"], node.Labels["example.com/rack"] = fmt.Sprint("block-", i/500), fmt.Sprint("rack-", i/20)
		v.Nodes = append(v.Nodes, node)
		for p := range min(4, i*i%23) {
			v.Pods = append(v.Pods, gpuPod(fmt.Sprint("team-", i/37%9), fmt.Sprint("pod-", i, "-", p), node.Name, 2))
		}
	}
	for i := range 10_000 {
		v.PodGroups = append(v.PodGroups, waitingGroup(fmt.Sprint("team-", i%9), fmt.Sprintf("job-%05d", i), fmt.Sprint("queue-", i%200), "0 of 8 pods have room"))
	}
	for i := range 200 {
		v.Queues = append(v.Queues, &scheduling.Queue{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("queue-", i)}, Status: scheduling.QueueStatus{Pending: 50}})
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	b := open(t, f.serve(ctx, t))
	b.has(5000, ".node")
	b.shows("#range", "1 to 25 of 10,000")
	b.has(25, "#waiting .row")
	b.screenshot("large")
	b.click("#next", "")
	b.shows("#range", "26 to 50 of 10,000")
	b.click("#search", "")
	b.do("Input.insertText", params{"text": "JOB-09999"})
	b.has(1, "#waiting .row")
	b.click("#waiting .row", "job-09999")
	b.shows(".explanation", "the answer")

	// A change repaints its node, and leaves the page as the user has it.
	const first = `[data-key="gpu-0000"]`
	b.click(first, "")
	b.eval("window.repainted = new Set(), new MutationObserver((all) => all.forEach((m) => repainted.add(m.target.dataset.key))).observe(document.querySelector('#map'), {subtree: true, attributeFilter: ['style']})")
	f.Lock()
	v.Pods, f.version = append(v.Pods, gpuPod("team-0", "newcomer", "gpu-0000", 8)), 1
	f.Unlock()
	b.shows("#node", "team-0/newcomer", "8/8 GPUs")
	if got := b.eval("[...repainted, document.activeElement.dataset.key, document.querySelectorAll('.explanation').length]"); got != "gpu-0000,gpu-0000,1" {
		t.Errorf("repainted, focused and open: %.200s", got)
	}
	t.Log("milliseconds to lay out the whole page:", b.eval("(() => { const t = performance.now(); document.body.style.width = '1300px'; document.body.offsetHeight; return performance.now() - t })()"))
	stop()
	b.shows("#pulse", "Disconnected")
}

func TestHostileNamesAreText(t *testing.T) {
	name := `"'><img src=x onerror=alert(1)></script><em>{{x}}${x}` + "\u202e" + strings.Repeat("W", 300)
	meta := metav1.ObjectMeta{Namespace: name, Name: name}
	node := kubelet.NewNode(name)
	node.Labels[corev1.LabelTopologyZone] = name
	loose := func(apiVersion, kind string) []*kube.Unstructured {
		return []*kube.Unstructured{{Object: params{
			"apiVersion": apiVersion, "kind": kind, "metadata": params{"name": name},
			"status": params{"kubernetesVersion": name, "conditions": []any{params{"type": "Ready", "status": "False", "message": name}}},
		}}}
	}
	f := &fixed{view: ui.View{Name: name, Notes: []string{name}}, answer: answer.Answer{
		Summary: name, Start: &answer.Start{Basis: name}, Remedies: []answer.Remedy{{Text: name}},
		Chain: []answer.Link{{Step: answer.Quota, Verdict: answer.Verdict(name), Text: name, Details: []string{name}}},
	}}
	v := &f.view
	v.Nodes, v.Pods, v.PodGroups = []*corev1.Node{node}, []*corev1.Pod{gpuPod(name, name, name, 4)}, []*scheduling.PodGroup{waitingGroup(name, name, name, name)}
	v.Queues, v.ClusterQueues = []*scheduling.Queue{{ObjectMeta: meta}}, []*kueue.ClusterQueue{{ObjectMeta: meta, Spec: kueue.ClusterQueueSpec{CohortName: name}}}
	v.Topologies, v.Rollouts, v.Members = []*kueue.Topology{{ObjectMeta: meta}}, loose("apps.kruise.io/v1alpha1", "CloneSet"), loose("cluster.karmada.io/v1alpha1", "Cluster")
	v.Topologies[0].Spec.Levels = []kueue.TopologyLevel{{NodeLabel: corev1.LabelTopologyZone}}

	b := open(t, f.serve(t.Context(), t))
	b.click("#waiting .row", "")
	shown := strings.ReplaceAll(name, "\u202e", "\ufffd")
	b.shows(".explanation", shown)
	b.click(".node", "")
	for _, selector := range []string{"#cluster", "#notes", "#legend", "#grouping", "#map", "#node", "#waiting", "#queues", "#rollouts", "#members"} {
		b.shows(selector, shown)
	}
	b.has(0, "em, img[src=x]")
	b.do("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": "dark"}}})
	for _, width := range []int{1440, 420} {
		b.resize(width, 960)
		b.screenshot(fmt.Sprint("hostile-", width))
		if b.eval("document.documentElement.scrollWidth > innerWidth") != "false" {
			t.Errorf("long names push the page beyond %d pixels", width)
		}
	}
}

func TestAnotherSiteReadsNothingEvenWithTheAddress(t *testing.T) {
	address := (&fixed{view: ui.View{Name: "private"}}).serve(t.Context(), t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "<!doctype html><a href=%q>dashboard</a>", address)
	}))
	defer site.Close()
	b := open(t, site.URL)
	b.shows("a", "dashboard")
	for _, mode := range []string{"cors", "no-cors"} {
		if got := b.eval(fmt.Sprintf("fetch(%q, {mode: %q}).then((r) => 'answered')", address+"api/summary", mode)); !strings.Contains(got, "Failed to fetch") {
			t.Errorf("%s: %s", mode, got)
		}
	}
	b.click("a", "")
	b.shows("#cluster", "private")
}
