// Package faults reruns end-to-end tests while things go wrong between the
// manager and its API servers. The tests demand their usual end states, and
// package audit checks every stored write on the way. See docs/testing.md.
package faults

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"fairlead.dev/fairlead/internal/sandbox/child"
	"fairlead.dev/fairlead/internal/status"
	"fairlead.dev/fairlead/test/faults/audit"
	"fairlead.dev/fairlead/test/harness"
)

const managerNamespace = status.DefaultNamespace

// Scenario is an end-to-end test on a shared sandbox. It must not rest on
// metrics or counts of writes, run the command line, or kill a manager.
type Scenario = func(*testing.T)

// Choose returns the quick scenarios and, with FAIRLEAD_FAULTS=all, the others too.
func Choose(quick, others []Scenario) []Scenario {
	if os.Getenv("FAIRLEAD_FAULTS") == "all" {
		return append(quick, others...)
	}
	return quick
}

// Storm says what is to go wrong, beside requests and watches.
type Storm struct {
	// Env is on the sandbox whose manager suffers. Its test must not be parallel.
	Env *harness.Env
	// Members are those of a hub, whose calls to them go wrong too.
	Members []*harness.Member
	// Kills is for the manager, and Restarts for the API server.
	Kills, Restarts bool
	// Program replaces the fairlead program.
	Program string
}

// Run runs the scenarios as subtests, and returns the breaches of invariants.
func (s Storm) Run(scenarios ...Scenario) (breaches []string) {
	e, t := s.Env, s.Env.T
	t.Helper()
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("FAIRLEAD_FAULT_SEED"), "1"), 10, 64)
	e.Must(err)
	d := newDice(seed, s.Kills, s.Restarts)
	logged := len(e.ManagerLog())
	k := &keeper{custody: e.TakeCustody(), program: s.Program}
	auditors := []*audit.Auditor{startAuditor(e)}
	for _, m := range s.Members {
		m.Divert(startProxy(m.Env, m.Name, d, nil))
		auditors = append(auditors, startAuditor(m.Env))
	}
	k.start("--server=https://" + startProxy(e, "", d, k.suffer))
	defer k.stop()

	t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
		for _, scenario := range scenarios {
			name := path.Ext(runtime.FuncForPC(reflect.ValueOf(scenario).Pointer()).Name())
			t.Run(strings.TrimPrefix(name[1:], "Test"), func(t *testing.T) {
				t.Cleanup(func() {
					total, _ := d.tally()
					t.Logf("ended after %d faults in all (failed: %t)", total, t.Failed())
				})
				scenario(t)
			})
		}
	})
	// The scenarios have deleted what they made, and the faults go on until it is gone.
	defer func() {
		total, report := d.tally()
		if t.Log(report); total == 0 {
			t.Error("nothing went wrong, so nothing was tested")
		}
		if crash := crashes.FindString(e.ManagerLog()[logged:]); crash != "" {
			t.Errorf("the manager crashed: %s", crash)
		}
		for _, a := range auditors {
			t.Log(a.Summary())
			breaches = append(breaches, a.Breaches()...)
		}
		if t.Failed() && len(breaches) > 0 {
			t.Log(strings.Join(breaches, "\n"))
		}
	}()
	for _, a := range auditors {
		e.Eventually("all that was deleted to be gone", func() error { return a.Leftovers(e.Ctx) })
	}
	return nil
}

var crashes = regexp.MustCompile(`(?s)(panic: |fatal error: ).{0,1000}`)

func startAuditor(e *harness.Env) *audit.Auditor {
	e.T.Helper()
	a, err := audit.Follow(e.T.Context(), e.Sandbox.Dir)
	e.Must(err)
	return a
}

// keeper restarts the manager whenever it ends, as a kubelet would.
type keeper struct {
	custody *harness.Custody
	program string
	tasks   sync.WaitGroup

	mu      sync.Mutex
	manager *child.Process
	stopped bool
}

func (k *keeper) start(flags ...string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.stopped {
		return
	}
	manager, err := k.custody.StartManager(k.program, flags...)
	if err != nil {
		k.custody.Fail(err)
		return
	}
	k.manager = manager
	k.tasks.Go(func() {
		<-manager.Done()
		// It cannot start without an API server.
		k.custody.AwaitCluster()
		k.start(flags...)
	})
}

func (k *keeper) suffer(f fault) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if f != serverRestarts {
		k.manager.Stop(os.Kill)
	} else if !k.stopped {
		k.tasks.Go(func() {
			if err := k.custody.RestartCluster(); err != nil {
				k.custody.Fail(err)
			}
		})
	}
}

func (k *keeper) stop() {
	k.mu.Lock()
	if k.stopped = true; k.manager != nil {
		k.manager.Stop(os.Kill)
	}
	k.mu.Unlock()
	k.tasks.Wait()
}
