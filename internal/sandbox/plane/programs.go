package plane

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Programs are the files that Options.Programs must hold.
var Programs = []string{apiServerProgram, controllersProgram, schedulerProgram}

const (
	apiServerProgram   = "kube-apiserver"
	controllersProgram = "kube-controller-manager"
	schedulerProgram   = "kube-scheduler"
)

// program is a component of another release of Kubernetes, in a process of its own.
func program(o Options, name string, args []string) component {
	return func(ctx context.Context) error {
		cmd := exec.CommandContext(ctx, o.Programs+string(filepath.Separator)+name, args...)
		cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = os.Stdout, os.Stderr, diesWithThread()
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		return cmd.Run()
	}
}
