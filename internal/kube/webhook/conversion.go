package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"fairlead.dev/fairlead/internal/convert"
	"fairlead.dev/fairlead/internal/kube"
)

// maxConversion bounds one call, in which the API server may send a whole list.
const maxConversion = 1 << 30

// OwnerLabel has the value OwnerName on the CRDs that are Fairlead's to maintain.
const (
	OwnerLabel = "app.kubernetes.io/part-of"
	OwnerName  = "fairlead"
)

type definition = apiextensionsv1.CustomResourceDefinition

func conversionPath(group string) string { return "/convert/" + group }

// Convert serves conversion between a group's versions. It needs no cache, and
// filling a cache may need it, so it is answered before the server is opened.
func (s *Server) Convert(group convert.Group) {
	s.Handle("POST "+conversionPath(group.Name), http.MaxBytesHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review apiextensionsv1.ConversionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil || review.Request == nil {
			http.Error(w, "expected a ConversionReview with a request", http.StatusBadRequest)
			return
		}
		response := &apiextensionsv1.ConversionResponse{UID: review.Request.UID, Result: metav1.Status{Status: metav1.StatusSuccess}, ConvertedObjects: review.Request.Objects}
		for i, obj := range review.Request.Objects {
			var err error
			if response.ConvertedObjects[i].Raw, err = group.Convert(obj.Raw, review.Request.DesiredAPIVersion); err != nil {
				response.Result, response.ConvertedObjects = metav1.Status{Status: metav1.StatusFailure, Message: err.Error()}, nil
				break
			}
		}
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(apiextensionsv1.ConversionReview{TypeMeta: review.TypeMeta, Response: response}); err != nil {
			slog.Debug("the API server left before its answer", "error", err)
		}
	}), maxConversion))
}

// ConversionByService sends a group's conversions to the managers in namespace,
// which add their certificates when they start.
func ConversionByService(group, namespace string) *apiextensionsv1.CustomResourceConversion {
	return &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.WebhookConverter, Webhook: &apiextensionsv1.WebhookConversion{
		ConversionReviewVersions: []string{"v1"},
		ClientConfig: &apiextensionsv1.WebhookClientConfig{Service: &apiextensionsv1.ServiceReference{
			Namespace: namespace, Name: ServiceName, Path: new(conversionPath(group)), Port: new(int32(443)),
		}},
	}}
}

// Conversion sends a group's conversions to where the hooks are. Register must have run.
func (r *Registrar) Conversion(group string) *apiextensionsv1.CustomResourceConversion {
	conversion, hooks := ConversionByService(group, r.namespace), r.clientConfig(conversionPath(group), *r.keys.Load())
	client := conversion.Webhook.ClientConfig
	if client.CABundle, client.URL = hooks.CABundle, hooks.URL; client.URL != nil {
		client.Service = nil
	}
	return conversion
}

// RegisterConversions makes the conversion of the named CRDs right, once. It needs no cache.
func (r *Registrar) RegisterConversions(ctx context.Context, names []string) error {
	client := kube.ClientFor[*definition](r.cluster)
	return kube.Each(ctx, names, func(ctx context.Context, name string) error {
		err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
			crd, err := client.Fetch(ctx, "", name)
			if err == nil {
				err = r.point(ctx, client, crd)
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("setting the conversion of the CRD %s: %w", name, err)
		}
		return nil
	})
}

func (r *Registrar) point(ctx context.Context, client *kube.Client[*definition], crd *definition) error {
	want := r.Conversion(crd.Spec.Group)
	if equality.Semantic.DeepEqual(crd.Spec.Conversion, want) {
		return nil
	}
	crd = crd.DeepCopy()
	crd.Spec.Conversion = want
	_, err := client.Update(ctx, crd)
	return err
}

// MaintainConversions keeps the named CRDs' conversion right from the cluster's
// next Start. Only the leader calls it.
func (r *Registrar) MaintainConversions(names []string) {
	stores := map[string]*kube.Store[*definition]{}
	controller := kube.NewController(r.cluster, "conversion-registration", 1, func(ctx context.Context, key kube.Key) error {
		if crd, ok := stores[key.Name].Get(key); ok && crd.Labels[OwnerLabel] == OwnerName {
			return r.point(ctx, stores[key.Name].Client, crd)
		}
		return nil
	})
	for _, name := range names {
		key := kube.Key{Name: name}
		stores[name] = kube.WatchOne[*definition](r.cluster, key)
		stores[name].OnChange(func(_, _ *definition) { controller.Enqueue(key) })
		r.OnRotation(func() { controller.Enqueue(key) })
	}
}

// OnRotation calls do, which must not block, after the certificates have changed.
func (r *Registrar) OnRotation(do func()) { r.secrets.OnChange(func(_, _ *corev1.Secret) { do() }) }
