package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"fairlead.dev/fairlead/internal/chart"
	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/status"
)

// valuesFlags adds the flags that choose the chart's values, and returns the function that reads them.
func valuesFlags(cmd *cobra.Command, env *kit.Env) func() (chart.Values, error) {
	var apis []string
	apisFlag(cmd, &apis)
	flags := cmd.Flags()
	files := flags.StringArrayP("values", "f", nil, "a YAML file of the chart's values, or - for standard input; later ones win")
	settings := flags.StringArray("set", nil, "values as for Helm, such as manager.replicas=3")
	image := flags.String("image", "", "Fairlead's image, as REPOSITORY[:TAG][@DIGEST]")
	hub := flags.Bool("hub", false, "a fleet's hub, in place of a manager of workloads")
	cmd.MarkFlagsMutuallyExclusive("hub", "apis")
	return func() (chart.Values, error) {
		values := chart.Values{}
		for _, file := range *files {
			given, err := readValues(env, file)
			if err != nil {
				return nil, fmt.Errorf("--values %s: %w", file, err)
			}
			values = values.With(given)
		}
		for _, setting := range *settings {
			if err := strvals.ParseInto(setting, values); err != nil {
				return nil, fmt.Errorf("--set %s: %w", setting, err)
			}
		}
		if flags.Changed("apis") {
			values = values.Set("apis", apis)
		}
		if *hub {
			values = values.Set("hub.enabled", true)
		}
		if flags.Changed("image") {
			values = values.Set("image", imageValues(*image))
		}
		return values, nil
	}
}

func readValues(env *kit.Env, file string) (chart.Values, error) {
	read := os.ReadFile
	if file == "-" {
		read = func(string) ([]byte, error) { return io.ReadAll(env.In) }
	}
	text, err := read(file)
	if err != nil {
		return nil, err
	}
	return loader.LoadValues(bytes.NewReader(text))
}

func imageValues(reference string) map[string]any {
	repository, digest, _ := strings.Cut(reference, "@")
	tag := ""
	if colon := strings.LastIndex(repository, ":"); colon > strings.LastIndex(repository, "/") {
		repository, tag = repository[:colon], repository[colon+1:]
	}
	return map[string]any{"repository": repository, "tag": tag, "digest": digest}
}

// releaseNamespace is homeNamespace for a command that reads no kubeconfig.
func releaseNamespace(cmd *cobra.Command) string {
	if flag := cmd.Flag("namespace"); flag.Changed {
		return flag.Value.String()
	}
	return status.DefaultNamespace
}
