// Package cron admits and runs Volcano's CronJobs.
package cron

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch/child"
	slots "fairlead.dev/fairlead/internal/cron"
	"fairlead.dev/fairlead/internal/kube"
)

const workers = 8

type controller struct {
	cluster  *kube.Cluster
	cronJobs *kube.Store[*batchv1alpha1.CronJob]
	jobs     *child.Jobs[*batchv1alpha1.CronJob]
	queue    *kube.Controller
}

// Setup declares the CronJob controller, which runs from the cluster's next Start.
func Setup(cluster *kube.Cluster) {
	c := &controller{cluster: cluster, cronJobs: kube.Watch[*batchv1alpha1.CronJob](cluster)}
	c.queue = kube.NewController(cluster, "cronjobs", workers, c.reconcile)
	c.jobs = child.Watch(cluster, c.cronJobs, c.queue.Enqueue)
}

func jobName(cronJob string, slot time.Time) string { return fmt.Sprint(cronJob, "-", slot.Unix()/60) }

// A Job is the record of its slot until the status is, so none is removed before the status is stored.
func (c *controller) reconcile(ctx context.Context, key kube.Key) error {
	cronJob, ok := c.cronJobs.Get(key)
	if !ok {
		return nil
	}
	now, jobs, updated := time.Now(), c.jobs.Of(cronJob), *cronJob
	active := c.observe(&updated.Status, jobs, now)
	started, refusal := c.run(ctx, &updated, active, now)
	if started != nil {
		jobs = c.jobs.Of(cronJob)
		c.observe(&updated.Status, jobs, now)
		c.cluster.Note(cronJob, "SuccessfulCreate", "Created Job "+started.Name)
	}
	if !equality.Semantic.DeepEqual(updated.Status, cronJob.Status) {
		if _, err := c.cronJobs.UpdateStatus(ctx, &updated); err != nil {
			return kube.UnlessGone(err)
		}
		if message := updated.Status.Message; message != "" && message != cronJob.Status.Message {
			c.cluster.Warn(cronJob, "NotStarted", message)
		}
	}
	return cmp.Or(c.jobs.Release(ctx, jobs), kube.Each(ctx, surplus(&cronJob.Spec, jobs), c.jobs.Delete), refusal)
}

// observe brings status up to date with the Jobs, and returns those that have not ended.
func (c *controller) observe(status *batchv1alpha1.CronJobStatus, jobs []*batchv1alpha1.Job, now time.Time) (active []*batchv1alpha1.Job) {
	status.Active = nil
	for _, job := range jobs {
		if slot, err := time.Parse(time.RFC3339, job.Annotations[batchv1alpha1.ScheduledTimestampAnnotation]); err == nil && !slot.After(now) {
			status.LastScheduleTime = slots.Later(status.LastScheduleTime, slot)
		}
		if state := job.Status.State; state.Phase == batchv1alpha1.JobCompleted {
			status.LastSuccessfulTime = slots.Later(status.LastSuccessfulTime, state.LastTransitionTime.Time)
		} else if !state.Phase.Final() && !c.jobs.Deleting(job) {
			active = append(active, job)
			status.Active = append(status.Active, batchv1alpha1.JobReference{
				APIVersion: batchv1alpha1.SchemeGroupVersion.String(), Kind: "Job", Namespace: job.Namespace, Name: job.Name, UID: job.UID,
			})
		}
	}
	return active
}

// run starts the Job that is due, if one is, or says in the status why not.
func (c *controller) run(ctx context.Context, cronJob *batchv1alpha1.CronJob, active []*batchv1alpha1.Job, now time.Time) (*batchv1alpha1.Job, error) {
	spec, status := &cronJob.Spec, &cronJob.Status
	said := status.Message
	status.Message = ""
	if cronJob.DeletionTimestamp != nil || ptr.Deref(spec.Suspend, false) {
		return nil, nil
	}
	schedule, problem := slots.FromSpec(spec.Schedule, spec.TimeZone)
	if problem != nil {
		status.Message = problem.Error()
		return nil, nil
	}
	due, next := schedule.Around(ptr.Deref(status.LastScheduleTime, cronJob.CreationTimestamp).Time, now)
	if !next.IsZero() {
		c.queue.EnqueueAfter(kube.KeyOf(cronJob), min(next.Sub(now), slots.LongestSleep))
	}
	if due.IsZero() {
		return nil, nil
	}
	timestamp := due.UTC().Format(time.RFC3339)
	subject := "the run due at " + timestamp
	refused := subject + " was refused: "
	switch {
	case slots.Late(due, now, spec.StartingDeadlineSeconds):
		if status.Message = subject + " missed its starting deadline"; strings.HasPrefix(said, refused) {
			status.Message = said
		}
		return nil, nil
	case spec.ConcurrencyPolicy == batchv1alpha1.ForbidConcurrent && len(active) > 0:
		status.Message = subject + " waits for Job " + active[0].Name + " to end"
		return nil, nil
	case spec.ConcurrencyPolicy != batchv1alpha1.ReplaceConcurrent:
		active = nil
	}
	meta := &spec.JobTemplate.Metadata
	job, err := c.jobs.Start(ctx, cronJob, &batchv1alpha1.Job{
		ObjectMeta: metav1.ObjectMeta{
			Name: jobName(cronJob.Name, due), Labels: meta.Labels, Finalizers: meta.Finalizers,
			Annotations: labels.Merge(meta.Annotations, labels.Set{batchv1alpha1.ScheduledTimestampAnnotation: timestamp}),
		},
		Spec: spec.JobTemplate.Spec,
	}, active...)
	if err != nil && !child.Unsettled(err) {
		status.Message = fmt.Sprintf("%s%.1000v", refused, err.Error())
	}
	return job, err
}

// surplus returns the ended Jobs beyond the history limits. jobs is oldest first.
func surplus(spec *batchv1alpha1.CronJobSpec, jobs []*batchv1alpha1.Job) []*batchv1alpha1.Job {
	return slots.Surplus(jobs, spec.SuccessfulJobsHistoryLimit, spec.FailedJobsHistoryLimit, func(job *batchv1alpha1.Job) (ended, succeeded bool) {
		return job.Status.State.Phase.Final(), job.Status.State.Phase == batchv1alpha1.JobCompleted
	})
}
