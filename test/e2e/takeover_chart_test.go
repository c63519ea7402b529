package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	registration "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/api/apps.kruise.io/v1beta1"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/test/harness"
)

// No manager runs here: this is about what the commands leave for one another.
func TestTheChartAroundATakeover(t *testing.T) {
	t.Parallel()
	nodes := slices.DeleteFunc(harness.Recorded(t, "testdata/upstreams-at-work.yaml"), func(obj *kube.Unstructured) bool { return obj.GetKind() != "Node" })
	r := takeoverRig{Env: harness.Replay(t, "kruise-system", nodes)}
	standIns := r.StandInCRDs("apps.kruise.io", "policy.kruise.io")
	wantTheirs := func() {
		t.Helper()
		for _, want := range standIns {
			if got := harness.Get[*apiextensionsv1.CustomResourceDefinition](r.Env, want.Name); !reflect.DeepEqual(got.Spec, want.Spec) || len(got.Labels) > 0 {
				t.Fatalf("the CRD %s is not OpenKruise's", want.Name)
			}
		}
	}
	// Helm and kubectl apply on the server's side, and fail on a field that another manager has.
	managersOf := func(path string) (names []string) {
		t.Helper()
		var obj metav1.PartialObjectMetadata
		text, err := r.Clientset.CoreV1().RESTClient().Get().AbsPath(path).SetHeader("Accept", "application/json").DoRaw(r.Ctx)
		r.Must(errors.Join(err, json.Unmarshal(text, &obj)))
		for _, entry := range obj.ManagedFields {
			names = append(names, entry.Manager)
		}
		return names
	}
	wantUnclaimed := func(more ...string) {
		t.Helper()
		for _, path := range append(more, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/clonesets.apps.kruise.io", "/api/v1/namespaces/kruise-daemon-config") {
			if got := managersOf(path); len(got) == 0 || slices.Contains(got, "fairlead-handover") {
				t.Errorf("%s has the field managers %v", path, got)
			}
		}
	}
	r.installUpstreams()
	r.Must(harness.Update(r.Env, takeoverAPIs["kruise"].Name, func(d *appsv1.Deployment) {
		d.Spec.Replicas = new(int32)
		d.Spec.Template.Spec.Containers[0].Args = []string{"--feature-gates=EnhancedLivenessProbe=true", "--namespace=work"}
	}))
	for start := range 2 {
		r.MustApply(fmt.Sprintf(`{apiVersion: apps.kruise.io/v1beta1, kind: StatefulSet, metadata: {name: from-%d}, spec: {ordinals: {start: %[1]d},
  selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: c, image: app}]}}}}`, start))
	}
	const deployment, ordinals = "Deployment kruise-system/kruise-controller-manager ", "refused StatefulSet kruise-system/from-1 spec.ordinals.start"

	install := []string{"install", "--apis=kruise", "--wait=false", "--set", "takeover={kruise},agent.enabled=true,manager.replicas=0"}
	r.mustCLI(install...)
	r.mustCLI("uninstall", "--purge")
	r.mustCLI(install...)
	wantTheirs()

	if result := r.CLI("takeover", "kruise", "--without-manager", "--force", "-n", "elsewhere"); result.Code != 1 || !strings.Contains(result.Stderr, "add -n fairlead-system") {
		t.Fatalf("a takeover for the wrong namespace: %+v", result)
	}
	r.wantFindings(2, []string{"takeover", "kruise", "--without-manager"}, ordinals, "no refused StatefulSet kruise-system/from-0",
		"refused "+deployment+"EnhancedLivenessProbe=true", "refused "+deployment+"--namespace=work")
	r.mustCLI("takeover", "kruise", "--without-manager", "--force")

	wantUnclaimed()
	r.mustCLI("install", "--wait=false", "--set", "takeover=null")
	r.wantFindings(2, []string{"handback", "kruise"}, "blocks DaemonSet fairlead-system/fairlead-agent")

	// Helm's hook has only the manager's rights.
	const release = "meta.helm.sh/release-name"
	harness.Annotate[*rbacv1.ClusterRole](r.Env, kube.Manager, release, "fairlead")
	r.mustCLI("uninstall", "--let-go=kruise", "--as=system:serviceaccount:fairlead-system:fairlead-manager")
	if crd := harness.Get[*apiextensionsv1.CustomResourceDefinition](r.Env, "statefulsets.apps.kruise.io"); crd.Spec.Conversion.Webhook != nil {
		t.Error("conversion still leads to the managers")
	}
	r.Must(harness.Update(r.Env, kube.Manager, func(role *rbacv1.ClusterRole) { delete(role.Annotations, release) }))
	r.mustCLI("uninstall")
	r.wantFindings(2, []string{"handback", "kruise"}, ordinals, "differs "+deployment+"spec.replicas")
	r.mustCLI("handback", "kruise", "--force")
	if got := r.replicas("kruise"); got != 1 {
		t.Errorf("OpenKruise's webhooks are back, with %d replicas to answer them", got)
	}
	wantUnclaimed("/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/kruise", "/apis/apps/v1/namespaces/kruise-system/deployments/kruise-controller-manager")
	r.mustCLI("uninstall", "--purge")
	wantTheirs()
	harness.Get[*v1beta1.StatefulSet](r.Env, "from-1")
}

func TestPurgeAfterATakeover(t *testing.T) {
	t.Parallel()
	r := takeoverRig{Env: harness.Replay(t, "volcano-system", nil)}
	r.StandInCRDs("scheduling.volcano.sh")
	r.MustApply(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: volcano}, webhooks: [{name: validatepod.volcano.sh,
  clientConfig: {service: {name: webhook, namespace: $NS}}, admissionReviewVersions: [v1], sideEffects: None}]}`)
	r.wantFindings(2, []string{"takeover", "volcano"}, "blocks Fairlead ") // its webhooks would go, with none in their place
	r.mustCLI("takeover", "volcano", "--without-manager")
	harness.Create(r.Env, &registration.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: webhook.ConfigurationName}})
	r.wantFindings(0, []string{"handback", "volcano"}, "differs MutatingWebhookConfiguration fairlead")
	r.mustCLI("uninstall", "--purge")
	if left := harness.List[*apiextensionsv1.CustomResourceDefinition](r.Env); len(left) > 0 {
		t.Errorf("%d CRDs are left, such as %s", len(left), left[0].Name)
	}
	if _, err := harness.Find[*registration.ValidatingAdmissionPolicy](r.Env, "fairlead-keep"); !apierrors.IsNotFound(err) {
		t.Errorf("the policy is left: %v", err)
	}
	if _, err := harness.Client[*corev1.Secret](r.Env).Fetch(r.Ctx, "kube-system", "fairlead-takeover-volcano"); !apierrors.IsNotFound(err) {
		t.Errorf("the record is left: %v", err)
	}
	if labels := harness.Get[*corev1.Namespace](r.Env, r.Namespace).Labels; labels["fairlead.dev/keep"] != "" {
		t.Errorf("the namespace has the labels %v", labels)
	}
}
