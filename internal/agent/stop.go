package agent

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Stoppers is the number of workers for a duty that stops containers. Each may
// sit out a grace period, so there is one for every pod that a node usually holds.
const Stoppers = 110

// leastGrace is left to a container whose preStop hook used up its grace period.
const leastGrace = 2 * time.Second

// Stop ends a container as the kubelet would: its preStop hook, a signal, and
// force when the grace period is over. If graceSeconds is nil it is the pod's.
// The hook is always the pod's own, so asking for a stop runs nothing new.
func (a *Agent) Stop(ctx context.Context, runtime Runtime, c Container, graceSeconds *int64) error {
	details, err := runtime.Inspect(ctx, c)
	if err != nil || !details.Running {
		return err
	}
	seconds := *cmp.Or(graceSeconds, c.Pod.Spec.TerminationGracePeriodSeconds, new(int64(corev1.DefaultTerminationGracePeriodSeconds)))
	grace := Seconds(seconds)
	deadline := time.Now().Add(grace)
	if hooks := c.Spec.Lifecycle; hooks != nil && hooks.PreStop != nil && grace > 0 {
		outcome, err := preStop(ctx, runtime, c, hooks.PreStop, grace)
		if err != nil {
			return err
		}
		if !outcome.OK {
			a.Cluster.Warn(c.Pod, "FailedPreStopHook", "The preStop hook of container "+c.Spec.Name+" failed: "+outcome.Message)
		}
	}
	return runtime.Stop(ctx, c, max(time.Until(deadline).Round(time.Second), leastGrace))
}

func preStop(ctx context.Context, runtime Runtime, c Container, hook *corev1.LifecycleHandler, grace time.Duration) (Outcome, error) {
	if hook.Sleep == nil {
		handler := corev1.ProbeHandler{Exec: hook.Exec, HTTPGet: hook.HTTPGet, TCPSocket: hook.TCPSocket}
		return runtime.Run(ctx, c, Action{Name: "preStop", ProbeHandler: handler, Timeout: grace})
	}
	select {
	case <-time.After(min(Seconds(hook.Sleep.Seconds), grace)):
		return Outcome{OK: true}, nil
	case <-ctx.Done():
		return Outcome{}, ctx.Err()
	}
}

// Seconds converts a number from a spec. It stops at a century, short of overflowing.
func Seconds[N int32 | int64](n N) time.Duration {
	const century = 100 * 365 * 24 * 60 * 60
	return time.Duration(min(max(int64(n), 0), century)) * time.Second
}
