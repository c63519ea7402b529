package room

import (
	"maps"
	"math"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	podresources "k8s.io/component-helpers/resource"
	corehelpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	work "fairlead.dev/fairlead/api/work.karmada.io/v1alpha2"
	"fairlead.dev/fairlead/internal/engine/placement"
	"fairlead.dev/fairlead/internal/engine/vector"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/resources"
)

// floor is the placement engine over one member's nodes.
type floor struct {
	mu     sync.Mutex
	space  *vector.Space
	engine *placement.Cluster
	nodes  map[string]*corev1.Node
	pods   map[types.UID]*placement.Pod
	// unbound pods take room where the engine would put them, from the next question on.
	unbound map[types.UID]*placement.Pod
	claims  map[Ticket][]*placement.Pod
	// awaited holds the claimed pods by what the real ones will look like.
	awaited map[likeness][]*placement.Pod
}

type likeness struct {
	namespace string
	request   placement.ShapeID
}

func likenessOf(namespace string, p *placement.Pod) likeness {
	return likeness{namespace, placement.NewShape(placement.Class{}, p.Shape.Request).ID()}
}

func newFloor() *floor {
	return &floor{
		space: vector.NewSpace(), engine: placement.NewCluster(placement.DefaultScoring()), nodes: map[string]*corev1.Node{},
		pods: map[types.UID]*placement.Pod{}, unbound: map[types.UID]*placement.Pod{},
		claims: map[Ticket][]*placement.Pod{}, awaited: map[likeness][]*placement.Pod{},
	}
}

// setNode takes in a change, and reports whether it could have made room.
func (f *floor) setNode(old, node *corev1.Node) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if node == nil {
		delete(f.nodes, old.Name)
		f.engine.RemoveNode(old.Name)
		return false
	}
	f.nodes[node.Name] = node
	if old != nil && maps.Equal(old.Labels, node.Labels) && equality.Semantic.DeepEqual(old.Spec, node.Spec) &&
		equality.Semantic.DeepEqual(old.Status.Allocatable, node.Status.Allocatable) {
		return false
	}
	f.engine.SetNode(node.Name, resources.Offered(f.space, node.Status.Allocatable))
	return true
}

// setPod is setNode for a pod.
func (f *floor) setPod(old, pod *corev1.Pod) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	uid := kube.Either(old, pod).UID
	was := f.pods[uid]
	if was != nil {
		f.vacate(was)
		delete(f.pods, uid)
		delete(f.unbound, uid)
	}
	if pod == nil || podutil.IsPodTerminal(pod) {
		return was != nil
	}
	p := &placement.Pod{ID: string(uid)}
	f.pods[uid] = p
	requests := podresources.PodRequests(pod, podresources.PodResourcesOptions{UseStatusResources: true})
	if pod.Spec.NodeName != "" {
		p.Shape = f.shape(Part{Requests: requests})
		f.engine.Occupy(p, pod.Spec.NodeName)
	} else {
		p.Shape, f.unbound[uid] = f.constrainedShape(&pod.Spec, requests), p
	}
	if was == nil {
		f.arrive(likenessOf(pod.Namespace, p))
		return false
	}
	return old.Spec.NodeName != pod.Spec.NodeName || !was.Shape.Request.Equal(p.Shape.Request)
}

func (f *floor) vacate(p *placement.Pod) {
	if p.Node() != nil {
		f.engine.Vacate(p)
	}
}

// arrive ends the oldest claim for a pod like the one that has come.
func (f *floor) arrive(like likeness) {
	if awaited := f.awaited[like]; len(awaited) > 0 {
		f.vacate(awaited[0])
		f.awaited[like] = awaited[1:]
	}
}

func (f *floor) shape(part Part) *placement.Shape {
	claim := part.Nodes
	if claim == nil {
		claim = &work.NodeClaim{}
	}
	return f.constrainedShape(&corev1.PodSpec{
		NodeSelector: claim.NodeSelector, Tolerations: claim.Tolerations,
		Affinity: &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: claim.HardNodeAffinity}},
	}, part.Requests)
}

