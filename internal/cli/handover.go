package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/handover"
	"fairlead.dev/fairlead/internal/handover/upstream"
)

// errFindings ends the command with the status 2.
var errFindings = errors.New("nothing was changed")

// direction is one way that an API can move.
type direction struct {
	survey func(context.Context, handover.Options) (*handover.Handover, error)
	move   func(*handover.Handover, context.Context) error
	// done takes the API's name.
	done string
}

func takeoverCommand(env *kit.Env) *cobra.Command {
	var options handover.Options
	cmd := &cobra.Command{
		Use:       "takeover API",
		Short:     "Move kruise, volcano, kueue or karmada from its upstream to Fairlead",
		ValidArgs: []string{upstream.Kruise, upstream.Volcano, upstream.Kueue, upstream.Karmada},
	}
	host := &genericclioptions.ConfigFlags{
		KubeConfig: cmd.Flags().String("host-kubeconfig", "", "for karmada, the kubeconfig of the cluster in which its programs run"),
		Context:    cmd.Flags().String("host-context", "", "for karmada, the context of that cluster"),
	}
	cmd.Flags().StringVar(&options.HostNamespace, "host-namespace", "karmada-system", "for karmada, its namespace in that cluster")
	cmd.Flags().BoolVar(&options.WithoutManager, "without-manager", false, "go on although no manager is waiting; nothing serves the API until one starts")
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		if *host.KubeConfig != "" || *host.Context != "" {
			options.Host, err = host.ToRESTConfig()
		}
		return err
	}
	return direction{handover.SurveyTakeover, (*handover.Handover).TakeOver, "%s is Fairlead's."}.command(env, cmd, &options)
}

func handbackCommand(env *kit.Env) *cobra.Command {
	return direction{handover.SurveyHandback, (*handover.Handover).HandBack, "%s is its upstream's."}.command(env, &cobra.Command{
		Use:       "handback API",
		Short:     "Move kruise, volcano or kueue from Fairlead back to its upstream",
		ValidArgs: []string{upstream.Kruise, upstream.Volcano, upstream.Kueue},
	}, &handover.Options{})
}

func (d direction) command(env *kit.Env, cmd *cobra.Command, options *handover.Options) *cobra.Command {
	dryRun := cmd.Flags().Bool("dry-run", false, "only list what is in use and would be refused or treated differently")
	force := cmd.Flags().Bool("force", false, "accept what would be refused")
	cmd.Flags().DurationVar(&options.Timeout, "timeout", 5*time.Minute, "how long to wait at each step")
	format := kit.OutputFlag(cmd)
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		options.API, options.Progress = args[0], func(step string) { _, _ = fmt.Fprintln(env.Err, step) }
		if options.Timeout <= 0 {
			return errors.New("--timeout: must be positive")
		}
		if options.Cluster, err = env.Config(); err != nil {
			return err
		}
		if options.Namespace, err = homeNamespace(env); err != nil {
			return err
		}
		h, err := d.survey(cmd.Context(), *options)
		if err != nil {
			return err
		}
		findings := h.Findings()
		if err := kit.Print(env.Out, *format, findings, func() error { return printFindings(env, findings) }); err != nil {
			return err
		}
		has := func(v handover.Verdict) bool {
			return slices.ContainsFunc(findings, func(f handover.Finding) bool { return f.Verdict == v })
		}
		switch {
		case has(handover.Blocks):
			return fmt.Errorf("%w: first mend what blocks", errFindings)
		case has(handover.Refused) && !*force:
			return fmt.Errorf("%w: mend what would be refused, or accept it with --force", errFindings)
		case *dryRun:
			return nil
		}
		if err := d.move(h, cmd.Context()); err != nil {
			return err
		}
		_, err = fmt.Fprintf(env.Err, d.done+"\n", options.API)
		return err
	}
	return cmd
}

func printFindings(env *kit.Env, findings []handover.Finding) error {
	if len(findings) == 0 {
		_, err := fmt.Fprintln(env.Out, "Nothing in use would be refused or treated differently.")
		return err
	}
	rows := [][]string{{"VERDICT", "OBJECT", "FIELD", "WHY"}}
	for _, f := range findings {
		rows = append(rows, []string{string(f.Verdict), f.Object, f.Field, f.Message})
	}
	return kit.Table(env.Out, rows)
}
