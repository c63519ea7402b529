package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/status"
	"fairlead.dev/fairlead/internal/status/diagnosis"
)

type findings struct {
	status.Report
	// Faults are those that the leader does not report.
	Faults []status.Fault `json:"faults,omitempty"`
}

func statusCommand(env *kit.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Exit 0 if Fairlead is ready to serve, and say what is wrong and what to do",
		Args:  cobra.NoArgs,
	}
	format := kit.OutputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := env.Config()
		if err != nil {
			return err
		}
		cluster, err := env.Connect()
		if err != nil {
			return err
		}
		namespace, err := homeNamespace(env)
		if err != nil {
			return err
		}
		report, problem := status.CheckIn(cmd.Context(), config, namespace)
		found := findings{report, diagnosis.Examine(cmd.Context(), cluster, namespace)}
		if err := kit.Print(env.Out, *format, found, func() error { return kit.Table(env.Out, found.rows()) }); err != nil {
			return err
		}
		return problem
	}
	return cmd
}

func (f findings) rows() [][]string {
	rows := [][]string{{"Ready", map[bool]string{true: "yes", false: "no"}[f.Ready]}}
	if f.Leader != "" {
		rows = append(rows, []string{"Leader", f.Leader}, []string{"Version", f.Version}, []string{"APIs", strings.Join(f.APIs, ", ")}, []string{"Metrics", f.Metrics})
	}
	for _, fault := range f.Faults {
		rows = append(rows, []string{"Fault", fault.Problem}, []string{"  Remedy", fault.Remedy})
	}
	for _, warning := range f.Warnings {
		rows = append(rows, []string{"Warning", warning})
	}
	for _, failure := range f.Retrying {
		rows = append(rows, []string{"Retrying", failure})
	}
	if more := f.RetryingCount - len(f.Retrying); more > 0 {
		rows = append(rows, []string{"Retrying", fmt.Sprintf("%d more, which the leader's log names", more)})
	}
	if f.RetryingCount > 0 {
		rows = append(rows, []string{"  Remedy", "mend what refuses each, or delete the object; it is tried again within a minute"})
	}
	return rows
}
