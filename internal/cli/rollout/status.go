package rollout

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/rollouts"
)

func statusCommand(env *kit.Env) *cobra.Command {
	var watch bool
	var timeout time.Duration
	var format *kit.Format
	cmd := verb(env, "status", "Follow a rollout until it ends, and say what it waits for", func(ctx context.Context, t rollouts.Target) error {
		if timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, timeout)
			defer cancel()
		}
		var shown string
		err := t.Follow(ctx, watch, func(p rollouts.Progress) error {
			lines := p.Lines()
			for i, line := range lines {
				lines[i] = kit.Plain(line)
			}
			text := strings.Join(lines, "\n")
			if text == shown {
				return nil
			} else if *format == "yaml" && shown != "" {
				_, _ = fmt.Fprintln(env.Out, "---") // the next write reports the failure
			}
			shown = text
			return kit.Print(env.Out, *format, p, func() error {
				_, err := fmt.Fprintln(env.Out, text)
				return err
			})
		})
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return fmt.Errorf("%s did not finish within %s", t, timeout)
		}
		return err
	})
	format = kit.OutputFlag(cmd)
	cmd.Flags().BoolVarP(&watch, "watch", "w", true, "keep reporting until the rollout ends")
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "fail after this long (default never)")
	return cmd
}
