package e2e

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	aggregation "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"

	volcano "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/pki"
	"fairlead.dev/fairlead/internal/status"
	"fairlead.dev/fairlead/test/harness"
)

// The pods of this installation never run. The real-node suite has those that do.
func TestInstallAndUninstall(t *testing.T) {
	t.Parallel()
	type definition = *apiextensionsv1.CustomResourceDefinition
	e := harness.Launch(t, filepath.Join(t.TempDir(), "sandbox"), "--no-manager", "--no-fsync", "--nodes=0").Env(t, status.DefaultNamespace)
	refuses := func(want string, args ...string) {
		t.Helper()
		if result := e.CLI(args...); result.Code == 0 || !strings.Contains(result.Stderr, want) {
			t.Fatalf("fairlead %q should fail with %q: %+v", args, want, result)
		}
	}

	e.MustApply(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: cohorts.kueue.x-k8s.io}, spec: {group: kueue.x-k8s.io, scope: Cluster,
  names: {kind: Cohort, plural: cohorts}, versions: [{name: v1beta2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: upstreams, finalizers: [kueue.x-k8s.io/managed]}, spec: {containers: [{name: c, image: app}]}}`)
	refuses("the CRD cohorts.kueue.x-k8s.io belongs to another installation", "install")
	refuses("a kind that the cluster lacks", "install", "--apis=volcano", "--set", "certificates.source=cert-manager")
	if n := len(harness.List[definition](e, "")); n != 1 {
		t.Fatalf("refused installations left %d CRDs", n)
	}

	e.MustCLI("install", "--apis=volcano", "--image=registry.example:5000/fairlead:v9", "--wait=false")
	refuses("is in the namespace fairlead-system", "install", "--apis=volcano", "-n", "elsewhere")
	refuses("is in the namespace fairlead-system", "uninstall", "-n", "elsewhere")
	if result := e.CLIWithInput("\ufeff# more\r\nmanager:\r\n  replicas: 3\r\n", "install", "--wait=false", "-f", "-"); result.Code != 0 {
		t.Fatalf("%+v", result)
	}
	managers := harness.Get[*appsv1.Deployment](e, "fairlead-manager").Spec
	if c := managers.Template.Spec.Containers[0]; *managers.Replicas != 3 || c.Image != "registry.example:5000/fairlead:v9" || !strings.Contains(strings.Join(c.Args, " "), "--apis=volcano") {
		t.Errorf("the upgrade made %d of %+v", *managers.Replicas, c)
	}

	for replicas, want := range map[string]string{"0": "has no replicas", "1": "there is no standby"} {
		e.MustCLI("install", "--wait=false", "--set", "manager.replicas="+replicas)
		if result := e.CLI("status"); result.Code == 0 || !strings.Contains(result.Stdout, want) || !strings.Contains(result.Stderr, "no manager holds the Lease") {
			t.Errorf("with %s replicas, status should say %q: %+v", replicas, want, result)
		}
	}

	e.Eventually("the deletion of a CRD to be refused", func() error {
		return mustMention(e.Clientset.Discovery().RESTClient().Delete().AbsPath("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/jobs.batch.volcano.sh").
			Param("dryRun", "All").Do(e.Ctx).Error(), "use `fairlead uninstall`")
	})
	refuses("still serves volcano", "uninstall", "--apis=volcano", "--purge")
	e.MustCLI("install", "--wait=false", "--apis=kruise")
	e.MustCLI("uninstall", "--apis=volcano", "--purge")
	harness.AwaitGone[definition](e, "jobs.batch.volcano.sh")

	// Whoever applies manifests leaves no record of the values.
	e.Must(harness.Delete[*corev1.ConfigMap](e, "fairlead-values"))
	refuses("its values are not known", "install", "--wait=false")
	e.MustCLI("install", "--wait=false", "--reset-values", "--apis=volcano")

	// Applying the output of `helm template` runs the pre-delete hook.
	e.MustCLI("uninstall", "--let-go=volcano")
	harness.Get[*appsv1.Deployment](e, "fairlead-manager")

	e.MustCLI("install", "--hub", "-n", "hub", "--wait=false", "--set", "manager.replicas=0")
	refuses("hub.etcd.replicas: is 3, and cannot be changed", "install", "--hub", "-n", "hub", "--wait=false", "--set", "hub.etcd.replicas=1")
	if err := e.Apply(e.MustCLI("manifests", "--hub", "-n", "hub", "--set", "manager.replicas=0,hub.etcd.replicas=5")); err == nil || !strings.Contains(err.Error(), "fairlead-hub-etcd") {
		t.Errorf("applying manifests with more of etcd gave %v", err)
	}
	refuses("the namespace hub holds a hub", "install", "-n", "hub", "--wait=false")
	refuses("the namespace hub holds a hub", "uninstall", "-n", "hub")
	harness.AwaitList(e.Sandbox.Env(t, "hub"), "", "to be made", func(claims []*corev1.PersistentVolumeClaim) bool { return len(claims) > 0 })
	e.MustCLI("uninstall", "--hub", "-n", "hub")
	refuses("hub.etcd.replicas: is 3, and cannot be changed", "install", "--hub", "-n", "hub", "--wait=false", "--set", "hub.etcd.replicas=1")

	e.MustApply(`{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: kept, finalizers: [fairlead.dev/record-outcome, example.com/mine]}, spec: {}}`)
	refuses("jobs.batch.volcano.sh: 1, such as fairlead-system/kept", "uninstall", "--purge")
	harness.Get[*appsv1.Deployment](e, "fairlead-manager")

	e.MustApply(`{apiVersion: v1, kind: Namespace, metadata: {name: kruise-daemon-config}}
---
{apiVersion: v1, kind: Secret, metadata: {name: copy, namespace: kruise-daemon-config, labels: {fairlead.dev/pull-secret: "true"}}}`)
	e.MustCLI("uninstall")
	if _, err := e.Clientset.CoreV1().Secrets("kruise-daemon-config").Get(e.Ctx, "copy", metav1.GetOptions{}); !apierrors.IsNotFound(err) {
		t.Errorf("the copy of a pull Secret is left: %v", err)
	}
	harness.AwaitGone[*appsv1.Deployment](e, "fairlead-manager")
	harness.AwaitGone[*rbacv1.ClusterRole](e, "fairlead-manager")
	if left := harness.Get[*volcano.Job](e, "kept").Finalizers; len(left) != 1 || left[0] != "example.com/mine" {
		t.Errorf("the Job has the finalizers %v", left)
	}
	e.MustApply(`{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: kept, finalizers: [fairlead.dev/record-outcome]}}`)
	e.Must(harness.Delete[*volcano.Job](e, "kept"))
	e.MustCLI("uninstall", "--purge")
	if left := harness.List[definition](e, ""); len(left) != 1 || left[0].Name != "cohorts.kueue.x-k8s.io" {
		t.Errorf("%d CRDs are left", len(left))
	}
	if len(harness.Get[*corev1.Pod](e, "upstreams").Finalizers) != 1 {
		t.Error("a finalizer of the upstream that still runs was released")
	}
}

func TestDroppingAnAPIKeepsItsObjectsReadable(t *testing.T) {
	t.Parallel()
	const queues = "localqueues.kueue.x-k8s.io"
	e := harness.Private(t)
	if result := e.CLI("install", "--wait=false"); result.Code == 0 || !strings.Contains(result.Stderr, "stop it first") {
		t.Fatalf("an installation beside a standalone manager: %+v", result)
	}
	storeIn := func(version string) {
		e.Must(harness.Update(e, queues, func(crd *apiextensionsv1.CustomResourceDefinition) {
			for i, v := range crd.Spec.Versions {
				crd.Spec.Versions[i].Storage = v.Name == version
			}
		}))
	}
	storeIn("v1beta1") // as an older Kueue did
	e.MustApply(apiQueues("v1beta2", "1", ""))
	harness.Await(e, e.Namespace, "to be held", func(q *kueue.ClusterQueue) bool { return len(q.Finalizers) > 0 })
	storeIn("v1beta2")
	if result := e.CLI("uninstall", "--apis=kueue"); result.Code == 0 || !strings.Contains(result.Stderr, "still serves kueue") {
		t.Fatalf("%+v", result)
	}

	const visibility = "v1beta2.visibility.kueue.x-k8s.io"
	e.MustApply(`{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: ` + visibility + `}, spec: {group: visibility.kueue.x-k8s.io, version: v1beta2,
  groupPriorityMinimum: 100, versionPriority: 1, service: {namespace: fairlead-system, name: ` + webhook.ServiceName + `}}}`)
	e.RestartManager("--apis=volcano")
	harness.AwaitGone[*aggregation.APIService](e, visibility)

	// The managers do not renew the authorities in the CRDs of an API that they have dropped.
	stale, err := pki.NewAuthority("stale", time.Hour)
	e.Must(err)
	authority, err := pki.Open(stale)
	e.Must(err)
	e.Must(harness.Update(e, queues, func(crd *apiextensionsv1.CustomResourceDefinition) {
		crd.Spec.Conversion.Webhook.ClientConfig.CABundle = authority.Public
	}))
	e.MustCLI("uninstall", "--apis=kueue")
	if crd := harness.Get[*apiextensionsv1.CustomResourceDefinition](e, queues); len(crd.Status.StoredVersions) != 1 || crd.Spec.Conversion.Webhook != nil {
		t.Errorf("the CRD is stored in %v, and converted by %+v", crd.Status.StoredVersions, crd.Spec.Conversion)
	}
	if queue := harness.Get[*kueue.LocalQueue](e, "main"); queue.Spec.ClusterQueue != e.Namespace {
		t.Errorf("the LocalQueue is now %+v", queue.Spec)
	}
	if left := harness.Get[*kueue.ClusterQueue](e, e.Namespace).Finalizers; len(left) > 0 {
		t.Errorf("the ClusterQueue has the finalizers %v", left)
	}
}
