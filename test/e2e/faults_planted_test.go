//go:build planted

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"fairlead.dev/fairlead/test/faults"
	"fairlead.dev/fairlead/test/harness"
)

// plantBug builds the fairlead program with one line replaced. The checkout stays as it is.
func plantBug(e *harness.Env, file, sound, unsound string) (program string) {
	e.T.Helper()
	file, err := filepath.Abs(file)
	e.Must(err)
	source, err := os.ReadFile(file)
	e.Must(err)
	if strings.Count(string(source), sound) != 1 {
		e.T.Fatalf("%s no longer has the line %s", file, sound)
	}
	dir := e.T.TempDir()
	planted, overlay, program := filepath.Join(dir, "planted.go"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "fairlead")
	e.Must(os.WriteFile(planted, []byte(strings.Replace(string(source), sound, unsound, 1)), 0o600))
	replacements, err := json.Marshal(map[string]map[string]string{"Replace": {file: planted}})
	e.Must(err)
	e.Must(os.WriteFile(overlay, replacements, 0o600))
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-overlay", overlay, "-o", program, "../../cmd/fairlead").CombinedOutput(); err != nil {
		e.T.Fatalf("%v\n%s", err, output)
	}
	return program
}

// plantedDrain passes with or without the bug, so only the audit can tell.
func plantedDrain(t *testing.T) {
	const replicas = 4
	r := newCloneRig(t, fmt.Sprint("replicas: ", replicas))
	r.MustApply(pubManifest("", pubSelector+"maxUnavailable: 1"))
	for range 24 {
		first := r.settled(replicas, replicas)
		contendedDrain(r.Env, slices.Clone(first))
		harness.AwaitList(r.Env, "app=web", "to be replaced", func(pods []*corev1.Pod) bool { return len(pods) == replicas && r.survivors(first, pods) == 0 })
	}
}

// The bug lets a disruption through when its debit fails, which it never does on a sound cluster.
func TestFaultsCatchAPlantedBug(t *testing.T) {
	e := harness.New(t)
	const debit = "_, err = l.budgets.UpdateStatus(kube.InLane(ctx, kube.Awaited), fresh)"
	program := plantBug(e, "../../internal/apps/budget/ledger.go", debit, "if "+debit+"; !apierrors.IsConflict(err) { err = nil }")
	breaches := faults.Storm{Env: e, Program: program}.Run(plantedDrain)
	t.Log(strings.Join(breaches, "\n"))
	if !slices.ContainsFunc(breaches, func(breach string) bool { return strings.HasPrefix(breach, "overdrawn budget") }) {
		t.Error("the audit found no overdrawn budget")
	}
}
