package webhook

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fairlead.dev/fairlead/internal/kube"
)

// Review puts an object before the hook as a dry run, with no API server, and
// changes it as the hook asks. old is nil for a new object. Scopes are the caller's to apply.
func (h Hook) Review(ctx context.Context, old, obj *kube.Unstructured) (err error) {
	kind, operation := obj.GroupVersionKind(), Create
	request := &admissionv1.AdmissionRequest{Kind: metav1.GroupVersionKind(kind), Namespace: obj.GetNamespace(), Name: obj.GetName(), DryRun: new(true)}
	if old != nil {
		operation = Update
	}
	if !slices.Contains(h.operations, operation) || !slices.ContainsFunc(h.resources, func(r kube.Resource) bool { return r.GroupVersionKind == kind && !strings.Contains(r.Plural, "/") }) {
		return nil
	}
	if request.Object.Raw, err = obj.MarshalJSON(); err == nil && old != nil {
		request.OldObject.Raw, err = old.MarshalJSON()
	}
	if err != nil {
		return err
	}
	changes, err := h.review(ctx, request)
	if err != nil || len(changes) == 0 {
		return err
	}
	var patch jsonpatch.Patch
	text, err := json.Marshal(changes)
	if err == nil {
		patch, err = jsonpatch.DecodePatch(text)
	}
	if err == nil {
		text, err = patch.Apply(request.Object.Raw)
	}
	if err != nil {
		return err
	}
	return obj.UnmarshalJSON(text)
}
