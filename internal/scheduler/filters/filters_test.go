package filters_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes/fake"
	podresources "k8s.io/component-helpers/resource"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/apis/config"
	"k8s.io/kubernetes/pkg/scheduler/apis/config/latest"
	schedulercache "k8s.io/kubernetes/pkg/scheduler/backend/cache"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/names"
	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"
	"pgregory.net/rapid"

	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/resources"
	"fairlead.dev/fairlead/internal/scheduler/filters"
	_ "fairlead.dev/fairlead/internal/seeded"
)

// rig is the placement engine with the adapter, beside kube-scheduler's own
// framework, which judges from a fresh snapshot and shares none of the caching.
type rig struct {
	ctx     context.Context
	filters *filters.Filters
	cluster *placement.Cluster
	space   *vector.Space
	nodes   map[string]*corev1.Node
	placed  []*placement.Pod
	serial  int

	judge    framework.Framework
	snapshot *struct{ fwk.SharedLister }
}

type failer interface{ Fatal(...any) }

func newRig(ctx context.Context, t failer) *rig {
	client := fake.NewSimpleClientset()
	factory := informers.NewSharedInformerFactory(client, 0)
	r := &rig{
		ctx: ctx, cluster: placement.NewCluster(placement.DefaultScoring()), space: vector.NewSpace(),
		nodes: map[string]*corev1.Node{}, snapshot: &struct{ fwk.SharedLister }{},
	}
	var err error
	if r.filters, err = filters.New(ctx, filters.Host{Handle: filters.Handle{Clientset: client, Informers: factory}, Disturbed: func() {}}); err != nil {
		t.Fatal(err)
	}
	defaults, err := latest.Default()
	if err != nil {
		t.Fatal(err)
	}
	// Volumes and devices are tested end to end, against real objects.
	profile := &defaults.Profiles[0]
	profile.Plugins.MultiPoint.Enabled = slices.DeleteFunc(profile.Plugins.MultiPoint.Enabled, func(p config.Plugin) bool {
		return p.Name == names.DynamicResources || p.Name == names.DefaultPreemption || p.Name == names.NodeVolumeLimits
	})
	r.judge, err = frameworkruntime.NewFramework(ctx, plugins.NewInTreeRegistry(), profile,
		frameworkruntime.WithClientSet(client), frameworkruntime.WithInformerFactory(factory), frameworkruntime.WithSnapshotSharedLister(r.snapshot))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *rig) setNode(name string, cpus int, labels map[string]string, spec corev1.NodeSpec) {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name}}, Spec: spec}
	maps.Copy(node.Labels, labels)
	node.Status.Allocatable = corev1.ResourceList{"cpu": *resource.NewQuantity(int64(cpus), resource.DecimalSI), "memory": resource.MustParse("8Gi"), "pods": resource.MustParse("9")}
	r.nodes[name] = node
	r.filters.SetNode(node)
	r.cluster.SetNode(name, resources.Vector(r.space, node.Status.Allocatable))
}

func template(app string, cpus int) *corev1.Pod {
	requests := corev1.ResourceList{"cpu": *resource.NewQuantity(int64(cpus), resource.DecimalSI)}
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Labels: map[string]string{"app": app}},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Resources: corev1.ResourceRequirements{Requests: requests}}}},
	}
}

func (r *rig) part(sample *corev1.Pod, count int) placement.Part {
	part := placement.Part{Role: placement.NoRole}
	for range count {
		pod := sample.DeepCopy()
		r.serial++
		pod.Name, pod.UID = fmt.Sprint("p", r.serial), types.UID(fmt.Sprint(r.serial))
		request := resources.Vector(r.space, podresources.PodRequests(pod, podresources.PodResourcesOptions{}))
		request.Set(vector.Pods, 1)
		part.Pods = append(part.Pods, &placement.Pod{Shape: placement.NewShape(r.filters.Class(&pod.Spec), request), Rules: r.filters.NewPod(pod)})
	}
	return part
}

func (r *rig) place(parts ...placement.Part) (*placement.Trial, *placement.Shortage) {
	ask := &placement.Ask{Parts: parts}
	for _, part := range parts {
		ask.Need += len(part.Pods)
	}
	return r.cluster.Place(ask)
}

func object(p *placement.Pod) *corev1.Pod { return p.Rules.(*filters.Pod).Object() }

