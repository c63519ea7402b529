// Package recreate carries out ContainerRecreateRequests. The agent only stops
// containers; it is the kubelet that starts them again.
package recreate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/kube"
)

type recreator struct {
	*agent.Agent
	requests   *kube.Store[*request]
	openFor    func(podUID string) []*request
	controller *kube.Controller
}

// Setup declares the duty.
func Setup(a *agent.Agent) {
	selector := v1alpha1.ContainerRecreateRequestActiveKey
	if a.Node != "" {
		selector += "," + v1alpha1.ContainerRecreateRequestNodeNameKey + "=" + agent.NodeLabel(a.Node)
	}
	r := &recreator{Agent: a, requests: kube.WatchSelected[*request](a.Cluster, kube.Selection{Labels: selector})}
	r.openFor = r.requests.Index("open", func(request *request) []string {
		if !open(request) {
			return nil
		}
		return []string{podUID(request)}
	})
	r.controller = kube.NewController(a.Cluster, "agent-recreate", agent.Stoppers, r.reconcile)
	r.requests.OnChange(func(old, current *request) { r.wake(podUID(kube.Either(old, current))) })
	a.Pods.OnChange(func(old, current *corev1.Pod) { r.wake(string(kube.Either(old, current).UID)) })
	podsOn := a.PodsOn()
	a.OnServed(func(node string) {
		for _, pod := range podsOn(node) {
			r.wake(string(pod.UID))
		}
	})
}

func podUID(r *request) string { return r.Labels[v1alpha1.ContainerRecreateRequestPodUIDKey] }

func open(r *request) bool { return r.DeletionTimestamp == nil && r.Status.Phase != completed }

func (r *recreator) wake(podUID string) {
	for _, request := range r.openFor(podUID) {
		r.controller.Enqueue(kube.KeyOf(request))
	}
}

// inTurn orders a pod's requests: the one under way, and then the oldest.
func inTurn(a, b *request) int {
	rank := func(r *request) int {
		if r.Status.Phase == recreating {
			return 0
		}
		return 1
	}
	return cmp.Or(rank(a)-rank(b), a.CreationTimestamp.Compare(b.CreationTimestamp.Time), strings.Compare(a.Name, b.Name))
}

func (r *recreator) reconcile(ctx context.Context, key kube.Key) error {
	current, ok := r.requests.Get(key)
	if !ok || !open(current) {
		return nil
	}
	// The manager ends a request whose pod is gone.
	pod, ok := r.Pods.Get(kube.Key{Namespace: key.Namespace, Name: current.Spec.PodName})
	if !ok || string(pod.UID) != podUID(current) || pod.DeletionTimestamp != nil {
		return nil
	}
	runtime, served := r.Runtime(pod.Spec.NodeName)
	if !served {
		return nil
	}
	rivals := slices.DeleteFunc(r.openFor(podUID(current)), func(other *request) bool {
		return other.Namespace != key.Namespace || other.Spec.PodName != pod.Name || other.Name == key.Name
	})
	if first := slices.MinFunc(append(rivals, current), inTurn); first != current {
		_, err := r.store(ctx, current, status{
			Phase: pending, Message: "waiting for request " + first.Name, ContainerRecreateStates: current.Status.ContainerRecreateStates,
		})
		return kube.UnlessGone(err)
	}
	return kube.UnlessGone(r.step(ctx, runtime, current, pod))
}

// step leaves what follows to the pass that its write brings about.
func (r *recreator) step(ctx context.Context, runtime agent.Runtime, current *request, pod *corev1.Pod) error {
	p := decide(current, pod, time.Now())
	if !p.wake.IsZero() {
		r.controller.EnqueueAfter(kube.KeyOf(current), time.Until(p.wake))
	}
	current, err := r.store(ctx, current, p.status)
	if err != nil || p.stop < 0 {
		return err
	}
	next := current.Status.DeepCopy()
	s := &next.ContainerRecreateStates[p.stop]
	c, _ := agent.ContainerOf(pod, s.Name)
	var passing error
	switch err := r.Stop(ctx, runtime, c, p.strategy.TerminationGracePeriodSeconds); {
	case err == nil:
		s.IsKilled, s.Message, next.Message = true, "", ""
		r.Cluster.Note(pod, "Killing", "Stopped container "+s.Name+" for ContainerRecreateRequest "+current.Name)
	case ctx.Err() != nil:
		return err
	case errors.Is(err, agent.ErrUnreachable):
		// The first wording stays: each write would cut the backoff short.
		s.Message, passing = cmp.Or(s.Message, err.Error()), err
		next.Message = s.Message
	default:
		s.Phase, s.Message = failed, err.Error()
	}
	_, err = r.store(ctx, current, *next)
	return cmp.Or(err, passing)
}

func (r *recreator) store(ctx context.Context, current *request, wanted status) (*request, error) {
	if equality.Semantic.DeepEqual(current.Status, wanted) {
		return current, nil
	}
	next := *current
	next.Status = wanted
	return r.requests.UpdateStatus(ctx, &next)
}
