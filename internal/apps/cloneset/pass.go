package cloneset

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/podowner"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/engine/rollout"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	// batch bounds how old the knowledge behind a write can be.
	batch = 256
	// refusalStands is a backstop: a budget that eases says so.
	refusalStands = 5 * time.Second
	// conflictStands is a backstop too: the change behind a conflict comes by itself.
	conflictStands = time.Second
)

// trouble is a failure of one kind of work, and the pause that it earns.
type trouble struct {
	err   error
	pause time.Duration
	until time.Time
}

func (t *trouble) pausing() bool { return time.Now().Before(t.until) }

func (t *trouble) fail(err error) {
	if !t.pausing() {
		t.err, t.pause = err, min(max(2*t.pause, 100*time.Millisecond), 30*time.Second)
		t.until = time.Now().Add(t.pause)
	}
}

// pass does what is due. A failure to write a pod goes into the status, not the result.
func (t *tracker) pass(ctx context.Context, set *cloneSet) error {
	t.set = set
	start := time.Now()
	if err := t.follow(ctx); err != nil {
		return t.reportStalled(ctx, err)
	}
	t.catchUp()
	if len(t.strays) > 0 {
		// Counts are wrong until this is done.
		return t.settleOwnership(ctx)
	}
	if pruned, err := t.pruneList(ctx); pruned {
		return err
	}
	if t.act(ctx, start); t.catchUp() {
		t.queue.Enqueue(t.key)
	}
	t.wakeAt(t.alarms.Next())
	if counts := t.census.Counts(); counts.Pods == int(*t.spec.Replicas) && counts.Updated == counts.Pods && t.history.Current != t.history.Update {
		t.history.Current, t.prunable = t.history.Update, true
	}
	if err := t.report(ctx); err != nil || !t.prunable {
		return err
	}
	err := t.revisions.Prune(ctx, t.history, t.spec.RevisionHistoryLimit, func(hash string) bool { return t.inUse[hash] > 0 })
	t.prunable = err != nil
	return err
}

func (t *tracker) goal() rollout.Goal {
	strategy, replicas := &t.spec.UpdateStrategy, int(*t.spec.Replicas)
	goal := rollout.Goal{
		Replicas:     replicas,
		Partition:    rollout.Partition(template.Amount(strategy.Partition), replicas),
		Paused:       strategy.Paused,
		Manual:       strategy.Type == onDelete,
		Rollback:     t.settings.On(settings.CloneSetPartitionRollback) && t.history.Current != t.history.Update,
		ReplaceEarly: t.set.Labels[v1alpha1.CloneSetExcludePreparingDelete] == "true",
		Final:        t.hooks.PreDelete.NotReady,
		Frozen:       time.Now().Before(t.frozen),
	}
	goal.Surge, goal.MaxUnavailable = rollout.Budget(template.Amount(strategy.MaxSurge), template.Amount(strategy.MaxUnavailable), replicas)
	if limit := t.spec.ScaleStrategy.MaxUnavailable; limit != nil {
		goal.ScaleUnavailable = new(template.Amount(limit).Up(replicas))
	}
	// While creation fails, one pod at a time finds out, and leaves the rest of the batch to other work.
	if counts := t.census.Counts(); t.scaling.err != nil {
		if one := counts.Pods - counts.Available + 1; goal.ScaleUnavailable == nil || one < *goal.ScaleUnavailable {
			goal.ScaleUnavailable = &one
		}
	}
	return goal
}

// pruneList takes the pods that are gone off podsToDelete, and reports whether there were any.
func (t *tracker) pruneList(ctx context.Context) (bool, error) {
	listed := t.set.Spec.ScaleStrategy.PodsToDelete
	gone := func(name string) bool { return t.live[name] == nil }
	if !slices.ContainsFunc(listed, gone) {
		return false, nil
	}
	var left []string
	for _, name := range listed {
		if !gone(name) {
			left = append(left, name)
		}
	}
	return true, kube.AmendSpec(ctx, t.sets, t.set, map[string]map[string][]string{"scaleStrategy": {"podsToDelete": left}})
}

// settleOwnership adopts the uncontrolled pods that match the selector, and releases own pods that do not.
func (t *tracker) settleOwnership(ctx context.Context) error {
	if may, err := podowner.MayAdopt(ctx, t.sets, t.set); !may {
		return err
	}
	var pods []*corev1.Pod
	for name := range t.strays {
		pod := t.cached(name)
		if t.observe(name, t.census.Put); t.strays.Has(name) && pod == t.cached(name) {
			pods = append(pods, pod)
		}
	}
	err := kube.Each(ctx, pods, func(ctx context.Context, pod *corev1.Pod) error {
		if metav1.IsControlledBy(pod, t.set) {
			return podowner.Release(ctx, t.pods, pod, t.uid)
		}
		return podowner.Adopt(ctx, t.pods, pod, *metav1.NewControllerRef(t.set, kind))
	})
	if err == nil {
		t.queue.Enqueue(t.key)
	}
	return err
}

// reportStalled says why the set cannot be acted on at all.
func (t *tracker) reportStalled(ctx context.Context, cause error) error {
	if apierrors.IsConflict(cause) {
		return cause
	}
	status := t.set.Status.DeepCopy()
	setFailure(status, v1alpha1.CloneSetConditionFailedScale, cause, time.Now())
	err := t.store(ctx, status)
	if errors.Is(cause, errSelector) {
		return err
	}
	return errors.Join(cause, err)
}
