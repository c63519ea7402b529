// Package sandbox runs Fairlead on a Kubernetes of its own, with simulated
// nodes. The process that the user starts only supervises: the cluster and the
// manager are each the same program, started again in another role.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"fairlead.dev/fairlead/internal/insight/snapshot"
	"fairlead.dev/fairlead/internal/sandbox/child"
	"fairlead.dev/fairlead/internal/sandbox/demo"
	"fairlead.dev/fairlead/internal/sandbox/folder"
	"fairlead.dev/fairlead/internal/sandbox/plane"
	"fairlead.dev/fairlead/internal/status"
)

// startLimit only turns a hang into an error, so it allows for a very busy machine.
const startLimit = 5 * time.Minute

type options struct {
	dir        string
	config     string
	kubernetes string
	snapshot   *snapshot.Snapshot
	nodes      int
	nodesGiven bool
	demo       bool
	noManager  bool
	noFsync    bool

	clusters      int // 0 for a single cluster, and for a member
	clustersGiven bool
	hubFlags      []string
}

// supervisor holds one running cluster and, if that is a hub, its members.
type supervisor struct {
	options
	folder   *folder.Folder
	out      io.Writer
	children []*child.Process
	fail     context.CancelCauseFunc

	name    string // a member's
	members []*supervisor

	// These are set by start.
	kubeconfig    []byte
	connection    *rest.Config
	formerAddress string
}

// run returns nil when ctx ends, or else why the sandbox cannot go on.
func run(ctx context.Context, o options, out io.Writer) (err error) {
	if o.dir == "" {
		if o.dir, err = os.MkdirTemp("", "fairlead-sandbox-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(o.dir)) }()
		o.noFsync = true
	}
	s := &supervisor{options: o, out: out}
	if s.folder, err = folder.Open(o.dir); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()

	running, fail := context.WithCancelCause(ctx)
	s.fail = fail
	err = s.serve(running)
	if cause := context.Cause(running); cause != nil {
		err = cause
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (s *supervisor) close() error {
	for _, process := range s.children {
		process.Stop(os.Kill) // each is built to resume after a kill at any moment
	}
	var err error
	for _, member := range s.members {
		err = errors.Join(err, member.close())
	}
	return errors.Join(err, s.folder.Close())
}

func (s *supervisor) serve(ctx context.Context) error {
	began := time.Now()
	if err := s.openMembers(); err != nil {
		return err
	}
	if err := s.settleNodeCount(); err != nil {
		return err
	}
	if s.snapshot != nil {
		if err := s.revive(); err != nil {
			return err
		}
	}
	if _, err := os.Stat(s.folder.File(folder.SnapshotConfig)); err == nil && s.config == "" {
		s.config = s.folder.File(folder.SnapshotConfig)
	}
	s.printf("Starting a sandbox in %s\n", s.folder.Path)
	if err := s.startAll(ctx); err != nil {
		return err
	}
	s.printf("Ready in %.1f s.\n", time.Since(began).Seconds())
	if err := s.serveDashboard(ctx, s.connection); err != nil {
		return err
	}
	if s.demo {
		// A demo that cannot finish leaves a sandbox worth looking into.
		if err := demo.Run(ctx, s.connection, s.out); err != nil && ctx.Err() == nil {
			s.printf("\nThe demo stopped: %v\n", err)
		}
	}
	if ctx.Err() == nil {
		s.printUsage()
	}
	<-ctx.Done()
	return nil
}

func (s *supervisor) start(ctx context.Context) (err error) {
	s.formerAddress = "https://" + net.JoinHostPort(plane.Loopback, strconv.Itoa(s.folder.Record.Port))
	if s.kubeconfig, err = s.startCluster(); err != nil {
		return err
	}
	if s.connection, err = clientcmd.RESTConfigFromKubeConfig(s.kubeconfig); err != nil {
		return err
	}
	s.connection.QPS = -1
	if err := plane.AwaitReady(ctx, s.connection); err != nil {
		return fmt.Errorf("kube-apiserver: %w. %s", err, child.Tail(s.folder.File(folder.ClusterLog)))
	}
	if !s.noManager {
		if err := s.grant(ctx); err != nil {
			return fmt.Errorf("granting the manager its rights: %w", err)
		}
		if err := s.spawn("the manager", folder.ManagerLog, s.managerArgs()); err != nil {
			return err
		}
	}
	seed := s.seed
	if s.clusters > 0 {
		seed = seedHub
	}
	if err := seed(ctx, s.connection); err != nil || s.noManager {
		return err
	}
	return s.await(ctx, folder.ManagerLog, func(ctx context.Context) error {
		_, err := status.Check(ctx, s.connection)
		return err
	})
}

func (s *supervisor) managerArgs() []string {
	args := append([]string{cliRole}, s.folder.ManagerArgs()...)
	if s.clusters > 0 {
		return append(append(args, "--hub"), s.hubFlags...)
	} else if s.config != "" {
		return append(args, "--config", s.config)
	}
	return args
}

// startCluster returns the administrator's kubeconfig. The port is opened here
// and handed down, so no other program can take it in between.
func (s *supervisor) startCluster() ([]byte, error) {
	address := &net.TCPAddr{IP: net.ParseIP(plane.Loopback), Port: s.folder.Record.Port}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil && address.Port != 0 {
		address.Port = 0
		listener, err = net.ListenTCP("tcp", address)
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = listener.Close() }()
	socket, err := listener.File()
	if err != nil {
		return nil, err
	}
	defer func() { _ = socket.Close() }()
	s.folder.Record.Port = listener.Addr().(*net.TCPAddr).Port
	if err := s.folder.Save(); err != nil {
		return nil, err
	}
	kubeconfig, err := plane.Issue(s.folder.Path, listener.Addr())
	if err != nil {
		return nil, err
	}
	args := []string{clusterRole, string(s.folder.Path), strconv.FormatBool(s.noFsync), strconv.FormatBool(s.clusters > 0), s.kubernetes}
	return kubeconfig, s.spawn("the cluster", folder.ClusterLog, args, socket)
}

// spawn starts this program again. If that process ends, so does the sandbox.
func (s *supervisor) spawn(name, log string, args []string, files ...*os.File) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if s.name != "" {
		name += " of " + s.name
	}
	cmd := exec.Command(self, args...)
	cmd.ExtraFiles = files
	process, err := child.Start(name, s.folder.File(log), cmd)
	if err != nil {
		return err
	}
	s.children = append(s.children, process)
	go func() {
		<-process.Done()
		s.fail(process.Err())
	}()
	return nil
}

// await repeats check until it passes. log is where to look if it never does.
func (s *supervisor) await(ctx context.Context, log string, check func(context.Context) error) error {
	var last error
	if wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		last = check(ctx)
		return last == nil, nil
	}) != nil {
		return fmt.Errorf("%w: %w. %s", context.Cause(ctx), last, child.Tail(s.folder.File(log)))
	}
	return nil
}

func (s *supervisor) printf(format string, args ...any) { _, _ = fmt.Fprintf(s.out, format, args...) }
