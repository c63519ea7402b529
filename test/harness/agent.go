package harness

import (
	"os"
	"os/exec"
	"path/filepath"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/chart"
	"fairlead.dev/fairlead/internal/sandbox/child"
	"fairlead.dev/fairlead/internal/status"
)

// EnrolAgents makes the agents' ServiceAccount, with the chart's rights and no others.
func (e *Env) EnrolAgents() {
	e.T.Helper()
	e.Must(e.Sandbox.grant(chart.Values{}.Set("agent.enabled", true)))
}

// AgentKubeconfig returns a file with a token of that account, bound to a pod, a node, or with nil to nothing.
func (e *Env) AgentKubeconfig(bound *authenticationv1.BoundObjectReference) string {
	e.T.Helper()
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{BoundObjectRef: bound}}
	token, err := e.Clientset.CoreV1().ServiceAccounts(status.DefaultNamespace).CreateToken(e.Ctx, agent.Program, request, metav1.CreateOptions{})
	e.Must(err)
	file, err := clientcmd.LoadFromFile(e.Kubeconfig)
	e.Must(err)
	file.AuthInfos[file.Contexts[file.CurrentContext].AuthInfo] = &clientcmdapi.AuthInfo{Token: token.Status.Token}
	path := filepath.Join(e.T.TempDir(), "kubeconfig")
	e.Must(clientcmd.WriteToFile(*file, path))
	return path
}

// StartAgent runs `fairlead agent` until the test ends. The node should be one
// that the sandbox leaves without an agent.
func (e *Env) StartAgent(kubeconfig, node, runtimeEndpoint string) *child.Process {
	e.T.Helper()
	log := filepath.Join(e.T.TempDir(), "agent.log")
	cmd := exec.Command(filepath.Join(runDir, cliProgram), "agent", "--kubeconfig", kubeconfig, "--node", node, "--runtime-endpoint", runtimeEndpoint)
	process, err := child.Start("the agent", log, cmd)
	e.Must(err)
	e.T.Cleanup(func() {
		if process.Stop(os.Kill); e.T.Failed() {
			e.T.Log(child.Tail(log))
		}
	})
	return process
}
