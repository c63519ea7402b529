package jobs

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/engine/workload"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/claim"
	"fairlead.dev/fairlead/internal/queueing/state"
)

// halt takes one step toward a job that is suspended, has no pods and has its own
// templates back. If it is there already, it calls then. wl may be nil.
//
// Quota is given up only in then, so a crash between steps frees none that is in
// use, and no flavor's selector is left behind to bias the next admission.
func (j *job) halt(ctx context.Context, wl *kueue.Workload, why string, then func() error) error {
	if j.row.Suspend != "" && !j.suspended() {
		return j.suspend(ctx, why)
	}
	if j.active() {
		return nil // its status will say when
	}
	if !j.marked() && j.unreadable == nil {
		return then()
	}
	edited := runtime.DeepCopyJSON(j.tree)
	j.row.Restore(edited, j.sets, j.originals(wl))
	if wl != nil && j.unreadable == nil {
		j.setParallelism(edited, wl, func(set *kueue.PodSet) int32 { return set.Count })
	}
	if equality.Semantic.DeepEqual(edited, j.tree) {
		return then()
	}
	if cleared, err := j.clearStartTime(ctx); cleared || err != nil {
		return err
	}
	return j.rewrite(kube.InLane(ctx, kube.Urgent), edited)
}

func (j *job) suspend(ctx context.Context, why string) error {
	edited := runtime.DeepCopyJSON(j.tree)
	j.row.SetSuspended(edited, true)
	err := j.rewrite(kube.InLane(ctx, kube.Urgent), edited)
	if err == nil {
		j.cluster.Note(j.object, kueue.ReasonStopped, why)
	}
	return err
}

// originals returns the directives that the job had before it was started under wl, which may be nil.
func (v *view) originals(wl *kueue.Workload) []workload.Directives {
	originals := make([]workload.Directives, len(v.sets))
	for i, set := range v.sets {
		originals[i] = claim.Unmarked(v.directives(i))
		if wl == nil || !v.marked() || podSetIn(wl, set.Name) == nil {
			continue
		}
		present := originals[i].Labels
		originals[i] = claim.Unmarked(workload.DirectivesOf(&podSetIn(wl, set.Name).Template))
		if claim.Prebuilt(v.object) != "" {
			originals[i].Labels = present // the job's selector may depend on them
		}
		for _, key := range v.identityLabels() {
			if value, set := present[key]; set {
				originals[i] = originals[i].Overlay(workload.Directives{Labels: map[string]string{key: value}})
			}
		}
	}
	return originals
}

// steering returns the directives that the job runs with under wl.
func (k kind) steering(v *view, wl *kueue.Workload) (want []workload.Directives, err error) {
	want = v.originals(wl)
	for i := 0; i < len(want) && err == nil; i++ {
		want[i], err = k.workloads.Start(wl, v.sets[i].Name, want[i])
		if first := v.sets[i].Ranks.First; err == nil && first > 0 && state.Assignment(wl, v.sets[i].Name).TopologyAssignment != nil {
			want[i].Annotations[kueue.PodIndexOffsetAnnotation] = strconv.Itoa(first)
		}
	}
	return want, err
}

// start resumes a suspended job whose Workload is admitted, as a rule in one write.
func (j *job) start(ctx context.Context, wl *kueue.Workload) error {
	want, err := j.steering(&j.view, wl)
	if errors.Is(err, claim.ErrConflict) {
		j.cluster.Warn(j.object, kueue.ReasonFailedToStart, err.Error())
		return j.finish(ctx, wl, kueue.ReasonFailedToStart, err.Error())
	} else if err != nil || j.row.Suspend == "" {
		return err
	}
	edited := runtime.DeepCopyJSON(j.tree)
	for i := range want {
		if !want[i].Equal(j.directives(i)) {
			j.row.Steer(edited, j.sets, want)
			break
		}
	}
	j.setParallelism(edited, wl, func(set *kueue.PodSet) int32 { return j.admittedSize(wl, set) })
	ctx = kube.InLane(ctx, kube.Urgent)
	if !equality.Semantic.DeepEqual(edited, j.tree) {
		if j.active() {
			return nil // templates cannot change under running pods
		} else if cleared, err := j.clearStartTime(ctx); cleared || err != nil {
			return err
		} else if j.row.SteeredApart {
			return j.rewrite(ctx, edited)
		}
	}
	j.row.SetSuspended(edited, false)
	if err = j.rewrite(ctx, edited); err == nil {
		j.cluster.Note(j.object, kueue.ReasonStarted, fmt.Sprintf("Admitted by ClusterQueue %s", wl.Status.Admission.ClusterQueue))
	}
	return err
}
