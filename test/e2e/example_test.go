package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"fairlead.dev/fairlead/test/harness"
)

func TestTheExampleProgramRuns(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	e.Nodes(1)
	cmd := exec.CommandContext(t.Context(), "go", "run", "../../examples/submit")
	cmd.Env = append(os.Environ(), "KUBECONFIG="+e.Kubeconfig)
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "2 pods run in the queue default") {
		t.Errorf("%v\n%s", err, output)
	}
}
