//go:build realnode

package realnode

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	registration "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	cri "k8s.io/cri-api/pkg/apis/runtime/v1"

	volcano "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/pki"
	"fairlead.dev/fairlead/internal/status"
	"fairlead.dev/fairlead/test/harness"
)

func TestHelm(t *testing.T) {
	c := startCluster(t)
	for _, step := range []struct {
		name string
		run  func(*cluster)
	}{
		{"the manager schedules a job, and the agent restarts a container", installAndWork},
		{"admission and conversion outlast a rolling upgrade", upgrade},
		{"admission and scheduling come back after the leader is killed", killLeader},
		{"uninstalling keeps objects and blocks nothing", uninstall},
		{"a second installation takes an issuer's certificates", reinstall},
		{"deleting the manifests takes the webhooks along", deleteManifests},
		{"purging waits until the objects are gone", purge},
	} {
		t.Log(step.name)
		step.run(c)
	}
}

func (c *cluster) helm(args ...string) {
	c.T.Helper()
	c.must("helm", append(args, "--namespace", status.DefaultNamespace, "--wait", "--timeout=8m")...)
}

func (c *cluster) helmInstall(settings string) {
	c.T.Helper()
	c.helm("install", "fairlead", "../../charts/fairlead", "--create-namespace", "--set", "image.repository="+fairleadImage+","+settings)
	c.Eventually("Fairlead to be ready", func() error {
		_, err := c.try(c.program, "status")
		return err
	})
}

// rehearse has the API server call admission and conversion, since the version is not the stored one.
func (c *cluster) rehearse() error {
	return c.Clientset.Discovery().RESTClient().Post().AbsPath("/apis/kueue.x-k8s.io/v1beta1/clusterqueues").Param("dryRun", "All").
		SetHeader("Content-Type", "application/json").MaxRetries(0).
		Body([]byte(`{"apiVersion": "kueue.x-k8s.io/v1beta1", "kind": "ClusterQueue", "metadata": {"name": "rehearsal"}, "spec": {"cohort": "all"}}`)).Do(c.Ctx).Error()
}

func installAndWork(c *cluster) {
	c.helmInstall("agent.enabled=true")
	runAVolcanoJob(c.node)
	recreateAContainer(c.node)
	c.must(c.program, "explain", "vcjob/gang")
	c.MustApply(fmt.Sprintf(`{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: all}, spec: {namespaceSelector: {}}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: main}, spec: {clusterQueue: all}}
---
{apiVersion: v1, kind: Pod, metadata: {name: queued, labels: {kueue.x-k8s.io/queue-name: main}}, spec: {containers: [{name: main, image: %q}]}}`,
		publish(c.Env, public+"/queued:1")))
	if pod := c.readyPod("queued"); len(pod.Finalizers) == 0 {
		c.T.Fatal("the queued pod has no finalizer to release")
	}
}

func upgrade(c *cluster) {
	upgraded := make(chan error, 1)
	go func() {
		_, err := c.try("helm", "upgrade", "fairlead", "../../charts/fairlead", "-n", status.DefaultNamespace, "--wait", "--timeout=8m", "--reuse-values", "--set", "manager.logLevel=warn")
		upgraded <- err
	}()
	for pace := time.Tick(200 * time.Millisecond); len(upgraded) == 0; <-pace {
		if err := c.rehearse(); err != nil {
			c.T.Error(err)
		}
	}
	c.Must(<-upgraded)
}

