package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/agent/cri"
	"fairlead.dev/fairlead/internal/agent/daemon"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/version"
)

func agentCommand(env *kit.Env) *cobra.Command {
	var options daemon.Options
	var node string
	var startLogging func() error
	var endpoints []string
	cmd := &cobra.Command{
		Use:   "agent",
		Short: "Run the node daemon, which pulls images, restarts containers and runs probes",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if node == "" {
				return errors.New("--node: name the node that this agent runs on, or set NODE_NAME")
			}
			if err := cri.CheckEndpoints(endpoints); err != nil {
				return fmt.Errorf("--runtime-endpoint: %w", err)
			}
			if err := startLogging(); err != nil {
				return err
			}
			config, err := env.Config()
			if err != nil {
				return err
			}
			cluster, err := kube.Connect(agent.Program, config, api.NewScheme())
			if err != nil {
				return err
			}
			if os.Getenv("GOGC") == "" {
				// Every node pays for this memory, and the heap is small enough to collect often.
				debug.SetGCPercent(25)
			}
			ctx := cmd.Context()
			if err := daemon.Start(ctx, agent.ForNode(cluster, node, cri.New(endpoints...)), options); err != nil && ctx.Err() == nil {
				return err
			} else if err == nil {
				slog.Info("ready", "node", node, "version", version.String())
			}
			<-ctx.Done()
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&node, "node", os.Getenv("NODE_NAME"), "the name of this node (default: $NODE_NAME)")
	flags.StringSliceVar(&endpoints, "runtime-endpoint", cri.UsualEndpoints(), "the container runtime's socket; of several, the first that answers is used")
	options.Images.AddFlags(flags)
	startLogging = loggingFlags(cmd, env)
	return cmd
}
