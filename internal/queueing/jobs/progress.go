package jobs

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// noteProgress has wl's status follow the job's pods. Pods that were written off
// and run again are charged at once; all else can wait.
func (j *job) noteProgress(ctx context.Context, wl *kueue.Workload) error {
	key, edited := kube.KeyOf(j.object), state.Edit(wl)
	changed := j.progress(edited)
	if slices.ContainsFunc(wl.Status.ReclaimablePods, func(was kueue.ReclaimablePod) bool { return state.Reclaimable(edited, was.Name) < was.Count }) {
		_, err := j.workloads.UpdateStatus(kube.InLane(ctx, kube.Urgent), state.StatusOnly(edited))
		return err
	}
	if changed {
		j.reporters.EnqueueAfter(key, kube.ReportDelay)
	} else if admitted := state.True(wl, kueue.WorkloadAdmitted); admitted != nil && j.rules.Config.WaitForPodsReady != nil && state.Condition(wl, kueue.WorkloadPodsReady) == nil {
		j.deciders.EnqueueAfter(key, time.Until(admitted.LastTransitionTime.Add(claim.StartPatience)))
	}
	return nil
}

// reclaim enters in wl the pods that need no quota any more, and reports whether that is news.
func (j *job) reclaim(wl *kueue.Workload) bool {
	var reclaimable []kueue.ReclaimablePod
	for _, set := range j.sets {
		// The Workload may ask for more pods than the job was given.
		if done, asked := j.row.Reclaimable(j.tree, set), podSetIn(wl, set.Name); done > 0 && asked.Count > set.Count-done {
			reclaimable = append(reclaimable, kueue.ReclaimablePod{Name: set.Name, Count: asked.Count - (set.Count - done)})
		}
	}
	changed := !slices.Equal(wl.Status.ReclaimablePods, reclaimable)
	wl.Status.ReclaimablePods = reclaimable
	return changed
}

// progress enters in wl what the job's pods have come to, and reports whether that is news.
func (j *job) progress(wl *kueue.Workload) bool {
	changed := j.reclaim(wl)
	if j.rules.Config.WaitForPodsReady == nil {
		return changed
	}
	// Pods that an elastic job has no quota for yet cannot be ready.
	allowed := make([]workload.PodSet, len(j.sets))
	for i, set := range j.sets {
		allowed[i] = set
		allowed[i].Count = min(set.Count, granted(wl, podSetIn(wl, set.Name)))
	}
	return claim.ReportReady(wl, !j.suspended() && j.row.Ready(j.tree, allowed), time.Now()) || changed
}

func (c *controller) report(ctx context.Context, key kube.Key) error {
	// The Workload is read first, so that word from a stale job fails on its resource version.
	owned := c.workloadsAt(key)
	obj, exists := c.source.get(key)
	if !exists {
		return nil
	}
	wl, _, _ := choose(slices.DeleteFunc(owned, func(wl *kueue.Workload) bool { return !metav1.IsControlledBy(wl, obj) }))
	if wl == nil || state.Finished(wl) || state.Evicted(wl) && state.Reserved(wl) {
		return nil
	}
	j, err := c.look(obj)
	if err != nil || !j.fits(wl) || c.row.Finished(j.tree) != nil {
		return err
	}
	_, err = c.workloads.Report(kube.InLane(ctx, kube.Background), wl, j.progress)
	return kube.UnlessGone(err)
}
