package harness

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"fairlead.dev/fairlead/internal/sandbox/child"
)

// StartAnotherManager starts a further replica on a private sandbox, until the
// test ends. It returns once that answers admission.
func (e *Env) StartAnotherManager(identity string) *child.Process {
	e.T.Helper()
	log := filepath.Join(e.T.TempDir(), identity+".log")
	cmd := exec.Command(filepath.Join(runDir, cliProgram), append(e.Sandbox.managerArgs(), "--identity", identity)...)
	process, err := child.Start("the manager "+identity, log, cmd)
	e.Must(err)
	e.T.Cleanup(func() {
		if process.Stop(os.Kill); e.T.Failed() {
			e.T.Log(child.Tail(log))
		}
	})
	e.Must(poll(startLimit, process.Err, func() error {
		if text, _ := os.ReadFile(log); !strings.Contains(string(text), "serving admission") {
			return errors.New(identity + " does not serve admission")
		}
		return nil
	}))
	return process
}

// TakeManager hands a private sandbox's manager to the test, which may then stop it in its own way.
func (e *Env) TakeManager() *child.Process {
	process := e.Sandbox.manager
	e.Sandbox.manager = nil
	e.T.Cleanup(func() { process.Stop(os.Kill) })
	return process
}
