// Package probe dials the pods of a JobFlow's Jobs, and nothing else.
package probe

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corelisters "k8s.io/client-go/listers/core/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	period = 2 * time.Second
	// stepTimeout bounds all the calls for one step.
	stepTimeout = 10 * time.Second
	// These bound the connections open at once: steps over all flows, and pods for each.
	workers, width = 16, 32
)

// Target is a call that Need of a task's pods must pass.
type Target struct {
	Call *Call
	Job  *batchv1alpha1.Job
	Task string
	Need int
}

// Prober makes calls on workers of its own, so that a silent pod delays no flow's other steps.
type Prober struct {
	pods       *kube.Store[*corev1.Pod]
	nodes      *kube.Store[*corev1.Node]
	namespaces corelisters.NamespaceLister
	queue      *kube.Controller
	changed    func(flow kube.Key)

	mu    sync.Mutex
	asked map[kube.Key]*question
}

// question is what one version of a flow wants to know.
type question struct {
	uid        types.UID
	generation int64
	steps      map[string][]Target
	verdicts   map[string]string
	// last is the step that was tried last.
	last string
}

// New declares a Prober, which calls changed when it has a new verdict for a flow.
func New(c *kube.Cluster, changed func(flow kube.Key)) *Prober {
	p := &Prober{
		pods: kube.Watch[*corev1.Pod](c), nodes: kube.Watch[*corev1.Node](c), namespaces: c.Informers.Core().V1().Namespaces().Lister(),
		changed: changed, asked: map[kube.Key]*question{},
	}
	p.queue = kube.NewController(c, "jobflow-probes", workers, p.turn)
	return p
}

// Ask has these steps of a flow probed from now on, and no others. It returns
// the latest verdicts, which say why a step fails or are empty if it passes,
// and whether every step has one.
func (p *Prober) Ask(flow metav1.Object, steps map[string][]Target) (verdicts map[string]string, complete bool) {
	key := kube.KeyOf(flow)
	if len(steps) == 0 {
		p.Forget(key)
		return nil, true
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	q := p.asked[key]
	if q == nil || q.uid != flow.GetUID() || q.generation != flow.GetGeneration() {
		q = &question{uid: flow.GetUID(), generation: flow.GetGeneration(), verdicts: map[string]string{}}
		p.asked[key] = q
		p.queue.Enqueue(key)
	}
	q.steps = maps.Clone(steps)
	maps.DeleteFunc(q.verdicts, func(step, _ string) bool { return steps[step] == nil })
	return maps.Clone(q.verdicts), len(q.verdicts) == len(steps)
}

// Forget ends the probing of a flow.
func (p *Prober) Forget(flow kube.Key) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.asked, flow)
}

// turn tries a flow's next step and then goes to the back of the line, so a flow with many holds up no other.
func (p *Prober) turn(ctx context.Context, key kube.Key) error {
	p.mu.Lock()
	q := p.asked[key]
	if q == nil {
		p.mu.Unlock()
		return nil
	}
	steps := slices.Sorted(maps.Keys(q.steps))
	i := max(0, slices.IndexFunc(steps, func(step string) bool { return step > q.last }))
	step, targets := steps[i], q.steps[steps[i]]
	p.mu.Unlock()

	verdict := p.judge(ctx, targets)

	p.mu.Lock()
	defer p.mu.Unlock()
	if old, judged := q.verdicts[step]; !judged || old != verdict {
		q.verdicts[step] = verdict
		p.changed(key)
	}
	if q.last = step; i == len(steps)-1 {
		p.queue.EnqueueAfter(key, period)
	} else {
		p.queue.Enqueue(key)
	}
	return nil
}

func (p *Prober) judge(ctx context.Context, targets []Target) string {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	// The indexes come into being here, and cost nothing on a cluster that never probes.
	around := surroundings{
		podsAt: p.pods.Index("ip", podIPs), nodesAt: p.nodes.Index("ip", nodeIPs),
		node: func(name string) *corev1.Node {
			node, _ := p.nodes.Get(kube.Key{Name: name})
			return node
		},
	}
	if system, err := p.namespaces.Get(metav1.NamespaceSystem); err == nil {
		around.networks = system.Annotations[NetworksAnnotation]
	}
	for _, target := range targets {
		if why := target.judge(ctx, around, p.pods.ByController()(target.Job)); why != "" {
			return fmt.Sprintf("%s has not passed for task %s of Job %s: %s", target.Call, target.Task, target.Job.Name, why)
		}
	}
	return ""
}

// judge is given the pods that the Job controls.
func (t Target) judge(ctx context.Context, around surroundings, pods []*corev1.Pod) string {
	pods = slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return pod.Labels[batchv1alpha1.TaskSpecKey] != t.Task })
	if len(pods) < t.Need {
		return "it has too few pods"
	}
	slices.SortFunc(pods, func(a, b *corev1.Pod) int { return cmp.Compare(a.Name, b.Name) })
	failures := make([]string, len(pods))
	var group errgroup.Group
	group.SetLimit(width)
	for i, pod := range pods {
		group.Go(func() error {
			ip, err := around.addressOf(pod)
			if err == nil {
				err = t.Call.try(ctx, ip)
			}
			if err != nil {
				failures[i] = fmt.Sprint("pod ", pod.Name, " ", err)
			}
			return nil
		})
	}
	_ = group.Wait() // failures has them all
	if failures = slices.DeleteFunc(failures, func(why string) bool { return why == "" }); len(pods)-len(failures) < t.Need {
		return failures[0]
	}
	return ""
}
