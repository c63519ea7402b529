package job

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/batch/command"
	"fairlead.dev/fairlead/internal/batch/job/lifecycle"
	"fairlead.dev/fairlead/internal/batch/job/plugins"
	"fairlead.dev/fairlead/internal/kube"
)

// maxRefusals is how often pods that the API server finds invalid are tried again.
const maxRefusals = 15

// lasting errors are about the Job's own spec, which cannot be edited.
func lasting(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsRequestEntityTooLargeError(err)
}

// read gathers the state of a Job, unless it is gone or going. It reads the Job
// first, so that a status made from stale pods fails on the resource version.
func (c *controller) read(ctx context.Context, r *record) (lifecycle.State, bool) {
	job := c.cached(r.identity)
	if job == nil || c.jobs.Deleting(job) {
		return lifecycle.State{}, false
	}
	granted, err := c.grants.For(ctx, job)
	if err != nil {
		slog.Warn("will retry", "controller", "jobs", "object", r.String(), "error", err)
		c.deciders.EnqueueAfter(r.Key, patience)
		return lifecycle.State{}, false
	}
	job = job.DeepCopy()
	job.Default()
	state := lifecycle.State{
		Workload: granted.Workload, Withheld: granted.Withheld,
		Job: job, Pods: c.podsOf(r), Group: c.groupOf(job), Now: time.Now(),
		Released: job.Status.Version > 0 && r.released.Load() == job.Status.Version,
	}
	state.Admitted = state.Group != nil && !c.groups.Deleting(state.Group) && c.admissions.Admitted(state.Group)
	return state, true
}

// step stores any decision that is due, or else does the work that the stored
// ones call for, apart from the pod writes in the plan that it returns. Those
// may go ahead even if there is an error, unless the Job is nil.
func (c *controller) step(ctx context.Context, r *record) (*batchv1alpha1.Job, lifecycle.Plan, error) {
	state, ok := c.read(ctx, r)
	if !ok {
		return nil, lifecycle.Plan{}, nil
	}
	job := state.Job
	if r.plugins == nil || r.generation != job.Generation {
		r.generation, r.ensured, r.refusals, r.hopeless = job.Generation, nil, backoff{}, ""
		r.plugins, _ = plugins.Parse(job) // prepare reports the errors
	}
	state.Hopeless, state.PausedUntil = r.hopeless, r.rejections.until
	r.hopeless = ""
	plan := lifecycle.Decide(state)
	if plan.Binding {
		return nil, plan, c.commit(ctx, r, state, plan)
	}
	if c.forgetGone(r, state.Pods) {
		c.deciders.Enqueue(r.Key)
	}
	if !plan.Wake.IsZero() {
		c.deciders.EnqueueAfter(r.Key, time.Until(plan.Wake))
	}
	if !equality.Semantic.DeepEqual(job.Status, plan.Status) {
		c.reporter.Touch(r.Key)
	}

	// The watch brings the Job back when it confirms these.
	plan.Delete = slices.DeleteFunc(plan.Delete, c.pods.Deleting)
	switch {
	case plan.Expired:
		return nil, lifecycle.Plan{}, c.jobs.Delete(ctx, job)
	case plan.Active:
		ready, err := c.prepare(ctx, r, state, plan)
		if ready {
			plan.Create, err = c.vacant(job, plan.Create)
		} else {
			plan.Create = nil
		}
		return job, plan, err
	}
	return job, plan, c.dismantle(ctx, r, state, plan)
}

// commit stores a binding plan. The change to the Job queues it again.
func (c *controller) commit(ctx context.Context, r *record, state lifecycle.State, plan lifecycle.Plan) error {
	job := state.Job
	if err := c.writeStatus(ctx, job, plan.Status); err != nil {
		return err
	}
	c.forgetGone(r, state.Pods)
	if plan.Status.State.Phase != job.Status.State.Phase {
		r.refusals = backoff{}
	}
	if entered := plan.Status.State; plan.Announce {
		announce := c.cluster.Warn
		if state.Command != nil || entered.Phase == batchv1alpha1.JobCompleting {
			announce = c.cluster.Note
		}
		if plan.ByPolicy {
			entered.Reason, entered.Message = "ExecuteAction", fmt.Sprintf("%s (%s)", entered.Message, entered.Reason)
		}
		announce(job, entered.Reason, entered.Message)
	}
	if pod := plan.Rejected; pod != nil {
		if state.Now.Sub(r.rejections.until) > time.Minute {
			r.rejections = backoff{}
		}
		r.rejections.extend(state.Now)
		c.cluster.Warn(job, "PodRejected", fmt.Sprintf("Node %s rejected pod %s (%s); replacing it", pod.Spec.NodeName, pod.Name, pod.Status.Reason))
	}
	return nil
}

