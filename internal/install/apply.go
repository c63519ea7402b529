// Package install puts the chart into a cluster, and takes it out again.
package install

import (
	"context"
	"fmt"
	"io"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"fairlead.dev/fairlead/api"
	"fairlead.dev/fairlead/internal/chart"
	"fairlead.dev/fairlead/internal/kube"
	"fairlead.dev/fairlead/internal/kube/webhook"
	"fairlead.dev/fairlead/internal/sandbox/manifest"
)

// program owns the fields that are applied.
const program = "fairlead"

type (
	definition = apiextensionsv1.CustomResourceDefinition
	object     = kube.Unstructured
)

// Site is one namespace of a cluster, where Fairlead is or will be.
type Site struct {
	// Out hears what was done.
	Out io.Writer

	namespace string
	config    *rest.Config
	cluster   *kube.Cluster
	objects   *manifest.Client
	headers   metadata.Interface
}

// At sends no request.
func At(config *rest.Config, namespace string) (s *Site, err error) {
	config = rest.CopyConfig(config)
	config.QPS = -1
	s = &Site{Out: io.Discard, namespace: namespace, config: config}
	if s.cluster, err = kube.Connect(program, config, api.NewScheme()); err != nil {
		return nil, err
	}
	if s.objects, err = manifest.NewClient(config); err != nil {
		return nil, err
	}
	s.headers, err = metadata.NewForConfig(config)
	return s, err
}

func (s *Site) say(format string, args ...any) { _, _ = fmt.Fprintf(s.Out, format+"\n", args...) }

// Reachable returns an error until the API server is ready.
func (s *Site) Reachable(ctx context.Context) error {
	return s.cluster.Clientset.Discovery().RESTClient().Get().AbsPath("/readyz").MaxRetries(0).Timeout(10 * time.Second).Do(ctx).Error()
}

// Apply renders the chart and applies it. Unlike Install it checks, remembers and prunes nothing.
func (s *Site) Apply(ctx context.Context, values chart.Values) error {
	objects, err := chart.RenderWithNamespace(s.namespace, values)
	if err != nil {
		return err
	}
	return s.apply(ctx, objects)
}

func (s *Site) apply(ctx context.Context, objects []*object) error {
	for len(objects) > 0 {
		n := 1
		for n < len(objects) && chart.Stage(objects[n]) == chart.Stage(objects[0]) {
			n++
		}
		if err := kube.Each(ctx, objects[:n], func(ctx context.Context, obj *object) error {
			if err := s.applyOne(ctx, obj); err != nil {
				return fmt.Errorf("applying the %s %s: %w", obj.GetKind(), obj.GetName(), err)
			}
			return nil
		}); err != nil {
			return err
		}
		objects = objects[n:]
	}
	return nil
}

func (s *Site) applyOne(ctx context.Context, obj *object) error {
	resource, err := s.objects.Resource(obj.GroupVersionKind(), obj.GetNamespace())
	if err != nil {
		return err
	}
	if obj.GetKind() == chart.DefinitionKind {
		if err := s.forgetStandalone(ctx, obj.GetName()); err != nil {
			return err
		}
	}
	if _, err = resource.Apply(ctx, obj.GetName(), obj, metav1.ApplyOptions{FieldManager: program, Force: true}); err != nil || obj.GetKind() != chart.DefinitionKind {
		return err
	}
	return kube.AwaitEstablished(ctx, s.cluster, obj.GetName())
}

// forgetStandalone replaces the address that a manager outside the cluster has left in a CRD, which could not stand beside a Service.
func (s *Site) forgetStandalone(ctx context.Context, name string) error {
	client := kube.ClientFor[*definition](s.cluster)
	crd, err := client.Fetch(ctx, "", name)
	if err == nil && convertedOutside(crd) {
		crd.Spec.Conversion = webhook.ConversionByService(crd.Spec.Group, s.namespace)
		_, err = client.Update(ctx, crd)
	}
	return kube.UnlessGone(err)
}

func convertedOutside(crd *definition) bool {
	return crd.Spec.Conversion.Webhook != nil && crd.Spec.Conversion.Webhook.ClientConfig.URL != nil
}