// accepted returns the nodes that kube-scheduler would let p have, beside r.placed.
func (r *rig) accepted(p *placement.Pod) (nodes []string) {
	var pods []*corev1.Pod
	for _, other := range r.placed {
		pod := *object(other)
		if pod.Spec.NodeName = other.Node().Name; r.nodes[pod.Spec.NodeName] != nil {
			pods = append(pods, &pod)
		}
	}
	r.snapshot.SharedLister = schedulercache.NewSnapshot(pods, slices.Collect(maps.Values(r.nodes)))
	state := framework.NewCycleState()
	if _, status, _ := r.judge.RunPreFilterPlugins(r.ctx, state, object(p)); !status.IsSuccess() {
		return nil
	}
	infos, _ := r.snapshot.NodeInfos().List()
	for _, info := range infos {
		if r.judge.RunFilterPlugins(r.ctx, state, object(p), info).IsSuccess() {
			nodes = append(nodes, info.Node().Name)
		}
	}
	return nodes
}

func term(app, key string) []corev1.PodAffinityTerm {
	return []corev1.PodAffinityTerm{{TopologyKey: key, LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}}}
}

func randomPod(t *rapid.T) *corev1.Pod {
	one := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "value") }
	rarely := func() bool { return rapid.IntRange(0, 4).Draw(t, "rarely") == 4 }
	pod := template(one("a", "b", "c"), rapid.IntRange(0, 2).Draw(t, "cpus"))
	spec := &pod.Spec
	pod.Namespace, spec.Affinity = one("ns", "ns", "other"), &corev1.Affinity{}
	if rarely() {
		spec.NodeSelector = map[string]string{"zone": one("x", "y")}
	}
	if rarely() {
		spec.Tolerations = []corev1.Toleration{{Key: "special", Operator: corev1.TolerationOpExists}}
	}
	if rarely() {
		spec.Containers[0].Ports = []corev1.ContainerPort{{HostPort: 80, ContainerPort: 80}}
	}
	if rarely() {
		spec.Affinity.PodAffinity = &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: term(one("a", "b"), one("zone", corev1.LabelHostname))}
	}
	if rarely() {
		spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: term(one("a", "b", "c"), one("zone", corev1.LabelHostname))}
	}
	if rarely() {
		spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: one("zone", corev1.LabelHostname), LabelSelector: term(one("a", "b"), "")[0].LabelSelector,
			WhenUnsatisfiable: corev1.UnsatisfiableConstraintAction(one("DoNotSchedule", "DoNotSchedule", "ScheduleAnyway")),
		}}
	}
	return pod
}

// Every placement passes kube-scheduler's filters, and a lone pod is refused
// only if they accept no node, through any history of nodes, gangs and rollbacks.
func TestKubeSchedulerAgrees(t *testing.T) {
	var placements, refusals int
	rapid.Check(t, func(t *rapid.T) {
		r := newRig(t.Context(), t)
		upTo := func(n int) int { return rapid.IntRange(0, n).Draw(t, "n") }
		setNode := func(*rapid.T) {
			spec := corev1.NodeSpec{Unschedulable: upTo(9) == 9}
			if upTo(5) == 5 {
				spec.Taints = []corev1.Taint{{Key: "special", Effect: corev1.TaintEffectNoSchedule}}
			}
			r.setNode(fmt.Sprint("n", upTo(6)), 2+upTo(6), []map[string]string{{"zone": "x"}, {"zone": "y"}, {"zone": "z"}, nil}[upTo(3)], spec)
		}
		gang := func(t *rapid.T) {
			parts := []placement.Part{r.part(randomPod(t), 1+upTo(1)*upTo(3))}
			if upTo(3) == 3 {
				parts = append(parts, r.part(randomPod(t), 1+upTo(2)))
			}
			trial, shortage := r.place(parts...)
			if shortage != nil {
				refusals++
				if nodes := r.accepted(parts[0].Pods[0]); shortage.Need == 1 && len(nodes) > 0 {
					t.Fatalf("refused a pod that fits on %v", nodes)
				}
				return
			}
			for _, a := range trial.Assignments() {
				if nodes := r.accepted(a.Pod); !slices.Contains(nodes, a.Pod.Node().Name) {
					t.Fatalf("placed a pod on %s; kube-scheduler allows %v", a.Pod.Node().Name, nodes)
				}
				r.placed, placements = append(r.placed, a.Pod), placements+1
			}
		}
		for range 5 {
			setNode(t)
		}
		t.Repeat(map[string]func(*rapid.T){
			"node": setNode, "gang": gang, "another gang": gang,
			"drop node": func(*rapid.T) {
				name := fmt.Sprint("n", upTo(12))
				delete(r.nodes, name)
				r.filters.RemoveNode(name)
				r.cluster.RemoveNode(name)
			},
			"leave": func(*rapid.T) {
				if len(r.placed) > 0 {
					i := upTo(len(r.placed) - 1)
					r.cluster.Vacate(r.placed[i])
					r.placed = slices.Delete(r.placed, i, i+1)
				}
			},
		})
	})
	if placements < 1000 || refusals < 1000 {
		t.Errorf("only %d placements and %d refusals were checked", placements, refusals)
	}
}

