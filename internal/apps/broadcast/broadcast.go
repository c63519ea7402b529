// Package broadcast serves BroadcastJob.
package broadcast

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	daemon "k8s.io/kubernetes/pkg/controller/daemon/util"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/apps/fanout"
	"fairlead.dev/fairlead/internal/apps/podowner"
	"fairlead.dev/fairlead/internal/apps/sets"
	"fairlead.dev/fairlead/internal/apps/template"
	"fairlead.dev/fairlead/internal/kube"
)

type job = v1beta1.BroadcastJob

var kind = v1beta1.SchemeGroupVersion.WithKind("BroadcastJob")

type controller struct {
	*fanout.Controller[*job]
	cluster *kube.Cluster
	nodes   *kube.Store[*corev1.Node]
	pods    *kube.Store[*corev1.Pod]
	owned   func(metav1.Object) []*corev1.Pod
	atPlace func(string) []*corev1.Pod
}

// Setup declares the controller.
func Setup(cluster *kube.Cluster) {
	c := &controller{cluster: cluster, nodes: kube.Watch[*corev1.Node](cluster), pods: kube.Watch[*corev1.Pod](cluster)}
	c.Controller, c.owned = fanout.New[*job](cluster, c.reconcile), c.pods.ByController()
	c.atPlace = c.pods.Index("broadcast-place", func(pod *corev1.Pod) []string {
		if owner, node := placeOf(pod); owner != nil {
			return []string{place(pod.Namespace, owner.UID, node)}
		}
		return nil
	})
	c.pods.OnChange(func(old, current *corev1.Pod) {
		for _, pod := range [...]*corev1.Pod{old, current} {
			if owner, node := placeOf(pod); owner != nil {
				c.Touch(kube.Key{Namespace: pod.Namespace, Name: owner.Name}, node)
			}
		}
	})
	c.nodes.OnChange(func(old, node *corev1.Node) {
		if old == nil || node == nil || !alike(old, node) {
			c.TouchAll("", kube.Either(old, node).Name)
		}
	})
}

func place(namespace string, job types.UID, node string) string {
	return namespace + "/" + string(job) + "/" + node
}

// placeOf returns the BroadcastJob that a pod belongs to, if any, and the node that it is for.
func placeOf(pod *corev1.Pod) (owner *metav1.OwnerReference, node string) {
	if pod == nil {
		return nil, ""
	}
	if owner = kube.ControllerOf(pod, kind.GroupKind()); owner == nil {
		return nil, ""
	}
	node, _ = daemon.GetTargetNodeName(pod)
	return owner, node
}

func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	j, exists := c.Jobs.Get(key)
	if exists && j.DeletionTimestamp == nil && j.Status.CompletionTime == nil {
		return c.run(ctx, j)
	}
	if c.Forget(key); !exists || j.DeletionTimestamp != nil {
		return nil
	}
	// The end is stored before any pod is stopped, so that none is made again.
	unended := slices.DeleteFunc(c.owned(j), podutil.IsPodTerminal)
	err := sets.All(ctx, unended, func(ctx context.Context, pod *corev1.Pod) error { return c.stop(ctx, j, pod) })
	return cmp.Or(err, c.Expire(ctx, j, j.Status.CompletionTime, j.Spec.CompletionPolicy.TTLSecondsAfterFinished))
}

// stop keeps a pod that has restarted too often, for its logs.
func (c *controller) stop(ctx context.Context, j *job, pod *corev1.Pod) (err error) {
	if !restartedTooOften(j, pod) {
		return c.pods.Delete(ctx, pod)
	}
	if limit := pod.Spec.ActiveDeadlineSeconds; limit == nil || *limit > 1 {
		pod = pod.DeepCopy()
		pod.Spec.ActiveDeadlineSeconds = new(int64(1))
		_, err = c.pods.Update(ctx, pod)
	}
	return err
}

func restartedTooOften(j *job, pod *corev1.Pod) bool {
	var restarts int32
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		restarts += status.RestartCount
	}
	return pod.Spec.RestartPolicy == corev1.RestartPolicyOnFailure && restarts > j.Spec.FailurePolicy.RestartLimit
}

// judge counts a pod that has reached its node whatever becomes of the node's
// labels and taints, since such jobs often change those. One that has not, and
// no longer can, is Blocked until it is deleted.
func (c *controller) judge(j *job, suited func(*corev1.Node) bool, name string) fanout.State {
	node, exists := c.nodes.Get(kube.Key{Name: name})
	state := fanout.None
	for _, pod := range c.atPlace(place(j.Namespace, j.UID, name)) {
		switch {
		case pod.Spec.NodeName == "" && !c.pods.Deleting(pod) && (!exists || !suited(node)):
			return fanout.Blocked
		case !exists:
		case c.pods.Deleting(pod):
			state = max(state, fanout.Active) // that it is killed is no failure
		case pod.Status.Phase == corev1.PodSucceeded:
			return fanout.Succeeded
		case pod.Status.Phase == corev1.PodFailed || restartedTooOften(j, pod):
			state = fanout.Failed
		default:
			state = max(state, fanout.Active)
		}
	}
	if state == fanout.None && exists && suited(node) {
		return fanout.Todo
	}
	return state
}

