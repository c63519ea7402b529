package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/handover"
	"fairlead.dev/fairlead/internal/install"
	"fairlead.dev/fairlead/internal/install/hub"
)

// onSite gives a command its --timeout, and runs it against the release's namespace.
func onSite(cmd *cobra.Command, env *kit.Env, run func(context.Context, *install.Site) error) *cobra.Command {
	timeout := cmd.Flags().Duration("timeout", 10*time.Minute, "how long it may take; it can be run again")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := env.Config()
		if err != nil {
			return err
		}
		site, err := install.At(config, releaseNamespace(cmd))
		if err != nil {
			return err
		}
		site.Out = env.Out
		ctx, cancel := context.WithTimeout(cmd.Context(), *timeout)
		defer cancel()
		return run(ctx, site)
	}
	return cmd
}

func installCommand(env *kit.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install Fairlead in a cluster, or upgrade it",
		Long:  "Install Fairlead in a cluster, or upgrade it. Values that are not given stay as the last install had them.",
		Args:  cobra.NoArgs,
	}
	given := valuesFlags(cmd, env)
	reset := cmd.Flags().Bool("reset-values", false, "start from the chart's defaults, not from the last install's values")
	await := cmd.Flags().Bool("wait", true, "wait until Fairlead is ready")
	return onSite(cmd, env, func(ctx context.Context, site *install.Site) error {
		values, err := given()
		if err != nil {
			return err
		}
		if !*reset {
			former, err := site.Values(ctx, values.Hub())
			if err != nil {
				return err
			}
			values = former.With(values)
		}
		if err = site.Install(ctx, values, *await); err == nil && *await {
			_, err = fmt.Fprintln(env.Out, "Fairlead is ready.")
		}
		return err
	})
}

func uninstallCommand(env *kit.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove Fairlead from a cluster, and keep its CRDs and your objects",
		Args:  cobra.NoArgs,
	}
	flags := cmd.Flags()
	purge := flags.Bool("purge", false, "also delete the CRDs, unless any has objects")
	apis := flags.StringSlice("apis", nil, "only clear up after these APIs, which Fairlead no longer serves")
	isHub := flags.Bool("hub", false, "remove a hub's pods, and keep its volumes")
	letGo := flags.StringSlice("let-go", nil, "stop the managers of these APIs and clear up after them, for Helm to delete the rest")
	flags.Lookup("let-go").Hidden = true
	cmd.MarkFlagsMutuallyExclusive("hub", "apis", "let-go")
	cmd.MarkFlagsMutuallyExclusive("hub", "purge", "let-go")
	return onSite(cmd, env, func(ctx context.Context, site *install.Site) (err error) {
		switch {
		case *isHub:
			return site.UninstallHub(ctx)
		case flags.Changed("let-go"):
			return site.LetGoForHelm(ctx, *letGo)
		case flags.Changed("apis"):
			err = site.UninstallAPIs(ctx, *apis, *purge)
		default:
			err = site.Uninstall(ctx, *purge)
		}
		if err != nil || !*purge {
			return err
		}
		config, err := env.Config()
		if err != nil {
			return err
		}
		return handover.ForgetPurged(ctx, config)
	})
}

// prepareHubCommand is the first container of a hub's pods.
func prepareHubCommand(env *kit.Env) *cobra.Command {
	var options hub.Options
	cmd := &cobra.Command{Use: "prepare-hub PART", Hidden: true, ValidArgs: hub.Parts, Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs)}
	cmd.Flags().StringVar(&options.Dir, "dir", "", "where to write the pod's certificates")
	cmd.Flags().StringVar(&options.Endpoint, "endpoint", "", "the hub's URL for people")
	values := cmd.Flags().String("values", "{}", "values for the hub's contents, as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Part, options.Namespace = args[0], releaseNamespace(cmd)
		if err := json.Unmarshal([]byte(*values), &options.Values); err != nil {
			return fmt.Errorf("--values: %w", err)
		}
		host, err := env.Connect()
		if err != nil {
			return err
		}
		return hub.Prepare(cmd.Context(), host, options)
	}
	return cmd
}
