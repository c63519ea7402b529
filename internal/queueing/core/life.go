package core

import (
	"context"
	"time"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/core/lifecycle"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// advance takes a Workload's next step. Its write calls for the one after.
func (c *core) advance(ctx context.Context, key kube.Key) error {
	wl, ok := c.workloads.Get(key)
	if !ok {
		return nil
	}
	err := c.finishPredecessor(ctx, wl)
	if err != nil {
		return err
	}
	switch step := lifecycle.Next(wl, c.setting(wl)); {
	case step.Status != nil:
		err = c.save(ctx, step.Status)
	case step.Deactivate:
		err = kube.AmendSpec(ctx, c.workloads, wl, kueue.WorkloadSpec{Active: new(false)})
	case step.Unfinalize:
		err = c.workloads.SetFinalizer(ctx, wl, kueue.ResourceInUseFinalizer, false)
	case step.Delete:
		err = c.workloads.Delete(ctx, wl)
	case !step.Wake.IsZero():
		c.life.EnqueueAfter(key, time.Until(step.Wake))
	}
	return kube.UnlessGone(err)
}

// finishPredecessor ends the slice of an elastic job that wl has taken over
// from. Until then the engine charges the two together only once.
func (c *core) finishPredecessor(ctx context.Context, wl *kueue.Workload) error {
	old := c.predecessor(wl)
	if old == nil || !state.Admitted(wl) || state.Finished(old) {
		return nil
	}
	old = state.Edit(old)
	state.Finish(old, kueue.ReasonWorkloadSliceReplaced, "Replaced by workload "+wl.Name, time.Now())
	return kube.UnlessGone(c.save(ctx, old))
}
