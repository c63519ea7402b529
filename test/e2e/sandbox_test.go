package e2e

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilversion "k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/internal/sandbox/folder"
	"fairlead.dev/fairlead/internal/sandbox/kubelet"
	"fairlead.dev/fairlead/test/harness"
)

// sandboxChildren returns the processes that a sandbox started.
func sandboxChildren(t *testing.T, s *harness.Sandbox) []int {
	t.Helper()
	table, err := exec.Command("ps", "-A", "-o", "pid=", "-o", "ppid=").Output()
	if err != nil {
		t.Fatal(err)
	}
	var pids []int
	for line := range strings.Lines(string(table)) {
		var pid, parent int
		if _, err := fmt.Sscan(line, &pid, &parent); err == nil && parent == s.Pid() {
			pids = append(pids, pid)
		}
	}
	if len(pids) == 0 {
		t.Fatal("the sandbox has no child process")
	}
	return pids
}

// stillRunning does not count a process that has ended and awaits collection.
func stillRunning(pids []int) error {
	for _, pid := range pids {
		state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output() // fails if there is none
		if state := strings.TrimSpace(string(state)); state != "" && state[0] != 'Z' {
			return fmt.Errorf("process %d is in state %s", pid, state)
		}
	}
	return nil
}

// expectSandboxFailure waits for a sandbox to give up with a message.
func expectSandboxFailure(t *testing.T, s *harness.Sandbox, message string) {
	t.Helper()
	<-s.Done()
	if code := s.Stop(os.Kill); code != 1 || !strings.Contains(s.Output(), message) {
		t.Errorf("want exit code 1 and %q, got %d and:\n%s", message, code, s.Output())
	}
}

func TestSandboxReopensWithItsState(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "a sandbox")
	first := harness.Launch(t, dir, "--nodes=3", "--no-manager")
	e := first.Env(t, "default")
	harness.Annotate[*corev1.Node](e, "node-00", "mine", "kept")
	e.Must(harness.Delete[*corev1.Node](e, "node-02"))
	simulatedPod(e, "holder", "", `nodeName: node-00, containers: [{name: main, image: app, resources: {requests: {cpu: 60}}}]`)
	simulatedPod(e, "timed", kubelet.RunFor+": 1h", `nodeName: node-01, restartPolicy: Never, `+oneContainer)
	holder, timed := awaitSimulated(e, "holder", "Running ready main:running"), awaitSimulated(e, "timed", "Running ready main:running")

	expectSandboxFailure(t, harness.Launch(t, dir), "another sandbox is running")
	if _, err := os.Stat(first.Dir.File(folder.Kubeconfig)); err != nil {
		t.Errorf("the refused sandbox disturbed the running one: %v", err)
	}

	children := sandboxChildren(t, first)
	first.Stop(os.Kill)
	e.Sandbox = &harness.Sandbox{Dir: first.Dir} // its end is no crash
	e.Eventually("the children of a killed sandbox to end", func() error { return stillRunning(children) })
	expectSandboxFailure(t, harness.Launch(t, dir, "--nodes=1"), "was given 3 nodes")

	earlier := e
	e = harness.Launch(t, dir, "--no-manager").Env(t, "default")
	// Another program may have taken the port meanwhile.
	if e.Config.Host == earlier.Config.Host {
		harness.Get[*corev1.Pod](earlier, "holder")
	}
	if nodes := harness.List[*corev1.Node](e); len(nodes) != 2 || nodes[0].Annotations["mine"] != "kept" {
		t.Errorf("the nodes were made again: %v", nodes)
	}
	simulatedPod(e, "late", "", `nodeName: node-00, containers: [{name: main, image: app, resources: {requests: {cpu: 5}}}]`)
	awaitSimulated(e, "late", "Failed OutOfcpu")
	simulatedPod(e, "small", "", `nodeName: node-00, `+oneContainer)
	if ip := awaitSimulated(e, "small", "Running ready main:running").Status.PodIP; ip == holder.Status.PodIP || ip == timed.Status.PodIP {
		t.Errorf("the address %s was given twice", ip)
	}
	if now := harness.Get[*corev1.Pod](e, "holder"); now.ResourceVersion != holder.ResourceVersion {
		t.Errorf("reopening rewrote a pod: %v", now.Status)
	}
	e.Exit("timed", 0)
	ended := awaitSimulated(e, "timed", "Succeeded main:exit-0").Status.ContainerStatuses[0].State.Terminated
	if started := timed.Status.ContainerStatuses[0].State.Running.StartedAt; !ended.StartedAt.Equal(&started) {
		t.Errorf("the container started at %v, and after reopening at %v", started, ended.StartedAt)
	}
}

