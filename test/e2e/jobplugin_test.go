package e2e

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	busv1alpha1 "fairlead.dev/fairlead/api/bus.volcano.sh/v1alpha1"
	"fairlead.dev/fairlead/test/harness"
)

const jobWithRoles = `tasks: [{name: master, replicas: 1, $POD}, {name: worker, replicas: 2, $POD}]`

// wantEnv checks variables of a container, given as NAME=value. A reference reads as name/key.
func (r jobRig) wantEnv(c corev1.Container, pairs ...string) {
	r.T.Helper()
	values := map[string]string{}
	for _, variable := range c.Env {
		values[variable.Name] = variable.Value
		if from := variable.ValueFrom; from != nil {
			values[variable.Name] = from.ConfigMapKeyRef.Name + "/" + from.ConfigMapKeyRef.Key
		}
	}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		r.want(name, values[name], value)
	}
}

func (r jobRig) wantPorts(c corev1.Container, want string) {
	r.T.Helper()
	var ports []string
	for _, port := range c.Ports {
		ports = append(ports, fmt.Sprintf("%s:%d", port.Name, port.ContainerPort))
	}
	r.want("the ports", strings.Join(ports, " "), want)
}

func TestJobPluginsEnvAndSvc(t *testing.T) {
	r := newJobRig(t)
	r.submit(`plugins: {env: [], svc: [--publish-not-ready-addresses]}, tasks: [
		{name: my-task, replicas: 2, template: {spec: {initContainers: [{name: first, image: app}], containers: [{name: main, image: app}]}}},
		{name: fixed, replicas: 2, template: {spec: {hostname: one, subdomain: two, containers: [{name: main, image: app}]}}}]`)
	r.awaitRunning(4, 0)
	pod := r.pod("my-task-1")
	r.want("the host", pod.Spec.Hostname+"."+pod.Spec.Subdomain, "j-my-task-1.j")
	for _, c := range []corev1.Container{pod.Spec.InitContainers[0], pod.Spec.Containers[0]} {
		r.wantEnv(c, "VC_TASK_INDEX=1", "VK_TASK_INDEX=1", "VC_MY_TASK_HOSTS=j-svc/VC_MY_TASK_HOSTS", "VC_FIXED_NUM=j-svc/VC_FIXED_NUM")
		r.want("the mount", c.VolumeMounts[0].MountPath, "/etc/volcano")
	}
	r.want("the host lists", harness.Get[*corev1.ConfigMap](r.Env, "j-svc").Data, "map[VC_FIXED_HOSTS:one.two VC_FIXED_NUM:1 "+
		"VC_MY_TASK_HOSTS:j-my-task-0.j,j-my-task-1.j VC_MY_TASK_NUM:2 fixed.host:one.two my_task.host:j-my-task-0.j\nj-my-task-1.j]")
	peers := "map[volcano.sh/job-name:j volcano.sh/job-namespace:" + r.Namespace + "]"
	service := harness.Get[*corev1.Service](r.Env, "j").Spec
	r.want("the Service", []any{service.ClusterIP, service.PublishNotReadyAddresses, service.Selector}, "[None true "+peers+"]")
	r.want("who may connect", harness.Get[*networkingv1.NetworkPolicy](r.Env, "j").Spec.Ingress[0].From[0].PodSelector.MatchLabels, peers)
	r.want("the controlled resources", r.job().Status.ControlledResources, "map[plugin-env:env plugin-svc:svc]")

	r.command(busv1alpha1.CompleteJobAction)
	harness.AwaitGone[*corev1.Service](r.Env, "j")
	harness.AwaitGone[*networkingv1.NetworkPolicy](r.Env, "j")
	harness.AwaitGone[*corev1.ConfigMap](r.Env, "j-svc")
}

