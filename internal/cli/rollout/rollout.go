// Package rollout is the command that watches and steers the rollouts of OpenKruise's workloads.
package rollout

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/rollouts"
)

// Command returns "fairlead rollout".
func Command(env *kit.Env) *cobra.Command {
	return kit.Group("rollout", "Watch and steer the rollout of a CloneSet, StatefulSet, DaemonSet, SidecarSet or UnitedDeployment",
		statusCommand(env), historyCommand(env), undoCommand(env), promoteCommand(env),
		editCommand(env, "pause", "Start no further update", "paused", func(ctx context.Context, t rollouts.Target) (bool, error) { return t.Pause(ctx, true) }),
		editCommand(env, "resume", "Go on with a paused rollout", "resumed", func(ctx context.Context, t rollouts.Target) (bool, error) { return t.Pause(ctx, false) }),
		editCommand(env, "restart", "Replace every pod, within the update strategy", "restarted", func(ctx context.Context, t rollouts.Target) (bool, error) { return t.Restart(ctx) }),
	)
}

// verb reads KIND/NAME or KIND NAME.
func verb(env *kit.Env, name, short string, run func(context.Context, rollouts.Target) error) *cobra.Command {
	return &cobra.Command{Use: name + " KIND/NAME", Short: short, Args: cobra.RangeArgs(1, 2), RunE: func(cmd *cobra.Command, args []string) error {
		kind, object, _ := strings.Cut(strings.Join(args, "/"), "/")
		if object == "" || strings.Contains(object, "/") {
			return fmt.Errorf("%q must be written KIND/NAME, as in cloneset/web", strings.Join(args, " "))
		}
		t, err := rollouts.Find(kind, object, func() (string, error) {
			namespace, _, err := env.Namespace()
			return namespace, err
		}, env.Connect)
		if err != nil {
			return err
		}
		return run(cmd.Context(), t)
	}}
}

func editCommand(env *kit.Env, name, short, done string, edit func(context.Context, rollouts.Target) (changed bool, _ error)) *cobra.Command {
	return verb(env, name, short, func(ctx context.Context, t rollouts.Target) error {
		changed, err := edit(ctx, t)
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		} else if !changed {
			done = "unchanged"
		}
		_, err = fmt.Fprintln(env.Out, t, done)
		return err
	})
}

func promoteCommand(env *kit.Env) *cobra.Command {
	var partition string
	cmd := editCommand(env, "promote", "Let the update reach the pods that a partition, a selector or a pause holds back", "promoted",
		func(ctx context.Context, t rollouts.Target) (bool, error) {
			return t.Promote(ctx, intstr.Parse(partition))
		})
	cmd.Flags().StringVar(&partition, "partition", "0", "how many pods, or what percentage, still stay on the old revision")
	return cmd
}

func undoCommand(env *kit.Env) *cobra.Command {
	var number int64
	cmd := editCommand(env, "undo", "Go back to an earlier revision", "rolled back", func(ctx context.Context, t rollouts.Target) (bool, error) { return t.Undo(ctx, number) })
	cmd.Flags().Int64Var(&number, "to-revision", 0, "the revision to go back to (default the one before this)")
	return cmd
}
