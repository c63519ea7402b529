package probes

import (
	"context"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/kube"
)

// worker runs one probe. Between runs it is only a timer, since a node may have a thousand.
type worker struct {
	*prober
	node   string
	pod    kube.Key
	podUID string
	spec   v1alpha1.ContainerProbe
	cancel context.CancelFunc

	mu      sync.Mutex
	verdict verdict
}

// start spreads the first runs over a moment, and with them all later ones.
func (w *worker) start(ctx context.Context) {
	ctx, w.cancel = context.WithCancel(ctx)
	var tick func()
	tick = func() {
		if ctx.Err() == nil {
			time.AfterFunc(time.Until(w.probe(ctx)), tick)
		}
	}
	time.AfterFunc(rand.N(time.Second), tick)
}

func (w *worker) current() verdict {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.verdict
}

// probe returns when it is next due.
func (w *worker) probe(ctx context.Context) time.Time {
	before := w.current()
	after := before
	due := w.judge(ctx, &after)
	if ctx.Err() != nil {
		return due
	}
	w.mu.Lock()
	w.verdict = after
	w.mu.Unlock()
	if after.result != before.result {
		w.controller.EnqueueAfter(kube.Key{Name: w.node}, gather)
	}
	return due
}

func (w *worker) judge(ctx context.Context, v *verdict) (due time.Time) {
	now, probe := time.Now(), &w.spec.Probe
	due, soon := now.Add(agent.Seconds(max(probe.PeriodSeconds, 1))), now.Add(time.Second)
	// The pod must be on this node by the API server's word, whatever the NodePodProbe says.
	pod, ok := w.Pods.Get(w.pod)
	runtime, served := w.Runtime(w.node)
	if !ok || !served || string(pod.UID) != w.podUID || pod.Spec.NodeName != w.node {
		return soon
	}
	c, ok := agent.ContainerOf(pod, w.spec.ContainerName)
	if !ok {
		v.declare(v1alpha1.ProbeUnknown, "the pod has no container "+w.spec.ContainerName, now)
		return due
	}
	if !v.follow(c, now) || now.Before(c.Status.State.Running.StartedAt.Add(agent.Seconds(probe.InitialDelaySeconds))) {
		return soon
	}
	action := agent.Action{Name: w.spec.Name, ProbeHandler: probe.ProbeHandler, Timeout: agent.Seconds(max(probe.TimeoutSeconds, 1))}
	if _, name, found := strings.Cut(action.Name, "#"); found {
		action.Name = name
	}
	switch outcome, err := runtime.Run(ctx, c, action); {
	case err == nil:
		v.count(probe, outcome, time.Now())
	case v.result.State != v1alpha1.ProbeUnknown: // one write for an outage, however its errors vary
		v.declare(v1alpha1.ProbeUnknown, err.Error(), time.Now())
	}
	return due
}