func TestSandboxDemoRunsTwice(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		s := harness.Launch(t, dir, "--demo", "--no-fsync")
		e := s.Env(t, "default")
		e.MustCLI("status")
		e.Eventually("the demo to end", func() error {
			if !strings.Contains(s.Output(), "export KUBECONFIG="+s.Dir.File(folder.Kubeconfig)) {
				return errors.New(s.Output())
			}
			return nil
		})
		output := s.Output()
		if strings.Count(output, " placed ") != 4 || strings.Count(output, " completed\n") != 4 ||
			!regexp.MustCompile(`vision +\S+ +waits .*nvidia.com/gpu`).MatchString(output) || !strings.Contains(output, "rack-0: node-0") {
			t.Errorf("want four jobs placed and completed, and one waiting for GPUs:\n%s", output)
		}

		children := sandboxChildren(t, s)
		if code := s.Stop(signal); code != 0 {
			t.Errorf("exit code %d after %v:\n%s", code, signal, s.Output())
		}
		e.Must(stillRunning(children))
		if _, err := os.Stat(s.Dir.File(folder.Kubeconfig)); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a stopped sandbox kept its kubeconfig: %v", err)
		}
	}
}

func TestSandboxReportsADeadChild(t *testing.T) {
	t.Parallel()
	s := harness.Launch(t, t.TempDir(), "--nodes=0", "--no-manager", "--no-fsync")
	s.Env(t, "default").Must(syscall.Kill(sandboxChildren(t, s)[0], syscall.SIGKILL))
	expectSandboxFailure(t, s, "the cluster stopped (signal: killed). The end of "+s.Dir.File(folder.ClusterLog))
}

func TestSandboxRefusesOtherFolders(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, text, message string }{
		{"notes.txt", "mine", "is not a sandbox's folder"},
		{"sandbox.json", `{"format": 99}`, "has format 99"},
		{"sandbox.json", `{`, "sandbox.json: unexpected end"},
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, c.file), []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		expectSandboxFailure(t, harness.Launch(t, dir), c.message)
		if entries, err := os.ReadDir(dir); err != nil || len(entries) != 1 {
			t.Errorf("the refused folder now holds %v (%v)", entries, err)
		}
	}
	expectSandboxFailure(t, harness.Launch(t, t.TempDir(), "--nodes=-1"), "--nodes must be")

	snapshot := filepath.Join(t.TempDir(), "snapshot.yaml")
	if err := os.WriteFile(snapshot, []byte("apiVersion: fairlead.dev/v1\nkind: Snapshot\ntaken: 2026-01-01T00:00:00Z\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	expectSandboxFailure(t, harness.Launch(t, t.TempDir(), "--clusters=1", "--from", snapshot), "--from needs a single cluster")
}

func TestSandboxIsPrivate(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	server, err := url.Parse(e.Config.Host)
	e.Must(err)
	if !net.ParseIP(server.Hostname()).IsLoopback() {
		t.Errorf("the API server is at %s", server)
	}
	anonymous, err := kubernetes.NewForConfig(rest.AnonymousClientConfig(e.Config))
	e.Must(err)
	if _, err := anonymous.Discovery().ServerVersion(); !apierrors.IsUnauthorized(err) {
		t.Errorf("without credentials: %v", err)
	}
	if _, err := harness.Find[*corev1.Pod](e.As("visitor"), "any"); !apierrors.IsForbidden(err) {
		t.Errorf("without a role: %v", err)
	}
	e.Must(filepath.WalkDir(string(e.Sandbox.Dir), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, err := entry.Info(); err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		if entry.Name() == "snap" {
			return fs.SkipDir // etcd picks the mode of its snapshots; their folder keeps others out
		}
		return nil
	}))

	log, err := os.ReadFile(e.Sandbox.Dir.File(folder.ClusterLog))
	e.Must(err)
	etcd := regexp.MustCompile(`"etcd is serving" endpoint="https://(127\.0\.0\.1:\d+)"`).FindSubmatch(log)
	if etcd == nil {
		t.Fatal("the log does not say where etcd serves")
	}
	administrator, err := tls.X509KeyPair(e.Config.CertData, e.Config.KeyData)
	e.Must(err)
	connection, err := tls.Dial("tcp", string(etcd[1]), &tls.Config{InsecureSkipVerify: true, Certificates: []tls.Certificate{administrator}})
	if err == nil {
		defer func() { _ = connection.Close() }()
		_, _ = connection.Write([]byte("GET /version HTTP/1.0\r\n\r\n")) // the refusal comes with the read
		_, err = connection.Read(make([]byte, 1))
	}
	if err == nil || !strings.Contains(err.Error(), "remote error: tls") {
		t.Errorf("want etcd to refuse all but its own certificate, got %v", err)
	}
}

func TestSandboxReportsAVersion(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	info, err := e.Clientset.Discovery().ServerVersion()
	e.Must(err)
	if version, err := utilversion.ParseSemantic(info.GitVersion); err != nil || version.Major() != 1 {
		t.Errorf("version %q: %v", info.GitVersion, err)
	}
}
