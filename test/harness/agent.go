package harness

import (
	"os"
	"os/exec"
	"path/filepath"

	"fairlead.dev/fairlead/internal/sandbox/child"
)

// StartAgent runs `fairlead agent` until the test ends. The node should be one
// that the sandbox leaves without an agent.
func (e *Env) StartAgent(kubeconfig, node, runtimeEndpoint string) *child.Process {
	e.T.Helper()
	log := filepath.Join(e.T.TempDir(), "agent.log")
	cmd := exec.Command(filepath.Join(runDir, cliProgram), "agent", "--kubeconfig", kubeconfig, "--node", node, "--runtime-endpoint", runtimeEndpoint)
	process, err := child.Start("the agent", log, cmd)
	e.Must(err)
	e.T.Cleanup(func() {
		if process.Stop(os.Kill); e.T.Failed() {
			e.T.Log(child.Tail(log))
		}
	})
	return process
}
