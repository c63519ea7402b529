package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"fairlead.dev/fairlead/internal/sandbox/child"
	"fairlead.dev/fairlead/internal/sandbox/folder"
	"fairlead.dev/fairlead/internal/status"
)

// Sandbox is one run of the sandbox program.
type Sandbox struct {
	// Process is nil for a sandbox that the tests did not start.
	*child.Process
	// Dir is the sandbox's folder.
	Dir folder.Path

	output     string
	configFile string         // the manager's --config, if any
	manager    *child.Process // set if the harness runs the manager, in place of the sandbox
	hub        bool
	flags      []string // further flags of the manager
	inFleet    bool
}

// Launch starts the sandbox program in dir with further flags, and stops it
// when the test ends. It does not wait: [Sandbox.Env] does.
func Launch(t *testing.T, dir string, flags ...string) *Sandbox {
	t.Helper()
	s, err := launch(dir, filepath.Join(t.TempDir(), "output"), flags...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.close)
	return s
}

func launch(dir, output string, flags ...string) (*Sandbox, error) {
	if err := noteSources(); err != nil {
		return nil, err
	}
	cmd := exec.Command(filepath.Join(runDir, sandboxProgram), append([]string{"--dir", dir, "--kubernetes=" + os.Getenv("FAIRLEAD_KUBERNETES")}, flags...)...)
	process, err := child.Start("the sandbox", output, cmd)
	return &Sandbox{Process: process, Dir: folder.Path(dir), output: output}, err
}

// launchManaged starts a sandbox in a new folder within parent, with a manager that tests can kill.
func launchManaged(parent, configFile string, flags ...string) (*Sandbox, error) {
	flags = append([]string{"--no-manager", "--no-fsync", "--nodes=0"}, flags...)
	s, err := launch(filepath.Join(parent, "sandbox"), filepath.Join(parent, "output"), flags...)
	if err != nil {
		return nil, err
	}
	s.configFile = configFile
	if err = s.awaitReady(); err == nil {
		err = s.startManager()
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// Output returns what the sandbox program has printed so far.
func (s *Sandbox) Output() string {
	text, err := os.ReadFile(s.output)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

func (s *Sandbox) config() (*rest.Config, error) {
	return clientcmd.BuildConfigFromFlags("", s.Dir.File(folder.Kubeconfig))
}

// crashed says why a process that should be running is not.
func (s *Sandbox) crashed() error {
	var err error
	for _, process := range []*child.Process{s.Process, s.manager} {
		if process != nil {
			err = errors.Join(err, process.Err())
		}
	}
	return err
}

// awaitReady goes by the output, since a killed sandbox leaves its kubeconfig behind.
func (s *Sandbox) awaitReady() error {
	return poll(startLimit, s.crashed, func() error {
		if output := s.Output(); !strings.Contains(output, "Ready in") {
			return fmt.Errorf("the sandbox is not ready: %s", output)
		}
		return nil
	})
}

func (s *Sandbox) managerArgs() []string {
	if s.hub {
		return slices.Concat(s.Dir.ManagerArgs(), hubFlags, s.flags)
	}
	return slices.Concat(s.Dir.ManagerArgs(), []string{"--config=" + s.configFile}, s.flags)
}

func (s *Sandbox) startManager() error {
	if err := s.grant(nil); err != nil {
		return err
	}
	return s.runManager()
}

// runManager starts a manager that has its rights already.
func (s *Sandbox) runManager() error {
	config, err := s.config()
	if err != nil {
		return err
	}
	cmd := exec.Command(filepath.Join(runDir, cliProgram), s.managerArgs()...)
	if s.manager, err = child.Start("the manager", s.Dir.File(folder.ManagerLog), cmd); err != nil {
		return err
	}
	return poll(startLimit, s.crashed, func() error {
		_, err := status.Check(context.Background(), config)
		return err
	})
}

func (s *Sandbox) close() {
	if s.manager != nil {
		s.manager.Stop(os.Kill)
	}
	s.Stop(syscall.SIGTERM)
}

// started is the shared sandbox, if the tests had to start one.
var started *Sandbox

var shared = sync.OnceValues(func() (*Sandbox, error) {
	if dir := os.Getenv("FAIRLEAD_E2E_DIR"); dir != "" {
		return &Sandbox{Dir: folder.Path(dir)}, noteSources()
	}
	parent, err := os.MkdirTemp("", "fairlead-e2e-")
	if err != nil {
		return nil, err
	}
	if started, err = launchManaged(parent, ""); err != nil {
		return nil, errors.Join(err, os.RemoveAll(parent))
	}
	return started, nil
})

func closeShared(keepLogs bool) {
	if started == nil {
		return
	}
	started.close()
	remove := filepath.Dir(string(started.Dir))
	if keepLogs {
		fmt.Println("The shared sandbox's logs are in", started.Dir)
		remove = started.Dir.File(folder.Etcd)
	}
	_ = os.RemoveAll(remove)
}

// KillManager ends the manager with SIGKILL. If the test does not start it
// again, the harness does when the test ends.
func (e *Env) KillManager() {
	e.T.Helper()
	s := e.Sandbox
	if s.manager == nil {
		e.T.Skip("the harness does not run this sandbox's manager")
	}
	s.manager.Stop(os.Kill)
	s.manager = nil
	if s == started || s.inFleet {
		e.T.Cleanup(e.StartManager)
	}
}

// StartManager starts the manager, unless it runs, and waits until it is ready.
func (e *Env) StartManager() {
	e.T.Helper()
	if e.Sandbox.manager == nil {
		e.Must(e.Sandbox.startManager())
	}
}

// Reconfigure restarts a private sandbox's manager with another Configuration,
// given as for [PrivateWith]. It is much quicker than another sandbox.
func (e *Env) Reconfigure(fields string) {
	e.T.Helper()
	if e.Sandbox == started {
		e.T.Fatal("the shared sandbox keeps the default configuration")
	}
	if e.Sandbox.inFleet {
		e.RestartManager("--config=" + writeConfig(e.T, e.T.TempDir(), fields))
		return
	}
	if e.Sandbox.manager != nil {
		e.KillManager()
	}
	e.Sandbox.configFile = writeConfig(e.T, filepath.Dir(string(e.Sandbox.Dir)), fields)
	e.StartManager()
}

func writeConfig(t *testing.T, dir, fields string) string {
	t.Helper()
	if fields == "" {
		return ""
	}
	path := filepath.Join(dir, "config.yaml")
	if err := os.WriteFile(path, []byte("apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n"+fields), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// ManagerLog returns all that the manager has logged.
func (e *Env) ManagerLog() string {
	e.T.Helper()
	text, err := os.ReadFile(e.Sandbox.Dir.File(folder.ManagerLog))
	e.Must(err)
	return string(text)
}
