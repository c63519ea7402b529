package core

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/core/lifecycle"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/internal/scheduler"
)

// refusalPause is how long a Workload whose admission the API server refused leaves the quota to others.
const refusalPause = time.Minute

// grant is an admission that the engine has charged and that is not yet known to
// be on record. Quota only ever comes free by a change that has been stored, so
// grants may be written in any order, and any of them may be lost in a crash.
type grant struct {
	seen      *kueue.Workload
	admission *kueue.Admission
	// revise, if set, changes the status of a Workload that has its quota already.
	revise func(*kueue.Workload)

	// doubtful is a resource version on which a write went unanswered.
	doubtful string
	// outdated is one on which a write met staleness.
	outdated  string
	staleness error
}

// preemption is an eviction that the engine counts on.
type preemption struct {
	victim          types.UID
	queue           string // the preemptor's
	reason, message string
}

// commit carries out the engine's decisions on one Workload, in their order.
func (c *core) commit(ctx context.Context, key kube.Key) error {
	ctx = kube.InLane(ctx, kube.Urgent)
	// A preemption is of the grant before it, so it is read first. It is read
	// again after, since a later grant voids it.
	order, preempted := c.preemptions.Load(key)
	if g, granted := c.grants.Load(key); granted {
		if err := c.record(ctx, key, g.(*grant)); err != nil {
			return err
		}
		c.grants.Delete(key)
		c.refeed(key)
	}
	if current, _ := c.preemptions.Load(key); !preempted || current != order {
		return nil
	}
	p := order.(*preemption)
	if wl, ok := c.workloads.Get(key); ok && wl.UID == p.victim {
		if evicted := lifecycle.Preempt(wl, p.reason, p.message, time.Now()); evicted != nil {
			if err := c.save(ctx, evicted); err != nil {
				return err
			}
			c.metrics.preempted(p.queue, p.reason)
		}
	}
	c.preemptions.CompareAndDelete(key, order)
	return nil
}

// record returns nil once the cache shows for certain what became of g.
func (c *core) record(ctx context.Context, key kube.Key, g *grant) error {
	wl, exists := c.workloads.Get(key)
	if !exists || wl.UID != g.seen.UID {
		return nil
	} else if wl.ResourceVersion == g.outdated {
		return g.staleness
	}
	// While an unanswered write may yet land, the only way out is to make it land.
	setting, doubtful := c.setting(wl), wl.ResourceVersion == g.doubtful
	if _, preempted := c.preemptions.Load(key); !doubtful && (preempted || !g.suits(wl, setting)) {
		return nil
	}
	err := c.save(ctx, g.apply(wl, setting))
	switch {
	case err == nil:
		return nil
	case apierrors.IsConflict(err) || apierrors.IsNotFound(err):
		g.outdated, g.staleness = wl.ResourceVersion, err
		return err
	case !refused(err):
		g.doubtful = wl.ResourceVersion
		return err
	case doubtful:
		if stored, failure := c.workloads.Fetch(ctx, key.Namespace, key.Name); failure != nil || stored.ResourceVersion != g.doubtful {
			return errors.Join(err, failure)
		}
	}
	c.setRefusal(key, wl.UID, lifecycle.Inadmissible("the API server refuses to record its admission: %v", err))
	time.AfterFunc(refusalPause, func() { c.setRefusal(key, wl.UID, nil) })
	return nil
}

func (g *grant) apply(wl *kueue.Workload, s lifecycle.Setting) *kueue.Workload {
	if g.revise == nil {
		return lifecycle.Grant(wl, g.admission, s)
	}
	wl = state.Edit(wl)
	g.revise(wl)
	return wl
}

// suits reports whether wl is still, in all that matters, what the engine admitted.
func (g *grant) suits(wl *kueue.Workload, s lifecycle.Setting) bool {
	if was := &g.seen.Status; g.revise != nil {
		return state.Reserved(wl) && !state.Evicted(wl) && !state.Finished(wl) && state.Admitted(wl) == state.Admitted(g.seen) &&
			slices.Equal(was.UnhealthyNodes, wl.Status.UnhealthyNodes) && equality.Semantic.DeepEqual(was.Admission, wl.Status.Admission)
	}
	return !respecified(g.seen, wl) && slices.Equal(g.seen.Status.ReclaimablePods, wl.Status.ReclaimablePods) &&
		lifecycle.Pending(wl) && s.Hold(wl) == nil && s.Closed(wl) == "" && s.ClusterQueue.Name == g.admission.ClusterQueue
}

// refused reports whether err is a firm no, after which nothing was stored.
func refused(err error) bool {
	var answer apierrors.APIStatus
	return errors.As(err, &answer) &&
		slices.Contains([]int32{http.StatusBadRequest, http.StatusForbidden, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}, answer.Status().Code)
}

func (c *core) setRefusal(key kube.Key, uid types.UID, refusal *lifecycle.Wait) {
	c.scheduler.Update(func(scheduler.State) {
		if r := c.records[key.String()]; r != nil && r.workload.UID == uid {
			r.refusal = refusal
			c.refeed(key)
		}
	})
}

func (c *core) save(ctx context.Context, wl *kueue.Workload) error {
	_, err := c.workloads.UpdateStatus(ctx, state.StatusOnly(wl))
	return err
}
