package harness

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
)

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// CLI runs the fairlead command as the test's user, in the test's namespace.
func (e *Env) CLI(args ...string) Result {
	e.T.Helper()
	return e.CLIWithInput("", args...)
}

// CLIWithInput is CLI with text on standard input.
func (e *Env) CLIWithInput(input string, args ...string) Result {
	e.T.Helper()
	ctx, cancel := context.WithTimeout(e.Ctx, waitLimit)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, filepath.Join(runDir, cliProgram), args...)
	cmd.Env = append(cmd.Environ(), "KUBECONFIG="+e.Kubeconfig, "KUBECACHEDIR="+filepath.Dir(e.Kubeconfig))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		e.T.Fatalf("fairlead %q: %v\n%s%s", args, errors.Join(err, ctx.Err()), &stdout, &stderr)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// MustCLI is CLI for a command that should succeed. It returns standard output.
func (e *Env) MustCLI(args ...string) string {
	e.T.Helper()
	result := e.CLI(args...)
	if result.Code != 0 {
		e.T.Fatalf("fairlead %q exited with %d:\n%s%s", args, result.Code, result.Stdout, result.Stderr)
	}
	return result.Stdout
}
