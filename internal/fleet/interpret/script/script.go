// Package script runs Lua within limits of time and memory. Nothing bounds what a
// single instruction of the interpreter allocates, or how long a pattern takes to
// match, so scripts run in child processes, which the kernel limits and which can be killed.
package script

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"k8s.io/utils/lru"
)

const (
	// Processes is how many scripts can run at once.
	Processes = 4

	// cpuLimit is processor time, so that a crowded machine fails no script.
	cpuLimit    = time.Second
	memoryLimit = 256 << 20
	resultLimit = 4 << 20
	// backstop is for a process that does not get to run at all.
	backstop = 30 * time.Second

	// asked is the variable that makes a program serve scripts.
	asked = "FAIRLEAD_RUN_SCRIPTS"
	// overtime is the exit code of a process whose script has used up cpuLimit.
	overtime = 3
)

// ErrStopped means that a call was stopped at a limit.
var ErrStopped = errors.New("the script was stopped")

type request struct {
	Source, Function string
	// Arguments is nil if the function is only to be looked for.
	Arguments []json.RawMessage
}

type reply struct {
	Results []json.RawMessage
	Error   string
}

// process serves one call after another.
type process struct {
	command    *exec.Cmd
	input      io.Writer
	output     *json.Decoder
	complaints bytes.Buffer
}

var (
	slots = make(chan struct{}, Processes)
	idle  = make(chan *process, Processes)
	// overruns remembers the calls that hit a limit, so that their retries cost nothing.
	overruns = lru.New(1024)
)

// Check says why source does not run, or does not define function.
func Check(ctx context.Context, source, function string) error {
	_, err := exchange(ctx, request{Source: source, Function: function})
	return err
}

// Call runs source in a fresh state and calls one of its functions. Values go in
// and out as JSON. An empty table that the script made itself is left out.
func Call(ctx context.Context, source, function string, arguments ...any) ([]json.RawMessage, error) {
	r := request{Source: source, Function: function, Arguments: make([]json.RawMessage, len(arguments))}
	for i, argument := range arguments {
		var err error
		if r.Arguments[i], err = json.Marshal(argument); err != nil {
			return nil, err
		}
	}
	return exchange(ctx, r)
}

func exchange(ctx context.Context, r request) ([]json.RawMessage, error) {
	text, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	key := sha256.Sum256(text)
	if why, known := overruns.Get(key); known {
		return nil, errors.New(why.(string)) // not ErrStopped: this call has not run
	}
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	p, err := take()
	if err != nil {
		return nil, fmt.Errorf("starting a process for scripts: %w", err)
	}
	answer, err := p.call(text)
	if err != nil {
		if limit := p.autopsy(); limit != "" {
			err = fmt.Errorf("%w: it %s", ErrStopped, limit)
			overruns.Add(key, err.Error())
			return nil, err
		}
		return nil, fmt.Errorf("the script's process ended (%s): %.200s", p.command.ProcessState, p.complaints.String())
	}
	idle <- p
	if answer.Error != "" {
		return nil, errors.New(answer.Error)
	}
	return answer.Results, nil
}

// take returns an idle process or a new one, which ends when its input does.
func take() (*process, error) {
	select {
	case p := <-idle:
		return p, nil
	default:
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{command: exec.Command(self)}
	p.command.Env = []string{asked + "=1", "GOMAXPROCS=1", "GOTRACEBACK=none", fmt.Sprint("GOMEMLIMIT=", memoryLimit/4)}
	p.command.Stderr = &p.complaints
	if p.input, err = p.command.StdinPipe(); err != nil {
		return nil, err
	}
	output, err := p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.output = json.NewDecoder(output)
	return p, p.command.Start()
}

func (p *process) call(text []byte) (answer reply, err error) {
	defer time.AfterFunc(backstop, func() { _ = p.command.Process.Kill() }).Stop()
	if _, err = p.input.Write(text); err == nil {
		err = p.output.Decode(&answer)
	}
	return answer, err
}

// autopsy ends a process that has failed, and names the limit that it hit, if any.
func (p *process) autopsy() string {
	_ = p.command.Process.Kill() // it has most likely ended
	_ = p.command.Wait()         // the state says how
	switch complaints := p.complaints.Bytes(); {
	case p.command.ProcessState.ExitCode() == overtime:
		return fmt.Sprintf("ran for more than %s", cpuLimit)
	case bytes.Contains(complaints, []byte("memory")), bytes.Contains(complaints, []byte("stack overflow")):
		return fmt.Sprintf("needed more than %d MiB of memory", memoryLimit>>20)
	}
	return ""
}
