//go:build realnode

package realnode

import (
	"fmt"
	"os"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"

	"fairlead.dev/fairlead/internal/install/hub"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/sandbox/manifest"
	"fairlead.dev/fairlead/test/harness"
)

// TestHub installs a hub in a cluster, and has that cluster join it with a pull agent.
func TestHub(t *testing.T) {
	c := startCluster(t)
	for i := range 3 {
		dir := fmt.Sprint("/var/lib/volume-", i)
		c.Must(os.Mkdir(dir, 0o700))
		c.Must(os.Chown(dir, 65532, 65532))
		c.MustApply(fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: etcd-%d},
  spec: {storageClassName: manual, capacity: {storage: 20Gi}, accessModes: [ReadWriteOnce], hostPath: {path: %s}}}`, i, dir))
	}
	const address = "127.0.0.1:6443"
	c.must(c.program, "install", "-n", "hub", "--image", fairleadImage, "-f", c.write("values.yaml", fmt.Sprintf(`
manager: {replicas: 1}
hub:
  enabled: true
  endpoint: https://%s
  apiServer: {image: %q, replicas: 1}
  controllerManager: {image: %q}
  etcd: {image: %q, storageClassName: manual}
`, address, c.publishProgram("kube-apiserver"), c.publishProgram("kube-controller-manager"), c.publishProgram("etcd"))))

	c.services.forward(address, kube.Key{Namespace: "hub", Name: "fairlead-hub"})
	secret, err := harness.Client[*corev1.Secret](c.Env).Fetch(c.Ctx, "hub", hub.KubeconfigSecret)
	c.Must(err)
	kubeconfig := c.write("hub.kubeconfig", string(secret.Data["kubeconfig"]))
	c.Eventually("the hub to be ready", func() error {
		_, err := c.try(c.program, "status", "-n", "hub", "--kubeconfig", kubeconfig)
		return err
	})

	pull := []string{"install", "--image", fairleadImage, "--apis=", "--set", "pull.cluster=edge"}
	c.refuses("run `fairlead join NAME --pull` first", pull...)
	c.must(c.program, "join", "edge", "--pull", "--kubeconfig", kubeconfig, "--cluster-kubeconfig", c.Kubeconfig, "--endpoint", "https://fairlead-hub.hub.svc")
	c.must(c.program, pull...)

	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	c.Must(err)
	client, err := manifest.NewClient(config)
	c.Must(err)
	objects, err := manifest.Parse(fmt.Sprintf(`{apiVersion: v1, kind: Namespace, metadata: {name: team}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: %q}]}}}}
---
{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: web},
  spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}], placement: {clusterAffinity: {clusterNames: [edge]}}}}`, publish(c.Env, public+"/web:1")))
	c.Must(err)
	for _, obj := range objects {
		_, err := client.Apply(c.Ctx, "team", obj)
		c.Must(err)
	}
	harness.Await(c.Env, "web", "to run in the member", func(d *appsv1.Deployment) bool { return d.Status.ReadyReplicas == 1 })

	if output := c.must(c.program, "uninstall", "--hub", "-n", "hub"); !strings.Contains(output, "Deleted the StatefulSet hub/fairlead-hub-etcd") {
		t.Error(output)
	}
	_, err = harness.Client[*corev1.PersistentVolumeClaim](c.Env).Fetch(c.Ctx, "hub", "data-fairlead-hub-etcd-0")
	c.Must(err)
}
