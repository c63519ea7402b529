package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/agent/daemon"
	"fairlead.dev/fairlead/internal/cli"
	"fairlead.dev/fairlead/internal/insight/snapshot"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/config"
	"fairlead.dev/fairlead/internal/sandbox/child"
	"fairlead.dev/fairlead/internal/sandbox/folder"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/internal/sandbox/plane"
	"fairlead.dev/fairlead/internal/sandbox/volumes"
)

// The first arguments that give this program another role.
const (
	cliRole     = "fairlead"
	clusterRole = "__cluster"
)

// Main runs the program with os.Args and returns its exit code.
func Main(argv []string) int {
	child.ExitWithParent()
	args := argv[1:]
	var err error
	switch {
	case len(args) == 5 && args[0] == clusterRole:
		err = runCluster(plane.Options{Dir: folder.Path(args[1]), NoFsync: args[2] == "true", Hub: args[3] == "true", Programs: args[4], Simulate: simulate})
	case len(args) > 0 && args[0] == cliRole:
		return cli.Main(args[1:])
	case filepath.Base(argv[0]) == cliRole:
		return cli.Main(args)
	default:
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		command := newCommand()
		command.SetArgs(args)
		err = command.ExecuteContext(ctx)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "fairlead-sandbox:", err)
		return 1
	}
	return 0
}

func newCommand() *cobra.Command {
	var o options
	var from string
	command := &cobra.Command{
		Use:   "fairlead-sandbox",
		Short: "Run Fairlead on an embedded Kubernetes with simulated nodes",
		Long: `Run Fairlead on an embedded Kubernetes with simulated nodes, until Ctrl-C.

The control plane is real and listens on loopback only. No container runs.
DIR/kubeconfig appears once everything is ready.

"fairlead-sandbox fairlead ARGS" runs the fairlead command.`,
		Args:         cobra.NoArgs,
		SilenceUsage: true, SilenceErrors: true,
		RunE: func(command *cobra.Command, _ []string) error {
			o.nodesGiven, o.clustersGiven = command.Flags().Changed("nodes"), command.Flags().Changed("clusters")
			switch {
			case o.nodes < 0 || o.nodes > maxNodes:
				return fmt.Errorf("--nodes must be between 0 and %d", maxNodes)
			case o.clusters < 0 || o.clusters > maxClusters:
				return fmt.Errorf("--clusters must be between 0 and %d", maxClusters)
			case len(o.hubFlags) > 0 && o.noManager:
				return errors.New("--hub-flag is for the manager, so it cannot go with --no-manager")
			case o.dir == "" && command.Flags().Changed("dir"):
				return errors.New("--dir is empty: leave it out to use a temporary folder")
			case o.demo && o.noManager:
				return errors.New("--demo needs the manager, so it cannot go with --no-manager")
			case o.demo && from != "":
				return errors.New("--demo needs an empty cluster, so it cannot go with --from")
			case o.config != "" && o.noManager:
				return errors.New("--config is for the manager, so it cannot go with --no-manager")
			}
			if err := checkPrograms(o.kubernetes); err != nil {
				return fmt.Errorf("--kubernetes: %w", err)
			}
			// A mistake in the file is better told now than after Kubernetes has started.
			if _, err := config.Load(o.config); err != nil {
				return fmt.Errorf("--config: %w", err)
			}
			if from != "" {
				var err error
				if o.snapshot, err = snapshot.Load(from); err != nil {
					return fmt.Errorf("--from: %w", err)
				} else if !o.nodesGiven {
					o.nodes = 0
				}
			}
			return run(command.Context(), o, command.OutOrStdout())
		},
	}
	flags := command.Flags()
	flags.StringVar(&o.dir, "dir", "", "keep the state in this folder, or reopen it (default: a temporary one, removed on exit)")
	flags.IntVar(&o.nodes, "nodes", defaultNodes, "simulated nodes to create, each with 64 CPUs, 512 GiB and 8 GPUs")
	flags.IntVar(&o.clusters, "clusters", 0, "run a fleet: a hub and this many members, each with --nodes nodes")
	flags.StringArrayVar(&o.hubFlags, "hub-flag", nil, "a flag for the hub's manager, such as --hub-flag=--failover; it is not kept in --dir")
	flags.StringVar(&o.config, "config", "", "a Kueue Configuration file for the manager; it is not kept in --dir")
	flags.StringVar(&from, "from", "", "start with the nodes, queues and jobs of this snapshot")
	flags.StringVar(&o.kubernetes, "kubernetes", "", "a folder with the kube-apiserver, kube-controller-manager and kube-scheduler to run, on Linux (default: the built-in ones)")
	flags.BoolVar(&o.demo, "demo", false, "submit a few teams' jobs and show them being placed")
	flags.BoolVar(&o.noManager, "no-manager", false, "run Kubernetes alone, without Fairlead")
	flags.BoolVar(&o.noFsync, "no-fsync", false, "do not wait for the disk; a power cut may then damage --dir")
	return command
}

func checkPrograms(dir string) (err error) {
	if dir == "" {
		return nil
	} else if runtime.GOOS != "linux" {
		return errors.New("works only on Linux")
	}
	for _, name := range plane.Programs {
		_, missing := os.Stat(filepath.Join(dir, name))
		err = errors.Join(err, missing)
	}
	return err
}

// runCluster is the child that holds Kubernetes and the simulated nodes.
func runCluster(o plane.Options) (err error) {
	const firstExtraFile = 3
	socket := os.NewFile(firstExtraFile, "listener")
	o.Listener, err = net.FileListener(socket)
	if err := errors.Join(err, socket.Close()); err != nil {
		return err
	}
	return plane.Run(context.Background(), o)
}

func simulate(ctx context.Context, connection *rest.Config) error {
	cluster, err := kube.Connect("sandbox-kubelet", connection, api.NewScheme())
	if err != nil {
		return err
	}
	agents := kubelet.Serve(cluster, kubelet.IsSimulated)
	volumes.Provision(cluster)
	if err := cluster.Start(ctx); err != nil {
		return err
	}
	// The agents wait for kinds that only the manager brings. They fail only when ctx ends.
	go func() { _ = daemon.Start(ctx, agents, daemon.Options{}) }()
	return nil
}

var shellSafe = regexp.MustCompile(`^[\w./@%+:,-]+$`)

func (s *supervisor) shellPath(name string) string {
	path := s.folder.File(name)
	if !shellSafe.MatchString(path) {
		path = "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return path
}

func (s *supervisor) printUsage() {
	s.printf("\nUse the sandbox from another terminal:\n\n  export KUBECONFIG=%s\n", s.shellPath(folder.Kubeconfig))
	own, managed := "kubectl get nodes", "fairlead queues"
	if s.clusters > 0 {
		own, managed = own+" --kubeconfig "+s.shellPath(folder.MemberKubeconfig(s.members[0].name)), "kubectl get clusters"
	}
	if s.printf("  %s\n", own); !s.noManager {
		s.printf("  %s\n", managed)
	}
	s.printf("\nPress Ctrl-C to stop it.\n")
}
