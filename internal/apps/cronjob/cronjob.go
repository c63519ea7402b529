// Package cronjob serves AdvancedCronJob.
package cronjob

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/cron"
	"fairlead.dev/fairlead/internal/kube"
)

type cronJob = v1beta1.AdvancedCronJob

type controller struct {
	cluster *kube.Cluster
	store   *kube.Store[*cronJob]
	queue   *kube.Controller
	makers  []maker
}

// Setup declares the controller.
func Setup(cluster *kube.Cluster) {
	c := &controller{cluster: cluster, store: kube.Watch[*cronJob](cluster)}
	c.queue = kube.NewController(cluster, "advancedcronjobs", 8, c.reconcile)
	c.makers = makers(cluster, c.queue.Enqueue)
	c.store.OnChange(func(old, current *cronJob) { c.queue.Enqueue(kube.KeyOf(kube.Either(old, current))) })
}

// children returns the jobs of every kind, oldest first, since the template may have changed its kind.
func (c *controller) children(key kube.Key) (all []child) {
	for _, m := range c.makers {
		all = append(all, m.named(key)...)
	}
	slices.SortFunc(all, func(a, b child) int { return cmp.Compare(a.GetName(), b.GetName()) })
	return all
}

func ownedBy(owner *cronJob, all []child) []child {
	return slices.DeleteFunc(slices.Clone(all), func(job child) bool { return !metav1.IsControlledBy(job, owner) })
}

func release(ctx context.Context, job child) error { return job.release(ctx) }

// A job is the record of its slot until the status is, so none is let go before the status is stored.
func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	stored, exists := c.store.Get(key)
	all := c.children(key)
	if !exists {
		return kube.Each(ctx, all, release)
	}
	now, updated := time.Now(), *stored
	started, refusal := c.run(ctx, &updated, observe(&updated.Status, ownedBy(stored, all), now), now)
	if started {
		all = c.children(key)
		observe(&updated.Status, ownedBy(stored, all), now)
	}
	if !equality.Semantic.DeepEqual(updated.Status, stored.Status) {
		if _, err := c.store.UpdateStatus(ctx, &updated); err != nil {
			return kube.UnlessGone(err)
		}
	}
	surplus := cron.Surplus(ownedBy(stored, all), stored.Spec.SuccessfulJobsHistoryLimit, stored.Spec.FailedJobsHistoryLimit,
		func(job child) (bool, bool) { return job.ended, job.succeeded })
	return cmp.Or(kube.Each(ctx, all, release), kube.Each(ctx, surplus, remove), refusal)
}

// observe brings status up to date with the jobs, and returns those that have not ended.
func observe(status *v1beta1.AdvancedCronJobStatus, jobs []child, now time.Time) (active []child) {
	status.Active = nil
	for _, job := range jobs {
		if slot, err := time.Parse(time.RFC3339, job.GetAnnotations()[v1beta1.ScheduledAtAnnotation]); err == nil && !slot.After(now) {
			status.LastScheduleTime = cron.Later(status.LastScheduleTime, slot)
		}
		if !job.ended && !job.leaving {
			active = append(active, job)
			status.Active = append(status.Active, corev1.ObjectReference{
				APIVersion: job.kind.GroupVersion().String(), Kind: job.kind.Kind, Namespace: job.GetNamespace(), Name: job.GetName(), UID: job.GetUID(),
			})
		}
	}
	return active
}

// run starts the job that is due, if one is, or says by an Event why not.
func (c *controller) run(ctx context.Context, owner *cronJob, active []child, now time.Time) (started bool, err error) {
	spec := &owner.Spec
	i := slices.IndexFunc(c.makers, func(m maker) bool { return m.makes(&spec.Template) })
	schedule, problem := scheduleOf(spec)
	if i < 0 {
		c.cluster.Warn(owner, "NotStarted", "spec.template is empty")
		return false, nil
	} else if problem != nil {
		c.cluster.Warn(owner, "NotStarted", problem.Error())
		return false, nil
	}
	if owner.Status.Type = c.makers[i].kindName(); owner.DeletionTimestamp != nil || ptr.Deref(spec.Paused, false) {
		return false, nil
	}
	due, next := schedule.Around(ptr.Deref(owner.Status.LastScheduleTime, owner.CreationTimestamp).Time, now)
	if !next.IsZero() {
		c.queue.EnqueueAfter(kube.KeyOf(owner), min(next.Sub(now), cron.LongestSleep))
	}
	subject := "the run due at " + due.UTC().Format(time.RFC3339)
	switch policy := concurrencyOf(spec); {
	case due.IsZero():
		return false, nil
	case cron.Late(due, now, spec.StartingDeadlineSeconds):
		c.cluster.Warn(owner, "NotStarted", subject+" missed its starting deadline")
		return false, nil
	case policy == v1beta1.ForbidConcurrent && len(active) > 0:
		c.cluster.Note(owner, "NotStarted", fmt.Sprintf("%s waits for %s %s to end", subject, active[0].kind.Kind, active[0].GetName()))
		return false, nil
	case policy != v1beta1.ReplaceConcurrent:
		active = nil
	}
	if err := c.makers[i].start(ctx, owner, due, active); err != nil {
		c.cluster.Warn(owner, "NotStarted", subject+" was refused: "+err.Error())
		return false, err
	}
	c.cluster.Note(owner, "SuccessfulCreate", "Created "+owner.Status.Type+" "+jobName(owner.Name, due))
	return true, nil
}
