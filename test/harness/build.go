package harness

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

const (
	sandboxProgram = "fairlead-sandbox"
	cliProgram     = "fairlead"
	raceReport     = "race"
)

var (
	checkout string // the module's root
	runDir   string // this run's programs
)

// Main is the body of TestMain. It builds the sandbox program, runs the tests
// and returns the exit code.
func Main(m *testing.M) int {
	release, err := build()
	if err != nil {
		fmt.Fprintln(os.Stderr, "building the sandbox:", err)
		return 1
	}
	defer release()
	// A program built with -race then keeps its reports apart from its output. Others ignore this.
	if err := os.Setenv("GORACE", "atexit_sleep_ms=0 log_path="+filepath.Join(runDir, raceReport)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	code := m.Run()
	closeShared(code != 0)
	closeFleet(code != 0)
	reports, _ := filepath.Glob(filepath.Join(runDir, raceReport+".*"))
	for _, report := range reports {
		text, err := os.ReadFile(report)
		fmt.Println("FAIL: the race detector reports:", cmp.Or(string(text), fmt.Sprint(err)))
		code = 1
	}
	return code
}

// build links the program at a lasting path, where Go leaves it alone if it is
// up to date. The run uses hard links to it, which a later build cannot change.
func build() (release func(), err error) {
	// The tests may be in a module of their own.
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "fairlead.dev/fairlead").Output()
	if err != nil {
		return nil, err
	}
	checkout = strings.TrimSpace(string(module))
	dir := filepath.Join(checkout, "bin", "e2e")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	building := flock.New(filepath.Join(dir, "lock"))
	if err := building.Lock(); err != nil {
		return nil, err
	}
	defer func() { _ = building.Unlock() }()
	sweep(dir)

	program := filepath.Join(dir, sandboxProgram)
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-o", program, "./cmd/"+sandboxProgram)
	cmd.Dir = checkout
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, output)
	}
	if runDir, err = os.MkdirTemp(dir, "run-"); err != nil {
		return nil, err
	}
	running := flock.New(filepath.Join(runDir, "lock"))
	release = func() {
		_ = os.RemoveAll(runDir)
		_ = running.Unlock()
	}
	link, command := os.Link, program
	if given := os.Getenv("FAIRLEAD_E2E_PROGRAM"); given != "" {
		link, command = os.Symlink, given
	}
	return release, errors.Join(running.Lock(),
		os.Link(program, filepath.Join(runDir, sandboxProgram)), link(command, filepath.Join(runDir, cliProgram)))
}

// sweep removes the programs of runs that crashed.
func sweep(dir string) {
	runs, _ := filepath.Glob(filepath.Join(dir, "run-*"))
	for _, run := range runs {
		lock := flock.New(filepath.Join(run, "lock"))
		if free, _ := lock.TryLock(); free {
			_ = os.RemoveAll(run)
			_ = lock.Unlock()
		}
	}
}

// noteSources keeps `go test` from reusing a result after the product changed.
// The product is not linked into the tests, but Go also tracks the files and
// folders that a test opens.
var noteSources = sync.OnceValue(func() error {
	_, err := os.ReadFile(filepath.Join(checkout, "go.mod"))
	for _, tree := range []string{"api", "charts", "cmd", "internal"} {
		err = errors.Join(err, filepath.WalkDir(filepath.Join(checkout, tree), func(_ string, _ fs.DirEntry, err error) error { return err }))
	}
	return err
})
