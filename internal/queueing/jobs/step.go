package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// job is one look at a job, and the controller that acts on it.
type job struct {
	*controller
	view
}

func (c *controller) look(obj kube.Object) (*job, error) {
	v, err := read(c.row, obj, c.lookupFor(kube.KeyOf(obj)))
	return &job{c, v}, err
}

// attend sorts out whose business a job is.
func (c *controller) attend(ctx context.Context, obj kube.Object, owned []*kueue.Workload) error {
	managed, err := c.rules.Manages(ctx, obj)
	if err != nil {
		return err
	}
	if !managed && len(owned) == 0 {
		return c.guardChild(ctx, obj)
	}
	j, err := c.look(obj)
	if err != nil {
		return err
	}
	if outcome := c.row.Finished(j.tree); outcome != nil {
		return j.conclude(ctx, owned, outcome)
	}
	if !managed || c.row.Ignored.Holds(j.tree) {
		return j.dismiss(ctx, owned)
	}
	if name := claim.Prebuilt(obj); name != "" && len(owned) == 0 {
		return j.adopt(ctx, name)
	}
	wl, next, surplus := choose(owned)
	for _, other := range surplus {
		if state.Finished(other) {
			err = errors.Join(err, c.workloads.LetGo(ctx, other))
		} else {
			err = errors.Join(err, c.workloads.Discard(ctx, other))
		}
	}
	if err != nil {
		return err
	}
	return j.step(ctx, wl, next)
}

// step is for a job that needs a Workload. wl is nil if it has none, and next is
// the slice with which an elastic job waits to grow, if any.
func (j *job) step(ctx context.Context, wl, next *kueue.Workload) error {
	paused := j.row.Paused.Holds(j.tree)
	switch {
	case wl == nil:
		return j.halt(ctx, nil, "It has no Workload", func() error {
			if paused {
				return nil
			}
			return j.create(ctx, nil)
		})
	case j.workloads.Deleting(wl):
		return j.halt(ctx, wl, "Its Workload is being deleted", func() error { return j.workloads.LetGo(ctx, wl) })
	case paused && claim.Prebuilt(j.object) == "", !j.wants(wl):
		return j.halt(ctx, wl, "It no longer needs its Workload", func() error { return j.workloads.Discard(ctx, wl) })
	case state.Finished(wl):
		return j.halt(ctx, wl, "Its Workload has finished", func() error { return j.workloads.LetGo(ctx, wl) })
	case next != nil && (!state.Reserved(wl) || state.Evicted(wl)):
		return j.workloads.Discard(ctx, next)
	case state.Evicted(wl) && state.Reserved(wl):
		return j.halt(ctx, wl, state.True(wl, kueue.WorkloadEvicted).Message, func() error { return j.release(ctx, wl) })
	case !state.Reserved(wl):
		return j.halt(ctx, wl, "Its Workload is not admitted", func() error { return j.wait(ctx, wl) })
	case j.unreadable == nil && !j.covered(wl):
		return j.halt(ctx, wl, "It no longer matches its Workload", func() error { return j.replace(ctx, wl) })
	case !state.MayRun(wl):
		return j.halt(ctx, wl, "Its Workload is not admitted", func() error { return j.update(ctx, wl, nil) })
	case j.unreadable != nil:
		return j.unreadable
	case j.suspended():
		return j.start(ctx, wl)
	}
	if err := j.noteProgress(ctx, wl); err != nil {
		return err
	}
	if claim.Elastic(j.object) {
		return j.resize(ctx, wl, next)
	}
	return j.update(ctx, wl, nil)
}

func (j *job) create(ctx context.Context, replaced *kueue.Workload) error {
	wl, err := j.draft(j.workloads)
	if err != nil {
		return err
	}
	if claim.Elastic(j.object) {
		j.makeSlice(wl, replaced)
	}
	if _, taken := j.workloads.Get(kube.KeyOf(wl)); taken {
		return fmt.Errorf("the name of its Workload, %s, is taken", wl.Name)
	}
	if _, err = j.workloads.Create(ctx, wl); err == nil {
		j.cluster.Note(j.object, kueue.EventCreatedWorkload, "Created Workload "+wl.Name)
	}
	return err
}

// adopt takes a prebuilt Workload that belongs to nobody else.
func (j *job) adopt(ctx context.Context, name string) error {
	return j.halt(ctx, nil, "It has no Workload", func() error {
		wl, ok := j.workloads.Get(kube.Key{Namespace: j.object.GetNamespace(), Name: name})
		if !ok || slices.ContainsFunc(wl.OwnerReferences, func(ref metav1.OwnerReference) bool { return ref.UID != j.object.GetUID() }) {
			return fmt.Errorf("a prebuilt Workload %q without another owner %w", name, claim.ErrMissing)
		}
		wl = wl.DeepCopy()
		claim.Own(wl, j.object, j.row.GroupVersionKind())
		_, err := j.workloads.Update(ctx, wl)
		return err
	})
}

