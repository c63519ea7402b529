package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/status"
)

func statusCommand(env *kit.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Exit 0 if Fairlead is ready to serve, or say why it is not",
		Args:  cobra.NoArgs,
	}
	format := kit.OutputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := env.Config()
		if err != nil {
			return err
		}
		namespace, err := homeNamespace(env)
		if err != nil {
			return err
		}
		report, problem := status.CheckIn(cmd.Context(), config, namespace)
		err = kit.Print(env.Out, *format, report, func() error {
			if problem != nil {
				return nil
			}
			rows := [][]string{
				{"Ready", "yes"},
				{"Leader", report.Leader},
				{"Version", report.Version},
				{"APIs", strings.Join(report.APIs, ", ")},
				{"Metrics", report.Metrics},
			}
			for _, warning := range report.Warnings {
				rows = append(rows, []string{"Warning", warning})
			}
			return kit.Table(env.Out, rows)
		})
		if problem != nil {
			return problem
		}
		return err
	}
	return cmd
}