// killLeader logs how long each took, and asserts only that they recover.
func killLeader(c *cluster) {
	var before status.Report
	c.Eventually("a leader", func() (err error) {
		before, err = status.Check(c.Ctx, c.Config)
		return err
	})
	running, err := c.runtime.ListContainers(c.Ctx, &cri.ContainerFilter{State: &cri.ContainerStateValue{State: cri.ContainerState_CONTAINER_RUNNING}})
	c.Must(err)
	i := slices.IndexFunc(running, func(r *cri.Container) bool {
		return strings.HasPrefix(before.Leader, r.Labels["io.kubernetes.pod.name"])
	})
	if i < 0 {
		c.T.Fatalf("no container is the leader %s", before.Leader)
	}
	killed := time.Now()
	c.Must(c.runtime.StopContainer(c.Ctx, running[i].Id, 0))
	var refused time.Duration
	c.Eventually("another leader", func() error {
		if c.rehearse() != nil {
			refused = time.Since(killed)
		}
		now, err := status.Check(c.Ctx, c.Config)
		if err == nil && now.Leader == before.Leader {
			return errors.New("it is still " + now.Leader)
		}
		return err
	})
	c.T.Logf("admission last failed %s after the kill, and a leader was ready after %s", refused, time.Since(killed))
	c.Must(c.rehearse())
	c.MustApply(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: later}, spec: {schedulerName: fairlead, containers: [{name: main, image: %q}]}}`, public+"/queued:1"))
	c.readyPod("later")
}

func uninstall(c *cluster) {
	before := c.readyPod("queued")
	c.refuses("use `helm uninstall`", "uninstall")
	c.helm("uninstall", "fairlead")
	harness.AwaitGone[*registration.MutatingWebhookConfiguration](c.Env, webhook.ConfigurationName)
	harness.Get[*volcano.Job](c.Env, "gang")
	if after := c.readyPod("queued"); len(after.Finalizers) > 0 || !equality.Semantic.DeepEqual(before.Status.ContainerStatuses, after.Status.ContainerStatuses) {
		c.T.Errorf("the pod was %+v, and is %+v", before, after)
	}
	c.Must(harness.Delete[*corev1.Pod](c.Env, "queued"))
	harness.AwaitGone[*corev1.Pod](c.Env, "queued")
	harness.AwaitList(c.Env, "", "to go", func(all []*kueue.Workload) bool { return len(all) == 0 })
	if queue := harness.Get[*kueue.ClusterQueue](c.Env, "all"); len(queue.Finalizers) > 0 {
		c.T.Errorf("the queue has the finalizers %v", queue.Finalizers)
	}
}

func reinstall(c *cluster) {
	bundle, err := pki.NewAuthority("issuer", time.Hour)
	c.Must(err)
	issuer, err := pki.Open(bundle)
	c.Must(err)
	issue := func() {
		pair, err := issuer.Issue("webhook", webhook.ServiceName+"."+status.DefaultNamespace+".svc")
		c.Must(err)
		c.Must(harness.Client[*corev1.Secret](c.Env).Ensure(c.Ctx, kube.Key{Namespace: status.DefaultNamespace, Name: "issued"}, func(s *corev1.Secret) (bool, error) {
			s.Data = map[string][]byte{"ca.crt": issuer.Public, "tls.crt": pair, "tls.key": pair}
			return true, nil
		}))
	}
	issue()
	c.helmInstall("manager.replicas=1,manager.extraArgs={--certificate-secret=issued}")
	c.Eventually("the older version to be served again", c.rehearse)
	registered := harness.Get[*registration.MutatingWebhookConfiguration](c.Env, webhook.ConfigurationName)
	if trusted := registered.Webhooks[0].ClientConfig.CABundle; string(trusted) != string(issuer.Public) {
		c.T.Errorf("the API server trusts %s", trusted)
	}
	issue()
	harness.Await(c.Env, webhook.ConfigurationName, "to follow the renewal", func(now *registration.MutatingWebhookConfiguration) bool {
		return now.Generation > registered.Generation
	})
	c.Must(c.rehearse())
}

func deleteManifests(c *cluster) {
	c.helm("uninstall", "fairlead", "--no-hooks")
	harness.AwaitGone[*registration.MutatingWebhookConfiguration](c.Env, webhook.ConfigurationName)
	harness.Get[*kueue.LocalQueue](c.Env, "main")
}

func purge(c *cluster) {
	c.refuses("jobs.batch.volcano.sh: 1, such as team/gang", "uninstall", "--purge")
	c.Must(harness.Delete[*kueue.ClusterQueue](c.Env, "all"))
	c.Must(harness.Delete[*corev1.Namespace](c.Env, c.Namespace))
	harness.AwaitGone[*corev1.Namespace](c.Env, c.Namespace)
	output := c.must(c.program, "uninstall", "--purge")
	if left := harness.List[*apiextensionsv1.CustomResourceDefinition](c.Env, ""); len(left) > 0 || !strings.Contains(output, "Deleted") {
		c.T.Errorf("%d CRDs are left:\n%s", len(left), output)
	}
}
