package cli

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/schema"
)

func schemaCommand(env *kit.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Print the OpenAPI that kustomize needs, or JSON Schemas for editors",
		Long: `Print the OpenAPI document by which kustomize merges the pod templates in Fairlead's kinds.
Name the file in a kustomization's openapi.path. No cluster is needed.`,
		Args: cobra.NoArgs,
	}
	editors := cmd.Flags().Bool("json-schema", false, "print one JSON Schema for all the kinds instead")
	dir := cmd.Flags().String("dir", "", "write a JSON Schema for each kind instead, as DIR/GROUP/kind_version.json")
	format := kit.OutputFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("dir", "output")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *format == "" {
			*format = "json"
		}
		switch {
		case cmd.Flags().Changed("dir"):
			return writeSchemas(*dir)
		case *editors:
			return kit.Print(env.Out, *format, schema.ForEditors(schema.Kinds()...), nil)
		}
		return kit.Print(env.Out, *format, schema.ForKustomize(), nil)
	}
	return cmd
}

func writeSchemas(dir string) error {
	if dir == "" {
		return errors.New("--dir is empty")
	}
	for _, kind := range schema.Kinds() {
		text, err := json.MarshalIndent(schema.ForEditors(kind), "", "  ")
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Join(dir, kind.Group), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, kind.Group, strings.ToLower(kind.Kind)+"_"+kind.Version+".json"), append(text, '\n'), 0o644); err != nil {
			return err
		}
	}
	return nil
}
