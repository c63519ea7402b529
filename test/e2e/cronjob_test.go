package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/test/harness"
)

const flowTask = `{name: t, replicas: 1, template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}}`

// cronRig drives a CronJob named c through slots that lie in the past.
type cronRig struct {
	jobRig
	epoch time.Time
}

func cronManifest(name, fields, jobFields string) string {
	return fmt.Sprintf("{apiVersion: batch.volcano.sh/v1alpha1, kind: CronJob, metadata: {name: %s}, spec: {%s, jobTemplate: {metadata: {labels: {team: a}}, spec: {%s}}}}", name, fields, jobFields)
}

// newCronRig makes a CronJob that last ran 100 hours ago, and is not due.
func newCronRig(e *harness.Env, fields, jobFields string) cronRig {
	r := cronRig{jobRig{Env: e}, time.Now().Add(-100 * time.Hour).Truncate(time.Second)}
	e.MustApply(cronManifest("c", `schedule: "@every 200h", `+fields, "tasks: ["+flowTask+"], "+jobFields))
	e.Must(harness.UpdateStatus(e, "c", func(c *batchv1alpha1.CronJob) { c.Status.LastScheduleTime = &metav1.Time{Time: r.epoch} }))
	return r
}

func parallelWithNode(t *testing.T) *harness.Env {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	return e
}

// every changes the interval, and returns the Job for the slot at that hour after the epoch.
func (r cronRig) every(hours, slot time.Duration) jobRig {
	r.T.Helper()
	r.Must(harness.Update(r.Env, "c", func(c *batchv1alpha1.CronJob) { c.Spec.Schedule = fmt.Sprint("@every ", hours*time.Hour) }))
	return jobRig{r.Env, fmt.Sprint("c-", r.epoch.Add(slot*time.Hour).Unix()/60)}
}

func (r cronRig) awaitStatus(what string, holds func(batchv1alpha1.CronJobStatus) bool) *batchv1alpha1.CronJob {
	r.T.Helper()
	return harness.Await(r.Env, "c", what, func(c *batchv1alpha1.CronJob) bool { return holds(c.Status) })
}

func (r cronRig) awaitSaying(part string) {
	r.T.Helper()
	r.awaitStatus("to say "+part, func(s batchv1alpha1.CronJobStatus) bool { return strings.Contains(s.Message, part) })
}

func (r jobRig) finish(code int) {
	r.T.Helper()
	r.awaitPhase(batchv1alpha1.JobRunning)
	r.Exit(r.name+"-t-0", code)
}

func TestCronJobForbidAndHistory(t *testing.T) {
	r := newCronRig(parallelWithNode(t), "concurrencyPolicy: Forbid, successfulJobsHistoryLimit: 1", "")
	first := r.every(40, 80) // and not the one at 40
	job := first.awaitPhase(batchv1alpha1.JobRunning)
	r.want("the slot", job.Annotations[batchv1alpha1.ScheduledTimestampAnnotation], r.epoch.Add(80*time.Hour).UTC().Format(time.RFC3339))
	r.want("the label and defaults", []string{job.Labels["team"], job.Spec.SchedulerName}, "[a volcano]")
	second := r.every(15, 95)
	r.awaitSaying("waits for Job " + first.name)
	r.want("the number of Jobs", len(harness.List[*batchv1alpha1.Job](r.Env)), "1")
	first.finish(0)
	second.finish(0)
	harness.AwaitGone[*batchv1alpha1.Job](r.Env, first.name)
	r.awaitStatus("to be at rest", func(s batchv1alpha1.CronJobStatus) bool {
		return len(s.Active) == 0 && s.LastSuccessfulTime != nil && s.Message == ""
	})
	second.awaitPhase(batchv1alpha1.JobCompleted)
}

func TestCronJobReplacesOnlyWithAJobThatIsAccepted(t *testing.T) {
	r := newCronRig(parallelWithNode(t), "concurrencyPolicy: Replace", "")
	first := r.every(80, 80)
	first.awaitPhase(batchv1alpha1.JobRunning)
	r.Must(harness.Update(r.Env, "c", func(c *batchv1alpha1.CronJob) { c.Spec.JobTemplate.Spec.Queue = r.Namespace }))
	second := r.every(15, 95)
	r.awaitSaying("no such Queue")
	r.awaitEvent("no such Queue")
	first.job()
	r.MustApply("{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: $NS}}")
	second.awaitPhase(batchv1alpha1.JobRunning)
	harness.AwaitGone[*batchv1alpha1.Job](r.Env, first.name)
}

func TestCronJobDeadline(t *testing.T) {
	r := newCronRig(parallelWithNode(t), "startingDeadlineSeconds: 36000", "")
	r.every(80, 80)
	r.awaitSaying("missed its starting deadline")
	r.every(95, 95).awaitPhase(batchv1alpha1.JobRunning)
	r.want("the number of Jobs", len(harness.List[*batchv1alpha1.Job](r.Env)), "1")
}

func TestCronJobsJobsJoinTheDefaultLocalQueue(t *testing.T) {
	e := parallelWithNode(t)
	e.MustApply("{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: default}, spec: {clusterQueue: $NS}}")
	job := newCronRig(e, "suspend: false", "").every(80, 80)
	harness.Await(e, job.name, "to be queued", func(j *batchv1alpha1.Job) bool { return j.Labels["kueue.x-k8s.io/queue-name"] == "default" })
}

func TestCronJobSlotRunsOnceAcrossARestart(t *testing.T) {
	e := harness.New(t)
	e.Nodes(1)
	r := newCronRig(e, "suspend: false", "ttlSecondsAfterFinished: 0")
	job := r.every(80, 80)
	uid := job.awaitPhase(batchv1alpha1.JobRunning).UID
	e.KillManager()
	// As if it had died between creating the Job and saying so.
	e.Must(harness.UpdateStatus(e, "c", func(c *batchv1alpha1.CronJob) {
		c.Status = batchv1alpha1.CronJobStatus{LastScheduleTime: &metav1.Time{Time: r.epoch}}
	}))
	e.StartManager()
	r.awaitStatus("to know its Job", func(s batchv1alpha1.CronJobStatus) bool { return len(s.Active) == 1 && s.Active[0].UID == uid })
	job.finish(0)
	harness.AwaitGone[*batchv1alpha1.Job](e, job.name)
	r.awaitStatus("to have seen the success", func(s batchv1alpha1.CronJobStatus) bool { return s.LastSuccessfulTime != nil })
	r.every(15, 95).awaitPhase(batchv1alpha1.JobRunning)
	r.want("the number of Jobs", len(harness.List[*batchv1alpha1.Job](e)), "1")
}
