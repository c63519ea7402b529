// Package ephemeral serves EphemeralJob.
package ephemeral

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/utils/ptr"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	"fairlead.dev/fairlead/internal/apps/fanout"
	"fairlead.dev/fairlead/internal/apps/sets"
	"fairlead.dev/fairlead/internal/kube"
)

const (
	defaultTTL int32 = 1800
	// inheritedFinalizer is on the jobs that OpenKruise ran.
	inheritedFinalizer = "apps.kruise.io/ephemeralcontainers-cleanup"
)

type job = v1alpha1.EphemeralJob

type controller struct {
	*fanout.Controller[*job]
	pods *kube.Store[*corev1.Pod]
	// refusals holds a *refusals for each job's key. After a restart the pods are tried again.
	refusals sync.Map
}

// refusals holds, by a pod's UID, why the API server would not add a job's containers to it.
type refusals struct {
	job        types.UID
	generation int64
	sync.Map
}

// Setup declares the controller.
func Setup(cluster *kube.Cluster) {
	c := &controller{pods: kube.Watch[*corev1.Pod](cluster)}
	c.Controller = fanout.New[*job](cluster, c.reconcile)
	c.pods.OnChange(func(old, current *corev1.Pod) {
		pod := kube.Either(old, current)
		c.TouchAll(pod.Namespace, pod.Name)
	})
}

func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	j, exists := c.Jobs.Get(key)
	if exists && slices.Contains(j.Finalizers, inheritedFinalizer) {
		return c.Jobs.SetFinalizer(ctx, j, inheritedFinalizer, false)
	}
	if exists && j.DeletionTimestamp == nil && j.Status.CompletionTime == nil {
		return c.run(ctx, j)
	}
	c.Forget(key)
	if c.refusals.Delete(key); !exists || j.DeletionTimestamp != nil {
		return nil
	}
	return c.Expire(ctx, j, j.Status.CompletionTime, cmp.Or(j.Spec.TTLSecondsAfterFinished, new(defaultTTL)))
}

func (c *controller) refusalsOf(j *job) *refusals {
	if stored, ok := c.refusals.Load(kube.KeyOf(j)); ok && stored.(*refusals).job == j.UID && stored.(*refusals).generation == j.Generation {
		return stored.(*refusals)
	}
	fresh := &refusals{job: j.UID, generation: j.Generation}
	c.refusals.Store(kube.KeyOf(j), fresh)
	return fresh
}

func tag(j *job) corev1.EnvVar {
	return corev1.EnvVar{Name: v1alpha1.EphemeralContainerEnvKey, Value: string(j.UID)}
}

// progress sums up a job's containers in a pod, and is None if it has none.
func progress(j *job, pod *corev1.Pod) fanout.State {
	seen := map[fanout.State]bool{}
	for _, container := range pod.Spec.EphemeralContainers {
		if !slices.Contains(container.Env, tag(j)) {
			continue
		}
		switch state := podutil.GetExistingContainerStatus(pod.Status.EphemeralContainerStatuses, container.Name).State; {
		case state.Terminated != nil && state.Terminated.ExitCode == 0:
			seen[fanout.Succeeded] = true
		case state.Terminated != nil || podutil.IsPodTerminal(pod):
			seen[fanout.Failed] = true
		case state.Running != nil:
			seen[fanout.Active] = true
		default:
			seen[fanout.Starting] = true
		}
	}
	for _, state := range []fanout.State{fanout.Active, fanout.Starting, fanout.Failed, fanout.Succeeded} {
		if seen[state] {
			return state
		}
	}
	return fanout.None
}

// judge calls a pod Blocked if one of the containers' names is taken in it, which is for good.
func judge(j *job, selector labels.Selector, refused *refusals, pod *corev1.Pod) fanout.State {
	if state := progress(j, pod); state != fanout.None || !kube.Live(pod) || !selector.Matches(labels.Set(pod.Labels)) {
		return state
	}
	if _, ok := refused.Load(pod.UID); ok {
		return fanout.Failed
	}
	for existing := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
		if slices.ContainsFunc(j.Spec.Template.EphemeralContainers, func(c corev1.EphemeralContainer) bool { return c.Name == existing.Name }) {
			return fanout.Blocked
		}
	}
	return fanout.Todo
}

