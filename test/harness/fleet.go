package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	cluster "fairlead.dev/fairlead/api/cluster.karmada.io/v1alpha1"
	"fairlead.dev/fairlead/internal/sandbox/child"
	"fairlead.dev/fairlead/internal/sandbox/folder"
)

const fleetSize = 3

// QuickProbes are the flags by which the fleet's hub, or an agent, judges a member within seconds.
var QuickProbes = []string{"--cluster-status-update-frequency=1s", "--cluster-failure-threshold=3s", "--cluster-success-threshold=1s"}

var hubFlags = append([]string{"--hub", "--agent-grace=6s"}, QuickProbes...)

// Fleet is one test's namespace on the hub, and the same name in each member.
type Fleet struct {
	*Env
	// Members are member1, member2 and member3.
	Members []*Member
}

// Member is a test's place in a member, reached directly whatever the state of the relay.
type Member struct {
	*Env
	Name string
	// Relayed is an administrator's kubeconfig that goes through the relay, as the hub does.
	Relayed string

	hub   *Env
	relay *relay
}

// NewFleet returns a fresh namespace on the shared hub, which the hub has yet to propagate.
func NewFleet(t *testing.T) *Fleet {
	t.Helper()
	f := visitFleet(t)
	f.createNamespace(metav1.ObjectMeta{Name: f.Namespace})
	return f
}

// NewWorkers returns a fresh namespace in each member, of which the hub knows nothing.
func NewWorkers(t *testing.T) []*Member {
	t.Helper()
	f := visitFleet(t)
	for _, m := range f.Members {
		m.createNamespace(metav1.ObjectMeta{Name: m.Namespace})
	}
	return f.Members
}

func visitFleet(t *testing.T) *Fleet {
	t.Helper()
	running, err := sharedFleet()
	if err != nil {
		t.Fatal(err)
	}
	name := uniqueName(t)
	f := &Fleet{Env: running.hub.visit(t, name)}
	for _, site := range running.members {
		m := &Member{Env: site.visit(t, name), Name: site.name, Relayed: site.relayed, hub: f.Env, relay: site.relay}
		f.Members = append(f.Members, m)
		t.Cleanup(m.tidy)
	}
	t.Cleanup(f.tidy)
	return f
}

// CutOff closes every connection through the relay, and refuses new ones.
func (m *Member) CutOff() { m.impair(link{cut: true}) }

// Hang keeps connections through the relay open, and carries nothing.
func (m *Member) Hang() { m.impair(link{hung: true}) }

// Slow delays all that goes through the relay, in each direction.
func (m *Member) Slow(delay time.Duration) { m.impair(link{delay: delay}) }

// Divert sends what the hub says to the member to a proxy at address.
func (m *Member) Divert(address string) { m.impair(link{via: address}) }

func (m *Member) impair(l link) {
	m.relay.set(l)
	m.T.Cleanup(m.Restore)
}

// Restore mends the relay, and waits until the hub can place on the member.
func (m *Member) Restore() {
	m.T.Helper()
	m.relay.set(link{})
	if m.hub.Sandbox.manager != nil {
		m.AwaitReady(true)
	}
}

// AwaitReady returns the member's Cluster once its Ready condition, and the taints that go with it, say so.
func (m *Member) AwaitReady(ready bool) *cluster.Cluster {
	m.T.Helper()
	return Await(m.hub, m.Name, fmt.Sprintf("to have Ready=%t", ready), func(c *cluster.Cluster) bool {
		tainted := false
		for _, taint := range c.Spec.Taints {
			tainted = tainted || taint.Key == cluster.TaintNotReady || taint.Key == cluster.TaintUnreachable
		}
		return c.Ready() == ready && tainted != ready
	})
}

// RestartManager kills the manager and starts it with further flags, which last until the test ends.
func (e *Env) RestartManager(flags ...string) {
	e.T.Helper()
	s := e.Sandbox
	restart := func(flags []string) {
		if s.manager != nil {
			s.manager.Stop(os.Kill)
		}
		if !slices.Equal(s.flags, flags) {
			s.flags = flags
			e.Must(s.grant(nil))
		}
		e.Must(s.runManager())
	}
	if len(flags) > 0 {
		e.T.Cleanup(func() {
			if s.flags != nil {
				restart(nil)
			}
		})
	}
	restart(flags)
}

