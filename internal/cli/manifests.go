package cli

import (
	"errors"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/printers"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/manager"
	"fairlead.dev/fairlead/internal/status"
)

func manifestsCommand(env *kit.Env) *cobra.Command {
	var apis []string
	var crdsOnly, hub bool
	cmd := &cobra.Command{
		Use:   "manifests --crds",
		Short: "Print Fairlead's CustomResourceDefinitions as YAML",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !crdsOnly {
				return errors.New("this release has manifests for its CRDs only: add --crds")
			}
			namespace := status.DefaultNamespace
			if flag := cmd.Flag("namespace"); flag.Changed {
				namespace = flag.Value.String()
			}
			definitions, err := manager.CRDs(apis, namespace)
			if err != nil {
				return err
			}
			if hub {
				definitions = manager.HubCRDs(namespace)
			}
			var printer printers.YAMLPrinter
			for _, crd := range definitions {
				fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(crd)
				if err != nil {
					return err
				}
				delete(fields, "status")
				if err := printer.PrintObj(&unstructured.Unstructured{Object: fields}, env.Out); err != nil {
					return err
				}
			}
			return nil
		},
	}
	apisFlag(cmd, &apis)
	cmd.Flags().BoolVar(&crdsOnly, "crds", false, "print the CustomResourceDefinitions")
	cmd.Flags().BoolVar(&hub, "hub", false, "print those of a fleet's hub")
	cmd.MarkFlagsMutuallyExclusive("hub", "apis")
	return cmd
}
