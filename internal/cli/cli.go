// Package cli is the fairlead command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"fairlead.dev/fairlead/internal/cli/complete"
	"fairlead.dev/fairlead/internal/cli/fleet"
	"fairlead.dev/fairlead/internal/cli/insight"
	"fairlead.dev/fairlead/internal/cli/job"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/cli/queue"
	"fairlead.dev/fairlead/internal/cli/replay"
	"fairlead.dev/fairlead/internal/cli/rollout"
	"fairlead.dev/fairlead/internal/version"
)

// Root returns the tree of commands.
func Root() *cobra.Command {
	root := &cobra.Command{
		Use:           "fairlead",
		Short:         "Gang scheduling, queues, rollouts and fleets for Kubernetes",
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	env := kit.NewEnv(root.PersistentFlags(), os.Stdin, os.Stdout, os.Stderr)
	root.AddCommand(managerCommand(env), agentCommand(env), statusCommand(env), manifestsCommand(env), job.Command(env), queue.Command(env), rollout.Command(env))
	root.AddCommand(append(fleet.Commands(env), pullCommand(env))...)
	root.AddCommand(installCommand(env), uninstallCommand(env), prepareHubCommand(env))
	root.AddCommand(queue.TreeCommand(env), replay.Command(env), uiCommand(env))
	root.AddCommand(insight.ExplainCommand(env), insight.PlanCommand(env), insight.SnapshotCommand(env))
	root.AddCommand(evictionsCommand(env), schemaCommand(env))
	root.AddCommand(takeoverCommand(env), handbackCommand(env))
	complete.Install(root, env)
	return root
}

// Main runs the command that args name and returns its exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	root := Root()
	root.SetArgs(args)
	if err := root.ExecuteContext(ctx); err != nil {
		for line := range strings.SplitSeq("error: "+err.Error(), "\n") {
			fmt.Fprintln(os.Stderr, kit.Plain(line))
		}
		if _, objects := errors.AsType[insight.Objection](err); objects || errors.Is(err, errFindings) {
			return 2
		}
		return 1
	}
	return 0
}
