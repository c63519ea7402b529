package cloneset

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
)

type (
	setStatus = v1alpha1.CloneSetStatus
	condition = v1alpha1.CloneSetCondition
)

// reportEvery paces the reports on counts that are still moving.
const reportEvery = time.Second

func (t *tracker) report(ctx context.Context) error {
	now, goal, counts, was := time.Now(), t.goal(), t.census.Counts(), &t.set.Status
	status := &setStatus{
		ObservedGeneration: t.generation, LabelSelector: t.selector.String(),
		Replicas: int32(counts.Pods), ReadyReplicas: int32(counts.Ready), AvailableReplicas: int32(counts.Available),
		UpdatedReplicas: int32(counts.Updated), UpdatedReadyReplicas: int32(counts.UpdatedReady), UpdatedAvailableReplicas: int32(counts.UpdatedAvailable),
		ExpectedUpdatedReplicas: int32(goal.Replicas - goal.Partition),
		UpdateRevision:          t.history.Update.Name, CurrentRevision: t.history.Current.Name, CollisionCount: new(t.history.Collisions),
		Conditions: slices.Clone(was.Conditions),
	}
	setFailure(status, v1alpha1.CloneSetConditionFailedScale, cmp.Or(t.scaling.err, t.deleting.err), now)
	setFailure(status, v1alpha1.CloneSetConditionFailedUpdate, t.updating.err, now)
	t.wakeAt(setProgress(status, was, &t.spec, now))

	settled := counts.Pods == goal.Replicas && counts.Available == counts.Pods && status.UpdatedReplicas >= status.ExpectedUpdatedReplicas
	news := status.ObservedGeneration != was.ObservedGeneration || status.CurrentRevision != was.CurrentRevision
	if due := t.reported.Add(reportEvery); !settled && !news && now.Before(due) {
		t.wakeAt(due)
		return nil
	}
	return t.store(ctx, status)
}

func (t *tracker) store(ctx context.Context, status *setStatus) error {
	if equality.Semantic.DeepEqual(status, &t.set.Status) {
		return nil
	}
	set := *t.set
	set.Status, t.reported = *status, time.Now()
	if _, err := t.sets.UpdateStatus(ctx, &set); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}

func find(status *setStatus, kind v1alpha1.CloneSetConditionType) int {
	return slices.IndexFunc(status.Conditions, func(c condition) bool { return c.Type == kind })
}

func drop(status *setStatus, kind v1alpha1.CloneSetConditionType) {
	status.Conditions = slices.DeleteFunc(status.Conditions, func(c condition) bool { return c.Type == kind })
}

// put sets a condition. Its times move only with its status and reason, or if touched.
func put(status *setStatus, c condition, touched bool, now time.Time) condition {
	c.LastTransitionTime = metav1.NewTime(now.Truncate(time.Second))
	c.LastUpdateTime = c.LastTransitionTime
	i := find(status, c.Type)
	if i < 0 {
		status.Conditions = append(status.Conditions, c)
		return c
	}
	if was := status.Conditions[i]; was.Status == c.Status {
		if c.LastTransitionTime = was.LastTransitionTime; was.Reason == c.Reason && !touched {
			c.LastUpdateTime = was.LastUpdateTime
		}
	}
	status.Conditions[i] = c
	return c
}

func setFailure(status *setStatus, kind v1alpha1.CloneSetConditionType, err error, now time.Time) {
	if err == nil {
		drop(status, kind)
	} else {
		put(status, condition{Type: kind, Status: corev1.ConditionTrue, Reason: string(kind), Message: fmt.Sprintf("%.1000s", err)}, false, now)
	}
}

// hasDeadline is false for the largest deadline too, which stands for none.
func hasDeadline(spec *v1alpha1.CloneSetSpec) bool {
	return spec.ProgressDeadlineSeconds != nil && *spec.ProgressDeadlineSeconds != math.MaxInt32
}

// setProgress sets the Progressing condition, and returns when its deadline passes, if one is running.
func setProgress(status, was *setStatus, spec *v1alpha1.CloneSetSpec, now time.Time) time.Time {
	if !hasDeadline(spec) {
		drop(status, v1alpha1.CloneSetConditionProgressing)
		return time.Time{}
	}
	// The last progress was rounded down to the second.
	allowed := time.Duration(*spec.ProgressDeadlineSeconds)*time.Second + time.Second
	var last condition
	if i := find(status, v1alpha1.CloneSetConditionProgressing); i >= 0 {
		last = status.Conditions[i]
	}
	progressed := status.UpdateRevision != was.UpdateRevision || status.UpdatedReplicas > was.UpdatedReplicas ||
		status.Replicas-status.UpdatedReplicas < was.Replicas-was.UpdatedReplicas ||
		status.ReadyReplicas > was.ReadyReplicas || status.AvailableReplicas > was.AvailableReplicas
	overdue := last.Reason == v1alpha1.CloneSetProgressDeadlineExceeded ||
		last.Reason == v1alpha1.CloneSetUpdated && !now.Before(last.LastUpdateTime.Add(allowed))

	c := condition{Type: v1alpha1.CloneSetConditionProgressing, Status: corev1.ConditionTrue}
	switch replicas := *spec.Replicas; {
	case status.Replicas == replicas && status.UpdatedAvailableReplicas == replicas:
		c.Reason, c.Message = v1alpha1.CloneSetAvailable, "All pods are updated and available."
	case spec.UpdateStrategy.Paused:
		c.Reason, c.Message = v1alpha1.CloneSetPaused, "The rollout is paused."
	case status.ExpectedUpdatedReplicas < replicas && status.UpdatedAvailableReplicas >= status.ExpectedUpdatedReplicas:
		c.Reason, c.Message = v1alpha1.CloneSetProgressPartitionAvailable, "The pods that the partition lets through are updated and available."
	case overdue && !progressed:
		c.Status, c.Reason = corev1.ConditionFalse, v1alpha1.CloneSetProgressDeadlineExceeded
		c.Message = fmt.Sprintf("Revision %s has made no progress in %d seconds.", status.UpdateRevision, *spec.ProgressDeadlineSeconds)
	default:
		c.Reason, c.Message = v1alpha1.CloneSetUpdated, fmt.Sprintf("Revision %s is being rolled out.", status.UpdateRevision)
		return put(status, c, progressed, now).LastUpdateTime.Add(allowed)
	}
	put(status, c, false, now)
	return time.Time{}
}
