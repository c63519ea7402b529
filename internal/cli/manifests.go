package cli

import (
	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/printers"

	"fairlead.dev/fairlead/internal/chart"
	"fairlead.dev/fairlead/internal/cli/kit"
)

func manifestsCommand(env *kit.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "manifests",
		Short: "Print the manifests that install Fairlead",
		Long:  "Print the manifests that install Fairlead. It needs no cluster, and the same flags always give the same text.",
		Args:  cobra.NoArgs,
	}
	given := valuesFlags(cmd, env)
	crdsOnly := cmd.Flags().Bool("crds", false, "print only the CustomResourceDefinitions; with --hub, those for the hub's own API server")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		values, err := given()
		if err != nil {
			return err
		}
		if *crdsOnly {
			values = values.Set("crds.install", true).Set("standalone", false).Set("hub.contents", values.Hub())
		}
		objects, err := chart.RenderWithNamespace(releaseNamespace(cmd), values)
		if err != nil {
			return err
		}
		var printer printers.YAMLPrinter
		for _, obj := range objects {
			if *crdsOnly && obj.GetKind() != chart.DefinitionKind {
				continue
			}
			if err := printer.PrintObj(obj, env.Out); err != nil {
				return err
			}
		}
		return nil
	}
	return cmd
}