// Background runs the fairlead command as the test's user, until it is stopped or the test ends.
func (e *Env) Background(args ...string) *child.Process {
	e.T.Helper()
	log := filepath.Join(e.T.TempDir(), "log")
	process, err := child.Start("fairlead "+args[0], log, exec.Command(filepath.Join(runDir, cliProgram), slices.Concat(args, []string{"--kubeconfig", e.Kubeconfig})...))
	e.Must(err)
	e.T.Cleanup(func() {
		if process.Stop(os.Kill); e.T.Failed() {
			e.T.Log(child.Tail(log))
		}
	})
	return process
}

type runningFleet struct {
	scratch string
	lock    *flock.Flock
	hub     *Sandbox
	members []*memberSite
}

type memberSite struct {
	*Sandbox
	name, relayed string
	relay         *relay
}

var startedFleet *runningFleet

var sharedFleet = sync.OnceValues(func() (*runningFleet, error) {
	scratch, err := os.MkdirTemp("", "fairlead-fleet-")
	if err != nil {
		return nil, err
	}
	startedFleet = &runningFleet{scratch: scratch}
	if err := startedFleet.startPlanes(); err != nil {
		return nil, err
	}
	return startedFleet, startedFleet.startFairlead()
})

func (f *runningFleet) startPlanes() (err error) {
	if dir := os.Getenv("FAIRLEAD_FLEET_DIR"); dir != "" {
		// A cluster has room for one manager, so runs take turns.
		f.hub, f.lock = &Sandbox{Dir: folder.Path(dir)}, flock.New(filepath.Join(dir, "tests.lock"))
		return errors.Join(noteSources(), f.lock.Lock())
	}
	f.hub, err = launch(filepath.Join(f.scratch, "sandbox"), filepath.Join(f.scratch, "output"), "--no-manager", "--no-fsync", "--nodes=2", fmt.Sprint("--clusters=", fleetSize))
	if err != nil {
		return err
	}
	return f.hub.awaitReady()
}

func (f *runningFleet) startFairlead() error {
	f.hub.hub, f.hub.inFleet = true, true
	var managers, joins errgroup.Group
	managers.Go(f.hub.startManager)
	for _, name := range folder.Members(fleetSize) {
		site := &memberSite{Sandbox: &Sandbox{Process: f.hub.Process, Dir: folder.Path(f.hub.Dir.File(name)), inFleet: true}, name: name, relayed: filepath.Join(f.scratch, name)}
		f.members = append(f.members, site)
		managers.Go(site.startManager)
		managers.Go(site.startRelay)
	}
	if err := managers.Wait(); err != nil {
		return err
	}
	for _, site := range f.members {
		joins.Go(func() error {
			ctx, cancel := context.WithTimeout(context.Background(), startLimit)
			defer cancel()
			output, err := exec.CommandContext(ctx, filepath.Join(runDir, cliProgram), "join", site.name, "--timeout", waitLimit.String(),
				"--kubeconfig", f.hub.Dir.File(folder.Kubeconfig), "--cluster-kubeconfig", site.relayed).CombinedOutput()
			if err != nil {
				return fmt.Errorf("joining %s: %w\n%s%s", site.name, err, output, child.Tail(f.hub.Dir.File(folder.ManagerLog)))
			}
			return nil
		})
	}
	return joins.Wait()
}

func (s *memberSite) startRelay() error {
	file, err := clientcmd.LoadFromFile(s.Dir.File(folder.Kubeconfig))
	if err != nil {
		return err
	}
	server := file.Clusters[file.Contexts[file.CurrentContext].Cluster]
	if s.relay, err = newRelay(strings.TrimPrefix(server.Server, "https://")); err != nil {
		return err
	}
	server.Server = "https://" + s.relay.listener.Addr().String()
	return clientcmd.WriteToFile(*file, s.relayed)
}

func closeFleet(keepLogs bool) {
	f := startedFleet
	if f == nil || f.hub == nil {
		return
	}
	sites := []*Sandbox{f.hub}
	for _, member := range f.members {
		sites = append(sites, member.Sandbox)
	}
	for _, site := range sites {
		if site.manager != nil {
			site.manager.Stop(os.Kill)
		}
	}
	if f.hub.Process != nil {
		f.hub.Stop(syscall.SIGTERM)
	}
	if !keepLogs || f.hub.Process == nil {
		_ = os.RemoveAll(f.scratch)
		return
	}
	fmt.Println("The fleet's logs are in", f.hub.Dir)
	for _, site := range sites {
		_ = os.RemoveAll(site.Dir.File(folder.Etcd))
	}
}
