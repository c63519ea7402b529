//go:build realnode

package realnode

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/release"
	"fairlead.dev/fairlead/internal/sandbox/child"
	"fairlead.dev/fairlead/test/harness"
)

const fairleadImage = public + "/fairlead"

// cluster is a real node with Services, and no Fairlead but its image.
type cluster struct {
	*node
	services *services
	program  string
}

func startCluster(t *testing.T) *cluster {
	// The program lies beside the sandbox's, where Go leaves it alone if it is up to date.
	program, err := filepath.Abs("../../bin/e2e/fairlead")
	if err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", program, "../../cmd/fairlead").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	n := startNode(harness.Launch(t, filepath.Join(t.TempDir(), "sandbox"), "--no-manager", "--no-fsync", "--nodes=0").Env(t, "team"))
	c := &cluster{node: n, services: n.serveServices(), program: program}
	image, err := release.Image(program, runtime.GOARCH, "dev")
	c.Must(err)
	push(c.Env, fairleadImage+":dev", image)
	t.Cleanup(c.showPods)
	return c
}

func (c *cluster) showPods() {
	if !c.T.Failed() {
		return
	}
	logs, _ := filepath.Glob("/var/log/pods/*_fairlead*/*/*.log")
	for _, log := range logs {
		c.T.Log(child.Tail(log))
	}
	pods, err := harness.Client[*corev1.Pod](c.Env).FetchAll(c.Ctx, "", metav1.ListOptions{})
	c.Must(err)
	for _, pod := range pods {
		c.T.Log(pod.Name, pod.Status.Conditions, pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
	}
}

// try runs a program against the cluster, and returns all that it prints.
func (c *cluster) try(program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Env = append(cmd.Environ(), "KUBECONFIG="+c.Kubeconfig, "HOME="+c.dir)
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, output)
	}
	return string(output), err
}

func (c *cluster) must(program string, args ...string) string {
	c.T.Helper()
	output, err := c.try(program, args...)
	c.Must(err)
	return output
}

func (c *cluster) refuses(want string, args ...string) {
	c.T.Helper()
	if output, err := c.try(c.program, args...); err == nil || !strings.Contains(output, want) {
		c.T.Fatalf("fairlead %q should fail with %q: %v\n%s", args, want, err, output)
	}
}

var library = regexp.MustCompile(`(/\S+) \(0x`)

// publishProgram pushes an image of a program on the PATH, with the libraries that it needs.
func (c *cluster) publishProgram(name string) string {
	path, err := exec.LookPath(name)
	c.Must(err)
	files := map[string]string{"bin/" + name: path}
	// Kubernetes' servers need the loader too, though ldd calls them static. Any shell's is the same.
	needs, _ := exec.Command("ldd", path, "/bin/sh").Output() // it fails for a static program
	for _, match := range library.FindAllStringSubmatch(string(needs), -1) {
		files[strings.TrimPrefix(filepath.Clean(match[1]), "/")] = match[1]
	}
	return push(c.Env, public+"/"+name+":1", imageOf(c.Env, name, files))
}
