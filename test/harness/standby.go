package harness

import (
	"os"
	"os/exec"
	"path/filepath"

	"fairlead.dev/fairlead/internal/sandbox/child"
)

// StartAnotherManager starts a further replica on a private sandbox, until the test ends.
func (e *Env) StartAnotherManager(identity string) *child.Process {
	e.T.Helper()
	cmd := exec.Command(filepath.Join(runDir, cliProgram), append(e.Sandbox.managerArgs(), "--identity", identity)...)
	process, err := child.Start("the manager "+identity, filepath.Join(e.T.TempDir(), identity+".log"), cmd)
	e.Must(err)
	e.T.Cleanup(func() { process.Stop(os.Kill) })
	return process
}