// wait keeps the Workload of a stopped job up to date.
func (j *job) wait(ctx context.Context, wl *kueue.Workload) error {
	if keep, since := j.rules.Config.ObjectRetentionPolicies.Workloads.AfterDeactivatedByKueue, state.DeactivatedByKueue(wl); keep != nil && since != nil {
		left := time.Until(since.LastTransitionTime.Add(keep.Duration))
		if left <= 0 {
			return j.source.remove(ctx, j.object)
		}
		j.deciders.EnqueueAfter(kube.KeyOf(j.object), left)
	}
	if j.unreadable != nil {
		return j.unreadable
	}
	prebuilt := claim.Prebuilt(j.object) != ""
	if prebuilt && !j.fits(wl) {
		return j.replace(ctx, wl)
	}
	if prebuilt || j.describedBy(wl) {
		if err := j.noteProgress(ctx, wl); err != nil {
			return err
		}
		return j.update(ctx, wl, nil)
	}
	fresh, err := j.draft(j.workloads)
	if err != nil {
		return err
	}
	return j.update(ctx, wl, func(spec *kueue.WorkloadSpec) {
		spec.PodSets, spec.PriorityClassRef, spec.Priority = fresh.Spec.PodSets, fresh.Spec.PriorityClassRef, fresh.Spec.Priority
	})
}

// update stores in wl what edit, if not nil, and the job's labels call for.
func (j *job) update(ctx context.Context, wl *kueue.Workload, edit func(*kueue.WorkloadSpec)) error {
	wl = new(*wl)
	changed, missing := j.workloads.Follow(wl, j.object)
	if edit != nil {
		edit(&wl.Spec)
	} else if !changed {
		return missing
	}
	_, err := j.workloads.Update(ctx, wl)
	return err
}

// replace gives up a Workload that does not match its job, which then gets another.
func (j *job) replace(ctx context.Context, wl *kueue.Workload) error {
	if claim.Prebuilt(j.object) != "" {
		return j.finish(ctx, wl, kueue.ReasonOutOfSync, "Its pod sets differ from those of its job")
	}
	return j.workloads.Discard(ctx, wl)
}

func (j *job) release(ctx context.Context, wl *kueue.Workload) error {
	// A preemptor may be waiting for this.
	_, err := j.workloads.Report(kube.InLane(ctx, kube.Urgent), wl, func(wl *kueue.Workload) bool {
		released := state.Release(wl, time.Now())
		if released && j.fits(wl) {
			j.reclaim(wl) // it may be admitted again at once, and has its full size back
		}
		return claim.ReportReady(wl, false, time.Now()) || released
	})
	return err
}

func (c *controller) finish(ctx context.Context, wl *kueue.Workload, reason, message string) error {
	wl, err := c.workloads.Report(ctx, wl, func(wl *kueue.Workload) bool { return state.Finish(wl, reason, message, time.Now()) })
	if err != nil {
		return err
	}
	return c.workloads.LetGo(ctx, wl)
}

func (j *job) conclude(ctx context.Context, owned []*kueue.Workload, outcome *workload.Outcome) error {
	reason := kueue.ReasonFailed
	if outcome.Succeeded {
		reason = kueue.ReasonSucceeded
	}
	for _, wl := range owned {
		if err := j.finish(ctx, wl, reason, outcome.Message); err != nil {
			return err
		} else if !state.Finished(wl) {
			j.cluster.Note(j.object, kueue.EventFinishedWorkload, "Workload "+wl.Name+" has finished")
		}
	}
	return nil
}

// dismiss removes the Workloads of a job that is no longer queued. One that runs goes on running.
func (j *job) dismiss(ctx context.Context, owned []*kueue.Workload) error {
	owned = slices.DeleteFunc(owned, func(wl *kueue.Workload) bool { return wl.Labels[kueue.JobUIDLabel] == "" })
	if len(owned) == 0 {
		return nil
	}
	discard := func() error { return kube.Each(ctx, owned, j.workloads.Discard) }
	if wl, _, _ := choose(owned); j.row.Suspended(j.tree) {
		return j.halt(ctx, wl, "", discard)
	}
	return discard()
}

// guardChild suspends a job that runs although the job above it is not admitted.
// Resuming it is left to that one's controller.
func (c *controller) guardChild(ctx context.Context, obj kube.Object) error {
	owner, err := c.rules.Ancestor(ctx, obj)
	if owner == nil || c.row.Suspend == "" {
		return err
	}
	above := c.byOwner(ownerName(kube.OwnerKind(owner), kube.Key{Namespace: obj.GetNamespace(), Name: owner.Name}))
	if slices.ContainsFunc(above, state.Admitted) {
		return nil
	}
	if covered, err := c.rules.Covers(ctx, obj.GetNamespace()); !covered {
		return err
	}
	j, err := c.look(obj)
	if err != nil || j.suspended() || c.row.Finished(j.tree) != nil {
		return err
	}
	return j.suspend(ctx, fmt.Sprintf("The %s %s is not admitted", owner.Kind, owner.Name))
}