func (c *controller) run(ctx context.Context, j *job) error {
	suited := suits(&j.Spec.Template.Spec)
	count := func() *fanout.Tally {
		return c.Tally(j, func() []string {
			names := fanout.Names(c.nodes.List())
			for _, pod := range c.owned(j) {
				_, node := placeOf(pod)
				names = append(names, node)
			}
			return names
		}, func(node string) fanout.State { return c.judge(j, suited, node) })
	}
	tally, status := count(), j.Status
	status.StartTime = fanout.Started(status.StartTime)
	c.conclude(j, tally, &status)

	var err error
	if tally.Count(fanout.Blocked) > 0 {
		err = sets.All(ctx, tally.In(fanout.Blocked), func(ctx context.Context, node string) error {
			return kube.Each(ctx, c.atPlace(place(j.Namespace, j.UID, node)), c.pods.Delete)
		})
	}
	if status.Phase == v1beta1.PhaseRunning {
		limit := math.MaxInt32
		if j.Spec.Parallelism != nil {
			limit = template.Amount(j.Spec.Parallelism).Up(int(tally.Total()))
		}
		failure := kube.Each(ctx, tally.Next(limit-int(tally.Count(fanout.Active))), func(ctx context.Context, node string) error { return c.create(ctx, j, node) })
		if failure != nil {
			c.cluster.Warn(j, "FailedCreate", failure.Error())
		}
		tally, err = count(), cmp.Or(failure, err)
	}
	if !c.ReportDue(j, tally, status.Phase != j.Status.Phase) {
		return err
	}
	status.Desired, status.Active = tally.Total()-tally.Count(fanout.Blocked), tally.Count(fanout.Active)
	if status.Succeeded, status.Failed = tally.Count(fanout.Succeeded), tally.Count(fanout.Failed); status.CompletionTime != nil {
		status.Active = 0
	}
	if equality.Semantic.DeepEqual(status, j.Status) {
		return err
	}
	updated := *j
	updated.Status = status
	_, failure := c.Jobs.UpdateStatus(ctx, &updated)
	return cmp.Or(kube.UnlessGone(failure), err)
}

// conclude sets the phase, and the end if it has come.
func (c *controller) conclude(j *job, tally *fanout.Tally, status *v1beta1.BroadcastJobStatus) {
	end := func(phase v1beta1.BroadcastJobPhase, condition, reason, message string) {
		status.Phase, status.CompletionTime, status.Conditions = phase, fanout.Now(), fanout.With(status.Conditions, condition, reason, message)
	}
	policy, failed := cmp.Or(j.Spec.FailurePolicy.Type, v1beta1.FailurePolicyTypeFailFast), tally.Count(fanout.Failed)
	ends, held := j.Spec.CompletionPolicy.Type != v1beta1.Never, failed > 0 && policy == v1beta1.FailurePolicyTypePause
	switch {
	case failed > 0 && policy == v1beta1.FailurePolicyTypeFailFast:
		end(v1beta1.PhaseFailed, v1beta1.JobFailed, "PodFailed", "the pod on node "+tally.In(fanout.Failed)[0]+" failed")
	case ends && !held && tally.Total() > 0 && tally.Done():
		end(v1beta1.PhaseCompleted, v1beta1.JobComplete, "Complete", fmt.Sprintf("%d pods succeeded and %d failed", tally.Count(fanout.Succeeded), failed))
	case ends && fanout.Past(c.Controller.Controller, j, status.StartTime, j.Spec.CompletionPolicy.ActiveDeadlineSeconds):
		end(v1beta1.PhaseFailed, v1beta1.JobFailed, "DeadlineExceeded", "the job passed its deadline")
	case held || j.Spec.Paused:
		if status.Phase = v1beta1.PhasePaused; held && j.Status.Phase != v1beta1.PhasePaused {
			c.cluster.Warn(j, "Paused", "the pod on node "+tally.In(fanout.Failed)[0]+" failed; delete it to try again")
		}
	default:
		if status.Phase = v1beta1.PhaseRunning; tally.Total() == 0 {
			c.cluster.Warn(j, "NoNodes", "no node suits the template's node name, selector, affinity, tolerations and requests")
		}
	}
}

// create names a pod after its node, so that a create with no clear answer can be repeated.
func (c *controller) create(ctx context.Context, j *job, node string) error {
	pod := podowner.NewPod(j.Namespace, *metav1.NewControllerRef(j, kind), &j.Spec.Template,
		labels.Set{v1beta1.BroadcastJobNameLabel: j.Name, v1beta1.BroadcastJobUIDLabel: string(j.UID)})
	pod.Name = fmt.Sprintf("%s-%.6x", strings.TrimRight(fmt.Sprintf("%.50s", j.Name), ".-"), sha256.Sum256([]byte(string(j.UID)+node)))
	pod.Spec.Affinity = daemon.ReplaceDaemonSetPodNodeNameNodeAffinity(pod.Spec.Affinity, node)
	_, err := c.pods.Create(ctx, pod)
	return err
}
