//go:build realnode

package realnode

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	criapi "k8s.io/cri-api/pkg/apis"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
	remote "k8s.io/cri-client/pkg"

	"fairlead.dev/fairlead/internal/sandbox/child"
	"fairlead.dev/fairlead/test/harness"
)

const (
	nodeName   = "real"
	nodeIP     = "10.88.0.1"
	socket     = "unix:///run/containerd/containerd.sock"
	cniPlugins = "/usr/lib/cni"
)

// node is a sandbox with one real node.
type node struct {
	*harness.Env
	dir               string
	runtime           criapi.RuntimeService
	containerd, agent *child.Process
}

func startNode(e *harness.Env) *node {
	t := e.T
	n := &node{Env: e, dir: t.TempDir()}
	n.prepareMachine()
	serveRegistries(n.Env)
	n.write("10-pods.conflist", fmt.Sprintf(`{"cniVersion": "0.4.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "pods", "isGateway": true,
		"ipam": {"type": "host-local", "subnet": "10.88.0.0/16", "gateway": %q, "routes": [{"dst": "0.0.0.0/0"}]}}]}`, nodeIP))
	n.write("containerd.toml", fmt.Sprintf(`version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = %q
restrict_oom_score_adj = true
disable_apparmor = true
disable_hugetlb_controller = true
containerd.snapshotter = "native"
cni = {bin_dir = %q, conf_dir = %q}
`, publish(n.Env, public+"/pause:1"), cniPlugins, n.dir))
	t.Cleanup(func() {
		for _, name := range []string{"kubelet", "containerd"} {
			if t.Failed() {
				t.Log(child.Tail(filepath.Join(n.dir, name+".log")))
			}
		}
	})
	n.startRuntime()
	t.Cleanup(n.stopRuntime)
	kubelet := n.start("kubelet", "--kubeconfig", n.Kubeconfig, "--hostname-override", nodeName, "--node-ip", nodeIP, "--config", n.write("kubelet.yaml", `
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: 127.0.0.1
containerRuntimeEndpoint: `+socket+`
cgroupDriver: cgroupfs
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
makeIPTablesUtilChains: false
oomScoreAdj: 0
resolvConf: ""
clusterDNS: [`+nodeIP+`]
clusterDomain: cluster.local
volumePluginDir: /var/lib/kubelet/volume-plugins
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 0%, nodefs.available: 0%, imagefs.available: 0%}
`))
	t.Cleanup(func() { kubelet.Stop(os.Kill) })
	harness.Await(n.Env, nodeName, "to be ready", func(node *corev1.Node) bool {
		return slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
		})
	})
	return n
}

// prepareMachine hides what the kubelet and containerd would change, and gives the node an address.
func (n *node) prepareMachine() {
	mount := func(source, target, kind string, flags uintptr) {
		n.Must(syscall.Mount(source, target, kind, flags, ""))
		n.T.Cleanup(func() { n.Must(syscall.Unmount(target, syscall.MNT_DETACH)) })
	}
	for _, folder := range []string{"/run", "/var/lib", "/var/log"} {
		mount("tmpfs", folder, "tmpfs", 0)
	}
	for _, setting := range []string{
		"vm/overcommit_memory", "vm/panic_on_oom", "kernel/panic", "kernel/panic_on_oops", "kernel/keys/root_maxkeys", "kernel/keys/root_maxbytes",
	} {
		mount(n.write(filepath.Base(setting), "0"), "/proc/sys/"+setting, "", syscall.MS_BIND)
	}
	// A bridge without an address of its own borrows a pod's, and the other pods lose their gateway when that one ends.
	n.ip("link add pods address 02:00:00:00:00:01 type bridge", "address add "+nodeIP+"/16 dev pods", "link set pods up")
	n.T.Cleanup(func() { n.ip("link delete pods") })
}

func (n *node) ip(commands ...string) {
	for _, command := range commands {
		if output, err := exec.Command("ip", strings.Fields(command)...).CombinedOutput(); err != nil {
			n.T.Fatalf("ip %s: %v\n%s", command, err, output)
		}
	}
}

func (n *node) write(name, text string) string {
	path := filepath.Join(n.dir, name)
	n.Must(os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (n *node) start(program string, args ...string) *child.Process {
	process, err := child.Start(program, filepath.Join(n.dir, program+".log"), exec.Command(program, args...))
	n.Must(err)
	return process
}

func (n *node) startRuntime() {
	n.containerd = n.start("containerd", "--config", filepath.Join(n.dir, "containerd.toml"))
	n.Eventually("containerd to answer", func() (err error) {
		n.runtime, err = remote.NewRemoteRuntimeServiceBuilder().WithEndpoint(socket).WithConnectionTimeout(time.Minute).WithTracerProvider(nil).Build(n.Ctx)
		return err
	})
}

// stopRuntime removes the pods first, since their control groups would outlast the namespaces.
func (n *node) stopRuntime() {
	if n.containerd == nil {
		n.startRuntime()
	}
	pods, err := n.runtime.ListPodSandbox(n.Ctx, nil)
	n.Must(err)
	for _, pod := range pods {
		n.Must(n.runtime.RemovePodSandbox(n.Ctx, pod.Id))
	}
	n.containerd.Stop(os.Kill)
}

func (n *node) startAgent() {
	n.agent = n.StartAgent(n.AgentKubeconfig(&authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Node", Name: nodeName}), nodeName, socket)
}

// in is the same node for a subtest.
func (n *node) in(t *testing.T) *node {
	other := *n
	other.Env = n.With(t)
	return &other
}

func containerOf(pod *corev1.Pod, name string) corev1.ContainerStatus {
	if i := slices.IndexFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.Name == name }); i >= 0 {
		return pod.Status.ContainerStatuses[i]
	}
	return corev1.ContainerStatus{}
}

func runtimeID(pod *corev1.Pod, container string) string {
	return strings.TrimPrefix(containerOf(pod, container).ContainerID, "containerd://")
}

// run runs a script in a container, straight through the runtime, and returns what it prints.
func (n *node) run(pod *corev1.Pod, container, script string) string {
	n.T.Helper()
	output, complaints, err := n.runtime.ExecSync(n.Ctx, runtimeID(pod, container), []string{"sh", "-c", script}, time.Minute)
	if err != nil {
		n.T.Fatalf("%s: %v\n%s", script, err, complaints)
	}
	return strings.TrimSpace(string(output))
}

// holds reports whether the runtime has an image.
func (n *node) holds(image string) bool {
	images, err := remote.NewRemoteImageServiceBuilder().WithEndpoint(socket).WithConnectionTimeout(time.Minute).WithTracerProvider(nil).Build(n.Ctx)
	n.Must(err)
	defer func() { n.Must(images.Close(n.Ctx)) }()
	found, err := images.ImageStatus(n.Ctx, &runtimeapi.ImageSpec{Image: image}, false)
	n.Must(err)
	return found.GetImage() != nil
}
