//go:build realnode

// Package realnode tests Fairlead against a real kubelet, containerd and runc. It
// needs root, and keeps to namespaces of its own so that the machine stays as it is.
package realnode

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	"fairlead.dev/fairlead/test/harness"
)

// isolated is set once the tests are in their namespaces.
const isolated = "FAIRLEAD_REALNODE_ISOLATED"

func TestMain(m *testing.M) {
	if os.Getenv(isolated) != "" {
		os.Exit(harness.Main(m))
	}
	if err := isolate(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// isolate runs these tests again, with no network and with mounts and processes that end with them.
func isolate() error {
	if os.Geteuid() != 0 {
		return fmt.Errorf("the real-node suite needs root, and this is user %d", os.Geteuid())
	}
	for _, program := range []string{"kubelet", "containerd", "runc", "busybox", "ip", "unshare", "helm", "etcd", "kube-apiserver", "kube-controller-manager", cniPlugins + "/bridge"} {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%w; docs/agent.md lists what the real-node suite needs", err)
		}
	}
	// This downloads the sandbox's modules while there is still a network.
	if output, err := exec.Command("go", "list", "-deps", "../../cmd/fairlead-sandbox").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	namespaces := []string{"--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"}
	// The shell stays as the first process, to reap the containers' shims.
	cmd := exec.Command("unshare", append(append(namespaces, "sh", "-c", `ip link set lo up && "$@"; exit $?`, "sh"), os.Args...)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), isolated+"=1"), os.Stdout, os.Stderr
	return cmd.Run()
}
