package cli

import (
	"github.com/spf13/cobra"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/fleet/pull"
	"fairlead.dev/fairlead/internal/member"
)

func pullCommand(env *kit.Env) *cobra.Command {
	timing := member.DefaultTiming
	cmd := &cobra.Command{Use: "pull", Short: "Run the agent of a member that joined with --pull", Args: cobra.NoArgs}
	timing.AddFlags(cmd.Flags())
	startLogging := loggingFlags(cmd, env)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := timing.Validate(); err != nil {
			return err
		}
		if err := startLogging(); err != nil {
			return err
		}
		config, err := env.Config()
		if err != nil {
			return err
		}
		return pull.Run(cmd.Context(), config, timing)
	}
	return cmd
}
