package insight

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/insight/snapshot"
)

// SnapshotCommand is `fairlead snapshot`.
func SnapshotCommand(env *kit.Env) *cobra.Command {
	var configuration string
	cmd := &cobra.Command{
		Use:   "snapshot [FILE]",
		Short: "Save a cluster's scheduling state, without Secrets, env values or commands",
		Long:  "Save a cluster's scheduling state to FILE, or print it. Reading rights are enough, and the cluster need not run Fairlead.",
		Args:  cobra.MaximumNArgs(1),
	}
	format := kit.OutputFlag(cmd)
	configFlag(cmd, &configuration)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := take(cmd.Context(), env, configuration)
		if err != nil {
			return err
		}
		var text bytes.Buffer
		if err := kit.Print(&text, *format, s, func() error { return json.NewEncoder(&text).Encode(s) }); err != nil {
			return err
		}
		if len(args) == 0 || args[0] == "-" {
			_, err = text.WriteTo(env.Out)
			return err
		}
		return os.WriteFile(args[0], text.Bytes(), 0o600)
	}
	return cmd
}

func fromFlag(cmd *cobra.Command, from *string) {
	cmd.Flags().StringVar(from, "from", "", "work on this snapshot, and on no cluster")
}

func configFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "config", "", "a Kueue Configuration file, in place of the cluster's")
}

func take(ctx context.Context, env *kit.Env, configuration string) (*snapshot.Snapshot, error) {
	config, err := env.Config()
	if err != nil {
		return nil, err
	}
	var text []byte
	if configuration != "" {
		if text, err = os.ReadFile(configuration); err != nil {
			return nil, fmt.Errorf("--config: %w", err)
		}
	}
	s, err := snapshot.Take(ctx, config, string(text))
	if err != nil {
		return nil, err
	}
	return s, warn(env, s)
}

func load(env *kit.Env, path string) (*snapshot.Snapshot, error) {
	s, err := snapshot.Load(path)
	if err != nil {
		return nil, fmt.Errorf("--from: %w", err)
	}
	return s, warn(env, s)
}

func warn(env *kit.Env, s *snapshot.Snapshot) error {
	lines := make([]string, len(s.Unread))
	for i, what := range s.Unread {
		lines[i] = "warning: could not read " + what
	}
	return printLines(env.Err, lines)
}

// namespaceOf needs no kubeconfig, which someone who has only a snapshot may lack.
func namespaceOf(env *kit.Env) (string, error) {
	namespace, _, err := env.Namespace()
	if clientcmd.IsEmptyConfig(err) {
		return metav1.NamespaceDefault, nil
	}
	return namespace, err
}