var cordon = corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}

// constrainedShape judges nodes with the libraries that kube-scheduler's static filters wrap.
func (f *floor) constrainedShape(spec *corev1.PodSpec, requests corev1.ResourceList) *placement.Shape {
	sample := &corev1.Pod{Spec: corev1.PodSpec{NodeSelector: spec.NodeSelector, Tolerations: spec.Tolerations}}
	if spec.Affinity != nil {
		sample.Spec.Affinity = &corev1.Affinity{NodeAffinity: spec.Affinity.NodeAffinity}
	}
	key, _ := sample.Spec.Marshal() // a generated encoder of strings and integers
	required := nodeaffinity.GetRequiredNodeAffinity(sample)
	repels := func(taint corev1.Taint) bool {
		return taint.Effect != corev1.TaintEffectPreferNoSchedule && !corehelpers.TolerationsTolerateTaint(klog.Background(), sample.Spec.Tolerations, &taint, true)
	}
	request := resources.Vector(f.space, requests)
	request.Set(vector.Pods, 1)
	return placement.NewShape(placement.Class{Key: string(key), Judge: func(n *placement.Node) (verdict placement.Verdict) {
		node := f.nodes[n.Name]
		if node == nil {
			return verdict // it stands for a whole cluster
		}
		matches, _ := required.Match(node) // an invalid term matches nothing
		if !matches || slices.ContainsFunc(node.Spec.Taints, repels) || node.Spec.Unschedulable && repels(cordon) {
			verdict.Refusal = "unsuitable"
		}
		return verdict
	}}, request)
}

// place puts all of the parts on nodes, or none.
func (f *floor) place(parts []Part) (*placement.Trial, bool) {
	ask := &placement.Ask{}
	for _, part := range parts {
		shape := f.shape(part)
		if part.Count > f.engine.Room(shape) {
			return nil, false
		}
		pods := make([]*placement.Pod, part.Count)
		for i := range pods {
			pods[i] = &placement.Pod{Shape: shape}
		}
		ask.Parts, ask.Need = append(ask.Parts, placement.Part{Role: placement.NoRole, Pods: pods}), ask.Need+part.Count
	}
	trial, shortage := f.engine.Place(ask)
	return trial, shortage == nil
}

// free returns how many times the parts would fit. Of several pods, it is exact only in whether they fit once.
func (f *floor) free(parts []Part) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, p := range f.unbound {
		f.engine.Place(&placement.Ask{Parts: []placement.Part{{Role: placement.NoRole, Pods: []*placement.Pod{p}}}, Need: 1})
	}
	clear(f.unbound)
	times := math.MaxInt32
	for _, part := range parts {
		times = min(times, f.engine.Room(f.shape(part))/part.Count)
	}
	if len(parts) > 1 && times > 0 {
		trial, fits := f.place(parts)
		if !fits {
			return 0
		}
		trial.Rollback()
	}
	return times
}

// claim keeps room for the parts until their pods arrive.
func (f *floor) claim(ticket Ticket, parts []Part) {
	f.mu.Lock()
	defer f.mu.Unlock()
	trial, fits := f.place(parts)
	if !fits {
		return
	}
	for _, a := range trial.Assignments() {
		like := likenessOf(ticket.Binding.Namespace, a.Pod)
		f.claims[ticket], f.awaited[like] = append(f.claims[ticket], a.Pod), append(f.awaited[like], a.Pod)
	}
}

// release ends a claim, and reports whether it still took room.
func (f *floor) release(ticket Ticket) (freed bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	kinds := map[likeness]bool{}
	for _, p := range f.claims[ticket] {
		freed = freed || p.Node() != nil
		kinds[likenessOf(ticket.Binding.Namespace, p)] = true
		f.vacate(p)
	}
	delete(f.claims, ticket)
	for like := range kinds {
		if f.awaited[like] = slices.DeleteFunc(f.awaited[like], func(p *placement.Pod) bool { return p.Node() == nil }); len(f.awaited[like]) == 0 {
			delete(f.awaited, like)
		}
	}
	return freed
}
