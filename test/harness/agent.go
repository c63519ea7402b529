package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"fairlead.dev/fairlead/internal/agent"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/nodeimage"
	"fairlead.dev/fairlead/internal/sandbox/child"
	"fairlead.dev/fairlead/internal/status"
)

// EnrolAgents makes the agents' ServiceAccount, with the rights that the manual lists and no others.
func (e *Env) EnrolAgents() {
	e.T.Helper()
	ensure[*corev1.ServiceAccount](e, kube.Key{Namespace: status.DefaultNamespace, Name: agent.Program})
	ensure[*corev1.Namespace](e, kube.Key{Name: nodeimage.SecretNamespace})
	e.MustApply(fmt.Sprintf(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NS}, rules: [
{apiGroups: [""], resources: [pods], verbs: [list, watch, patch]}, {apiGroups: [""], resources: [events], verbs: [create]},
{apiGroups: [apps.kruise.io], resources: [containerrecreaterequests, nodepodprobes, nodeimages], verbs: [list, watch]},
{apiGroups: [apps.kruise.io], resources: [containerrecreaterequests/status, nodepodprobes/status, nodeimages/status], verbs: [update]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: $NS}, roleRef: {kind: ClusterRole, name: $NS},
subjects: [{kind: ServiceAccount, namespace: %[1]s, name: %[2]s}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {namespace: %[3]s, name: $NS}, rules: [{apiGroups: [""], resources: [secrets], verbs: [get]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {namespace: %[3]s, name: $NS}, roleRef: {kind: Role, name: $NS},
subjects: [{kind: ServiceAccount, namespace: %[1]s, name: %[2]s}]}`, status.DefaultNamespace, agent.Program, nodeimage.SecretNamespace))
}

// ensure makes an empty object that tests share, and that therefore outlasts this one.
func ensure[T kube.Object](e *Env, key kube.Key) {
	e.T.Helper()
	e.Eventually(key.String(), func() error { return Client[T](e).Ensure(e.Ctx, key, func(T) (bool, error) { return false, nil }) })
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