func nodesOf(t *testing.T, trial *placement.Trial, shortage *placement.Shortage) (nodes []string) {
	t.Helper()
	if shortage != nil {
		t.Fatalf("not placed: %+v", shortage)
	}
	for _, a := range trial.Assignments() {
		nodes = append(nodes, a.Pod.Node().Name)
	}
	slices.Sort(nodes)
	return nodes
}

func TestGangsWithAffinity(t *testing.T) {
	with := func(pod *corev1.Pod, affinity corev1.Affinity) *corev1.Pod {
		pod.Spec.Affinity = &affinity
		return pod
	}
	near := func(app, key string) corev1.Affinity {
		return corev1.Affinity{PodAffinity: &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: term(app, key)}}
	}
	inZone := func(zone string) corev1.Affinity {
		return corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{{
			Weight: 1, Preference: corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{{Key: "zone", Operator: "In", Values: []string{zone}}}},
		}}}}
	}
	apart := corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{
		{Weight: 1, PodAffinityTerm: term("a", "zone")[0]},
	}}}
	for name, test := range map[string]struct {
		pods   []*corev1.Pod
		counts []int
		want   []string
	}{
		"the best node's zone is too small":  {[]*corev1.Pod{with(template("a", 2), near("a", "zone"))}, []int{3}, []string{"y1", "y2", "y3"}},
		"workers come before their master":   {[]*corev1.Pod{with(template("w", 1), near("m", corev1.LabelHostname)), template("m", 1)}, []int{3, 1}, []string{"x1", "x1", "x1", "x1"}},
		"preferred node affinity is weighed": {[]*corev1.Pod{with(template("a", 1), inZone("z"))}, []int{2}, []string{"z1", "z1"}},
		"so is preferred pod anti-affinity":  {[]*corev1.Pod{with(template("a", 1), apart)}, []int{3}, []string{"x1", "y1", "z1"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t.Context(), t)
			for node, cpus := range map[string]int{"x1": 4, "y1": 2, "y2": 2, "y3": 2, "z1": 2} {
				r.setNode(node, cpus, map[string]string{"zone": node[:1]}, corev1.NodeSpec{})
			}
			var parts []placement.Part
			for i, pod := range test.pods {
				parts = append(parts, r.part(pod, test.counts[i]))
			}
			trial, shortage := r.place(parts...)
			if got := nodesOf(t, trial, shortage); !slices.Equal(got, test.want) {
				t.Errorf("placed on %v, want %v", got, test.want)
			}
		})
	}
}

// BenchmarkPlace times the placement engine with the plugins behind it.
func BenchmarkPlace(b *testing.B) {
	r := newRig(b.Context(), b)
	for i := range 10_000 {
		r.setNode(fmt.Sprint("n", i), 64, map[string]string{"zone": fmt.Sprint(i % 3)}, corev1.NodeSpec{})
	}
	const size = 20
	apart := template("a", 1)
	apart.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: term("a", corev1.LabelHostname)}}
	for name, pod := range map[string]*corev1.Pod{"plain": template("a", 1), "anti-affinity": apart} {
		b.Run(name, func(b *testing.B) {
			part := r.part(pod, size)
			for b.Loop() {
				trial, _ := r.place(part)
				trial.Rollback()
			}
			b.ReportMetric(float64(b.N)*size/b.Elapsed().Seconds(), "pods/s")
		})
	}
}
