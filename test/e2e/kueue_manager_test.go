package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	aggregation "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"

	kueuev1beta1 "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/queueing/visibility"
	"fairlead.dev/fairlead/internal/status"
	"fairlead.dev/fairlead/test/harness"
)

const apiVisibilityService = "v1beta2." + visibility.GroupName

// apiPending reads a page of the visibility API as name:priority:position:local position.
func apiPending(e *harness.Env, path string) (string, error) {
	result := e.Clientset.Discovery().RESTClient().Get().RequestURI("/apis/" + visibility.GroupName + "/" + strings.ReplaceAll(path, "$NS", e.Namespace)).Do(e.Ctx)
	if err := result.Error(); err != nil {
		return "", err
	}
	raw, _ := result.Raw()
	var summary visibility.Summary
	e.Must(json.Unmarshal(raw, &summary))
	var items []string
	for _, item := range summary.Items {
		items = append(items, fmt.Sprintf("%s:%d:%d:%d", item.Name, item.Priority, item.PositionInClusterQueue, item.PositionInLocalQueue))
	}
	return strings.Join(items, " "), nil
}

func apiAwaitPending(e *harness.Env, path, want string) {
	e.T.Helper()
	e.Eventually(path+" to list "+want, func() error {
		got, err := apiPending(e, path)
		if err == nil && got != want {
			return fmt.Errorf("it lists %q", got)
		}
		return err
	})
}

// apiAskManager plays the front proxy, towards the manager that serves conversion.
func apiAskManager(e *harness.Env, path string, certificates ...tls.Certificate) (code int, body string) {
	e.T.Helper()
	manager := harness.Get[*apiextensionsv1.CustomResourceDefinition](e, "localqueues."+kueue.GroupName).Spec.Conversion.Webhook.ClientConfig
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(manager.CABundle)
	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, Certificates: certificates}, DisableKeepAlives: true}}
	request, err := http.NewRequestWithContext(e.Ctx, http.MethodGet, *manager.URL, nil)
	e.Must(err)
	request.URL.Path = "/apis/" + visibility.GroupName + "/" + strings.ReplaceAll(path, "$NS", e.Namespace)
	request.Header.Set("X-Remote-User", "administrator")
	request.Header.Set("X-Remote-Group", "system:masters")
	response, err := client.Do(request)
	e.Must(err)
	text, err := io.ReadAll(response.Body)
	e.Must(errors.Join(err, response.Body.Close()))
	return response.StatusCode, string(text)
}

func apiAwaitV1beta1(e *harness.Env) {
	e.T.Helper()
	harness.Await(e, "main", "to be served as v1beta1", func(*kueuev1beta1.LocalQueue) bool { return true })
}

