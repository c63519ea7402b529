package e2e

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/test/harness"
)

// foreignWebhook puts someone's webhook before a rule's requests in the test's namespace, and returns
// once it is in force. It allows each request if answers is true, and otherwise the call fails.
func foreignWebhook(e *harness.Env, failurePolicy, rule string, answers func(context.Context) bool) {
	e.T.Helper()
	var called atomic.Bool
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if json.NewDecoder(r.Body).Decode(&review) != nil {
			return
		}
		if called.Store(true); answers(r.Context()) {
			review.Request, review.Response = nil, &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
			_ = json.NewEncoder(w).Encode(review)
		}
	}))
	e.T.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	trust, err := json.Marshal(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	e.Must(err)
	e.MustApply(fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: $NS}, webhooks: [{
  name: foreign.example.com, admissionReviewVersions: [v1], sideEffects: None, failurePolicy: %s, timeoutSeconds: 30, clientConfig: {url: %q, caBundle: %s},
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}},
  rules: [%s, {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [podtemplates]}]}]}`, failurePolicy, server.URL, trust, rule))
	e.Eventually("the webhook to be in force", func() error {
		probe := &corev1.PodTemplate{ObjectMeta: metav1.ObjectMeta{Namespace: e.Namespace, Name: "x"}}
		probe.Template.Spec.Containers = []corev1.Container{{Name: "c", Image: "app"}}
		if err := harness.Client[*corev1.PodTemplate](e).Rehearse(e.Ctx, probe); !called.Load() {
			return errors.Join(err, errors.New("it has had no call"))
		}
		return nil
	})
}

// failStatusWrites has the API server fail the next few writes to the status of a resource, and returns how many it has failed.
func failStatusWrites(e *harness.Env, group, resource string) (failed func() int64) {
	e.T.Helper()
	const few = 3
	var left atomic.Int64
	foreignWebhook(e, "Fail", fmt.Sprintf(`{apiGroups: [%s], apiVersions: ["*"], operations: [UPDATE], resources: [%s/status]}`, group, resource),
		func(context.Context) bool { return left.Add(-1) < 0 })
	left.Store(few)
	return func() int64 { return few - max(0, left.Load()) }
}
