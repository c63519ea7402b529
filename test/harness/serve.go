package harness

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"fairlead.dev/fairlead/internal/sandbox/child"
)

var dashboardLine = regexp.MustCompile(`Dashboard: (http://\S+)\n`)

// Dashboard runs "fairlead ui" as the test's user until the test ends, and returns its address.
func (e *Env) Dashboard(flags ...string) string {
	e.T.Helper()
	output := filepath.Join(e.T.TempDir(), "output")
	process, err := child.Start("the dashboard", output, exec.Command(filepath.Join(runDir, cliProgram), append([]string{"ui", "--kubeconfig", e.Kubeconfig}, flags...)...))
	e.Must(err)
	e.T.Cleanup(func() { process.Stop(os.Kill) })
	return e.DashboardOf(&Sandbox{output: output})
}

// DashboardOf returns the address that a sandbox prints.
func (e *Env) DashboardOf(s *Sandbox) (address string) {
	e.T.Helper()
	e.Eventually("the dashboard's address", func() error {
		match := dashboardLine.FindStringSubmatch(s.Output())
		if match == nil {
			return errors.New(s.Output())
		}
		address = match[1]
		return nil
	})
	return address
}
