package install

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	registration "k8s.io/api/admissionregistration/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"

	kruise "fairlead.dev/fairlead/api/apps.kruise.io/v1alpha1"
	kueue "fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/chart"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/nodeimage"
	"fairlead.dev/fairlead/internal/status"
)

// ownFinalizers start the names of those that no other program knows.
const ownFinalizers = "fairlead.dev/"

// gatedFinalizers, by resource, have OpenKruise's names, but it releases them only if a gate is on. It then also sets them again.
var gatedFinalizers = map[string][]string{"imagepulljobs": {pullFinalizer}, "podprobemarkers": {probeFinalizer}}

const (
	pullFinalizer  = "apps.kruise.io/deletion-protection"
	probeFinalizer = "kruise.io/node-pod-probe-cleanup"
)

// traces says what serving an API leaves in a cluster.
var traces = map[string]struct {
	// suffix ends the names of its CRDs.
	suffix string
	// finalizers are upstream's, which a manager sets or inherits.
	finalizers []string
	// held are Kubernetes' own resources that get finalizers.
	held []schema.GroupVersionResource
}{
	"kruise": {".kruise.io", []string{
		kruise.ContainerRecreateRequestUnreadyAcquiredKey, pullFinalizer, "apps.kruise.io/ephemeralcontainers-cleanup", probeFinalizer,
	}, []schema.GroupVersionResource{batchv1.SchemeGroupVersion.WithResource("jobs")}},
	"kueue":   {".kueue.x-k8s.io", []string{kueue.ResourceInUseFinalizer, kueue.PodFinalizer}, []schema.GroupVersionResource{corev1.SchemeGroupVersion.WithResource("pods")}},
	"volcano": {suffix: ".volcano.sh"},
}

// release leaves the APIs' kinds so that nothing about them waits for a manager.
func (s *Site) release(ctx context.Context, apis []string) (failures error) {
	kinds, err := s.kindsOf(ctx, apis)
	if err != nil {
		return err
	}
	var released atomic.Int64
	swept := map[schema.GroupVersionResource]bool{}
	for _, k := range kinds {
		failures = errors.Join(failures, s.retireVersions(ctx, k))
		trace := traces[k.api]
		for _, resource := range append(slices.Clone(trace.held), k.resource) {
			if swept[resource] {
				continue
			}
			swept[resource] = true
			failures = errors.Join(failures, s.each(ctx, resource, func(ctx context.Context, obj header) error {
				changed, err := s.dropFinalizers(ctx, resource, &obj, trace.finalizers)
				if changed {
					released.Add(1)
				}
				return err
			}))
		}
	}
	s.say("Released the finalizers of %d objects.", released.Load())
	if slices.ContainsFunc(kinds, func(k kind) bool { return k.resource.Resource == "imagepulljobs" }) {
		failures = errors.Join(failures, s.deletePullSecretCopies(ctx))
	}
	return failures
}

func (s *Site) deletePullSecretCopies(ctx context.Context) error {
	secrets := kube.ClientFor[*corev1.Secret](s.cluster)
	copies, err := secrets.FetchAll(ctx, nodeimage.SecretNamespace, metav1.ListOptions{LabelSelector: nodeimage.CopyLabel})
	if err != nil {
		return err
	}
	return kube.Each(ctx, copies, secrets.Delete)
}

// DropOwnFinalizers takes those that only Fairlead is sure to release off all objects of a resource.
func (s *Site) DropOwnFinalizers(ctx context.Context, resource schema.GroupVersionResource) error {
	return s.each(ctx, resource, func(ctx context.Context, obj header) error {
		_, err := s.dropFinalizers(ctx, resource, &obj, gatedFinalizers[resource.Resource])
		return err
	})
}

