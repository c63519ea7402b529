package cloneset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/inplace"
	"fairlead.dev/fairlead/internal/apps/podowner"
	"fairlead.dev/fairlead/internal/apps/revision"
	"fairlead.dev/fairlead/internal/apps/settings"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/engine/rollout"
)

func (t *tracker) revisionLabels(r *revision.Revision) map[string]string {
	name := r.Name
	if t.settings.On(settings.CloneSetShortHash) || len(name) > validation.LabelValueMaxLength {
		name = r.Hash()
	}
	return map[string]string{appsv1.ControllerRevisionHashLabelKey: name, appsv1.DefaultDeploymentUniqueLabelKey: r.Hash()}
}

// shortLife is the age below which a pod's end suggests that its replacement will end too.
const shortLife = time.Minute

// noteEarlyEnd slows down creation while pods keep ending, as they do on a node that rejects them.
// pod was live when it was last seen, and may be nil.
func (t *tracker) noteEarlyEnd(pod *corev1.Pod) {
	if pod == nil || !ended(pod) || t.pods.Deleting(pod) || time.Since(pod.CreationTimestamp.Time) > shortLife {
		return
	}
	if time.Since(t.dying.until) > shortLife {
		t.dying = trouble{}
	}
	t.dying.fail(fmt.Errorf("new pods end at once, and are replaced after a growing pause: %s", cmp.Or(pod.Status.Reason, string(pod.Status.Phase))))
}

func (t *tracker) creations(plan rollout.Plan) (tasks []task) {
	n := plan.CreateOld + plan.CreateUpdated
	if n == 0 || t.scaling.pausing() {
		return nil
	}
	if t.dying.pausing() {
		if t.wakeAt(t.dying.until); t.dying.pause > time.Second {
			t.cluster.Warn(t.set, "BackOff", t.dying.err.Error())
		}
		return nil
	}
	for i, id := range t.chooseIDs(n) {
		from := t.history.Update
		if i < plan.CreateOld {
			from = t.history.Current
		}
		tasks = append(tasks, task{trouble: &t.scaling, do: func(ctx context.Context) error {
			err := t.create(ctx, id, from)
			if err == nil {
				return nil
			}
			t.outcomes.Lock()
			defer t.outcomes.Unlock()
			t.unsure.Insert(id)
			// Without the random name, the same failure gives the same condition.
			return errors.New(strings.ReplaceAll(err.Error(), t.podName(id), t.podName("*")))
		}})
	}
	return tasks
}

func (t *tracker) create(ctx context.Context, id string, from *revision.Revision) error {
	pod := podowner.NewPod(t.key.Namespace, *metav1.NewControllerRef(t.set, kind), from.Template, t.revisionLabels(from))
	pod.Name, pod.Labels[v1alpha1.CloneSetInstanceID] = t.podName(id), id
	inplace.AddGate(pod, pub.InPlaceUpdateReady)
	inplace.Prepare(pod, t.hooks, time.Now())
	if err := podowner.CheckSelected(t.selector, pod); err != nil {
		return err
	}
	for i := range t.spec.VolumeClaimTemplates {
		name, err := t.ensureClaim(ctx, &t.spec.VolumeClaimTemplates[i], id)
		if err != nil {
			return err
		}
		template.Mount(&pod.Spec, t.spec.VolumeClaimTemplates[i].Name, name)
	}
	pod, err := t.pods.Create(ctx, pod)
	if err != nil {
		return fmt.Errorf("creating a pod: %w", err)
	}
	// Admission can change labels too, as by a WorkloadSpread's patch.
	if err := podowner.CheckSelected(t.selector, pod); err != nil {
		return errors.Join(err, t.pods.Delete(ctx, pod))
	}
	// If this fails, tending the pod opens its gates, or reports why it cannot.
	_ = t.driver.Open(ctx, pod)
	return nil
}

func (t *tracker) taskFor(step rollout.Step) task {
	pod := t.live[step.Pod.Name]
	result := task{pod: pod, disrupts: step.Pod.Available}
	switch step.Verb {
	case rollout.Delete:
		// Creations that fail, for lack of quota say, must not hold back the deletions that would cure that.
		result.trouble, result.do = &t.deleting, func(ctx context.Context) error { return t.remove(ctx, pod, step.Pod.Marked) }
	case rollout.Revive, rollout.Abort:
		result.trouble, result.do = &t.deleting, func(ctx context.Context) error { return t.driver.Abort(ctx, pod, t.hooks) }
	case rollout.Update:
		result.trouble, result.do = &t.updating, t.update(pod, step.Pod.Updated)
	}
	return result
}

func (t *tracker) update(pod *corev1.Pod, back bool) func(context.Context) error {
	to, strategy := t.history.Update, &t.spec.UpdateStrategy
	if back {
		to = t.history.Current
	}
	var way diff
	if strategy.Type != recreate {
		way = t.diff(revision.OfPod(pod), to)
	}
	return func(ctx context.Context) error {
		if way.change != nil {
			way.obstacle = way.change.Check(pod)
		}
		switch {
		case way.change != nil && way.obstacle == nil:
			return t.driver.Update(ctx, pod, t.hooks, inplace.Target{
				Revision: to.Name, Labels: t.revisionLabels(to), Change: way.change, Strategy: strategy.InPlaceUpdateStrategy,
			})
		case strategy.Type == inPlaceOnly:
			return fmt.Errorf("cannot be updated in place, as InPlaceOnly demands: %w", way.obstacle)
		}
		return t.remove(ctx, pod, true)
	}
}

// diff is the way from one revision to another in place, or why there is none.
type diff struct {
	change   *inplace.Change
	obstacle error
}

func (t *tracker) diff(fromHash string, to *revision.Revision) diff {
	key := [2]string{fromHash, to.Hash()}
	way, known := t.changes[key]
	if !known {
		if from := t.history.Find(fromHash); from == nil {
			way.obstacle = errors.New("its revision is lost")
		} else {
			way.change, way.obstacle = inplace.Diff(from.Template, to.Template, t.settings.On(settings.InPlaceWorkloadVerticalScaling))
		}
		t.changes[key] = way
	}
	return way
}

// remove deletes the pod first and its claims second: a pod that a budget spares keeps its data.
func (t *tracker) remove(ctx context.Context, pod *corev1.Pod, final bool) error {
	deleted, err := t.driver.Delete(ctx, pod, t.hooks, final)
	if !deleted {
		return err
	}
	t.queue.Enqueue(t.key)
	// The name says whose they are. The label does not: a copy of a pod has it too.
	if id, named := strings.CutPrefix(pod.Name, t.podName("")); named && t.deleteClaims(ctx, id) != nil {
		t.outcomes.Lock()
		defer t.outcomes.Unlock()
		t.doomed.Insert(id)
	}
	return nil
}
