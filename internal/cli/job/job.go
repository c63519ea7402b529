// Package job is "fairlead job".
package job

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
)

// Command returns "fairlead job" and its verbs.
func Command(env *kit.Env) *cobra.Command {
	return kit.Group("job", "Run, inspect and steer batch Jobs",
		runCommand(env), listCommand(env), viewCommand(env), suspendCommand(env), resumeCommand(env),
		deleteCommand[*batchv1alpha1.Job](env, jobKind, "Delete a Job, with its pods and the claims made for it"),
		podsCommand(env), flows.command(env), templates.command(env))
}

// onOne returns a verb that acts on one existing object.
func onOne[T kube.Object](env *kit.Env, kind kube.Resource, verb, short string, act func(context.Context, *kube.Cluster, T) error) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " NAME", Short: short}
	nameIn := kit.NameFlag(cmd, kind.Kind)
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
		obj, err := kube.ClientFor[T](c).Fetch(cmd.Context(), namespace, name)
		if err != nil {
			return err
		}
		return act(cmd.Context(), c, obj)
	}
	return cmd
}

func say(env *kit.Env, kind kube.Resource, name, outcome string) error {
	_, err := fmt.Fprintf(env.Out, "%s.%s/%s %s\n", strings.ToLower(kind.Kind), kind.Group, name, outcome)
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
	return onOne(env, jobKind, "suspend", "Stop a Job's unfinished pods until it is resumed", steer(env, busv1alpha1.AbortJobAction, "suspended", active, suspended))
}

func resumeCommand(env *kit.Env) *cobra.Command {
	return onOne(env, jobKind, "resume", "Queue a suspended Job again", steer(env, busv1alpha1.ResumeJobAction, "resumed", suspended, active))
}

// steer moves a Job from one set of phases to another.
func steer(env *kit.Env, action busv1alpha1.Action, outcome string, from, to func(*batchv1alpha1.Job) bool) func(context.Context, *kube.Cluster, *batchv1alpha1.Job) error {
	return func(ctx context.Context, c *kube.Cluster, job *batchv1alpha1.Job) error {
		if to(job) {
			return say(env, jobKind, job.Name, "is already "+string(phaseOf(job)))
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
		return say(env, jobKind, job.Name, outcome)
	}
}

func deleteCommand[T kube.Object](env *kit.Env, kind kube.Resource, short string) *cobra.Command {
	return onOne(env, kind, "delete", short, func(ctx context.Context, c *kube.Cluster, obj T) error {
		return remove(ctx, env, c, kind, obj)
	})
}

func remove[T kube.Object](ctx context.Context, env *kit.Env, c *kube.Cluster, kind kube.Resource, obj T) error {
	if err := kube.ClientFor[T](c).Delete(ctx, obj); err != nil {
		return err
	}
	return say(env, kind, obj.GetName(), "deleted")
}
