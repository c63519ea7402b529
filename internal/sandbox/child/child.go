// Package child runs processes that cannot outlive their parent, however the
// parent ends.
package child

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// lifeline tells a process that its standard input is a pipe that only its
// parent holds open.
const lifeline = "FAIRLEAD_SANDBOX_LIFELINE"

const tailLines = 25

// ExitWithParent ends this process when the one that started it is gone. It
// does nothing unless Start started this process.
func ExitWithParent() {
	if os.Getenv(lifeline) == "" {
		return
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
}

// Process is a running program, or one that has ended.
type Process struct {
	name string
	Log  string // the file that has its output
	cmd  *exec.Cmd
	done chan struct{}
}

// Start runs cmd, whose program must call ExitWithParent, and appends its
// output to the file log. name is what errors call it.
func Start(name, log string, cmd *exec.Cmd) (*Process, error) {
	output, err := os.OpenFile(log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = output.Close() }()
	if _, err := cmd.StdinPipe(); err != nil {
		return nil, err
	}
	cmd.Stdout, cmd.Stderr = output, output
	cmd.Env = append(cmd.Environ(), lifeline+"=1")
	// In a group of its own it does not hear Ctrl-C, which would look like a crash.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting %s: %w", name, err)
	}
	p := &Process{name: name, Log: log, cmd: cmd, done: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // the outcome is in cmd.ProcessState
		close(p.done)
	}()
	return p, nil
}

// Pid returns the process's id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Done is closed once the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Stop sends signal, waits for the process to end and returns its exit code,
// which is -1 if a signal ended it.
func (p *Process) Stop(signal os.Signal) int {
	_ = p.cmd.Process.Signal(signal) // fails only if it has already ended
	<-p.done
	return p.cmd.ProcessState.ExitCode()
}

// Err is nil while the process runs. Afterwards it says how the process ended
// and what it logged last.
func (p *Process) Err() error {
	select {
	case <-p.done:
		return fmt.Errorf("%s stopped (%s). %s", p.name, p.cmd.ProcessState, Tail(p.Log))
	default:
		return nil
	}
}

// Tail quotes the last lines of a log file.
func Tail(log string) string {
	text, err := os.ReadFile(log)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return fmt.Sprintf("The end of %s:\n  %s", log, strings.Join(lines[max(0, len(lines)-tailLines):], "\n  "))
}
