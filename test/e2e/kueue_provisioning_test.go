package e2e

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/queueing/state"
	"fairlead.dev/fairlead/test/harness"
)

// autoscaler plays the cluster autoscaler for the check "nodes".
type autoscaler struct {
	gateRig
	requests *kube.Client[*kube.Unstructured]
}

// request waits for an attempt of a Workload's, in a class.
func (a autoscaler) request(workload string, attempt int, class string) (request *kube.Unstructured) {
	a.T.Helper()
	name := fmt.Sprintf("%s-%s-%d", workload, a.global("nodes"), attempt)
	a.Eventually("ProvisioningRequest "+name, func() (err error) {
		if request, err = a.requests.Fetch(a.Ctx, a.Namespace, name); err == nil && !strings.Contains(fmt.Sprint(request.Object["spec"]), "provisioningClassName:"+class) {
			return fmt.Errorf("it asks for %v", request.Object["spec"])
		}
		return err
	})
	return request
}

func (a autoscaler) answer(request *kube.Unstructured, condition, status, message string) {
	a.T.Helper()
	_, err := a.requests.Patch(a.Ctx, request, types.MergePatchType, fmt.Appendf(nil,
		`{"status":{"provisioningClassDetails":{"Pool":%q},"conditions":[{"type":%q,"status":%q,"message":%q}]}}`, a.Namespace, condition, status, message), "status")
	a.Must(err)
}

func (a autoscaler) awaitNothingAsked() {
	a.T.Helper()
	a.Eventually("the requests to go", func() error {
		requests, err := a.requests.FetchAll(a.Ctx, a.Namespace, metav1.ListOptions{})
		if templates := harness.List[*corev1.PodTemplate](a.Env); err == nil && len(requests)+len(templates) > 0 {
			return fmt.Errorf("there are %d requests and %d templates", len(requests), len(templates))
		}
		return err
	})
}

func (a autoscaler) awaitActivity(reason string) {
	a.T.Helper()
	harness.Await(a.Env, a.global("nodes"), "to be "+reason, func(check *kueue.AdmissionCheck) bool {
		return quotaSays(check.Status.Conditions, kueue.ConditionActive, reason, "")
	})
}

// It is one test because the CRD is the whole cluster's, and is absent at first.
func TestProvisioning(t *testing.T) {
	r := parallelGateRig(t, 0)
	resource := kube.ResourceOf(schema.GroupVersionKind{Group: "autoscaling.x-k8s.io", Version: "v1", Kind: "ProvisioningRequest"})
	a := autoscaler{r, kube.ClientOf(r.Cluster, resource)}
	r.object("AdmissionCheck", "nodes", "spec: {controllerName: kueue.x-k8s.io/provisioning-request, "+
		"parameters: {apiGroup: kueue.x-k8s.io, kind: ProvisioningRequestConfig, name: $NS-how}}")
	a.awaitActivity("BadParametersRef")
	r.object("ProvisioningRequestConfig", "how", `spec: {provisioningClassName: first, parameters: {ttl: "1", zone: a}, managedResources: [cpu],
  podSetMergePolicy: IdenticalPodTemplates, retryStrategy: {backoffLimitCount: 1, backoffBaseSeconds: 1},
  podSetUpdates: {nodeSelector: [{key: `+harness.NodeLabel+`, valueFromProvisioningClassDetail: Pool}, {key: none, valueFromProvisioningClassDetail: Absent}]}}`)
	a.awaitActivity("ProvisioningRequestNotDefined")
	r.define(resource.Group, resource.Kind, "status: {}")
	a.awaitActivity("Active")
	r.queue("scaled", quotaOfCPU("pool=8"), "admissionChecksStrategy: {admissionChecks: [{name: $NS-nodes}]}")

	t.Log("What uses no managed resource needs no request.")
	r.run("idle", "scaled", quotaPods("1", ""))

	t.Log("A pod starts on what was provisioned for it, and is deactivated if that is revoked.")
	r.MustApply(gatePod("p", "~/queue-name: scaled", "provreq.~/ttl: '9'", gateContainers(1)))
	name := r.workloadOf("p")
	request := a.request(name, 1, "first")
	template := harness.Get[*corev1.PodTemplate](r.Env, "ppt-"+request.GetName()+"-main").Template.Spec
	if spec := fmt.Sprint(request.Object["spec"]); !strings.Contains(spec, "ttl:9 zone:a") || template.NodeSelector["pool"] != r.Namespace || len(template.SchedulingGates) > 0 {
		t.Errorf("the request is for %s, of %+v", spec, template)
	}
	a.answer(request, "Provisioned", "False", "ten minutes to go")
	harness.Await(r.Env, name, "to show the estimate", func(wl *kueue.Workload) bool { return wl.Status.AdmissionChecks[0].Message == "ten minutes to go" })
	r.awaitMix("", 0, 1)
	r.object("ProvisioningRequestConfig", "how", "spec: {provisioningClassName: second}")
	request = a.request(name, 1, "second")
	a.answer(request, "Provisioned", "True", "")
	if pod := r.awaitPods("p"); pod.Annotations["autoscaling.x-k8s.io/consume-provisioning-request"] != request.GetName() ||
		pod.Annotations["autoscaling.x-k8s.io/provisioning-class-name"] != "second" {
		t.Errorf("the pod has the annotations %v", pod.Annotations)
	}
	a.answer(request, "CapacityRevoked", "True", "taken back")
	harness.AwaitGone[*corev1.Pod](r.Env, "p")
	a.awaitNothingAsked()

	t.Log("Like pod sets are asked for as one, and all are steered.")
	const set = "template: {spec: {containers: [{name: c, image: app, resources: {limits: {cpu: 1}}}]}}"
	r.submit("pair", "scaled", "podSets: [{name: a, count: 1, "+set+"}, {name: b, count: 2, "+set+"}]")
	request = a.request("pair", 1, "second")
	if spec := fmt.Sprint(request.Object["spec"]); !strings.Contains(spec, "podSets:[map[count:3 ") {
		t.Errorf("the request is for %s", spec)
	}
	a.answer(request, "Provisioned", "True", "")
	updates := state.Check(r.awaitRunning("pair"), r.global("nodes")).PodSetUpdates
	if len(updates) != 2 || fmt.Sprint(updates[1].NodeSelector) != fmt.Sprint(map[string]string{harness.NodeLabel: r.Namespace}) {
		t.Errorf("the updates are %+v", updates)
	}
	r.finish("pair")
	a.awaitNothingAsked()

	t.Log("A failure is retried as often as allowed.")
	r.submit("unlucky", "scaled", quotaCPUs(1))
	a.answer(a.request("unlucky", 1, "second"), "Failed", "True", "out of stock")
	a.answer(a.request("unlucky", 2, "second"), "BookingExpired", "True", "too late")
	r.await("unlucky", kueue.WorkloadEvicted, kueue.ReasonDeactivatedDueTo+kueue.ReasonAdmissionCheck, "too late")
	a.awaitNothingAsked()

	t.Run("topology", func(t *testing.T) { rackAfterProvisioning(t, a.requests) })
}
