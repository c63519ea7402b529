// Package job runs Volcano Jobs. Package lifecycle decides; this one watches and writes.
package job

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	schedulinglisters "k8s.io/client-go/listers/scheduling/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	schedulingv1beta1 "fairlead.dev/fairlead/api/scheduling.volcano.sh/v1beta1"
	"fairlead.dev/fairlead/internal/batch/command"
	"fairlead.dev/fairlead/internal/batch/grant"
	"fairlead.dev/fairlead/internal/batch/job/plugins"
	"fairlead.dev/fairlead/internal/kube"
)

// Admissions is the scheduler's word on which PodGroups may have pods. It is
// ahead of the phase that they store.
type Admissions interface {
	Admitted(*schedulingv1beta1.PodGroup) bool
	OnAdmitted(func(group kube.Key))
}

const (
	jobWorkers = 16
	podWorkers = 2 * kube.Parallelism
	// podWindow is how many pod writes may be under way or next in line, over all
	// Jobs. It keeps the writer full, yet lets whole gangs through one after another.
	podWindow = 64
	// patience is how long a Job's pod writes may keep other Jobs out of the window.
	patience = 2 * time.Second
)

// A Job passes through two queues, so that a backlog of pods delays no new Job's
// PodGroup and no decision: deciders do all but write pods, and podWriters do that too.
type controller struct {
	cluster    *kube.Cluster
	admissions Admissions
	grants     grant.Source
	jobs       *kube.Store[*batchv1alpha1.Job]
	pods       *kube.Store[*corev1.Pod]
	groups     *kube.Store[*schedulingv1beta1.PodGroup]
	priorities schedulinglisters.PriorityClassLister
	claims     *kube.Store[*corev1.PersistentVolumeClaim]
	keeper     *plugins.Keeper

	deciders, podWriters *kube.Controller
	window               *semaphore.Weighted
	reporter             *kube.Reporter

	mu      sync.Mutex
	records map[identity]*record
}

// Setup declares the Job controller, which runs from the cluster's next Start.
func Setup(cluster *kube.Cluster, admissions Admissions, grants grant.Source) {
	c := &controller{
		cluster: cluster, admissions: admissions, grants: grants,
		jobs:       kube.Watch[*batchv1alpha1.Job](cluster),
		pods:       kube.Watch[*corev1.Pod](cluster),
		groups:     kube.Watch[*schedulingv1beta1.PodGroup](cluster),
		priorities: cluster.Informers.Scheduling().V1().PriorityClasses().Lister(),
		keeper:     plugins.NewKeeper(cluster),
		window:     semaphore.NewWeighted(podWindow),
		records:    map[identity]*record{},
	}
	c.deciders = kube.NewController(cluster, "jobs", jobWorkers, c.reconcile)
	c.podWriters = kube.NewController(cluster, "job-pods", podWorkers, c.reconcilePods)
	c.reporter = kube.NewReporter(c.jobs, "job-status", c.report)
	c.watchClaims()
	c.jobs.OnChange(c.jobChanged)
	c.pods.OnChange(c.podChanged)
	c.groups.OnChange(func(old, current *schedulingv1beta1.PodGroup) { c.wakeOwner(kube.Either(old, current)) })
	admissions.OnAdmitted(func(key kube.Key) {
		if group, ok := c.groups.Get(key); ok {
			c.wakeOwner(group)
		}
	})
	grants.OnChange(func(namespace string, owner *metav1.OwnerReference) {
		if id := (identity{kube.Key{Namespace: namespace, Name: owner.Name}, owner.UID}); c.cached(id) != nil {
			c.deciders.Enqueue(id.Key)
		}
	})
	grants.OnNamespace(func(namespace string) {
		for _, job := range c.jobs.List() {
			if job.Namespace == namespace {
				c.deciders.Enqueue(kube.KeyOf(job))
			}
		}
	})
	command.Consume(cluster, c.jobs, c.obey)
}

func (c *controller) wakeOwner(obj metav1.Object) {
	if owner, ok := ownerOf(obj); ok {
		c.deciders.Enqueue(owner.Key)
	}
}

func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	r := c.recordAt(key)
	if r == nil || !r.busy.TryLock() {
		return nil // whoever holds it queues the Job again
	}
	var backlog int
	var retryAt time.Time
	defer func() {
		r.busy.Unlock()
		if backlog > 0 {
			r.backlog.Store(int64(backlog))
			c.podWriters.EnqueueAfter(key, time.Until(retryAt))
		}
	}()
	job, plan, err := c.step(ctx, r)
	backlog, retryAt = len(plan.Create)+len(plan.Delete), r.refusals.until
	if job == nil {
		return err
	}
	// A refusal stands until pods have been tried again.
	if plan.Active && (err != nil || backlog == 0 && !plan.Queued) {
		return cmp.Or(err, c.tell(ctx, r, err))
	}
	return err
}

func (c *controller) reconcilePods(ctx context.Context, key kube.Key) error {
	r := c.recordAt(key)
	if r == nil {
		return nil
	}
	width := min(r.backlog.Load(), kube.Parallelism)
	if err := c.window.Acquire(ctx, width); err != nil {
		return err
	}
	release := sync.OnceFunc(func() { c.window.Release(width) })
	defer release()
	defer time.AfterFunc(patience, release).Stop()

	if !r.busy.TryLock() {
		return nil
	}
	defer c.handBack(r)
	job, plan, err := c.step(ctx, r)
	if job != nil {
		err = cmp.Or(err, c.writePods(ctx, r, job, plan))
	}
	// Deciders pass the Job back here at once, so this queue's own backoff would not hold.
	if err == nil {
		r.refusals = backoff{}
		return nil
	}
	r.refusals.extend(time.Now())
	if lasting(err) && r.refusals.count > maxRefusals {
		r.hopeless = err.Error()
	}
	if !kube.Raced(err) && ctx.Err() == nil {
		slog.Warn("will retry", "controller", "job-pods", "object", key.String(), "error", err)
	}
	if plan.Active {
		_ = c.tell(ctx, r, err) // the retry tells again
	}
	return nil
}

// handBack unlocks r for all but deciders, and makes up for any that it turned away.
func (c *controller) handBack(r *record) {
	r.busy.Unlock()
	c.deciders.Enqueue(r.Key)
}