// The parts share one sandbox, and each leaves a manager running.
func TestKueueManager(t *testing.T) {
	t.Parallel()
	e := harness.PrivateWith(t, "fairlead: {visibility: true}\nclientConnection: {qps: 50}")
	e.MustApply(apiQueues("v1beta2", "0", "") + apiObject("v1beta2", "LocalQueue", "side", "clusterQueue: $NS"))
	for i, queue := range []string{"main", "side", "main"} {
		e.MustApply(apiObject("v1beta2", "Workload", fmt.Sprint("w", i), fmt.Sprintf("queueName: %s, priority: %d, podSets: [%s]", queue, i, apiPodSet("1", ""))))
	}
	const (
		ofCluster = "v1beta2/clusterqueues/$NS/pendingworkloads"
		ofLocal   = "v1beta1/namespaces/$NS/localqueues/main/pendingworkloads"
		all       = "w2:2:0:0 w1:1:1:0 w0:0:2:1"
	)
	if log := e.ManagerLog(); strings.Count(log, "clientConnection") != 1 {
		t.Errorf("the log should name the unneeded field once:\n%s", log)
	}

	t.Run("visibility", func(t *testing.T) {
		e := e.With(t)
		apiAwaitPending(e, ofCluster, all)
		apiAwaitPending(e, ofCluster+"?offset=1&limit=1", "w1:1:1:0")
		apiAwaitPending(e, ofLocal, "w2:2:0:0 w0:0:2:1")
		awaitOutput(e, "w0 - - main "+e.Namespace+" PENDING 1", "queue", "list", "workload")
		_, err := apiPending(e, ofCluster+"?limit=-1")
		apiRefused(t, err, "limit")
		if _, err := apiPending(e, "v1beta2/clusterqueues/none/pendingworkloads"); !apierrors.IsNotFound(err) {
			t.Errorf("a missing queue gives %v", err)
		}

		e.MustApply(`
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: look},
 rules: [{apiGroups: [visibility.kueue.x-k8s.io], resources: [localqueues/pendingworkloads], verbs: [get]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: look},
 roleRef: {kind: Role, name: look}, subjects: [{kind: Group, name: team}]}`)
		tenant := e.As("tenant", "team")
		apiAwaitPending(tenant, ofLocal, "w2:2:0:0 w0:0:2:1")
		if _, err := apiPending(tenant, ofCluster); !apierrors.IsForbidden(err) {
			t.Errorf("a tenant who asks for the ClusterQueue gets %v", err)
		}
	})

	t.Run("only the front proxy is believed", func(t *testing.T) {
		e := e.With(t)
		if code, body := apiAskManager(e, ofCluster); code != http.StatusUnauthorized {
			t.Errorf("a caller without the proxy's certificate gets %d %s", code, body)
		}
	})

	t.Run("new certificates reach the CRDs and the APIServices", func(t *testing.T) {
		e := e.With(t)
		secrets := e.Clientset.CoreV1().Secrets(status.DefaultNamespace)
		secret, err := secrets.Get(e.Ctx, webhook.SecretName, metav1.GetOptions{})
		e.Must(err)
		delete(secret.Data, "next.crt") // which makes the manager rotate
		_, err = secrets.Update(e.Ctx, secret, metav1.UpdateOptions{})
		e.Must(err)
		renewed := func(bundle []byte) bool {
			secret, err := secrets.Get(e.Ctx, webhook.SecretName, metav1.GetOptions{})
			return err == nil && len(secret.Data["next.crt"]) > 0 && strings.Contains(string(bundle), string(secret.Data["next.crt"]))
		}
		harness.Await(e, "localqueues."+kueue.GroupName, "to trust the next certificate", func(crd *apiextensionsv1.CustomResourceDefinition) bool {
			return renewed(crd.Spec.Conversion.Webhook.ClientConfig.CABundle)
		})
		harness.Await(e, apiVisibilityService, "to trust the next certificate", func(s *aggregation.APIService) bool { return renewed(s.Spec.CABundle) })
		apiAwaitV1beta1(e)
		apiAwaitPending(e, ofCluster, all)
	})

	t.Run("another leader takes over both", func(t *testing.T) {
		e := e.With(t)
		proxy, err := tls.LoadX509KeyPair(e.Sandbox.Dir.File("pki/proxy.pem"), e.Sandbox.Dir.File("pki/proxy.pem"))
		e.Must(err)
		e.KillManager()
		successor := e.StartAnotherManager("successor")
		apiAwaitV1beta1(e) // it stands by until the Lease runs out
		e.Eventually("the successor to answer", func() error {
			code, body := apiAskManager(e, ofCluster, proxy)
			if code == http.StatusServiceUnavailable {
				return errors.New(body)
			} else if strings.Count(body, "positionInClusterQueue") != 3 {
				t.Errorf("a replica that does not know must say so, but gave %d %s", code, body)
			}
			return nil
		})
		apiAwaitPending(e, ofCluster, all)
		successor.Stop(syscall.SIGTERM)
		e.Reconfigure("")
		harness.AwaitGone[*aggregation.APIService](e, apiVisibilityService)
	})

	t.Run("Kubernetes goes on without conversion", func(t *testing.T) {
		e := e.With(t)
		doomed := e.Sandbox.Env(t, "doomed")
		doomed.MustApply(apiObject("v1beta1", "LocalQueue", "old", "clusterQueue: none"))
		e.KillManager()
		if _, err := harness.Find[*kueuev1beta1.LocalQueue](e, "main"); err == nil {
			t.Error("v1beta1 is served with no manager, so this test shows nothing")
		}
		harness.Annotate[*kueue.LocalQueue](doomed, "old", "written", "meanwhile")

		e.MustApply(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: few}, spec: {hard: {secrets: 1}}}`)
		harness.Await(e, "few", "to count", func(q *corev1.ResourceQuota) bool { return len(q.Status.Used) == 1 })
		owner := harness.Create(e, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "owner"}})
		apiRefused(t, e.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: surplus}}`), "exceeded quota")

		harness.Create(e, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
			Name: "owned", OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "Secret", Name: owner.Name, UID: owner.UID}},
		}})
		e.Must(harness.Delete[*corev1.Secret](e, "owner"))
		harness.AwaitGone[*corev1.ConfigMap](e, "owned")

		e.Must(harness.Delete[*corev1.Namespace](e, "doomed"))
		harness.AwaitGone[*corev1.Namespace](e, "doomed")
		e.StartManager()
		apiAwaitV1beta1(e)
	})
}
