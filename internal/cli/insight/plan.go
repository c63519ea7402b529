package insight

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/explain"
	"fairlead.dev/fairlead/internal/insight/plan"
	"fairlead.dev/fairlead/internal/insight/snapshot"
)

// Objection is the error for a plan that was made, and evicts too much.
type Objection struct{ evictions, limit int }

func (o Objection) Error() string {
	return fmt.Sprintf("the plan evicts %s, and --max-evictions is %d", explain.Count(o.evictions, "job"), o.limit)
}

// PlanCommand is `fairlead plan`.
func PlanCommand(env *kit.Env) *cobra.Command {
	var files []string
	var from, configuration string
	var limit int
	var patience time.Duration
	cmd := &cobra.Command{
		Use:   "plan -f FILE",
		Short: "Say what applying jobs, queues or nodes would admit, evict and delay",
		Args:  cobra.NoArgs,
	}
	format, flags := kit.OutputFlag(cmd), cmd.Flags()
	flags.StringSliceVarP(&files, "filename", "f", nil, "a file or folder of manifests, or - for standard input")
	flags.IntVar(&limit, "max-evictions", 0, "exit with status 2 if more jobs than this would lose pods (default: no limit)")
	flags.DurationVar(&patience, "patience", offlinePatience, "how long to look ahead for delays, with and without the change")
	fromFlag(cmd, &from)
	configFlag(cmd, &configuration)
	cmd.MarkFlagsMutuallyExclusive("from", "config")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if len(files) == 0 {
			return errors.New("name the manifests with -f")
		} else if limit < 0 {
			return errors.New("--max-evictions must not be negative")
		}
		read, err := env.ReadManifests(files)
		if err != nil {
			return err
		}
		manifests := make([]plan.Manifest, len(read))
		for i, m := range read {
			manifests[i] = plan.Manifest(m)
		}
		namespace, err := namespaceOf(env)
		if err != nil {
			return err
		}
		var s *snapshot.Snapshot
		if from != "" {
			s, err = load(env, from)
		} else {
			s, err = take(cmd.Context(), env, configuration)
		}
		if err != nil {
			return err
		}
		p, err := plan.Make(cmd.Context(), s, manifests, namespace, patience)
		if err != nil {
			return err
		}
		err = kit.Print(env.Out, *format, p, func() error { return printLines(env.Out, describePlan(p)) })
		if err == nil && flags.Changed("max-evictions") && len(p.Evict) > limit {
			return Objection{len(p.Evict), limit}
		}
		return err
	}
	return cmd
}
