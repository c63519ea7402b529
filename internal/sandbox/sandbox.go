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
	snapshot   *snapshot.Snapshot
	nodes      int
	nodesGiven bool
	demo       bool
	noManager  bool
	noFsync    bool
}

// supervisor holds one running sandbox.
type supervisor struct {
	options
	folder   *folder.Folder
	out      io.Writer
	children []*child.Process
	fail     context.CancelCauseFunc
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
	defer func() { err = errors.Join(err, s.folder.Close()) }()

	running, fail := context.WithCancelCause(ctx)
	s.fail = fail
	err = s.serve(running)
	if cause := context.Cause(running); cause != nil {
		err = cause
	}
	for _, process := range s.children {
		process.Stop(os.Kill) // each is built to resume after a kill at any moment
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (s *supervisor) serve(ctx context.Context) error {
	began := time.Now()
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
	config, err := s.start(ctx)
	if err != nil {
		return err
	}
	s.printf("Ready in %.1f s.\n", time.Since(began).Seconds())
	if err := s.serveDashboard(ctx, config); err != nil {
		return err
	}
	if s.demo {
		// A demo that cannot finish leaves a sandbox worth looking into.
		if err := demo.Run(ctx, config, s.out); err != nil && ctx.Err() == nil {
			s.printf("\nThe demo stopped: %v\n", err)
		}
	}
	if ctx.Err() == nil {
		s.printUsage()
	}
	<-ctx.Done()
	return nil
}

func (s *supervisor) start(ctx context.Context) (*rest.Config, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("not ready after %s", startLimit))
	defer cancel()
	kubeconfig, err := s.startCluster()
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	if err := plane.AwaitReady(ctx, config); err != nil {
		return nil, fmt.Errorf("kube-apiserver: %w. %s", err, child.Tail(s.folder.File(folder.ClusterLog)))
	}
	if !s.noManager {
		args := append([]string{cliRole}, s.folder.ManagerArgs()...)
		if s.config != "" {
			args = append(args, "--config", s.config)
		}
		if err := s.spawn("the manager", folder.ManagerLog, args); err != nil {
			return nil, err
		}
	}
	if err := s.seed(ctx, config); err != nil {
		return nil, err
	}
	if !s.noManager {
		if err := s.await(ctx, folder.ManagerLog, func(ctx context.Context) error {
			_, err := status.Check(ctx, config)
			return err
		}); err != nil {
			return nil, err
		}
	}
	return config, s.folder.Write(folder.Kubeconfig, kubeconfig)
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
	args := []string{clusterRole, string(s.folder.Path), strconv.FormatBool(s.noFsync)}
	return kubeconfig, s.spawn("the cluster", folder.ClusterLog, args, socket)
}

// spawn starts this program again. If that process ends, so does the sandbox.
func (s *supervisor) spawn(name, log string, args []string, files ...*os.File) error {
	self, err := os.Executable()
	if err != nil {
		return err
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
