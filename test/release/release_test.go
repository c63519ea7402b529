//go:build release

// Package release tries a release as someone who has downloaded it would.
package release

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"fairlead.dev/fairlead/internal/release"
)

const version = "v0.0.1-test"

func TestTheArchiveAloneRunsTheDemo(t *testing.T) {
	out, home := t.TempDir(), t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	run := func(cmd *exec.Cmd) string {
		t.Helper()
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, output)
		}
		return string(output)
	}
	must(release.Build(t.Context(), release.Options{Source: "../..", Out: out, Version: version, Platforms: []string{runtime.GOOS + "/" + runtime.GOARCH}, Progress: io.Discard}))
	verify := exec.Command("sha256sum", "--check", "SHA256SUMS")
	if verify.Dir = out; !strings.Contains(run(verify), "_image.tar: OK") {
		t.Error("the checksums leave out the image")
	}
	chart, err := loader.LoadFile(filepath.Join(out, "fairlead-0.0.1-test.tgz"))
	if must(err); chart.AppVersion() != version || len(chart.Templates) == 0 {
		t.Errorf("the chart is of %s, with %d templates", chart.AppVersion(), len(chart.Templates))
	}
	run(exec.Command("tar", "-C", home, "-xf", filepath.Join(out, "fairlead_"+version+"_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz")))

	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	alone := func(program string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, filepath.Join(home, program), args...)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=" + home}
		return cmd
	}
	sandbox := alone("fairlead-sandbox", "--demo", "--dir", "state")
	output, err := sandbox.StdoutPipe()
	must(err)
	sandbox.Stderr = sandbox.Stdout
	must(sandbox.Start())
	var story strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan() && !strings.Contains(lines.Text(), "Ctrl-C"); {
		story.WriteString(lines.Text() + "\n")
	}
	if strings.Count(story.String(), " completed\n") != 4 {
		t.Fatalf("want four jobs completed:\n%s", &story)
	}
	if status := run(alone("fairlead", "status", "--kubeconfig", "state/kubeconfig")); !strings.Contains(status, version) {
		t.Errorf("the manager is not of this release:\n%s", status)
	}
	must(sandbox.Process.Signal(os.Interrupt))
	must(sandbox.Wait())
}
