package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/ui"
)

func uiCommand(env *kit.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Serve a read-only dashboard of queues, nodes, waiting jobs and rollouts, until Ctrl-C",
		Long: `Serve a read-only dashboard on loopback, until Ctrl-C. It shows what your own
credentials may read, in every namespace unless -n names one.`,
		Args: cobra.NoArgs,
	}
	port := cmd.Flags().Uint16("port", 0, "the port on 127.0.0.1 (default: any free one)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := env.Config()
		if err != nil {
			return err
		}
		var scope ui.Scope
		if scope.Namespace, scope.Only, err = env.Namespace(); err != nil {
			return err
		}
		kubeconfig, err := env.Clients().ToRawKubeConfigLoader().RawConfig()
		if err != nil {
			return err
		}
		name := cmp.Or(cmd.Flag("context").Value.String(), kubeconfig.CurrentContext, config.Host)
		if scope.Only {
			name += ", namespace " + scope.Namespace
		}
		cluster, err := ui.Connect(cmd.Context(), config, name, scope)
		if err != nil {
			return err
		} else if err := cluster.Ping(cmd.Context()); err != nil {
			return err
		}
		server, err := ui.Listen(cluster, int(*port))
		if err != nil {
			return err
		}
		fmt.Fprintf(env.Out, "Dashboard: %s\n", server.URL())
		return server.Serve(cmd.Context())
	}
	return cmd
}