func (c *controller) run(ctx context.Context, j *job) error {
	selector, invalid := metav1.LabelSelectorAsSelector(j.Spec.Selector)
	if invalid != nil || len(j.Spec.Template.EphemeralContainers) == 0 {
		selector = labels.Nothing() // admission has refused it, unless it was stored before
	}
	refused := c.refusalsOf(j)
	count := func() *fanout.Tally {
		return c.Tally(j, func() []string { return fanout.Names(c.pods.InNamespace()(j.Namespace)) }, func(name string) fanout.State {
			if pod, exists := c.pods.Get(kube.Key{Namespace: j.Namespace, Name: name}); exists {
				return judge(j, selector, refused, pod)
			}
			return fanout.None
		})
	}
	tally, status := count(), j.Status
	status.StartTime = fanout.Started(status.StartTime)
	status.Conditions = fanout.With(status.Conditions, v1alpha1.EJobInitialized, v1alpha1.EJobInitialized, "")
	busy, done := tally.Count(fanout.Starting, fanout.Active), tally.Count(fanout.Succeeded, fanout.Failed)
	left := min(tally.Count(fanout.Todo), ptr.Deref(j.Spec.Replicas, tally.Total())-busy-done)
	end := func(phase v1alpha1.EphemeralJobPhase, condition, reason, message string) {
		status.Phase, status.CompletionTime, status.Conditions = phase, fanout.Now(), fanout.With(status.Conditions, condition, reason, message)
	}
	var err error
	switch over, failed := done > 0 && busy == 0 && left <= 0, tally.Count(fanout.Failed); {
	case over && failed == 0:
		end(v1alpha1.EphemeralJobSucceeded, v1alpha1.EJobSucceeded, v1alpha1.EJobSucceeded, fmt.Sprintf("the containers succeeded in %d pods", done))
	case over:
		end(v1alpha1.EphemeralJobFailed, v1alpha1.EJobFailed, v1alpha1.EJobFailed,
			fmt.Sprintf("the containers failed in %d of %d pods, such as %s", failed, done, tally.In(fanout.Failed)[0]))
	case fanout.Past(c.Controller.Controller, j, status.StartTime, j.Spec.ActiveDeadlineSeconds):
		end(v1alpha1.EphemeralJobFailed, v1alpha1.EJobFailed, "DeadlineExceeded", "the job passed its deadline")
	case j.Spec.Paused:
		status.Phase = v1alpha1.EphemeralJobPause
	default:
		if status.Phase = v1alpha1.EphemeralJobWaiting; done+tally.Count(fanout.Active) > 0 {
			status.Phase = v1alpha1.EphemeralJobRunning
		}
		next := tally.Next(int(min(left, ptr.Deref(j.Spec.Parallelism, 1)-busy)))
		err = sets.All(ctx, next, func(ctx context.Context, name string) error { return c.inject(ctx, j, name, refused) })
		tally = count()
	}
	if !c.ReportDue(j, tally, status.Phase != j.Status.Phase) {
		return err
	}
	updated := *j
	if updated.Status = c.describe(j, status, tally, refused); equality.Semantic.DeepEqual(updated.Status, j.Status) {
		return err
	}
	_, failure := c.Jobs.UpdateStatus(ctx, &updated)
	return cmp.Or(kube.UnlessGone(failure), err)
}

// inject patches, since an update would drop the fields of other containers that a newer Kubernetes has.
func (c *controller) inject(ctx context.Context, j *job, name string, refused *refusals) error {
	pod, exists := c.pods.Get(kube.Key{Namespace: j.Namespace, Name: name})
	if !exists {
		return nil
	}
	var patch struct {
		Metadata metav1.ObjectMeta                       `json:"metadata"`
		Spec     v1alpha1.EphemeralContainerTemplateSpec `json:"spec"`
	}
	// The version guards against merging into a container of the same name that has just been added.
	patch.Metadata.ResourceVersion, patch.Spec = pod.ResourceVersion, *j.Spec.Template.DeepCopy()
	for i := range patch.Spec.EphemeralContainers {
		container := &patch.Spec.EphemeralContainers[i]
		container.Env = append(slices.DeleteFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == tag(j).Name }), tag(j))
	}
	body, err := json.Marshal(patch)
	if err == nil {
		_, err = c.pods.Patch(ctx, pod, types.StrategicMergePatchType, body, "ephemeralcontainers")
	}
	if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) {
		refused.Store(pod.UID, fmt.Sprintf("%.500s", err.Error()))
		c.Touch(kube.KeyOf(j), name)
		return nil
	}
	return err
}

func (c *controller) describe(j *job, status v1alpha1.EphemeralJobStatus, tally *fanout.Tally, refused *refusals) v1alpha1.EphemeralJobStatus {
	status.Matches, status.Waiting, status.Running = tally.Total()-tally.Count(fanout.Blocked), tally.Count(fanout.Starting), tally.Count(fanout.Active)
	status.Succeeded, status.Failed = tally.Count(fanout.Succeeded), tally.Count(fanout.Failed)
	switch {
	case status.Matches > 0:
		status.Conditions = fanout.Without(status.Conditions, v1alpha1.EJobMatchedEmpty)
	case tally.Total() > 0:
		status.Conditions = fanout.With(status.Conditions, v1alpha1.EJobMatchedEmpty, "NameTaken", "every selected pod already has a container of the same name")
	default:
		status.Conditions = fanout.With(status.Conditions, v1alpha1.EJobMatchedEmpty, "MatchEmpty", "the selector matches no pod")
	}
	for _, name := range tally.In(fanout.Failed) {
		if pod, exists := c.pods.Get(kube.Key{Namespace: j.Namespace, Name: name}); exists {
			if why, ok := refused.Load(pod.UID); ok {
				status.Conditions = fanout.With(status.Conditions, v1alpha1.EJobError, "Refused", why.(string))
				break
			}
		}
	}
	return status
}
