package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/klog/v2"

	"fairlead.dev/fairlead/internal/cli/kit"
	"fairlead.dev/fairlead/internal/fleet/settings"
	"fairlead.dev/fairlead/internal/manager"
	"fairlead.dev/fairlead/internal/status"
)

func managerCommand(env *kit.Env) *cobra.Command {
	options := manager.Options{Fleet: settings.Default()}
	hubFlags := options.Fleet.Flags()
	var startLogging func() error
	cmd := &cobra.Command{
		Use:   "manager",
		Short: "Run the controllers, the scheduler and the admission webhooks",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := startLogging(); err != nil {
				return err
			}
			if err := checkHubFlags(options, hubFlags); err != nil {
				return err
			}
			config, err := env.Config()
			if err != nil {
				return err
			}
			if options.Namespace, err = homeNamespace(env); err != nil {
				return err
			}
			if os.Getenv("GOGC") == "" {
				// Most of the heap is a cache that stays, so Go's default of doubling it wastes much.
				debug.SetGCPercent(40)
			}
			hubFlags.VisitAll(func(flag *pflag.Flag) {
				if flag.Changed {
					options.FleetFlags = append(options.FleetFlags, flag.Name)
				}
			})
			if err = manager.Run(cmd.Context(), config, options); errors.Is(err, manager.ErrStartAnew) {
				return startAnew()
			}
			return err
		},
	}
	apisFlag(cmd, &options.APIs)
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Takeover, "takeover", nil, "APIs that are still their upstreams': wait for their takeover, and serve the others meanwhile")
	flags.StringVar(&options.Config, "config", "", "a Kueue Configuration file, or the ConfigMap that holds one")
	flags.StringToStringVar(&options.KruiseGates, "kruise-gates", nil, "OpenKruise feature gates that change what manifests do, as Name=true,...")
	flags.BoolVar(&options.Standalone, "standalone", false, "run outside the cluster: install the CRDs and point the webhooks at a loopback port")
	flags.StringVar(&options.Identity, "identity", "", "name in the leader election, which no other running manager may have (default: host name and a random suffix)")
	flags.StringVar(&options.WebhookAddress, "webhook-address", "", "where to serve admission (default :9443; standalone, a free loopback port)")
	flags.StringVar(&options.MetricsAddress, "metrics-address", "", "where to serve /metrics, /healthz and /readyz (default :8080; standalone, a free loopback port)")
	flags.StringVar(&options.CertificateSecret, "certificate-secret", "", "a Secret with tls.crt, tls.key and ca.crt that another program renews (default: the manager issues its own)")
	flags.BoolVar(&options.Profiling, "profiling", false, "also serve /debug/pprof on the metrics address")
	startLogging = loggingFlags(cmd, env)
	flags.BoolVar(&options.Hub, "hub", false, "run a fleet's hub: serve Karmada's API, and no workloads")
	flags.AddFlagSet(hubFlags)
	cmd.MarkFlagsMutuallyExclusive("standalone", "certificate-secret")
	for _, name := range []string{"apis", "config", "kruise-gates"} {
		cmd.MarkFlagsMutuallyExclusive("hub", name)
	}
	return cmd
}

// startAnew keeps the process, so that no kubelet counts a restart or delays one.
func startAnew() error {
	slog.Info("starting anew", "cause", manager.ErrStartAnew)
	program, err := os.Executable()
	if err != nil {
		return err
	}
	return syscall.Exec(program, os.Args, os.Environ())
}

func checkHubFlags(options manager.Options, hubFlags *pflag.FlagSet) error {
	err := options.Fleet.Validate()
	hubFlags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && !options.Hub {
			err = fmt.Errorf("--%s is a setting of a hub: add --hub", flag.Name)
		}
	})
	return err
}

func apisFlag(cmd *cobra.Command, apis *[]string) {
	cmd.Flags().StringSliceVar(apis, "apis", manager.APINames(), "the APIs to serve, from "+strings.Join(manager.APINames(), ", "))
}

// homeNamespace is where the manager keeps its Lease and certificates. The
// kubeconfig's own namespace does not count: managers started from different
// contexts must meet at one Lease.
func homeNamespace(env *kit.Env) (string, error) {
	namespace, explicit, err := env.Namespace()
	if !explicit {
		namespace = status.DefaultNamespace
	}
	return namespace, err
}

// loggingFlags adds the flags of a long-running command, and returns the function that heeds them.
func loggingFlags(cmd *cobra.Command, env *kit.Env) func() error {
	level := cmd.Flags().String("log-level", "info", "debug, info, warn or error")
	format := cmd.Flags().String("log-format", "json", "json or text")
	return func() error { return logTo(env, *level, *format) }
}

func logTo(env *kit.Env, level, format string) error {
	var threshold slog.Level
	if err := threshold.UnmarshalText([]byte(level)); err != nil {
		return fmt.Errorf("--log-level: %w", err)
	}
	options := &slog.HandlerOptions{Level: threshold}
	switch format {
	case "json":
		slog.SetDefault(slog.New(slog.NewJSONHandler(env.Err, options)))
	case "text":
		slog.SetDefault(slog.New(slog.NewTextHandler(env.Err, options)))
	default:
		return errors.New("--log-format: must be json or text")
	}
	klog.SetSlogLogger(slog.Default())
	return nil
}
