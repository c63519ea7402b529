package filters

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	resourceinformers "k8s.io/client-go/informers/resource/v1"
	"k8s.io/dynamic-resource-allocation/deviceclass/extendedresourcecache"
	"k8s.io/dynamic-resource-allocation/resourceslice/tracker"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/dynamicresources"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/feature"
	"k8s.io/kubernetes/pkg/scheduler/util/assumecache"

	"fairlead.dev/fairlead/internal/kube"
)

// watchDevices sets up dynamic resource allocation, as far as the cluster serves it.
func (f *Filters) watchDevices(ctx context.Context, h *handle, features *feature.Features, disturbed func()) error {
	served, err := h.host.Clientset.Discovery().ServerResourcesForGroupVersion(resourcev1.SchemeGroupVersion.String())
	if apierrors.IsNotFound(err) {
		features.EnableDynamicResourceAllocation, features.EnableDRAExtendedResource = false, false
		return nil
	} else if err != nil {
		return err
	}
	kinds := h.host.Informers.Resource().V1()
	options := tracker.Options{
		EnableDeviceTaintRules:   slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Kind == "DeviceTaintRule" }),
		EnableConsumableCapacity: features.EnableDRAConsumableCapacity,
		SliceInformer:            sharedSlices{kinds.ResourceSlices()},
	}
	if options.EnableDeviceTaintRules {
		options.TaintInformer = kinds.DeviceTaintRules()
	}
	resourceSlices, err := tracker.StartTracker(ctx, options)
	if err != nil {
		return err
	}
	claims := assumecache.NewAssumeCache(klog.FromContext(ctx), kinds.ResourceClaims().Informer(), "ResourceClaim", "", nil)
	manager := dynamicresources.NewDRAManager(ctx, claims, resourceSlices, h.host.Informers)
	h.devices, f.deviceClasses = manager, kinds.DeviceClasses().Lister()

	resolver := manager.DeviceClassResolver().(*extendedresourcecache.ExtendedResourceCache)
	resolver.AddEventHandler(kube.OnAnyChange(disturbed))
	classes, err := kinds.DeviceClasses().Informer().AddEventHandler(resolver)
	if err != nil {
		return err
	}
	f.ready = append(f.ready, classes.HasSynced, resourceSlices.HasSynced, claims.AddEventHandler(kube.OnAnyChange(disturbed)).HasSynced)
	_, err = resourceSlices.AddEventHandler(kube.OnAnyChange(disturbed))
	return err
}

// sharedSlices lets a second tracker use the index that the first has added.
type sharedSlices struct {
	resourceinformers.TypedResourceSliceInformer
}

func (s sharedSlices) TypedInformer() resourceinformers.ResourceSliceIndexInformer {
	return sharedIndexes{s.TypedResourceSliceInformer.TypedInformer()}
}

type sharedIndexes struct {
	resourceinformers.ResourceSliceIndexInformer
}

func (s sharedIndexes) AddTypedIndexers(indexers resourceinformers.ResourceSliceIndexers) error {
	for name := range s.GetIndexer().GetIndexers() {
		delete(indexers, name)
	}
	return s.ResourceSliceIndexInformer.AddTypedIndexers(indexers)
}

// DeviceResources lists, in order, the extended resources that a DeviceClass can supply.
func (f *Filters) DeviceResources() (names []corev1.ResourceName) {
	if f.deviceClasses == nil {
		return nil
	}
	classes, _ := f.deviceClasses.List(labels.Everything()) // a cache's List does not fail
	for _, class := range classes {
		names = append(names, corev1.ResourceName(resourcev1.ResourceDeviceClassPrefix+class.Name))
		if name := class.Spec.ExtendedResourceName; name != nil {
			names = append(names, corev1.ResourceName(*name))
		}
	}
	slices.Sort(names)
	return names
}
