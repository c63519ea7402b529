package inplace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"fairlead.dev/fairlead/api/apps.kruise.io/pub"
	"fairlead.dev/fairlead/internal/apps/budget"
	"fairlead.dev/fairlead/internal/engine/rollout"
	"fairlead.dev/fairlead/internal/kube"
)

// Pods is the part of the pods' kube.Store that a Driver writes through.
type Pods interface {
	Update(context.Context, *corev1.Pod) (*corev1.Pod, error)
	UpdateStatus(context.Context, *corev1.Pod) (*corev1.Pod, error)
	Patch(ctx context.Context, pod *corev1.Pod, kind types.PatchType, patch []byte, subresource ...string) (*corev1.Pod, error)
	Delete(context.Context, *corev1.Pod) error
	DeleteUnchanged(context.Context, *corev1.Pod) error
}

// Driver writes to pods. Each call applies only to the version of the pod that
// it is given, so a decision made on a stale cache ends in a conflict.
type Driver struct {
	Pods Pods
	// Ask is budget.Ledger.Take. Its refusals are returned as they are.
	Ask func(context.Context, *corev1.Pod, budget.Operation) error
	Now func() time.Time
}

// Target is the revision that a pod is updated to.
type Target struct {
	// Revision goes into the pod's record. Labels are those that name the revision on a pod.
	Revision string
	Labels   map[string]string
	Change   *Change
	Strategy *pub.InPlaceUpdateStrategy
}

// Update starts to update pod in place, or prepares it if its hook holds it.
// Call it again for a pod in PreparingUpdate, or Abort.
func (d *Driver) Update(ctx context.Context, pod *corev1.Pod, hooks rollout.Hooks, target Target) error {
	earlier := stateOf(pod)
	change := target.Change.after(unapplied(pod, &earlier))
	restarts, hook, was := change.restarts(pod), hooks.InPlaceUpdate, StateOf(pod)
	held := was == rollout.Updated && hook.InUse() || was != rollout.Updating && hook.Holds(marksOf(pod))
	if held && was == rollout.PreparingUpdate {
		return nil
	}
	var err error
	if restarts || held {
		err = d.Ask(ctx, pod, budget.Update)
	} else if len(change.Resources) > 0 {
		err = d.Ask(ctx, pod, budget.Resize)
	}
	if err != nil {
		return err
	}
	if held {
		return d.enter(ctx, pod, hooks, rollout.PreparingUpdate, func(pod *corev1.Pod) {
			if was == rollout.Updated {
				arm(pod, hook)
			}
		})
	}

	state := State{Revision: target.Revision, UpdateTimestamp: metav1.NewTime(d.Now())}
	if Updating(pod) {
		state.LastContainerStatuses, state.UpdateImages, state.UpdateResources = earlier.LastContainerStatuses, earlier.UpdateImages, earlier.UpdateResources
		if earlier.UpdateEnvFromMetadata {
			state.UpdateEnvFromMetadata, state.ContainerBatchesRecord = true, earlier.ContainerBatchesRecord
		}
	}
	if restarts {
		g := gates{pod: pod, now: d.Now()}
		g.setUpdating(true)
		if pod, err = d.write(ctx, g); err != nil {
			return err
		}
	}
	pod = pod.DeepCopy()
	kube.Untrack(pod)
	pod.Labels = overlay(pod.Labels, target.Labels)
	if hook.InUse() || was == rollout.PreparingUpdate {
		setState(pod, rollout.Updating, d.Now())
	}
	if restarts && target.Strategy != nil && target.Strategy.GracePeriodSeconds > 0 {
		state.store(pod)
		pod.Annotations[pub.InPlaceUpdateGraceKey] = string(encode(parked{
			target.Revision, change.Images, change.Resources, encode(metadataPatch{change.Metadata}), target.Strategy.GracePeriodSeconds,
			change.Env, len(change.Env) > 0,
		}))
	} else {
		state.start(pod, change, d.Now())
	}
	_, err = d.Pods.Update(ctx, pod)
	return err
}

