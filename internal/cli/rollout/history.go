package rollout

import (
	"cmp"
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/rollouts"
)

func historyCommand(env *kit.Env) *cobra.Command {
	var number int64
	var format *kit.Format
	cmd := verb(env, "history", "List the revisions that are kept", func(ctx context.Context, t rollouts.Target) error {
		history, err := t.History(ctx)
		if err != nil {
			return err
		} else if number != 0 {
			r, err := rollouts.Numbered(history, number)
			if err != nil {
				return err
			}
			return kit.Print(env.Out, cmp.Or(*format, "yaml"), r, nil)
		}
		return kit.Print(env.Out, *format, append([]rollouts.Revision{}, history...), func() error {
			rows := [][]string{{"REVISION", "NAME", "AGE", "IMAGES", "CHANGE-CAUSE"}}
			for _, r := range history {
				rows = append(rows, []string{strconv.FormatInt(r.Number, 10), r.Name, kit.Age(r.Created), kit.OrDash(r.Images()), kit.OrDash(r.Cause)})
			}
			return kit.Table(env.Out, rows)
		})
	})
	format = kit.OutputFlag(cmd)
	cmd.Flags().Int64Var(&number, "revision", 0, "show this revision whole")
	return cmd
}
