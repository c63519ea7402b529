// Package refresh is the agent's part in updating variables in place. It records
// what containers were started with, and stops those that an update has outdated.
package refresh

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/agent/metaenv"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/kube"
)

// A kubelet that has not yet taken up the new values starts the container with the old ones.
const (
	// kubeletLag outlasts the second for which a kubelet holds on to the earlier
	// pod, while it waits for its next look at the runtime.
	kubeletLag = 2 * time.Second
	// One that is slower needs another stop. If a few do not help, more will not either.
	maxStops   = 3
	stopMemory = time.Hour
)

type refresher struct {
	*agent.Agent
	controller *kube.Controller
	outsets    *cache.Expiring // of outset, by goal
}

// outset is when the agent learnt of a goal, and the container's restart count then.
type outset struct {
	at       time.Time
	restarts int32
}

// goal is a container's wanted environment in one update.
type goal struct {
	pod               types.UID
	container, update string
}

// Setup declares the duty.
func Setup(a *agent.Agent) {
	r := &refresher{Agent: a, outsets: cache.NewExpiring()}
	r.controller = kube.NewController(a.Cluster, "agent-refresh", agent.Stoppers, r.reconcile)
	consider := func(_, pod *corev1.Pod) {
		if concerns(pod) {
			r.controller.Enqueue(kube.KeyOf(pod))
		}
	}
	a.Pods.OnChange(consider)
	podsOn := a.PodsOn()
	a.OnServed(func(node string) {
		for _, pod := range podsOn(node) {
			consider(nil, pod)
		}
	})
}

// concerns leaves out the pods that no update could need a record of, since each record is a write.
func concerns(pod *corev1.Pod) bool {
	return kube.Live(pod) &&
		slices.Contains(pod.Spec.ReadinessGates, corev1.PodReadinessGate{ConditionType: pub.InPlaceUpdateReady}) &&
		slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.ContainerID != "" }) &&
		slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool { return len(metaenv.Variables(&c)) > 0 })
}

func (r *refresher) reconcile(ctx context.Context, key kube.Key) error {
	pod, _ := r.Pods.Get(key)
	if !concerns(pod) {
		return nil
	}
	runtime, served := r.Runtime(pod.Spec.NodeName)
	if !served {
		return nil
	}
	pod, unread := r.record(ctx, runtime, pod)
	problems := []error{kube.UnlessGone(unread)}
	for _, name := range inplace.OutdatedEnv(pod) {
		c, _ := agent.ContainerOf(pod, name)
		if from := r.outsetOf(c); time.Since(from.at) < kubeletLag {
			r.controller.EnqueueAfter(key, time.Until(from.at.Add(kubeletLag)))
		} else if c.Status.RestartCount >= from.restarts+maxStops {
			r.Cluster.Warn(pod, "FailedUpdateEnv", "Container "+name+" keeps starting without the new values of its variables.")
		} else if err := r.Stop(ctx, runtime, c, nil); err != nil {
			r.Cluster.Warn(pod, "FailedUpdateEnv", "Cannot restart container "+name+": "+err.Error())
			problems = append(problems, err)
		}
	}
	return errors.Join(problems...)
}

func (r *refresher) outsetOf(c agent.Container) outset {
	key := goal{c.Pod.UID, c.Spec.Name, c.Pod.Annotations[pub.InPlaceUpdateStateKey]}
	if known, ok := r.outsets.Get(key); ok {
		return known.(outset)
	}
	first := outset{time.Now(), c.Status.RestartCount}
	r.outsets.Set(key, first, stopMemory)
	return first
}

// record brings the pod's Record up to date, as far as the runtime answers. It always returns a pod.
func (r *refresher) record(ctx context.Context, runtime agent.Runtime, pod *corev1.Pod) (*corev1.Pod, error) {
	stored, runs := metaenv.RecordOf(pod), []metaenv.Run{}
	var unread error
	for _, spec := range pod.Spec.Containers {
		c, _ := agent.ContainerOf(pod, spec.Name)
		run, known := stored.Find(c.Status.ContainerID)
		if !known && c.Status.State.Running != nil {
			var err error
			run, err = inspect(ctx, runtime, c)
			known, unread = err == nil, errors.Join(unread, err)
		}
		if known {
			runs = append(runs, run)
		}
	}
	// A record tells the manager that it can count on this agent, which one that can read nothing must not.
	_, present := pod.Annotations[metaenv.RecordKey]
	if present && slices.Equal(runs, stored.Containers) || len(runs) == 0 && unread != nil {
		return pod, unread
	}
	text, _ := json.Marshal(metaenv.Record{Containers: runs}) // strings and numbers only
	written, err := r.Pods.Annotate(ctx, pod, map[string]string{metaenv.RecordKey: string(text)})
	if err != nil {
		return pod, err
	}
	return written, unread
}

func inspect(ctx context.Context, runtime agent.Runtime, c agent.Container) (metaenv.Run, error) {
	details, err := runtime.Inspect(ctx, c)
	var env map[string]string
	if err == nil && len(metaenv.Variables(c.Spec)) > 0 {
		env, err = runtime.Env(ctx, c)
	}
	return metaenv.Run{
		Name: c.Spec.Name, ContainerID: c.Status.ContainerID, RestartCount: c.Status.RestartCount,
		Hashes: metaenv.Hashes{Spec: details.Hash, Env: metaenv.Hash(c.Spec, env)},
	}, err
}
