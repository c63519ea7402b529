package autoscale

import (
	"context"
	"fmt"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"

	"fairlead.dev/fairlead/internal/kube"
)

// mapper finds the hub's kinds, and looks again for one that it does not know.
type mapper struct {
	*restmapper.DeferredDiscoveryRESTMapper
}

func mapperFor(hub *kube.Cluster) mapper {
	return kube.Shared(hub, func() mapper {
		return mapper{restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(hub.Clientset.Discovery()))}
	})
}

func (m mapper) RESTMappings(kind schema.GroupKind, versions ...string) ([]*meta.RESTMapping, error) {
	mappings, err := m.DeferredDiscoveryRESTMapper.RESTMappings(kind, versions...)
	if meta.IsNoMatchError(err) {
		m.Reset()
		return m.DeferredDiscoveryRESTMapper.RESTMappings(kind, versions...)
	}
	return mappings, err
}

func (m mapper) resolve(ref autoscalingv2.CrossVersionObjectReference) (schema.GroupVersionResource, error) {
	mappings, err := m.RESTMappings(kindOf(ref).GroupKind())
	if err != nil {
		return schema.GroupVersionResource{}, err
	}
	return mappings[0].Resource, nil
}

// guess is resolve for a kind that the hub may not have, or not yet.
func (m mapper) guess(kind schema.GroupVersionKind) schema.GroupVersionResource {
	if mappings, err := m.RESTMappings(kind.GroupKind()); err == nil {
		return mappings[0].Resource
	}
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	return resource
}

func kindOf(ref autoscalingv2.CrossVersionObjectReference) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)
}

// target is an object that has a scale subresource.
type target struct {
	resource schema.GroupVersionResource
	key      kube.Key
}

func (t target) at(request *rest.Request) *rest.Request {
	root := "/apis"
	if t.resource.Group == "" {
		root = "/api"
	}
	return request.AbsPath(root, t.resource.Group, t.resource.Version).Namespace(t.key.Namespace).Resource(t.resource.Resource).Name(t.key.Name).SubResource("scale")
}

func (t target) read(ctx context.Context, in *kube.Cluster) (*autoscalingv1.Scale, error) {
	scale := &autoscalingv1.Scale{}
	return scale, t.at(in.Clientset.AutoscalingV1().RESTClient().Get()).Do(ctx).Into(scale)
}

func (t target) scale(ctx context.Context, hub *kube.Cluster, replicas int32) error {
	patch := fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, replicas)
	return t.at(hub.Clientset.AutoscalingV1().RESTClient().Patch(types.MergePatchType)).Body(patch).Do(ctx).Error()
}