func arm(pod *corev1.Pod, hook rollout.Hook) {
	maps.Copy(pod.Labels, hook.Labels)
	for _, name := range hook.Finalizers {
		if !slices.Contains(pod.Finalizers, name) {
			pod.Finalizers = append(pod.Finalizers, name)
		}
	}
}

// Delete deletes pod, or prepares it if its hook holds it, and reports whether it
// is deleted. final marks a prepared pod so that scaling out does not bring it back.
func (d *Driver) Delete(ctx context.Context, pod *corev1.Pod, hooks rollout.Hooks, final bool) (deleted bool, err error) {
	held := hooks.PreDelete.Holds(marksOf(pod))
	if held && StateOf(pod) == rollout.PreparingDelete {
		return false, nil
	}
	if err := d.Ask(ctx, pod, budget.Delete); err != nil {
		return false, err
	}
	switch {
	case held:
		return false, d.enter(ctx, pod, hooks, rollout.PreparingDelete, func(pod *corev1.Pod) {
			if final {
				pod.Labels[pub.SpecifiedDeleteKey] = "true"
			}
		})
	case podutil.IsPodReady(pod) && !hooks.PreDelete.InUse():
		err = d.Pods.Delete(ctx, pod)
	default:
		// It was chosen as unready or as unheld, and may no longer be.
		err = d.Pods.DeleteUnchanged(ctx, pod)
	}
	return err == nil, err
}

// Abort takes back a pod in PreparingUpdate or PreparingDelete that is to stay as it is.
func (d *Driver) Abort(ctx context.Context, pod *corev1.Pod, hooks rollout.Hooks) error {
	state := rollout.PreparingNormal
	if StateOf(pod) == rollout.PreparingUpdate {
		state = rollout.Updated
	}
	return d.enter(ctx, pod, hooks, hooks.Settle(state, marksOf(pod), false), func(*corev1.Pod) {})
}

func (d *Driver) enter(ctx context.Context, pod *corev1.Pod, hooks rollout.Hooks, state rollout.State, edit func(*corev1.Pod)) error {
	// A hook's controller acts on the label, so a pod that must be out of service by then leaves it first.
	g := gates{pod: pod, now: d.Now()}
	g.hold(state, hooks)
	pod, err := d.write(ctx, g)
	if err != nil {
		return err
	}
	pod = pod.DeepCopy()
	setState(pod, state, d.Now())
	edit(pod)
	_, err = d.Pods.Update(ctx, pod)
	return err
}

func (d *Driver) write(ctx context.Context, g gates) (*corev1.Pod, error) {
	if !g.changed {
		return g.pod, nil
	}
	return d.Pods.UpdateStatus(ctx, g.pod)
}

// Open opens the gates of a pod that was just created. Unlike Tend, it does not
// conflict with the scheduler, which is writing to the pod at the same moment.
func (d *Driver) Open(ctx context.Context, pod *corev1.Pod) error {
	g := gates{pod: &corev1.Pod{Spec: corev1.PodSpec{ReadinessGates: pod.Spec.ReadinessGates}}, now: d.Now()}
	g.setUpdating(false)
	if g.hold(rollout.Normal, rollout.Hooks{}); !g.changed {
		return nil
	}
	patch := fmt.Appendf(nil, `{"metadata":{"uid":%q},"status":{"conditions":%s}}`, pod.UID, encode(g.pod.Status.Conditions))
	_, err := d.Pods.Patch(ctx, pod, types.StrategicMergePatchType, patch, "status")
	return err
}

