package cloneset

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/budget"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/apps/revision"
	"fairlead.dev/fairlead/internal/kube"
)

// task is a write, or a few, that depends on no other of its pass.
type task struct {
	trouble *trouble
	pod     *corev1.Pod // nil unless it writes to a pod that exists
	// disrupts is whether it takes down an available pod.
	disrupts bool
	do       func(context.Context) error
}

func (t *tracker) act(ctx context.Context, start time.Time) {
	plan := t.census.Plan(t.goal(), batch)
	var steps, tasks []task
	for _, step := range plan.Steps {
		steps = append(steps, t.taskFor(step))
		t.untended.Delete(step.Pod.Name)
	}
	// Pods come back into service before others leave it.
	for name := range t.untended {
		tasks = append(tasks, t.tend(t.live[name]))
	}
	t.untended = sets.New[string]()
	tasks = slices.Concat(tasks, t.sweepClaims(), t.creations(plan), steps)

	_ = kube.Each(ctx, tasks, func(ctx context.Context, task task) error {
		if t.permit(task) {
			t.record(task, task.do(ctx))
		}
		return nil
	})
	for trouble, reason := range map[*trouble]v1alpha1.CloneSetConditionType{
		&t.scaling: v1alpha1.CloneSetConditionFailedScale, &t.deleting: v1alpha1.CloneSetConditionFailedScale, &t.updating: v1alpha1.CloneSetConditionFailedUpdate,
	} {
		if trouble.until.After(start) {
			t.wakeAt(trouble.until)
			t.cluster.Warn(t.set, string(reason), trouble.err.Error())
		} else {
			trouble.err, trouble.pause = nil, 0
		}
	}
	if t.frozen.After(start) {
		t.wakeAt(t.frozen)
	}
	for _, step := range plan.Steps {
		t.observe(step.Pod.Name, t.census.Put)
	}
}

// permit reports whether a task is still worth trying.
func (t *tracker) permit(task task) bool {
	t.outcomes.Lock()
	defer t.outcomes.Unlock()
	if task.pod != nil && t.outdated[task.pod.Name] == task.pod.ResourceVersion {
		return false
	}
	if task.trouble == nil {
		return true
	}
	// An edit, such as a pause, takes effect at once.
	latest, found := t.sets.Get(t.key)
	return found && latest.UID == t.uid && latest.Generation == t.generation && latest.DeletionTimestamp == nil &&
		!task.trouble.pausing() && (!task.disrupts || !time.Now().Before(t.frozen))
}

// record takes note of how a task ended.
func (t *tracker) record(task task, err error) {
	if err == nil {
		return
	}
	t.outcomes.Lock()
	defer t.outcomes.Unlock()
	name, refused := budget.Refused(err)
	switch {
	case refused:
		t.frozen = time.Now().Add(refusalStands)
		t.cluster.Note(t.set, "WaitingForBudget", fmt.Sprintf("PodUnavailableBudget %s has no disruption to spare", name))
	case task.pod != nil && (apierrors.IsConflict(err) || apierrors.IsNotFound(err)):
		t.outdated[task.pod.Name] = task.pod.ResourceVersion
		t.alarms.Remind(task.pod.Name, time.Now().Add(conflictStands))
	case task.pod == nil:
		task.trouble.fail(err)
	case task.trouble != nil:
		task.trouble.fail(fmt.Errorf("pod %s: %w", task.pod.Name, err))
	default:
		t.updating.fail(fmt.Errorf("pod %s: %w", task.pod.Name, err))
		t.alarms.Remind(task.pod.Name, t.updating.until)
	}
}

// tend has no trouble of its own: what is under way is finished whatever else fails.
func (t *tracker) tend(pod *corev1.Pod) task {
	return task{pod: pod, do: func(ctx context.Context) error {
		again, err := t.driver.Tend(ctx, pod, t.hooks)
		// A pod that is not on the update revision has another update coming, which may undo the resize.
		if errors.Is(err, inplace.ErrUnfinishable) && t.spec.UpdateStrategy.Type == inPlaceIfPossible && revision.OfPod(pod) == t.history.Update.Hash() {
			err = t.driver.Mark(ctx, pod)
		}
		t.outcomes.Lock()
		defer t.outcomes.Unlock()
		t.alarms.Remind(pod.Name, again)
		return err
	}}
}
