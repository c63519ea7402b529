// Package probes runs the probes in a node's NodePodProbe, and writes their
// results to its status when they change.
package probes

import (
	"context"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/api/equality"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	// gather is how long a changed result waits for others to share its write.
	gather = 200 * time.Millisecond
	// messageRoom is shared evenly by a node's probes, so that their results always fit one object.
	messageRoom = 256 << 10
)

type prober struct {
	*agent.Agent
	objects    *kube.Store[*v1alpha1.NodePodProbe]
	controller *kube.Controller
	crews      sync.Map // of crew, by node; only that node's reconcile touches one
}

type crew map[identity]*worker

type identity struct{ podUID, probe string }

// Setup declares the duty.
func Setup(a *agent.Agent) {
	p := &prober{Agent: a, objects: agent.Own[*v1alpha1.NodePodProbe](a)}
	p.controller = kube.NewController(a.Cluster, "agent-probes", 4, p.reconcile)
	p.objects.OnChange(func(old, current *v1alpha1.NodePodProbe) { p.controller.Enqueue(kube.KeyOf(kube.Either(old, current))) })
	a.OnServed(func(node string) { p.controller.Enqueue(kube.Key{Name: node}) })
}

func (p *prober) reconcile(ctx context.Context, key kube.Key) error {
	object, exists := p.objects.Get(key)
	if _, served := p.Runtime(key.Name); !exists || !served {
		object = &v1alpha1.NodePodProbe{}
	}
	next := *object
	next.Status = render(object, p.staff(ctx, key.Name, object))
	if equality.Semantic.DeepEqual(object.Status, next.Status) {
		return nil
	}
	_, err := p.objects.UpdateStatus(ctx, &next)
	return kube.UnlessGone(err)
}

// staff starts and stops workers to match the spec. A new worker begins from
// the stored result, so that a restart of the agent writes nothing.
func (p *prober) staff(ctx context.Context, node string, object *v1alpha1.NodePodProbe) crew {
	loaded, _ := p.crews.LoadAndDelete(node)
	leaving, _ := loaded.(crew)
	stored := map[identity]v1alpha1.ContainerProbeState{}
	for _, pod := range object.Status.PodProbeStatuses {
		for _, result := range pod.ProbeStates {
			stored[identity{pod.UID, result.Name}] = result
		}
	}
	staying := crew{}
	for _, pod := range object.Spec.PodProbes {
		for _, spec := range pod.Probes {
			id := identity{pod.UID, spec.Name}
			if staying[id] != nil {
				continue
			}
			if w := leaving[id]; w != nil && equality.Semantic.DeepEqual(w.spec, spec) {
				staying[id] = w
				delete(leaving, id)
				continue
			}
			staying[id] = &worker{
				prober: p, node: node, pod: kube.Key{Namespace: pod.Namespace, Name: pod.Name}, podUID: pod.UID,
				spec: spec, verdict: verdict{result: stored[id]},
			}
			staying[id].start(ctx)
		}
	}
	for _, w := range leaving {
		w.cancel()
	}
	if len(staying) > 0 {
		p.crews.Store(node, staying)
	}
	return staying
}

func render(object *v1alpha1.NodePodProbe, workers crew) (status v1alpha1.NodePodProbeStatus) {
	for _, pod := range object.Spec.PodProbes {
		entry := v1alpha1.PodProbeStatus{Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID}
		for _, spec := range pod.Probes {
			if result := workers[identity{pod.UID, spec.Name}].current().result; result.State != "" {
				result.Name, result.Message = spec.Name, clip(result.Message, messageRoom/len(workers))
				entry.ProbeStates = append(entry.ProbeStates, result)
			}
		}
		if entry.ProbeStates != nil {
			status.PodProbeStatuses = append(status.PodProbeStatuses, entry)
		}
	}
	return status
}

// clip keeps what takes up to room bytes in JSON, where some characters are escaped.
func clip(message string, room int) string {
	for i, r := range message {
		size := utf8.RuneLen(r)
		if r < ' ' || strings.ContainsRune("<>&\"\\\u2028\u2029", r) {
			size = len(`\u0000`)
		}
		if room -= size; room < 0 {
			return message[:i]
		}
	}
	return message
}