func TestJobPluginsMPIAndSSH(t *testing.T) {
	r := newJobRig(t)
	r.submit(`plugins: {mpi: [--port=2222], ssh: [--ssh-port=2222], svc: [--disable-network-policy]}, ` + jobWithRoles)
	r.awaitRunning(3, 0)
	master := r.pod("master-0").Spec.Containers[0]
	r.wantEnv(master, "MPI_HOST=j-worker-0.j,j-worker-1.j")
	r.wantEnv(r.pod("worker-0").Spec.Containers[0], "MPI_HOST=")
	r.wantPorts(master, "mpijob-port:2222")
	r.want("the key mount", master.VolumeMounts[1].MountPath+" "+master.VolumeMounts[1].SubPath, "/root/.ssh .ssh")
	r.want("the number of NetworkPolicies", len(harness.List[*networkingv1.NetworkPolicy](r.Env)), "0")

	secret := harness.Get[*corev1.Secret](r.Env, "j-ssh")
	key, err := ssh.ParsePrivateKey(secret.Data["id_rsa"])
	r.Must(err)
	r.want("the authorized key", string(secret.Data["authorized_keys"]), string(ssh.MarshalAuthorizedKey(key.PublicKey())))
	if config := string(secret.Data["config"]); !strings.Contains(config, "Host j-worker-1\n  HostName j-worker-1.j\n  Port 2222\n") {
		t.Errorf("the config has no entry for worker 1:\n%s", config)
	}
	r.command(busv1alpha1.RestartJobAction)
	r.awaitRunning(3, 1)
	r.want("the Secret's version after a restart", harness.Get[*corev1.Secret](r.Env, "j-ssh").ResourceVersion, secret.ResourceVersion)
}

func TestJobPluginsPyTorchAndHCCL(t *testing.T) {
	r := newJobRig(t)
	r.submit(`plugins: {pytorch: [--wait-master-enabled=true], hcclrank: []}, ` + jobWithRoles)
	master, worker := r.pod("master-0"), r.pod("worker-1")
	r.wantEnv(master.Spec.Containers[0], "RANK=0")
	r.wantEnv(worker.Spec.Containers[0], "MASTER_ADDR=j-master-0.j", "MASTER_PORT=23456", "WORLD_SIZE=3", "RANK=2")
	r.wantPorts(master.Spec.Containers[0], "pytorchjob-port:23456")
	r.want("the init containers", []any{len(master.Spec.InitContainers), worker.Spec.InitContainers[0].Name}, "[0 wait-for-master]")
	r.want("the HCCL rank", worker.Annotations["hccl/rankIndex"], "2")
}

func TestJobPluginTensorFlow(t *testing.T) {
	r := newJobRig(t)
	r.submit(`plugins: {tensorflow: [--chief=master, --port=5000]}, ` + jobWithRoles)
	r.wantEnv(r.pod("master-0").Spec.Containers[0],
		`TF_CONFIG={"cluster":{"chief":["j-master-0.j:5000"],"worker":["j-worker-0.j:5000","j-worker-1.j:5000"]},"task":{"type":"chief","index":0}}`)
}

func TestJobPluginRay(t *testing.T) {
	r := newJobRig(t)
	r.submit(`plugins: {ray: [--head=master, --headContainer=main, --workerContainer=main, --port=7000]}, ` + jobWithRoles)
	head := r.pod("master-0").Spec.Containers[0]
	r.want("the head's command", head.Command,
		"[sh -c ray start --head --block --dashboard-host=0.0.0.0 --port=7000 --dashboard-port=8265 --ray-client-server-port=10001]")
	r.wantPorts(head, "gcs:7000 dashboard:8265 client-server:10001")
	r.want("a worker's command", r.pod("worker-1").Spec.Containers[0].Command, "[sh -c ray start --block --address=j-master-0.j:7000]")
	service := harness.Get[*corev1.Service](r.Env, "j-head-svc").Spec
	r.want("the head's Service", []any{service.Selector["volcano.sh/task-spec"], service.Ports[0].Port, len(service.Ports)}, "[master 7000 3]")
}