// Tend does what is due on a pod without any decision of its workload: it carries
// an update on, moves the lifecycle state, and sets the gates. It writes nothing
// if nothing is due. A time that is not zero says when to call again.
func (d *Driver) Tend(ctx context.Context, pod *corev1.Pod, hooks rollout.Hooks) (again time.Time, err error) {
	if pod, again, err = d.carryOn(ctx, pod); err != nil {
		return again, err
	}
	updating := Updating(pod)
	if state := hooks.Settle(StateOf(pod), marksOf(pod), updating); state != StateOf(pod) {
		pod = pod.DeepCopy()
		setState(pod, state, d.Now())
		if pod, err = d.Pods.Update(ctx, pod); err != nil {
			return again, err
		}
	}
	g := gates{pod: pod, now: d.Now()}
	if _, c := podutil.GetPodCondition(&pod.Status, pub.InPlaceUpdateReady); !updating || c == nil {
		g.setUpdating(updating)
	}
	g.hold(StateOf(pod), hooks)
	_, err = d.write(ctx, g)
	return again, err
}

func (d *Driver) carryOn(ctx context.Context, pod *corev1.Pod) (_ *corev1.Pod, again time.Time, err error) {
	state := stateOf(pod)
	if waiting, ok := annotation[parked](pod, pub.InPlaceUpdateGraceKey); ok {
		// The timestamp was rounded down to the second, and the period is a promise.
		if end := state.UpdateTimestamp.Add(time.Duration(waiting.GraceSeconds+1) * time.Second); end.After(d.Now()) {
			return pod, end, nil
		}
		pod = pod.DeepCopy()
		state.start(pod, unapplied(pod, &state), d.Now())
		if pod, err = d.Pods.Update(ctx, pod); err != nil {
			return nil, again, err
		}
	}
	switch due := state.dueResizes(pod); {
	case len(due) > 0:
		if pod, err = d.resize(ctx, pod, due); err != nil {
			return nil, again, err
		}
		for name := range due {
			delete(state.NextContainerResources, name)
		}
		pod, state.UpdateResources = pod.DeepCopy(), true
		state.ResizedTo = map[string]corev1.ResourceRequirements{}
		for _, c := range pod.Spec.Containers {
			state.ResizedTo[c.Name] = c.Resources
		}
		state.store(pod)
	case state.unwritten() && state.batchReady(pod):
		pod = pod.DeepCopy()
		state.nextBatch(pod, d.Now())
	default:
		again, err = state.awaitAgent(pod, d.Now())
		return pod, again, err
	}
	pod, err = d.Pods.Update(ctx, pod)
	return pod, again, err
}

func (d *Driver) resize(ctx context.Context, pod *corev1.Pod, amounts map[string]corev1.ResourceRequirements) (*corev1.Pod, error) {
	var containers []corev1.Container
	for _, c := range pod.Spec.Containers {
		if wanted, changes := amounts[c.Name]; changes {
			containers = append(containers, corev1.Container{Name: c.Name, Resources: wanted})
		}
	}
	if containers == nil {
		return pod, nil
	}
	patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q},"spec":{"containers":%s}}`, pod.ResourceVersion, encode(containers))
	resized, err := d.Pods.Patch(ctx, pod, types.StrategicMergePatchType, patch, "resize")
	switch {
	case err == nil:
		return resized, nil
	case apierrors.IsInvalid(err) || apierrors.HasStatusCause(err, "NodeCapacity") || apierrors.HasStatusCause(err, "UnsupportedPlatform") || unserved(err):
		return nil, fmt.Errorf("%w: the pod cannot be resized: %s", ErrUnfinishable, err.Error())
	}
	return nil, fmt.Errorf("resizing: %w", err)
}

// ErrUnfinishable is Tend's error for a pod that only recreation can give its new resources or variables.
var ErrUnfinishable = errors.New("the update cannot be finished in place")

// unserved tells a subresource that the cluster lacks from a pod that is gone.
func unserved(err error) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && apierrors.IsNotFound(err) && (status.ErrStatus.Details == nil || status.ErrStatus.Details.Name == "" || apierrors.IsUnexpectedServerError(err))
}

// Mark chooses pod for deletion by its workload.
func (d *Driver) Mark(ctx context.Context, pod *corev1.Pod) error {
	pod = pod.DeepCopy()
	metav1.SetMetaDataLabel(&pod.ObjectMeta, pub.SpecifiedDeleteKey, "true")
	_, err := d.Pods.Update(ctx, pod)
	return err
}