func (s *Site) dropFinalizers(ctx context.Context, resource schema.GroupVersionResource, obj *header, upstreams []string) (changed bool, err error) {
	client, name := s.headers.Resource(resource).Namespace(obj.Namespace), obj.Name
	err = retry.RetryOnConflict(retry.DefaultBackoff, func() (err error) {
		if obj == nil {
			if obj, err = client.Get(ctx, name, metav1.GetOptions{}); err != nil {
				return err
			}
		}
		kept := slices.DeleteFunc(slices.Clone(obj.Finalizers), func(f string) bool { return strings.HasPrefix(f, ownFinalizers) || slices.Contains(upstreams, f) })
		if len(kept) == len(obj.Finalizers) {
			return nil
		}
		list, _ := json.Marshal(kept) // holds only strings
		patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q,"finalizers":%s}}`, obj.ResourceVersion, list)
		_, err = client.Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: program})
		obj, changed = nil, err == nil
		return err
	})
	return changed, kube.UnlessGone(err)
}

// migrateAll is the last chance, since conversion is about to end. Objects that cannot be read keep every
// namespace from being deleted, so managers that run are left running. If none does, release says what is left.
func (s *Site) migrateAll(ctx context.Context, kinds []kind) error {
	for _, k := range kinds {
		if err := s.migrate(ctx, k); err != nil && status.Alive(ctx, s.cluster.Clientset, s.namespace) {
			return fmt.Errorf("nothing was removed, since not all stored %s could be converted; mend or delete them, and run this again: %w", k.crd.Name, err)
		} else if err != nil {
			s.say("Could not convert all stored %s: %v", k.crd.Name, err)
		}
	}
	return nil
}

// migrate rewrites the objects that an upstream may have stored in another version. It needs a manager.
func (s *Site) migrate(ctx context.Context, k kind) error {
	if len(k.crd.Status.StoredVersions) < 2 {
		return nil
	}
	crd, err := s.trustManagers(ctx, k)
	if err != nil {
		return err
	}
	if err := s.each(ctx, k.resource, func(ctx context.Context, obj header) error {
		_, err := s.headers.Resource(k.resource).Namespace(obj.Namespace).Patch(ctx, obj.Name, types.MergePatchType, []byte("{}"), metav1.PatchOptions{FieldManager: program})
		return kube.UnlessGone(err)
	}); err != nil {
		return err
	}
	crd.Status.StoredVersions = []string{k.resource.Version}
	_, err = kube.ClientFor[*definition](s.cluster).UpdateStatus(ctx, crd)
	return err
}

// trustManagers gives a CRD's conversion today's authorities, which the managers renew only for the APIs that they serve.
func (s *Site) trustManagers(ctx context.Context, k kind) (*definition, error) {
	crd := k.crd.DeepCopy()
	hooks, err := kube.ClientFor[*registration.MutatingWebhookConfiguration](s.cluster).Fetch(ctx, "", webhook.ConfigurationName)
	if err != nil || len(hooks.Webhooks) == 0 || crd.Spec.Conversion.Webhook == nil {
		return crd, kube.UnlessGone(err)
	}
	client, current := crd.Spec.Conversion.Webhook.ClientConfig, hooks.Webhooks[0].ClientConfig.CABundle
	if bytes.Equal(client.CABundle, current) {
		return crd, nil
	}
	client.CABundle = current
	if crd, err = kube.ClientFor[*definition](s.cluster).Update(ctx, crd); err != nil {
		return nil, err
	}
	// The API server takes a moment to follow.
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	return crd, until(ctx, func() error {
		return s.each(ctx, k.resource, func(context.Context, header) error { return nil })
	})
}

// retireVersions stops serving the versions that only a manager can convert to.
// Served without one, they would fail every request or, worse, drop fields.
func (s *Site) retireVersions(ctx context.Context, k kind) error {
	if conversion := k.crd.Spec.Conversion; conversion == nil || conversion.Strategy != apiextensionsv1.WebhookConverter {
		return nil
	} else if len(k.crd.Status.StoredVersions) > 1 {
		return fmt.Errorf("some %s may be stored in a version that only a manager can read: install Fairlead, and run this again while it is ready", k.crd.Name)
	}
	client, err := s.objects.Resource(definitions.GroupVersion().WithKind(chart.DefinitionKind), "")
	if err != nil {
		return err
	}
	if err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		crd, err := client.Get(ctx, k.crd.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		versions, _, err := unstructured.NestedSlice(crd.Object, "spec", "versions")
		for _, version := range versions {
			version := version.(map[string]any)
			version["served"] = version["storage"]
		}
		if err = errors.Join(err, unstructured.SetNestedSlice(crd.Object, versions, "spec", "versions"),
			unstructured.SetNestedField(crd.Object, map[string]any{"strategy": string(apiextensionsv1.NoneConverter)}, "spec", "conversion")); err == nil {
			_, err = client.Update(ctx, crd, metav1.UpdateOptions{FieldManager: retirer})
		}
		return err
	}); err != nil {
		return err
	}
	return s.Disown(ctx, definitions, kube.KeyOf(k.crd), retirer)
}

const retirer = "fairlead-uninstall"
