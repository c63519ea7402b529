// Package job is "fairlead job".
package job

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
)

// Command returns "fairlead job" and its verbs.
func Command(env *kit.Env) *cobra.Command {
	return kit.Group("job", "Run, inspect and steer batch Jobs",
		runCommand(env), listCommand(env), viewCommand(env), suspendCommand(env), resumeCommand(env), deleteCommand(env))
}

// onJob returns a verb that acts on one existing Job.
func onJob(env *kit.Env, verb, short string, act func(context.Context, *kube.Cluster, *batchv1alpha1.Job) error) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " NAME", Short: short}
	nameIn := kit.NameFlag(cmd, "Job")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name, err := nameIn(args)
		if err != nil {
			return err
		}
		namespace, _, err := env.Namespace()
		if err != nil {
			return err
		}
		c, err := env.Connect()
		if err != nil {
			return err
		}
		job, err := kube.ClientFor[*batchv1alpha1.Job](c).Fetch(cmd.Context(), namespace, name)
		if err != nil {
			return err
		}
		return act(cmd.Context(), c, job)
	}
	return cmd
}

func say(env *kit.Env, name, outcome string) error {
	_, err := fmt.Fprintf(env.Out, "job.%s/%s %s\n", batchv1alpha1.GroupName, name, outcome)
	return err
}

func phaseOf(job *batchv1alpha1.Job) batchv1alpha1.JobPhase {
	if job.Status.State.Phase == "" {
		return batchv1alpha1.JobPending
	}
	return job.Status.State.Phase
}

func suspended(job *batchv1alpha1.Job) bool {
	return phaseOf(job) == batchv1alpha1.JobAborting || phaseOf(job) == batchv1alpha1.JobAborted
}

func active(job *batchv1alpha1.Job) bool {
	return slices.Contains([]batchv1alpha1.JobPhase{batchv1alpha1.JobPending, batchv1alpha1.JobRunning, batchv1alpha1.JobRestarting}, phaseOf(job))
}

func suspendCommand(env *kit.Env) *cobra.Command {
	return onJob(env, "suspend", "Stop a Job's unfinished pods until it is resumed", steer(env, busv1alpha1.AbortJobAction, "suspended", active, suspended))
}

func resumeCommand(env *kit.Env) *cobra.Command {
	return onJob(env, "resume", "Queue a suspended Job again", steer(env, busv1alpha1.ResumeJobAction, "resumed", suspended, active))
}

// steer moves a Job from one set of phases to another.
func steer(env *kit.Env, action busv1alpha1.Action, outcome string, from, to func(*batchv1alpha1.Job) bool) func(context.Context, *kube.Cluster, *batchv1alpha1.Job) error {
	return func(ctx context.Context, c *kube.Cluster, job *batchv1alpha1.Job) error {
		if to(job) {
			return say(env, job.Name, "is already "+string(phaseOf(job)))
		}
		if !from(job) {
			return fmt.Errorf("the Job %s is %s, and cannot be %s", job.Name, phaseOf(job), outcome)
		}
		job, err := kit.Order(ctx, c, job.Namespace, job, action, func(job *batchv1alpha1.Job) bool { return !from(job) })
		if err != nil {
			return err
		}
		if !to(job) {
			outcome = "has meanwhile become " + string(phaseOf(job))
		}
		return say(env, job.Name, outcome)
	}
}

func deleteCommand(env *kit.Env) *cobra.Command {
	return onJob(env, "delete", "Delete a Job, with its pods and the claims made for it", func(ctx context.Context, c *kube.Cluster, job *batchv1alpha1.Job) error {
		if err := kube.ClientFor[*batchv1alpha1.Job](c).Delete(ctx, job); err != nil {
			return err
		}
		return say(env, job.Name, "deleted")
	})
}