// prepare puts in place what an active Job's pods need, and reports whether all is.
func (c *controller) prepare(ctx context.Context, r *record, state lifecycle.State, plan lifecycle.Plan) (bool, error) {
	job := state.Job
	if r.ensured == nil || *r.ensured != job.Status.Version {
		if err := plugins.Validate(job).ToAggregate(); err != nil {
			return false, err
		}
		if err := c.keeper.Ensure(ctx, r.plugins); err != nil {
			return false, err
		}
		r.ensured = new(job.Status.Version)
	}
	if state.Group == nil || len(plan.Create) > 0 {
		if ready, err := c.ensureClaims(ctx, job); !ready {
			return false, err
		}
	}
	err := c.ensureGroup(ctx, job, state.Group, plan.Excused)
	return err == nil, err
}

func (c *controller) dismantle(ctx context.Context, r *record, state lifecycle.State, plan lifecycle.Plan) error {
	if plan.DropGroup {
		if err := c.groups.Delete(ctx, state.Group); err != nil {
			return err
		}
	}
	if plan.Release {
		if err := c.keeper.Remove(ctx, r.plugins); err != nil {
			return err
		}
		r.released.Store(state.Job.Status.Version)
		c.reporter.Touch(r.Key)
	}
	return nil
}

func (c *controller) obey(ctx context.Context, job *batchv1alpha1.Job, order *busv1alpha1.Command) error {
	r := c.recordAt(kube.KeyOf(job))
	if r == nil || r.uid != job.UID {
		return nil
	}
	r.busy.Lock()
	defer c.handBack(r)
	state, ok := c.read(ctx, r)
	if !ok {
		return nil
	}
	state.Command, state.PausedUntil = order, r.rejections.until
	plan := lifecycle.Decide(state)
	if plan.Ignored != "" {
		return command.Refusal(plan.Ignored)
	} else if !plan.Binding {
		return nil
	}
	return c.commit(ctx, r, state, plan)
}

// report writes what is merely observed. It takes no lock, since it may wait
// long for its turn to write, and so it leaves every decision to step.
func (c *controller) report(ctx context.Context, job *batchv1alpha1.Job) error {
	r := c.recordAt(kube.KeyOf(job))
	if r == nil {
		return nil
	}
	state, ok := c.read(ctx, r)
	if !ok {
		return nil
	}
	plan := lifecycle.Decide(state)
	aboutToChange := len(state.Pods) == 0 && len(plan.Create) > 0
	if plan.Binding || aboutToChange || equality.Semantic.DeepEqual(state.Job.Status, plan.Status) {
		return nil
	}
	return c.writeStatus(ctx, state.Job, plan.Status)
}

// tell shows on an active Job what it was refused, or with nil that it no longer
// is. The stored message keeps a restart from repeating the Event.
func (c *controller) tell(ctx context.Context, r *record, refusal error) error {
	job := c.cached(r.identity)
	if job == nil || kube.Raced(refusal) || errors.Is(refusal, context.Canceled) {
		return nil
	}
	var reason, message string
	if refusal != nil {
		reason, message = lifecycle.RefusedReason, fmt.Sprintf("%.1000s", refusal)
	}
	if told := job.Status.State; refusal == nil && told.Reason != lifecycle.RefusedReason || refusal != nil && told.Message == message {
		return nil
	}
	state, ok := c.read(ctx, r)
	if !ok {
		return nil
	}
	plan := lifecycle.Decide(state)
	status := plan.Status
	if plan.Binding {
		status = state.Job.Status // that decision is for step to make
	}
	status.State.Reason, status.State.Message = reason, message
	if err := c.writeStatus(ctx, state.Job, status); err != nil {
		return err
	}
	if refusal != nil {
		c.cluster.Warn(job, reason, message)
	}
	return nil
}

// writeStatus leaves out the spec, which the API server would only decode and drop.
func (c *controller) writeStatus(ctx context.Context, job *batchv1alpha1.Job, status batchv1alpha1.JobStatus) error {
	_, err := c.jobs.UpdateStatus(ctx, &batchv1alpha1.Job{
		ObjectMeta: metav1.ObjectMeta{Namespace: job.Namespace, Name: job.Name, UID: job.UID, ResourceVersion: job.ResourceVersion},
		Status:     status,
	})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
