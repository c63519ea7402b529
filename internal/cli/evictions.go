package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/evictions"
	"fairlead.dev/fairlead/internal/status"
)

func evictionsCommand(env *kit.Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "evictions",
		Short: "Stop or resume all the evictions that Fairlead decides on",
		Long: `Stop or resume preemption, reclaim, the evictions of Kueue's Workloads, and a hub's failover.

The switch is the ConfigMap ` + evictions.ConfigMap + ` in the manager's namespace. It can be set
while no manager runs. "fairlead status" shows it.`,
	}
	var reason string
	set := func(stopped bool, done string) func(*cobra.Command, []string) error {
		return func(cmd *cobra.Command, _ []string) error {
			cluster, err := env.Connect()
			if err != nil {
				return err
			}
			namespace, err := homeNamespace(env)
			if err != nil {
				return err
			}
			if err := evictions.Set(cmd.Context(), cluster, namespace, evictions.State{Stopped: stopped, Reason: reason}); err != nil {
				return fmt.Errorf("setting the switch in the namespace %s, which must be the manager's: %w", namespace, err)
			}
			if !status.Known(cmd.Context(), cluster.Clientset, namespace) {
				fmt.Fprintf(env.Err, "warning: no manager has run in the namespace %s; if yours is in another, give that with -n\n", namespace)
			}
			fmt.Fprintln(env.Out, done)
			return nil
		}
	}
	stop := &cobra.Command{
		Use: "stop", Short: "Stop evictions; jobs that fit without them still start", Args: cobra.NoArgs,
		RunE: set(true, "Evictions are stopped, until `fairlead evictions resume`."),
	}
	stop.Flags().StringVar(&reason, "reason", "", "a note that fairlead status shows")
	root.AddCommand(stop, &cobra.Command{
		Use: "resume", Short: "Resume evictions, including those that fell due meanwhile", Args: cobra.NoArgs,
		RunE: set(false, "Evictions are resumed."),
	})
	return root
}
